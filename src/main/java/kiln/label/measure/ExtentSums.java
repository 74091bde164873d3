package kiln.label.measure;

import kiln.core.Internal;
import kiln.device.Program;
import kiln.label.grid.Grid;

/**
 * Each object's bounding box, size and sums of coordinates. The kernel is in {@code extents.cl}.
 */
@Internal
public final class ExtentSums implements Quantity {
  private static final Program PROGRAM =
      Program.of("label/measure/sums.cl", "label/measure/extents.cl", "label/measure/measure.cl");

  /** The record: a range along each axis, then the size, then the sum of each coordinate. */
  private static final int SIZE = 0;

  private static final int FIRST_MOMENTS = 1;

  private final RecordLayout layout;

  ExtentSums(Grid grid) {
    layout = new RecordLayout(grid, 2 * grid.dimensions(), 1 + grid.dimensions(), 0, 0);
  }

  public static int min(Records sums, int object, int axis) {
    return sums.layout.has(axis) ? sums.min(object, axis) : 0;
  }

  public static int max(Records sums, int object, int axis) {
    return sums.layout.has(axis) ? sums.max(object, axis) : 0;
  }

  static long size(Records sums, int object) {
    return sums.sum(object, SIZE);
  }

  public static long sum(Records sums, int object, int axis) {
    return sums.layout.has(axis) ? sums.sum(object, FIRST_MOMENTS + axis) : 0;
  }

  /** Adds to the size and to the sums of x and y. */
  static void addSums(Records sums, int object, long size, long x, long y) {
    sums.add(object, SIZE, size);
    sums.add(object, FIRST_MOMENTS, x);
    sums.add(object, FIRST_MOMENTS + 1, y);
  }

  /** The sum of the whole numbers {@code from} to {@code to - 1}. */
  static long sumOfRun(long from, long to) {
    return (from + to - 1) * (to - from) / 2;
  }

  @Override
  public RecordLayout layout() {
    return layout;
  }

  @Override
  public String name() {
    return "sumExtents";
  }

  @Override
  public Program program() {
    return PROGRAM;
  }

  @Override
  public void add(LabelRow row, int from, int to, Records sums, int record) {
    long size = to - from;
    sums.cover(record, 0, row.x + from, row.x + to - 1);
    sums.cover(record, 1, row.y, row.y);
    addSums(sums, record, size, sumOfRun(row.x + from, row.x + to), size * row.y);
    if (layout.volume) {
      sums.cover(record, 2, row.z, row.z);
      sums.add(record, FIRST_MOMENTS + 2, size * row.z);
    }
  }
}
