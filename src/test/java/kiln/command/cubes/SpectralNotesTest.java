package kiln.command.cubes;

import static kiln.testing.Asserts.quiet;
import static kiln.testing.Asserts.says;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kiln.imagej.Pixels;
import kiln.imagej.cube.Cubes;
import kiln.imagej.file.ImageFiles;
import kiln.testing.Engine;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Images;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;

/** What the spectral commands do and say with awkward captures, references and keys. */
public class SpectralNotesTest {
  @ClassRule public static final Folder FOLDER = new Folder();

  private static final int[] SIZE = {20, 16, 12};
  private static final String EVEN = wavelengths(b -> 400 + 10 * b);
  private static final String OVERLAPPING = wavelengths(b -> 400 + 10 * b - (b > 5 ? 25 : 0));
  private static final IntToDoubleFunction HALVES =
      i -> 200 + (i % 20 < 10 ? 30 : -10) * (i / 320) + i * i % 7;

  @BeforeClass
  public static void train() {
    write("cube", HALVES, EVEN);
    EnviFiles.write(
        FOLDER.path(),
        "labels",
        new int[] {20, 16, 1},
        IntStream.range(0, 320).mapToDouble(i -> 1 + i % 20 / 10).toArray());
    train("cube", "model", "window=5");
  }

  @Test
  public void overlappingDetectorsAndAFrameCameraComeOutRightInJava() {
    checkOverlap("cpu");
    checkFrames("cpu");
  }

  @Test
  public void overlappingDetectorsAndAFrameCameraComeOutRightOnADevice() {
    checkOverlap(Engine.OPENCL.key());
    checkFrames(Engine.OPENCL.key());
  }

  @Test
  public void aModelHasFormatTwoOnlyIfItsFilterMeetsABreak() {
    write("overlap", HALVES, OVERLAPPING);
    assertTrue(train("cube", "even", "window=5").contains("\"format\": 1"));
    assertTrue(train("overlap", "plain", "window=0").contains("\"format\": 1"));
    assertTrue(train("overlap", "apart", "window=5", "bands=1-5,7-12").contains("\"format\": 1"));
    String text = train("overlap", "new", "window=5");
    assertTrue(text, text.contains("\"format\": 2") && text.contains("\"filter_breaks\": [6]"));
    String output = file("output", "out.tif");
    says("after band 6 (from 450 to 435 nm)", on("overlap", "preprocess", "window=5", output));
    double[] byKeys = values("out.tif");
    quiet(on("overlap", "preprocess", file("model", "new.json"), output));
    assertArrayEquals(byKeys, values("out.tif"), 0);
    quiet(on("overlap", "classify", file("model", "new.json")));

    EnviFiles.save(FOLDER.path("old.json"), text.replace("\"format\": 2", "\"format\": 1"));
    says("keeps the filter", on("overlap", "preprocess", file("model", "old.json"), output));
    double[] crossing = values("out.tif");
    quiet(on("cube", "preprocess", "window=5", output));
    assertArrayEquals(values("out.tif"), crossing, 0);
  }

  @Test
  public void unevenLightIsNotedByEveryCommandAndNoiseIsNot() {
    Random random = new Random(1);
    IntToDoubleFunction[] uneven = {
      i -> 1000 + 4 * (i / 20 % 16),
      i -> i / 20 % 2 == 0 ? 1000 : 900,
      i -> i % 20 < 3 && i / 20 % 16 < 3 ? 700 : 1000,
      i -> 900 + new Random(i % 320 * 7919L * 7919).nextInt(200)
    };
    String white = file("white", "white.hdr");
    for (IntToDoubleFunction light : uneven) {
      write("white", i -> light.applyAsDouble(i) + 10 * random.nextGaussian(), EVEN);
      says("reference=frame", on("cube", "preprocess", white));
    }
    String[][] others = {
      {"pca"}, {"train", file("labels", "labels.hdr")}, {"classify", file("model", "model.json")}
    };
    for (String[] other : others) {
      String key = other.length > 1 ? other[1] : "components=2";
      says("reference=frame", on("cube", other[0], white, key));
      Session framed = on("cube", other[0], white, key, "reference=frame").succeeded();
      assertFalse(framed.err(), framed.err().contains("reference=frame"));
    }
    for (double noise : new double[] {0, 3, 30, 100}) {
      write("white", i -> 1000 + 40 * (i % 20) + noise * random.nextGaussian(), EVEN);
      write("dark", i -> 100 + noise / 10 * random.nextGaussian(), EVEN);
      quiet(on("cube", "preprocess", white, file("dark", "dark.hdr")));
    }
    write("dark", i -> 10 * (i / 20 % 16), EVEN);
    says(
        "dark reference has the cube's size",
        on("cube", "preprocess", white, file("dark", "dark.hdr")));
  }

  @Test
  public void aRealLineScannersReferencesGetNoNoteEvenAtTheCubesSize() {
    String white = "white=" + TestData.path("white_balance/white.hdr");
    String dark = "dark=" + TestData.path("white_balance/dark.hdr");
    for (String cube : new String[] {"core", "white", "dark"}) {
      String input = "input=" + TestData.path("white_balance/" + cube + ".hdr");
      Session run = Session.shell("preprocess", input, white, dark, "device=cpu").succeeded();
      // The white is truly clipped, which is noted where it is given as the cube.
      String clipped =
          "note: 406 pixels are saturated, at 4095 in some kept band, and used all the same."
              + " Give saturated=4095 to leave them out.";
      assertEquals(cube.equals("white") ? clipped : "", run.err().trim());
    }
    Session.shell(
            "preprocess",
            "input=" + TestData.path("white_balance/core.hdr"),
            white,
            "reference=frame")
        .failed(1, "has 37 lines, but the cube has 68");
  }

  @Test
  public void framesOnDiskMayHaveAnyInterleave() {
    double[] light = new Random(2).ints(20 * 16 * 12, 100, 900).asDoubleStream().toArray();
    double[] twice = Arrays.stream(light).map(value -> 2 * value).toArray();
    String[] orders = {"bsq", "bil", "bip"};
    for (int trial = 0; trial < 9; trial++) {
      save("scene" + trial, light, orders[trial % 3]);
      save("lamp" + trial, twice, orders[trial / 3]);
      String white = file("white", "lamp" + trial + ".hdr");
      quiet(
          on("scene" + trial, "preprocess", white, "reference=frame", file("output", "half.tif")));
      assertTrue(Arrays.stream(values("half.tif")).allMatch(value -> value == 0.5));
    }
  }

  @Test
  public void framesStreamThroughAHeapSmallerThanOneOfThem() throws IOException {
    int[] size = {512, 512, 128};
    for (String order : new String[] {"bil", "bip"}) {
      EnviFiles.save(
          FOLDER.path(order + ".hdr"), EnviFiles.header(size, 12, order) + "byte order = 0\n");
      try (RandomAccessFile raw = new RandomAccessFile(FOLDER.name(order + ".raw"), "rw")) {
        // Only the last sample of the last pixel is not 0.
        raw.seek(2L * 512 * 512 * 128 - 2);
        raw.write(new byte[] {9, 0});
      }
    }
    Session session =
        Session.process(
            Arrays.asList("-Xmx56m", "-Dkiln.threads=16"),
            "preprocess",
            file("input", "bil.hdr"),
            file("white", "bip.hdr"),
            "reference=frame",
            "bands=128",
            "device=cpu",
            file("output", "last.tif"));
    assertEquals("" + (512 * 512 - 1), session.succeeded().value("unbalanced"));
    assertEquals(1, values("last.tif")[512 * 512 - 1], 0);
  }

  @Test
  public void whatIsDroppedGuessedOrIgnoredIsNoted() {
    String model = file("model", "model.json");
    write("flat", i -> 900, EVEN);
    says("no white one", on("cube", "preprocess", file("dark", "flat.hdr")));
    says("no effect without 'white'", on("cube", "pca", "reference=frame"));
    write("holes", i -> i < 3 ? -1 : 900, EVEN, "data ignore value = -1");
    says("no value in 3 of its samples", on("cube", "pca", file("white", "holes.hdr")));
    quiet(on("cube", "pca", file("white", "holes.hdr"), "bands=2-12"));
    says("3 pixels lack a value", on("holes", "pca"));
    says("3 pixels get no class", on("holes", "classify", model));
    write("marked", HALVES, EVEN, "bbl = {1,1,0,0,1,1,1,1,1,1,1,1}");
    says("marks bands 3-4 as bad", on("cube", "preprocess", file("white", "marked.hdr")));
    says("includes band 4,", on("marked", "preprocess", "bands=4-9"));
    says("gaps around bands 1-2,", on("marked", "preprocess", "window=5"));
    write("shifted", HALVES, wavelengths(b -> 402 + 10 * b));
    says("402 nm in the white", on("cube", "preprocess", file("white", "shifted.hdr")));
    says("400 nm in the model", on("shifted", "classify", model));
    write("bare", HALVES);
    says("has no wavelengths", on("bare", "classify", model));
    write("gapped", HALVES, wavelengths(b -> 400 + 10 * b + (b > 5 ? 300 : 0)));
    says("nearest band is at 450 nm", on("gapped", "preprocess", "bands=550nm"));
    says("cube's order", on("cube", "preprocess", "bands=9,2"));
    says("without a 'window'", on("cube", "preprocess", "order=3"));
    says("nothing is smoothed", on("cube", "preprocess", "window=3"));
    says("allow only 12", on("cube", "pca", "components=20"));
    quiet(on("cube", "pca", model, file("output", "scores.hdr")));
    says("'gain' has no effect", on("scores", "classify", model, "stage=scores", "gain=2"));
  }

  @Test
  public void everyCommandSaysWhereThereIsNoAbsorbance() {
    write("deep", i -> i == 7 || i == 9 ? 0 : HALVES.applyAsDouble(i), EVEN);
    String labels = file("labels", "labels.hdr");
    String[][] commands = {
      {"preprocess"},
      {"pca"},
      {"spectra", "layout=wide"},
      {"cluster", "classes=2"},
      {"index", "formula=B1-B2"},
      {"detect", "method=rx"},
      {"unmix", "endmembers=2"},
      {"train", labels, "window=0", file("model", "deep.json")},
      {"regress", file("values", "labels.hdr"), file("model", "value.json")},
    };
    for (String[] words : commands) {
      String[] keys = words.clone();
      keys[0] = "absorbance=true";
      says("have no absorbance", on("deep", words[0], keys));
    }
    says("have no absorbance", on("deep", "classify", file("model", "deep.json")));
    says(
        "2 of the 320 results",
        on("deep", "predict", file("model", "value.json"), file("output", "map.tif")));
    says("divides by 0", on("deep", "index", "formula=B2/B1"));
    quiet(on("deep", "preprocess", "absorbance=true", "bands=2-12"));
  }

  @Test
  public void cleanInputGetsNoNote() {
    write("clean", i -> 900 + i % 20, EVEN);
    write("black", i -> 10, EVEN);
    write("ends", HALVES, EVEN, "bbl = {0,1,1,1,1,1,1,1,1,1,1,0}");
    for (String reference : new String[] {"reference=lines", "reference=frame"}) {
      quiet(on("cube", "pca", file("white", "clean.hdr"), file("dark", "black.hdr"), reference));
    }
    quiet(on("ends", "preprocess", "window=7", "derivative=1", "snv=true"));
    quiet(on("cube", "preprocess", "bands=403nm,450nm-490nm"));
    quiet(on("cube", "classify", file("model", "model.json")));
  }

  private static void checkOverlap(String device) {
    String cube = TestData.path("cases/detector_overlap.hdr").toString();
    Session.shell(
            "preprocess",
            "input=" + cube,
            "window=7",
            "edges=interp",
            "device=" + device,
            file("output", "smooth.tif"))
        .succeeded();
    double[] wavelengths = Cubes.of(ImageFiles.open(FOLDER.path("smooth.tif"))).wavelengths();
    double[] expected = IntStream.range(0, 20 * 42).mapToDouble(i -> wavelengths[i / 20]).toArray();
    assertArrayEquals(expected, values("smooth.tif"), 1e-3);
  }

  private static void checkFrames(String device) {
    String input = "input=" + TestData.path("cases/frame_capture.hdr");
    String white = "white=" + TestData.path("cases/frame_white.hdr");
    String output = file("output", "even.tif");
    says("reference=frame", Session.shell("preprocess", input, white, "device=" + device));
    quiet(Session.shell("preprocess", input, white, "reference=frame", "device=" + device, output));
    // The capture is rounded to whole counts.
    assertTrue(Arrays.stream(values("even.tif")).allMatch(value -> Math.abs(value - 0.5) < 5e-4));
  }

  private static String train(String cube, String model, String... keys) {
    String[] own = {file("labels", "labels.hdr"), "components=1", file("model", model + ".json")};
    on(cube, "train", Stream.concat(Stream.of(own), Stream.of(keys)).toArray(String[]::new))
        .succeeded();
    return EnviFiles.text(FOLDER.path(model + ".json"));
  }

  private static void write(String name, IntToDoubleFunction sample, String... lines) {
    double[] values = IntStream.range(0, 20 * 16 * 12).mapToDouble(sample).toArray();
    EnviFiles.write(
        FOLDER.path(),
        name,
        SIZE,
        values,
        Stream.concat(Stream.of("byte order = 0"), Stream.of(lines)).toArray(String[]::new));
  }

  private static void save(String name, double[] values, String order) {
    EnviFiles.save(
        FOLDER.path(name + ".raw"),
        EnviFiles.encode(values, SIZE, 12, order, ByteOrder.LITTLE_ENDIAN));
    EnviFiles.save(
        FOLDER.path(name + ".hdr"), EnviFiles.header(SIZE, 12, order) + "byte order = 0\n");
  }

  private static String wavelengths(IntToDoubleFunction nanometres) {
    return IntStream.range(0, SIZE[2])
        .mapToObj(b -> "" + nanometres.applyAsDouble(b))
        .collect(Collectors.joining(",", "wavelength units = nm\nwavelength = {", "}"));
  }

  private static String file(String key, String name) {
    return key + "=" + FOLDER.name(name);
  }

  private static double[] values(String name) {
    return Images.values(Pixels.of(ImageFiles.open(FOLDER.path(name))));
  }

  private static Session on(String cube, String verb, String... keys) {
    Stream<String> lead = Stream.of(verb, file("input", cube + ".hdr"), "device=cpu");
    return Session.shell(Stream.concat(lead, Stream.of(keys)).toArray(String[]::new));
  }
}
