package kiln.segment.watershed;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.Collections;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import kiln.core.Blocks;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.ScratchImages;
import kiln.core.Shape;
import kiln.device.Execution;
import kiln.testing.Engine;
import kiln.testing.Images;
import kiln.testing.OnEveryEngine;
import org.junit.Test;

/** Holds both engines to {@link PlainWatershed}. The Java engine also runs in tiny tiles. */
public class WatershedEnginesTest extends OnEveryEngine {
  private static final long[][] SIZES = {
    {1, 1}, {70, 1}, {1, 70}, {33, 17}, {65, 41}, {9, 7, 18}, {1, 1, 40}, {19, 18, 3}
  };
  private static final double[] SQUARE = {1, 1, 1};

  @Test
  public void randomReliefsWithPlateausMatchTheDefinition() {
    SplittableRandom random = new SplittableRandom(3);
    for (int trial = 0; trial < 160; trial++) {
      Shape shape = Shape.of(SIZES[trial % SIZES.length]);
      double holes = random.nextInt(3) * 0.2;
      Planes mask = Images.of(PixelType.UINT8, shape, i -> random.nextDouble() < holes ? 0 : 9);
      PixelType type = PixelType.values()[random.nextInt(6)];
      Planes relief = Images.of(type, shape, terraces(shape, type, random));
      double sown = Math.pow(0.1, 0.3 + random.nextDouble(2.5));
      PixelType seedType = PixelType.values()[random.nextInt(6)];
      Planes seeds =
          random.nextInt(3) > 0
              ? null
              : Images.of(seedType, shape, i -> random.nextDouble() < sown ? 2 + i / 3 % 200 : 0);
      boolean volume = shape.size(2) > 1;
      int connectivity = volume ? new int[] {6, 26, 18}[trial % 7 / 3] : 4 << random.nextInt(2);
      check("trial " + trial, mask, relief, seeds, random.nextInt(7) / 2.0, connectivity);
    }
  }

  @Test
  public void aFlatSpiralIsSplitHalfWayBetweenItsEnds() {
    Shape shape = Shape.of(61, 61);
    int[] path = spiral(61);
    int length = Arrays.stream(path).max().orElse(0);
    Planes mask = Images.of(PixelType.UINT16, shape, i -> path[i]);
    Planes flat = Images.of(PixelType.UINT8, shape, i -> 5);
    Planes ends =
        Images.of(PixelType.UINT8, shape, i -> path[i] == 1 ? 4 : path[i] == length ? 9 : 0);
    int[] labels = check("seeds", mask, flat, ends, 0, 4);
    assertEquals(length / 2.0, Arrays.stream(labels).filter(label -> label == 4).count(), 0.5);
    check("one minimum", mask, flat, null, 0, 8);
    check("one long slope", mask, mask, null, 0, 4);
    Planes ripples = Images.of(PixelType.UINT16, shape, i -> path[i] + path[i] % 2 * 2);
    check("a chain of shallow basins", mask, ripples, null, 1, 4);
  }

  @Test
  public void aWideFrontSplitsAFlatVolumeBetweenItsFaces() {
    Shape shape = Shape.of(25, 23, 12);
    Planes all = Images.of(PixelType.UINT8, shape, i -> 1);
    Planes faces = Images.of(PixelType.UINT8, shape, i -> i / 575 == 0 ? 1 : i / 575 == 11 ? 2 : 0);
    int[] expected = new int[(int) shape.count()];
    Arrays.setAll(expected, i -> 1 + i / 575 / 6);
    assertArrayEquals(expected, check("faces", all, all, faces, 0, 26));
  }

  @Test
  public void aMinimumMustBeDeeperThanTheTolerance() {
    double[] row = {0, 3, 1, 1, 9, 4, 6, 6, 6, 2};
    Planes all = Images.of(PixelType.UINT8, Shape.of(10, 1), i -> 1);
    Planes relief = Images.of(PixelType.FLOAT32, all.shape(), i -> row[i]);
    assertArrayEquals(
        new int[] {1, 1, 2, 2, 2, 3, 3, 3, 4, 4}, check("", all, relief, null, 1.9, 8));
    assertArrayEquals(new int[] {1, 1, 1, 1, 1, 2, 2, 2, 2, 2}, check("", all, relief, null, 2, 8));
    assertArrayEquals(new int[] {1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, check("", all, relief, null, 7, 8));
  }

  @Test
  public void hugeLabelsAreCountedOnceWithOrWithoutAnUnseededObject() {
    int huge = 2_000_000_000;
    int[] sown = {huge, 0, 7, 0, huge, 0, huge + 1, 0, 0};
    Planes seeds = Images.of(PixelType.INT32, Shape.of(sown.length, 1), i -> sown[i]);
    for (int length : new int[] {7, 9}) {
      Planes mask = Images.of(PixelType.UINT8, seeds.shape(), i -> i < length ? 1 - i % 2 : 0);
      assertEquals(length == 7 ? 0 : huge + 2, check("", mask, mask, seeds, 0, 8)[8]);
    }
  }

  @Test
  public void seedsThatAreNoLabelsAreRefused() {
    Planes all = Images.of(PixelType.UINT8, Shape.of(5, 4), i -> 1);
    for (double bad : new double[] {-2, 1.5, 4e9}) {
      Planes seeds = Images.of(PixelType.FLOAT32, all.shape(), i -> i == 7 ? bad : 0);
      String message =
          assertThrows(KilnException.class, () -> check("", all, all, seeds, 0, 8)).getMessage();
      assertTrue(message, message.startsWith("The seeds must be a label image"));
    }
  }

  /** Blocks of one height, with some single pixels of another. Floats have some NaN and -0. */
  private static IntToDoubleFunction terraces(
      Shape shape, PixelType type, SplittableRandom random) {
    int side = 1 + random.nextInt(9);
    double[] levels = random.ints(997, 0, 2 + random.nextInt(12)).asDoubleStream().toArray();
    double rough = random.nextInt(3) * 0.05;
    double shift = type.min() < 0 ? 3 : 0;
    int width = (int) shape.size(0);
    int height = (int) shape.size(1);
    return i -> {
      int block =
          i % width / side + 31 * (i / width % height / side) + 300 * (i / width / height / side);
      double level =
          levels[random.nextDouble() < rough ? random.nextInt(997) : block % 997] - shift;
      return type.isInteger()
          ? level
          : level == 5 ? Double.NaN : level * (i % 2 == 0 || level != 0 ? 0.5 : -1);
    };
  }

  /** Numbers the pixels of a channel that winds inwards, from 1. Its walls are 0. */
  private static int[] spiral(int side) {
    int[] path = new int[side * side];
    int[] turns = {1, side, -1, -side};
    int at = 0;
    path[at] = 1;
    for (int leg = 0, length = side - 1;
        length > 0;
        length -= leg >= 2 && leg % 2 == 0 ? 2 : 0, leg++) {
      for (int i = 0; i < length; i++) {
        path[at + turns[leg % 4]] = path[at] + 1;
        at += turns[leg % 4];
      }
    }
    return path;
  }

  private int[] check(
      String name, Planes mask, Planes relief, Planes seeds, double tolerance, int connectivity) {
    Flooding flooding = new Flooding(connectivity, tolerance);
    Planes labels = Planes.allocate(mask.shape(), PixelType.INT32);
    HostWatershed work = new HostWatershed(mask, relief, seeds, flooding, SQUARE, labels);
    int[] expected = null;
    long[] memories =
        engine == Engine.JAVA ? new long[] {1L << 30, 1, 60_000} : new long[] {1L << 30};
    for (long memory : memories) {
      Execution execution = engine.execution().withMemory(memory);
      Basins found =
          HostWatershed.run(Collections.singletonList(work), ScratchImages.HEAP, execution).get(0);
      expected = expected != null ? expected : plain(mask, relief, seeds, tolerance, connectivity);
      assertArrayEquals(
          name + ", " + memory, expected, Blocks.readAll(labels, PixelType.INT32).ints());
      assertEquals(
          name, Arrays.stream(expected).filter(l -> l > 0).distinct().count(), found.count());
    }
    return expected;
  }

  private static int[] plain(
      Planes mask, Planes relief, Planes seeds, double tolerance, int connectivity) {
    return PlainWatershed.labels(
        mask.shape(),
        Images.values(mask),
        Images.values(relief),
        seeds == null ? null : Images.values(seeds),
        tolerance,
        connectivity <= 6 ? 1 : connectivity == 18 ? 2 : 3);
  }
}
