package kiln.label.connect;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Budget;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.device.Buffer;
import kiln.device.Kernel;
import kiln.device.Launches;
import kiln.device.Scope;
import kiln.label.LabelOptions;
import kiln.label.MeasureOptions;
import kiln.label.grid.GroupLauncher;
import kiln.label.grid.Slab;
import kiln.label.measure.DeviceMeasuring;
import kiln.label.measure.MeasuredObjects;

/**
 * One slab's union-find forest on a device. {@code words.cl} describes its layout and the order of
 * the kernels. Nothing waits for the device until a result is read.
 */
@Internal
public final class DeviceForest implements LabelEngine.Forest {
  /** Nodes and pixels are counted in 31 bits. */
  public static final int MAX_WORDS = (1 << 26) - 1;

  private final Scope scope;
  private final Slab slab;
  private final LabelOptions options;
  private final Foreground foreground;
  private final ForestKernels kernels;
  private final int[] grid;
  private final int words;
  private final int group;
  private final int blocks;
  private Buffer mask;
  private Buffer parents;
  private Buffer rootsBefore;
  private int count = -1;

  /**
   * An empty forest. {@link #build} fills it from pixels of the given type, and {@link
   * #buildFromMask} from a mask.
   */
  public DeviceForest(Scope outer, Slab slab, LabelOptions options, PixelType type) {
    this.slab = slab;
    this.options = options;
    foreground = new Foreground(options, type);
    kernels = ForestKernels.of(outer, slab.grid, options, type);
    grid = new int[] {slab.grid.width, slab.grid.height, slab.grid.depth, slab.grid.wordsPerRow()};
    words = slab.rows() * slab.grid.wordsPerRow();
    group = kernels.group;
    blocks = Launches.groups(words, ForestKernels.RANK_WORDS * group);
    scope = outer.nested();
  }

  /** The scope for memory that must live as long as this forest. */
  Scope scope() {
    return scope;
  }

  /** Queues labelling the slab's pixels. */
  public void build(Buffer image) {
    mask = allocate(options.byValue() ? 2L * words : words);
    if (!kernels.packsInTiles) {
      kernels
          .packing(scope)
          .run("pack", groups(words), group, k -> withRange(k.arg(image).arg(grid)).arg(mask));
    }
    merge(kernels.packsInTiles ? image : null);
  }

  /** Queues labelling a mask that the host has packed. */
  void buildFromMask(Buffer packed) {
    mask = packed;
    merge(null);
  }

  @Override
  public int count() {
    if (count < 0) {
      count = read(rootsBefore, blocks, 1)[0];
    }
    return count;
  }

  @Override
  public int[] tally() {
    try (Scope work = scope.nested()) {
      Buffer tallies = work.allocate(2L * Integer.BYTES * count());
      work.fill(tallies, 0);
      kernels
          .tallying(scope)
          .run(
              "tally",
              Launches.groups(words, ForestKernels.TALLY_WORDS * group),
              group,
              k -> withForest(k).arg(slab.edges()).arg(tallies));
      return read(tallies, 0, Math.multiplyExact(2, count()));
    }
  }

  @Override
  public LabelEngine.Painter painter(int firstRow, int rows) {
    int first = firstRow * slab.grid.wordsPerRow();
    int length = rows * slab.grid.wordsPerRow();
    int lists = groups(length);
    try (Scope work = scope.nested()) {
      Buffer runList =
          work.allocate((long) length * ForestKernels.runsPerWord(options) * Long.BYTES);
      Buffer listIndex = work.allocate((2L * lists + 1) * Integer.BYTES);
      work.fill(listIndex, 0);
      kernels
          .painting(scope)
          .run(
              "listRuns",
              lists,
              group,
              k -> withForest(k).arg(first).arg(first + length).arg(listIndex).arg(runList));
      int[] found = read(listIndex, 0, 2 * lists + 1);
      int ints = Math.multiplyExact(2, found[2 * lists]);
      if (rows > 1 && (long) ints * Integer.BYTES > Budget.spareHeap() / 2) {
        return inHalves(firstRow, rows);
      }
      IntPages pages =
          new IntPages(ints, to -> scope.transfers().download(runList, 0, to, 0, ints));
      return new RunListPainter(slab.grid, length, group, found, pages, scope.job().quiet());
    }
  }

  /** A painter for rows whose list of runs would crowd the heap. */
  private LabelEngine.Painter inHalves(int firstRow, int rows) {
    int half = rows / 2;
    return (finalLabels, sink, start, zeroed) -> {
      painter(firstRow, half).paint(finalLabels, sink, start, zeroed);
      long middle = start + (long) half * slab.grid.width;
      painter(firstRow + half, rows - half).paint(finalLabels, sink, middle, zeroed);
    };
  }

  @Override
  public Optional<MeasuredObjects> measure(
      int[] finalLabels,
      int highest,
      List<BlockSource> intensities,
      MeasureOptions measureOptions) {
    return DeviceMeasuring.inOnePiece(
        scope,
        slab.grid.shape(),
        highest,
        labels -> paint(finalLabels, labels.buffer(), labels.type()),
        object -> object + 1,
        intensities,
        measureOptions);
  }

  /**
   * Queues writing the labels to device memory, as UINT16, INT32 or FLOAT32.
   *
   * @param finalLabels each object's label, or null to count from 1
   */
  public void paint(int[] finalLabels, Buffer labels, PixelType type) {
    Buffer table =
        finalLabels == null ? null : scope.bufferOf(Block.wrap(PixelType.INT32, finalLabels));
    // The constants AS_UINT16, AS_INT32 and AS_FLOAT32 of paint.cl.
    int code = type == PixelType.UINT16 ? 0 : type == PixelType.INT32 ? 1 : 2;
    kernels
        .painting(scope)
        .run("paint", groups(words), group, k -> withForest(k).arg(table).arg(code).arg(labels));
  }

  @Override
  public void close() {
    scope.close();
  }

  /** Queues joining the runs and numbering the roots. With no image, the mask must be ready. */
  private void merge(Buffer image) {
    parents =
        allocate((long) words * Math.min(ForestKernels.runsPerWord(options), slab.grid.width));
    Buffer tileRoots = allocate(words);
    UnaryOperator<Kernel> shared =
        k -> k.arg(mask).arg(image).arg(grid).arg(slab.grid.axes).arg(parents);
    GroupLauncher merging = kernels.merging(scope);
    long tiles = kernels.tiles(slab.grid);
    merging.run("mergeTiles", tiles, group, k -> withRange(shared.apply(k)).arg(tileRoots));
    merging.run("mergeSeams", tiles, kernels.seamGroup, shared);
    Buffer counts = allocate(blocks);
    rootsBefore = allocate(blocks + 1);
    GroupLauncher ranking = kernels.ranking(scope);
    ranking.run(
        "rankRoots", blocks, group, k -> k.arg(tileRoots).arg(words).arg(parents).arg(counts));
    ranking.uncut("sumRanks").arg(counts).arg(blocks).arg(rootsBefore).run(group, group);
  }

  private Kernel withRange(Kernel kernel) {
    return kernel.arg(foreground.lowKey).arg(foreground.highKey);
  }

  /** Sets the arguments with which a kernel reads the finished forest. */
  private Kernel withForest(Kernel kernel) {
    return kernel.arg(mask).arg(grid).arg(parents).arg(rootsBefore);
  }

  private int groups(int items) {
    return Launches.groups(items, group);
  }

  private Buffer allocate(long ints) {
    return scope.allocate(ints * Integer.BYTES);
  }

  private int[] read(Buffer buffer, int at, int ints) {
    return scope.transfers().download(buffer, at, PixelType.INT32, ints).ints();
  }
}
