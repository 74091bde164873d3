package kiln.segment.method;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Job;
import kiln.core.ScratchImages;
import kiln.core.View;
import kiln.segment.SegmentOptions;
import kiln.segment.distance.DistanceTransform;
import kiln.segment.filter.JavaFilters;
import kiln.segment.watershed.Flooding;
import kiln.segment.watershed.JavaWatershed;

/** Segments an image of any size on the Java engine, with scratch images between the steps. */
final class JavaSegmenter extends Segmenter<View> {
  private final ScratchImages scratch;
  private final Job quiet;

  JavaSegmenter(BlockSource image, SegmentOptions options, ScratchImages scratch, Job job) {
    super(new JavaFilters(scratch, job), View.of(image), options, job);
    this.scratch = scratch;
    quiet = job.quiet();
  }

  @Override
  void clear(View basins) {
    Blocks.Access zeros =
        (start, block) ->
            Arrays.fill(block.ints(), block.offset(), block.offset() + block.length(), 0);
    Blocks.copy(Blocks.source(basins.shape(), basins.type(), zeros), basins, quiet);
  }

  @Override
  void distances(View mask, double[] spacing, View into, View basins) {
    DistanceTransform.distancesWithin(diameter(), mask, spacing, into, lending(basins), quiet);
  }

  @Override
  void flood(View mask, View relief, Flooding flooding, View basins) {
    JavaWatershed.flood(mask, relief, null, flooding, basins, lending(basins), quiet);
  }

  /** Scratch images, of which the first that can be is the image for the basins. */
  private ScratchImages lending(View basins) {
    AtomicBoolean lent = new AtomicBoolean();
    return (shape, type) ->
        type == basins.type() && !lent.getAndSet(true)
            ? View.reshape(basins, shape)
            : scratch.create(shape, type);
  }
}
