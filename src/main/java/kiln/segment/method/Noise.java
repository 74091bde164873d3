package kiln.segment.method;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import kiln.core.Samples;
import kiln.segment.filter.Filters;
import kiln.segment.filter.Levels;

/**
 * An image's noise, and how much of it is left after smoothing. It is in levels. Noise that
 * neighbours share is described by its strength at each scale, which is the standard deviation that
 * white noise would need to have as much detail there.
 */
final class Noise {
  /** The noise of a pixel for each level of {@link Filters#roughness}. */
  private static final double PER_ROUGHNESS = Filters.ROUGHNESS_DIVISOR / 6.0;

  /** The lower quartile and the median of the size of a standard normal variable. */
  private static final double QUARTILE = 0.3186;

  private static final double MEDIAN = 0.6745;

  /** The share of sizes that is left without hot pixels, and its root mean square if normal. */
  private static final double TRIMMED = 0.97;

  private static final double TRIMMED_SIZE = 0.91;

  /** The root mean square is believed up to this multiple of what the median suggests. */
  private static final double MOST_SPREAD = 1.5;

  /** A step between levels that is so many times the noise is contrast, and not one photon. */
  private static final double LARGEST_PHOTON = 6;

  /** What rounding to levels may add in the filters. */
  private static final double ROUNDING = 0.5;

  /** A scale is judged only if the image has so many independent values at it. */
  private static final double FEWEST_VALUES = 40;

  /** With fewer at the first scale, a few crowded objects cannot be told from noise. */
  private static final double FEWEST_FINE_VALUES = 1000;

  /** The rounding of the image's values shows at so many of the finest scales. */
  private static final int ROUNDED_SCALES = 3;

  /** Objects add to the detail at so many scales below the first at which they show. */
  private static final int TAINTED_SCALES = 2;

  private final Geometry geometry;
  private final int step;
  private final double perPixel;
  private final double photon;
  private final Map<Integer, Double> whiteDetails = new HashMap<>();

  /** The strengths from the first scale on. The last holds for all coarser ones. */
  private double[] strengths;

  /**
   * Takes the larger of the estimates from single pixels and from cells of 2 by 2. The second
   * covers noise that neighbours share, as after interpolation.
   *
   * @param step the least difference between two of the levels
   */
  <I extends Samples> Noise(Filters<I> filters, I levels, int step, Geometry geometry) {
    this.geometry = geometry;
    this.step = step;
    long side = Math.min(levels.shape().size(0), levels.shape().size(1));
    double single = side < 3 ? 0 : spread(roughness(filters, levels, 1));
    double shared = side < 6 ? 0 : 2 * roughness(filters, levels, 2).quantile(0.25) / QUARTILE;
    perPixel = PER_ROUGHNESS * Math.max(single, shared);
    photon = Math.min(step, LARGEST_PHOTON * perPixel);
    strengths = new double[] {perPixel};
  }

  /** Measures the strengths, from the finest scale up to where objects hide the noise. */
  void measure(Scales<?> scales) {
    if (geometry.cells(2) < FEWEST_FINE_VALUES) {
      return;
    }
    double[] found = new double[scales.count()];
    int count = 0;
    for (;
        count < found.length && geometry.cells(2 * Scales.sigma(count)) >= FEWEST_VALUES;
        count++) {
      double deviation = scales.sample(count).noise(count < ROUNDED_SCALES ? step : 0);
      if (Double.isNaN(deviation)) {
        count -= TAINTED_SCALES;
        break;
      }
      found[count] = Math.max(perPixel, deviation / whiteDetail(count));
    }
    if (count > 0) {
      strengths = Arrays.copyOf(found, count);
    }
  }

  /** Forgets the strengths above a scale in pixels, since those are removed with the background. */
  void limitTo(double sigma) {
    int count = 1;
    while (count < strengths.length && Scales.sigma(count) <= sigma) {
      count++;
    }
    strengths = Arrays.copyOf(strengths, count);
  }

  double perPixel() {
    return perPixel;
  }

  /** The standard deviation after a Gaussian filter. */
  double after(double sigma) {
    double variance = 0;
    double left = geometry.covariance(sigma, sigma);
    for (int scale = 0; scale < strengths.length; scale++) {
      double next = Math.max(sigma, Scales.sigma(scale + 1));
      double coarser = scale == strengths.length - 1 ? 0 : geometry.covariance(next, next);
      variance += strengths[scale] * strengths[scale] * (left - coarser);
      left = coarser;
    }
    return ROUNDING + Math.sqrt(variance);
  }

  /** The height of one count after a Gaussian filter. A few may meet, however rare they are. */
  double photonAfter(double sigma) {
    return photon * geometry.covariance(sigma, 0);
  }

  /** The standard deviation of the detail at a scale. */
  double at(int scale) {
    return ROUNDING + strength(scale) * whiteDetail(scale);
  }

  private double strength(int scale) {
    return strengths[Math.min(scale, strengths.length - 1)];
  }

  /** The standard deviation of the detail in white noise of variance 1. */
  private double whiteDetail(int scale) {
    return whiteDetails.computeIfAbsent(scale, this::findWhiteDetail);
  }

  private double findWhiteDetail(int scale) {
    double one = Scales.sigma(scale);
    double other = Scales.sigma(scale + 1);
    double variance =
        geometry.covariance(one, one)
            + geometry.covariance(other, other)
            - 2 * geometry.covariance(one, other);
    return Math.sqrt(Math.max(0, variance));
  }

  /** Edges raise the root mean square. The median leaves out flat areas, such as padding. */
  private static double spread(LevelCounts sizes) {
    double fromSquares = sizes.rootMeanSquare(TRIMMED) / TRIMMED_SIZE;
    double fromMedian = sizes.without(0, sizes.at(0)).quantile(0.5) / MEDIAN;
    return Math.min(fromSquares, MOST_SPREAD * fromMedian);
  }

  private static <I extends Samples> LevelCounts roughness(Filters<I> filters, I levels, int bin) {
    I roughness = filters.roughness(levels, bin);
    LevelCounts counts = new LevelCounts(filters, roughness);
    filters.free(roughness);
    return counts.without(Levels.TOP, counts.at(Levels.TOP));
  }
}
