package kiln.label.measure;

import java.util.Arrays;
import kiln.core.Job;
import kiln.label.grid.Grid;

/**
 * One thread's share of summing {@link PlaneRuns}. Like {@link JavaMeasureEngine}, it adds to a
 * small cache and merges an object into the shared totals when it leaves the cache. Adding a run
 * calls nothing, which keeps it quick before the optimising compiler has seen it.
 */
final class RunSums implements Job.Worker {
  private static final int SLOTS = 1 << 10;

  // The longs of a slot.
  private static final int LABEL = 0;
  private static final int LEFT = 1;
  private static final int RIGHT = 2;
  private static final int TOP = 3;
  private static final int BOTTOM = 4;
  private static final int SIZE = 5;
  private static final int RUNS = 6;

  /** Twice the sum of x. */
  private static final int X2 = 7;

  private static final int Y = 8;
  private static final int XX = 9;
  private static final int XY = 10;
  private static final int YY = 11;

  /** The pairs of runs that are connected, and the pairs of pixels along y and along diagonals. */
  private static final int JOINS = 12;

  private static final int STRAIGHT = 13;
  private static final int DIAGONAL = 14;
  private static final int STRIDE = 16;

  private final PlaneRuns runs;
  private final int rowsPerTask;
  private final Records extents;
  private final Records shapes;

  /** Two runs are connected if they share at least so many columns. Corners touch at 0. */
  private final int leastOverlap;

  private final long[] cache;
  private int[] labels;
  private int[] labelsAbove;

  /** Adds to totals that other threads share. {@code shapes} is null if they are not wanted. */
  RunSums(PlaneRuns runs, Grid grid, int rowsPerTask, Records extents, Records shapes) {
    this.runs = runs;
    this.rowsPerTask = rowsPerTask;
    this.extents = extents;
    this.shapes = shapes;
    leastOverlap = grid.axes == 1 ? 1 : 0;
    cache = new long[Math.min(SLOTS, extents.objects() + 1) * STRIDE];
    labels = new int[runs.mostRuns];
    labelsAbove = new int[runs.mostRuns];
  }

  @Override
  public void run(long task) {
    int top = (int) task * rowsPerTask;
    if (top > 0) {
      runs.labelsOf(top - 1, labels);
    }
    for (int y = top; y - top < rowsPerTask && y < runs.ends.length; y++) {
      int[] spare = labelsAbove;
      labelsAbove = labels;
      labels = spare;
      runs.labelsOf(y, labels);
      addRow(y);
    }
  }

  @Override
  public void close() {
    for (int at = 0; at < cache.length; at += STRIDE) {
      evict(at);
    }
  }

  private void addRow(int y) {
    int[] own = runs.ends[y];
    int[] above = y > 0 && shapes != null ? runs.ends[y - 1] : new int[0];
    int passed = 0;
    for (int i = 0; i < own.length; i += 2) {
      int label = labels[i >> 1];
      if (label != 0) {
        int at = (label & SLOTS - 1) * STRIDE;
        if (cache[at + LABEL] != label) {
          begin(at, label, y);
        }
        add(at, own[i], own[i + 1], y);
        passed = addContacts(at, own[i], own[i + 1], above, passed);
      }
    }
  }

  /** A thread's rows come in order, so the first that an object has in its slot is its top. */
  private void begin(int at, int label, int y) {
    evict(at);
    Arrays.fill(cache, at, at + STRIDE, 0);
    cache[at + LABEL] = label;
    cache[at + LEFT] = Integer.MAX_VALUE;
    cache[at + TOP] = y;
  }

  private void add(int at, long from, long to, long y) {
    long[] sums = cache;
    long size = to - from;
    long twiceX = (from + to - 1) * size;
    sums[at + LEFT] += from - sums[at + LEFT] >> 63 & from - sums[at + LEFT];
    sums[at + RIGHT] += sums[at + RIGHT] - to >> 63 & to - sums[at + RIGHT];
    sums[at + BOTTOM] = y;
    sums[at + SIZE] += size;
    sums[at + RUNS]++;
    sums[at + X2] += twiceX;
    sums[at + Y] += size * y;
    sums[at + XX] += from * (to - 1) * size + (size - 1) * size * (2 * size - 1) / 6;
    sums[at + XY] += (twiceX >> 1) * y;
    sums[at + YY] += size * y * y;
  }

  /**
   * Adds a run's contacts with its object in the row above. It starts at an index into that row's
   * ends, and returns the index at which the next run can start.
   */
  private int addContacts(int at, int from, int to, int[] above, int start) {
    int passed = start;
    while (passed < above.length && above[passed + 1] < from) {
      passed += 2;
    }
    for (int j = passed; j < above.length && above[j] <= to; j += 2) {
      if (labelsAbove[j >> 1] == cache[at + LABEL]) {
        int left = above[j] - from;
        int right = to - above[j + 1];
        int overlap = to - from - (left & ~(left >> 31)) - (right & ~(right >> 31));
        cache[at + JOINS] += leastOverlap - 1 - overlap >>> 31;
        cache[at + STRAIGHT] += overlap;
        // Each shared column has two diagonal pairs, less one at an end where the runs are flush.
        // Runs that only touch at a corner have one pair.
        int uneven = ((left | -left) >>> 31) + ((right | -right) >>> 31);
        cache[at + DIAGONAL] += overlap == 0 ? 1 : 2L * overlap - 2 + uneven;
      }
    }
    return passed;
  }

  private void evict(int at) {
    long[] sums = cache;
    int object = (int) sums[at + LABEL] - 1;
    if (object < 0) {
      return;
    }
    long size = sums[at + SIZE];
    synchronized (runs.lockFor(object)) {
      extents.cover(object, 0, (int) sums[at + LEFT], (int) sums[at + RIGHT] - 1);
      extents.cover(object, 1, (int) sums[at + TOP], (int) sums[at + BOTTOM]);
      ExtentSums.addSums(extents, object, size, sums[at + X2] >>> 1, sums[at + Y]);
      if (shapes != null) {
        long runCount = sums[at + RUNS];
        ShapeSums.addEulerNumber(shapes, object, runCount - sums[at + JOINS], size);
        ShapeSums.addCrossings(
            shapes, object, runCount, size - sums[at + STRAIGHT], 2 * size - sums[at + DIAGONAL]);
        ShapeSums.addMoments(shapes, object, sums[at + XX], sums[at + XY], sums[at + YY]);
      }
    }
  }
}
