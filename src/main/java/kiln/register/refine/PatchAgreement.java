package kiln.register.refine;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Weights the comparisons of patches by how far each can be trusted, and judges whether together
 * they show that two planes match.
 */
final class PatchAgreement {
  /**
   * The least residual, as a fraction of the variance. It keeps the weights finite for exact
   * copies.
   */
  private static final double MIN_RESIDUAL = 1e-6;

  /**
   * A patch shows specimen if its variance exceeds this many times the lower quartile of the noise.
   */
  private static final double BACKGROUND = 1.5;

  /** The weight of a patch of background. It is not 0, because there may be nothing else. */
  private static final double BACKGROUND_WEIGHT = 0.002;

  /** Planes match if the patches' mean correlation is this many standard errors above zero. */
  private static final double SIGNIFICANT = 6;

  /** They also match if the patches that show specimen, however few, reach this correlation. */
  private static final double HIGH_CORRELATION = 0.9;

  /**
   * The evidence, which is the correlation times the root of the number of patches, that suffices.
   */
  private static final double MIN_EVIDENCE = 2;

  /** With that much evidence, this lower correlation is enough. */
  private static final double FAIR_CORRELATION = 0.7;

  /** With fewer patches than this, specimen cannot be told reliably from background. */
  private static final int MIN_PATCHES = 32;

  /** The moving plane's contrast divided by the reference's. */
  final double gain;

  /** A weight for each comparison in the fit. */
  final double[] weights;

  /** For each comparison, how surely either plane shows specimen there, from near 0 to 1. */
  private final double[] specimenInEither;

  private final List<Patch.Comparison> comparisons;

  /** Judges at least one comparison. */
  PatchAgreement(List<Patch.Comparison> comparisons) {
    this.comparisons = comparisons;
    double[] inReference = specimenWeights(c -> c.patch.variance);
    double[] inMoving = specimenWeights(c -> c.variance);
    specimenInEither = new double[comparisons.size()];
    Arrays.setAll(specimenInEither, i -> Math.max(inReference[i], inMoving[i]));
    gain =
        Math.sqrt(
            sum(specimenInEither, c -> c.variance) / sum(specimenInEither, c -> c.patch.variance));

    // A patch whose contents changed, or moved on their own, counts less.
    weights = each(this::residual);
    double typical = quantile(weights, 0.5);
    Arrays.setAll(weights, i -> inReference[i] / (weights[i] + typical));
  }

  /**
   * Whether the planes show the same thing, judged by the correlation of their gradients.
   *
   * @param finest whether this is the finest level, so that no other has more patches
   */
  boolean isConvincing(boolean finest) {
    double energies =
        sum(specimenInEither, c -> c.gradientEnergy)
            * sum(specimenInEither, c -> c.patch.gradientEnergy);
    double product = sum(specimenInEither, c -> c.gradientProduct);
    double correlation = product / Math.sqrt(energies);
    double[] squared = Arrays.stream(specimenInEither).map(share -> share * share).toArray();
    double evidence =
        product / Math.sqrt(sum(squared, c -> c.gradientEnergy * c.patch.gradientEnergy));
    double[] correlations = each(Patch.Comparison::gradientCorrelation);
    double squares = Arrays.stream(correlations).map(r -> r * r).sum();
    boolean allPatchesAgree = Arrays.stream(correlations).sum() > SIGNIFICANT * Math.sqrt(squares);
    boolean specimenAgrees =
        correlation > HIGH_CORRELATION
            || (correlation > FAIR_CORRELATION && evidence > MIN_EVIDENCE);
    boolean specimenIsKnown = finest || weights.length >= MIN_PATCHES;
    return allPatchesAgree || (specimenAgrees && specimenIsKnown);
  }

  /** The squared difference of a comparison's two patches, at equal contrast. */
  private double residual(Patch.Comparison c) {
    double both = c.variance / gain + c.patch.variance * gain;
    return Math.max(both - 2 * c.covariance, MIN_RESIDUAL * both);
  }

  /**
   * How surely each patch of one plane shows specimen, from near 0 for background to 1. Background
   * is faint, and does not correlate with the other plane.
   */
  private double[] specimenWeights(ToDoubleFunction<Patch.Comparison> varianceOf) {
    double[] variances = each(varianceOf);
    double[] unexplained =
        each(c -> varianceOf.applyAsDouble(c) * (1 - Math.max(0, c.valueCorrelation())));
    double background = BACKGROUND * quantile(unexplained, 0.25);
    double[] specimen = new double[variances.length];
    for (int i = 0; i < specimen.length; i++) {
      double share = variances[i] > background ? 1 - background / variances[i] : 0;
      specimen[i] = BACKGROUND_WEIGHT + share * share;
    }
    return specimen;
  }

  private static double quantile(double[] values, double share) {
    return Selection.select(values.clone(), values.length, (int) (share * values.length));
  }

  private double[] each(ToDoubleFunction<Patch.Comparison> value) {
    double[] values = new double[comparisons.size()];
    Arrays.setAll(values, i -> value.applyAsDouble(comparisons.get(i)));
    return values;
  }

  private double sum(double[] shares, ToDoubleFunction<Patch.Comparison> term) {
    double sum = 0;
    for (int i = 0; i < shares.length; i++) {
      sum += shares[i] * term.applyAsDouble(comparisons.get(i));
    }
    return sum;
  }
}
