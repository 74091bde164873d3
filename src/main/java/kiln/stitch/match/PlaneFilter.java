package kiln.stitch.match;

import java.util.Arrays;

/**
 * The band-pass filter for planes of one size. Each loop has a small method of its own, which is
 * compiled early, and neighbours are copied to the same index, since only such loops are
 * vectorized.
 */
final class PlaneFilter {
  private final int width;
  private final int height;
  private final int radius;
  private final boolean despiked;
  private final float[] plane;
  private final float[] before;
  private final float[] after;
  private final double[] sums;

  /** See {@link Volume#bandPass}. */
  PlaneFilter(int width, int height, int radius, boolean despiked) {
    this.width = width;
    this.height = height;
    this.radius = radius;
    this.despiked = despiked;
    plane = new float[width * height];
    before = new float[plane.length];
    after = new float[plane.length];
    sums = new double[width + 1];
  }

  /** Filters the plane that starts at an index, in place. */
  void apply(float[] values, int start) {
    System.arraycopy(values, start, plane, 0, plane.length);
    if (despiked) {
      for (int y = 0; y < height; y++) {
        despike(values, start, y);
      }
    }
    subtractBackground();
    // Twice, the filter (1, 2, 1) / 4 is close to a Gaussian of sigma 1.
    for (int pass = 0; pass < 2; pass++) {
      copyNeighbours(width);
      smooth(plane, before, after);
      copyNeighbours(1);
      repeatRowEnds();
      smooth(plane, before, after);
    }
    System.arraycopy(plane, 0, values, start, plane.length);
  }

  /** Limits each sample of a row to the range of its four neighbours, mirrored at the edges. */
  private void despike(float[] raw, int start, int y) {
    int row = start + y * width;
    int above = start + mirrored(y - 1, height) * width;
    int below = start + mirrored(y + 1, height) * width;
    for (int x = 0; x < width; x++) {
      float left = raw[row + mirrored(x - 1, width)];
      float right = raw[row + mirrored(x + 1, width)];
      float low = Math.min(Math.min(left, right), Math.min(raw[above + x], raw[below + x]));
      float high = Math.max(Math.max(left, right), Math.max(raw[above + x], raw[below + x]));
      plane[y * width + x] = Math.max(low, Math.min(high, raw[row + x]));
    }
  }

  private static int mirrored(int position, int length) {
    return Math.max(0, position < length ? Math.min(length - 1, Math.abs(position)) : length - 2);
  }

  /**
   * The window shrinks towards an edge and stays centred. Otherwise a slope in the shading would
   * leave a line along the edge of every tile, and those lines would match one another.
   */
  private void subtractBackground() {
    sums[0] = 0;
    for (int y = 0; y < height; y++) {
      accumulate(y * width);
      meanAlongRow(y * width);
    }
    Arrays.fill(sums, 0);
    for (int y = 0, from = 0, to = 0; y < height; y++) {
      int reach = reach(y, height);
      for (; to <= y + reach; to++) {
        addRow(to * width, 1);
      }
      for (; from < y - reach; from++) {
        addRow(from * width, -1);
      }
      subtractSums(y * width, 1.0 / (to - from));
    }
  }

  private int reach(int position, int length) {
    return Math.min(radius, Math.min(position, length - 1 - position));
  }

  private void accumulate(int row) {
    double sum = 0;
    for (int x = 0; x < width; x++) {
      sum += plane[row + x];
      sums[x + 1] = sum;
    }
  }

  private void meanAlongRow(int row) {
    double share = 1.0 / (2 * radius + 1);
    for (int x = radius; x < width - radius; x++) {
      before[row + x] = (float) ((sums[x + radius + 1] - sums[x - radius]) * share);
    }
    for (int x = 0; x < radius && 2 * x < width; x++) {
      int count = 2 * x + 1;
      before[row + x] = (float) sums[count] / count;
      before[row + width - 1 - x] = (float) (sums[width] - sums[width - count]) / count;
    }
  }

  private void addRow(int row, double sign) {
    for (int x = 0; x < width; x++) {
      sums[x] += sign * before[row + x];
    }
  }

  private void subtractSums(int row, double share) {
    for (int x = 0; x < width; x++) {
      plane[row + x] -= (float) (sums[x] * share);
    }
  }

  /** Copies the samples that lie a step before and after each. At the ends, it is the sample. */
  private void copyNeighbours(int step) {
    int rest = plane.length - step;
    System.arraycopy(plane, 0, before, 0, step);
    System.arraycopy(plane, 0, before, step, rest);
    System.arraycopy(plane, step, after, 0, rest);
    System.arraycopy(plane, rest, after, rest, step);
  }

  private void repeatRowEnds() {
    for (int row = 0; row < plane.length; row += width) {
      before[row] = plane[row];
      after[row + width - 1] = plane[row + width - 1];
    }
  }

  private static void smooth(float[] values, float[] before, float[] after) {
    for (int i = 0; i < values.length; i++) {
      values[i] = (before[i] + 2 * values[i] + after[i]) * 0.25f;
    }
  }
}
