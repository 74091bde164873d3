package kiln.label.measure;

import java.util.Arrays;
import java.util.List;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.label.grid.Grid;

/**
 * The Java engine's measuring. An instance is one thread's worker. It adds runs to a small cache of
 * records, and merges a record into the shared totals only when it leaves the cache. So threads
 * seldom wait for one another, however large an object is.
 */
final class JavaMeasureEngine implements Job.Worker {
  private static final int SLOTS = 1 << 10;
  private static final int LOCKS = 1 << 8;

  private final DenseLabels labels;
  private final Grid grid;
  private final List<Quantity> quantities;
  private final List<Records> totals;
  private final Object[] locks;
  private final Records[] cache;

  /** The label in each slot of the cache, or 0. */
  private final int[] owners;

  private final Scratch scratch = new Scratch();
  private final LabelRow row = new LabelRow();

  /** The labels of a task's rows, after the one row before them. */
  private final int[][] ownRows;

  /** The rows of the plane before that touch those. A single plane has none. */
  private final int[][] previousPlane;

  /** A row of background, for rows outside the image. */
  private final int[] outside;

  /** Each x at which the label changes, row after row. */
  private final int[] changes;

  /** For each row, the index in {@link #changes} after its last change. */
  private final int[] rowEnds;

  private JavaMeasureEngine(
      DenseLabels labels,
      Grid grid,
      List<Quantity> quantities,
      List<Records> totals,
      Object[] locks) {
    this.labels = labels;
    this.grid = grid;
    this.quantities = quantities;
    this.totals = totals;
    this.locks = locks;
    owners = new int[Math.min(SLOTS, labels.count() + 1)];
    cache =
        quantities.stream().map(each -> new Records(each, owners.length)).toArray(Records[]::new);
    int rows = (int) Math.min(grid.rowsPerTask(), grid.rows());
    ownRows = new int[rows + 1][grid.width + 2];
    previousPlane = new int[grid.isVolume() ? rows + 2 : 0][grid.width + 2];
    outside = new int[grid.width + 2];
    changes = new int[rows * (grid.width + 1)];
    rowEnds = new int[rows];
  }

  /** Sums on all cores, as {@link MeasureEngine#sum} describes. */
  static List<Records> sum(DenseLabels labels, Grid grid, List<Quantity> quantities, Job job) {
    List<Records> totals = Records.empty(quantities, labels.count());
    Object[] locks = new Object[LOCKS];
    Arrays.setAll(locks, index -> new Object());
    job.forEach(
        (grid.rows() - 1) / grid.rowsPerTask() + 1,
        Job.threads(),
        () -> new JavaMeasureEngine(labels, grid, quantities, totals, locks));
    return totals;
  }

  @Override
  public void run(long task) {
    long first = task * grid.rowsPerTask();
    int rows = (int) Math.min(grid.rowsPerTask(), grid.rows() - first);
    load(first - 1, ownRows);
    load(first - grid.height - 1, previousPlane);
    findRuns(rows);
    for (int q = 0; q < cache.length; q++) {
      BlockSource source = quantities.get(q).values();
      Block values =
          source == null ? null : scratch.read(source, first * grid.width, rows * grid.width);
      for (int r = 0; r < rows; r++) {
        moveTo(first, r);
        row.values = values == null ? null : values.slice(r * grid.width, grid.width);
        addRuns(r == 0 ? 0 : rowEnds[r - 1], rowEnds[r], quantities.get(q), cache[q]);
      }
    }
  }

  @Override
  public void close() {
    for (int slot = 0; slot < owners.length; slot++) {
      evict(slot);
    }
  }

  /** Reads those of some consecutive rows that exist. */
  private void load(long first, int[][] rows) {
    long from = Math.max(0, first);
    int count = (int) Math.max(0, Math.min(first + rows.length, grid.rows()) - from);
    if (count > 0) {
      Block block = scratch.spare(PixelType.INT32, count * grid.width);
      labels.read(from * grid.width, block);
      for (int r = 0; r < count; r++) {
        System.arraycopy(
            block.ints(), r * grid.width, rows[(int) (from - first) + r], 1, grid.width);
      }
    }
  }

  private void moveTo(long first, int r) {
    row.y = (int) ((first + r) % grid.height);
    row.z = (int) ((first + r) / grid.height);
    row.labels = ownRows[r + 1];
    for (int i = 0; i < row.before.length; i++) {
      int[] step = Grid.ROWS_BEFORE[i];
      boolean exists =
          row.y + step[0] >= 0 && row.y + step[0] < grid.height && row.z + step[1] >= 0;
      row.before[i] = exists ? (step[1] == 0 ? ownRows : previousPlane)[r + 1 + step[0]] : outside;
    }
  }

  private void findRuns(int rows) {
    int size = 0;
    for (int r = 0; r < rows; r++) {
      int[] pixels = ownRows[r + 1];
      for (int x = 0; x <= grid.width; x++) {
        changes[size] = x;
        size += pixels[x] != pixels[x + 1] ? 1 : 0;
      }
      rowEnds[r] = size;
    }
  }

  private void addRuns(int firstChange, int end, Quantity quantity, Records sums) {
    for (int i = firstChange; i < end - 1; i++) {
      int label = row.labels[changes[i] + 1];
      if (label != 0) {
        int slot = label % SLOTS;
        if (owners[slot] != label) {
          evict(slot);
          owners[slot] = label;
        }
        quantity.add(row, changes[i], changes[i + 1], sums, slot);
      }
    }
  }

  private void evict(int slot) {
    if (owners[slot] != 0) {
      synchronized (locks[owners[slot] % LOCKS]) {
        for (int q = 0; q < cache.length; q++) {
          totals.get(q).merge(owners[slot] - 1, cache[q], slot);
          cache[q].clear(slot);
        }
      }
    }
  }
}
