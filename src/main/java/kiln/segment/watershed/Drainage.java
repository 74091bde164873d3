package kiln.segment.watershed;

import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * Finds where the pixels of one tile drain. Each pixel gets a state, which can only fall as news of
 * a plateau's ways down arrives from other tiles.
 *
 * <p>Two flat neighbours always have one height, so a plateau is followed by its states alone.
 */
final class Drainage {
  static final int OUTSIDE = -1;
  static final int SEED = -2;

  /** A flat pixel that no way down has reached. If none ever does, it is part of a minimum. */
  static final int MINIMUM = Integer.MAX_VALUE;

  /** A pixel with a lower neighbour has this state, less that neighbour's number. */
  private static final int SLOPE = -3;

  /**
   * A flat pixel next to a way down has that neighbour's number as its state, which is below this.
   * One that is n steps further in has this plus n.
   */
  private static final int SHORE = 32;

  final int[] states;
  private final PaddedTile window;
  private final int[] offsets;
  private final int[] queue;

  /** Takes two arrays of the window's layout: for the states, and for a queue. */
  Drainage(PaddedTile window, int[] states, int[] queue) {
    this.window = window;
    this.states = states;
    this.queue = queue;
    offsets = window.offsets;
  }

  /**
   * Gives the core its first states, and returns whether a plateau goes on in another tile.
   *
   * @param seeds null if there are none
   */
  boolean begin(int[] heights, int[] seeds) {
    Arrays.fill(states, OUTSIDE);
    int flats = 0;
    for (int row : window.rows) {
      flats = descend(heights, seeds, row, flats);
    }
    boolean open = false;
    int shores = 0;
    for (int i = 0; i < flats; i++) {
      int pixel = queue[i];
      // A shore is final, so only the other flat pixels can learn from another tile.
      for (int n = 0; n < offsets.length && states[pixel] == MINIMUM; n++) {
        int other = pixel + offsets[n];
        if (heights[other] == heights[pixel]) {
          boolean inside = window.inCore[other];
          if (inside ? states[other] < 0 : stateOf(heights, seeds, other) < 0) {
            states[pixel] = n;
            queue[shores++] = pixel;
          } else {
            open |= !inside;
          }
        }
      }
    }
    spread(shores, new long[0]);
    return open;
  }

  /** Takes in shorter ways down from the margin's states. Returns whether there were any. */
  boolean update() {
    LongStream.Builder gates = LongStream.builder();
    for (int row : window.rows) {
      for (int pixel = row, step = window.borderStep(row);
          pixel < row + window.width;
          pixel += step) {
        if (states[pixel] > SHORE) {
          int nearest = MINIMUM;
          for (int offset : offsets) {
            nearest = Math.min(nearest, steps(pixel + offset));
          }
          if (nearest < states[pixel] - 1) {
            gates.add(nearest + 1L << Integer.SIZE | pixel);
          }
        }
      }
    }
    long[] sorted = gates.build().sorted().toArray();
    spread(0, sorted);
    return sorted.length > 0;
  }

  /** The index of the pixel that one drains to, or -1 if it is a seed or in a minimum. */
  int downhill(int pixel) {
    int state = states[pixel];
    if (state <= SLOPE) {
      return pixel + offsets[SLOPE - state];
    }
    if (state < 0 || state == MINIMUM) {
      return -1;
    }
    int n = state < SHORE ? state : 0;
    while (state > SHORE && steps(pixel + offsets[n]) != state - 1) {
      n++;
    }
    return pixel + offsets[n];
  }

  /** Gives a row its states, and queues its flat pixels after so many. Returns their new number. */
  private int descend(int[] heights, int[] seeds, int row, int queued) {
    int flats = queued;
    for (int pixel = row, end = row + window.width; pixel < end; pixel++) {
      if (heights[pixel] != Heights.OUTSIDE) {
        states[pixel] = stateOf(heights, seeds, pixel);
        if (states[pixel] == MINIMUM) {
          queue[flats++] = pixel;
        }
      }
    }
    return flats;
  }

  private int stateOf(int[] heights, int[] seeds, int pixel) {
    if (seeds != null && seeds[pixel] != 0) {
      return SEED;
    }
    // Each neighbour's height and number are packed into one long, with the number in the low bits.
    // So the least of them is the first of the lowest neighbours.
    long least = (long) heights[pixel] << 5;
    if (offsets.length == 8) {
      least = lower(least, lower(leastOfFour(heights, pixel, 0), leastOfFour(heights, pixel, 4)));
    } else {
      for (int n = 0; n < offsets.length; n += 2) {
        least = lower(least, leastOfTwo(heights, pixel, n));
      }
    }
    return least >> 5 < heights[pixel] ? SLOPE - (int) (least & 31) : MINIMUM;
  }

  private long leastOfFour(int[] heights, int pixel, int n) {
    return lower(leastOfTwo(heights, pixel, n), leastOfTwo(heights, pixel, n + 2));
  }

  private long leastOfTwo(int[] heights, int pixel, int n) {
    long one = (long) heights[pixel + offsets[n]] << 5 | n;
    return lower(one, (long) heights[pixel + offsets[n + 1]] << 5 | n + 1);
  }

  /** The minimum is taken without a branch, which a rough relief would make unpredictable. */
  private static long lower(long one, long other) {
    long excess = one - other;
    return other + (excess & excess >> 63);
  }

  /** SHORE plus the steps from a flat pixel to its shore, or MINIMUM for any other pixel. */
  private int steps(int pixel) {
    return states[pixel] < 0 ? MINIMUM : Math.max(SHORE, states[pixel]);
  }

  /**
   * A breadth-first search of the core's plateaus, from the queued pixels and from gates.
   *
   * @param gates in rising order, each a state in the high half and its pixel in the low half
   */
  private void spread(int queued, long[] gates) {
    int head = 0;
    int tail = queued;
    int gate = 0;
    while (head < tail || gate < gates.length) {
      int pixel;
      if (gate < gates.length
          && (head == tail || gates[gate] >> Integer.SIZE <= steps(queue[head]))) {
        pixel = (int) gates[gate];
        int state = (int) (gates[gate++] >> Integer.SIZE);
        if (states[pixel] <= state) {
          continue;
        }
        states[pixel] = state;
      } else {
        pixel = queue[head++];
      }
      int next = steps(pixel) + 1;
      for (int offset : offsets) {
        if (states[pixel + offset] > next && window.inCore[pixel + offset]) {
          states[pixel + offset] = next;
          queue[tail++] = pixel + offset;
        }
      }
    }
  }
}
