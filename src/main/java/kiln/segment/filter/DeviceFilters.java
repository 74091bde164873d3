package kiln.segment.filter;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import kiln.core.Block;
import kiln.core.Conversions;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.device.Buffer;
import kiln.device.DeviceImage;
import kiln.device.Kernel;
import kiln.device.Launches;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.label.LabelOptions;
import kiln.label.Labelling;
import kiln.threshold.ImageValues;

/** The filters on a device, for images of up to {@link #MOST_PIXELS} that are not FLOAT64. */
@Internal
public final class DeviceFilters extends Filters<DeviceImage> {
  /** The kernels count pixels in ints. */
  public static final long MOST_PIXELS = 1 << 30;

  /** The consecutive results along its axis that a work-item of a sliding window finds. */
  private static final int RUN = 8;

  private static final int SUM_GROUP = 64;
  private static final int SUM_PIXELS = 1 << 12;

  /** What it may cost to read one sample, in picoseconds. */
  private static final double SAMPLE_PICOS = 3;

  private static final Program PROGRAM =
      Program.of(
              "segment/filter/windows.cl",
              "segment/filter/stencils.cl",
              "segment/filter/formulas.cl")
          .define("TOP", Levels.TOP)
          .define("RUN", RUN)
          .define("WEIGHT_BITS", Gaussian.BITS)
          .define("ROUGHNESS_DIVISOR", ROUGHNESS_DIVISOR)
          .define("SUM_GROUP", SUM_GROUP)
          .define("SUM_PIXELS", SUM_PIXELS);

  private final Scope scope;
  private final Map<IntBuffer, Buffer> uploadedWeights = new HashMap<>();

  /** The results live as long as the scope. */
  public DeviceFilters(Scope scope) {
    this.scope = scope;
  }

  @Override
  public Job job() {
    return scope.job();
  }

  @Override
  public ImageValues values(DeviceImage image) {
    return ImageValues.of(scope, image);
  }

  @Override
  public long excessEnergy(DeviceImage a, DeviceImage b, int offset) {
    int pixels = (int) a.shape().count();
    int groups = Launches.groups(pixels, SUM_PIXELS);
    try (Scope work = scope.nested()) {
      Buffer sums = work.allocate((long) groups * Long.BYTES);
      scope
          .launches()
          .split(
              groups,
              2 * SUM_PIXELS * SAMPLE_PICOS,
              (first, count) -> {
                Kernel kernel = scope.kernel(PROGRAM, "sumExcess").arg((int) first).arg(pixels);
                kernel.arg(a.buffer()).arg(b.buffer()).arg(offset).arg(sums);
                kernel.run((long) count * SUM_GROUP, SUM_GROUP);
              });
      int[] words = scope.transfers().download(sums, 0, PixelType.INT32, 2 * groups).ints();
      long energy = 0;
      for (int i = 0; i < words.length; i += 2) {
        energy += Integer.toUnsignedLong(words[i]) + ((long) words[i + 1] << Integer.SIZE);
      }
      return energy;
    }
  }

  @Override
  DeviceImage create(Shape shape, PixelType type) {
    return scope.create(shape, type);
  }

  @Override
  void convert(DeviceImage image, Levels levels, DeviceImage to) {
    Program program =
        Program.of("segment/filter/levels.cl")
            .define("TOP", Levels.TOP)
            .define("PIXEL", image.type().openClName());
    launch(
        program,
        "toLevels",
        to.shape().count(),
        2,
        k -> k.arg(image.buffer()).arg(levels.origin).arg(levels.scale).arg(to.buffer()));
  }

  @Override
  int[] read(DeviceImage image) {
    int count = (int) image.shape().count();
    Block ints = Block.allocate(PixelType.INT32, count);
    Conversions.convert(scope.transfers().download(image.buffer(), 0, image.type(), count), ints);
    return ints.ints();
  }

  @Override
  void despeckle(DeviceImage image, int margin, DeviceImage to) {
    gather("despeckle", image, 5, k -> k.arg(margin), to);
  }

  @Override
  int slide(DeviceImage image, AxisFilter[] windows, int axis, DeviceImage to) {
    AxisFilter window = windows[axis];
    if (window instanceof Weighted) {
      int[] weights = ((Weighted) window).weights;
      Buffer table =
          uploadedWeights.computeIfAbsent(
              IntBuffer.wrap(weights), key -> scope.bufferOf(Block.wrap(PixelType.INT32, weights)));
      slide("smoothAlong", image, axis, window.radius, k -> k.arg(table), to);
    } else {
      int flip = ((Extreme) window).highest ? 0 : Levels.TOP;
      slide("extremeAlong", image, axis, window.radius, k -> k.arg(flip), to);
    }
    return axis + 1;
  }

  @Override
  void thin(DeviceImage image, int[] steps, DeviceImage to) {
    gather("thinOut", image, 2, k -> k.arg(sizes(to)).arg(Arrays.copyOf(steps, 4)), to);
  }

  @Override
  void roughness(DeviceImage image, int bin, DeviceImage to) {
    gather("measureRoughness", image, 9 * bin * bin, k -> k.arg(sizes(to)).arg(bin), to);
  }

  @Override
  void apply(Formula formula, List<DeviceImage> images, int[] constants, DeviceImage to) {
    UnaryOperator<Kernel> arguments =
        kernel -> {
          images.forEach(image -> kernel.arg(image.buffer()));
          return kernel.arg(constants).arg(to.buffer());
        };
    launch(PROGRAM, formula.kernel, to.shape().count(), 4, arguments);
  }

  @Override
  void label(DeviceImage mask, LabelOptions options, DeviceImage to) {
    Labelling.label(scope, mask, to, options);
  }

  /** Runs a kernel of {@code windows.cl}. */
  private void slide(
      String name,
      DeviceImage image,
      int axis,
      int radius,
      UnaryOperator<Kernel> more,
      DeviceImage to) {
    int stride = (int) image.shape().stride(axis);
    int length = (int) image.shape().size(axis);
    launch(
        PROGRAM,
        name,
        image.shape().count() / length * Launches.groups(length, RUN),
        2 * (radius + RUN),
        k ->
            more.apply(k.arg(image.buffer()).arg(stride).arg(length).arg(radius)).arg(to.buffer()));
  }

  /** Runs a kernel of {@code stencils.cl}. */
  private void gather(
      String name, DeviceImage image, int samples, UnaryOperator<Kernel> more, DeviceImage to) {
    launch(
        PROGRAM,
        name,
        to.shape().count(),
        samples,
        k -> more.apply(k.arg(image.buffer()).arg(sizes(image))).arg(to.buffer()));
  }

  /** Runs a kernel whose first two arguments are the range of work-items in the launch. */
  private void launch(
      Program program, String name, long items, int samplesEach, UnaryOperator<Kernel> arguments) {
    scope
        .launches()
        .split(
            items,
            samplesEach * SAMPLE_PICOS,
            (first, count) ->
                arguments
                    .apply(scope.kernel(program, name).arg((int) first).arg((int) first + count))
                    .run(count, scope.traits().group(256)));
  }

  private static int[] sizes(DeviceImage image) {
    Shape shape = image.shape();
    return new int[] {(int) shape.size(0), (int) shape.size(1), (int) shape.size(2), 0};
  }
}
