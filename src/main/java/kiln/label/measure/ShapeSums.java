package kiln.label.measure;

import java.math.BigInteger;
import kiln.core.Internal;
import kiln.device.Program;
import kiln.label.geometry.Euler;
import kiln.label.grid.Grid;

/**
 * Each object's Euler number, boundary crossings and second moments. The kernel is in {@code
 * shapes.cl}.
 *
 * <p>A pixel's neighbourhood has a bit for each earlier neighbour, which is set if that has the
 * same label. Bit 0 is for the left one. Then come three bits, from left to right, for each of
 * {@link Grid#ROWS_BEFORE}. A clear bit is a crossing of the boundary.
 */
@Internal
public final class ShapeSums implements Quantity {
  private static final Program PROGRAM =
      Program.of("label/measure/sums.cl", "label/measure/shapes.cl", "label/measure/measure.cl");

  /** The bits of each kind of direction: x, y, xy, z, xz, yz and xyz. */
  private static final int[] DIRECTIONS = {0x1, 0x4, 0xa, 0x20, 0x50, 0x900, 0x1680};

  /**
   * The record's sums: that for the Euler number, then the crossings. A plane has none that involve
   * z.
   */
  private static final int EULER = 0;

  private static final int CROSSINGS = 1;

  /** For two axes, the index of the record's sum of their products. */
  private static final int[][] SECOND_MOMENTS = {{0, 1, 3}, {1, 2, 4}, {3, 4, 5}};

  /** Added to each pixel's step of the Euler number, since sums are unsigned. */
  private static final int EULER_BIAS = 8;

  /** The left and middle bits of each row. */
  private static final int KEPT = 0b011_011_011_011_0;

  /** The {@link #steps} of so many pixels add up without overflowing a byte. */
  private static final int STRETCH = 16;

  private final RecordLayout layout;
  private final int directions;

  /** For each neighbourhood, what a pixel adds to each of the record's sums, a byte for each. */
  private final long[] steps;

  ShapeSums(Grid grid) {
    boolean volume = grid.isVolume();
    directions = volume ? DIRECTIONS.length : 3;
    double side = grid.longestSide();
    layout = new RecordLayout(grid, 0, CROSSINGS + directions, volume ? 6 : 3, side * side);
    steps = new long[volume ? 1 << 13 : 1 << 4];
    for (int same = 0; same < steps.length; same++) {
      steps[same] = EULER_BIAS + Euler.step(same, grid.axes);
      for (int d = 0; d < directions; d++) {
        steps[same] |=
            (long) Integer.bitCount(~same & DIRECTIONS[d]) << Byte.SIZE * (CROSSINGS + d);
      }
    }
  }

  public static long eulerNumber(Records sums, int object, long size) {
    return sums.sum(object, EULER) - EULER_BIAS * size;
  }

  /** How often lines of one kind of direction enter an object. */
  public static long crossings(Records sums, int object, int direction) {
    return sums.sum(object, CROSSINGS + direction);
  }

  /** Adds what so many pixels change of an object's Euler number. */
  static void addEulerNumber(Records sums, int object, long change, long size) {
    sums.add(object, EULER, change + EULER_BIAS * size);
  }

  /** Adds to the crossings within a plane. */
  static void addCrossings(Records sums, int object, long x, long y, long diagonal) {
    sums.add(object, CROSSINGS, x);
    sums.add(object, CROSSINGS + 1, y);
    sums.add(object, CROSSINGS + 2, diagonal);
  }

  /** Adds to the sums of products within a plane. */
  static void addMoments(Records sums, int object, long xx, long xy, long yy) {
    sums.addProduct(object, SECOND_MOMENTS[0][0], xx, 1);
    sums.addProduct(object, SECOND_MOMENTS[0][1], xy, 1);
    sums.addProduct(object, SECOND_MOMENTS[1][1], yy, 1);
  }

  /** As {@link #sumOfProducts}, or a negative number if that does not fit a long. */
  static long smallSumOfProducts(Records sums, int object, int axis, int otherAxis) {
    return sums.smallProduct(object, SECOND_MOMENTS[axis][otherAxis]);
  }

  static BigInteger sumOfProducts(Records sums, int object, int axis, int otherAxis) {
    return sums.product(object, SECOND_MOMENTS[axis][otherAxis]);
  }

  @Override
  public RecordLayout layout() {
    return layout;
  }

  @Override
  public String name() {
    return "sumShapes";
  }

  @Override
  public Program program() {
    return PROGRAM;
  }

  @Override
  public int[] lookup(int firstObject, int objects) {
    // Each neighbourhood's step of the Euler number, as four bits.
    int[] packed = new int[steps.length / 8];
    for (int same = 0; same < steps.length; same++) {
      packed[same / 8] |= ((int) steps[same] & 0xf) << same % 8 * 4;
    }
    return packed;
  }

  @Override
  public void add(LabelRow row, int from, int to, Records sums, int record) {
    for (int start = from; start < to; start += STRETCH) {
      long bytes = sumOfSteps(row, start, Math.min(to, start + STRETCH));
      for (int sum = 0; sum < CROSSINGS + directions; sum++) {
        sums.add(record, sum, bytes >>> Byte.SIZE * sum & 0xff);
      }
    }
    long size = to - from;
    long sumX = ExtentSums.sumOfRun(row.x + from, row.x + to);
    // With x = from + i, the squares add up to from * (sumX + the sum of i) + the sum of i * i.
    long steps = ExtentSums.sumOfRun(0, size);
    long odd = 2 * size - 1;
    sums.addProduct(record, SECOND_MOMENTS[0][0], row.x + from, sumX + steps);
    sums.addProduct(
        record,
        SECOND_MOMENTS[0][0],
        odd % 3 == 0 ? steps : steps / 3,
        odd % 3 == 0 ? odd / 3 : odd);
    sums.addProduct(record, SECOND_MOMENTS[0][1], sumX, row.y);
    sums.addProduct(record, SECOND_MOMENTS[1][1], size * row.y, row.y);
    if (layout.volume) {
      sums.addProduct(record, SECOND_MOMENTS[0][2], sumX, row.z);
      sums.addProduct(record, SECOND_MOMENTS[1][2], size * row.y, row.z);
      sums.addProduct(record, SECOND_MOMENTS[2][2], size * row.z, row.z);
    }
  }

  private long sumOfSteps(LabelRow row, int from, int to) {
    int label = row.labels[from + 1];
    int left = row.labels[from] == label ? 1 : 0;
    int rows = layout.volume ? row.before.length : 1;
    // Moving right shifts each row's three bits down, and brings a new one in at the top.
    int above = matches(row, rows, from, label) >> 1 | matches(row, rows, from + 1, label);
    long sum = 0;
    for (int x = from; x < to; x++) {
      above = above >> 1 & KEPT | matches(row, rows, x + 2, label);
      sum += steps[above | left];
      left = 1;
    }
    return sum;
  }

  /** The right one of each row's three bits, for the pixels at one index of the rows before. */
  private static int matches(LabelRow row, int rows, int index, int label) {
    int bits = row.before[0][index] == label ? 8 : 0;
    for (int r = 1; r < rows; r++) {
      bits |= (row.before[r][index] == label ? 8 : 0) << 3 * r;
    }
    return bits;
  }
}
