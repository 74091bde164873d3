package kiln.label;

import static kiln.testing.Asserts.refused;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.util.Arrays;
import java.util.Random;
import java.util.function.DoublePredicate;
import kiln.core.PixelType;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.testing.Engine;
import kiln.testing.OnEveryEngine;
import net.imglib2.img.Img;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.type.numeric.RealType;
import net.imglib2.type.numeric.integer.IntType;
import org.junit.Test;

/** Labels against a flood fill, on the host and on the device. */
public class LabellingTest extends OnEveryEngine {
  private static final LabelOptions DEFAULTS = LabelOptions.defaults();
  private static final int[] WIDTHS = {1, 2, 31, 32, 33, 64, 97, 128, 260, 301, 544};

  @Test
  public void diagonalsJoinOnlyWithEightNeighbours() {
    Volume rows = Volume.of("010", "100", "101");
    check(rows, DEFAULTS.withConnectivity(4), new int[] {0, 1, 0, 2, 0, 0, 2, 0, 3});
    check(rows, DEFAULTS, new int[] {0, 1, 0, 1, 0, 0, 1, 0, 2});
  }

  @Test
  public void thinEmptyAndFullImages() {
    int[][] sizes = {{1, 1, 1}, {1, 700, 1}, {9001, 1, 1}, {1, 1, 300}, {67, 35, 1}, {33, 9, 11}};
    for (int[] size : sizes) {
      Volume volume = Volume.random(new Random(1), size[0], size[1], size[2], 1);
      check(volume, DEFAULTS, volume.flood(26));
      for (int value = 0; value <= 1; value++) {
        Arrays.fill(volume.values, value);
        check(volume, DEFAULTS, volume.flood(26));
        check(
            volume,
            DEFAULTS.withSizes(2, 1 << 20),
            volume.filter(volume.flood(26), 2, 1 << 20, false));
      }
    }
  }

  @Test
  public void randomImagesWholeAndInPieces() {
    Random random = new Random(2);
    for (int trial = 0; trial < 120; trial++) {
      int connectivity = new int[] {4, 8, 6, 18, 26}[trial % 5];
      boolean flat = trial % 5 < 2;
      int width = WIDTHS[random.nextInt(WIDTHS.length)];
      int height = 1 + random.nextInt(flat ? 150 : 20);
      Volume volume = Volume.random(random, width, height, flat ? 1 : 2 + random.nextInt(18), 3);
      boolean byValue = trial % 3 == 0;
      LabelOptions options = DEFAULTS.withConnectivity(connectivity).withByValue(byValue);
      int[] expected = volume.flood(connectivity, byValue, value -> value > 0);
      if (trial % 4 == 0) {
        int min = 1 + random.nextInt(4);
        int max = min + random.nextInt(200);
        boolean edges = random.nextBoolean();
        options = options.withSizes(min, max).withExcludeEdges(edges);
        expected = volume.filter(expected, min, max, edges);
      }
      check(volume, options, expected);
      // From strips of a few rows to slabs of a few planes.
      long memory = (width + 32L) * (40 << random.nextInt(6));
      Execution capped = engine.execution().withMemory(memory);
      Img<IntType> pieces = Labelling.label(volume.as(PixelType.UINT8), options, capped).image();
      assertArrayEquals(volume + " in " + memory + " bytes", expected, Volume.ints(pieces));
    }
  }

  @Test
  public void aSnakeThroughEveryTileIsOneObject() {
    Volume snake = new Volume(600, 140, 1);
    for (int i = 0; i < snake.values.length; i++) {
      int[] p = snake.position(i);
      snake.values[i] = p[0] % 2 == 0 || p[1] == (p[0] % 4 == 1 ? 139 : 0) ? 1 : 0;
    }
    int[] ones = Arrays.stream(snake.values).mapToInt(value -> (int) value).toArray();
    check(snake, DEFAULTS.withConnectivity(4), ones);
  }

  @Test
  public void thresholdsAreExactInEveryType() {
    double inf = Double.POSITIVE_INFINITY;
    double[] whole = {0, 1, 2, 127, 128, 254, 255};
    double[] real = {0, -0.0, Float.MIN_VALUE, -1, 0.1f, 0.1, 2, inf, -inf, Double.NaN, -1e-320};
    Random random = new Random(3);
    for (PixelType type : PixelType.values()) {
      Volume volume = new Volume(80, 9, 1);
      for (int i = 0; i < volume.values.length; i++) {
        double value = type.isInteger() ? whole[random.nextInt(7)] : real[random.nextInt(11)];
        value = type.isInteger() && i % 5 == 0 ? i % 2 == 0 ? type.min() : type.max() : value;
        volume.values[i] = type == PixelType.FLOAT32 ? (float) value : value;
      }
      for (double t :
          new double[] {-1e300, -1, 0, 0.1, 1.5, 126, 127, 128, 254, 255, 40000, 1e300}) {
        check(volume, type, DEFAULTS.withThreshold(t), false, value -> value > t);
        check(volume, type, DEFAULTS.withRange(-inf, t), false, value -> value <= t);
        check(volume, type, DEFAULTS.withRange(t, 128), false, v -> v >= t && v <= 128);
      }
      if (type == PixelType.FLOAT32) {
        check(volume, type, DEFAULTS.withRange(-inf, inf), true, value -> !Double.isNaN(value));
      }
    }
  }

  @Test
  public void aGivenImageTakesTheLabelsIfItsTypeCan() {
    Volume dots = new Volume(512, 512, 1);
    for (int i = 0; i < dots.values.length; i++) {
      dots.values[i] = i % 2 + i / 512 % 2 == 0 ? 1 : 0;
    }
    Img<? extends RealType<?>> image = dots.as(PixelType.UINT8);
    Img<? extends RealType<?>> floats = ArrayImgs.floats(512, 512);
    assertEquals(65536, Labelling.label(image, floats, DEFAULTS, engine.execution()));
    assertArrayEquals(dots.flood(8), Volume.ints(floats));
    refused(
        "65536 objects",
        () ->
            Labelling.label(
                image, ArrayImgs.unsignedShorts(512, 512), DEFAULTS, engine.execution()));
    if (engine != Engine.JAVA) {
      try (Scope scope = engine.execution().open()) {
        DeviceImage input = scope.upload(image);
        DeviceImage wide = scope.create(PixelType.FLOAT32, 512, 512);
        assertEquals(65536, Labelling.label(scope, input, wide, DEFAULTS));
        scope.download(wide, floats);
        assertArrayEquals(dots.flood(8), Volume.ints(floats));
        DeviceImage narrow = scope.create(PixelType.UINT16, 512, 512);
        refused("65536 objects", () -> Labelling.label(scope, input, narrow, DEFAULTS));
      }
    }
  }

  @Test
  public void wrongShapesAreNamed() {
    Execution execution = engine.execution();
    refused(
        "two or three axes",
        () -> Labelling.label(ArrayImgs.bytes(2, 2, 2, 2), DEFAULTS, execution));
    refused(
        "is for planes",
        () -> Labelling.label(ArrayImgs.bytes(2, 2, 2), DEFAULTS.withConnectivity(8), execution));
    refused(
        "2 x 2, not 2 x 3",
        () -> Labelling.label(ArrayImgs.bytes(2, 2), ArrayImgs.ints(2, 3), DEFAULTS, execution));
  }

  private void check(
      Volume volume, PixelType type, LabelOptions options, boolean byValue, DoublePredicate test) {
    check(volume, type, options.withByValue(byValue), volume.flood(8, byValue, test));
  }

  private void check(Volume volume, LabelOptions options, int[] expected) {
    check(volume, PixelType.UINT8, options, expected);
  }

  private void check(Volume volume, PixelType type, LabelOptions options, int[] expected) {
    String name = volume + " " + type;
    int count = Arrays.stream(expected).max().orElse(0);
    Labels<Img<IntType>> labels = Labelling.label(volume.as(type), options, engine.execution());
    assertArrayEquals(name, expected, Volume.ints(labels.image()));
    assertEquals(name, count, labels.count());
    if (engine != Engine.JAVA) {
      try (Scope scope = engine.execution().open()) {
        Labels<DeviceImage> resident =
            Labelling.label(scope, scope.upload(volume.as(type)), options);
        assertArrayEquals(
            name, expected, Volume.ints(scope.download(resident.image(), new IntType())));
        assertEquals(name, count, resident.count());
      }
    }
  }
}
