package kiln.register.stack;

import java.util.function.Function;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.View;
import kiln.register.camera.CameraMarks;
import kiln.register.camera.Projection;
import kiln.register.refine.Pyramid;
import kiln.register.refine.Raster;
import kiln.sift.Keypoints;

/**
 * One frame of a stack, ready for alignment: the pyramid of its cleaned projection, and keypoints
 * that are found when they are first asked for. Threads can share it.
 */
final class Frame {
  final Pyramid pyramid;

  /** What the detector looks at, until it has. */
  private BlockSource plane;

  private Keypoints keypoints;
  private Keypoints overviewKeypoints;

  /** Reads a frame of a stack with {@link Shape}'s axes and 1 or 3 colours. */
  Frame(BlockSource stack, int index, PendingMarks marks, Job job) {
    Shape shape = stack.shape().with(Shape.SLICE, 1).with(Shape.FRAME, 1);
    Block pixels = Projection.maximum(stack, index, job);
    Block grey = shape.size(Shape.CHANNEL) == 1 ? pixels : Projection.toGrey(pixels, job);
    CameraMarks camera = marks.get();
    Block cleaned = camera.clean(grey);
    plane =
        cleaned == grey
            ? sourceOf(pixels, shape)
            : sourceOf(inRangeOf(stack.type(), cleaned), shape.with(Shape.CHANNEL, 1));
    pyramid = camera.pyramidOf(camera.withoutDeepShadows(cleaned), job);
  }

  synchronized Keypoints keypoints(Function<BlockSource, Keypoints> detector) {
    if (keypoints == null) {
      keypoints = detector.apply(plane);
      plane = null;
    }
    return keypoints;
  }

  /** The keypoints of the pyramid's overview, in its pixels. */
  synchronized Keypoints overviewKeypoints(Function<BlockSource, Keypoints> detector) {
    if (overviewKeypoints == null) {
      Raster overview = Raster.of(pyramid.overview());
      Shape shape = Shape.of(overview.width, overview.height);
      overviewKeypoints = detector.apply(Planes.wrap(shape, PixelType.FLOAT32, overview.pixels));
    }
    return overviewKeypoints;
  }

  /**
   * Turns a cleaned 8-bit plane back into bytes, so that the detector still uses the range 0 to
   * 255.
   */
  private static Block inRangeOf(PixelType type, Block cleaned) {
    if (type != PixelType.UINT8 || cleaned.type() == type) {
      return cleaned;
    }
    Block bytes = Block.allocate(type, cleaned.length());
    for (int i = 0; i < bytes.length(); i++) {
      bytes.set(i, Math.max(0, Math.min(255, Math.round(cleaned.get(i)))));
    }
    return bytes;
  }

  private static BlockSource sourceOf(Block pixels, Shape shape) {
    Shape array = Shape.of((long) pixels.offset() + pixels.length());
    View all = View.of(Planes.wrap(array, pixels.type(), pixels.array()));
    return View.reshape(all.crop(0, pixels.offset(), pixels.length()), shape);
  }
}
