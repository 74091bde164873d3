package kiln.segment.distance;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Scratch;

/**
 * One thread's part in the distance map of a plane whose objects are narrow. Each pixel of an
 * object finds the background in its column, and then tries the columns on both sides. That takes
 * one pass and no scratch image, but its time grows with the distances, so it gives up beyond
 * {@link #REACH}.
 *
 * <p>A row's runs of object pixels are packed into one line, with a background pixel between each
 * two. So each step aside is one loop over that line, which becomes vector instructions.
 */
final class NearDistances implements Job.RangeWorker {
  /** In pixels along y. */
  static final int REACH = 64;

  private static final int BAND = 64;

  /** Weights up to this keep the sums of costs within an int. */
  private static final int MOST_WEIGHT = 1 << 16;

  /** A band of the mask with its margins, its distances, and the arrays of one row. */
  private static final int BYTES_PER_COLUMN =
      Short.BYTES * (BAND + 2 * REACH) + Float.BYTES * BAND + 32;

  private final Metric metric;
  private final BlockSource mask;
  private final BlockSink into;
  private final AtomicBoolean tooFar;
  private final int width;
  private final int alongX;
  private final int alongY;

  /** The least cost that background outside a band's margins could have. */
  private final int far;

  /** For each column, the band's rows that hold the background before and after its object. */
  private final int[] above;

  private final int[] below;

  /** The packed line's costs within the columns, and its least costs so far. */
  private final int[] costs;

  private final int[] least;
  private final int[] left;
  private final int[] right;

  /** The column at which each run begins, and that after its end. */
  private final int[] ends;

  private final float[] distances;
  private final Scratch masks = new Scratch();
  private short[] marks;
  private int offset;
  private int rows;

  /** The length of the packed line. */
  private int length;

  /** No pixel of the packed line has a higher least cost. */
  private int bound;

  private NearDistances(Metric metric, BlockSource mask, BlockSink into, AtomicBoolean tooFar) {
    this.metric = metric;
    this.mask = mask;
    this.into = into;
    this.tooFar = tooFar;
    width = (int) metric.shape.size(0);
    alongX = (int) metric.weight(0);
    alongY = (int) metric.weight(1);
    far = alongY * (REACH + 1) * (REACH + 1);
    above = new int[width];
    below = new int[width];
    costs = new int[width + 2];
    least = new int[costs.length];
    left = new int[costs.length];
    right = new int[costs.length];
    ends = new int[width + 1];
    distances = new float[width * (int) Math.min(BAND, metric.shape.size(1))];
  }

  /** Returns whether it wrote all the distances. If not, it may have written some. */
  static boolean run(Metric metric, BlockSource mask, BlockSink into, Job job) {
    long bytes = metric.shape.size(0) * BYTES_PER_COLUMN;
    if (metric.lastAxis() > 1
        || Math.max(metric.weight(0), metric.weight(1)) > MOST_WEIGHT
        || mask.type() != PixelType.UINT16
        || bytes > Math.min(Integer.MAX_VALUE, job.budget().available() / Job.threads())) {
      return false;
    }
    AtomicBoolean tooFar = new AtomicBoolean();
    job.forRanges(metric.shape.size(1), BAND, () -> new NearDistances(metric, mask, into, tooFar));
    return !tooFar.get();
  }

  @Override
  public void run(long first, int count) {
    if (tooFar.get()) {
      return;
    }
    long top = Math.max(0, first - REACH);
    rows = (int) (Math.min(metric.shape.size(1), first + count + REACH) - top);
    Block band = masks.read(mask, top * width, rows * width);
    marks = band.shorts();
    offset = band.offset();
    Arrays.fill(below, -1);
    Arrays.fill(distances, 0);
    for (int y = 0; y < count && !tooFar.get(); y++) {
      measureRow((int) (first - top) + y, y * width);
    }
    into.write(first * width, Block.wrap(PixelType.FLOAT32, distances).slice(0, count * width));
  }

  /** Puts a row's distances at an index. */
  private void measureRow(int row, int index) {
    int count = pack(row);
    System.arraycopy(costs, 0, least, 0, length);
    System.arraycopy(costs, 0, left, 0, length);
    System.arraycopy(costs, 0, right, 0, length);
    for (int step = 1; step < length && alongX * step * step < bound; step++) {
      // Where a step would leave the line, a pixel keeps the cost of a column that it has already
      // tried. With the longer step added, that cost cannot win.
      System.arraycopy(costs, 0, left, step, length - step);
      System.arraycopy(costs, step, right, 0, length - step);
      tryAside(left, right, alongX * step * step, least, length);
    }
    for (int i = 0, at = 1; i < count; i += 2) {
      unpack(at, index + ends[i], index + ends[i + 1]);
      at += ends[i + 1] - ends[i] + 1;
    }
  }

  /** Packs a row's runs, and returns the number of their {@link #ends}. */
  private int pack(int row) {
    int start = offset + row * width;
    int count = 0;
    length = 0;
    bound = 0;
    costs[0] = 0;
    for (int from = endOfRun(start, 0, 0); from < width; ) {
      int end = endOfRun(start, from, 1);
      packRun(row, from, end);
      ends[count++] = from;
      ends[count++] = end;
      from = endOfRun(start, end, 0);
    }
    length++;
    return count;
  }

  /** Where a run of background (0) or of object pixels (1) ends. */
  private int endOfRun(int start, int from, int kind) {
    int x = from;
    while (x < width && -(marks[start + x] & 0xffff) >>> 31 == kind) {
      x++;
    }
    return x;
  }

  /** Packs a run behind the pixel at {@link #length}, and moves that on to the one after it. */
  private void packRun(int row, int from, int end) {
    // A run that ends at the image's edge has no background there, and gets the cost `far`. This
    // uses masks, since a branch that is so rarely taken would make the JVM compile the method
    // twice.
    int before = far & from - 1 >> 31;
    int after = far & width - 1 - end >> 31;
    costs[length++] = before;
    int most = 0;
    for (int x = from; x < end; x++) {
      if (below[x] < row) {
        int at = offset + row * width + x;
        above[x] = row - stepsToBackground(at, -width, row);
        below[x] = row + stepsToBackground(at, width, rows - 1 - row);
      }
      int steps = Math.min(REACH + 1, Math.min(row - above[x], below[x] - row));
      costs[length + x - from] = alongY * steps * steps;
      most = Math.max(most, steps);
    }
    length += end - from;
    costs[length] = after;
    // Between two pixels of background, none is further from them than half the run's length.
    double half = end - from + 1 >> 1;
    int toEnds = (int) (alongX * half * half + Math.max(before, after) + 1);
    bound = Math.max(bound, Math.min(alongY * most * most, toEnds));
  }

  /** The steps along a column, of which so many are in the band. With no background it is far. */
  private int stepsToBackground(int from, int stride, int most) {
    int steps = 0;
    int at = from;
    // The loop ends at the background or after `most` steps. The sign mask makes that one test.
    while ((steps - most >> 31 & marks[at]) != 0) {
      steps++;
      at += stride;
    }
    return steps + (rows + REACH + 1 & -(marks[at] & 0xffff) >> 31);
  }

  private void unpack(int at, int from, int end) {
    int highest = 0;
    for (int x = from; x < end; x++) {
      int cost = least[at + x - from];
      highest = Math.max(highest, cost);
      distances[x] = metric.distance(cost);
    }
    if (highest >= far) {
      tooFar.set(true);
    }
  }

  /** The minima are in a form that every Java puts into vector instructions, unlike Math's. */
  private static void tryAside(int[] left, int[] right, int cost, int[] least, int count) {
    for (int i = 0; i < count; i++) {
      int difference = left[i] - right[i];
      int gain = right[i] + (difference & difference >> 31) + cost - least[i];
      least[i] += gain & gain >> 31;
    }
  }
}
