package kiln.segment;

import kiln.core.Internal;
import kiln.core.Numbers;
import kiln.core.UsageException;
import kiln.label.grid.Grid;
import kiln.segment.watershed.Flooding;

/** How {@link Watershed} finds its seeds and its neighbours. Immutable. */
public final class WatershedOptions {
  /** The staircase of an outline ripples a distance map by less than a pixel. */
  private static final double DISTANCE_TOLERANCE = 1;

  private static final WatershedOptions DEFAULTS = new WatershedOptions(null, 0, PixelSides.of());

  private final Double tolerance;
  private final int connectivity;
  private final double[] spacing;

  private WatershedOptions(Double tolerance, int connectivity, double[] spacing) {
    this.tolerance = tolerance;
    this.connectivity = connectivity;
    this.spacing = spacing;
  }

  /** All neighbours, square pixels, and a tolerance of 1 on a distance map or 0 on a relief. */
  public static WatershedOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Sets the depth that a minimum must exceed to be a seed: in the relief's values, or on a
   * distance map in pixels along x. It does not count if seeds are given.
   */
  public WatershedOptions withTolerance(double depth) {
    UsageException.require(
        depth >= 0, "'tolerance' must be 0 or more, not " + Numbers.format(depth) + ".");
    return new WatershedOptions(depth, connectivity, spacing);
  }

  /** Sets a pixel's number of neighbours: 4 or 8 in 2D, and 6, 18 or 26 in 3D. */
  public WatershedOptions withConnectivity(int neighbours) {
    return new WatershedOptions(tolerance, Grid.checkConnectivity(neighbours), spacing);
  }

  /** Sets a pixel's width, height and depth for the distance map. Only their ratios count. */
  public WatershedOptions withSpacing(double x, double y, double z) {
    return new WatershedOptions(tolerance, connectivity, PixelSides.relative(x, y, z));
  }

  /** The engines' options, for a given relief or else for a distance map. */
  @Internal
  public Flooding flooding(boolean hasRelief) {
    double usual = hasRelief ? 0 : DISTANCE_TOLERANCE;
    return new Flooding(connectivity, tolerance == null ? usual : tolerance);
  }

  /** A pixel's three sides, in units of its width. */
  @Internal
  public double[] spacing() {
    return spacing.clone();
  }
}
