package kiln.core.units;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kiln.core.Internal;
import kiln.core.Numbers;

/** A number with a unit of length, such as {@code 8um}. Immutable. */
@Internal
public final class Length {
  private static final Pattern PIXELS = Pattern.compile("(?i)|px|pixels?");

  /** The unit of a length that has no other. */
  public static final String PIXEL = "pixel";

  private static final Pattern TEXT = Pattern.compile("(.*[\\d.])\\s*(\\D*)");

  private final double value;
  private final String unit;

  /** Takes a unit in any usual spelling. One that Kiln does not know is kept as it is. */
  public Length(double value, String unit) {
    this.value = value;
    String name = unit.trim();
    this.unit =
        PIXELS.matcher(name).matches() ? PIXEL : Unit.named(name).map(u -> u.symbol).orElse(name);
  }

  /**
   * Reads a finite number that a known unit may follow, or returns nothing for any other text.
   *
   * @param otherwise the unit of a bare number
   */
  public static Optional<Length> parse(String text, String otherwise) {
    Matcher parts = TEXT.matcher(text.trim());
    if (!parts.matches() || !Numbers.isDecimal(parts.group(1))) {
      return Optional.empty();
    }
    String unit = parts.group(2).isEmpty() ? otherwise : parts.group(2);
    return Optional.of(new Length(Double.parseDouble(parts.group(1)), unit))
        .filter(length -> Double.isFinite(length.value))
        .filter(length -> length.isInPixels() || Unit.named(length.unit).isPresent());
  }

  public double value() {
    return value;
  }

  /** The unit, in one spelling for each that Kiln knows. */
  public String unit() {
    return unit;
  }

  public boolean isInPixels() {
    return unit.equals(PIXEL);
  }

  /** The number in another unit, or NaN if they do not convert. 0.2 um are exactly 200 nm. */
  public double in(String other) {
    if (unit.equals(new Length(1, other).unit)) {
      return value;
    }
    Optional<Unit> from = Unit.named(unit);
    Optional<Unit> to = Unit.named(other.trim());
    if (!from.isPresent() || !to.isPresent() || !Double.isFinite(value)) {
      return Double.NaN;
    }
    BigDecimal metres = BigDecimal.valueOf(value).multiply(from.get().metres);
    return metres.divide(to.get().metres, MathContext.DECIMAL128).doubleValue();
  }

  @Override
  public String toString() {
    return Numbers.format(value) + " " + unit;
  }

  private enum Unit {
    PICOMETRE("pm", "1e-12", "pm|picomet(er|re)s?"),
    ANGSTROM("\u00c5", "1e-10", "[a\u00e5]|[a\u00e5]ngstr[o\u00f6]ms?"),
    NANOMETRE("nm", "1e-9", "nm|nanomet(er|re)s?"),
    MICROMETRE("\u00b5m", "1e-6", "[u\u00b5\u03bc]m|\\\\u00b5m|microns?|micromet(er|re)s?"),
    MILLIMETRE("mm", "1e-3", "mm|millimet(er|re)s?"),
    CENTIMETRE("cm", "1e-2", "cm|centimet(er|re)s?"),
    METRE("m", "1", "m|met(er|re)s?"),
    KILOMETRE("km", "1e3", "km|kilomet(er|re)s?"),
    INCH("inch", "0.0254", "in|inch(es)?"),
    FOOT("ft", "0.3048", "ft|foot|feet");

    private final String symbol;
    private final BigDecimal metres;
    private final Pattern spellings;

    Unit(String symbol, String metres, String spellings) {
      this.symbol = symbol;
      this.metres = new BigDecimal(metres);
      this.spellings = Pattern.compile(spellings);
    }

    static Optional<Unit> named(String name) {
      String word = name.toLowerCase(Locale.ROOT);
      return Arrays.stream(values()).filter(u -> u.spellings.matcher(word).matches()).findFirst();
    }
  }
}
