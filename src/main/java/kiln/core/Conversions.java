package kiln.core;

/** Bulk conversions between sample types, with one tight loop per type. */
@Internal
public final class Conversions {
  private Conversions() {}

  /** Writes a block's values to {@code out}, from index {@code at}. */
  public static void toDoubles(Block block, double[] out, int at) {
    int from = block.offset();
    int n = block.length();
    switch (block.type()) {
      case UINT8:
        byte[] bytes = block.bytes();
        for (int i = 0; i < n; i++) {
          out[at + i] = bytes[from + i] & 0xff;
        }
        break;
      case UINT16:
      case INT16:
        short[] shorts = block.shorts();
        int mask = block.type() == PixelType.UINT16 ? 0xffff : -1;
        for (int i = 0; i < n; i++) {
          out[at + i] = shorts[from + i] & mask;
        }
        break;
      case INT32:
        int[] ints = block.ints();
        for (int i = 0; i < n; i++) {
          out[at + i] = ints[from + i];
        }
        break;
      case FLOAT32:
        float[] floats = block.floats();
        for (int i = 0; i < n; i++) {
          out[at + i] = floats[from + i];
        }
        break;
      default:
        System.arraycopy(block.doubles(), from, out, at, n);
    }
  }

  /** Writes a block's values, rounded to float, to {@code out}, from index {@code at}. */
  public static void toFloats(Block block, float[] out, int at) {
    int from = block.offset();
    int n = block.length();
    switch (block.type()) {
      case UINT8:
        byte[] bytes = block.bytes();
        for (int i = 0; i < n; i++) {
          out[at + i] = bytes[from + i] & 0xff;
        }
        break;
      case UINT16:
      case INT16:
        short[] shorts = block.shorts();
        int mask = block.type() == PixelType.UINT16 ? 0xffff : -1;
        for (int i = 0; i < n; i++) {
          out[at + i] = shorts[from + i] & mask;
        }
        break;
      case FLOAT32:
        System.arraycopy(block.floats(), from, out, at, n);
        break;
      case INT32:
        int[] ints = block.ints();
        for (int i = 0; i < n; i++) {
          out[at + i] = ints[from + i];
        }
        break;
      default:
        double[] doubles = block.doubles();
        for (int i = 0; i < n; i++) {
          out[at + i] = (float) doubles[from + i];
        }
    }
  }

  /** Copies every sample into a block of any type that can hold the values. */
  public static void convert(Block from, Block to) {
    if (from.type() == to.type()) {
      from.copyTo(to);
    } else if (to.type() == PixelType.FLOAT32) {
      toFloats(from, to.floats(), to.offset());
    } else if (to.type() == PixelType.FLOAT64) {
      toDoubles(from, to.doubles(), to.offset());
    } else if (from.type() == PixelType.UINT16 && to.type() == PixelType.INT32) {
      widen(from.shorts(), from.offset(), to.ints(), to.offset(), from.length());
    } else {
      for (int i = 0; i < from.length(); i++) {
        to.set(i, from.get(i));
      }
    }
  }

  private static void widen(short[] unsigned, int from, int[] out, int at, int n) {
    for (int i = 0; i < n; i++) {
      out[at + i] = unsigned[from + i] & 0xffff;
    }
  }

  /** Fills a block with every {@code step}-th sample of another of the same type. */
  public static void gather(Block from, int step, Block to) {
    int source = from.offset();
    int target = to.offset();
    int n = to.length();
    switch (to.type()) {
      case UINT8:
        byte[] bytes = from.bytes();
        byte[] bytesOut = to.bytes();
        for (int i = 0; i < n; i++) {
          bytesOut[target + i] = bytes[source + i * step];
        }
        break;
      case UINT16:
      case INT16:
        short[] shorts = from.shorts();
        short[] shortsOut = to.shorts();
        for (int i = 0; i < n; i++) {
          shortsOut[target + i] = shorts[source + i * step];
        }
        break;
      case FLOAT32:
        float[] floats = from.floats();
        float[] floatsOut = to.floats();
        for (int i = 0; i < n; i++) {
          floatsOut[target + i] = floats[source + i * step];
        }
        break;
      default:
        for (int i = 0; i < n; i++) {
          to.set(i, from.get(i * step));
        }
    }
  }
}
