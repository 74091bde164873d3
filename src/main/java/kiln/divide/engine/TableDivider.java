package kiln.divide.engine;

import kiln.core.Block;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.divide.Rounding;
import kiln.divide.ZeroRule;

/**
 * The commonest division: unsigned images of one type with the default options. It multiplies by a
 * reciprocal from a table, as Java does not turn conversions between 16-bit integers and floats
 * into vector code.
 *
 * <p>The result is {@code floor(a * r / 2^32 + 1/2)}, where {@code r} is close to {@code 2^32 / b},
 * and it is exact for all {@code a} and {@code b} below 2^16:
 *
 * <ul>
 *   <li>For an even {@code b}, {@code r} is rounded up. That adds less than 2^-16 to {@code a / b +
 *       1/2}, which is whole or at least {@code 1 / b} below the next whole number.
 *   <li>For an odd {@code b}, {@code r} is the nearest. That errs by less than 2^-17, and {@code a
 *       / b + 1/2} is at least {@code 1 / 2b} from any whole number.
 * </ul>
 */
@Internal
public final class TableDivider implements Divider {
  private static final long UNSIGNED = 0xffffffffL;
  private static final long HALF = 1L << 31;

  public static boolean takes(DivisionPlan plan) {
    PixelType type = plan.resultType;
    return (type == PixelType.UINT8 || type == PixelType.UINT16)
        && plan.dividendType == type
        && plan.divisorType == type
        && plan.isUnscaled()
        && plan.options.rounding() == Rounding.NEAREST
        && plan.options.zero() == ZeroRule.ZERO;
  }

  @Override
  public void divide(Block a, Block dark, double scale, Block b, Block result) {
    if (result.type() == PixelType.UINT8) {
      divideBytes(a, b, result);
    } else if (a.offset() == result.offset() && b.offset() == result.offset()) {
      divideShorts(a.shorts(), b.shorts(), result.shorts(), result.offset(), result.length());
    } else {
      divideShorts(a, b, result);
    }
  }

  private static void divideBytes(Block a, Block b, Block result) {
    byte[] dividends = a.bytes();
    byte[] divisors = b.bytes();
    byte[] out = result.bytes();
    int atDividend = a.offset();
    int atDivisor = b.offset();
    int at = result.offset();
    for (int i = 0, n = result.length(); i < n; i++) {
      int reciprocal = Reciprocals.TABLE[divisors[atDivisor + i] & 0xff];
      out[at + i] = (byte) times(dividends[atDividend + i] & 0xff, reciprocal);
    }
  }

  private static void divideShorts(Block a, Block b, Block result) {
    short[] dividends = a.shorts();
    short[] divisors = b.shorts();
    short[] out = result.shorts();
    int atDividend = a.offset();
    int atDivisor = b.offset();
    int at = result.offset();
    for (int i = 0, n = result.length(); i < n; i++) {
      int reciprocal = Reciprocals.TABLE[divisors[atDivisor + i] & 0xffff];
      out[at + i] = (short) times(dividends[atDividend + i] & 0xffff, reciprocal);
    }
  }

  /** Planes in memory share one index, which leaves the loop enough registers. */
  private static void divideShorts(short[] a, short[] b, short[] out, int from, int count) {
    for (int i = from, end = from + count; i < end; i++) {
      out[i] = (short) times(a[i] & 0xffff, Reciprocals.TABLE[b[i] & 0xffff]);
    }
  }

  private static long times(int a, int reciprocal) {
    return (a * (reciprocal & UNSIGNED) + HALF) >>> 32;
  }

  /** Holds the table, so that it is made on first use. */
  private static final class Reciprocals {
    static final int[] TABLE = new int[1 << 16];

    static {
      // Dividing by 0 gives 0. The reciprocal of 1 does not fit, but one less serves as well.
      TABLE[1] = (int) UNSIGNED;
      for (int b = 2; b < TABLE.length; b++) {
        TABLE[b] = (int) (((1L << 32) + (b % 2 == 0 ? b - 1 : b / 2)) / b);
      }
    }
  }
}
