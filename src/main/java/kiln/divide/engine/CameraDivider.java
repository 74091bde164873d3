package kiln.divide.engine;

import kiln.core.Block;
import kiln.core.PixelType;
import kiln.divide.ZeroRule;

/**
 * The commonest flat field: 16 bits into floats, with references of whole numbers. It does the
 * arithmetic of {@link DoubleDivider} in one loop.
 */
final class CameraDivider implements Divider {
  private static final Block NO_DARK = Block.allocate(PixelType.INT32, BATCH);

  private final ZeroRule zero;

  CameraDivider(ZeroRule zero) {
    this.zero = zero;
  }

  static boolean takes(DivisionPlan plan) {
    return plan.dividendType == PixelType.UINT16
        && plan.divisorType == PixelType.INT32
        && plan.resultType == PixelType.FLOAT32
        && plan.hasFiniteScales();
  }

  @Override
  public void divide(Block a, Block dark, double scale, Block b, Block result) {
    Block offsets = dark == null ? NO_DARK : dark;
    short[] dividends = a.shorts();
    int[] darks = offsets.ints();
    int[] divisors = b.ints();
    float[] out = result.floats();
    int atDividend = a.offset();
    int atDark = offsets.offset();
    int atDivisor = b.offset();
    int at = result.offset();
    int n = result.length();
    for (int i = 0; i < n; i++) {
      int signal = (dividends[atDividend + i] & 0xffff) - darks[atDark + i];
      out[at + i] = (float) (signal * scale / divisors[atDivisor + i]);
    }
    if (hasZero(divisors, atDivisor, atDivisor + n)) {
      for (int i = 0; i < n; i++) {
        if (divisors[atDivisor + i] == 0) {
          out[at + i] = (float) Divider.replaceNonFinite(out[at + i], 0, zero);
        }
      }
    }
  }

  /** It has no branch, so that it becomes vector code. */
  private static boolean hasZero(int[] values, int from, int to) {
    int signs = 0;
    for (int i = from; i < to; i++) {
      signs |= values[i] - 1 & ~values[i];
    }
    return signs < 0;
  }
}
