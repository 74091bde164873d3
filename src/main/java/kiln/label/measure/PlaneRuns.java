package kiln.label.measure;

import java.util.Arrays;
import java.util.List;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.label.MeasureOptions;
import kiln.label.grid.Grid;

/**
 * The objects of a plane as runs along x, which is how the Java engine finds them. Their extents
 * and shapes follow from the runs alone, with no pass over a label image.
 */
@Internal
public final class PlaneRuns {
  /** Objects that cross from one task's rows into the next are merged twice, so tasks are tall. */
  private static final int LEAST_ROWS = 32;

  private static final int LOCKS = 1 << 8;

  /** The sum of the squares along a run is worked out from the cube of its length. */
  private static final int MAX_WIDTH = 1 << 20;

  /** The most runs in a row. */
  final int mostRuns;

  final int[][] ends;
  private final int[] firsts;
  private final int[] objects;
  private final int[] finalLabels;
  private final Object[] locks = new Object[LOCKS];

  /**
   * Takes the arrays as they are. Runs of one object never meet within a row.
   *
   * @param ends for each row and each of its runs, the first x and the x after the last
   * @param firsts the number of each row's first run
   * @param objects each run's object, from 0
   * @param finalLabels each object's label, which is 0 to drop it, or null to count from 1
   */
  public PlaneRuns(int[][] ends, int[] firsts, int[] objects, int[] finalLabels) {
    this.ends = ends;
    this.firsts = firsts;
    this.objects = objects;
    this.finalLabels = finalLabels;
    int most = 0;
    for (int[] row : ends) {
      most = Math.max(most, row.length / 2);
    }
    mostRuns = most;
    for (int i = 0; i < LOCKS; i++) {
      locks[i] = new Object();
    }
  }

  /** Whether a grid is a plane, and small enough for its second moments to fit a long. */
  public static boolean suits(Grid grid) {
    return !grid.isVolume()
        && grid.width <= MAX_WIDTH
        && new ShapeSums(grid).layout().productWords == 2;
  }

  /** Measures the objects with labels up to {@code highest}. */
  public MeasuredObjects measure(Grid plane, int highest, MeasureOptions options, Job job) {
    Grid grid = HostMeasuring.measurableGrid(plane.shape(), options);
    Records extents = new Records(new ExtentSums(grid), highest);
    Records shapes = options.shape() ? new Records(new ShapeSums(grid), highest) : null;
    int rows = Math.max(LEAST_ROWS, grid.rowsPerTask());
    job.forEach(
        (grid.height - 1) / rows + 1,
        Job.threads(),
        () -> new RunSums(this, grid, rows, extents, shapes));
    ConvexHulls hulls =
        shapes == null
            ? null
            : new ConvexHulls(
                (first, offsets, count) -> rowEnds(first, offsets, count, rows, job),
                ConvexHulls.MAX_ROWS,
                extents,
                options,
                job);
    List<Records> sums = Arrays.asList(extents, shapes);
    return new MeasuredObjects(
        grid, object -> object + 1, options, sums, Arrays.asList(), hulls, job);
  }

  /** What guards an object's totals. */
  Object lockFor(int object) {
    return locks[object % LOCKS];
  }

  /** Writes the label of each of a row's runs. */
  void labelsOf(int y, int[] into) {
    int first = firsts[y];
    for (int run = ends[y].length / 2 - 1; run >= 0; run--) {
      int object = objects[first + run];
      into[run] = finalLabels == null ? object + 1 : finalLabels[object];
    }
  }

  /** As {@link ConvexHulls.RowEndFinder#find}. */
  private int[] rowEnds(int first, int[] offsets, int count, int rowsPerTask, Job job) {
    int[] found = new int[2 * count];
    job.forEach(
        (ends.length - 1) / rowsPerTask + 1,
        task -> {
          int[] labels = new int[mostRuns];
          long end = Math.min(ends.length, (task + 1) * rowsPerTask);
          for (int y = (int) task * rowsPerTask; y < end; y++) {
            labelsOf(y, labels);
            addRowEnds(y, labels, first, offsets, found);
          }
        });
    return found;
  }

  private void addRowEnds(int y, int[] labels, int first, int[] offsets, int[] found) {
    int[] row = ends[y];
    for (int i = 0; i < row.length; i += 2) {
      int index = labels[i >> 1] - first - 1;
      if (index >= 0 && index < offsets.length) {
        int at = 2 * (offsets[index] + y);
        found[at] = found[at] == 0 ? ~row[i] : found[at];
        found[at + 1] = row[i + 1];
      }
    }
  }
}
