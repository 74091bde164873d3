package kiln.command.objects;

import static kiln.command.objects.LabelDataTest.column;
import static kiln.command.objects.LabelDataTest.mainTable;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.process.AutoThresholder;
import ij.process.ImageProcessor;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import kiln.command.KilnCommand;
import kiln.command.LabelCommand;
import kiln.command.MeasureCommand;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.command.run.Outcome;
import kiln.core.Monitor;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.imagej.file.ImageFiles;
import kiln.testing.Engine;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Units, outliers and missing values in Kiln Label and Kiln Measure, with the notes they cause. */
@RunWith(Parameterized.class)
public class MeasuringCasesTest {
  private static final String MICRONS = "\u00b5m";
  private static final double NAN = Double.NaN;
  private static final int SIDE = 200;

  @Rule public final Folder folder = new Folder();
  @Parameterized.Parameter public Engine engine;

  private final List<String> notes = new ArrayList<>();

  @Parameterized.Parameters(name = "{0}")
  public static Engine[] engines() {
    return new Engine[] {Engine.JAVA, Engine.OPENCL};
  }

  @Test
  public void radiiAreGeometrys() {
    Outcome outcome = measure(open("ellipse_in_mm.tif"));
    expect(outcome, "Ellipse.Radius1", 20 * 0.00065 / Math.sqrt(3));
    expect(outcome, "Ellipse.Radius2", 6 * 0.00065 / Math.sqrt(3));
    assertEquals("mm", unit(mainTable(outcome)));
    noted();
    Outcome oblong = measure(open("ellipse_in_mm.tif"), "pixel_size", "2,10nm");
    expect(oblong, "Ellipse.Radius1", 60 / Math.sqrt(3));
    expect(oblong, "Ellipse.Radius2", 40 / Math.sqrt(3));
    expect(oblong, "MaxFeretDiam", Math.hypot(40, 60));
  }

  @Test
  public void everyColumnScalesWithTheUnit() {
    Random random = new Random(1);
    for (int depth : new int[] {1, 6}) {
      ImagePlus labels = image(32, 9, 8, depth, i -> random.nextInt(4));
      Table ones = mainTable(measure(labels, "pixel_size", "1,2,5m"));
      for (double by : new double[] {1e-9, 0.00065, 3e4}) {
        String size = by + "," + 2 * by + "," + 5 * by + "m";
        Table scaled = mainTable(measure(labels, "pixel_size", size));
        for (Table.Column each : ones.columns().subList(4, ones.columns().size() - 1)) {
          String name = each.name();
          int power = name.matches("Cent.*|Box.*|Perimeter|.*Center.*|.*Radius.|.*Diam") ? 1 : 0;
          power = name.equals("Volume") ? 3 : name.endsWith("Area") ? 2 : power;
          double factor = Math.pow(by, power);
          double[] found = Arrays.stream(column(scaled, name)).map(v -> v / factor).toArray();
          assertArrayEquals(name + " at " + size, column(ones, name), found, 1e-7);
        }
      }
    }
  }

  @Test
  public void axesAreConvertedToTheUnitOfX() {
    Outcome outcome = label(open("two_units.tif"));
    expect(outcome, "Volume", 1e9);
    outcome.tables().values().forEach(table -> assertEquals("nm", unit(table)));
    noted();
    ImagePlus cube = scaled(image(8, 2, 2, 2, i -> 1), 0.5, "microns");
    cube.getCalibration().setYUnit("nm");
    cube.getCalibration().pixelHeight = 250;
    cube.getCalibration().yOrigin = -4;
    expect(measure(cube), "Box.Y.Max", 1.5);
    noted();
    cube.getCalibration().setZUnit("sec");
    expect(measure(cube), "Volume", 1);
    noted("1 sec");
    measure(cube, "slices", "true");
    noted();
  }

  @Test
  public void eachRowSaysItsUnitAndDoubtfulScalesAreNoted() {
    Object[][] cases = {
      {1.0, "pixels", "pixel", null},
      {0.5, "micron", MICRONS, null},
      {500.0, "nm", "nm", null},
      {5e-5, "cm", "cm", null},
      {2.0, "furlong", "furlong", null},
      {1 / 300.0, "inch", "inch", "300 dpi"},
      {1 / 28.35, "cm", "cm", "72 dpi"},
      {1 / 72.0, " ", "unit", "names no unit"}
    };
    for (Object[] each : cases) {
      double size = (Double) each[0];
      Outcome outcome = measure(scaled(image(8, 10, 10, 1, i -> 1), size, (String) each[1]));
      expect(outcome, "Area", 100 * size * size);
      assertEquals(each[2], unit(mainTable(outcome)));
      noted(each[3] == null ? new String[0] : new String[] {(String) each[3], "pixel_size"});
    }
  }

  @Test
  public void theScaleCanComeFromTheIntensityImage() {
    ImagePlus labels = open("unscaled_labels.tif");
    ImagePlus cells = open("scaled_cells.tif");
    expect(measure(labels, "intensity", cells), "Area", 100, 40);
    noted("pixel_size=intensity");
    Outcome outcome = measure(labels, "intensity", cells, "pixel_size", "intensity");
    expect(outcome, "Area", 25, 10);
    assertEquals(MICRONS, unit(mainTable(outcome)));
    noted();
    measure(scaled(labels, 500, "nm"), "intensity", cells);
    noted();
    measure(scaled(labels, 1, "um"), "intensity", cells);
    noted("pixel_size=intensity");
  }

  @Test
  public void pixelSizeSetsTheScaleOfTheTableAndOfTheLabels() {
    ImagePlus cube = scaled(image(8, 2, 2, 2, i -> 1), 1 / 72.0, "inch");
    for (String size : Arrays.asList("0.5,0.5,2um", " .5 \u03bcm, 5e2 nm , 2 Microns")) {
      Outcome outcome = label(cube, "pixel_size", size);
      expect(outcome, "Volume", 4);
      noted();
      expect(measure(outcome.images().get(0)), "Volume", 4);
    }
    assertEquals("inch", cube.getCalibration().getUnit());
    expect(measure(cube, "pixel_size", "1"), "Volume", 8);
    noted();
    expect(measure(cube, "pixel_size", "2um"), "Volume", 64);
    noted("no depth");
    for (String bad : "0.5 0,5um 1,1um -1um 1,1,1,1um 2sec um 1e999um intensity".split(" ")) {
      Exception error = assertThrows(UsageException.class, () -> measure(cube, "pixel_size", bad));
      assertTrue(error.getMessage(), error.getMessage().contains("pixel_size"));
    }
  }

  @Test
  public void oneSaturatedPixelHidesNoCells() {
    ImagePlus image = open("one_saturated_pixel.tif");
    assertEquals(0, count(image, "Otsu", "imagej"));
    noted("histogram=full");
    assertEquals(25, count(image, "Otsu", "full"));
    noted("without 1 outlying pixel");
  }

  @Test
  public void noKindOfOutlierHidesCells() {
    for (int kind = 0; kind < 6; kind++) {
      ImagePlus image = cells(kind < 3 ? 16 : 32, kind < 3 ? 1 : 0.001, kind);
      ImageProcessor plane = image.getProcessor();
      assertEquals(16, count(image, "Otsu", "imagej"));
      assertEquals(16, count(image, "Otsu", "full"));
      noted();
      Random random = new Random(kind);
      for (int i = 0; i < 150; i++) {
        int anywhere = random.nextInt(SIDE * SIDE);
        int[] places = {anywhere, i % 4 + i / 40 * SIDE, i % 3, anywhere, i, i % 2 * 9};
        float hot = 1000 + random.nextInt(64000);
        float[] values = {hot, 65535, 60000 + hot / 20, hot, -9999, i % 2 == 0 ? 1e30f : -500};
        plane.setf(places[kind], values[kind]);
      }
      count(image, "Otsu", "imagej");
      noted("histogram=full");
      for (String method : Arrays.asList("Otsu", "Default", "Li", "Intermodes", "Moments")) {
        assertEquals(method + " on kind " + kind, 16, count(image, method, "full"));
      }
    }
  }

  @Test
  public void aFewBrightBeadsAreNoOutliers() {
    Random random = new Random(3);
    IntToDoubleFunction bead = i -> i % SIDE < 5 && i / SIDE < 5 ? 30000 : 100;
    ImagePlus image = image(16, SIDE, SIDE, 1, i -> bead.applyAsDouble(i) + random.nextInt(20));
    expect(label(image, "threshold", "Otsu", "histogram", "full"), "PixelCount", 25);
    noted();
    // In ImageJ's bins this image is a mask, whose threshold lies within the beads.
    label(image, "threshold", "Otsu");
    noted("histogram=full");
    image.getProcessor().set(9, 9, 20000);
    expect(label(image, "threshold", "Otsu"), "PixelCount", 25, 1);
    noted();
    ImagePlus steps = image(32, 9, 1, 1, i -> i < 5 ? 0 : i < 8 ? 0.5 : 1);
    expect(label(steps, "threshold", "Otsu", "histogram", "full"), "PixelCount", 4);
  }

  @Test
  public void aFullHistogramHasEveryLevel() {
    ImagePlus image = cells(16, 4, 1);
    int[] levels = image.getProcessor().getHistogram();
    ImagePlus shifted = image.duplicate();
    shifted.getProcessor().multiply(16);
    for (String method : "Otsu Default Li Mean Triangle Yen MaxEntropy Percentile".split(" ")) {
      int expected = new AutoThresholder().getThreshold(method, levels);
      assertEquals(method, expected, threshold(image, method, "full"), 0);
      assertEquals(method, 16 * expected + 15, threshold(shifted, method, "full"), 0);
    }
  }

  @Test
  public void missingIntensitiesAreKeptOrSkipped() {
    ImagePlus labels = image(8, 8, 1, 1, i -> new int[] {1, 1, 1, 0, 5, 0, 9, 9}[i]);
    for (int type : new int[] {2, 3, 4, 5}) {
      double hole = type == 5 ? NAN : -9999;
      ImagePlus values = envi(type, 8, "-9999", 2, 4, hole, hole, hole, 1, 7, 9);
      expect(measure(labels, "intensity", values), "Mean", NAN, NAN, 8);
      noted("nan=skip", "2 rows");
      Object[] keys = {"intensity", values, "nan", "skip"};
      for (Outcome outcome : Arrays.asList(measure(labels, keys), label(labels, keys))) {
        expect(outcome, "PixelCount", 3, 1, 2);
        expect(outcome, "Mean", 3, NAN, 8);
        expect(outcome, "StdDev", 1, NAN, 1);
        expect(outcome, "Min", 2, NAN, 7);
        expect(outcome, "CenterOfMass.X", 7 / 6.0, NAN, 113 / 16.0);
      }
      noted();
    }
    measure(labels, "intensity", envi(4, 8, "-9999", 1, 1, 1, NAN, 1, -9999, 1, 1));
    noted();
  }

  @Test
  public void anIgnoreValueIsNoObjectAndMovesNoThreshold() {
    double[] row = {-9999, -9999, -9999, 10, 12, 200, 210, 11, 205, 10};
    ImagePlus image = envi(2, row.length, "-9999", row);
    double alone = threshold(envi(2, 7, "", Arrays.copyOfRange(row, 3, 10)), "Otsu", "imagej");
    assertEquals(alone, threshold(image, "Otsu", "imagej"), 0);
    expect(label(image, "threshold", "Otsu"), "PixelCount", 2, 1);
    expect(label(image, "threshold", "100", "objects", "dark"), "PixelCount", 2, 1, 1);
    expect(label(envi(1, 4, "255", 9, 255, 9, 9)), "PixelCount", 1, 2);
    expect(measure(envi(1, 4, "255", 3, 255, 9, 9)), "Label", 3, 9);
    expect(measure(envi(3, 3, "-1", 16_777_217, -1, 2)), "Label", 2, 16_777_217);
  }

  @Test
  public void integersOfThirtyTwoBitsAreSummedExactly() {
    ImagePlus labels = image(8, 102, 1, 1, i -> i < 100 ? 1 : 2);
    for (double value : new double[] {20_000_201, 4_294_967_293.0, -2_000_000_001}) {
      double[] row = IntStream.range(0, 102).mapToDouble(i -> i < 101 ? value : 1).toArray();
      int type = value < 0 ? 3 : 13;
      Table table =
          mainTable(label(labels, "by_value", "true", "intensity", envi(type, 102, "", row)));
      assertArrayEquals(new double[] {100 * value, value + 1}, column(table, "Sum"), 0);
      assertArrayEquals(new double[] {value, Math.max(1, value)}, column(table, "Max"), 0);
      assertEquals(50, column(table, "CenterOfMass.X")[0], 1e-9);
      ImagePlus holed = envi(type, 102, "1", row);
      table = mainTable(measure(labels, "intensity", holed));
      assertArrayEquals(new double[] {100 * value, NAN}, column(table, "Sum"), 0);
      table = mainTable(measure(labels, "intensity", holed, "nan", "skip"));
      assertArrayEquals(new double[] {100 * value, value}, column(table, "Sum"), 0);
    }
  }

  @Test
  public void oneFrameOfLabelsMeasuresEveryFrame() {
    ImagePlus labels = image(8, 3, 1, 1, i -> new int[] {1, 0, 2}[i]);
    ImagePlus movie = image(16, 3, 1, 4, i -> i);
    movie.setDimensions(2, 1, 2);
    for (Outcome outcome :
        Arrays.asList(measure(labels, "intensity", movie), label(labels, "intensity", movie))) {
      assertEquals("2", outcome.values().get("components"));
      expect(outcome, "Frame", 1, 1, 1, 1, 2, 2, 2, 2);
      expect(outcome, "Label", 1, 1, 2, 2, 1, 1, 2, 2);
      expect(outcome, "Channel", 1, 2, 1, 2, 1, 2, 1, 2);
      expect(outcome, "Mean", 0, 3, 2, 5, 6, 9, 8, 11);
    }
    movie.setDimensions(1, 2, 2);
    Outcome planes =
        measure(image(8, 3, 1, 2, i -> i % 4 / 3), "intensity", movie, "slices", "true");
    expect(planes, "Slice", 2, 2);
    expect(planes, "Mean", 3, 9);
  }

  @Test
  public void whatIsIgnoredIsNoted() {
    ImagePlus image = image(8, 4, 1, 1, i -> 10 * i);
    image.setRoi(0, 0, 2, 1);
    label(image);
    noted("selection");
    image.deleteRoi();
    image.getProcessor().setThreshold(20, 30, ImageProcessor.NO_LUT_UPDATE);
    label(image, "objects", "dark");
    noted("objects=dark");
  }

  /** Asserts that the last run gave one note with all these words, or with no words none. */
  private void noted(String... words) {
    assertEquals(notes.toString(), Math.min(1, words.length), notes.size());
    Arrays.stream(words).forEach(word -> assertTrue(notes.get(0), notes.get(0).contains(word)));
  }

  private static void expect(Outcome outcome, String name, double... values) {
    double largest = Arrays.stream(values).filter(Double::isFinite).max().orElse(0);
    assertArrayEquals(name, values, column(mainTable(outcome), name), 1e-6 * largest);
  }

  private static String unit(Table table) {
    Table.Column last = table.columns().get(table.columns().size() - 1);
    assertEquals("Unit", last.name());
    return last.text(table.rows() - 1);
  }

  private int count(ImagePlus image, String method, String histogram) {
    Outcome outcome = label(image, "threshold", method, "histogram", histogram, "min_size", "20");
    return Integer.parseInt(outcome.values().get("components"));
  }

  private double threshold(ImagePlus image, String method, String histogram) {
    Outcome outcome = label(image, "threshold", method, "histogram", histogram, "measure", "false");
    return Double.parseDouble(outcome.values().get("threshold"));
  }

  private Outcome label(ImagePlus input, Object... more) {
    return run(new LabelCommand(), input, more);
  }

  private Outcome measure(ImagePlus input, Object... more) {
    return run(new MeasureCommand(), input, more);
  }

  private Outcome run(KilnCommand command, ImagePlus input, Object[] pairs) {
    Keys keys = Keys.of(command);
    keys.get("input").set(input);
    keys.get("device").parse(engine.key());
    for (int i = 0; i < pairs.length; i += 2) {
      Key key = keys.get((String) pairs[i]);
      if (pairs[i + 1] instanceof String) {
        key.parse((String) pairs[i + 1]);
      } else {
        key.set(pairs[i + 1]);
      }
    }
    notes.clear();
    Monitor listener =
        new Monitor() {
          @Override
          public void notice(String message) {
            notes.add(message);
          }
        };
    return command.perform(listener, Outcome.Unsaved.KEEP);
  }

  /** A row of an ENVI data type, with an ignore value unless that is empty. */
  private ImagePlus envi(int type, int width, String ignored, double... values) {
    int[] size = {width, 1, 1};
    String name = "row" + folder.path().toFile().list().length;
    byte[] bytes = EnviFiles.encode(values, size, type, "bsq", ByteOrder.LITTLE_ENDIAN);
    EnviFiles.save(folder.path(name + ".raw"), bytes);
    String more = "byte order = 0\n" + (ignored.isEmpty() ? "" : "data ignore value = " + ignored);
    String header = EnviFiles.header(size, type, "bsq") + more;
    return ImageFiles.open(EnviFiles.save(folder.path(name + ".hdr"), header));
  }

  /** Sixteen squares of 240 on a background of 100, with noise, all times a gain. */
  private static ImagePlus cells(int bits, double gain, long seed) {
    Random random = new Random(seed);
    IntToDoubleFunction clean = i -> i % 50 / 20 == 1 && i / SIDE % 50 / 20 == 1 ? 240 : 100;
    return image(
        bits, SIDE, SIDE, 1, i -> gain * (clean.applyAsDouble(i) + 5 * random.nextGaussian()));
  }

  private static ImagePlus image(
      int bits, int width, int height, int depth, IntToDoubleFunction values) {
    ImagePlus image = IJ.createImage("image", width, height, depth, bits);
    for (int z = 0, i = 0; z < depth; z++) {
      ImageProcessor plane = image.getStack().getProcessor(z + 1);
      for (int pixel = 0; pixel < width * height; pixel++) {
        plane.setf(pixel, (float) values.applyAsDouble(i++));
      }
    }
    return image;
  }

  private static ImagePlus scaled(ImagePlus image, double size, String unit) {
    image.getCalibration().pixelWidth = size;
    image.getCalibration().pixelHeight = size;
    image.getCalibration().setUnit(unit);
    return image;
  }

  private static ImagePlus open(String name) {
    return ImageFiles.open(TestData.path("cases/" + name));
  }
}
