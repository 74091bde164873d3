package kiln.segment.distance;

import java.util.Arrays;

/**
 * One pass along the lines of a box on the host: each position finds the one whose cost, with that
 * of the step, is the least. Ties go to the lower position.
 *
 * <p>Method: the lower envelope of parabolas, in whole numbers, as in Meijster, Roerdink and
 * Hesselink, "A general algorithm for computing distance transforms in linear time", 2000.
 */
final class Envelope {
  private static final int CLOSED = -1;

  private final long weight;
  private final long far;
  private final long none;

  /** The parabolas of the envelope, and the position from which each is the lowest. */
  private final int[] apexes;

  private final int[] starts;
  private final long[] costs;
  private final int[] nearest;
  private final long[] line;

  /** Where the stretch began that each line is in, or {@link #CLOSED} at a site. */
  private int[] opened = new int[0];

  /** Writes to a box's {@code costs} and, unless it is null, its indices of the {@code nearest}. */
  Envelope(Search search, int axis, long[] costs, int[] nearest) {
    weight = search.metric.weight(axis);
    far = search.far;
    none = search.metric.none;
    apexes = new int[(int) search.metric.shape.size(axis)];
    starts = new int[apexes.length];
    line = new long[apexes.length];
    this.costs = costs;
    this.nearest = nearest;
  }

  /**
   * Solves the lines that lie side by side from an index of the box on. It goes through the costs
   * in the order in which they are stored, and leaves the sites as they are.
   */
  void solveAbreast(int first, int stride) {
    if (opened.length < stride) {
      opened = new int[stride];
    }
    int length = apexes.length;
    Arrays.fill(opened, CLOSED);
    for (int at = 0; at < length; at++) {
      advance(first, stride, at);
    }
    for (int i = 0; i < stride; i++) {
      if (opened[i] != CLOSED) {
        solve(first + i, stride, opened[i], length - 1);
      }
    }
  }

  /** Solves a row whose costs are all 0 or {@code none}, as they are before the first pass. */
  void solveRow(int first) {
    int end = first + apexes.length;
    for (int at = endOfRun(first, end, 0); at < end; ) {
      int stop = endOfRun(at, end, none);
      // Of two equally near sites, the one before is the nearest.
      int middle = at == first ? at : stop == end ? stop : (int) ((at + 1L + stop) / 2);
      measureFrom(at - 1, at, middle);
      if (stop < end) {
        measureFrom(stop, middle, stop);
      }
      at = endOfRun(stop, end, 0);
    }
  }

  private int endOfRun(int from, int end, long cost) {
    int at = from;
    while (at < end && costs[at] == cost) {
      at++;
    }
    return at;
  }

  private void measureFrom(int site, int from, int to) {
    for (int at = from; at < to; at++) {
      long cost = weight * (at - site) * (at - site);
      costs[at] = cost < far ? cost : none;
    }
    if (nearest != null) {
      Arrays.fill(nearest, from, to, site);
    }
  }

  /** Nothing behind a site is nearer than it is, so each stretch between two stands alone. */
  private void advance(int first, int stride, int at) {
    int row = first + at * stride;
    for (int i = 0; i < stride; i++) {
      if (costs[row + i] == 0 != (opened[i] == CLOSED)) {
        if (opened[i] == CLOSED) {
          opened[i] = Math.max(0, at - 1);
        } else {
          solve(first + i, stride, opened[i], at);
          opened[i] = CLOSED;
        }
      }
    }
  }

  /** Solves the positions {@code from} to {@code to} of the line that begins at an index. */
  private void solve(int first, int stride, int from, int to) {
    for (int at = from; at <= to; at++) {
      line[at] = costs[first + at * stride];
    }
    write(from, to, build(from, to), first, stride);
  }

  /** Returns the index of the envelope's last parabola, or -1 if it has none. */
  private int build(int from, int to) {
    int top = -1;
    for (int at = from; at <= to; at++) {
      if (line[at] >= far) {
        continue;
      }
      while (top >= 0 && cost(apexes[top], starts[top]) > cost(at, starts[top])) {
        top--;
      }
      long start = from;
      if (top >= 0) {
        int last = apexes[top];
        long slope = weight * (at - last);
        start = 1 + (line[at] - line[last] + slope * ((long) at + last)) / (2 * slope);
      }
      if (start <= to) {
        apexes[++top] = at;
        starts[top] = (int) start;
      }
    }
    return top;
  }

  private void write(int from, int to, int last, int first, int stride) {
    int top = last;
    for (int at = to; at >= from; at--) {
      int index = first + at * stride;
      long cost = top < 0 ? none : cost(apexes[top], at);
      costs[index] = cost < far ? cost : none;
      if (top >= 0) {
        if (nearest != null) {
          nearest[index] = first + apexes[top] * stride;
        }
        top -= at == starts[top] ? 1 : 0;
      }
    }
  }

  private long cost(int apex, int at) {
    return line[apex] + weight * (at - apex) * (at - apex);
  }
}
