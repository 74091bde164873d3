package kiln.command.cluster;

import java.util.List;
import java.util.function.ToDoubleFunction;
import kiln.command.run.ImageOutput;
import kiln.core.Internal;
import kiln.label.Measurements;
import kiln.label.hyperstack.ChannelFrame;
import kiln.threshold.Parts;

/** Machines that do one command's {@link BlockWork}. */
@Internal
public interface Cluster {
  /** Creates and fills the result of a division. */
  void divide(ImageOutput result);

  /** The blocks of one channel and frame of the input, for finding its threshold. */
  Parts parts(ChannelFrame site);

  /** Creates and fills the label image, and returns each channel and frame's number of objects. */
  int[] label(ImageOutput labels, ToDoubleFunction<ChannelFrame> thresholds);

  /** Measures each channel and frame of what {@link #label} wrote, or else of the input. */
  List<Measurements> measure();
}
