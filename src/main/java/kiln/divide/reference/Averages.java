package kiln.divide.reference;

import java.util.function.LongConsumer;
import kiln.core.BlockSource;
import kiln.core.Conversions;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Scratch;
import kiln.core.Shape;

/** Averages a stack of reference images. */
final class Averages {
  private static final int RANGE = 1 << 14;

  private Averages() {}

  /**
   * The mean over slices and frames, for each pixel and channel, in double precision. There is a
   * call after each plane of a stack, while that is cheap to read again.
   */
  static BlockSource overSlicesAndFrames(BlockSource stack, Job job, LongConsumer afterPlane) {
    Shape shape = stack.shape().with(Shape.SLICE, 1).with(Shape.FRAME, 1);
    long images = stack.shape().count() / shape.count();
    if (images == 1) {
      return stack;
    }
    Planes mean = Planes.allocate(shape, PixelType.FLOAT64);
    int length = Planes.planeLength(shape);
    // Plane by plane, in order, so that a virtual stack is read once.
    for (long plane = 0; plane < images * mean.count(); plane++) {
      double[] sums = (double[]) mean.array((int) (plane % mean.count()));
      long first = plane * length;
      long divisor = plane / mean.count() == images - 1 ? images : 1;
      job.forRanges(
          length,
          RANGE,
          () -> {
            Scratch scratch = new Scratch();
            double[] values = new double[RANGE];
            return (start, count) -> {
              Conversions.toDoubles(scratch.read(stack, first + start, count), values, 0);
              for (int i = 0, at = (int) start; i < count; i++, at++) {
                sums[at] = (sums[at] + values[i]) / divisor;
              }
            };
          });
      afterPlane.accept(plane);
    }
    return mean;
  }
}
