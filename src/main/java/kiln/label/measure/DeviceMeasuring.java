package kiln.label.measure;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.device.Buffer;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.label.MeasureOptions;
import kiln.label.grid.Grid;

/**
 * Measures a label image that is on a device in one piece. Constructing it queues the kernels, and
 * {@link #download} reads their records, which live until the scope closes.
 */
@Internal
public final class DeviceMeasuring {
  /** Stands for a highest label that the device must first find. */
  public static final int UNKNOWN = -1;

  /** The most pixels in one piece. This limit lets the kernels keep some sums in 64 bits. */
  static final long MAX_PIXELS = 1L << 32;

  /**
   * The most bytes that an object's records take: those of its extents and shapes together, or
   * those for one intensity image.
   */
  private static final int RECORD_BYTES = 216;

  /** Room for the small buffers. */
  private static final int SPARE_BYTES = 1 << 13;

  private final Scope scope;
  private final MeasureOptions options;
  private final Grid grid;
  private final MeasureKernels kernels;
  private final int count;
  private final List<PixelType> types = new ArrayList<>();
  private final List<Quantity> quantities = new ArrayList<>();
  private final List<Buffer> records = new ArrayList<>();

  /** Queues the sums over the labels up to {@code highest}, which may be {@link #UNKNOWN}. */
  public DeviceMeasuring(
      Scope scope,
      DeviceImage labels,
      int highest,
      List<DeviceImage> intensities,
      MeasureOptions options) {
    this.scope = scope;
    this.options = options;
    check(labels);
    for (DeviceImage image : intensities) {
      Grid.requireSameSize(labels.shape(), image.shape(), "intensity image");
      check(image);
    }
    grid = HostMeasuring.measurableGrid(labels.shape(), options);
    kernels = new MeasureKernels(labels, grid);
    count = highest == UNKNOWN ? kernels.labelRange(scope)[1] : highest;
    add(new ExtentSums(grid), null, null);
    for (DeviceImage image : intensities) {
      Quantity quantity = new IntensitySums(grid, image.type(), null, null);
      Buffer extremes =
          image.type().isInteger()
              ? null
              : kernels.sum(scope, quantity, 0, count, image.buffer(), null);
      types.add(image.type());
      add(quantity, image.buffer(), extremes);
    }
    if (options.shape()) {
      Quantity shapes = new ShapeSums(grid);
      add(shapes, null, MeasureKernels.lookup(scope, shapes, 0, count));
    }
  }

  /** The narrowest type that the kernels are built for which holds labels up to a count. */
  private static PixelType labelType(int count) {
    return count <= PixelType.UINT16.max() ? PixelType.UINT16 : PixelType.INT32;
  }

  /**
   * Measures host intensities in one piece, or returns nothing if the device lacks the room.
   *
   * @param filler writes labels from 1 to {@code count} to an image of UINT16 or INT32
   * @param names gives the label to report for each object, which counts from 0
   */
  public static Optional<MeasuredObjects> inOnePiece(
      Scope scope,
      Shape shape,
      int count,
      Consumer<DeviceImage> filler,
      IntUnaryOperator names,
      List<BlockSource> intensities,
      MeasureOptions options) {
    long image = shape.count() * Integer.BYTES;
    long records = (long) count * RECORD_BYTES;
    long hulls = shape.size(Shape.Y) * 4 * Integer.BYTES;
    long all = (image + records) * (1 + intensities.size()) + hulls + SPARE_BYTES;
    if (shape.count() > MAX_PIXELS
        || Math.max(image, Math.max(records, hulls)) > scope.largestBuffer()
        || all > scope.job().budget().available()) {
      return Optional.empty();
    }
    try (Scope work = scope.nested()) {
      DeviceImage labels = work.create(shape, labelType(count));
      filler.accept(labels);
      List<DeviceImage> values =
          HostMeasuring.summable(shape, intensities).stream().map(work::upload).collect(toList());
      return Optional.of(new DeviceMeasuring(work, labels, count, values, options).read(names));
    }
  }

  /**
   * Waits for the records and reads them. The convex hulls of a plane's shapes are only found now,
   * so the label image must still be unchanged.
   */
  public MeasuredObjects download() {
    return read(object -> object + 1);
  }

  private MeasuredObjects read(IntUnaryOperator names) {
    // The host's records are allocated while the device still works.
    List<Records> read = Records.empty(quantities, count);
    for (int i = 0; i < records.size(); i++) {
      MeasureKernels.download(scope, records.get(i), read.get(i));
    }
    Job job = scope.job().quiet();
    // A row takes two words and at most one offset, and a batch may end with a tall object.
    long mostRows = scope.largestBuffer() / (8 * Integer.BYTES);
    ConvexHulls hulls =
        ConvexHulls.areWanted(grid, options)
            ? new ConvexHulls(kernels.rowEndFinder(scope), mostRows, read.get(0), options, job)
            : null;
    return new MeasuredObjects(grid, names, options, read, types, hulls, job);
  }

  private void add(Quantity quantity, Buffer values, Buffer lookup) {
    quantities.add(quantity);
    records.add(kernels.sum(scope, quantity, 0, count, values, lookup));
  }

  private static void check(DeviceImage image) {
    if (image.type() == PixelType.FLOAT64) {
      throw new KilnException("Measuring on the device takes any pixel type but FLOAT64.");
    }
    if (image.shape().count() > MAX_PIXELS) {
      throw new KilnException(
          "An image of " + image.shape() + " is too large to measure in one piece on the device.");
    }
  }
}
