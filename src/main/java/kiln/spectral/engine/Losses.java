package kiln.spectral.engine;

import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.Blocks;
import kiln.core.Job;
import kiln.core.PixelType;

/** Tells the user when a plan's own arithmetic may have left results without a value. */
final class Losses {
  private Losses() {}

  /**
   * Writes a plan's planes, and notes how many are not finite, if the plan has {@link Plan#losses}.
   *
   * @param unbalanced the pixels whose lack of a value {@link Plan#warn} has explained
   * @param pass writes the planes to the sink that it is given
   */
  static void write(
      Plan plan, long unbalanced, BlockSink planes, Job job, Consumer<BlockSink> pass) {
    if (plan.losses().isEmpty()) {
      pass.accept(planes);
      return;
    }
    LongAdder lost = new LongAdder();
    pass.accept(Blocks.mapInto(planes, PixelType.FLOAT32, (from, to) -> lost.add(copy(from, to))));
    // An unbalanced pixel loses all its results, unless the bands stand by themselves.
    boolean byBand = plan.projection == null && plan.step == null;
    if (lost.sum() > unbalanced * (byBand ? 1 : plan.planes())) {
      job.notice(
          (lost.sum() + " of the " + planes.shape().count() + " results are NaN or infinite. ")
              + ("Their pixels lack a value in some kept band" + plan.losses() + "."));
    }
  }

  /** Returns the number of samples that are not finite. */
  private static int copy(Block from, Block to) {
    float[] values = from.floats();
    System.arraycopy(values, from.offset(), to.floats(), to.offset(), from.length());
    int lost = 0;
    for (int i = from.offset(), end = i + from.length(); i < end; i++) {
      lost += Float.isFinite(values[i]) ? 0 : 1;
    }
    return lost;
  }
}
