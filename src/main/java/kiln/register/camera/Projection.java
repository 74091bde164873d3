package kiln.register.camera;

import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Scratch;
import kiln.core.Shape;

/**
 * Reads a frame of a stack, which has {@link Shape}'s axes and 1 or 3 colours, as a single plane.
 */
@Internal
public final class Projection {
  private static final int TASK_PIXELS = 1 << 16;

  private Projection() {}

  /** The maximum over a frame's slices, ignoring NaNs. A single slice in memory is not copied. */
  public static Block maximum(BlockSource stack, int index, Job job) {
    return maximum(stack, index, new Scratch(), job);
  }

  private static Block maximum(BlockSource stack, int index, Scratch scratch, Job job) {
    Shape shape = stack.shape();
    int length = Planes.planeLength(Shape.of(shape.stride(Shape.SLICE)));
    long start = index * shape.stride(Shape.FRAME);
    if (shape.size(Shape.SLICE) == 1) {
      return scratch.read(stack, start, length);
    }
    Block maximum = Block.allocate(stack.type(), length);
    stack.read(start, maximum);
    for (long z = 1; z < shape.size(Shape.SLICE); z++) {
      Block slice = scratch.read(stack, start + z * length, length);
      job.forRanges(
          length,
          TASK_PIXELS,
          () ->
              (first, count) -> {
                for (int i = (int) first; i < first + count; i++) {
                  double value = slice.get(i);
                  double highest = maximum.get(i);
                  maximum.set(i, value > highest || Double.isNaN(highest) ? value : highest);
                }
              });
    }
    return maximum;
  }

  /** A frame's maximum projection in grey. */
  static Block grey(BlockSource stack, int index, Job job) {
    return grey(stack, index, new Scratch(), job);
  }

  /** As above, but the result may lie in the scratch space. */
  public static Block grey(BlockSource stack, int index, Scratch scratch, Job job) {
    Block pixels = maximum(stack, index, scratch, job);
    return stack.shape().size(Shape.CHANNEL) == 1 ? pixels : toGrey(pixels, job);
  }

  /** Converts three colour planes to one of grey floats. */
  public static Block toGrey(Block colours, Job job) {
    int length = colours.length() / 3;
    float[] grey = new float[length];
    job.forRanges(
        length,
        TASK_PIXELS,
        () ->
            (first, count) -> {
              for (int i = (int) first; i < first + count; i++) {
                double redAndGreen = 0.299 * colours.get(i) + 0.587 * colours.get(length + i);
                grey[i] = (float) (redAndGreen + 0.114 * colours.get(2 * length + i));
              }
            });
    return Block.wrap(PixelType.FLOAT32, grey);
  }
}
