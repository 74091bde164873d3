package kiln.stitch.match;

import kiln.core.Box;

/** A part of a tile as floats, in which each sample is the sum of a bin of pixels. */
final class Volume {
  /** The radius of a background that leaves only fine detail, which matches in few places. */
  static final int FINE = 3;

  /** The radius of a background that also leaves the detail of a blurred specimen. */
  static final int BROAD = 8;

  /** A pattern is subtracted if it correlates at least this well, which chance seldom does. */
  private static final double MIN_PATTERN_CORRELATION = 0.2;

  /** The pixels of the tile that were read. */
  final Box box;

  final int[] bin;
  final int[] size = new int[3];
  final float[] values;

  /** Zeros for as many whole bins as fit a box. */
  Volume(Box box, int[] bin) {
    this.box = box;
    this.bin = bin;
    for (int d = 0; d < 3; d++) {
      size[d] = (int) (box.size(d) / bin[d]);
    }
    values = new float[size[0] * size[1] * size[2]];
  }

  int index(int x, int y, int z) {
    return (z * size[1] + y) * size[0] + x;
  }

  double energy() {
    double sum = 0;
    for (float value : values) {
      sum += (double) value * value;
    }
    return sum;
  }

  /**
   * A copy without the shading and most of the noise in each plane. Missing samples become 0.
   *
   * @param radius that of the mean which is taken as the shading, in samples
   * @param despiked whether to remove single samples that stand out, such as a cosmic ray's
   */
  Volume bandPass(int radius, boolean despiked) {
    Volume copy = new Volume(box, bin);
    System.arraycopy(values, 0, copy.values, 0, values.length);
    copy.centre();
    float[] spare = new float[size[0] * size[1]];
    for (int start = 0; start < values.length; start += spare.length) {
      if (despiked) {
        copy.despike(start, spare);
      }
      copy.subtractBackground(start, radius, spare);
      copy.smooth(start, spare);
      copy.smooth(start, spare);
    }
    // Shading that is curved leaves a constant.
    copy.centre();
    return copy;
  }

  /** Subtracts from each plane the multiple of a single plane that fits them best. */
  void subtract(Volume pattern) {
    float[] plane = pattern.values;
    double product = 0;
    for (int start = 0; start < values.length; start += plane.length) {
      for (int i = 0; i < plane.length; i++) {
        product += (double) values[start + i] * plane[i];
      }
    }
    double patternEnergy = pattern.energy() * size[2];
    if (product > MIN_PATTERN_CORRELATION * Math.sqrt(patternEnergy * energy())) {
      float factor = (float) (product / patternEnergy);
      for (int start = 0; start < values.length; start += plane.length) {
        for (int i = 0; i < plane.length; i++) {
          values[start + i] -= factor * plane[i];
        }
      }
    }
  }

  /** Subtracts the mean, so that floats keep faint detail on a bright level. */
  private void centre() {
    double sum = 0;
    int count = 0;
    for (float value : values) {
      if (Float.isFinite(value)) {
        sum += value;
        count++;
      }
    }
    float mean = (float) (sum / count);
    for (int i = 0; i < values.length; i++) {
      values[i] = Float.isFinite(values[i]) ? values[i] - mean : 0;
    }
  }

  /** Limits each sample of a plane to the range of its four neighbours. */
  private void despike(int start, float[] plane) {
    System.arraycopy(values, start, plane, 0, plane.length);
    int width = size[0];
    for (int y = 0; y < size[1]; y++) {
      int above = width * (y > 0 ? y - 1 : Math.min(1, size[1] - 1));
      int below = y < size[1] - 1 ? width * (y + 1) : above;
      for (int x = 0, at = y * width; x < width; x++, at++) {
        float left = plane[x > 0 ? at - 1 : above];
        float right = plane[x < width - 1 ? at + 1 : above + x];
        float low = Math.min(Math.min(left, right), Math.min(plane[above + x], plane[below + x]));
        float high = Math.max(Math.max(left, right), Math.max(plane[above + x], plane[below + x]));
        values[start + at] = Math.max(low, Math.min(high, plane[at]));
      }
    }
  }

  /**
   * The window shrinks towards an edge and stays centred. Otherwise a slope in the shading would
   * leave a line along the edge of every tile, and those lines would match one another.
   */
  private void subtractBackground(int start, int radius, float[] across) {
    int width = size[0];
    int height = size[1];
    double[] sums = new double[width + 1];
    double[] shares = new double[width];
    for (int x = 0; x < width; x++) {
      shares[x] = 1.0 / (2 * reach(x, width, radius) + 1);
    }
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        sums[x + 1] = sums[x] + values[start + y * width + x];
      }
      for (int x = 0; x < width; x++) {
        int reach = reach(x, width, radius);
        across[y * width + x] = (float) ((sums[x + reach + 1] - sums[x - reach]) * shares[x]);
      }
    }
    double[] down = new double[width];
    for (int y = 0, from = 0, to = 0; y < height; y++) {
      int reach = reach(y, height, radius);
      for (; to <= y + reach; to++) {
        addRow(across, to * width, 1, down);
      }
      for (; from < y - reach; from++) {
        addRow(across, from * width, -1, down);
      }
      double share = 1.0 / (to - from);
      for (int x = 0; x < width; x++) {
        values[start + y * width + x] -= (float) (down[x] * share);
      }
    }
  }

  private static int reach(int position, int length, int radius) {
    return Math.min(radius, Math.min(position, length - 1 - position));
  }

  private static void addRow(float[] plane, int start, int sign, double[] sums) {
    for (int x = 0; x < sums.length; x++) {
      sums[x] += sign * plane[start + x];
    }
  }

  /** The filter (1, 2, 1) / 4 along x and y. Twice, it is close to a Gaussian of sigma 1. */
  private void smooth(int start, float[] down) {
    int width = size[0];
    for (int y = 0; y < size[1]; y++) {
      int row = start + y * width;
      int above = y == 0 ? row : row - width;
      int below = y == size[1] - 1 ? row : row + width;
      for (int x = 0; x < width; x++) {
        down[y * width + x] = values[above + x] + 2 * values[row + x] + values[below + x];
      }
    }
    for (int row = 0; row < down.length; row += width) {
      int last = row + width - 1;
      for (int i = row + 1; i < last; i++) {
        values[start + i] = (down[i - 1] + 2 * down[i] + down[i + 1]) * 0.0625f;
      }
      values[start + row] = (3 * down[row] + down[Math.min(row + 1, last)]) * 0.0625f;
      values[start + last] = (3 * down[last] + down[Math.max(last - 1, row)]) * 0.0625f;
    }
  }
}
