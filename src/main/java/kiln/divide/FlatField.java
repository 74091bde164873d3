package kiln.divide;

import java.util.Arrays;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Box;
import kiln.core.Imgs;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Samples;
import kiln.core.Shape;
import kiln.core.View;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.divide.engine.DivisionPlan;
import kiln.divide.engine.Operands;
import kiln.divide.engine.ResidentDivision;
import kiln.divide.reference.FlatStatistics;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.type.numeric.RealType;

/**
 * A flat-field correction, prepared once for any number of images: {@code (input - dark) * mean /
 * (flat - dark)}, in double precision, rounded as {@link Division} does. The mean is that of the
 * finite values of {@code flat - dark} in each x-y plane. The references are repeated along each
 * axis where their size is 1. It holds copies of them, and is immutable.
 */
public final class FlatField {
  /** The flat image, minus the dark one if it holds the dark signal. */
  private final Planes divisors;

  private final Planes dark;
  private final double[] means;
  private final FlatStatistics statistics;

  private FlatField(Planes divisors, Planes dark, double[] means, FlatStatistics statistics) {
    this.divisors = divisors;
    this.dark = dark;
    this.means = means;
    this.statistics = statistics;
  }

  /** A correction with no dark image. */
  public static FlatField of(RandomAccessibleInterval<? extends RealType<?>> flat) {
    return of(Imgs.source(flat), null, Job.unwatched());
  }

  /** A correction with a dark image. Along each axis the two have one size, or one has size 1. */
  public static FlatField of(
      RandomAccessibleInterval<? extends RealType<?>> flat,
      RandomAccessibleInterval<? extends RealType<?>> dark) {
    return of(Imgs.source(flat), Imgs.source(dark), Job.unwatched());
  }

  /** A correction from sources. {@code dark} may be null. */
  @Internal
  public static FlatField of(BlockSource flat, BlockSource dark, Job job) {
    return of(flat, dark, true, job);
  }

  /** The same, for a flat that holds the dark signal or is already free of it. */
  @Internal
  public static FlatField of(BlockSource flat, BlockSource dark, boolean flatHasDark, Job job) {
    Shape shape = dark == null ? flat.shape() : commonShape(flat.shape(), dark.shape());
    // Integers take half the memory, which every plane of the input has to read.
    boolean narrow = flat.type().bytes() <= 2 && (dark == null || dark.type().bytes() <= 2);
    PixelType type = narrow ? PixelType.INT32 : PixelType.FLOAT64;
    Planes divisors = copy(flat, shape, type, job);
    Planes offsets = dark == null ? null : copy(dark, shape, type, job);
    FlatStatistics statistics = new FlatStatistics(divisors.count());
    job.forEach(
        divisors.count(),
        piece -> {
          int plane = (int) piece;
          Block subtracted = offsets == null ? null : Block.wrap(type, offsets.array(plane));
          statistics.add(plane, Block.wrap(type, divisors.array(plane)), subtracted, flatHasDark);
        });
    return new FlatField(divisors, offsets, statistics.means(), statistics);
  }

  /**
   * A correction whose flat image is already free of the dark signal, as BaSiC's is: {@code (input
   * - dark) * mean / flat}.
   */
  public static FlatField ofDarkFree(
      RandomAccessibleInterval<? extends RealType<?>> flat,
      RandomAccessibleInterval<? extends RealType<?>> dark) {
    return of(Imgs.source(flat), Imgs.source(dark), false, Job.unwatched());
  }

  /** The means of the references, and the counts of their unusable pixels. */
  @Internal
  public FlatStatistics survey() {
    return statistics;
  }

  /** The size of the references. */
  @Internal
  public Shape shape() {
    return divisors.shape();
  }

  /** This correction with the same divisors, for images from which nothing is to be subtracted. */
  @Internal
  public FlatField withoutDark() {
    return new FlatField(divisors, null, means, statistics);
  }

  /** This correction for a box of the images, with the means of the whole references. */
  @Internal
  public FlatField within(Box box) {
    Job job = Job.unwatched();
    View light = Division.partFor(box, divisors);
    Shape size = light.shape();
    Shape planes = means.length == 1 ? Shape.SAMPLE : shape().with(Shape.X, 1).with(Shape.Y, 1);
    View ownMeans = Division.partFor(box, Planes.wrap(planes, PixelType.FLOAT64, means));
    return new FlatField(
        copy(light, size, divisors.type(), job),
        dark == null ? null : copy(Division.partFor(box, dark), size, dark.type(), job),
        Blocks.readAll(ownMeans, PixelType.FLOAT64).doubles(),
        statistics);
  }

  /** This correction without the factor {@code mean}, so that the flat image itself becomes 1. */
  public FlatField withoutNormalizing() {
    return new FlatField(divisors, dark, new double[] {1}, statistics);
  }

  /**
   * The number of reference pixels whose divisor is zero: where the flat image equals the dark one,
   * or is zero if it is free of dark.
   */
  public long zeroDivisors() {
    return statistics.zeros();
  }

  /**
   * Corrects an image into itself or another of its size. The options' scale multiplies the mean.
   */
  public void apply(
      RandomAccessibleInterval<? extends RealType<?>> input,
      RandomAccessibleInterval<? extends RealType<?>> result,
      DivideOptions options,
      Execution execution) {
    apply(Imgs.source(input), Imgs.exactSink(result), options, execution);
  }

  /** Corrects a source. */
  @Internal
  public void apply(
      BlockSource input, BlockSink result, DivideOptions options, Execution execution) {
    Division.run(
        plan(input, result, options), new Operands(input, divisors, dark, result), execution);
  }

  /**
   * Corrects an image on the device, into itself or one from {@link Scope#create}. Each call
   * uploads the references.
   */
  public void apply(Scope scope, DeviceImage input, DeviceImage result, DivideOptions options) {
    DivisionPlan plan = plan(input, result, options);
    try (Scope references = scope.nested()) {
      DeviceImage offsets = dark == null ? null : references.upload(dark);
      ResidentDivision.divide(scope, plan, input, references.upload(divisors), offsets, result);
    }
  }

  private DivisionPlan plan(Samples input, Samples result, DivideOptions options) {
    DivisionPlan.checkRepeats("flat or dark image", divisors.shape(), input.shape());
    double[] scales = Arrays.stream(means).map(mean -> mean * options.scale()).toArray();
    return new DivisionPlan(input, divisors, result, options, scales);
  }

  private static Shape commonShape(Shape flat, Shape dark) {
    long[] sizes = new long[Math.max(flat.rank(), dark.rank())];
    for (int d = 0; d < sizes.length; d++) {
      sizes[d] = Math.max(flat.size(d), dark.size(d));
      if (flat.size(d) != dark.size(d) && Math.min(flat.size(d), dark.size(d)) != 1) {
        throw new KilnException(
            "The flat image is " + flat + ", but the dark one is " + dark + ".");
      }
    }
    return Shape.of(sizes);
  }

  private static Planes copy(BlockSource image, Shape shape, PixelType type, Job job) {
    Planes planes = Planes.allocate(shape, type);
    Blocks.copy(View.of(image).repeatTo(shape), planes, job);
    return planes;
  }
}
