package kiln.command.cubes;

import static kiln.testing.Asserts.quiet;
import static kiln.testing.Asserts.says;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.ImageStack;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kiln.core.Numbers;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.testing.Engine;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Images;
import kiln.testing.Session;
import org.junit.ClassRule;
import org.junit.Test;

/** Dead elements, saturation, absorbance, the continuum and wavenumbers, through the shell. */
public class CaptureTest {
  @ClassRule public static final Folder FOLDER = new Folder();

  private static final int WIDTH = 20;
  private static final int PLANE = WIDTH * 16;
  private static final int BANDS = 12;
  private static final int[] SIZE = {WIDTH, 16, BANDS};
  private static final String[] ORDERS = {"bsq", "bil", "bip"};
  private static final double[] NANOMETRES = {
    400, 410, 425, 430, 460, 470, 455, 480, 500, 510, 540, 550
  };
  private static final String WAVELENGTHS =
      "wavelength units = nm\nwavelength = "
          + Arrays.toString(NANOMETRES).replace('[', '{').replace(']', '}');

  /** A seed that spans the columns 4 to 15 and the lines 4 to 11 of a belt. */
  private static final IntPredicate SEED = i -> x(i) >= 4 && x(i) < 16 && y(i) >= 4 && y(i) < 12;

  private static final IntToDoubleFunction LIGHT = i -> 2000 + 40 * x(i) + 20 * band(i);
  private static final IntToDoubleFunction REFLECTANCE =
      i -> SEED.test(i) ? 0.3 + 0.05 * band(i) : 0.2 + 0.01 * (i % 3) * (band(i) % 2);

  @Test
  public void deadElementsAreCountedAndFilledInEveryInterleave() {
    // One is at an edge, two are neighbours, and one responds a little.
    IntPredicate dead =
        i -> band(i) == 3 && (x(i) == 0 || x(i) == 9 || x(i) == 10) || band(i) == 7 && x(i) == 12;
    IntToDoubleFunction scene = i -> 0.2 + 0.03 * band(i) + 0.01 * y(i);
    for (int trial = 0; trial < 6; trial++) {
      String order = ORDERS[trial % 3];
      capture(order, scene, dead);
      String[] keys = {
        file("white", "white.hdr"),
        file("dark", "dark.hdr"),
        file("output", "out.tif"),
        "reference=" + (trial < 3 ? "lines" : "frame")
      };
      Session plain = on("cpu", "raw", "preprocess", keys);
      says("repair=true", plain);
      if (trial < 3) {
        assertEquals("4", plain.value("dead"));
      }
      Session mended =
          on(
              trial % 2 == 0 ? "cpu" : Engine.OPENCL.key(),
              "raw",
              "preprocess",
              with(keys, "repair=true"));
      says("x=0", mended);
      assertEquals(trial < 3 ? "4" : "64", mended.value("dead"));
      assertEquals("0", mended.value("unbalanced"));
      assertArrayEquals(all(scene), values("out.tif"), 1e-3);
      quiet(on("cpu", "raw", "preprocess", with(keys, "bands=9-12")));
    }
  }

  @Test
  public void aBalancedCubeIsRepairedFromItself() {
    IntToDoubleFunction ramp = i -> 100 + 7 * x(i) + y(i);
    save("striped", "bil", i -> band(i) == 2 && x(i) == 5 ? 0 : ramp.applyAsDouble(i));
    says(
        "x=5 in band 3",
        on("cpu", "striped", "preprocess", "repair=true", file("output", "out.tif")));
    assertArrayEquals(all(ramp), values("out.tif"), 0);
  }

  @Test
  public void repairKeepsAnObjectWholeInTheTableOfADay() throws IOException {
    String[] references = {file("white", "white.hdr"), file("dark", "dark.hdr"), "window=0"};
    capture("bil", REFLECTANCE, i -> false);
    EnviFiles.write(
        FOLDER.path(),
        "labels",
        new int[] {WIDTH, 16, 1},
        IntStream.range(0, PLANE).mapToDouble(i -> SEED.test(i) ? 2 : 1).toArray());
    on(
            "cpu",
            "raw",
            "train",
            with(references, file("labels", "labels.hdr"), file("model", "kinds.json")))
        .succeeded();
    on(
            "cpu",
            "raw",
            "regress",
            with(
                references,
                file("values", "labels.hdr"),
                "components=1",
                file("model", "value.json")))
        .succeeded();
    capture("bil", REFLECTANCE, i -> band(i) == 3 && x(i) == 9);
    String[] keys =
        with(
            references,
            file("model", "value.json"),
            file("parents", "kinds.json"),
            "background=1",
            "layout=wide",
            file("table", "day.csv"));
    assertEquals("2", on("cpu", "raw", "predict", keys).succeeded().value("objects"));
    assertEquals(
        "1", on("cpu", "raw", "predict", with(keys, "repair=true")).succeeded().value("objects"));
    assertEquals(96, cell("day.csv", "PredictedCount"), 0);
    assertEquals(0.45, cell("day.csv", "430nm"), 1e-3);
  }

  @Test
  public void saturatedPixelsAreNotedAndCanBeLeftOut() {
    IntPredicate clipped = i -> i % PLANE < 5 && (band(i) == 4 || band(i) == 5);
    IntToDoubleFunction sample = i -> clipped.test(i) ? 4095 : 500 + i % 97;
    String output = file("output", "out.tif");
    for (String order : ORDERS) {
      save("glint", order, sample);
      Session plain = on("cpu", "glint", "preprocess", output);
      says("5 pixels are saturated, at 4095", plain);
      assertArrayEquals(all(sample), values("out.tif"), 0);
      quiet(on("cpu", "glint", "preprocess", "bands=1-4"));
      quiet(on("cpu", "glint", "preprocess", "saturated=70000"));
      for (Engine engine : Engine.values()) {
        assertEquals(
            "5",
            on(engine.key(), "glint", "preprocess", "saturated=4000", output)
                .succeeded()
                .value("saturated"));
        assertArrayEquals(
            all(i -> clipped.test(i) ? Double.NaN : sample.applyAsDouble(i)), values("out.tif"), 0);
      }
    }
    save("ramp", "bil", i -> 4095 - i % 64);
    quiet(on("cpu", "ramp", "preprocess"));
  }

  @Test
  public void continuumAndAbsorbanceFollowTheirDefinitions() {
    double[] stored = new Random(3).ints(PLANE * BANDS, 500, 9000).asDoubleStream().toArray();
    save("random", "bip", i -> stored[i], "reflectance scale factor = 10000");
    save("lamp", "bip", i -> 10000, "reflectance scale factor = 10000");
    String output = file("output", "out.tif");
    double[] absorbance = all(i -> -Math.log10(stored[i] / 10000));
    for (Engine engine : Engine.values()) {
      quiet(on(engine.key(), "random", "preprocess", "absorbance=true", output));
      assertArrayEquals(absorbance, values("out.tif"), 1e-5);
      quiet(
          on(
              engine.key(),
              "random",
              "preprocess",
              "absorbance=true",
              file("white", "lamp.hdr"),
              "gain=255",
              output));
      assertArrayEquals(absorbance, values("out.tif"), 1e-5);
      quiet(on(engine.key(), "random", "preprocess", "continuum=true", output));
      assertArrayEquals(all(i -> stored[i] / hull(stored, i)), values("out.tif"), 1e-5);
      quiet(on(engine.key(), "random", "preprocess", "continuum=true", "absorbance=true", output));
      assertArrayEquals(
          all(i -> -Math.log10(stored[i] / hull(stored, i))), values("out.tif"), 1e-5);
    }
  }

  @Test
  public void aLibraryIsShapedAsTheCubeIs() {
    save("scaled", "bil", i -> 2000 + 1000 * (band(i) % 3), "reflectance scale factor = 10000");
    EnviFiles.save(
        FOLDER.path("known.csv"),
        IntStream.range(0, BANDS)
            .mapToObj(b -> (b + 1) + ",0." + (2 + b % 3))
            .collect(Collectors.joining("\n", "Band,known\n", "\n")));
    for (Engine engine : Engine.values()) {
      for (String stage : new String[] {"absorbance=true", "continuum=true"}) {
        quiet(
            on(
                engine.key(),
                "scaled",
                "unmix",
                stage,
                "constraint=none",
                file("library", "known.csv"),
                file("output", "out.tif")));
        assertEquals(1, values("out.tif")[0], 1e-4);
      }
    }
  }

  @Test
  public void aModelKeepsItsStagesAndNeedsFormatTwoOnlyForThose() {
    save("scene", "bil", i -> 1000 * REFLECTANCE.applyAsDouble(i));
    double[] classes = IntStream.range(0, PLANE).mapToDouble(i -> SEED.test(i) ? 2 : 1).toArray();
    EnviFiles.write(FOLDER.path(), "truth", new int[] {WIDTH, 16, 1}, classes);
    String model = file("model", "stages.json");
    for (String stage : new String[] {"repair", "absorbance", "continuum"}) {
      on("cpu", "scene", "train", file("labels", "truth.hdr"), "window=0", stage + "=true", model)
          .succeeded();
      String format = "\"format\": " + (stage.equals("repair") ? 1 : 2);
      assertTrue(EnviFiles.text(FOLDER.path("stages.json")).contains(format));
      on("cpu", "scene", "preprocess", stage + "=true", file("output", "keys.tif")).succeeded();
      on("cpu", "scene", "preprocess", model, file("output", "out.tif")).succeeded();
      assertArrayEquals(values("keys.tif"), values("out.tif"), 0);
      for (Engine engine : Engine.values()) {
        quiet(on(engine.key(), "scene", "classify", model, file("output", "map.tif")));
        assertArrayEquals(classes, values("map.tif"), 0);
      }
    }
    on("cpu", "scene", "preprocess", model, "absorbance=true").failed(2, "leave out 'absorbance'");
  }

  @Test
  public void wavenumbersStayWavenumbers() throws IOException {
    String list =
        IntStream.range(0, BANDS)
            .mapToObj(b -> "" + (9300 - 150.5 * b))
            .collect(Collectors.joining(","));
    save(
        "infrared",
        "bsq",
        i -> 100 * band(i) + i % 7,
        "wavelength units = Wavenumber",
        "wavelength = {" + list + "}");
    for (String range : new String[] {"8096-8999cm-1", "9000cm-1-8000cm-1"}) {
      quiet(on("cpu", "infrared", "preprocess", "bands=" + range, file("output", "part.hdr")));
      ImageStack saved = ImageFiles.open(FOLDER.path("part.hdr")).getStack();
      assertEquals(7, saved.size());
      assertEquals("8848.5 cm-1", saved.getSliceLabel(2));
    }
    on("cpu", "infrared", "preprocess", "bands=100-200cm-1").failed(1, "7644.5 to 9300 cm-1");
    String table = file("table", "table.csv");
    quiet(on("cpu", "infrared", "spectra", table));
    assertEquals(9300, cell("table.csv", "Wavenumber"), 0);
    assertEquals(1e7 / 9300, cell("table.csv", "Wavelength"), 1e-6);
    quiet(on("cpu", "infrared", "spectra", "layout=wide", table));
    assertEquals(103, cell("table.csv", "9149.5cm-1"), 0.1);
    on("cpu", "infrared", "unmix", "endmembers=2", table).succeeded();
    assertEquals(9300, cell("table.csv", "Wavenumber (cm-1)"), 0);
    on("cpu", "infrared", "unmix", file("library", "table.csv")).succeeded();
    quiet(on("cpu", "infrared", "pca", "components=1", table));
    assertEquals(
        cell("table.csv", Numbers.format(1e7 / 9300) + "nm"), cell("table.csv", "9300cm-1"), 0);
  }

  /** The highest chord over a sample, between any two bands of its pixel. */
  private static double hull(double[] samples, int i) {
    double at = NANOMETRES[band(i)];
    double highest = samples[i];
    for (int a = 0; a < BANDS; a++) {
      for (int b = 0; b < BANDS; b++) {
        if (NANOMETRES[a] < at && at < NANOMETRES[b]) {
          double share = (at - NANOMETRES[a]) / (NANOMETRES[b] - NANOMETRES[a]);
          highest =
              Math.max(
                  highest,
                  (1 - share) * samples[a * PLANE + i % PLANE]
                      + share * samples[b * PLANE + i % PLANE]);
        }
      }
    }
    return highest;
  }

  /** Writes a raw cube and its references. Dead elements of band 8 still respond a little. */
  private static void capture(String order, IntToDoubleFunction scene, IntPredicate dead) {
    save("dark", order, i -> 100 + x(i));
    save(
        "white",
        order,
        i -> 100 + x(i) + (!dead.test(i) ? LIGHT.applyAsDouble(i) : band(i) == 7 ? 2 : 0));
    save(
        "raw",
        order,
        i -> 100 + x(i) + (dead.test(i) ? 0 : LIGHT.applyAsDouble(i) * scene.applyAsDouble(i)));
  }

  private static void save(String name, String order, IntToDoubleFunction sample, String... lines) {
    double[] values = all(i -> Math.rint(sample.applyAsDouble(i)));
    String more = String.join("\n", lines);
    EnviFiles.save(
        FOLDER.path(name + ".raw"),
        EnviFiles.encode(values, SIZE, 12, order, ByteOrder.LITTLE_ENDIAN));
    EnviFiles.save(
        FOLDER.path(name + ".hdr"),
        EnviFiles.header(SIZE, 12, order)
            + "byte order = 0\n"
            + more
            + "\n"
            + (more.contains("wavelength") ? "" : WAVELENGTHS));
  }

  /** A number in the first row of a table. */
  private static double cell(String table, String column) throws IOException {
    List<String> lines = Files.readAllLines(FOLDER.path(table));
    return Double.parseDouble(
        lines.get(1).split(",")[Arrays.asList(lines.get(0).split(",")).indexOf(column)]);
  }

  private static int x(int i) {
    return i % WIDTH;
  }

  private static int y(int i) {
    return i % PLANE / WIDTH;
  }

  private static int band(int i) {
    return i / PLANE;
  }

  private static double[] all(IntToDoubleFunction sample) {
    return IntStream.range(0, PLANE * BANDS).mapToDouble(sample).toArray();
  }

  private static String[] with(String[] keys, String... more) {
    return Stream.concat(Stream.of(keys), Stream.of(more)).toArray(String[]::new);
  }

  private static String file(String key, String name) {
    return key + "=" + FOLDER.name(name);
  }

  private static double[] values(String name) {
    return Images.values(Pixels.of(ImageFiles.open(FOLDER.path(name))));
  }

  private static Session on(String device, String cube, String verb, String... keys) {
    return Session.shell(
        with(new String[] {verb, file("input", cube + ".hdr"), "device=" + device}, keys));
  }
}
