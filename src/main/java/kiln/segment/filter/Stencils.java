package kiln.segment.filter;

import java.util.Arrays;
import kiln.core.Job;
import kiln.core.View;

/** The Java engine's twins of the kernels in {@code stencils.cl}. Each fills a range of rows. */
final class Stencils {
  private Stencils() {}

  static Job.RangeWorker despeckle(View image, int margin, View to) {
    return new Despeckler(image, margin, to);
  }

  static Job.RangeWorker thin(View image, int[] steps, View to) {
    int width = (int) image.shape().size(0);
    int length = (int) to.shape().size(0);
    long height = to.shape().size(1);
    Storage lines = new Storage(image);
    Storage results = new Storage(to);
    return (first, count) -> {
      for (long row = first; row < first + count; row++) {
        long source = row / height * steps[2] * image.shape().size(1) + row % height * steps[1];
        int from = lines.read(source * width, width);
        int at = results.target(row * length, length);
        pick(lines.levels, from, steps[0], results.levels, at, length);
        results.commit(row * length);
      }
    };
  }

  static Job.RangeWorker roughness(View image, int bin, View to) {
    int width = (int) image.shape().size(0);
    int length = (int) to.shape().size(0);
    long height = to.shape().size(1);
    int side = 3 * bin;
    Storage lines = new Storage(image);
    Storage results = new Storage(to);
    int[] sums = new int[length];
    int[] gaps = new int[length];
    return (first, count) -> {
      for (long row = first; row < first + count; row++) {
        long top = row / height * image.shape().size(1) + row % height * side;
        for (int y = 0; y < side; y++) {
          int line = lines.read((top + y) * width, width);
          for (int x = 0; x < bin; x++) {
            addBends(lines.levels, line + x, bin, y / bin == 1 ? -2 : 1, sums, gaps);
          }
        }
        int at = results.target(row * length, length);
        toSizes(sums, gaps, Filters.ROUGHNESS_DIVISOR * bin * bin, results.levels, at);
        results.commit(row * length);
        Arrays.fill(sums, 0);
        Arrays.fill(gaps, 0);
      }
    };
  }

  private static void pick(short[] source, int from, int step, short[] target, int at, int count) {
    for (int i = 0; i < count; i++) {
      target[at + i] = source[from + i * step];
    }
  }

  /** Adds a second difference to each block's sum. A level of 0 makes its gap negative. */
  private static void addBends(
      short[] line, int from, int bin, int weight, int[] sums, int[] gaps) {
    for (int i = 0, at = from; i < sums.length; i++, at += 3 * bin) {
      int left = line[at] & 0xffff;
      int middle = line[at + bin] & 0xffff;
      int right = line[at + 2 * bin] & 0xffff;
      sums[i] += weight * (left - 2 * middle + right);
      gaps[i] |= left - 1 | middle - 1 | right - 1;
    }
  }

  private static void toSizes(int[] sums, int[] gaps, int divisor, short[] sizes, int at) {
    for (int i = 0; i < sums.length; i++) {
      sizes[at + i] = (short) (gaps[i] < 0 ? Levels.TOP : Math.abs(sums[i]) / divisor);
    }
  }

  /** Reads each row once, and works in short loops that become vector instructions. */
  private static final class Despeckler implements Job.RangeWorker {
    private final Storage image;
    private final Storage to;
    private final long height;
    private final int margin;
    private final int width;
    private final int half;
    private final Rows rows;
    private final int[][] lines;
    private final long[] held = {-1, -1, -1};
    private final int[] left;
    private final int[] right;
    private final int[] low;
    private final int[] high;

    Despeckler(View image, int margin, View to) {
      this.margin = margin;
      this.image = new Storage(image);
      this.to = new Storage(to);
      height = image.shape().size(1);
      width = (int) image.shape().size(0);
      half = Rows.half(width);
      rows = new Rows(width);
      lines = new int[held.length][2 * half];
      left = new int[2 * half];
      right = new int[2 * half];
      low = new int[2 * half];
      high = new int[2 * half];
    }

    @Override
    public void run(long first, int count) {
      for (long row = first; row < first + count; row++) {
        // At an edge, the neighbour on the other side counts twice.
        long up = row % height > 0 ? -1 : Math.min(1, height - 1);
        long down = row % height < height - 1 ? 1 : up;
        despeckle(line(row + up), line(row), line(row + down));
        rows.write(low, width, to, row * width);
      }
    }

    private int[] line(long row) {
      int slot = (int) (row % held.length);
      if (held[slot] != row) {
        held[slot] = row;
        rows.read(image, row * width, width, lines[slot]);
      }
      return lines[slot];
    }

    /** Takes split lines, and leaves the result in {@code low}. */
    private void despeckle(int[] up, int[] own, int[] down) {
      System.arraycopy(own, half, left, 1, half - 1);
      System.arraycopy(own, 0, left, half, half);
      System.arraycopy(own, half, right, 0, half);
      System.arraycopy(own, 1, right, half, half - 1);
      left[0] = own[width > 1 ? half : 0];
      int last = (width % 2 == 0 ? 2 * half : half) - 1;
      right[last] = left[last];
      int count = own.length;
      Levels.lower(left, right, low, count);
      Levels.lower(low, up, low, count);
      Levels.lower(low, down, low, count);
      Levels.higher(left, right, left, count);
      Levels.higher(up, down, right, count);
      Levels.higher(left, right, high, count);
      Levels.lower(left, right, left, count);
      tighten(own, low, left, high);
      Levels.higher(low, own, low, count);
      Levels.lower(low, high, low, count);
      keepBesideGaps(own, high, low);
    }

    private void tighten(int[] own, int[] lowest, int[] tight, int[] limits) {
      int slack = margin;
      for (int x = 0; x < own.length; x++) {
        int isHot = 3 * tight[x] - 2 * lowest[x] + slack - own[x] >> 31;
        limits[x] += tight[x] - limits[x] & isHot;
      }
    }

    private static void keepBesideGaps(int[] own, int[] highest, int[] results) {
      for (int x = 0; x < own.length; x++) {
        // All bits are set unless the pixel or its upper limit is 0.
        int changes = (-own[x] & -highest[x]) >> 31;
        results[x] = own[x] + (results[x] - own[x] & changes);
      }
    }
  }
}
