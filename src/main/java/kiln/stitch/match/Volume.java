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
    return dot(values, 0, values, 0, values.length);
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
    PlaneFilter filter = new PlaneFilter(size[0], size[1], radius, despiked);
    for (int z = 0; z < size[2]; z++) {
      filter.apply(copy.values, index(0, 0, z));
    }
    // The filter turns curved shading into a constant offset, which centring again removes.
    copy.centre();
    return copy;
  }

  /** Subtracts from each plane the multiple of a single plane that fits them best. */
  void subtract(Volume pattern) {
    float[] plane = pattern.values;
    double product = 0;
    for (int start = 0; start < values.length; start += plane.length) {
      product += dot(values, start, plane, 0, plane.length);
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

  /** The sum of the products of two runs of samples. Four sums run side by side, for speed. */
  static double dot(float[] a, int inA, float[] b, int inB, int count) {
    double first = 0;
    double second = 0;
    double third = 0;
    double fourth = 0;
    int i = 0;
    for (; i < count - 3; i += 4) {
      first += (double) a[inA + i] * b[inB + i];
      second += (double) a[inA + i + 1] * b[inB + i + 1];
      third += (double) a[inA + i + 2] * b[inB + i + 2];
      fourth += (double) a[inA + i + 3] * b[inB + i + 3];
    }
    for (; i < count; i++) {
      first += (double) a[inA + i] * b[inB + i];
    }
    return first + second + third + fourth;
  }

  /** Subtracts the mean, so that floats keep faint detail on a bright level. */
  private void centre() {
    double sum = sum(values);
    if (Double.isFinite(sum)) {
      lower(values, (float) (sum / values.length));
      return;
    }
    sum = 0;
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

  private static double sum(float[] values) {
    double sum = 0;
    int i = 0;
    for (; i < values.length - 3; i += 4) {
      sum += (double) (values[i] + values[i + 1]) + (values[i + 2] + values[i + 3]);
    }
    for (; i < values.length; i++) {
      sum += values[i];
    }
    return sum;
  }

  private static void lower(float[] values, float amount) {
    for (int i = 0; i < values.length; i++) {
      values[i] -= amount;
    }
  }
}
