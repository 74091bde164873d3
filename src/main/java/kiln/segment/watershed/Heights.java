package kiln.segment.watershed;

import kiln.core.Block;
import kiln.core.PixelType;
import kiln.device.SortKeys;

/**
 * A relief's values as ints that sort as they do, and the rule for when a region is shallow. The
 * kernels have a twin of each method.
 *
 * <p>A region's floor is its lowest height. With seeds it is minus its seed's label, or 0 if it has
 * none. Either way, two regions that join keep the lower floor.
 */
final class Heights {
  /** The height of the background, which nothing drains to. */
  static final int OUTSIDE = Integer.MAX_VALUE;

  final boolean floating;
  final boolean inverted;
  final boolean seeded;
  final long wholeTolerance;
  final float tolerance;

  Heights(Flooding flooding, PixelType relief, boolean seeded) {
    floating = !relief.isInteger();
    inverted = flooding.inverted;
    this.seeded = seeded;
    wholeTolerance = (long) flooding.tolerance;
    tolerance = (float) flooding.tolerance;
  }

  /** Whether any basin can be shallow. */
  boolean merges() {
    return seeded || (floating ? tolerance > 0 : wholeTolerance > 0);
  }

  /** A value's height. Doubles are rounded to floats, and NaN is as high as infinity. */
  int of(double value) {
    double signed = inverted ? -value : value;
    if (floating) {
      return SortKeys.of(Double.isNaN(value) ? Float.POSITIVE_INFINITY : (float) signed);
    }
    return Math.min((int) signed, OUTSIDE - 1);
  }

  /** Puts a row's heights into an array, within a mask unless that is null. */
  void fill(Block relief, Block mask, int[] into, int at) {
    if (mask != null && mask.type() == PixelType.UINT16 && relief.type() == PixelType.UINT16) {
      fillFromLevels(relief, mask, into, at);
      return;
    }
    for (int x = 0; x < relief.length(); x++) {
      into[at + x] = mask == null || Math.abs(mask.get(x)) > 0 ? of(relief.get(x)) : OUTSIDE;
    }
  }

  private void fillFromLevels(Block relief, Block mask, int[] into, int at) {
    short[] levels = relief.shorts();
    short[] marks = mask.shorts();
    int sign = inverted ? -1 : 1;
    for (int x = 0, level = relief.offset(), mark = mask.offset(); x < relief.length(); x++) {
      into[at + x] = marks[mark + x] == 0 ? OUTSIDE : sign * (levels[level + x] & 0xffff);
    }
  }

  /** Whether a region with this floor spills over a pass of this height. */
  boolean isShallow(int floor, int pass) {
    if (seeded) {
      return floor == 0;
    }
    return floating
        ? valueOf(pass) - valueOf(floor) <= tolerance
        : (long) pass - floor <= wholeTolerance;
  }

  private static float valueOf(int height) {
    return height < 0 ? -Float.intBitsToFloat(-height) : Float.intBitsToFloat(height);
  }
}
