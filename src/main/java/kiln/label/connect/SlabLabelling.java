package kiln.label.connect;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.label.LabelOptions;
import kiln.label.MeasureOptions;
import kiln.label.grid.Grid;
import kiln.label.grid.Slab;
import kiln.label.measure.MeasuredObjects;

/**
 * Labels one plane or volume on either engine: first {@link #count}, then {@link #paint}. An image
 * that does not fit the working memory is labelled slab by slab, twice: once to join the slabs'
 * objects, and once to write their final labels.
 */
@Internal
public final class SlabLabelling implements AutoCloseable {
  private final LabelEngine engine;
  private final BlockSource image;
  private final LabelOptions options;
  private final Job job;
  private final Grid grid;
  private final List<Slab> slabs;

  /**
   * Each slab's first provisional label in the {@link Equivalences}, and then their total number.
   */
  private final int[] firstProvisional;

  /** The forest of an image that is a single slab, else null. */
  private LabelEngine.Forest onlyForest;

  private LabelEngine.Painter painter;

  /** The final label for each provisional one, or null if a single slab keeps all its objects. */
  private int[] finalLabels;

  private int kept;

  public SlabLabelling(LabelEngine engine, BlockSource image, LabelOptions options, Job job) {
    this.engine = engine;
    this.image = image;
    this.options = options;
    this.job = job;
    grid = Grid.of(image.shape(), options.connectivity());
    slabs = Slab.cut(grid, engine.mostRows(grid, image.type(), options));
    firstProvisional = new int[slabs.size() + 1];
  }

  /** Labels an image that is on a device already, and small enough for one {@link DeviceForest}. */
  public SlabLabelling(Scope scope, DeviceImage resident, LabelOptions options, Job job) {
    engine = null;
    image = null;
    this.options = options;
    this.job = job;
    grid = Grid.of(resident.shape(), options.connectivity());
    slabs = Collections.singletonList(Slab.all(grid));
    firstProvisional = null;
    DeviceForest forest = new DeviceForest(scope, slabs.get(0), options, resident.type());
    try {
      forest.build(resident.buffer());
    } catch (RuntimeException | Error e) {
      forest.close();
      throw e;
    }
    onlyForest = forest;
  }

  public Grid grid() {
    return grid;
  }

  /** Finds the objects, and returns how many are kept. Call it once. */
  public int count() {
    Equivalences equivalences = new Equivalences(options);
    if (slabs.size() == 1) {
      onlyForest = onlyForest != null ? onlyForest : engine.label(image, slabs.get(0), options);
      job.progress(0.5);
      if (!options.filters()) {
        return onlyForest.count();
      }
      equivalences.add(onlyForest);
    } else {
      SlabJoiner joiner = new SlabJoiner(image, grid, options, equivalences, job);
      for (int i = 0; i < slabs.size(); i++) {
        try (LabelEngine.Forest forest = engine.label(image, slabs.get(i), options)) {
          equivalences.add(forest);
          joiner.add(slabs.get(i), forest, firstProvisional[i]);
        }
        firstProvisional[i + 1] = equivalences.size();
        job.progress(0.5 * (i + 1) / slabs.size());
      }
    }
    finalLabels = equivalences.finalLabels();
    kept = equivalences.kept();
    return kept;
  }

  /** Measures the objects that are kept, if the engine can do so without the label image. */
  public Optional<MeasuredObjects> measure(
      List<BlockSource> intensities, MeasureOptions measureOptions) {
    return onlyForest == null
        ? Optional.empty()
        : onlyForest.measure(
            finalLabels,
            finalLabels == null ? onlyForest.count() : kept,
            intensities,
            measureOptions);
  }

  /** Does the part of {@link #paint} that needs no sink, so that it can overlap allocating one. */
  public void prepare() {
    if (onlyForest != null && painter == null) {
      painter = onlyForest.painter(0, slabs.get(0).rows());
    }
  }

  /**
   * Writes the labels to a sink of UINT16, INT32 or FLOAT32 that can hold them.
   *
   * @param zeroed whether the arrays behind the sink are known to hold zeros
   */
  public void paint(BlockSink sink, boolean zeroed) {
    if (onlyForest != null) {
      prepare();
      painter.paint(finalLabels, sink, 0, zeroed);
      job.progress(1);
      return;
    }
    for (int i = 0; i < slabs.size(); i++) {
      Slab slab = slabs.get(i);
      int[] own = Arrays.copyOfRange(finalLabels, firstProvisional[i], firstProvisional[i + 1]);
      try (LabelEngine.Forest forest = engine.label(image, slab, options)) {
        if (forest.count() != own.length) {
          throw new KilnException("The image changed while it was being labelled.");
        }
        forest.painter(0, slab.rows()).paint(own, sink, slab.start(0), zeroed);
      }
      job.progress(0.5 + 0.5 * (i + 1) / slabs.size());
    }
  }

  /**
   * As {@link #paint} into zeros, but a file is left for later if the heap holds all the runs,
   * which then outlast {@link #close}.
   */
  public PendingLabels paintLater(BlockSink sink) {
    prepare();
    boolean inJava = onlyForest instanceof JavaForest;
    if (!sink.isSerial() || !inJava && !(painter instanceof RunListPainter)) {
      paint(sink, true);
      return PendingLabels.none();
    }
    return new PendingLabels(
        () -> paint(sink, true),
        inJava ? Blocks.source(sink.shape(), sink.type(), this::paintRows) : null);
  }

  private void paintRows(long start, Block rows) {
    Shape shape = Shape.of(rows.offset() + rows.length());
    onlyForest
        .painter((int) (start / grid.width), rows.length() / grid.width)
        .paint(finalLabels, Planes.wrap(shape, rows.type(), rows.array()), rows.offset(), false);
  }

  @Override
  public void close() {
    if (onlyForest != null) {
      onlyForest.close();
    }
  }
}
