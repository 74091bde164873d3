package kiln.spectral.preprocess;

import java.util.Arrays;
import kiln.core.math.Matrices;

/**
 * Savitzky-Golay weights. The least-squares polynomial through a window is a sum over the window's
 * orthonormal (Gram) polynomials, so the weight of sample i in its d-th derivative at t is the sum
 * over k of q_k(i) q_k^(d)(t). Their recurrence stays accurate where normal equations do not.
 *
 * <p>See Savitzky and Golay, Analytical Chemistry 36(8), 1964, and Gorry, Analytical Chemistry
 * 62(6), 1990.
 */
final class SavitzkyGolay {
  private SavitzkyGolay() {}

  /** The weights of a window's samples in the fit's derivative at one of them, counted from 0. */
  static double[] weights(int window, int order, int derivative, int at) {
    double[] atTarget = polynomials(window, order, derivative, at);
    double[] weights = new double[window];
    Arrays.setAll(weights, i -> Matrices.dot(polynomials(window, order, 0, i), atTarget));
    return weights;
  }

  /** One derivative of the polynomials of degree 0 to {@code order}, at a sample. */
  private static double[] polynomials(int window, int order, int derivative, int at) {
    double t = at - (window - 1) / 2.0;
    double[] lower = new double[order + 1];
    for (int d = 0; d <= derivative; d++) {
      double[] q = new double[order + 1];
      q[0] = d == 0 ? 1 / Math.sqrt(window) : 0;
      for (int k = 0; k < order; k++) {
        double previous = k == 0 ? 0 : coupling(window, k) * q[k - 1];
        q[k + 1] = (t * q[k] + d * lower[k] - previous) / coupling(window, k + 1);
      }
      lower = q;
    }
    return lower;
  }

  private static double coupling(double window, double k) {
    return k / 2 * Math.sqrt((window * window - k * k) / (4 * k * k - 1));
  }
}
