package kiln.segment.filter;

import kiln.core.Box;
import kiln.core.Job;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.core.View;

/**
 * One thread's part in a pass that filters along rows and then across them. It goes down a tile row
 * by row, so that what lies between the two filters never leaves the processor's cache.
 */
final class SlidingFilter implements Job.Worker {
  /** Up to this radius, the rows that two filters share fit the cache. */
  static final int MOST_JOINT_RADIUS = 128;

  private static final int COLUMNS = 1 << 10;
  private static final int LEAST_COLUMNS = 64;

  /** The samples that the filter across rows holds, unless its window is very wide. */
  private static final int HELD = 1 << 17;

  /** A tile is this many radii high, if there still are enough tiles for all threads. */
  private static final int RADII_HIGH = 32;

  private static final int LEAST_ROWS = 64;

  private final Storage image;
  private final Storage to;
  private final Shape shape;
  private final Tiler tiles;
  private final AxisFilter along;
  private final int reach;
  private final AxisFilter.Across across;
  private final short[] line;
  private final int[][] halves;
  private final int[][] spares;
  private final Rows rows;

  private SlidingFilter(
      View image, Shape shape, Tiler tiles, AxisFilter along, AxisFilter across, View to) {
    this.image = new Storage(image);
    this.to = new Storage(to);
    this.shape = shape;
    this.tiles = tiles;
    this.along = along;
    int columns = 2 * Rows.half((int) tiles.core(0).size(0));
    reach = across.radius;
    this.across = across.across(columns);
    line = new short[columns + 2 * along.radius];
    halves = new int[2][line.length / 2];
    rows = new Rows(line.length);
    spares = new int[AxisFilter.SPARES][line.length];
  }

  /** Filters an image whose samples are taken to have a shape of three axes. */
  static void run(View image, Shape shape, AxisFilter along, AxisFilter across, View to, Job job) {
    long fitting = Math.max(LEAST_COLUMNS, HELD / (2 * across.radius + 1) & -LEAST_COLUMNS);
    long widest = Math.max(Math.min(COLUMNS, fitting), 4L * along.radius);
    long strips = (shape.size(0) + widest - 1) / widest;
    long shared = shape.size(1) * shape.size(2) * strips / (2L * Job.threads());
    long rows = Math.max(LEAST_ROWS, Math.min(RADII_HIGH * across.radius, shared));
    Tiler tiles =
        Tiler.grid(shape, (shape.size(0) + strips - 1) / strips, Math.max(rows, 4 * across.radius));
    job.forEach(
        tiles.count(),
        Job.threads(),
        () -> new SlidingFilter(image, shape, tiles, along, across, to));
  }

  @Override
  public void run(long tile) {
    Box box = tiles.core(tile);
    int count = (int) box.size(0);
    long plane = box.min(2) * shape.stride(2);
    for (int i = 0; i < box.size(1) + 2 * reach; i++) {
      long y = box.min(1) + i - reach;
      long row = plane + Rows.mirror(y, (int) shape.size(1)) * shape.size(0);
      load(row, box.min(0), count, across.slot(i));
      int[] result = reach == 0 ? across.slot(i) : across.take(i, 2 * Rows.half(count));
      if (i >= 2 * reach) {
        rows.write(result, count, to, plane + (y - reach) * shape.size(0) + box.min(0));
      }
    }
  }

  /** Reads a part of a row, and filters along it. */
  private void load(long row, long left, int count, int[] into) {
    int radius = along.radius;
    if (radius == 0) {
      rows.read(image, row + left, count, into);
      return;
    }
    int width = (int) shape.size(0);
    long origin = left - radius;
    int from = (int) Math.max(0, -origin);
    int end = (int) Math.min(count + 2 * radius, width - origin);
    int inside = image.read(row + origin + from, end - from);
    System.arraycopy(image.levels, inside, line, from, end - from);
    mirror(origin, 0, from);
    mirror(origin, end, count + 2 * radius);
    rows.split(line, 0, count + 2 * radius, halves[0], halves[1]);
    along.along(halves, Rows.half(count), spares, into);
  }

  /** Fills a range of the line that lies beyond the image. The line begins at a column. */
  private void mirror(long origin, int from, int end) {
    int width = (int) shape.size(0);
    for (int i = from; i < end; i++) {
      line[i] = line[(int) (Rows.mirror(origin + i, width) - origin)];
    }
  }
}
