package kiln.spectral.detect;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.math.Matrices;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.Planner;
import kiln.spectral.math.Eigenpairs;
import kiln.spectral.math.Moments;

/**
 * A cube's mean and covariance, and the detectors that measure against them. All use a whitening
 * matrix W, for which W'W is the inverse of the covariance. Directions in which the cube does not
 * vary are left out of it, so a singular covariance gives what the other directions give.
 */
@Internal
public final class Background {
  /** Floats cannot resolve a direction with less than this share of the largest variance. */
  private static final double WEAKEST = 1e-10;

  /** Rounding to floats gives a band up to this variance, as a share of its mean square. */
  private static final double ROUNDING = 1e-13;

  /** A band with less variance than this share of its mean square is constant. */
  private static final double CONSTANT = 1e-11;

  /** So is one with less variance than this, whose weights would overflow a float. */
  private static final double TINY = 1e-60;

  /** Spectra that are this many times brighter or darker than the mean are on another scale. */
  private static final double OTHER_SCALE = 30;

  private final double[] mean;

  /** The root mean square length of the spectra. */
  private final double level;

  /** One over each band's standard deviation, or 0 for a constant band. */
  private final double[] scales;

  /** Row k starts with k zeros, which the Java engine skips. */
  private final double[][] whitening;

  /** The background of the spectra that were summed. */
  public Background(Moments moments, Consumer<String> notes) {
    mean = moments.mean();
    int bands = mean.length;
    if (moments.count() <= bands + 1) {
      throw new KilnException(
          ("The covariance of " + bands + " bands is singular or meaningless with only ")
              + (moments.count() + " pixels that have a value in all of them. ")
              + "Keep fewer 'bands', or use method=angle.");
    }
    double[][] covariance = moments.covariance();
    double spread = Arrays.stream(covariance).mapToDouble(row -> row[row.length - 1]).sum();
    level = Math.sqrt(Matrices.dot(mean, mean) + spread);
    scales = new double[bands];
    whitening = triangular(whiten(covariance));
    if (whitening.length < bands) {
      notes.accept(
          ("The covariance is singular, as when bands are constant, repeated or smoothed. The ")
              + ("detector uses the " + whitening.length + " of " + bands)
              + " directions in which the spectra vary.");
    }
  }

  /** The plan for the squared Mahalanobis distance from the mean. */
  public Plan rx(Planner planner) {
    return distances(planner, new double[0][]);
  }

  /** The plan for each target's matched filter, which is 0 at the mean and 1 at the target. */
  public Plan matched(Planner planner, List<String> names, double[][] targets) {
    return planner.project(filters(names, targets, 2), mean, new double[targets.length]);
  }

  /** The plan for the squared cosine of the whitened angle to each target. */
  public Plan ace(Planner planner, List<String> names, double[][] targets) {
    return distances(planner, filters(names, targets, 1));
  }

  /** Notes targets that seem to be in other units than the cube, such as percent. */
  public void checkScale(double[][] targets, Consumer<String> notes) {
    double longest = Arrays.stream(targets).mapToDouble(Matrices::length).max().getAsDouble();
    double ratio = longest / level;
    if (ratio > OTHER_SCALE || ratio < 1 / OTHER_SCALE) {
      notes.accept(
          String.format(
              Locale.ROOT,
              "The library's spectra are %.3g times the cube's. The result is right only if both"
                  + " are on one scale, which method=angle does not need.",
              ratio));
    }
  }

  private Plan distances(Planner planner, double[][] filters) {
    int targets = filters.length;
    double[][] rows = Arrays.copyOf(filters, targets + whitening.length);
    System.arraycopy(whitening, 0, rows, targets, whitening.length);
    Plan plan = planner.project(rows, mean, new double[rows.length]);
    // The tensor kernel needs triangular weights on the bands that `scales` describes, and folding
    // the filter into the weights spoils both.
    boolean suits = !planner.foldsFilter() && TensorDistances.takes(mean.length, targets);
    TensorDistances whole = suits ? new TensorDistances(plan, targets, scales) : null;
    return plan.then(new DistanceStep(targets, whitening.length, whole));
  }

  /** For each target t, the row W'W (t - mean), divided by a power of |W (t - mean)|. */
  private double[][] filters(List<String> names, double[][] targets, int power) {
    double[][] whitened = new double[targets.length][];
    for (int k = 0; k < targets.length; k++) {
      double[] own = Matrices.times(whitening, Matrices.minus(targets[k], mean));
      double length = Matrices.length(own);
      // The length is in standard deviations.
      if (!(length > 1e-3)) {
        throw new KilnException(
            "'"
                + names.get(k)
                + "' is the cube's mean spectrum, so it cannot stand out from that.");
      }
      whitened[k] = Matrices.scaled(own, Math.pow(length, -power));
    }
    return Matrices.multiply(whitened, whitening);
  }

  /** Works on the correlations, so that a band counts however small its unit is. */
  private double[][] whiten(double[][] covariance) {
    int bands = mean.length;
    for (int i = 0; i < bands; i++) {
      double variance = covariance[i][i];
      scales[i] =
          variance > Math.max(TINY, CONSTANT * mean[i] * mean[i]) ? 1 / Math.sqrt(variance) : 0;
      for (int j = 0; j <= i; j++) {
        covariance[i][j] *= scales[i] * scales[j];
      }
    }
    if (Arrays.stream(scales).allMatch(scale -> scale == 0)) {
      throw new KilnException("The covariance is singular: all pixels have the same spectrum.");
    }
    Eigenpairs pairs = Eigenpairs.of(covariance, bands);
    double[][] rows = new double[bands][];
    int rank = 0;
    for (int k = 0; k < bands; k++) {
      double[] row = pairs.vectors[k];
      double rounding = 0;
      for (int j = 0; j < bands; j++) {
        row[j] *= scales[j];
        rounding += ROUNDING * row[j] * row[j] * mean[j] * mean[j];
      }
      if (pairs.values[k] > Math.max(WEAKEST * pairs.values[0], rounding)) {
        rows[rank++] = Matrices.scaled(row, 1 / Math.sqrt(pairs.values[k]));
      }
    }
    return Arrays.copyOf(rows, rank);
  }

  /**
   * Turns the rows into the R of their QR decomposition, by Givens rotations. That whitens as well,
   * since a rotation changes no length. There may be fewer rows than bands, and columns of zeros.
   */
  private static double[][] triangular(double[][] rows) {
    for (int k = 0; k < rows.length; k++) {
      double[] row = rows[k];
      for (int pivot = 0; pivot < k; pivot++) {
        if (row[pivot] != 0) {
          rotate(rows[pivot], row, pivot);
        }
      }
    }
    return rows;
  }

  /** Rotates two rows, which are 0 before some column, so that the lower is 0 in that one too. */
  private static void rotate(double[] upper, double[] lower, int column) {
    double length = Math.hypot(upper[column], lower[column]);
    double cosine = upper[column] / length;
    double sine = lower[column] / length;
    for (int j = column; j < upper.length; j++) {
      double above = upper[j];
      upper[j] = cosine * above + sine * lower[j];
      lower[j] = cosine * lower[j] - sine * above;
    }
    lower[column] = 0;
  }
}
