package kiln.command.cubes;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.gui.Roi;
import ij.io.RoiEncoder;
import ij.process.ByteProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import kiln.imagej.ClassMaps;
import kiln.io.image.Classes;
import kiln.testing.Engine;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;

/** What Train and Assess report of each class, and their notes. */
public class ValidationTest {
  private static final int SIDE = 20;
  private static final int PIXELS = SIDE * SIDE;
  private static final IntUnaryOperator HALVES = i -> i < PIXELS / 2 ? 1 : 2;

  @Rule public final Folder folder = new Folder();

  @Test
  public void crossValidationPredictsTheAccuracyOnOtherTilesOfPotsdam() {
    assertPredicts(Engine.JAVA, "train_disjoint.tif", "test_disjoint.tif", "rbf");
    assertPredicts(Engine.OPENCL, "train_disjoint.tif", "test_disjoint.tif", "linear");
    assertPredicts(Engine.JAVA, "train_disjoint.tif", "test_disjoint.tif", "angle");
    assertPredicts(Engine.OPENCL, "train.tif", "test.tif", "rbf");
  }

  @Test
  public void cleanInputGetsEachRecallAndNoNote() {
    for (Engine engine : new Engine[] {Engine.JAVA, Engine.OPENCL}) {
      Path table = folder.path("recall.csv");
      Session run = train(HALVES, labels(HALVES), "table=" + table, "device=" + engine.key());
      assertEquals("", run.err());
      assertEquals("1", run.value("cv_recall_2"));
      assertEquals("2", run.value("cv_one_region"));
      assertEquals(
          "Class,Name,PixelCount,Recall,Precision,MistakenFor,OneRegion\n"
              + "1,Class 1,200,1,1,,1\n2,Class 2,200,1,1,,1\n",
          EnviFiles.text(table));
    }
  }

  @Test
  public void aClassThatIsNeverRecognisedOrCannotBeTestedIsNoted() {
    IntUnaryOperator labels = i -> i == 399 ? 4 : i < 200 && i % 23 == 0 ? 3 : HALVES.applyAsInt(i);
    Session run = train(HALVES, labels(labels), "components=1");
    assertEquals("0", run.value("cv_recall_3"));
    assertEquals("NaN", run.value("cv_recall_4"));
    assertEquals(390 / 399.0, Double.parseDouble(run.value("cv_accuracy")), 1e-12);
    assertEquals(2 / 3.0, Double.parseDouble(run.value("cv_average_accuracy")), 1e-12);
    assertNotes(run, "'Class 3' is hardly ever", "for 'Class 1'", "'Class 4' could not be valid");
  }

  @Test
  public void aThinnedClassCountsForAllOfItsPixels() {
    IntUnaryOperator labels = i -> i < 200 && i % 23 == 0 ? 3 : HALVES.applyAsInt(i);
    Session run = train(HALVES, labels(labels), "components=1", "samples=50");
    assertEquals(391 / 400.0, Double.parseDouble(run.value("cv_accuracy")), 1e-12);
  }

  @Test
  public void keysWithNoEffectMissingPixelsAndFailedFitsAreNoted() {
    assertNotes(
        train(HALVES, labels(HALVES), "classifier=angle", "c=5", "components=3"),
        "'c' has no effect",
        "'components' has no effect");
    assertNotes(
        train(i -> i < 5 ? 0 : HALVES.applyAsInt(i), labels(HALVES)), "5 of 200 in class 1");
    assertNotes(train(HALVES, labels(i -> 1 + i % 7 % 2), "c=1e200"), "did not converge");
    Session.shell("train", cube(HALVES), "labels=" + map("half", i -> 1 + i % 2 / 2.0))
        .failed(1, "1.5");
    String two = cube(HALVES) + "," + folder.name("cube.hdr");
    assertNotes(
        Session.shell("train", two, labels(HALVES) + "," + map("none", i -> 0)).succeeded(),
        "Cube 2 has no labelled pixel");
  }

  @Test
  public void roisThatVanishOrMayBeMisnamedAreNoted() throws IOException {
    String[] names = {"hidden", "leaf", "Leaf", "0004-0017"};
    Path file = folder.path("rois.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (int k = 0; k < names.length; k++) {
        zip.putNextEntry(new ZipEntry(k + ".roi"));
        Roi roi = new Roi(0, 5 * Math.max(1, k), 5, 4);
        roi.setName(names[k]);
        zip.write(RoiEncoder.saveAsByteArray(roi));
      }
    }
    assertNotes(
        train(HALVES, "labels=" + file),
        "'hidden' are left out",
        "'leaf' and 'Leaf' differ only in case",
        "a class of its own: 1 of the 4");
  }

  @Test
  public void assessNotesPixelsThatCannotBeRight() {
    String map = "input=" + named("map", new byte[] {1, 2, 0, 2}, "leaf", "soil");
    assertNotes(
        Session.shell(
            "assess", map, "truth=" + named("a", new byte[] {2, 1, 1, 3}, "soil", "leaf", "rock")),
        "leaves 1 of the 4",
        "'soil' is 2 in the class map and 1 in the truth",
        "no class 3");
    String clean = "truth=" + named("b", new byte[] {1, 1, 0, 2}, "leaf", "soil");
    assertEquals("", Session.shell("assess", map, clean).succeeded().err());
  }

  private void assertPredicts(Engine engine, String labels, String truth, String classifier) {
    Path data = TestData.path("hyperspectral/potsdam/cube.hdr").getParent();
    String input = "input=" + data.resolve("cube.hdr");
    String model = "model=" + folder.name("model.json");
    String device = "device=" + engine.key();
    String map = folder.name("map.tif");
    Session trained =
        Session.shell(
            "train",
            input,
            "labels=" + data.resolve(labels),
            "classifier=" + classifier,
            model,
            device);
    Session.shell("classify", input, model, device, "output=" + map).succeeded();
    Session assessed = Session.shell("assess", "input=" + map, "truth=" + data.resolve(truth));
    assertEquals(
        Double.parseDouble(assessed.succeeded().value("overall_accuracy")),
        Double.parseDouble(trained.succeeded().value("cv_accuracy")),
        0.08);
  }

  private Session train(IntUnaryOperator materials, String... keys) {
    Stream<String> start = Stream.of("train", cube(materials), "model=" + folder.name("m.json"));
    return Session.shell(Stream.concat(start, Arrays.stream(keys)).toArray(String[]::new))
        .succeeded();
  }

  /** A noisy cube of 12 bands, in which material 0 has no values. */
  private String cube(IntUnaryOperator materials) {
    Random random = new Random(1);
    double[] values = new double[12 * PIXELS];
    for (int i = 0; i < values.length; i++) {
      int k = materials.applyAsInt(i % PIXELS);
      values[i] =
          k == 0 ? Double.NaN : 100 + 50 * Math.sin(k * (i / PIXELS) * 0.2) + random.nextGaussian();
    }
    return "input=" + EnviFiles.write(folder.path(), "cube", new int[] {SIDE, SIDE, 12}, values);
  }

  private String labels(IntUnaryOperator classes) {
    return "labels=" + map("labels", classes::applyAsInt);
  }

  private Path map(String name, IntToDoubleFunction value) {
    double[] values = IntStream.range(0, PIXELS).mapToDouble(value).toArray();
    return EnviFiles.write(folder.path(), name, new int[] {SIDE, SIDE, 1}, values);
  }

  private String named(String title, byte[] values, String... names) {
    ImagePlus image = new ImagePlus(title, new ByteProcessor(values.length, 1, values));
    Classes classes = new Classes();
    IntStream.range(0, names.length).forEach(k -> classes.add(k + 1, names[k], 0));
    ClassMaps.setClasses(image, classes);
    IJ.saveAsTiff(image, folder.name(title + ".tif"));
    return folder.name(title + ".tif");
  }

  private static void assertNotes(Session run, String... words) {
    Arrays.stream(words).forEach(some -> assertTrue(run.err(), run.err().contains(some)));
  }
}
