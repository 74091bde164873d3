package kiln.label.measure;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.core.View;
import kiln.device.Execution;
import kiln.device.Program;
import kiln.label.MeasureOptions;
import kiln.label.grid.Grid;

/**
 * Measures an image block by block, in any order and in any number of processes. A block's sums are
 * integers in the whole image's coordinates, so they add up to exactly those of one piece.
 */
@Internal
public final class BlockSums {
  private final Grid grid;
  private final List<BlockSource> images;
  private final MeasureOptions options;
  private final List<Quantity> whole;

  /** Refuses intensities that could need a {@link SecondPass}. It reads no pixels. */
  public BlockSums(Shape labels, List<BlockSource> intensities, MeasureOptions options) {
    this.options = options;
    grid = HostMeasuring.measurableGrid(labels, options);
    images = HostMeasuring.summable(labels, intensities);
    UsageException.require(
        intensities.stream().noneMatch(image -> image.type() == PixelType.FLOAT64),
        "Across a cluster 'intensity' must hold 8-bit, 16-bit or signed 32-bit integers, or 32-bit floats.");
    UsageException.require(
        !options.skipsNaN() || !needsExtremes(),
        "nan=skip does not work across a cluster. Without it, objects with a missing pixel get NaN.");
    whole = quantities(Box.of(labels), null);
  }

  /** Whether floats are summed, whose unit depends on the extremes of the whole object. */
  public boolean needsExtremes() {
    return images.stream().anyMatch(image -> !image.type().isInteger());
  }

  /**
   * The sums of each object that has pixels in a block.
   *
   * @param window the block and one more pixel on all sides, as far as the image goes
   * @param firstPass the whole objects from a pass without this, by label. It may be null if only
   *     the extremes are wanted, or not {@linkplain #needsExtremes needed}.
   */
  public List<Part> sum(
      BlockSource labels,
      Box block,
      Box window,
      Map<Integer, Part> firstPass,
      Execution execution) {
    Job job = Job.unwatched();
    Planes own = Planes.allocate(window.shape(), labels.type());
    Blocks.copy(View.of(labels).crop(window), own, job);
    DenseLabels dense = DenseLabels.scan(own, job);
    IntUnaryOperator labelOf = dense.labels();
    List<Records> extremes = firstPass == null ? null : Records.empty(whole, dense.count());
    for (int object = 0; extremes != null && object < dense.count(); object++) {
      Part part = firstPass.get(labelOf.applyAsInt(object));
      if (part != null) {
        part.copyTo(extremes, object);
      }
    }
    List<Quantity> quantities = quantities(window, extremes);
    Function<Job, List<Records>> inJava =
        cores -> {
          List<Quantity> placed =
              quantities.stream()
                  .map(quantity -> new Placed(quantity, block, window))
                  .collect(Collectors.toList());
          return JavaMeasureEngine.sum(
              dense, Grid.of(window.shape(), options.connectivity()), placed, cores);
        };
    List<Records> sums =
        execution.run(
            scope -> {
              DeviceMeasureEngine device = new DeviceMeasureEngine(scope);
              return device.fits(window)
                  ? device.sum(dense, grid, block, window, quantities)
                  : inJava.apply(job);
            },
            inJava);
    Part[] parts = new Part[dense.count()];
    Arrays.setAll(parts, object -> new Part(labelOf.applyAsInt(object), sums, object));
    if (ConvexHulls.areWanted(grid, options)) {
      addRowEnds(parts, View.of(dense).crop(block.relativeTo(window)), block, sums.get(0), job);
    }
    List<Part> present = new ArrayList<>();
    for (int object = 0; object < parts.length; object++) {
      if (ExtentSums.size(sums.get(0), object) > 0) {
        present.add(parts[object]);
      }
    }
    return present;
  }

  /** Two parts of one object as one. */
  public Part add(Part first, Part second) {
    List<Records> both = Records.empty(whole, 2);
    first.copyTo(both, 0);
    second.copyTo(both, 1);
    both.forEach(records -> records.merge(0, records, 1));
    Part sum = new Part(first.label, both, 0);
    sum.rows = Arrays.copyOf(first.rows, first.rows.length + second.rows.length);
    System.arraycopy(second.rows, 0, sum.rows, first.rows.length, second.rows.length);
    return sum;
  }

  /** The measurements of whole objects, which are in the order of their labels. */
  public MeasuredObjects finish(List<Part> objects, Job job) {
    List<Records> sums = Records.empty(whole, objects.size());
    for (int object = 0; object < objects.size(); object++) {
      objects.get(object).copyTo(sums, object);
    }
    int[] labels = objects.stream().mapToInt(Part::label).toArray();
    ConvexHulls hulls =
        ConvexHulls.areWanted(grid, options)
            ? new ConvexHulls(rowEnds(objects), ConvexHulls.MAX_ROWS, sums.get(0), options, job)
            : null;
    List<PixelType> types = images.stream().map(BlockSource::type).collect(Collectors.toList());
    return new MeasuredObjects(grid, object -> labels[object], options, sums, types, hulls, job);
  }

  /** In the order of {@link MeasuredObjects}, with the layouts of the whole image. */
  private List<Quantity> quantities(Box window, List<Records> extremes) {
    List<Quantity> all = new ArrayList<>(Collections.singleton(new ExtentSums(grid)));
    for (BlockSource image : images) {
      Records known =
          extremes == null || image.type().isInteger() ? null : extremes.get(all.size());
      all.add(new IntensitySums(grid, image.type(), View.of(image).crop(window), known));
    }
    if (options.shape()) {
      all.add(new ShapeSums(grid));
    }
    return all;
  }

  private static void addRowEnds(
      Part[] parts, BlockSource labels, Box block, Records extents, Job job) {
    int left = (int) block.min(0);
    int[] offsets = new int[parts.length];
    int rows = 0;
    for (int object = 0; object < parts.length; object++) {
      int top = ExtentSums.min(extents, object, 1);
      boolean absent = ExtentSums.size(extents, object) == 0;
      int height = absent ? 0 : ExtentSums.max(extents, object, 1) - top + 1;
      parts[object].rows = new int[3 * height];
      offsets[object] = rows - (top - (int) block.min(1));
      rows += height;
    }
    int[] ends =
        ConvexHulls.scanning(DenseLabels.upTo(parts.length, labels), Grid.of(block.shape(), 0), job)
            .find(0, offsets, rows);
    int at = 0;
    for (int object = 0; object < parts.length; object++) {
      int[] own = parts[object].rows;
      for (int i = 0; i < own.length; i += 3, at += 2) {
        own[i] = ExtentSums.min(extents, object, 1) + i / 3;
        own[i + 1] = ends[at] == 0 ? 0 : ends[at] - left;
        own[i + 2] = ends[at] == 0 ? 0 : ends[at + 1] + left;
      }
    }
  }

  private static ConvexHulls.RowEndFinder rowEnds(List<Part> objects) {
    return (first, offsets, rows) -> {
      int[] ends = new int[2 * rows];
      for (int object = 0; object < offsets.length; object++) {
        int[] own = objects.get(first + object).rows;
        for (int i = 0; i < own.length; i += 3) {
          int at = 2 * (offsets[object] + own[i]);
          ends[at] = Integer.compareUnsigned(own[i + 1], ends[at]) > 0 ? own[i + 1] : ends[at];
          ends[at + 1] = Math.max(own[i + 2], ends[at + 1]);
        }
      }
      return ends;
    };
  }

  /** One object's sums over some blocks. */
  public static final class Part implements Serializable {
    private static final long serialVersionUID = 1;

    private final int label;

    /** Its record of each quantity, one after another. */
    private final int[] words;

    /** For a hull: a y, then the two numbers of a {@link ConvexHulls.RowEndFinder}, and so on. */
    private int[] rows = {};

    private Part(int label, List<Records> sums, int object) {
      this.label = label;
      words = new int[sums.stream().mapToInt(records -> records.layout.stride).sum()];
      int at = 0;
      for (Records records : sums) {
        int stride = records.layout.stride;
        System.arraycopy(records.words(), object * stride, words, at, stride);
        at += stride;
      }
    }

    public int label() {
      return label;
    }

    private void copyTo(List<Records> sums, int object) {
      int at = 0;
      for (Records records : sums) {
        int stride = records.layout.stride;
        System.arraycopy(words, at, records.words(), object * stride, stride);
        at += stride;
      }
    }
  }

  /**
   * For the Java engine: sums a quantity over those pixels of a window that lie in its block, at
   * their true places.
   */
  private static final class Placed implements Quantity {
    private final Quantity quantity;
    private final Box inner;
    private final Box window;

    Placed(Quantity quantity, Box block, Box window) {
      this.quantity = quantity;
      this.window = window;
      inner = block.relativeTo(window);
    }

    @Override
    public RecordLayout layout() {
      return quantity.layout();
    }

    @Override
    public String name() {
      return quantity.name();
    }

    @Override
    public Program program() {
      return quantity.program();
    }

    @Override
    public BlockSource values() {
      return quantity.values();
    }

    @Override
    public void add(LabelRow row, int from, int to, Records sums, int record) {
      int y = row.y;
      int z = row.z;
      int first = (int) Math.max(from, inner.min(0));
      int end = (int) Math.min(to, inner.end(0));
      if (first < end
          && y >= inner.min(1)
          && y < inner.end(1)
          && z >= inner.min(2)
          && z < inner.end(2)) {
        row.x = (int) window.min(0);
        row.y = y + (int) window.min(1);
        row.z = z + (int) window.min(2);
        quantity.add(row, first, end, sums, record);
        row.y = y;
        row.z = z;
      }
    }
  }
}
