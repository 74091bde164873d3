package kiln.command.cubes;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import com.google.gson.JsonObject;
import ij.IJ;
import ij.ImagePlus;
import ij.ImageStack;
import ij.VirtualStack;
import ij.gui.OvalRoi;
import ij.gui.Overlay;
import ij.gui.PointRoi;
import ij.gui.Roi;
import ij.io.RoiEncoder;
import ij.process.ByteProcessor;
import ij.process.ImageProcessor;
import ij.process.ShortProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import kiln.command.AssessCommand;
import kiln.command.ConvertCommand;
import kiln.command.FalseColourCommand;
import kiln.command.SpectraCommand;
import kiln.command.keys.Keys;
import kiln.command.run.Outcome;
import kiln.command.run.Run;
import kiln.core.KilnException;
import kiln.core.Monitor;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.device.Execution;
import kiln.imagej.ClassMaps;
import kiln.imagej.file.ImageFiles;
import kiln.io.image.Classes;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Images;
import kiln.testing.Options;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;

/** Plot Spectra, False Colour and Assess, and the labels that they read. */
public class InspectingCommandsTest {
  @Rule public final Folder folder = new Folder();

  @Test
  public void spectraAgreeWithTwoPassesOverEachClassInEveryInterleave() {
    int[] size = {211, 160, 40};
    int plane = size[0] * size[1];
    Random random = new Random(3);
    double[] values =
        random
            .ints(plane * size[2], 0, 9)
            .mapToDouble(v -> v == 8 ? Double.NaN : 1e7 + v)
            .toArray();
    double[] labels = random.ints(plane, 0, 3).mapToDouble(v -> 300 * v).toArray();
    Path bil =
        EnviFiles.write(
            folder.path(),
            "bil",
            size,
            values,
            "data ignore value = 10000007",
            "reflectance scale factor = 2");
    Path map = EnviFiles.write(folder.path(), "labels", new int[] {size[0], size[1], 1}, labels);
    for (String interleave : Arrays.asList("bsq", "bil", "bip")) {
      Path cube = folder.path(interleave + "-copy.hdr");
      Session.shell("convert", "input=" + bil, "output=" + cube, "interleave=" + interleave)
          .succeeded();
      Table table = spectra(ImageFiles.open(cube), map.toString());
      assertEquals(2 * size[2], table.rows());
      for (int row = 0; row < table.rows(); row += 7) {
        double value = number(table, "Class", row);
        int first = plane * ((int) number(table, "Band", row) - 1);
        double[] own =
            IntStream.range(0, plane)
                .filter(i -> labels[i] == value)
                .mapToDouble(i -> values[first + i])
                .filter(v -> v < 1e7 + 7)
                .map(v -> v / 2)
                .toArray();
        double mean = Arrays.stream(own).sum() / own.length;
        double squares = Arrays.stream(own).map(v -> (v - mean) * (v - mean)).sum();
        assertEquals(own.length, number(table, "PixelCount", row), 0);
        assertEquals(mean, number(table, "Mean", row), 1e-8);
        assertEquals(Math.sqrt(squares / (own.length - 1)), number(table, "StdDev", row), 1e-10);
        assertEquals(5_000_003, number(table, "Max", row), 0);
      }
    }
  }

  @Test
  public void roisOfOneNameAreOneClassFromAnOverlayOrAZip() throws IOException {
    Roi[] rois = {
      named("leaf", new Roi(0, 0, 2, 2)),
      named("=soil, dry", new PointRoi(5, 0)),
      named("leaf-1", new Roi(7, 7, 9, 9)),
      named("7", new OvalRoi(2, 2, 5, 5)),
      named("0003-0004", new Roi(0, 7, 4, 1))
    };
    ImagePlus cube = IJ.createImage("cube", "16-bit ramp", 8, 8, 2);
    cube.setOverlay(new Overlay());
    Path zip = folder.path("rois.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      for (Roi roi : rois) {
        cube.getOverlay().add(roi);
        out.putNextEntry(new ZipEntry(roi.getName() + ".roi"));
        out.write(RoiEncoder.saveAsByteArray(roi));
      }
    }
    for (String labels : Arrays.asList("", "overlay", zip.toString())) {
      Table table = spectra(cube, labels);
      List<String> classes = new ArrayList<>();
      for (int row = 0; row < table.rows(); row += 2) {
        classes.add(
            (int) number(table, "Class", row)
                + " "
                + column(table, "Name").text(row)
                + " "
                + (int) number(table, "PixelCount", row));
      }
      assertEquals(Arrays.asList("7 7 21", "8 leaf 5", "9 =soil, dry 1", "10 ROI 5 4"), classes);
    }
    Session.perform(
        new SpectraCommand(), Options.of("input", cube).and("table", folder.file("t.csv")));
    assertTrue(EnviFiles.text(folder.path("t.csv")).contains(",9,\"'=soil, dry\","));
  }

  @Test
  public void aNameHasOneValueInAllCubesBesideThoseOfALabelImage() {
    ImagePlus[] cubes = new ImagePlus[3];
    Arrays.setAll(cubes, i -> IJ.createImage("cube", "8-bit", 2, 1, 2));
    cubes[0].setOverlay(new Overlay(named("leaf", new Roi(0, 0, 1, 1))));
    cubes[2].setOverlay(new Overlay(named("soil", new Roi(0, 0, 1, 1))));
    cubes[2].getOverlay().add(named("leaf", new Roi(1, 0, 1, 1)));
    Keys keys = Keys.of(new SpectraCommand());
    try (Run run = new Run(keys, Execution.cpu(), Monitor.NONE, Outcome.Unsaved.DROP)) {
      ClassLabels labels =
          ClassLabels.read("overlay," + map("a,b", 0, 4) + ", overlay", run, cubes);
      assertArrayEquals(new double[] {5, 0}, Images.values(labels.of(0)), 0);
      assertArrayEquals(new double[] {0, 4}, Images.values(labels.of(1)), 0);
      assertArrayEquals(new double[] {6, 5}, Images.values(labels.of(2)), 0);
      assertArrayEquals(new double[] {1, 2}, Images.values(labels.regionsOf(2).get()), 0);
      assertThrows(UsageException.class, () -> ClassLabels.read("overlay,overlay", run, cubes));
    }
  }

  @Test
  public void withNoLabelsTheWholeImageIsPlotted() {
    ImagePlus cube = IJ.createImage("cube", "8-bit white", 5, 4, 3);
    Outcome outcome = Session.perform(new SpectraCommand(), Options.of("input", cube));
    assertEquals(20, number(outcome.tables().get("cube-spectra"), "PixelCount", 2), 0);
    assertEquals("cube-spectra", outcome.images().get(0).getTitle());
  }

  @Test
  public void aVirtualStackIsLoadedOnceToBeReadInStrips() {
    AtomicInteger loads = new AtomicInteger();
    ImageStack lazy =
        new VirtualStack(64, 64, 600) {
          @Override
          public ImageProcessor getProcessor(int n) {
            loads.incrementAndGet();
            ImageProcessor plane = new ShortProcessor(64, 64);
            plane.set(n);
            return plane;
          }
        };
    ImagePlus cube = new ImagePlus("lazy", lazy);
    assertEquals(600, number(spectra(cube, ""), "Mean", 599), 0);
    Session.perform(
        new ConvertCommand(),
        Options.of("input", cube).and("interleave", "bil").and("output", folder.file("a.hdr")));
    assertTrue(loads + " loads", loads.get() < 2 * 620);
    assertEquals(600, number(spectra(ImageFiles.open(folder.path("a.hdr")), ""), "Min", 599), 0);
  }

  @Test
  public void wrongLabelsAreRefused() {
    String cube = "input=" + map("cube", 1, 2, 3, 4);
    Session.shell("spectra", cube, "labels=" + map("short", 1, 2))
        .failed(1, "must be one plane of 4 x 1");
    Session.shell("spectra", cube, "labels=" + map("half", 0, 1.5, 1, 1)).failed(1, "value 1.5");
    Session.shell("spectra", cube, "labels=" + map("none", 0, 0, 0, 0)).failed(1, "No pixel");
    Session.shell("spectra", cube, "labels=overlay").failed(1, "no ROIs");
    Session.shell("spectra", cube, "labels=" + EnviFiles.save(folder.path("a.roi"), "?"))
        .failed(1, "not an ImageJ ROI");
    Path labels = map("labels", 1, 1, 2, 2);
    Session.shell("spectra", cube, "labels=" + labels, "output=" + labels).failed(2, "is an input");
  }

  @Test
  public void falseColourChoosesAndStretchesItsBands() {
    double[] values = {0, 1, 2, 4, 5, 5, 5, 5, 9, 9, 9, 9, 40, 30, -1, 20};
    Path file =
        EnviFiles.write(
            folder.path(),
            "cube",
            new int[] {4, 1, 4},
            values,
            "wavelength = {450, 545, 552, 650}",
            "bbl = {1, 1, 0, 1}",
            "data ignore value = -1");
    Outcome outcome =
        Session.perform(new FalseColourCommand(), Options.of("input", ImageFiles.open(file)));
    assertEquals("{device=cpu, red=4, green=2, blue=1}", outcome.values().toString());
    ImagePlus picture = outcome.images().get(0);
    int[] rgb =
        Arrays.stream((int[]) picture.getProcessor().getPixels()).map(v -> v & 0xffffff).toArray();
    assertArrayEquals(new int[] {0xff8000, 0x808040, 0x008080, 0x0080ff}, rgb);
    String message = assertThrows(KilnException.class, () -> spectra(picture, "")).getMessage();
    assertTrue(message, message.contains("Choose the cube itself, 'cube.hdr'"));
    String input = "input=" + file;
    assertEquals("1", Session.shell("false-colour", input, "red=460 nm").succeeded().value("red"));
    Session.shell("false-colour", input, "red=650").failed(1, "write 650nm");
    Session.shell("false-colour", input, "red=900nm").failed(1, "spans 450 to 650 nm");
    Session.shell("false-colour", input, "blue=x").failed(2, "'blue' must be");
  }

  @Test
  public void assessCountsUnclassifiedAsWrongAndSkipsUnlabelled() {
    Path table = folder.path("table.csv");
    String predicted = "input=" + map("map", 1, 1, 0, 2, 2, 5, 1, 7);
    Session run =
        Session.shell(
            "assess", predicted, "truth=" + map("truth", 1, 1, 1, 1, 2, 2, 0, 0), "table=" + table);
    assertEquals("0.5", run.succeeded().value("overall_accuracy"));
    assertEquals("0.5", run.value("average_accuracy"));
    assertEquals(0.25, Double.parseDouble(run.value("kappa")), 1e-15);
    assertEquals(
        "Image,Class,Name,Truth,Predicted,Recall,Precision,F1,IoU,As.0,As.1,As.2,As.5\n"
            + "map.hdr,1,Class 1,4,2,0.5,1,0.6666666666666666,0.5,1,2,1,0\n"
            + "map.hdr,2,Class 2,2,2,0.5,0.5,0.5,0.3333333333333333,0,0,1,1\n"
            + "map.hdr,5,Class 5,0,1,NaN,0,0,0,0,0,0,0\n",
        EnviFiles.text(table));
    Session.shell("assess", predicted, "truth=" + map("short", 1)).failed(1, "truth is 1 x 1");
    Session.shell("assess", predicted).failed(2, "'truth'");
  }

  @Test
  public void assessMatchesRoisToClassesByName() {
    ImagePlus map = new ImagePlus("map", new ByteProcessor(4, 1, new byte[] {3, 3, 8, 3}));
    ClassMaps.setClasses(map, new Classes().add(3, "leaf", 0).add(8, "soil", 0));
    map.setOverlay(new Overlay(named("soil", new Roi(2, 0, 2, 1))));
    map.getOverlay().add(named("leaf", new Roi(0, 0, 2, 1)));
    Options options = Options.of("input", map).and("rois", "overlay");
    assertEquals(
        "0.75", Session.perform(new AssessCommand(), options).values().get("overall_accuracy"));
    map.getOverlay().add(named("Leaf", new Roi(0, 0, 1, 1)));
    assertThrows(KilnException.class, () -> Session.perform(new AssessCommand(), options));
  }

  @Test
  public void assessAgreesWithScikitLearnOnSalinas() {
    String data = "hyperspectral/salinas_a/";
    JsonObject expected = TestData.json(data + "expected.json").getAsJsonObject("a_linear_svm");
    Session run =
        Session.shell(
            "assess",
            "input=" + TestData.path(data + "predicted.tif"),
            "truth=" + TestData.path(data + "test.tif"));
    for (String name : Arrays.asList("overall_accuracy", "average_accuracy", "kappa")) {
      assertEquals(expected.get(name).getAsDouble(), Double.parseDouble(run.value(name)), 1e-6);
    }
  }

  @Test
  public void allRunFromAMacro() {
    EnviFiles.write(
        folder.path(),
        "my cube",
        new int[] {2, 1, 3},
        new double[] {1, 2, 3, 4, 5, 8},
        "wavelength units = nm",
        "wavelength = {460, 550, 640}");
    map("labels", 1, 2);
    String macro =
        String.join(
            "\n",
            "dir = getArgument();",
            "run('Kiln Open Cube', 'input=[' + dir + '/my cube.hdr]');",
            "selectImage('my cube.hdr');",
            "setSlice(2); print('label=' + getInfo('slice.label'));",
            "run('Kiln False Colour'); selectImage('my cube-colour'); print('depth=' + bitDepth());",
            "selectImage('my cube.hdr'); makeRectangle(1, 0, 1, 1);",
            "run('Kiln Plot Spectra'); selectImage('my cube-spectra');",
            "print('mean=' + getResult('Mean', 2));",
            "run('Kiln Save Cube', 'input=[my cube.hdr] interleave=bip output=[' + dir + '/out.hdr]');",
            "run('Kiln Open Cube', 'virtual input=[' + dir + '/out.img]');",
            "setSlice(3); print('virtual=' + is('Virtual Stack') + ' ' + getPixel(0, 0));",
            "run('Kiln Open Cube', 'input=[' + dir + '/labels.raw]');",
            "run('Kiln Assess', 'truth=labels.raw'); print('kappa=' + call('kiln.app.Kiln.value', 'kappa'));");
    Session run = Session.macro(folder.path(), macro, folder.path().toString()).succeeded();
    assertEquals(
        Arrays.asList("550 nm", "24", "8", "1 5", "1"),
        Stream.of("label", "depth", "mean", "virtual", "kappa")
            .map(run::value)
            .collect(Collectors.toList()));
  }

  private Path map(String name, double... values) {
    return EnviFiles.write(folder.path(), name, new int[] {values.length, 1, 1}, values);
  }

  private static Roi named(String name, Roi roi) {
    roi.setName(name);
    return roi;
  }

  private static Table spectra(ImagePlus cube, String labels) {
    return Session.perform(new SpectraCommand(), Options.of("input", cube).and("labels", labels))
        .tables()
        .values()
        .iterator()
        .next();
  }

  private static Table.Column column(Table table, String name) {
    return table.columns().stream().filter(column -> column.name().equals(name)).findFirst().get();
  }

  private static double number(Table table, String name, int row) {
    return column(table, name).number(row);
  }
}
