package kiln.label.measure;

import kiln.core.Block;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Scratch;
import kiln.label.MeasureOptions;
import kiln.label.geometry.Angles;
import kiln.label.geometry.ConvexHull;
import kiln.label.grid.Grid;

/**
 * The Feret diameters and convex areas of a plane's objects. A convex hull depends only on the
 * first and last pixel of each of the object's rows. So only those are kept, for as many objects at
 * a time as fit.
 */
@Internal
public final class ConvexHulls {
  /** About the most rows of objects that are held at once. */
  static final int MAX_ROWS = 1 << 24;

  public final double[] feretDiameters;
  public final double[] feretAngles;
  public final long[] convexPixels;

  private final Records extents;
  private final MeasureOptions options;

  /** Takes objects in batches that end once they have {@code mostRows} rows. */
  ConvexHulls(
      RowEndFinder finder, long mostRows, Records extents, MeasureOptions options, Job job) {
    this.extents = extents;
    this.options = options;
    int objects = extents.objects();
    feretDiameters = new double[objects];
    feretAngles = new double[objects];
    convexPixels = new long[objects];
    for (int first = 0, end = 0; first < objects; first = end) {
      long rows = 0;
      do {
        rows += Math.max(1, height(end++));
      } while (end < objects && rows < Math.min(mostRows, MAX_ROWS));
      measure(finder, first, end - first, job);
    }
  }

  static boolean areWanted(Grid grid, MeasureOptions options) {
    return options.shape() && !grid.isVolume();
  }

  /** Finds the ends of the rows in a host image, on all cores. */
  static RowEndFinder scanning(DenseLabels labels, Grid grid, Job job) {
    return (first, offsets, rows) -> {
      int[] ends = new int[2 * rows];
      job.forRanges(
          grid.height,
          grid.rowsPerTask(),
          () -> {
            Scratch scratch = new Scratch();
            return (top, count) -> {
              Block block = scratch.read(labels, top * grid.width, count * grid.width);
              for (int r = 0; r < count; r++) {
                scan(block.slice(r * grid.width, grid.width), (int) top + r, first, offsets, ends);
              }
            };
          });
      return ends;
    };
  }

  private static void scan(Block row, int y, int first, int[] offsets, int[] ends) {
    int[] pixels = row.ints();
    int stop = row.offset() + row.length();
    for (int next = row.offset(); next < stop; ) {
      int from = next;
      int label = pixels[from];
      while (next < stop && pixels[next] == label) {
        next++;
      }
      if (label > first && label - first <= offsets.length) {
        int at = 2 * (offsets[label - first - 1] + y);
        ends[at] = ends[at] == 0 ? ~(from - row.offset()) : ends[at];
        ends[at + 1] = next - row.offset();
      }
    }
  }

  private void measure(RowEndFinder finder, int first, int count, Job job) {
    int[] offsets = new int[count];
    long rows = 0;
    for (int i = 0; i < count; i++) {
      offsets[i] = (int) rows - top(first + i);
      rows += height(first + i);
    }
    int[] ends = finder.find(first, offsets, Math.toIntExact(2 * rows) / 2);
    job.forRanges(
        count,
        128,
        () -> {
          ConvexHull hull = new ConvexHull();
          return (from, length) -> {
            for (int i = (int) from; i < from + length; i++) {
              int object = first + i;
              if (height(object) > 0) {
                hull.trace(ends, 2 * (offsets[i] + top(object)), height(object));
                store(object, hull);
              }
            }
          };
        });
  }

  private void store(int object, ConvexHull hull) {
    double[] feret = hull.feret(options.spacing(0), options.spacing(1));
    feretDiameters[object] = Math.sqrt(feret[0] * feret[0] + feret[1] * feret[1]);
    feretAngles[object] = Angles.degrees(Math.atan2(feret[1], feret[0]));
    convexPixels[object] = hull.pixelsInside();
  }

  private int top(int object) {
    return ExtentSums.min(extents, object, 1);
  }

  private int height(int object) {
    return ExtentSums.size(extents, object) == 0
        ? 0
        : ExtentSums.max(extents, object, 1) - top(object) + 1;
  }

  /** Finds where the rows of a batch of objects begin and end. */
  @FunctionalInterface
  interface RowEndFinder {
    /**
     * Returns two numbers for each of so many rows: the bitwise complement of its first x, and the
     * x after its last. Both are 0 for an empty row. Row y of object {@code first + i} is row
     * {@code offsets[i] + y} of the result.
     */
    int[] find(int first, int[] offsets, int rows);
  }
}
