package kiln.segment.filter;

import java.util.function.BiConsumer;
import kiln.core.Block;
import kiln.core.Conversions;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.core.Samples;
import kiln.threshold.ImageValues;

/** Maps an image's values evenly onto the levels from 1 to {@link #TOP}. NaN becomes level 0. */
@Internal
public final class Levels {
  public static final int TOP = 0xffff;

  /** With no larger scale, it makes no difference whether a device flushes tiny floats to zero. */
  private static final double LARGEST_SCALE = 0x1p100;

  /** Outliers are cut off at so many times the range of the other values. */
  private static final double OUTLIER_REACH = 8;

  final float origin;
  final float scale;

  /** Takes the values for level 1 and for the top. The first is the higher to invert an image. */
  private Levels(double first, double last) {
    origin = (float) first;
    scale = (float) Math.max(-LARGEST_SCALE, Math.min(LARGEST_SCALE, (TOP - 1) / (last - first)));
  }

  /** The levels for an image's values, or null if it has no two that differ. */
  public static <I extends Samples> Levels spanning(I image, Filters<I> filters, boolean inverted) {
    // Values of 8 bits all fit, so they need no search.
    double low = 0;
    double high = PixelType.UINT8.max();
    if (image.type() != PixelType.UINT8) {
      ImageValues values = filters.values(image);
      double[] all = values.finiteRange();
      double[] usual =
          all[1] > all[0] ? values.withoutOutliers(all, image.type().isInteger()) : all;
      double reach = OUTLIER_REACH * (usual[1] - usual[0]);
      low = Math.max(all[0], usual[0] - reach);
      high = Math.min(all[1], usual[1] + reach);
    }
    return !(high > low) ? null : inverted ? new Levels(high, low) : new Levels(low, high);
  }

  /**
   * The maxima of pairs, in a form that every Java puts into vector instructions, unlike Math's.
   */
  static void higher(int[] one, int[] other, int[] into, int count) {
    for (int i = 0; i < count; i++) {
      int difference = one[i] - other[i];
      into[i] = one[i] - (difference & difference >> 31);
    }
  }

  /** The minima of pairs, in the same form. */
  static void lower(int[] one, int[] other, int[] into, int count) {
    for (int i = 0; i < count; i++) {
      int difference = one[i] - other[i];
      into[i] = other[i] + (difference & difference >> 31);
    }
  }

  /** What fills blocks of UINT16 from those of an image. Small types look their levels up. */
  BiConsumer<Block, Block> converter(PixelType type, long pixels) {
    int size = type.bytes() > Short.BYTES ? 0 : 1 << Byte.SIZE * type.bytes();
    if (size == 0 || size > pixels) {
      return this::convert;
    }
    Block values = Block.allocate(type, size);
    for (int bits = 0; bits < size; bits++) {
      values.set(bits, bits);
    }
    short[] table = new short[size];
    convert(values, Block.wrap(PixelType.UINT16, table));
    return type == PixelType.UINT8
        ? (from, to) -> lookUp(from.bytes(), from.offset(), table, to)
        : (from, to) -> lookUp(from.shorts(), from.offset(), table, to);
  }

  private static void lookUp(byte[] values, int from, short[] table, Block to) {
    short[] levels = to.shorts();
    for (int i = 0, at = to.offset(); i < to.length(); i++) {
      levels[at + i] = table[values[from + i] & 0xff];
    }
  }

  private static void lookUp(short[] values, int from, short[] table, Block to) {
    short[] levels = to.shorts();
    for (int i = 0, at = to.offset(); i < to.length(); i++) {
      levels[at + i] = table[values[from + i] & 0xffff];
    }
  }

  /** Fills a block of UINT16, with the arithmetic of the kernel {@code toLevels}. */
  private void convert(Block from, Block to) {
    float[] values = new float[from.length()];
    Conversions.toFloats(from, values, 0);
    short[] levels = to.shorts();
    int at = to.offset();
    for (int i = 0; i < values.length; i++) {
      int steps = (int) ((values[i] - origin) * scale + 0.5f);
      int level = 1 + Math.max(0, Math.min(TOP - 1, steps));
      levels[at + i] = (short) (Float.isNaN(values[i]) ? 0 : level);
    }
  }
}
