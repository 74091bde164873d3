package kiln.segment.filter;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;

/**
 * One thread's way to move runs of levels between images and arrays of ints.
 *
 * <p>Java widens shorts one at a time, but it splits ints into their halves with vector
 * instructions. So a run is copied as pairs of levels, and becomes a <i>split line</i>: first the
 * levels at even positions, and then those at odd ones. A run of odd length gets one more level,
 * which may have any value.
 */
final class Rows {
  private static final int MOST_PAIRS = 1 << 11;

  /** It is outside the heap, since Java 8 copies only such a buffer in bulk. */
  private static final ThreadLocal<ByteBuffer> BUFFER =
      ThreadLocal.withInitial(
          () ->
              ByteBuffer.allocateDirect(MOST_PAIRS * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN));

  private final ShortBuffer asLevels = BUFFER.get().asShortBuffer();
  private final IntBuffer asPairs = BUFFER.get().asIntBuffer();
  private final int[] odds;

  /** Runs have up to so many levels. Only the thread that makes this may use it. */
  Rows(int longest) {
    odds = new int[half(longest)];
  }

  /** The position within a length that a position beyond it mirrors. */
  static int mirror(long position, int length) {
    if (position >= 0 && position < length) {
      return (int) position;
    }
    int folded = (int) Math.floorMod(position, 2L * length);
    return folded < length ? folded : 2 * length - 1 - folded;
  }

  /** The length of each half of the split line for so many levels. */
  static int half(int count) {
    return count + 1 >>> 1;
  }

  /** Reads a run as a split line. */
  void read(Storage image, long start, int count, int[] into) {
    int from = image.read(start, count);
    split(image.levels, from, count, into, odds);
    System.arraycopy(odds, 0, into, half(count), half(count));
  }

  /** Writes a split line as a run. */
  void write(int[] from, int count, Storage image, long start) {
    int half = half(count);
    System.arraycopy(from, half, odds, 0, half);
    pair(from, odds, half);
    int at = image.target(start, count);
    for (int done = 0; done < half; done += MOST_PAIRS) {
      asPairs.clear();
      asPairs.put(odds, done, Math.min(MOST_PAIRS, half - done));
      asLevels.clear();
      asLevels.get(image.levels, at + 2 * done, Math.min(2 * MOST_PAIRS, count - 2 * done));
    }
    image.commit(start);
  }

  /** Puts the halves of the split line for some levels into two arrays. */
  void split(short[] levels, int from, int count, int[] even, int[] odd) {
    int half = half(count);
    for (int done = 0; done < half; done += MOST_PAIRS) {
      asLevels.clear();
      asLevels.put(levels, from + 2 * done, Math.min(2 * MOST_PAIRS, count - 2 * done));
      asPairs.clear();
      asPairs.get(even, done, Math.min(MOST_PAIRS, half - done));
    }
    unpair(even, odd, half);
  }

  private static void unpair(int[] even, int[] odd, int count) {
    for (int i = 0; i < count; i++) {
      int pair = even[i];
      odd[i] = pair >>> Short.SIZE;
      even[i] = pair & 0xffff;
    }
  }

  private static void pair(int[] even, int[] odd, int count) {
    for (int i = 0; i < count; i++) {
      odd[i] = odd[i] << Short.SIZE | even[i];
    }
  }
}
