package kiln.core.units;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kiln.core.Internal;

/**
 * The size of an object as a user types it: a whole number of pixels, or an area or volume such as
 * {@code 50um}. The unit may state its power, as in {@code um2} or {@code um^3}. Immutable.
 */
@Internal
public final class ObjectSize {
  private static final Pattern POWER =
      Pattern.compile("(.*\\p{L})(?<![\\d.][eE])\\^?([23\u00b2\u00b3])");

  private final Length amount;
  private final int power;

  private ObjectSize(Length amount, int power) {
    this.amount = amount;
    this.power = power;
  }

  /** Reads a size that is not negative, or returns nothing for any other text. */
  public static Optional<ObjectSize> parse(String text) {
    Matcher raised = POWER.matcher(text.trim());
    int power = raised.matches() ? Character.getNumericValue(raised.group(2).charAt(0)) : 0;
    return Length.parse(power == 0 ? text : raised.group(1), Length.PIXEL)
        .filter(amount -> amount.value() >= 0)
        .filter(amount -> !amount.isInPixels() || amount.value() == Math.rint(amount.value()))
        .map(amount -> new ObjectSize(amount, power));
  }

  public boolean isInPixels() {
    return amount.isInPixels();
  }

  /** The number as it was typed. */
  public double value() {
    return amount.value();
  }

  /** Whether it can be an area, for 2, or a volume, for 3. */
  public boolean suits(int rank) {
    return power == 0 || power == rank || isInPixels();
  }

  /**
   * The number of pixels with the given sides that it holds, or NaN if the units do not convert.
   */
  public double inPixels(Length... sides) {
    double pixels = amount.value();
    for (int axis = 0; axis < sides.length && !isInPixels(); axis++) {
      pixels /= sides[axis].in(amount.unit());
    }
    // A size that is a whole number of pixels must stay one despite rounding.
    boolean whole = Math.abs(pixels - Math.rint(pixels)) < 1e-9 * pixels;
    return whole ? Math.rint(pixels) : pixels;
  }
}
