package kiln.divide.reference;

import java.util.concurrent.atomic.LongAdder;
import kiln.core.Block;
import kiln.core.Conversions;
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
   * Takes one plane of the flat image and one of the dark image or null, both of INT32 or both of
   * FLOAT64. They are summed in order, so that every Java version gives the same bits.
   *
   * @param subtract whether to turn the flat's values into divisors by subtracting the dark ones
   */
  public void add(int plane, Block flat, Block dark, boolean subtract) {
    Sums sums = new Sums();
    for (int at = 0, count; at < flat.length(); at += count) {
      count = Math.min(BATCH, flat.length() - at);
      Block divisors = flat.slice(at, count);
      if (dark != null) {
        if (subtract) {
          subtract(divisors, dark.slice(at, count));
        }
        Conversions.toDoubles(dark.slice(at, count), sums.dark, 0);
      }
      Conversions.toDoubles(divisors, sums.divisors, 0);
      sums.add(count);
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

  /** The blocks have one type and one offset. */
  private static void subtract(Block flat, Block dark) {
    int end = flat.offset() + flat.length();
    if (flat.type() == PixelType.INT32) {
      int[] values = flat.ints();
      int[] offsets = dark.ints();
      for (int i = flat.offset(); i < end; i++) {
        values[i] -= offsets[i];
      }
    } else {
      double[] values = flat.doubles();
      double[] offsets = dark.doubles();
      for (int i = flat.offset(); i < end; i++) {
        values[i] -= offsets[i];
      }
    }
  }

  /** One plane's sums, and the batch that is to be added next. */
  private static final class Sums {
    final double[] divisors = new double[BATCH];
    final double[] dark = new double[BATCH];
    double sum;
    double darkSum;
    int finite;
    int usable;
    int zero;
    int negative;

    void add(int count) {
      for (int i = 0; i < count; i++) {
        double value = divisors[i];
        if (Double.isFinite(value)) {
          sum += value;
          finite++;
          zero += value == 0 ? 1 : 0;
          negative += value < 0 ? 1 : 0;
          if (Double.isFinite(dark[i])) {
            darkSum += dark[i];
            usable++;
          }
        }
      }
    }
  }
}
