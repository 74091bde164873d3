package kiln.spectral;

import java.util.Arrays;
import kiln.core.Internal;
import kiln.core.math.Matrices;

/**
 * Principal components of preprocessed spectra, the strongest first. A pixel's score on one is
 * {@code loading . (spectrum - mean)}. It is immutable.
 */
public final class Pca {
  private final double[] mean;
  private final double[][] loadings;
  private final double[] variances;
  private final double totalVariance;

  /** Takes over its arrays. Variances that are unknown are NaN. */
  @Internal
  public Pca(double[] mean, double[][] loadings, double[] variances, double totalVariance) {
    this.mean = mean;
    this.loadings = loadings;
    this.variances = variances;
    this.totalVariance = totalVariance;
  }

  public int components() {
    return loadings.length;
  }

  /** The mean of each kept band. */
  public double[] mean() {
    return mean.clone();
  }

  /** A row for each component, over the kept bands. Kiln makes its largest entry positive. */
  public double[][] loadings() {
    return Matrices.copy(loadings);
  }

  /** The sample variance of each component's scores, or NaN for a model that does not say. */
  public double[] explainedVariance() {
    return variances.clone();
  }

  /** The sum of the kept bands' variances, or NaN for a model that does not say. */
  public double totalVariance() {
    return totalVariance;
  }

  /** The first components alone. */
  @Internal
  public Pca first(int count) {
    return new Pca(
        mean, Arrays.copyOf(loadings, count), Arrays.copyOf(variances, count), totalVariance);
  }

  @Internal
  public double[] scores(float[] spectrum) {
    double[] centred = new double[mean.length];
    Arrays.setAll(centred, j -> spectrum[j] - mean[j]);
    double[] scores = new double[loadings.length];
    Arrays.setAll(scores, k -> Matrices.longDot(loadings[k], centred));
    return scores;
  }
}
