package kiln.register.warp;

import kiln.core.Block;
import kiln.core.PixelType;

/**
 * Bilinear interpolation of 8-bit and 16-bit pixels in integers, which is exact and gives the same
 * bytes as the kernel. It takes the runs of a row whose four pixels all lie in the window.
 */
final class IntegerBlend {
  private static final int BITS = InverseMapping.FRACTION_BITS;
  private static final int FRACTION = (1 << BITS) - 1;

  private IntegerBlend() {}

  static boolean takes(PixelType type) {
    return type == PixelType.UINT8 || type == PixelType.UINT16 || type == PixelType.INT16;
  }

  /**
   * Fills a run whose pixels step through the window by {@code (du, dv)} from {@code (u, v)}. Those
   * become positions between the pixels' centres when shifted right by {@code shift}.
   */
  static void run(Block window, int pitch, long u, long v, long du, long dv, int shift, Block out) {
    int origin = window.offset();
    int end = out.offset() + out.length();
    if (window.type() == PixelType.UINT8) {
      bytes(window.bytes(), origin, pitch, u, v, du, dv, shift, out.bytes(), out.offset(), end);
      return;
    }
    int mask = window.type() == PixelType.UINT16 ? 0xffff : -1;
    short[] in = window.shorts();
    if (dv == 0 && du == 1L << shift + BITS) {
      int at = origin + (int) (v >> shift + BITS) * pitch + (int) (u >> shift + BITS);
      int tx = (int) (u >> shift) & FRACTION;
      int ty = (int) (v >> shift) & FRACTION;
      shifted(in, mask, at, pitch, tx, ty, out.shorts(), out.offset(), end);
    } else {
      shorts(in, mask, origin, pitch, u, v, du, dv, shift, out.shorts(), out.offset(), end);
    }
  }

  private static void bytes(
      byte[] in,
      int origin,
      int pitch,
      long u,
      long v,
      long du,
      long dv,
      int shift,
      byte[] out,
      int from,
      int to) {
    for (int i = from; i < to; i++, u += du, v += dv) {
      long x = u >> shift;
      long y = v >> shift;
      int at = origin + (int) (y >> BITS) * pitch + (int) (x >> BITS);
      long left = blend(in[at] & 0xff, in[at + pitch] & 0xff, y & FRACTION);
      long right = blend(in[at + 1] & 0xff, in[at + pitch + 1] & 0xff, y & FRACTION);
      out[i] = (byte) rounded(blend(left, right, x & FRACTION));
    }
  }

  private static void shorts(
      short[] in,
      int mask,
      int origin,
      int pitch,
      long u,
      long v,
      long du,
      long dv,
      int shift,
      short[] out,
      int from,
      int to) {
    for (int i = from; i < to; i++, u += du, v += dv) {
      long x = u >> shift;
      long y = v >> shift;
      int at = origin + (int) (y >> BITS) * pitch + (int) (x >> BITS);
      long left = blend(in[at] & mask, in[at + pitch] & mask, y & FRACTION);
      long right = blend(in[at + 1] & mask, in[at + pitch + 1] & mask, y & FRACTION);
      out[i] = (short) rounded(blend(left, right, x & FRACTION));
    }
  }

  /** Under a shift the fractions stay the same, and each column serves two pixels. */
  private static void shifted(
      short[] in, int mask, int at, int pitch, long tx, long ty, short[] out, int from, int to) {
    long left = blend(in[at] & mask, in[at + pitch] & mask, ty);
    int upper = at + 1 - from;
    int lower = upper + pitch;
    for (int i = from; i < to; i++) {
      long right = blend(in[upper + i] & mask, in[lower + i] & mask, ty);
      out[i] = (short) rounded(blend(left, right, tx));
      left = right;
    }
  }

  /** A blend of two values, with 16 more bits of fraction than they have. */
  private static long blend(long a, long b, long fraction) {
    return (a << BITS) + (b - a) * fraction;
  }

  /** Rounds 32 bits of fraction away, half to even. */
  private static long rounded(long value) {
    return value + Integer.MAX_VALUE + (value >> 2 * BITS & 1) >> 2 * BITS;
  }
}
