package kiln.segment.watershed;

import java.util.Arrays;

/**
 * The passes between basins in one tile. To save memory, a pass replaces a higher one that was
 * recently added between the same two basins.
 */
final class BasinPasses {
  private int count;
  private int[] ends = new int[0];
  private int[] heights = new int[0];
  private long[] orders = new long[0];

  /** Whether one pass comes before another. An order settles ties between equal heights. */
  static boolean precedes(int height, long order, int otherHeight, long otherOrder) {
    return height < otherHeight || height == otherHeight && order < otherOrder;
  }

  /**
   * Adds a pass, or lowers a recent one between the same basins.
   *
   * @param recent a hash table of passes' indices with any contents, whose length is a power of two
   */
  void add(int one, int other, int height, long order, int[] recent) {
    int a = Math.min(one, other);
    int b = Math.max(one, other);
    int slot =
        (a * 0x9E3779B1 + b) * 0x9E3779B1 >>> Integer.numberOfLeadingZeros(recent.length - 1);
    int at = recent[slot];
    if (at < count && ends[2 * at] == a && ends[2 * at + 1] == b) {
      if (precedes(height, order, heights[at], orders[at])) {
        set(at, a, b, height, order);
      }
      return;
    }
    if (count == heights.length) {
      int capacity = 64 + count + count / 2;
      ends = Arrays.copyOf(ends, 2 * capacity);
      heights = Arrays.copyOf(heights, capacity);
      orders = Arrays.copyOf(orders, capacity);
    }
    recent[slot] = count;
    set(count++, a, b, height, order);
  }

  /** Shows every pass to a filter, and drops those that it refuses. */
  void retain(Filter filter) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (filter.keeps(ends[2 * i], ends[2 * i + 1], heights[i], orders[i])) {
        set(kept++, ends[2 * i], ends[2 * i + 1], heights[i], orders[i]);
      }
    }
    count = kept;
  }

  private void set(int at, int a, int b, int height, long order) {
    ends[2 * at] = a;
    ends[2 * at + 1] = b;
    heights[at] = height;
    orders[at] = order;
  }

  interface Filter {
    boolean keeps(int a, int b, int height, long order);
  }
}
