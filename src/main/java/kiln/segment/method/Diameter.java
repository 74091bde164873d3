package kiln.segment.method;

import java.util.Arrays;

/**
 * Estimates the diameter of an image's objects. The difference between two Gaussian filters is
 * strongest in objects of a matching size. So the estimate is the scale at which the energy of the
 * detail above the noise has a peak.
 */
final class Diameter {
  /** Detail counts as far as it exceeds so many standard deviations of its noise. */
  private static final double SIGNIFICANT = 3.5;

  /**
   * A scale's weight is its energy divided by this power of it, in a plane and in a volume. A
   * higher power would prefer the objects' texture, and a lower one their pairs and clusters.
   */
  private static final double[] FINE_BIAS = {0.7, 0.3};

  /** The diameter for a peak at the scale 1, in a plane and in a volume. */
  private static final double[] PER_SCALE = {4.08, 5.2};

  /** From this share of the image's side on, and from this scale, a peak may be uneven light. */
  private static final double DOUBTFUL_SHARE = 0.1;

  private static final int FIRST_DOUBTFUL = 6;

  /** An object with an edge has at least this share of its weight so many scales further down. */
  private static final double EDGE_WEIGHT = 0.08;

  private static final int EDGE_STEPS = 4;

  /** A doubtful peak counts for this share against a finer one, if a valley parts them. */
  private static final double DOUBT = 0.15;

  private static final double VALLEY = 0.85;

  /**
   * Up to this scale, a peak is corrected for the noise, if that leaves this share of its weight.
   */
  private static final int LAST_CORRECTED = 3;

  private static final double ENOUGH = 0.05;

  /** A weight counts as at least this share of its neighbour's, so that it has a logarithm. */
  private static final double FAINT = 1e-3;

  /** At a scale of so many diameters, an object's detail is at least this share of its height. */
  private static final double EDGE_SCALE = 0.25;

  private static final double LEAST_DETAIL = 0.075;

  private final Scales<?> scales;
  private final Noise noise;
  private final int kind;

  Diameter(Scales<?> scales, Noise noise) {
    this.scales = scales;
    this.noise = noise;
    kind = scales.geometry.rank - 2;
  }

  /** The diameter in pixels along x, to a tenth, or NaN if no scale stands out. */
  double estimate() {
    double[] weights = new double[scales.count()];
    Arrays.setAll(weights, i -> weight(i, i));
    int peak = bestPeak(weights);
    if (peak < 0) {
      return Double.NaN;
    }
    double sigma = StrictMath.pow(Scales.STEP, locate(peak, weights));
    return Math.rint(10 * PER_SCALE[kind] * sigma) / 10;
  }

  /**
   * The most that objects of a diameter can rise above their background, to judge by the detail at
   * their edges. What is left of uneven light rises higher than its detail suggests.
   */
  double tallest(double diameter) {
    int scale = 0;
    while (scale + 1 < scales.count() && Scales.sigma(scale + 1) <= EDGE_SCALE * diameter) {
      scale++;
    }
    double tallest = 0;
    for (int i = scale; i >= Math.max(0, scale - 2); i -= 2) {
      double sigma = Scales.sigma(i);
      // The highest of so many normal variables lies about this many deviations up.
      double chance = Math.sqrt(2 * StrictMath.log(scales.geometry.cells(2 * sigma)));
      double share = LEAST_DETAIL * Math.min(1, sigma / (EDGE_SCALE * diameter));
      tallest = Math.max(tallest, (scales.highest(i) - chance * noise.at(i)) / share);
    }
    return tallest;
  }

  /** The weight of a scale's detail above the noise of some scale. */
  private double weight(int scale, int noiseScale) {
    int offset = (int) Math.ceil(SIGNIFICANT * noise.at(noiseScale));
    double energy = scales.energy(scale, offset);
    return energy / StrictMath.pow(Scales.sigma(scale), FINE_BIAS[kind]);
  }

  /** The scale of the peak that counts for most, or -1 if there is none. */
  private int bestPeak(double[] weights) {
    int best = -1;
    double most = 0;
    double valley = 0;
    for (int i = 0; i + 1 < weights.length; i++) {
      valley = Math.min(valley, weights[i]);
      if (weights[i] > Math.max(most, weights[i + 1]) && (i == 0 || weights[i] >= weights[i - 1])) {
        double trust = 1;
        if (Scales.sigma(i) > DOUBTFUL_SHARE * scales.side && i >= FIRST_DOUBTFUL) {
          boolean hasEdge = weights[i - EDGE_STEPS] >= EDGE_WEIGHT * weights[i];
          trust = !hasEdge ? 0 : valley < VALLEY * most ? DOUBT : 1;
        }
        if (trust * weights[i] > most) {
          most = weights[i];
          valley = most;
          best = i;
        }
      }
    }
    return best;
  }

  /**
   * Where a peak lies between the scales. Finer scales have more noise to exceed, which moves the
   * peak of small objects up. So for those this compares three scales above the finest one's noise.
   */
  private double locate(int peak, double[] weights) {
    double found =
        peak == 0 ? 0 : peak + vertex(weights[peak - 1], weights[peak], weights[peak + 1]);
    for (int i = peak; peak <= LAST_CORRECTED && i >= Math.max(1, peak - 1); i--) {
      double middle = weight(i, i - 1);
      if (middle <= ENOUGH * weights[peak]) {
        break;
      }
      if (middle > weights[i - 1]) {
        return i + vertex(weights[i - 1], middle, Math.min(middle, weight(i + 1, i - 1)));
      }
      found = i - 0.5;
    }
    return found;
  }

  /** Where the parabola through the logarithms of three weights at -1, 0 and 1 turns. */
  private static double vertex(double before, double at, double after) {
    double rise = StrictMath.log(at / Math.max(before, FAINT * at));
    double fall = StrictMath.log(at / Math.max(after, FAINT * at));
    return (rise - fall) / (2 * (rise + fall));
  }
}
