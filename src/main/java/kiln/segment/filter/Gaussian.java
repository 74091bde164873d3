package kiln.segment.filter;

import java.util.Arrays;
import kiln.core.Internal;

/** The whole-number weights of a Gaussian filter, cut off at three standard deviations. */
@Internal
public final class Gaussian {
  /** The weights add up to 2 to this power, so a weighted sum of levels fits an int. */
  static final int BITS = 15;

  /** From this standard deviation on, a sum over pixels is as good as the integral. */
  private static final double SMOOTH = 4;

  private Gaussian() {}

  /** The weights from the centre outwards. A filter that would change nothing has only one. */
  static int[] weights(double sigma) {
    double[] curve = curve(sigma, (int) (3 * sigma + 0.5));
    int[] weights = new int[curve.length];
    // Rounding the running sum keeps the errors from adding up.
    double tail = 0;
    int taken = 0;
    for (int i = curve.length - 1; i > 0; i--) {
      tail += curve[i];
      weights[i] = (int) Math.round(tail * (1 << BITS)) - taken;
      taken += weights[i];
    }
    weights[0] = (1 << BITS) - 2 * taken;
    return weights;
  }

  /** The covariance of white noise of variance 1 after each of two filters along one axis. */
  public static double covariance(double sigma, double otherSigma) {
    if (Math.min(sigma, otherSigma) >= SMOOTH) {
      return 1 / Math.sqrt(2 * Math.PI * (sigma * sigma + otherSigma * otherSigma));
    }
    int radius = (int) (4 * Math.max(sigma, otherSigma)) + 1;
    double[] one = curve(sigma, radius);
    double[] other = curve(otherSigma, radius);
    double sum = one[0] * other[0];
    for (int i = 1; i <= radius; i++) {
      sum += 2 * one[i] * other[i];
    }
    return sum;
  }

  private static double[] curve(double sigma, int radius) {
    double[] curve = new double[radius + 1];
    curve[0] = 1;
    double sum = 1;
    for (int i = 1; i <= radius; i++) {
      curve[i] = StrictMath.exp(-0.5 * i * i / (sigma * sigma));
      sum += 2 * curve[i];
    }
    double total = sum;
    Arrays.setAll(curve, i -> curve[i] / total);
    return curve;
  }
}
