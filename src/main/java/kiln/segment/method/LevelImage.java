package kiln.segment.method;

import kiln.core.Samples;
import kiln.segment.filter.Filters;
import kiln.segment.filter.Formula;
import kiln.segment.filter.Levels;

/**
 * The input as levels, with the filters that must pass over its missing pixels. Those were NaN, and
 * have level 0. Lengths are in pixels along x.
 *
 * @param <I> the engine's kind of image
 */
final class LevelImage<I extends Samples> {
  private final Filters<I> filters;
  private final Geometry geometry;
  private final I levels;
  private final long missing;

  LevelImage(Filters<I> filters, Geometry geometry, I levels, long missing) {
    this.filters = filters;
    this.geometry = geometry;
    this.levels = levels;
    this.missing = missing;
  }

  /** An image that is 0 only at the missing pixels, or null if there are none. */
  I present() {
    return missing > 0 ? levels : null;
  }

  /** A Gaussian filter of the levels, in which missing pixels have no weight. */
  I smooth(double sigma) {
    I smoothed = filters.smooth(levels, geometry.along(sigma));
    if (missing == 0) {
      return smoothed;
    }
    I present = filters.apply(Formula.PRESENCE, levels);
    I weights = filters.replace(present, filters.smooth(present, geometry.along(sigma)));
    I result = filters.replace(smoothed, filters.apply(Formula.REWEIGHT, smoothed, weights));
    return filters.replace(weights, result);
  }

  /** The smoothed levels above their background. Missing pixels act as if beyond the edge. */
  I heights(double sigma, double backgroundBox) {
    int[] radii = geometry.radii(backgroundBox);
    I smoothed = whereMissing(smooth(sigma), Levels.TOP);
    if (missing == 0) {
      return filters.replace(smoothed, filters.topHat(smoothed, radii));
    }
    I eroded = whereMissing(filters.minimum(smoothed, radii), 0);
    I opened = filters.replace(eroded, filters.maximum(eroded, radii));
    I heights = filters.replace(opened, filters.apply(Formula.DIFFERENCE, smoothed, opened));
    return whereMissing(filters.replace(smoothed, heights), 0);
  }

  /** Takes over an image, and returns it with a level in place of the missing pixels. */
  I whereMissing(I own, int level) {
    return missing == 0
        ? own
        : filters.replace(own, filters.apply(Formula.REPLACE_MISSING, own, levels, level));
  }

  /** The levels of an image that has 0 in place of the missing pixels, without those. */
  LevelCounts countsOf(I zeroed) {
    return new LevelCounts(filters, zeroed).without(0, missing);
  }
}
