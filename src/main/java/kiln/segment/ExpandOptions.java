package kiln.segment;

import kiln.core.Numbers;
import kiln.core.UsageException;

/** How far {@link Expansion} grows labels, and what it keeps. Immutable. */
public final class ExpandOptions {
  private final double distance;
  private final boolean ring;
  private final double[] spacing;

  private ExpandOptions(double distance, boolean ring, double[] spacing) {
    this.distance = distance;
    this.ring = ring;
    this.spacing = spacing;
  }

  /** Grows labels by a distance in pixels along x, which may be infinite. Pixels are square. */
  public static ExpandOptions by(double pixels) {
    UsageException.require(
        pixels >= 0, "'distance' must be 0 or more, not " + Numbers.format(pixels) + ".");
    return new ExpandOptions(pixels, false, PixelSides.of());
  }

  /** Sets whether only the added pixels are kept. */
  public ExpandOptions withRing(boolean addedOnly) {
    return new ExpandOptions(distance, addedOnly, spacing);
  }

  /** Sets a pixel's width, height and depth, in any one unit. Only their ratios count. */
  public ExpandOptions withSpacing(double x, double y, double z) {
    return new ExpandOptions(distance, ring, PixelSides.relative(x, y, z));
  }

  double distance() {
    return distance;
  }

  boolean ring() {
    return ring;
  }

  /** A pixel's three sides, in units of its width. */
  double[] spacing() {
    return spacing.clone();
  }
}
