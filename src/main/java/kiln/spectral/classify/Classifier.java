package kiln.spectral.classify;

import java.util.Arrays;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.math.Matrices;
import kiln.spectral.Method;

/** The parameters of a trained classifier. It takes over the arrays that it is made from. */
@Internal
public final class Classifier {
  private final Method method;
  private final double[][] weights;
  private final double[] bias;
  private final double[][] vectors;
  private final double[] scale;
  private final double gamma;

  private Classifier(
      Method method,
      double[][] weights,
      double[] bias,
      double[][] vectors,
      double[] scale,
      double gamma) {
    this.method = method;
    this.weights = weights;
    this.bias = bias;
    this.vectors = vectors;
    this.scale = scale;
    this.gamma = gamma;
  }

  /** Class k scores {@code weights[k] . z + bias[k]} on PCA scores z that are not standardised. */
  public static Classifier linear(double[][] weights, double[] bias) {
    return new Classifier(Method.LINEAR, weights, bias, new double[0][], new double[0], 0);
  }

  /** Class k scores {@code bias[k] + sum of weights[k][v] exp(-gamma |z/scale - vectors[v]|^2)}. */
  public static Classifier rbf(
      double[][] weights, double[] bias, double[][] vectors, double[] scale, double gamma) {
    return new Classifier(Method.RBF, weights, bias, vectors, scale, gamma);
  }

  /** Class k scores the cosine of the angle between the preprocessed spectrum and its mean. */
  public static Classifier angle(double[][] means) {
    for (double[] mean : means) {
      if (!(Matrices.dot(mean, mean) > 0)) {
        throw new KilnException("A class's mean spectrum is all zeros, so it has no angle.");
      }
    }
    double[] bias = new double[means.length];
    return new Classifier(Method.ANGLE, means, bias, new double[0][], new double[0], 0);
  }

  public Method method() {
    return method;
  }

  /** A row for each class: its weights, or its mean spectrum. */
  public double[][] weights() {
    return Matrices.copy(weights);
  }

  public double[] bias() {
    return bias.clone();
  }

  public double[][] vectors() {
    return Matrices.copy(vectors);
  }

  public double[] scale() {
    return scale.clone();
  }

  public double gamma() {
    return gamma;
  }

  /** The index of the best class for one pixel's scores, or for the angle its spectrum. */
  public int predict(double[] features) {
    double[] inputs = method == Method.RBF ? kernels(features) : features;
    int best = 0;
    double highest = Double.NEGATIVE_INFINITY;
    for (int k = 0; k < weights.length; k++) {
      double score = Matrices.dot(weights[k], inputs) + bias[k];
      if (method == Method.ANGLE) {
        score /= Math.sqrt(Matrices.dot(weights[k], weights[k]));
      }
      if (score > highest) {
        highest = score;
        best = k;
      }
    }
    return best;
  }

  private double[] kernels(double[] scores) {
    double[] point = new double[scores.length];
    Arrays.setAll(point, c -> scores[c] / scale[c]);
    double[] kernels = new double[vectors.length];
    for (int v = 0; v < vectors.length; v++) {
      double squares = 0;
      for (int c = 0; c < point.length; c++) {
        squares += (point[c] - vectors[v][c]) * (point[c] - vectors[v][c]);
      }
      kernels[v] = Math.exp(-gamma * squares);
    }
    return kernels;
  }
}
