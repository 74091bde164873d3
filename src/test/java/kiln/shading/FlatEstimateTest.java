package kiln.shading;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import kiln.core.BlockSource;
import kiln.core.Imgs;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.device.Execution;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.testing.Engine;
import kiln.testing.Folder;
import kiln.testing.Images;
import kiln.testing.Monitors;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;

/** Estimated flats and darks against known ones, and against BaSiC's. */
public class FlatEstimateTest {
  private static final int WIDTH = 150;
  private static final int HEIGHT = 70;
  private static final int AREA = WIDTH * HEIGHT;
  private static final FlatOptions FLAT = FlatOptions.defaults();
  private static final FlatOptions BOTH = FLAT.withDarkField(true);

  @Rule public final Folder folder = new Folder();

  private final List<String> notes = new ArrayList<>();

  @Test
  public void recoversAFlatUnderBrightCells() {
    for (int cells : new int[] {5, 40}) {
      double[] flat = Images.values(estimate(fields(30, cells, 0.1, i -> 0), FLAT).flatSource());
      assertEquals(0, distance(flat, unit(light())), cells < 10 ? 0.002 : 0.006);
    }
    assertEquals(Collections.emptyList(), notes);
  }

  @Test
  public void recoversAFlatAndADark() {
    IntToDoubleFunction offsets = i -> 200 + 10.0 * (i / WIDTH) / HEIGHT;
    FlatEstimate found = estimate(fields(60, 10, 0.8, offsets), BOTH);
    double[] dark = Images.values(Imgs.source(found.dark().get()));
    double[] flat = Images.values(Imgs.source(found.flat()));
    Arrays.setAll(flat, i -> flat[i] - dark[i]);
    assertEquals(0, distance(unit(flat), unit(light())), 0.003);
    assertEquals(0, distance(dark, IntStream.range(0, AREA).mapToDouble(offsets).toArray()), 10);
    assertEquals(Collections.emptyList(), notes);
  }

  @Test
  public void everyEngineGivesTheSameBytesForEachChannel() {
    double[] plain = fields(10, 5, 0.5, i -> 50);
    // The second channel is the first one's mirror image, and both have a missing corner.
    BlockSource fields =
        Images.of(
            PixelType.FLOAT32,
            Shape.of(WIDTH, HEIGHT, 2, 10),
            i -> {
              int at = i / AREA % 2 == 0 ? i % AREA : AREA - 1 - i % AREA;
              return at < 5 ? Double.NaN : plain[i / AREA / 2 * AREA + at];
            });
    double[] java = Images.values(FlatEstimate.of(fields, 2, BOTH, Execution.cpu()).flatSource());
    for (int i = 0; i < AREA; i++) {
      assertEquals(1, java[2 * AREA - 1 - i] / java[i], 0.02);
    }
    for (Engine engine : new Engine[] {Engine.OPENCL, Engine.MODEST}) {
      Execution small = engine.execution().withMemory(110_000);
      assertArrayEquals(
          java, Images.values(FlatEstimate.of(fields, 2, BOTH, small).flatSource()), 0);
    }
  }

  @Test
  public void warnsOfFieldsThatCannotShowTheShading() {
    estimate(fields(3, 5, 0.1, i -> 0), FLAT);
    assertNoted("Too few fields");
    double[] one = fields(1, 20, 0, i -> 0);
    Random random = new Random(1);
    double[] same = new double[12 * AREA];
    Arrays.setAll(same, i -> one[i % AREA] + 10 * random.nextGaussian());
    estimate(same, FLAT);
    assertNoted("all show the same thing");
    double[] even = fields(12, 5, 0, i -> 100);
    assertEquals(
        0, distance(Images.values(estimate(even, BOTH).darkSource()), new double[AREA]), 0);
    assertNoted("equally bright");
    Arrays.fill(even, 0, AREA, 0);
    estimate(even, FLAT);
    assertNoted("1 of the 12 fields were left out");
    assertThrows(KilnException.class, () -> estimate(new double[AREA], FLAT));
  }

  @Test
  public void warnsOfASpecimenThatOnlyDriftsAndOfSaturation() {
    double[] one = fields(1, 150, 0, i -> 0);
    double[] drifting = new double[12 * AREA];
    Arrays.setAll(drifting, i -> one[(i + i / AREA * 2) % AREA]);
    estimate(drifting, FLAT);
    assertNoted("The flat is uncertain");
    estimate(Arrays.stream(fields(12, 5, 0.1, i -> 0)).map(v -> Math.min(v, 900)).toArray(), FLAT);
    assertNoted("seems saturated");
  }

  @Test
  public void givesUpADarkFieldThatWouldSpoilTheFlat() {
    FlatEstimate found = estimate(fields(10, 200, 0.2, i -> 0), BOTH);
    assertTrue(notes.toString(), notes.get(0).contains("too few or too uneven"));
    assertEquals(0, distance(Images.values(found.darkSource()), new double[AREA]), 0);
    assertEquals(0, distance(unit(Images.values(found.flatSource())), unit(light())), 0.08);
  }

  @Test
  public void takesAnyNumberOfFieldsOfAnySize() {
    BlockSource many = Images.of(PixelType.UINT8, Shape.of(2, 1, 3000), i -> i % 2 == 0 ? 50 : 150);
    double[] flat = Images.values(FlatEstimate.of(many, 1, FLAT, watched()).flatSource());
    assertArrayEquals(new double[] {0.5, 1.5}, flat, 1e-6);
    assertNoted("1024 of the 3000");
  }

  @Test
  public void agreesWithBasicOnATimeLapse() {
    BlockSource fields = Pixels.of(ImageFiles.open(TestData.path("shading/timelapse_nanog.tif")));
    double[] flat = Images.values(FlatEstimate.of(fields, 1, FLAT, watched()).flatSource());
    double[] square = new double[128 * 128];
    Arrays.setAll(square, i -> flat[i / 128 * 171 + (int) ((i % 128 + 0.5) * 171 / 128)]);
    double[] basic = read(TestData.path("shading/timelapse_nanog_basic_flat.tif").toString());
    assertEquals(0, distance(unit(square), basic), 0.012);
    assertEquals(Collections.emptyList(), notes);
  }

  @Test
  public void evensTheSeamsOfASlideThroughFlatField() {
    String input = "input=" + TestData.path("shading/wsi_brain.tif");
    String flat = folder.name("flat.tif");
    String dark = folder.name("dark.tif");
    Session.shell(
            "estimate-flat", input, "dark_field=true", "output=" + flat, "dark_output=" + dark)
        .succeeded();
    String even = folder.name("even.tif");
    Session.shell("flat-field", input, "flat=" + flat, "dark=" + dark, "output=" + even)
        .succeeded();
    double[] tiles = read(even);
    JsonObject places =
        TestData.json("shading/reference.json")
            .getAsJsonObject("wsi_brain")
            .getAsJsonObject("seam_positions_xy_by_slice");
    double difference = 0;
    double sum = 0;
    for (String a : places.keySet()) {
      for (String b : places.keySet()) {
        int dx = offset(places.getAsJsonArray(a), places.getAsJsonArray(b), 0);
        int dy = offset(places.getAsJsonArray(a), places.getAsJsonArray(b), 1);
        boolean beside = !a.equals(b) && Math.min(Math.abs(dx), Math.abs(dy)) < 40;
        for (int y = Math.max(0, dy); beside && y < 128 + Math.min(0, dy); y++) {
          for (int x = Math.max(0, dx); x < 128 + Math.min(0, dx); x++) {
            double one = tiles[(Integer.parseInt(a) * 128 + y) * 128 + x];
            double other = tiles[(Integer.parseInt(b) * 128 + y - dy) * 128 + x - dx];
            difference += Math.abs(one - other);
            sum += (one + other) / 2;
          }
        }
      }
    }
    assertEquals(0, difference / sum, 0.032);
  }

  private static int offset(JsonArray from, JsonArray to, int axis) {
    return (int) Math.round(to.get(axis).getAsDouble() - from.get(axis).getAsDouble());
  }

  private static double[] read(String file) {
    return Images.values(Pixels.of(ImageFiles.open(Paths.get(file))));
  }

  private FlatEstimate estimate(double[] fields, FlatOptions options) {
    Shape shape = Shape.of(WIDTH, HEIGHT, fields.length / AREA);
    return FlatEstimate.of(
        Imgs.wrap(Images.of(PixelType.FLOAT32, shape, i -> fields[i])), options, watched());
  }

  private Execution watched() {
    return Execution.cpu().withMonitor(Monitors.noting(notes));
  }

  private void assertNoted(String words) {
    assertTrue(notes.toString(), notes.size() == 1 && notes.get(0).contains(words));
    notes.clear();
  }

  /** Vignetting off the centre, down to under half at the far corner. */
  private static double[] light() {
    double[] light = new double[AREA];
    Arrays.setAll(
        light,
        i ->
            Math.exp(
                -Math.pow((i % WIDTH - 60) / 120.0, 2) - Math.pow((i / WIDTH - 40) / 60.0, 2)));
    return light;
  }

  /** Noisy fields with bright discs, on a background that varies by a share from field to field. */
  private static double[] fields(int count, int cells, double variation, IntToDoubleFunction dark) {
    Random random = new Random(count + cells);
    double[] light = light();
    double[] fields = new double[count * AREA];
    for (int field = 0; field < count; field++) {
      double[] scene = new double[AREA];
      Arrays.fill(scene, 1000 * (1 + variation * (2 * random.nextDouble() - 1)));
      for (int cell = 0; cell < cells; cell++) {
        int x = random.nextInt(WIDTH);
        int y = random.nextInt(HEIGHT);
        double signal = 500 + 3000 * random.nextDouble();
        for (int v = Math.max(0, y - 5); v < Math.min(HEIGHT, y + 6); v++) {
          for (int u = Math.max(0, x - 5); u < Math.min(WIDTH, x + 6); u++) {
            scene[v * WIDTH + u] += Math.hypot(u - x, v - y) < 5 ? signal : 0;
          }
        }
      }
      for (int i = 0; i < AREA; i++) {
        fields[field * AREA + i] =
            scene[i] * light[i] + dark.applyAsDouble(i) + 10 * random.nextGaussian();
      }
    }
    return fields;
  }

  private static double[] unit(double[] map) {
    double mean = Arrays.stream(map).average().getAsDouble();
    return Arrays.stream(map).map(value -> value / mean).toArray();
  }

  private static double distance(double[] a, double[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> Math.abs(a[i] - b[i])).sum() / a.length;
  }
}
