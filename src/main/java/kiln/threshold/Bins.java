package kiln.threshold;

import java.io.Serializable;

/**
 * Equal bins over a range of values. A value from {@code min} to {@code max} belongs to the bin
 * {@code (value - min) * scale + shift}, rounded down, or to the last bin if that is beyond it.
 */
final class Bins implements Serializable {
  /** The number of bins that ImageJ gives its methods. */
  static final int IMAGEJ_COUNT = 256;

  private static final long serialVersionUID = 1;

  final double min;
  final double max;
  final int count;

  private final double scale;
  private final double shift;

  Bins(double[] range, int count, double scale, double shift) {
    min = range[0];
    max = range[1];
    this.count = count;
    this.scale = scale;
    this.shift = shift;
  }

  /** The bins that ImageJ makes of a range, which must hold more than one value. */
  static Bins asImageJ(double[] range, boolean integers) {
    double span = range[1] - range[0];
    double scale = integers ? IMAGEJ_COUNT / (span + 1) : (IMAGEJ_COUNT - 1) / span;
    return new Bins(range, IMAGEJ_COUNT, scale, 0.5);
  }

  /** The bin of a value within the range. A higher value never has a lower bin. */
  int indexOf(double value) {
    return Math.min(count - 1, (int) ((value - min) * scale + shift));
  }

  /** The value at which a bin begins, apart from rounding. */
  double edge(double bin) {
    return min + (bin - shift) / scale;
  }
}
