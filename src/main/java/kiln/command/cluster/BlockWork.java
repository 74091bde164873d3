package kiln.command.cluster;

import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.Samples;
import kiln.device.Execution;
import kiln.label.LabelOptions;
import kiln.label.MeasureOptions;
import kiln.label.hyperstack.ChannelFrame;

/** What a command's keys ask of each block. Whatever does not apply to the command is null. */
@Internal
public final class BlockWork {
  private Samples result;
  private Divider divider;
  private BlockSource input;
  private Function<ChannelFrame, List<BlockSource>> intensities;
  private MeasureOptions measureOptions;
  private DoubleFunction<LabelOptions> labelOptions;

  private BlockWork() {}

  /** Work that makes each box of a result from the same box of the input. */
  public static BlockWork dividing(Samples result, Divider divider) {
    BlockWork work = new BlockWork();
    work.result = result;
    work.divider = divider;
    return work;
  }

  /** Work that measures a label image, and the intensity images of each channel and frame. */
  public static BlockWork measuring(
      BlockSource input,
      Function<ChannelFrame, List<BlockSource>> intensities,
      MeasureOptions options) {
    BlockWork work = new BlockWork();
    work.input = input;
    work.intensities = intensities;
    work.measureOptions = options;
    return work;
  }

  /**
   * This measuring for an input that is to be labelled first, given the options for a threshold.
   */
  public BlockWork labelling(DoubleFunction<LabelOptions> options) {
    BlockWork work = measuring(input, intensities, measureOptions);
    work.labelOptions = options;
    return work;
  }

  /** The shape and type of a division's result. */
  public Samples result() {
    return result;
  }

  public Divider divider() {
    return divider;
  }

  /** The image to label, or the labels to measure. */
  public BlockSource input() {
    return input;
  }

  public List<BlockSource> intensities(ChannelFrame site) {
    return intensities.apply(site);
  }

  public MeasureOptions measureOptions() {
    return measureOptions;
  }

  public LabelOptions labelOptions(double threshold) {
    return labelOptions.apply(threshold);
  }

  /** Divides one box of the input into a sink of that box's size. */
  @FunctionalInterface
  public interface Divider {
    void divide(Box box, BlockSink result, Execution execution);
  }
}
