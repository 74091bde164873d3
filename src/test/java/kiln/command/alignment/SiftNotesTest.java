package kiln.command.alignment;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.ImageStack;
import java.util.Arrays;
import kiln.register.Scene;
import kiln.register.Transform;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** Detect, Match and Align say what they ignore, and say nothing of clean input. */
public class SiftNotesTest {
  private static final int SIDE = 128;
  private static final Scene SCENE = Scene.texture(1, SIDE, SIDE);

  @Rule public final Folder folder = new Folder();

  @Test
  public void cleanInputGetsNoNote() {
    String one = save(image(plane(0)), "one.tif");
    assertEquals("", notes("sift", one));
    assertEquals("", notes("match", one, "target=" + save(image(plane(9)), "two.tif")));
    assertEquals("", notes("align", save(image(plane(0), plane(4), plane(9)), "movie.tif")));
  }

  @Test
  public void notesASelectionGapsOblongPixelsAndUnusedPlanes() {
    ImagePlus movie = image(plane(0), plane(4));
    movie.getStack().getProcessor(1).setf(60, 60, Float.NaN);
    movie.getCalibration().pixelHeight = 2;
    movie.getCalibration().setUnit("nm");
    movie.setRoi(10, 10, 50, 50);
    String file = save(movie, "movie.tif");
    String target = "target=" + save(image(plane(9)), "target.tif");
    check(notes("sift", file), "selection", "NaN");
    check(notes("align", file), "selection", "NaN", "not square");
    check(notes("match", file, target, "model=rigid"), "selection", "NaN", "only plane 1");
  }

  @Test
  public void matchNotesARivalFit() {
    float[] torn = plane(10);
    System.arraycopy(plane(-10), 0, torn, 0, torn.length / 2);
    String target = "target=" + save(image(plane(0)), "target.tif");
    check(notes("match", save(image(torn), "torn.tif"), target, "model=translation"), "Another");
  }

  private static String notes(String verb, String input, String... keys) {
    String[] words =
        Arrays.copyOf(new String[] {verb, "input=" + input, "device=cpu"}, 3 + keys.length);
    System.arraycopy(keys, 0, words, 3, keys.length);
    return Session.shell(words).succeeded().err();
  }

  private static void check(String notes, String... words) {
    Arrays.stream(words).forEach(word -> assertTrue(notes, notes.contains(word)));
  }

  private static float[] plane(double shift) {
    return SCENE.render(Transform.translation(shift, 0));
  }

  private static ImagePlus image(float[]... planes) {
    ImageStack stack = new ImageStack(SIDE, SIDE);
    Arrays.stream(planes).forEach(plane -> stack.addSlice("", plane));
    return new ImagePlus("image", stack);
  }

  private String save(ImagePlus image, String name) {
    IJ.saveAsTiff(image, folder.file(name).getPath());
    return folder.file(name).getPath();
  }
}
