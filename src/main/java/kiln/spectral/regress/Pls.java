package kiln.spectral.regress;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kiln.core.Job;
import kiln.core.math.Matrices;

/**
 * Partial least squares for one value, on centred and unscaled spectra, in double precision. It
 * gives the coefficients of NIPALS for every number of components. The spectra are never changed:
 * only their covariances with the values are deflated, and each weight is made to apply to the
 * spectra as they are. So a component takes one pass over them.
 */
final class Pls {
  /** Scores this much shorter than the spectra are the rounding of floats, and end the fit. */
  private static final double NEGLIGIBLE = 1e-7;

  /** Covariances that have shrunk by this factor are the rounding of doubles. */
  private static final double EXHAUSTED = 1e-14;

  final double[] mean;
  final double intercept;

  private final float[][] spectra;

  /** The coefficients of the fits with 1, 2 and more components. */
  private final List<double[]> coefficients = new ArrayList<>();

  /** Fits up to so many components. There are fewer once nothing is left to explain. */
  Pls(float[][] spectra, double[] values, int most, Job job) {
    this.spectra = spectra;
    mean = meanOf(spectra);
    intercept = Arrays.stream(values).average().orElse(0);
    double[] centred = Arrays.stream(values).map(value -> value - intercept).toArray();
    List<double[]> rotations = new ArrayList<>();
    List<double[]> loadings = new ArrayList<>();
    double[] covariances = weightedSum((i, spectrum) -> centred[i]);
    double first = length(covariances);
    double noise = NEGLIGIBLE * NEGLIGIBLE * spectra.length * Matrices.dot(mean, mean);
    double[] sum = new double[mean.length];
    while (components() < most && length(covariances) > EXHAUSTED * first) {
      job.checkCancelled();
      double[] rotation = Matrices.scaled(covariances, 1 / length(covariances));
      for (int k = 0; k < rotations.size(); k++) {
        Matrices.add(rotation, -Matrices.dot(loadings.get(k), rotation), rotations.get(k));
      }
      double[] scores = new double[spectra.length];
      double[] products =
          weightedSum((i, spectrum) -> scores[i] = Matrices.longDot(spectrum, rotation));
      double squares = Matrices.dot(scores, scores);
      if (squares <= noise / mean.length) {
        break;
      }
      double slope = Matrices.dot(covariances, rotation) / squares;
      double[] loading = Matrices.scaled(products, 1 / squares);
      Matrices.add(sum, slope, rotation);
      Matrices.add(covariances, -slope, products);
      rotations.add(rotation);
      loadings.add(loading);
      coefficients.add(sum.clone());
    }
  }

  int components() {
    return coefficients.size();
  }

  /** The coefficients for a number of components. More than were fitted add nothing. */
  double[] coefficients(int components) {
    int fitted = Math.min(components, components());
    return fitted == 0 ? new double[mean.length] : coefficients.get(fitted - 1);
  }

  double predict(float[] spectrum, int components) {
    return intercept
        + Matrices.longDot(centre(spectrum, new double[mean.length]), coefficients(components));
  }

  /** The predictions with 1, 2 and up to so many components. */
  double[] predictWithEach(float[] spectrum, int most) {
    double[] centred = centre(spectrum, new double[mean.length]);
    double[] predictions = new double[most];
    Arrays.setAll(predictions, k -> intercept + Matrices.longDot(centred, coefficients(k + 1)));
    return predictions;
  }

  private double[] centre(float[] spectrum, double[] into) {
    for (int band = 0; band < into.length; band++) {
      into[band] = spectrum[band] - mean[band];
    }
    return into;
  }

  /** The sum of the centred spectra, each times its weight. */
  private double[] weightedSum(Weights weights) {
    double[] sum = new double[mean.length];
    double[] centred = new double[mean.length];
    for (int i = 0; i < spectra.length; i++) {
      Matrices.add(sum, weights.of(i, centre(spectra[i], centred)), centred);
    }
    return sum;
  }

  private static double[] meanOf(float[][] spectra) {
    double[] sum = new double[spectra[0].length];
    for (float[] spectrum : spectra) {
      for (int band = 0; band < sum.length; band++) {
        sum[band] += spectrum[band];
      }
    }
    return Arrays.stream(sum).map(total -> total / spectra.length).toArray();
  }

  private static double length(double[] vector) {
    return Math.sqrt(Matrices.dot(vector, vector));
  }

  private interface Weights {
    double of(int index, double[] centredSpectrum);
  }
}
