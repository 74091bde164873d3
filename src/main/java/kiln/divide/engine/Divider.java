package kiln.divide.engine;

import kiln.core.Block;
import kiln.divide.ZeroRule;

/**
 * The Java engine's arithmetic. Every implementation gives the same bytes as {@link DoubleDivider}.
 * Each thread has its own.
 */
interface Divider {
  /** The most pixels in one call, so that their converted values stay in the cache. */
  int BATCH = 1024;

  /** The cheapest arithmetic that is exact for a division. */
  static Divider of(DivisionPlan plan, LostValues losses) {
    if (TableDivider.takes(plan)) {
      return new TableDivider();
    }
    if (CameraDivider.takes(plan)) {
      return new CameraDivider(plan.options.zero());
    }
    return plan.isFloatDivision()
        ? new FloatDivider(plan.options.zero())
        : new DoubleDivider(plan.options, losses);
  }

  /** What a floating-point result holds for a quotient that is not finite. */
  static double replaceNonFinite(double quotient, double divisor, ZeroRule zero) {
    if (divisor == 0 && zero != ZeroRule.IMAGEJ) {
      return zero == ZeroRule.NAN ? Double.NaN : 0;
    }
    // Processors differ in the bits of the NaNs that they make.
    return Double.isNaN(quotient) ? Double.NaN : quotient;
  }

  /**
   * Computes {@code (a - dark) * scale / b}. A null {@code a} is 1, and a null {@code dark} is 0.
   * The result may be either input.
   */
  void divide(Block a, Block dark, double scale, Block b, Block result);
}
