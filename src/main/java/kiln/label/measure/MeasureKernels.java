package kiln.label.measure;

import kiln.core.Block;
import kiln.core.Box;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.Buffer;
import kiln.device.DeviceImage;
import kiln.device.Launches;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.label.grid.Grid;
import kiln.label.grid.GroupLauncher;

/** Launches the measuring kernels on a label image on the device: a whole one, or a piece. */
final class MeasureKernels {
  /**
   * What a work-group may cost, in picoseconds. It takes longest if no two pixels share a label.
   */
  private static final double TILE_PICOS = 488_000;

  /** A work-group's tile, as in {@code sums.cl}. */
  private static final int COLUMNS = 64;

  private static final int ROWS = 32;

  /**
   * The tiles of {@code findRowEnds} have fewer rows, since all pixels of a row may update the same
   * two words.
   */
  private static final int END_ROWS = 8;

  private static final Program SURVEY =
      Program.of("label/measure/sums.cl", "label/measure/survey.cl").define("END_ROWS", END_ROWS);

  private final DeviceImage labels;
  private final Box window;
  private final Box measured;
  private final boolean volume;

  /** Measures all of an image. */
  MeasureKernels(DeviceImage labels, Grid whole) {
    this(labels, whole, boxOf(whole), boxOf(whole));
  }

  /** Measures a block of an image. {@code labels} holds the window around it. */
  MeasureKernels(DeviceImage labels, Grid whole, Box block, Box window) {
    this.labels = labels;
    this.window = window;
    measured = block.relativeTo(window);
    volume = whole.isVolume();
  }

  static Box boxOf(Grid grid) {
    return Box.of(Shape.of(grid.width, grid.height, grid.depth));
  }

  /**
   * The lowest and the highest label, or two zeros. It refuses any value that cannot be a label.
   */
  int[] labelRange(Scope scope) {
    try (Scope work = scope.nested()) {
      Buffer range = zeros(work, 3);
      long pixels = labels.shape().count();
      launcher(work, SURVEY)
          .run(
              "findLabelRange",
              Launches.groups(pixels, COLUMNS * COLUMNS),
              COLUMNS,
              k -> k.arg(labels.buffer()).arg(pixels).arg(range));
      int[] found = work.transfers().download(range, 0, PixelType.INT32, 3).ints();
      if (found[2] != 0) {
        double value =
            labels.type().isInteger() ? (double) found[2] : Float.intBitsToFloat(found[2]);
        throw DenseLabels.notALabel(value, labels.type());
      }
      return new int[] {found[1] == 0 ? 0 : ~found[0], found[1]};
    }
  }

  /** Finds the ends of the objects' rows in a whole plane. */
  ConvexHulls.RowEndFinder rowEndFinder(Scope scope) {
    return (first, offsets, rows) -> {
      try (Scope work = scope.nested()) {
        Buffer table = work.bufferOf(Block.wrap(PixelType.INT32, offsets));
        Buffer ends = zeros(work, 2 * rows);
        launcher(work, SURVEY)
            .run(
                "findRowEnds",
                tiles(END_ROWS),
                COLUMNS,
                k ->
                    k.arg(labels.buffer())
                        .arg((int) measured.size(0))
                        .arg((int) measured.size(1))
                        .arg(first + 1)
                        .arg(offsets.length)
                        .arg(table)
                        .arg(rows)
                        .arg(ends));
        return work.transfers().download(ends, 0, PixelType.INT32, 2 * rows).ints();
      }
    };
  }

  /** A quantity's lookup table on the device, or null if it has none. */
  static Buffer lookup(Scope scope, Quantity quantity, int firstObject, int objects) {
    int[] table = quantity.lookup(firstObject, objects);
    return table == null ? null : scope.bufferOf(Block.wrap(PixelType.INT32, table));
  }

  /** Queues summing a quantity over some objects, into new records that {@code scope} owns. */
  Buffer sum(
      Scope scope, Quantity quantity, int firstObject, int objects, Buffer values, Buffer lookup) {
    Buffer records = zeros(scope, Records.length(quantity, objects));
    int[] size = ints(window.size(0), window.size(1), window.size(2), measured.end(0));
    int[] box = ints(measured.min(1), measured.end(1), measured.min(2), measured.min(0));
    int[] origin = ints(window.min(0), window.min(1), window.min(2), volume ? 1 : 0);
    launcher(scope, quantity.program().define("MEASURE", quantity.name()))
        .run(
            quantity.name(),
            tiles(ROWS),
            COLUMNS,
            k ->
                k.arg(labels.buffer())
                    .arg(size)
                    .arg(box)
                    .arg(origin)
                    .arg(firstObject + 1)
                    .arg(objects)
                    .arg(values)
                    .arg(lookup)
                    .arg(quantity.layout().stride)
                    .arg(quantity.layout().productWords)
                    .arg(records));
    return records;
  }

  /** Waits for records, and reads them into as many on the host. */
  static void download(Scope scope, Buffer records, Records into) {
    int[] words = into.words();
    if (words.length > 0) {
      Planes sink = Planes.wrap(Shape.of(words.length), PixelType.INT32, words);
      scope.transfers().download(records, 0, sink, 0, words.length);
    }
  }

  private long tiles(int rows) {
    long across = Launches.groups(measured.size(0), COLUMNS);
    return across * Launches.groups(measured.size(1), rows) * measured.size(2);
  }

  private static int[] ints(long x, long y, long z, long w) {
    return new int[] {(int) x, (int) y, (int) z, (int) w};
  }

  private static Buffer zeros(Scope scope, int words) {
    Buffer buffer = scope.allocate((long) words * Integer.BYTES);
    scope.fill(buffer, 0);
    return buffer;
  }

  private GroupLauncher launcher(Scope scope, Program program) {
    return new GroupLauncher(
        scope, program.define("LABEL", labels.type().openClName()), TILE_PICOS);
  }
}
