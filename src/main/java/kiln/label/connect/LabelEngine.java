package kiln.label.connect;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.label.LabelOptions;
import kiln.label.MeasureOptions;
import kiln.label.grid.Grid;
import kiln.label.grid.Slab;
import kiln.label.measure.MeasuredObjects;

/** Labels one slab at a time. {@link SlabLabelling} joins the slabs and filters the objects. */
@Internal
public interface LabelEngine {
  /** Does some work on the engine that an execution chooses. The work may be started over. */
  static <R> R run(Execution execution, BiFunction<LabelEngine, Job, R> work) {
    return execution.run(
        scope -> work.apply(new DeviceLabelEngine(scope), scope.job()),
        job -> work.apply(inJava(job), job));
  }

  static LabelEngine inJava(Job job) {
    return JavaForest.engine(job);
  }

  /** The scope in which this engine works, or nothing for the Java engine. */
  default Optional<Scope> scope() {
    return Optional.empty();
  }

  /** The most rows of a slab that fit the working memory, whatever the pixels are. */
  long mostRows(Grid grid, PixelType type, LabelOptions options);

  /** Finds the objects of a slab. */
  Forest label(BlockSource image, Slab slab, LabelOptions options);

  /** A slab's objects, in the order of their first pixels. It holds working memory until closed. */
  interface Forest extends AutoCloseable {
    int count();

    /**
     * Two numbers for each object: its unsigned size in pixels, then 1 if it touches the edge of
     * the image and otherwise 0.
     */
    int[] tally();

    /** Prepares to write the labels of some of the slab's rows. */
    Painter painter(int firstRow, int rows);

    /**
     * Measures the objects of a slab that is the whole image. Returns nothing if they should be
     * measured from the finished label image instead.
     *
     * @param finalLabels each object's label, at most {@code highest}, or null to count from 1
     */
    default Optional<MeasuredObjects> measure(
        int[] finalLabels, int highest, List<BlockSource> intensities, MeasureOptions options) {
      return Optional.empty();
    }

    @Override
    void close();
  }

  /** Writes the labels of some rows, on the host. */
  @FunctionalInterface
  interface Painter {
    /**
     * Writes them to a sink of UINT16, INT32 or FLOAT32, from its sample {@code start} on.
     *
     * @param finalLabels each object's label, or null to count from 1
     * @param zeroed whether the arrays behind the sink are known to hold zeros there
     */
    void paint(int[] finalLabels, BlockSink sink, long start, boolean zeroed);
  }
}
