package kiln.command.objects;

import static kiln.command.objects.LabelDataTest.column;
import static kiln.command.objects.LabelDataTest.labels;
import static kiln.command.objects.LabelDataTest.mainTable;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.ImageStack;
import ij.gui.Roi;
import ij.io.RoiDecoder;
import ij.process.AutoThresholder;
import ij.process.ImageProcessor;
import java.awt.Point;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import kiln.command.LabelCommand;
import kiln.command.MeasureCommand;
import kiln.command.run.Outcome;
import kiln.core.Table;
import kiln.imagej.Tables;
import kiln.imagej.file.ImageFiles;
import kiln.imagej.file.Tiffs;
import kiln.testing.Folder;
import kiln.testing.Options;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** What Kiln Label and Kiln Measure add to the engines: keys, tables, outlines and files. */
public class LabelCommandTest {
  @Rule public final Folder folder = new Folder();

  @Test
  public void thresholdsByNumber() {
    ImagePlus image = row(10, 0, 20, 0, 30, 0, 30, 31);
    assertArrayEquals(new int[] {1, 0, 2, 0, 3, 0, 4, 4}, labels(label(keys(image))));
    Options between = keys(image).and("threshold", "10").and("threshold_max", "30");
    assertArrayEquals(new int[] {0, 0, 1, 0, 2, 0, 3, 0}, labels(label(between)));
    Options dark = keys(image).and("threshold", "20").and("objects", "dark");
    assertArrayEquals(new int[] {1, 1, 1, 1, 0, 2, 0, 0}, labels(label(dark)));
    Options byValue = keys(image).and("threshold", "20").and("by_value", true);
    assertArrayEquals(new int[] {0, 0, 0, 0, 1, 0, 2, 3}, labels(label(byValue)));
  }

  @Test
  public void measuresItsInputUnlessAnotherImageIsGiven() {
    Options own = keys(row(10, 0, 30, 31)).and("measure_input", true);
    assertArrayEquals(new double[] {10, 30.5}, means(label(own)), 0);
    assertArrayEquals(new double[] {1, 4}, means(label(own.and("intensity", row(1, 2, 3, 5)))), 0);
  }

  private static double[] means(Outcome outcome) {
    return Tables.toResults(outcome.tables().values().iterator().next()).getColumn("Mean");
  }

  @Test
  public void theImagesOwnRangeIsUsedAndRecorded() {
    ImagePlus image = row(19, 0, 20, 0, 30, 0, 31);
    image.getProcessor().setThreshold(20, 30, ImageProcessor.NO_LUT_UPDATE);
    Outcome outcome = label(keys(image));
    assertArrayEquals(new int[] {0, 0, 1, 0, 2, 0, 0}, labels(outcome));
    String info = outcome.images().get(0).getInfoProperty();
    assertTrue(info, info.contains("threshold=19 threshold_max=30"));
    assertEquals(20, image.getProcessor().getMinThreshold(), 0);
  }

  @Test
  public void methodsFindImageJsForeground() {
    Random random = new Random(1);
    for (int depth : new int[] {8, 16, 32}) {
      ImagePlus image = IJ.createImage("two kinds", 80, 60, 1, depth);
      ImageProcessor plane = image.getProcessor();
      for (int i = 0; i < plane.getPixelCount(); i++) {
        double value = (i % 3 == 0 ? 170 : 70) + 15 * random.nextGaussian();
        plane.setf(i, (float) (depth == 16 ? 23 * value : value));
      }
      for (String method : AutoThresholder.getMethods()) {
        int[] found = labels(label(keys(image).and("threshold", method).and("measure", false)));
        ImageProcessor own = plane.duplicate();
        own.setAutoThreshold(method + " dark");
        byte[] mask = (byte[]) own.createMask().getPixels();
        for (int i = 0; i < mask.length; i++) {
          assertEquals(method + " on " + depth + " bits", mask[i] != 0, found[i] != 0);
        }
      }
      ImagePlus blank = IJ.createImage("blank", 9, 9, 1, depth);
      blank.getProcessor().add(7);
      assertEquals("0", label(keys(blank).and("threshold", "otsu")).values().get("components"));
    }
  }

  @Test
  public void eachChannelAndFrameIsAloneAndNamed() {
    ImagePlus image = IJ.createHyperStack("lapse", 5, 5, 2, 1, 3, 8);
    image.getStack().getProcessor(image.getStackIndex(2, 1, 1)).set(2, 2, 9);
    image.getStack().getProcessor(image.getStackIndex(2, 1, 2)).set(2, 2, 9);
    for (Options keys : Arrays.asList(keys(image), keys(image).and("channel", "2"))) {
      Table table = mainTable(label(keys));
      assertEquals("lapse", table.columns().get(0).text(1));
      assertArrayEquals(new double[] {2, 2}, column(table, "Channel"), 0);
      assertArrayEquals(new double[] {1, 2}, column(table, "Frame"), 0);
      assertArrayEquals(new double[] {1, 1}, column(table, "Label"), 0);
    }
    Table summary = label(keys(image)).tables().get("lapse-summary");
    assertArrayEquals(new double[] {0, 1, 0, 1, 0, 0}, column(summary, "Count"), 0);
    assertEquals(1 / 25.0, column(summary, "AreaFraction")[1], 0);
    ImagePlus one = label(keys(image).and("channel", "2")).images().get(0);
    assertArrayEquals(new int[] {5, 5, 1, 1, 3}, one.getDimensions());
  }

  @Test
  public void slicesAndIntensityChannelsGiveARowEach() {
    ImagePlus stack = IJ.createImage("stack", 4, 4, 2, 8);
    ImagePlus values = IJ.createHyperStack("values", 4, 4, 2, 2, 1, 16);
    for (int z = 1; z <= 2; z++) {
      stack.getStack().getProcessor(z).set(1, 1, 255);
      values.getStack().getProcessor(2 * z - 1).set(1, 1, z);
      values.getStack().getProcessor(2 * z).set(1, 1, 10 * z);
    }
    stack.getCalibration().pixelWidth = 2;
    stack.getCalibration().xOrigin = 1;
    Table volume = mainTable(label(keys(stack).and("intensity", values)));
    assertArrayEquals(new double[] {3, 30}, column(volume, "Sum"), 0);
    assertArrayEquals(new double[] {4, 4}, column(volume, "Volume"), 0);
    assertArrayEquals(new double[] {1, 1}, column(volume, "Centroid.X"), 0);
    Options keys = keys(stack).and("intensity", values).and("slices", true);
    for (Outcome outcome :
        Arrays.asList(label(keys), Session.perform(new MeasureCommand(), keys))) {
      assertEquals("2", outcome.values().get("components"));
      assertArrayEquals(new double[] {1, 1, 2, 2}, column(mainTable(outcome), "Slice"), 0);
      assertArrayEquals(new double[] {1, 2, 1, 2}, column(mainTable(outcome), "Channel"), 0);
      assertArrayEquals(new double[] {1, 10, 2, 20}, column(mainTable(outcome), "Mean"), 0);
    }
  }

  @Test
  public void aPlaneNeedsNoDepth() {
    ImagePlus image = row(0, 7, 7);
    image.getCalibration().pixelWidth = 0.1;
    image.getCalibration().pixelDepth = Double.NaN;
    Outcome outcome = label(keys(image));
    assertArrayEquals(new double[] {0.2}, column(mainTable(outcome), "Area"), 0);
    assertArrayEquals(
        new double[] {0.2}, column(outcome.tables().get("row-summary"), "TotalArea"), 0);
  }

  @Test
  public void outlinesAndRoisHoldExactlyTheirObjectsPixels() throws IOException {
    ImagePlus image = IJ.createImage("noise", 40, 30, 2, 8);
    Random random = new Random(2);
    for (int i = 0; i < 2 * 1200; i++) {
      image.getStack().getProcessor(1 + i / 1200).set(i % 1200, random.nextInt(100) < 45 ? 1 : 0);
    }
    File zip = folder.file("objects.zip");
    Outcome outcome = label(keys(image).and("slices", true).and("outlines", true).and("rois", zip));
    int[] drawn = new int[2 * 1200];
    for (Roi roi : outcome.images().get(0).getOverlay()) {
      draw(roi, drawn);
    }
    assertArrayEquals(labels(outcome), drawn);
    Arrays.fill(drawn, 0);
    try (ZipFile file = new ZipFile(zip)) {
      for (ZipEntry entry : Collections.list(file.entries())) {
        byte[] bytes = new byte[(int) entry.getSize()];
        new DataInputStream(file.getInputStream(entry)).readFully(bytes);
        draw(RoiDecoder.openFromByteArray(bytes), drawn);
      }
    }
    assertArrayEquals(labels(outcome), drawn);
  }

  @Test
  public void theShellSavesEverythingOrNothing() throws IOException {
    String input = "input=" + saved(row(5, 0, 7, 7), "in.tif");
    Path labels = folder.path("labels.tif");
    Session run =
        Session.shell(
                "label", input, "device=cpu", "output=" + labels, "summary=" + folder.path("s.csv"))
            .succeeded();
    assertEquals("2", run.value("components"));
    assertEquals("0", run.value("threshold"));
    assertEquals(
        "in.tif,1,1,0,2,3,3,1.5,0.75,pixel", Files.readAllLines(folder.path("s.csv")).get(1));
    assertTrue(ImageFiles.open(labels).getProcessor().isColorLut());
    Session.shell("label", input, "device=cpu", "table=" + folder.path("a.csv")).succeeded();
    Session.shell("measure", "input=" + labels, "device=cpu", "table=" + folder.path("b.csv"))
        .succeeded();
    List<String> measured = Files.readAllLines(folder.path("b.csv"));
    measured.replaceAll(line -> line.replace("labels.tif", "in.tif"));
    assertEquals(Files.readAllLines(folder.path("a.csv")), measured);

    String output = "output=" + folder.path("never.tif");
    Session.shell("label", input, output, "threshold=Otzu").failed(2, "Otsu");
    Session.shell("label", input, output, "connectivity=5").failed(2, "'connectivity'");
    Session.shell("label", input, output, "min_size=5", "max_size=4").failed(2, "'max_size'");
    Session.shell("label", input, output, "threshold=9", "threshold_max=3").failed(2, "above");
    Session.shell("label", input, output, "rois=" + folder.path("r.txt")).failed(2, ".zip");
    Session.shell("label", input, output, "channel=2").failed(1, "has only 1");
    Session.shell("label", input, output, "intensity=" + saved(row(1, 2), "short.tif"))
        .failed(1, "2 x 1, but the labels are 4 x 1");
    assertFalse(Files.exists(folder.path("never.tif")));
  }

  @Test
  public void bothRunFromAMacro() {
    String macro =
        "setBatchMode(true); newImage('dots', '8-bit black', 9, 9, 1);"
            + "setPixel(1, 1, 200); setPixel(5, 5, 90); setPixel(6, 6, 90);"
            + "run('Kiln Label', 'threshold=50 device=cpu');"
            + "selectImage('dots'); selectImage('dots-labels'); print('label=' + getPixel(6, 6));"
            + "run('Kiln Measure', 'intensity=dots device=cpu');"
            + "print('row=' + getResult('Label', 1) + ' ' + getResult('Sum', 1));";
    Session run = Session.macro(folder.path(), macro, "").succeeded();
    assertEquals("2", run.value("label"));
    assertEquals("2 180", run.value("row"));
  }

  private static void draw(Roi roi, int[] labels) {
    int label = Integer.parseInt(roi.getName().replaceFirst(".*-", ""));
    for (Point point : roi.getContainedPoints()) {
      labels[(roi.getPosition() - 1) * 1200 + point.y * 40 + point.x] += label;
    }
  }

  private Path saved(ImagePlus image, String name) {
    Tiffs.write(image, folder.path(name));
    return folder.path(name);
  }

  private static ImagePlus row(int... values) {
    short[] pixels = new short[values.length];
    for (int i = 0; i < values.length; i++) {
      pixels[i] = (short) values[i];
    }
    ImageStack stack = new ImageStack(values.length, 1);
    stack.addSlice(null, pixels);
    return new ImagePlus("row", stack);
  }

  private static Options keys(ImagePlus input) {
    return Options.of("input", input).and("device", "cpu");
  }

  private static Outcome label(Options keys) {
    return Session.perform(new LabelCommand(), keys);
  }
}
