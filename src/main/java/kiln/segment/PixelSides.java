package kiln.segment;

import java.util.Arrays;
import kiln.core.UsageException;

/** Checks the sides of a pixel that a caller gives. */
final class PixelSides {
  private PixelSides() {}

  /** The three sides. Any that are left out are as long as the first, which is 1 by default. */
  static double[] of(double... given) {
    UsageException.require(
        given.length <= 3 && Arrays.stream(given).allMatch(s -> s > 0 && Double.isFinite(s)),
        "A pixel has up to three sides above 0, not " + Arrays.toString(given) + ".");
    double[] sides = new double[3];
    Arrays.setAll(sides, a -> a < given.length ? given[a] : given.length > 0 ? given[0] : 1);
    return sides;
  }

  /** The three sides, in units of the first. */
  static double[] relative(double... given) {
    double[] sides = of(given);
    return new double[] {1, sides[1] / sides[0], sides[2] / sides[0]};
  }
}
