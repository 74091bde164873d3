package kiln.divide;

import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Box;
import kiln.core.Imgs;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.View;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.divide.engine.DivisionPlan;
import kiln.divide.engine.JavaDivision;
import kiln.divide.engine.Operands;
import kiln.divide.engine.ResidentDivision;
import kiln.divide.engine.StreamedDivision;
import kiln.divide.engine.TableDivider;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.RealType;

/**
 * Divides images. Each pixel is {@code (a * scale) / b} in double precision, rounded and saturated
 * to the result's type, with the same bytes on every device. NaN becomes 0 in an integer result.
 * For host images, the execution's monitor gets a notice when that happens or a pixel saturates.
 *
 * <p>The divisor is repeated along each axis where its size is 1. Intervals are matched by size,
 * not position, so a view divides any part of an image. A result's type is one of {@link
 * PixelType}'s six. Sizes that do not fit, or another type, give a {@link kiln.core.KilnException}.
 */
public final class Division {
  /** Below this many pixels, the Java engine is done before a device has started. */
  private static final long WORTH_A_DEVICE = 1 << 25;

  /** The bytes of the largest repeated divisor that is copied in case the result holds it. */
  private static final long MOST_COPIED = 256L << 20;

  private Division() {}

  /** {@code scale * a / b} as a new image of {@code a}'s type. */
  public static <T extends RealType<T>> Img<T> divide(
      RandomAccessibleInterval<T> a,
      RandomAccessibleInterval<? extends RealType<?>> b,
      DivideOptions options,
      Execution execution) {
    BlockSource dividend = Imgs.source(a);
    Planes result = Planes.allocate(dividend.shape(), Imgs.exactTypeOf(a));
    divide(dividend, Imgs.source(b), result, options, execution);
    return Imgs.wrap(result, a.getType());
  }

  /**
   * {@code scale * a / b} into an image of {@code a}'s size. The result may be either input, pixel
   * for pixel. It may also hold a repeated divisor of up to 256 MiB, as when a stack is divided in
   * place by its first plane. It must not share pixels with an input in any other way.
   */
  public static void divide(
      RandomAccessibleInterval<? extends RealType<?>> a,
      RandomAccessibleInterval<? extends RealType<?>> b,
      RandomAccessibleInterval<? extends RealType<?>> result,
      DivideOptions options,
      Execution execution) {
    BlockSource dividend = Imgs.source(a);
    BlockSource divisor = Imgs.source(b);
    long count = divisor.shape().count();
    if (count < dividend.shape().count() && count * divisor.type().bytes() <= MOST_COPIED) {
      Planes copy = Planes.allocate(divisor.shape(), divisor.type());
      Blocks.copy(divisor, copy, Job.unwatched());
      divisor = copy;
    }
    divide(dividend, divisor, Imgs.exactSink(result), options, execution);
  }

  /** {@code scale / b} into an image of {@code b}'s size, which may be {@code b} itself. */
  public static void reciprocal(
      RandomAccessibleInterval<? extends RealType<?>> b,
      RandomAccessibleInterval<? extends RealType<?>> result,
      DivideOptions options,
      Execution execution) {
    divide(null, Imgs.source(b), Imgs.exactSink(result), options, execution);
  }

  /**
   * {@code scale * a / b} on the device, into an input or an image from {@link Scope#create}. It
   * may return before the device has finished; the scope's later work waits for it.
   */
  public static void divide(
      Scope scope, DeviceImage a, DeviceImage b, DeviceImage result, DivideOptions options) {
    ResidentDivision.divide(scope, DivisionPlan.of(a, b, result, options), a, b, null, result);
  }

  /** {@code scale / b} on the device, likewise. */
  public static void reciprocal(
      Scope scope, DeviceImage b, DeviceImage result, DivideOptions options) {
    divide(scope, null, b, result, options);
  }

  /** Divides sources. With a null {@code a} it is the reciprocal. */
  @Internal
  public static void divide(
      BlockSource a, BlockSource b, BlockSink result, DivideOptions options, Execution execution) {
    run(DivisionPlan.of(a, b, result, options), new Operands(a, b, null, result), execution);
  }

  /** A divisor repeated to fill a dividend's shape. */
  @Internal
  public static BlockSource repeated(BlockSource divisor, Shape dividend) {
    DivisionPlan.checkRepeats("divisor", divisor.shape(), dividend);
    return View.of(divisor).repeatTo(dividend);
  }

  /** The part of a divisor for a box of the dividend. Axes of size 1 are still to be repeated. */
  @Internal
  public static View partFor(Box box, BlockSource divisor) {
    View part = View.of(divisor);
    for (int axis = 0; axis < box.rank(); axis++) {
      part =
          divisor.shape().size(axis) == 1 ? part : part.crop(axis, box.min(axis), box.size(axis));
    }
    return part;
  }

  /** Divides host images on the engine that suits the plan. */
  static void run(DivisionPlan plan, Operands images, Execution execution) {
    images.result.prepare();
    // With its table, the Java engine divides in less time than the copies to and from a device.
    boolean quick = plan.shape.count() < WORTH_A_DEVICE || TableDivider.takes(plan);
    // It also keeps up with a file, so a device would only add its start and the copies.
    quick |= images.isStreamed();
    execution
        .unlessJavaIsQuicker(quick)
        .requiring(plan::isExactOn)
        .run(
            scope -> {
              StreamedDivision.divide(scope, plan, images).report(scope.job(), plan);
              return null;
            },
            job -> {
              JavaDivision.run(job, plan, images).report(job, plan);
              return null;
            });
  }
}
