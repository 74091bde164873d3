package kiln.label.measure;

import java.util.List;
import java.util.function.UnaryOperator;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Job;
import kiln.core.View;
import kiln.device.Buffer;
import kiln.device.Scope;
import kiln.label.grid.Grid;
import kiln.label.grid.Slab;

/**
 * Measures host images that are too large for a device, slab by slab. If the records of a slab's
 * objects do not fit beside it, they are summed for one range of labels at a time.
 */
final class DeviceMeasureEngine implements MeasureEngine {
  private final Scope scope;

  DeviceMeasureEngine(Scope scope) {
    this.scope = scope;
  }

  @Override
  public List<Records> sum(DenseLabels labels, Grid grid, List<Quantity> quantities, Job job) {
    List<Records> totals = Records.empty(quantities, labels.count());
    // The labels and the values each get a quarter of the memory, and the records the rest. A
    // slab's margin adds two rows, and the plane before it at most doubles that.
    long bytes = Math.min(job.budget().available() / 4, scope.traits().maxBufferBytes());
    long rows = Math.min(bytes / Integer.BYTES, DeviceMeasuring.MAX_PIXELS) / 2 / grid.width - 2;
    List<Slab> slabs = Slab.cut(grid, rows);
    for (int i = 0; i < slabs.size() && labels.count() > 0; i++) {
      Slab slab = slabs.get(i);
      Box block =
          MeasureKernels.boxOf(grid)
              .with(1, slab.y, slab.grid.height)
              .with(2, slab.z, slab.grid.depth);
      Box window = withMargin(block, grid);
      add(labels, grid, block, window, image -> View.of(image).crop(window), quantities, totals);
      job.progress((i + 1.0) / slabs.size());
    }
    return totals;
  }

  /** Whether a window of labels and one of values leave room for the records. */
  boolean fits(Box window) {
    long bytes = window.count() * Integer.BYTES;
    return bytes <= Math.min(scope.job().budget().available() / 4, scope.largestBuffer());
  }

  /** The sums over a block. The labels and the quantities' values hold only its window. */
  List<Records> sum(
      DenseLabels labels, Grid whole, Box block, Box window, List<Quantity> quantities) {
    List<Records> totals = Records.empty(quantities, labels.count());
    add(labels, whole, block, window, image -> image, quantities, totals);
    return totals;
  }

  private void add(
      DenseLabels labels,
      Grid whole,
      Box block,
      Box window,
      UnaryOperator<BlockSource> toWindow,
      List<Quantity> quantities,
      List<Records> totals) {
    try (Scope piece = scope.nested()) {
      MeasureKernels kernels =
          new MeasureKernels(piece.upload(toWindow.apply(labels)), whole, block, window);
      int[] present = kernels.labelRange(piece);
      for (int q = 0; q < quantities.size() && present[1] > 0; q++) {
        BlockSource values = quantities.get(q).values();
        add(
            kernels,
            present,
            quantities.get(q),
            values == null ? null : toWindow.apply(values),
            totals.get(q));
      }
    }
  }

  private void add(
      MeasureKernels kernels, int[] present, Quantity quantity, BlockSource source, Records total) {
    try (Scope piece = scope.nested()) {
      Buffer values = source == null ? null : piece.upload(source).buffer();
      // The records get half of what is left, and the lookup table the other half.
      long most = Math.max(1, piece.largestBuffer() / 2 / Integer.BYTES / quantity.layout().stride);
      for (long next = present[0] - 1; next < present[1]; next += most) {
        int first = (int) next;
        int objects = (int) Math.min(most, present[1] - first);
        try (Scope range = piece.nested()) {
          Buffer lookup = MeasureKernels.lookup(range, quantity, first, objects);
          Buffer records = kernels.sum(range, quantity, first, objects, values, lookup);
          Records part = new Records(quantity, objects);
          MeasureKernels.download(range, records, part);
          for (int object = 0; object < objects; object++) {
            total.merge(first + object, part, object);
          }
        }
      }
    }
  }

  /** A slab with the rows above and below it and the plane before it, where they exist. */
  private static Box withMargin(Box slab, Grid whole) {
    long y = Math.max(0, slab.min(1) - 1);
    long z = Math.max(0, slab.min(2) - 1);
    long end = Math.min(whole.height, slab.end(1) + 1);
    return slab.with(1, y, end - y).with(2, z, slab.end(2) - z);
  }
}
