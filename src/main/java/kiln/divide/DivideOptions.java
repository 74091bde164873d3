package kiln.divide;

import java.util.Objects;
import kiln.core.UsageException;

/** The immutable options of a division. */
public final class DivideOptions {
  private final double scale;
  private final Rounding rounding;
  private final ZeroRule zero;

  private DivideOptions(double scale, Rounding rounding, ZeroRule zero) {
    this.scale = scale;
    this.rounding = Objects.requireNonNull(rounding);
    this.zero = Objects.requireNonNull(zero);
  }

  /** A scale of 1, rounding to the nearest, and 0 for a division by zero. */
  public static DivideOptions defaults() {
    return new DivideOptions(1, Rounding.NEAREST, ZeroRule.ZERO);
  }

  /** Sets the factor that multiplies the dividend before the division. It must be finite. */
  public DivideOptions withScale(double factor) {
    UsageException.require(Double.isFinite(factor), "'scale' must be a finite number.");
    return new DivideOptions(factor, rounding, zero);
  }

  /** Sets how a quotient becomes an integer. A floating-point result ignores it. */
  public DivideOptions withRounding(Rounding rule) {
    return new DivideOptions(scale, rule, zero);
  }

  /** Sets what a division by zero gives. An integer result refuses {@link ZeroRule#NAN}. */
  public DivideOptions withZero(ZeroRule rule) {
    return new DivideOptions(scale, rounding, rule);
  }

  /** The factor that multiplies the dividend. */
  public double scale() {
    return scale;
  }

  /** How a quotient becomes an integer. */
  public Rounding rounding() {
    return rounding;
  }

  /** What a division by zero gives. */
  public ZeroRule zero() {
    return zero;
  }
}
