package kiln.register.warp;

import static kiln.register.warp.Rectangles.height;
import static kiln.register.warp.Rectangles.left;
import static kiln.register.warp.Rectangles.top;
import static kiln.register.warp.Rectangles.width;

import kiln.core.Box;
import kiln.register.Transform;

/**
 * Where each pixel of a warp's output lies in its input, in 64-bit fixed point. Integer arithmetic
 * gives every engine the same position to 1/65536 pixel, whatever the image's size and however it
 * is cut up, with no need for doubles on the device.
 *
 * <p>Positions count from the input's outer corner, so their whole part is the nearest pixel.
 */
final class InverseMapping {
  static final int FRACTION_BITS = 16;

  /** How far beyond a position the widest interpolation reads, plus one pixel for rounding. */
  private static final int REACH = 3;

  /** The matrix, row by row, scaled so that no row's sum overflows within the output. */
  final long[] matrix = new long[9];

  /** For an affine map, the right shift that replaces the division by w. Otherwise it is -1. */
  final int shift;

  private final Box input;

  /** Maps a region of the reference back to the input plane, which the transform moves onto it. */
  InverseMapping(Transform transform, Box input, Box region) {
    this.input = input;
    double centre = 0.5 + Math.scalb(0.5, -FRACTION_BITS);
    Transform back =
        Transform.translation(left(region), top(region))
            .then(transform.inverse())
            .then(Transform.translation(centre, centre));
    double[][] rows = back.matrix();
    double bound = 0;
    for (double[] row : rows) {
      double sum = Math.abs(row[0]) * width(region) + Math.abs(row[1]) * height(region);
      bound = Math.max(bound, sum + Math.abs(row[2]));
    }
    int scale = Long.SIZE - 4 - Math.getExponent(bound);
    // A homography's horizon splits the plane. Only the side with the input's middle is drawn.
    double middleX = transform.x(width(input) / 2.0, height(input) / 2.0) - left(region);
    double middleY = transform.y(width(input) / 2.0, height(input) / 2.0) - top(region);
    int sign = back.w(middleX, middleY) < 0 ? -1 : 1;
    for (int i = 0; i < matrix.length && Double.isFinite(bound); i++) {
      matrix[i] = sign * Math.round(Math.scalb(rows[i / 3][i % 3], scale));
    }
    boolean affine = matrix[6] == 0 && matrix[7] == 0 && rows[2][2] == 1;
    shift = affine && scale >= FRACTION_BITS ? scale - FRACTION_BITS : -1;
  }

  /** Whether a step along an output row is one pixel along an input row. */
  boolean isShift() {
    return shift >= 0 && matrix[3] == 0 && matrix[0] == 1L << shift + FRACTION_BITS;
  }

  /**
   * One coordinate of a position: its {@link #sum} divided by w. It is negative outside the input.
   */
  long position(long sum, long w) {
    if (shift >= 0) {
      return sum >> shift;
    }
    long divisor = w >> FRACTION_BITS;
    return sum < 0 || divisor <= 0 ? -1 : sum / divisor;
  }

  /**
   * The product of a row of the matrix with (x, y, 1). Row 2 gives the homogeneous coordinate w.
   */
  long sum(int row, int x, int y) {
    return matrix[3 * row] * x + matrix[3 * row + 1] * y + matrix[3 * row + 2];
  }

  /**
   * For an affine map, a coordinate's {@link #sum} counted from the centre of the given column or
   * row. The position must lie near it.
   */
  long fromCentre(int axis, int x, int y, int origin) {
    return sum(axis, x, y) - ((2L * origin + 1) << shift + FRACTION_BITS - 1);
  }

  /**
   * For an affine map, narrows a run of pixels to those whose coordinate lies between the centres
   * of {@code size} columns or rows. The run is a first pixel and an end, counted from (x, y).
   */
  void keepBetweenCentres(int axis, int x, int y, int origin, int size, int[] run) {
    long low = (2L * origin + 1) << FRACTION_BITS - 1;
    long high = low + ((size - 1L) << FRACTION_BITS);
    long start = sum(axis, x, y);
    long step = matrix[3 * axis];
    int first = firstPast(start, step, step < 0 ? high : low, run[0], run[1]);
    run[1] = firstPast(start, step, step < 0 ? low : high, first, run[1]);
    run[0] = first;
  }

  /** The first of some steps at which a position has crossed a bound, or else their end. */
  private int firstPast(long start, long step, long bound, int first, int end) {
    while (first < end) {
      int middle = first + end >>> 1;
      if (start + middle * step >> shift >= bound == step >= 0) {
        end = middle;
      } else {
        first = middle + 1;
      }
    }
    return first;
  }

  /** A rectangle of the input that holds every pixel that a tile of the output reads. */
  Box window(Box tile) {
    int[] columns = span(tile, 0, width(input));
    int[] rows = span(tile, 1, height(input));
    return columns[1] <= 0 || rows[1] <= 0
        ? Rectangles.EMPTY
        : Rectangles.of(columns[0], rows[0], columns[1], rows[1]);
  }

  /** The first pixel and the number of pixels that a tile reads along one axis. */
  private int[] span(Box tile, int axis, int size) {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    int before = 0;
    int after = 0;
    int behind = 0;
    for (int corner = 0; corner < 4; corner++) {
      double sum = sum(axis, Rectangles.cornerX(tile, corner), Rectangles.cornerY(tile, corner));
      double w = sum(2, Rectangles.cornerX(tile, corner), Rectangles.cornerY(tile, corner));
      before += sum < 0 ? 1 : 0;
      after += sum > (size + 1.0) * w ? 1 : 0;
      behind += w <= 0 ? 1 : 0;
      low = Math.min(low, sum / w);
      high = Math.max(high, sum / w);
    }
    // These conditions are linear, so one that holds at all four corners holds in the whole tile.
    if (before == 4 || after == 4 || behind == 4) {
      return new int[] {0, 0};
    }
    if (behind > 0) {
      return new int[] {0, size};
    }
    int first = (int) Math.max(0, low - REACH);
    return new int[] {first, (int) Math.min(size, high + REACH + 1) - first};
  }
}
