package kiln.command.alignment;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.gui.Overlay;
import ij.gui.Roi;
import ij.process.ByteProcessor;
import ij.process.ColorProcessor;
import ij.process.FloatProcessor;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import kiln.command.SiftCommand;
import kiln.command.run.Outcome;
import kiln.core.Table;
import kiln.testing.Folder;
import kiln.testing.Options;
import kiln.testing.Scenes;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** Kiln SIFT Detect as users reach it. */
public class SiftCommandTest {
  @Rule public final Folder folder = new Folder();

  @Test
  public void theShellSavesATableAMaskAndAPicture() throws IOException {
    Session run =
        Session.shell(
                "sift",
                "input=" + saved(),
                "descriptors=true",
                "table=" + folder.name("points.csv"),
                "mask=" + folder.name("mask.tif"),
                "picture=" + folder.name("picture.png"))
            .succeeded();
    List<String> lines = Files.readAllLines(new File(folder.name("points.csv")).toPath());
    assertEquals(run.value("keypoints"), Integer.toString(lines.size() - 1));
    assertTrue(lines.get(0).matches("X,Y,Sigma,Angle,Response,Octave,D0,.*,D127"));
    ByteProcessor expected = new ByteProcessor(120, 90);
    for (String line : lines.subList(1, lines.size())) {
      String[] cells = line.split(",");
      expected.set(
          Math.round(Float.parseFloat(cells[0])), Math.round(Float.parseFloat(cells[1])), 255);
      double squares =
          IntStream.range(6, 134).mapToDouble(c -> Math.pow(Integer.parseInt(cells[c]), 2)).sum();
      assertEquals(512, Math.sqrt(squares), 3);
    }
    ImagePlus mask = IJ.openImage(folder.name("mask.tif"));
    assertArrayEquals((byte[]) expected.getPixels(), (byte[]) mask.getProcessor().getPixels());
    int[] picture = (int[]) IJ.openImage(folder.name("picture.png")).getProcessor().getPixels();
    assertTrue(IntStream.of(picture).anyMatch(rgb -> (rgb >> 8 & 255) - (rgb & 255) > 200));
  }

  @Test
  public void eachPlaneOfAHyperstackIsSearched() {
    ImagePlus stack = IJ.createImage("stack", "32-bit black", 64, 64, 2, 1, 3);
    Scenes.addSpot((FloatProcessor) stack.getStack().getProcessor(2), 20, 30, 4, 1);
    Scenes.addSpot((FloatProcessor) stack.getStack().getProcessor(5), 40, 25, 4, 1);
    stack.getCalibration().pixelWidth = 0.5;
    stack.setOverlay(new Overlay(new Roi(1, 1, 5, 5)));
    Outcome all = perform(Options.of("input", stack));
    Table table = tableOf(all);
    assertArrayEquals(new double[] {20, 30, 2, 1, 1}, place(table, 0), 0.05);
    assertArrayEquals(new double[] {40, 25, 1, 1, 3}, place(table, table.rows() - 1), 0.05);
    ImagePlus mask = all.images().get(0);
    assertArrayEquals(stack.getDimensions(), mask.getDimensions());
    assertEquals(255, mask.getStack().getProcessor(5).get(40, 25));
    assertEquals(0.5, mask.getCalibration().pixelWidth, 0);
    all.effects().forEach(Runnable::run);
    assertEquals(3, stack.getOverlay().size());

    Outcome first = perform(Options.of("input", stack).and("channel", "1"));
    assertArrayEquals(new double[] {40, 25, 1, 1, 3}, place(tableOf(first), 0), 0.05);
    assertEquals(255, first.images().get(0).getStack().getProcessor(3).get(40, 25));
    first.effects().forEach(Runnable::run);
    assertEquals("The user's ROI, and this run's", 2, stack.getOverlay().size());
    Roi circle = stack.getOverlay().get(1);
    assertEquals(3, circle.getTPosition());
    assertEquals(40.5, circle.getBounds().getCenterX(), 0.5);
  }

  @Test
  public void theDisplayRangeDoesNotMatterAndTheRangeKeyDoes() {
    ImagePlus image = new ImagePlus("spots", Scenes.spots(120, 90, 1));
    int plain = count(Options.of("input", image));
    image.setDisplayRange(120, 130);
    assertEquals(plain, count(Options.of("input", image)));
    int wide = count(Options.of("input", image).and("range", "510"));
    assertTrue(wide > 0 && wide < plain);
    for (String range : new String[] {"0-510", "0,510", "-500:10", "-1010--500", "0e-3 - 5.1e2"}) {
      assertEquals(range, wide, count(Options.of("input", image).and("range", range)));
    }
  }

  @Test
  public void rgbIsSearchedAsGrey() {
    ByteProcessor grey = Scenes.spots(120, 90, 1).convertToByteProcessor(false);
    ColorProcessor colour = grey.convertToColorProcessor();
    ImagePlus image = new ImagePlus("colour", colour);
    Outcome outcome = perform(Options.of("input", image).and("overlay", "false"));
    assertEquals(count(Options.of("input", new ImagePlus("grey", grey))), tableOf(outcome).rows());
    outcome.effects().forEach(Runnable::run);
    assertNull(image.getOverlay());
  }

  @Test
  public void wrongKeysAreNamedAndLeaveNoFile() {
    String input = "input=" + saved();
    String table = "table=" + folder.name("points.csv");
    for (String key : new String[] {"range=9-1", "range=a", "edge=1", "sigma=0", "octaves=0"}) {
      Session.shell("sift", input, table, key).failed(2, "'" + key.split("=")[0] + "'");
    }
    Session.shell("sift", input, table, "channel=2").failed(1, "'channel'");
    assertFalse(new File(folder.name("points.csv")).exists());
  }

  @Test
  public void aMacroFindsTheTableTheMaskAndTheOverlay() {
    String macro =
        String.join(
            "\n",
            "open(getArgument());",
            "run('Kiln SIFT Detect', 'max_keypoints=7');",
            "print('rows=' + nResults);",
            "selectImage('spots-keypoints');",
            "print('dot=' + getPixel(round(getResult('X', 6)), round(getResult('Y', 6))));",
            "selectImage('spots.tif');",
            "print('overlay=' + Overlay.size);");
    Session run = Session.macro(folder.path(), macro, saved()).succeeded();
    assertEquals("7", run.value("rows"));
    assertEquals("255", run.value("dot"));
    assertEquals("1", run.value("overlay"));
  }

  private String saved() {
    IJ.saveAsTiff(new ImagePlus("spots", Scenes.spots(120, 90, 1)), folder.name("spots.tif"));
    return folder.name("spots.tif");
  }

  private static Outcome perform(Options keys) {
    return Session.perform(new SiftCommand(), keys);
  }

  private static int count(Options keys) {
    return Integer.parseInt(perform(keys).values().get("keypoints"));
  }

  private static Table tableOf(Outcome outcome) {
    return outcome.tables().values().iterator().next();
  }

  /** A row's X, Y, Channel, Slice and Frame. */
  private static double[] place(Table table, int row) {
    return IntStream.of(0, 1, 6, 7, 8)
        .mapToDouble(c -> table.columns().get(c).number(row))
        .toArray();
  }
}
