package kiln.register;

import java.util.Arrays;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Imgs;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.core.View;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.register.stack.StackAligner;
import kiln.register.warp.JavaWarp;
import kiln.register.warp.OpenClWarp;
import kiln.register.warp.Overlap;
import kiln.register.warp.Rectangles;
import kiln.register.warp.SliceShift;
import kiln.register.warp.WarpEngine;
import kiln.register.warp.WarpPlan;
import kiln.sift.Keypoints;
import kiln.sift.Matches;
import kiln.sift.Sift;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.RealType;

/**
 * Finds transforms between images, and applies them.
 *
 * <pre>{@code
 * Alignment drift = Registration.align(movie, AlignOptions.defaults(), Execution.auto());
 * Img<T> steady = Registration.warp(movie, drift, Interpolation.LINEAR, Execution.auto());
 * }</pre>
 *
 * <p>An interval's minimum is the origin. A stack's planes lie along its last axis that is longer
 * than 1. Any number of threads can call these methods, and on one device the same input gives the
 * same result, whatever the memory cap.
 */
public final class Registration {
  private Registration() {}

  /** Detects, matches and fits. Each image is width x height, or width x height x 3 for colour. */
  public static Correspondence match(
      RandomAccessibleInterval<? extends RealType<?>> input,
      RandomAccessibleInterval<? extends RealType<?>> target,
      MatchOptions options,
      Execution execution) {
    return match(Imgs.source(input), Imgs.source(target), options, execution);
  }

  @Internal
  public static Correspondence match(
      BlockSource input, BlockSource target, MatchOptions options, Execution execution) {
    return Sift.run(
        options.detector(),
        execution,
        (workspace, job) -> {
          Keypoints from = workspace.detect(input, job.step(0, 2));
          Keypoints to = workspace.detect(target, job.step(1, 2));
          Matches matches = workspace.match(from, to, options.ratio());
          return new Correspondence(from, to, matches, options, job.quiet());
        });
  }

  /** Fits the options' model, with their tolerance, to matches that {@link Sift} made. */
  public static Correspondence fit(
      Keypoints input, Keypoints target, Matches matches, MatchOptions options) {
    return new Correspondence(input, target, matches, options, Job.unwatched());
  }

  /**
   * Aligns the planes of a stack, which is read a few planes at a time. If it has axes between y
   * and its last, the maximum projections over those are aligned. A plane that cannot be aligned is
   * no error: see {@link Alignment#failed}.
   */
  public static Alignment align(
      RandomAccessibleInterval<? extends RealType<?>> stack,
      AlignOptions options,
      Execution execution) {
    BlockSource source = Imgs.source(stack);
    Shape shape = source.shape();
    if (options.channels()) {
      long[] sizes = new long[Shape.FRAME + 1];
      Arrays.setAll(sizes, shape::size);
      return align(View.reshape(source, Shape.of(sizes)), options, execution);
    }
    UsageException.require(
        !options.z() || shape.rank() == 4 || shape.rank() == 5 && shape.size(Shape.CHANNEL) == 1,
        "Aligning along z takes an image with the axes x, y, z and time, not one of "
            + shape
            + ".");
    long frames = Alignment.planeCount(shape);
    long slices = shape.count() / shape.stride(Shape.CHANNEL) / frames;
    Shape axes = Shape.of(shape.size(Shape.X), shape.size(Shape.Y), 1, slices, frames);
    return align(View.reshape(source, axes), options, execution);
  }

  /**
   * Aligns a stack with {@link Shape}'s axes: its frames, which have one channel or three colours,
   * or the channels of its first frame.
   */
  @Internal
  public static Alignment align(BlockSource stack, AlignOptions options, Execution execution) {
    Alignment alignment = StackAligner.align(stack, options, execution);
    if (!options.crop()) {
      return alignment;
    }
    return SliceShift.cropped(alignment, stack.shape().size(Shape.SLICE))
        .orElseThrow(
            () ->
                new KilnException(
                    "The aligned stacks have no slice in common, so 'crop' leaves nothing."))
        .withRegion(Overlap.of(alignment.transforms(), Rectangles.planeOf(stack.shape())));
  }

  /**
   * Moves every plane of an image by its transform, or by the only one, into a new image. What no
   * input pixel covers is 0. Integers are rounded half to even, and saturate.
   */
  public static <T extends RealType<T>> Img<T> warp(
      RandomAccessibleInterval<T> image,
      Alignment alignment,
      Interpolation interpolation,
      Execution execution) {
    BlockSource input = SliceShift.of(Imgs.source(image), alignment, interpolation);
    WarpPlan plan = new WarpPlan(input.shape(), alignment, interpolation);
    Planes result = Planes.allocate(plan.output, Imgs.exactTypeOf(image));
    warp(plan, input, result, execution);
    return Imgs.wrap(result, image.getType());
  }

  /**
   * Warps an image on the device into a new one that belongs to the scope. Interpolating 32-bit
   * integers or doubles takes a device with fp64. For a shift along z the image visits the host.
   */
  public static DeviceImage warp(
      Scope scope, DeviceImage image, Alignment alignment, Interpolation interpolation) {
    if (!alignment.changesSlices()) {
      return warpPlanes(scope, image, alignment, interpolation);
    }
    try (DeviceImage shifted =
        scope.upload(SliceShift.of(scope.download(image), alignment, interpolation))) {
      return warpPlanes(scope, shifted, alignment, interpolation);
    }
  }

  private static DeviceImage warpPlanes(
      Scope scope, DeviceImage image, Alignment alignment, Interpolation interpolation) {
    return new OpenClWarp(scope).warp(new WarpPlan(image.shape(), alignment, interpolation), image);
  }

  @Internal
  public static void warp(
      BlockSource image,
      Alignment alignment,
      Interpolation interpolation,
      BlockSink.Factory result,
      Execution execution) {
    BlockSource input = SliceShift.of(image, alignment, interpolation);
    WarpPlan plan = new WarpPlan(input.shape(), alignment, interpolation);
    warp(plan, input, result.create(plan.output, input.type()), execution);
  }

  private static void warp(
      WarpPlan plan, BlockSource input, BlockSink output, Execution execution) {
    ColdAlignment.choose(execution, plan, input.type())
        .requiring(traits -> OpenClWarp.supports(traits, input.type(), plan.interpolation))
        .run(
            scope -> run(new OpenClWarp(scope), plan, input, output),
            job -> run(new JavaWarp(job), plan, input, output));
  }

  private static Void run(WarpEngine engine, WarpPlan plan, BlockSource input, BlockSink output) {
    engine.warp(plan, input, output);
    return null;
  }
}
