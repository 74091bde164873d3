package kiln.label;

import kiln.device.Program;

/** Each object's box, size and sums of coordinates. The kernel is in extents.cl. */
final class Extents implements Quantity {
  private static final Program PROGRAM =
      Program.of("label/sums.cl", "label/extents.cl", "label/measure.cl");

  /** The record: a range along each axis, then the size, then the sum of each coordinate. */
  private static final int SIZE = 0;

  private static final int FIRST_MOMENTS = 1;

  private final Layout layout;

  Extents(Grid grid) {
    layout = new Layout(grid, 2 * grid.dimensions(), 1 + grid.dimensions(), 0, 0);
  }

  static int min(Sums sums, int object, int axis) {
    return sums.layout.has(axis) ? sums.min(object, axis) : 0;
  }

  static int max(Sums sums, int object, int axis) {
    return sums.layout.has(axis) ? sums.max(object, axis) : 0;
  }

  static long size(Sums sums, int object) {
    return sums.sum(object, SIZE);
  }

  static long sum(Sums sums, int object, int axis) {
    return sums.layout.has(axis) ? sums.sum(object, FIRST_MOMENTS + axis) : 0;
  }

  /** The sum of the whole numbers {@code from} to {@code to - 1}. */
  static long sumOfRun(long from, long to) {
    return (from + to - 1) * (to - from) / 2;
  }

  @Override
  public Layout layout() {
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
  public void add(Row row, int from, int to, Sums sums, int record) {
    long size = to - from;
    sums.cover(record, 0, from, to - 1);
    sums.cover(record, 1, row.y, row.y);
    sums.add(record, SIZE, size);
    sums.add(record, FIRST_MOMENTS, sumOfRun(from, to));
    sums.add(record, FIRST_MOMENTS + 1, size * row.y);
    if (layout.volume) {
      sums.cover(record, 2, row.z, row.z);
      sums.add(record, FIRST_MOMENTS + 2, size * row.z);
    }
  }
}
