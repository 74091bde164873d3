package kiln.label.connect;

import java.util.List;
import java.util.Optional;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.label.LabelOptions;
import kiln.label.MeasureOptions;
import kiln.label.grid.Grid;
import kiln.label.grid.Slab;
import kiln.label.measure.MeasuredObjects;
import kiln.label.measure.PlaneRuns;

/**
 * One slab's union-find forest in the Java engine. Its nodes are the {@link Runs}, and all threads
 * join them at once. A root is always the lowest node of its tree.
 */
final class JavaForest implements LabelEngine.Forest {
  /** The nodes that one thread numbers at a time. */
  private static final int BATCH = 1 << 14;

  private static final int LOCKS = 1 << 8;

  private final Slab slab;
  private final Job job;
  private final Runs runs;

  /** Each node's number minus its parent's. So the initial 0 marks a root. */
  private final int[] toParent;

  private final Object[] locks = new Object[LOCKS];

  /** Each node's object, from 0. */
  private final int[] objects;

  private final int count;

  private JavaForest(BlockSource image, Slab slab, LabelOptions options, Job job) {
    this.slab = slab;
    this.job = job;
    runs = new Runs(image, slab, options, job);
    toParent = new int[runs.count()];
    for (int i = 0; i < LOCKS; i++) {
      locks[i] = new Object();
    }
    objects = new int[runs.count()];
    joinRows(true);
    joinRows(false);
    count = numberObjects();
  }

  static LabelEngine engine(Job job) {
    return new LabelEngine() {
      @Override
      public long mostRows(Grid grid, PixelType type, LabelOptions options) {
        // A run has two ends, a parent, an object and a tally. Labelling by value also keeps its
        // value, and may find a run in every pixel.
        long perRow = 64 + (options.byValue() ? 32L * grid.width : 12L * (grid.width + 1));
        return Math.min(job.budget().available() / perRow, (1 << 29) / grid.width);
      }

      @Override
      public Forest label(BlockSource image, Slab slab, LabelOptions options) {
        return new JavaForest(image, slab, options, job.quiet());
      }
    };
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public int[] tally() {
    Grid grid = slab.grid;
    int[] edges = slab.edges();
    int[] tallies = new int[2 * count];
    for (int row = 0; row < slab.rows(); row++) {
      int y = row % grid.height;
      int z = row / grid.height;
      boolean edge = y == edges[0] || y == edges[1] || z == edges[2] || z == edges[3];
      int[] ends = runs.ends(row);
      for (int i = 0, node = runs.first(row); i < ends.length; i += 2, node++) {
        tallies[2 * objects[node]] += ends[i + 1] - ends[i];
        if (edge || ends[i] == 0 || ends[i + 1] == grid.width) {
          tallies[2 * objects[node] + 1] = 1;
        }
      }
    }
    return tallies;
  }

  @Override
  public LabelEngine.Painter painter(int firstRow, int rows) {
    Grid grid = slab.grid;
    int batch = grid.rowsPerTask();
    return (finalLabels, sink, start, zeroed) ->
        job.filling(sink)
            .forRanges(
                rows,
                Math.max(batch, grid.hasManyPlanes() && !sink.isSerial() ? grid.height : 1),
                () -> {
                  LabelWriter writer = new LabelWriter(sink, zeroed);
                  return (from, length) -> {
                    for (long row = from; row < from + length; row += batch) {
                      int count = (int) Math.min(batch, from + length - row);
                      writer.begin(start + row * grid.width, count * grid.width);
                      for (int r = 0; r < count; r++) {
                        paintRow((int) (firstRow + row + r), finalLabels, writer, r * grid.width);
                      }
                      writer.end();
                    }
                  };
                });
  }

  @Override
  public Optional<MeasuredObjects> measure(
      int[] finalLabels, int highest, List<BlockSource> intensities, MeasureOptions options) {
    return intensities.isEmpty() && PlaneRuns.suits(slab.grid)
        ? Optional.of(runs.labelled(objects, finalLabels).measure(slab.grid, highest, options, job))
        : Optional.empty();
  }

  @Override
  public void close() {}

  private void paintRow(int row, int[] finalLabels, LabelWriter writer, int at) {
    int[] ends = runs.ends(row);
    for (int i = 0, node = runs.first(row); i < ends.length; i += 2, node++) {
      int label = finalLabels == null ? objects[node] + 1 : finalLabels[objects[node]];
      writer.fill(at + ends[i], at + ends[i + 1], label);
    }
  }

  /**
   * Joins each row with the rows before it that can touch it. A task is one thread's share of rows.
   *
   * @param withinTask true for the earlier rows of the same task, which no other thread changes
   *     meanwhile; false for those of other tasks
   */
  private void joinRows(boolean withinTask) {
    Job.RangeWorker worker =
        (first, rows) -> {
          for (int row = (int) first; row < first + rows; row++) {
            for (int[] step : Grid.ROWS_BEFORE) {
              int before = (int) slab.grid.rowBefore(row, step);
              boolean exists = before >= 0;
              boolean isOwnRow = before >= first;
              if (exists && isOwnRow == withinTask) {
                joinRow(row, before, slab.grid.reach(step), withinTask);
              }
            }
          }
        };
    job.forRanges(slab.rows(), slab.grid.rowsPerTask(), () -> worker);
  }

  /** Joins the runs of two rows that are at most {@code reach} pixels apart in x. */
  private void joinRow(int row, int before, int reach, boolean withinTask) {
    int[] own = runs.ends(row);
    int[] other = runs.ends(before);
    int firstOther = runs.first(before);
    int passed = 0;
    for (int i = 0, node = runs.first(row); i < own.length; i += 2, node++) {
      while (passed < other.length && other[passed + 1] + reach <= own[i]) {
        passed += 2;
      }
      for (int j = passed; j < other.length && other[j] < own[i + 1] + reach; j += 2) {
        if (runs.match(row, i >> 1, before, j >> 1)) {
          int touched = firstOther + (j >> 1);
          int ownDistance = toParent[node];
          int distance = node - touched + toParent[touched];
          if (withinTask && ownDistance == 0) {
            // No other thread sees this root yet, so it can take the other run's parent unchecked.
            toParent[node] = distance;
          } else if (ownDistance != distance) {
            unite(node, touched);
          }
        }
      }
    }
  }

  private void unite(int first, int second) {
    int a = first;
    int b = second;
    do {
      a = find(a);
      b = find(b);
    } while (a != b && !link(Math.max(a, b), Math.abs(a - b)));
  }

  /**
   * Gives a root a parent, unless another thread just has. A thread that reads an outdated parent
   * sees an ancestor, or a root that this check then refuses. So nothing else needs to be atomic,
   * which is far quicker before the optimising compiler has run.
   */
  private boolean link(int root, int distance) {
    synchronized (locks[root % LOCKS]) {
      boolean free = toParent[root] == 0;
      if (free) {
        toParent[root] = distance;
      }
      return free;
    }
  }

  /**
   * A node's root. It halves the path on the way, which is safe without a lock: only roots are ever
   * linked, so any ancestor is a valid parent.
   */
  private int find(int start) {
    int node = start;
    for (int distance = toParent[node]; distance != 0; distance = toParent[node]) {
      int further = toParent[node - distance];
      if (further == 0) {
        return node - distance;
      }
      toParent[node] = distance + further;
      node -= distance + further;
    }
    return node;
  }

  /** Fills {@link #objects}, and returns their number. */
  private int numberObjects() {
    int[] before = new int[objects.length / BATCH + 2];
    job.forRanges(
        objects.length,
        BATCH,
        () -> (from, length) -> before[(int) (from / BATCH) + 1] = numberRoots(from, length, 0));
    for (int i = 1; i < before.length; i++) {
      before[i] += before[i - 1];
    }
    job.forRanges(
        objects.length,
        BATCH,
        () -> (from, length) -> numberRoots(from, length, before[(int) (from / BATCH)]));
    job.forRanges(objects.length, BATCH, () -> this::followRoots);
    return before[before.length - 1];
  }

  /** Numbers the roots in a range of nodes from {@code first} on, and returns the next number. */
  private int numberRoots(long from, int length, int first) {
    int next = first;
    for (int node = (int) from; node < from + length; node++) {
      if (toParent[node] == 0) {
        objects[node] = next++;
      }
    }
    return next;
  }

  /** Gives each node in a range its root's object. */
  private void followRoots(long from, int length) {
    for (int node = (int) from, end = node + length; node < end; node++) {
      int parent = node - toParent[node];
      objects[node] = objects[parent >= from ? parent : find(parent)];
    }
  }
}
