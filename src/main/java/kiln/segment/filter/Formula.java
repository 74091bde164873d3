package kiln.segment.filter;

import kiln.core.Block;
import kiln.core.Internal;

/**
 * What to work out for each pixel from the same pixel of up to three images, {@code a}, {@code b}
 * and {@code c}, and from up to four constants {@code k}. Each formula has a kernel in {@code
 * formulas.cl}. The images are UINT16 unless it says otherwise, and so is the result.
 */
@Internal
public enum Formula {
  /** {@code a - b}, or 0 if that is negative. */
  DIFFERENCE("differenceOfLevels") {
    @Override
    void apply(Block a, Block b, Block c, int[] k, Block to) {
      short[] ones = a.shorts();
      short[] others = b.shorts();
      short[] results = to.shorts();
      int one = a.offset();
      int other = b.offset();
      for (int i = 0, at = to.offset(), count = to.length(); i < count; i++) {
        int difference = (ones[one + i] & 0xffff) - (others[other + i] & 0xffff);
        results[at + i] = (short) (difference & ~(difference >> 31));
      }
    }
  },

  /** {@code a}, but {@code k[0]} where {@code b} is 0. */
  REPLACE_MISSING("replaceMissing") {
    @Override
    void apply(Block a, Block b, Block c, int[] k, Block to) {
      for (int i = 0; i < to.length(); i++) {
        put(to, i, at(b, i) == 0 ? k[0] : at(a, i));
      }
    }
  },

  /** The top level where {@code a} is not 0. */
  PRESENCE("markPresent") {
    @Override
    void apply(Block a, Block b, Block c, int[] k, Block to) {
      for (int i = 0; i < to.length(); i++) {
        put(to, i, at(a, i) == 0 ? 0 : Levels.TOP);
      }
    }
  },

  /** {@code a} divided by its weight {@code b}, for which the top level stands for 1. */
  REWEIGHT("reweight") {
    @Override
    void apply(Block a, Block b, Block c, int[] k, Block to) {
      for (int i = 0; i < to.length(); i++) {
        long level = (long) at(a, i) * Levels.TOP / Math.max(1, at(b, i));
        put(to, i, (int) Math.min(Levels.TOP, level));
      }
    }
  },

  /**
   * 1 where {@code a} exceeds {@code k[0]}, its local maximum {@code b} exceeds {@code k[1]}, and
   * {@code a} is more than {@code k[3]} 256ths of the way from {@code k[2]} to that maximum.
   */
  FOREGROUND("markForeground") {
    @Override
    void apply(Block a, Block b, Block c, int[] k, Block to) {
      int floor = k[0];
      int peak = k[1];
      int base = k[2];
      int share = k[3];
      short[] levels = a.shorts();
      short[] maxima = b.shorts();
      short[] results = to.shorts();
      int level = a.offset();
      int maximum = b.offset();
      for (int i = 0, at = to.offset(), count = to.length(); i < count; i++) {
        int own = levels[level + i] & 0xffff;
        int highest = maxima[maximum + i] & 0xffff;
        // The sign bit is set if all three differences are negative.
        int signs = floor - own & peak - highest & share * (highest - base) - 256 * (own - base);
        results[at + i] = (short) (signs >>> 31);
      }
    }
  },

  /** 1 where the INT32 image {@code a} or {@code b} is not 0. */
  EITHER("markEither") {
    @Override
    void apply(Block a, Block b, Block c, int[] k, Block to) {
      int[] ones = a.ints();
      short[] others = b.shorts();
      short[] results = to.shorts();
      int one = a.offset();
      int other = b.offset();
      for (int i = 0, at = to.offset(), count = to.length(); i < count; i++) {
        results[at + i] = (short) (-(ones[one + i] | others[other + i] & 0xffff) >>> 31);
      }
    }
  },

  /** The FLOAT32 image {@code a} times the float with the bits {@code k[0]}, up to {@code k[1]}. */
  SCALE("scaleToLevels") {
    @Override
    void apply(Block a, Block b, Block c, int[] k, Block to) {
      float factor = Float.intBitsToFloat(k[0]);
      int most = k[1];
      float[] values = a.floats();
      short[] results = to.shorts();
      int from = a.offset();
      for (int i = 0, at = to.offset(), count = to.length(); i < count; i++) {
        results[at + i] = (short) Math.min(most, (int) (values[from + i] * factor));
      }
    }
  },

  /** {@code a} plus {@code k[0] * b / c}, with a divisor of at least {@code k[1]}. 0 stays 0. */
  ADD_RATIO("addRatio") {
    @Override
    void apply(Block a, Block b, Block c, int[] k, Block to) {
      int weight = k[0];
      int least = k[1];
      short[] levels = a.shorts();
      short[] dividends = b.shorts();
      short[] divisors = c.shorts();
      short[] results = to.shorts();
      int level = a.offset();
      int dividend = b.offset();
      int divisor = c.offset();
      for (int i = 0, at = to.offset(), count = to.length(); i < count; i++) {
        int sum = levels[level + i];
        if (sum != 0) {
          sum +=
              weight
                  * (dividends[dividend + i] & 0xffff)
                  / Math.max(least, divisors[divisor + i] & 0xffff);
        }
        results[at + i] = (short) sum;
      }
    }
  };

  final String kernel;

  Formula(String kernel) {
    this.kernel = kernel;
  }

  /** Fills a block from others of the same length. */
  abstract void apply(Block a, Block b, Block c, int[] k, Block to);

  /** For the formulas that few images need. The others look up their arrays once. */
  private static int at(Block levels, int index) {
    return levels.shorts()[levels.offset() + index] & 0xffff;
  }

  private static void put(Block levels, int index, int level) {
    levels.shorts()[levels.offset() + index] = (short) level;
  }
}
