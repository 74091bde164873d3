package kiln.segment.filter;

import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Scratch;

/** One thread's way to move runs of levels between images and arrays of ints. */
final class Rows {
  private final Scratch scratch = new Scratch();

  /** The position within a length that a position beyond it mirrors. */
  static int mirror(long position, int length) {
    if (position >= 0 && position < length) {
      return (int) position;
    }
    int folded = (int) Math.floorMod(position, 2L * length);
    return folded < length ? folded : 2 * length - 1 - folded;
  }

  void read(BlockSource image, long start, int count, int[] into) {
    Block block = scratch.read(image, start, count);
    widen(block.shorts(), block.offset(), count, into);
  }

  void write(int[] from, int count, BlockSink image, long start) {
    Block block = scratch.target(image, start, count);
    narrow(from, count, block.shorts(), block.offset());
    scratch.commit(image, start, block);
  }

  private static void widen(short[] from, int at, int count, int[] to) {
    for (int i = 0; i < count; i++) {
      to[i] = from[at + i] & 0xffff;
    }
  }

  private static void narrow(int[] from, int count, short[] to, int at) {
    for (int i = 0; i < count; i++) {
      to[at + i] = (short) from[i];
    }
  }
}
