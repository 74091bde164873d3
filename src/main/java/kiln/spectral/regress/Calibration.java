package kiln.spectral.regress;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Numbers;
import kiln.core.UsageException;
import kiln.spectral.RegressionModel;
import kiln.spectral.preprocess.Recipe;

/** A regression that was fitted to samples, with what cross-validation predicted for each. */
@Internal
public final class Calibration {
  /** Asks for the number of components that cross-validation chooses. */
  public static final int CHOOSE = 0;

  private static final int MOST_CHOSEN = 25;
  private static final int LEAST_SAMPLES = 4;

  /** The fewest components are chosen whose error is within this factor of the lowest. */
  private static final double NEARLY_BEST = 1.02;

  private final List<Sample> samples;
  private final int[] folds;

  /** The fit that leaves out each fold, and last the one to all samples. */
  private final Pls[] fits;

  private final int components;
  private final RegressionModel model;

  /**
   * Fits samples that a recipe has preprocessed.
   *
   * @param wanted the number of components, or {@link #CHOOSE}
   */
  public Calibration(List<Sample> samples, Recipe recipe, int wanted, Job job) {
    UsageException.require(wanted >= 0, "'components' cannot be negative.");
    check(samples);
    this.samples = samples;
    folds = samples.stream().mapToInt(sample -> sample.fold).distinct().sorted().toArray();
    fits = new Pls[folds.length + 1];
    int most = Math.min(wanted == CHOOSE ? MOST_CHOSEN : wanted, recipe.kept().length);
    job.forEach(
        fits.length,
        f -> fits[(int) f] = fit(fold -> f == folds.length || fold != folds[(int) f], most, job));
    Pls all = fits[folds.length];
    if (all.components() == 0) {
      throw new KilnException("The spectra do not vary with the known values, so nothing fits.");
    }
    double[] errors = errors(all.components());
    components = wanted == CHOOSE ? choose(errors) : all.components();
    if (components < wanted) {
      job.notice(
          "'components' is " + wanted + ", but these spectra allow only " + components + ".");
    }
    model =
        new RegressionModel(
            recipe,
            all.mean,
            all.coefficients(components),
            all.intercept,
            components,
            errors[components - 1],
            "");
    if (!(r2() > 0)) {
      job.notice(
          "In cross-validation the model predicts no better than the mean of the known values."
              + " Check that each value belongs to its spectrum.");
    }
  }

  public RegressionModel model() {
    return model;
  }

  /** A sample's value as predicted by the fit that left it out. */
  public double crossValidated(Sample sample) {
    return without(sample).predict(sample.spectrum, components);
  }

  /** A sample's value as the model predicts it. */
  public double fitted(Sample sample) {
    return fits[folds.length].predict(sample.spectrum, components);
  }

  /** The share of the known values' variance that cross-validation explained. */
  public double r2() {
    double mean = fits[folds.length].intercept;
    double variance = samples.stream().mapToDouble(s -> square(s.known - mean)).sum();
    return 1 - square(model.crossValidatedError()) * samples.size() / variance;
  }

  private static void check(List<Sample> samples) {
    if (samples.size() < LEAST_SAMPLES) {
      throw new KilnException(
          ("A regression needs at least " + LEAST_SAMPLES + " spectra with a known value, ")
              + ("but there are " + samples.size() + "."));
    }
    double first = samples.get(0).known;
    if (samples.stream().allMatch(sample -> sample.known == first)) {
      throw new KilnException(
          "Every known value is " + Numbers.format(first) + ", so there is nothing to learn.");
    }
    if (samples.stream().allMatch(sample -> sample.fold == samples.get(0).fold)) {
      throw new KilnException(
          "The known values whose spectra are complete all lie in one place, so they cannot be"
              + " cross-validated. Leave out the bands that lack values elsewhere.");
    }
  }

  private Pls fit(IntPredicate usesFold, int most, Job job) {
    Sample[] used = samples.stream().filter(s -> usesFold.test(s.fold)).toArray(Sample[]::new);
    return new Pls(
        Arrays.stream(used).map(sample -> sample.spectrum).toArray(float[][]::new),
        Arrays.stream(used).mapToDouble(sample -> sample.known).toArray(),
        Math.min(most, used.length - 1),
        job);
  }

  private static int choose(double[] errors) {
    double enough = NEARLY_BEST * Arrays.stream(errors).min().getAsDouble();
    return 1
        + IntStream.range(0, errors.length).filter(k -> errors[k] <= enough).findFirst().getAsInt();
  }

  /** The cross-validated errors with 1, 2 and up to so many components. */
  private double[] errors(int most) {
    double[] squares = new double[most];
    for (Sample sample : samples) {
      double[] predicted = without(sample).predictWithEach(sample.spectrum, most);
      Arrays.setAll(squares, k -> squares[k] + square(predicted[k] - sample.known));
    }
    return Arrays.stream(squares).map(sum -> Math.sqrt(sum / samples.size())).toArray();
  }

  private Pls without(Sample sample) {
    return fits[Arrays.binarySearch(folds, sample.fold)];
  }

  private static double square(double value) {
    return value * value;
  }
}
