package kiln.divide.reference;

import java.util.concurrent.atomic.LongAdder;
import kiln.core.Block;
import kiln.core.Internal;
import kiln.core.PixelType;

/** The means of a flat field's divisors, and the counts of those that give no usable result. */
@Internal
public final class FlatStatistics {
  /** Short loops that are called often get compiled sooner than one long loop. */
  private static final int BATCH = 512;

  private final double[] means;
  private final double[] darkMeans;
  private final LongAdder zeros = new LongAdder();
  private final LongAdder negatives = new LongAdder();
  private final LongAdder missing = new LongAdder();

  public FlatStatistics(int planes) {
    means = new double[planes];
    darkMeans = new double[planes];
  }

  /**
   * Takes one plane of the flat image and one of the dark image or null, as whole arrays. Both are
   * FLOAT64, or INT32 with values of 16 bits. They are summed in order, so that every Java version
   * gives the same bits.
   *
   * @param subtract whether to turn the flat's values into divisors by subtracting the dark ones
   */
  public void add(int plane, Block flat, Block dark, boolean subtract) {
    Sums sums = new Sums();
    for (int at = 0, count; at < flat.length(); at += count) {
      count = Math.min(BATCH, flat.length() - at);
      if (flat.type() == PixelType.INT32) {
        sums.add(flat.ints(), dark == null ? null : dark.ints(), subtract, at, at + count);
      } else {
        sums.add(flat.doubles(), dark == null ? null : dark.doubles(), subtract, at, at + count);
      }
    }
    means[plane] = sums.sum / sums.finite;
    darkMeans[plane] = sums.darkSum / sums.usable;
    zeros.add(sums.zero);
    negatives.add(sums.negative);
    missing.add(flat.length() - sums.usable);
  }

  /** The mean of each plane's finite divisors. */
  public double[] means() {
    return means.clone();
  }

  /** The mean of a plane of the dark image, or 0 if there is none. */
  public double darkMean(int plane) {
    return darkMeans[plane];
  }

  /** The number of divisors that are zero. */
  public long zeros() {
    return zeros.sum();
  }

  /** The number of divisors that are negative. */
  public long negatives() {
    return negatives.sum();
  }

  /** The number of pixels where the flat or the dark image is NaN or infinite. */
  public long missing() {
    return missing.sum();
  }

  /** One plane's sums. */
  private static final class Sums {
    double sum;
    double darkSum;
    int finite;
    int usable;
    int zero;
    int negative;

    /** Sums of 16-bit numbers are exact, so their order does not matter. */
    void add(int[] flat, int[] dark, boolean subtract, int from, int to) {
      int total = 0;
      int darkTotal = 0;
      int mask = subtract ? -1 : 0;
      for (int i = from; i < to; i++) {
        int offset = dark == null ? 0 : dark[i];
        int value = flat[i] - (offset & mask);
        flat[i] = value;
        total += value;
        darkTotal += offset;
        if (value <= 0) {
          zero += value == 0 ? 1 : 0;
          negative += value < 0 ? 1 : 0;
        }
      }
      sum += total;
      darkSum += darkTotal;
      finite += to - from;
      usable += to - from;
    }

    void add(double[] flat, double[] dark, boolean subtract, int from, int to) {
      for (int i = from; i < to; i++) {
        double offset = dark == null ? 0 : dark[i];
        double value = subtract ? flat[i] - offset : flat[i];
        flat[i] = value;
        if (Double.isFinite(value)) {
          sum += value;
          finite++;
          zero += value == 0 ? 1 : 0;
          negative += value < 0 ? 1 : 0;
          if (Double.isFinite(offset)) {
            darkSum += offset;
            usable++;
          }
        }
      }
    }
  }
}
