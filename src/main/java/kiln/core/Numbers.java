package kiln.core;

import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** Numbers as text, the same in every locale. */
@Internal
public final class Numbers {
  /** No number has more characters. */
  public static final int LONGEST = 26;

  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?+\\d++)?+");

  private static final int FRACTION_BITS = 52;
  private static final int BIAS = 1023;

  private Numbers() {}

  /** Text that reads back as the same value. Whole numbers have no decimal point. */
  public static String format(double value) {
    byte[] text = new byte[LONGEST];
    return new String(text, 0, write(value, text, 0), StandardCharsets.ISO_8859_1);
  }

  /**
   * Writes {@link #format}'s text as ASCII, and returns the index after it. A table has hundreds of
   * thousands of numbers, so the usual ones do not go through {@link Double#toString}, which takes
   * several times as long and is slow to compile.
   */
  public static int write(double value, byte[] text, int start) {
    double size = value < 0 ? -value : value;
    boolean whole = size == (long) size && size < 1e15;
    if (!whole && !(size >= 1e-3 && size < 1e7)) {
      byte[] rare = Double.toString(value).getBytes(StandardCharsets.ISO_8859_1);
      System.arraycopy(rare, 0, text, start, rare.length);
      return start + rare.length;
    }
    text[start] = '-';
    int end = writeWhole((long) size, text, value < 0 ? start + 1 : start);
    return whole ? end : writeFraction(size, text, end);
  }

  /** Whether text is a plain decimal number. Java's own parser also takes "1f" and "0x1p3". */
  public static boolean isDecimal(String text) {
    return DECIMAL.matcher(text).matches();
  }

  private static int writeWhole(long value, byte[] text, int start) {
    int end = start + 1;
    for (long power = 10; power <= value; power *= 10) {
      end++;
    }
    long rest = value;
    for (int at = end - 1; at > start; at--, rest /= 10) {
      text[at] = (byte) ('0' + rest % 10);
    }
    text[start] = (byte) ('0' + rest);
    return end;
  }

  /**
   * Writes the point and the fewest decimals that tell a value from the doubles beside it, by the
   * method of Steele and White. Between 0.001 and 10^7 its arithmetic is exact in longs.
   */
  private static int writeFraction(double value, byte[] text, int start) {
    long bits = Double.doubleToRawLongBits(value);
    // The rest of the value, and half the gap to the next double, are in units of 2^-shift.
    int shift = BIAS + FRACTION_BITS + 1 - (int) (bits >>> FRACTION_BITS);
    long significand = bits & (1L << FRACTION_BITS) - 1 | 1L << FRACTION_BITS;
    long rest = 2 * significand & (1L << shift) - 1;
    long margin = 1;
    text[start] = '.';
    for (int at = start + 1; ; at++) {
      // Times ten.
      rest *= 5;
      margin *= 5;
      shift--;
      long one = 1L << shift;
      int digit = (int) (rest >>> shift);
      rest &= one - 1;
      if (rest < margin || one - rest < margin) {
        // The nearer digit, or of two that are as near, the even one.
        text[at] = (byte) ('0' + digit + (one - 2 * rest - (digit & 1) >>> 63));
        return at + 1;
      }
      text[at] = (byte) ('0' + digit);
    }
  }
}
