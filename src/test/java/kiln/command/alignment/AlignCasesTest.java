package kiln.command.alignment;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kiln.io.TransformFile;
import kiln.register.Alignment;
import kiln.register.Transform;
import kiln.testing.Engine;
import kiln.testing.Folder;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Movies on which the camera, or a specimen that decides nothing, can mislead Align. */
@RunWith(Parameterized.class)
public class AlignCasesTest {
  @Rule public final Folder folder = new Folder();

  @Parameterized.Parameter public Engine engine;

  private String notes;

  @Parameterized.Parameters(name = "{0}")
  public static Object[] engines() {
    return new Object[] {Engine.JAVA, Engine.OPENCL};
  }

  @Test
  public void followsSpotsPastHotPixels() {
    Alignment found = align("cases/hot_pixels.tif");
    assertArrayEquals(new int[0], found.failed());
    check(found, 192, 2.3, -1.4, 0.3);
    assertTrue(notes, notes.contains("hot or dead pixels"));
  }

  @Test
  public void followsASpecimenUnderDust() {
    Alignment found = align("cases/dust.tif");
    assertArrayEquals(new int[0], found.failed());
    check(found, 96, 3, 2, 0.5);
    assertTrue(notes, notes.contains("dust"));
  }

  @Test
  public void doesNotSwapTwoCells() {
    check(align("cases/one_cell_crawls.tif"), 128, 0, 0, 15.2);
  }

  @Test
  public void inventsNoDriftAlongStripes() {
    check(align("cases/still_stripes.tif"), 128, 0, 0, 0.3);
  }

  @Test
  public void inventsNoShiftBetweenTwoStains() {
    check(align("registration/dna_actin.tif", "model=translation"), 500, 0, 0, 2);
  }

  @Test
  public void saysNothingOfACleanMovie() {
    assertArrayEquals(new int[0], align("registration/pc12.tif").failed());
    assertFalse(notes, notes.contains("camera"));
  }

  private Alignment align(String file, String... keys) {
    List<String> words = new ArrayList<>(Arrays.asList("align", "input=" + TestData.path(file)));
    words.addAll(Arrays.asList("device=" + engine.key(), "transforms=" + folder.file("t.json")));
    words.addAll(Arrays.asList(keys));
    notes = Session.shell(words.toArray(new String[0])).succeeded().err();
    return TransformFile.read(folder.file("t.json").toPath());
  }

  /** Checks that the centre of each plane that was not reported drifts by (x, y) a plane. */
  private static void check(Alignment found, int centre, double x, double y, double pixels) {
    for (int t = 0; t < found.transforms().size(); t++) {
      Transform back = found.transforms().get(t).inverse();
      double missX = back.x(centre, centre) - centre - t * x;
      double missY = back.y(centre, centre) - centre - t * y;
      if (found.isAligned(t)) {
        assertEquals("Plane " + t, 0, Math.hypot(missX, missY), pixels);
      }
    }
  }
}
