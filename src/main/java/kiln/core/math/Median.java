package kiln.core.math;

import java.util.Arrays;
import kiln.core.Internal;

/** The median of a few values. Of an even number it is the mean of the middle two. */
@Internal
public final class Median {
  private Median() {}

  /** The median of the first {@code count} values, which it sorts, or NaN if there are none. */
  public static double of(double[] values, int count) {
    Arrays.sort(values, 0, count);
    return count == 0 ? Double.NaN : (values[(count - 1) / 2] + values[count / 2]) / 2;
  }
}
