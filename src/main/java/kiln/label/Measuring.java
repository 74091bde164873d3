package kiln.label;

import java.util.List;
import java.util.stream.Collectors;
import kiln.core.BlockSource;
import kiln.core.Imgs;
import kiln.core.KilnException;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.label.measure.DenseLabels;
import kiln.label.measure.DeviceMeasuring;
import kiln.label.measure.HostMeasuring;
import kiln.label.measure.MeasuredObjects;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.type.numeric.RealType;

/**
 * Measures the objects of a label image with two or three axes. An object is all pixels of one
 * label; 0 and NaN are background. Every engine gives the same values.
 *
 * <pre>{@code
 * MeasureOptions options = MeasureOptions.defaults().withSpacing(0.5, 0.5, 2);
 * for (Region cell : Measuring.measure(labels, Arrays.asList(green), options, Execution.auto())) {
 *   System.out.println(cell.size() + " " + cell.intensity(0).mean());
 * }
 * }</pre>
 */
public final class Measuring {
  private Measuring() {}

  /**
   * Measures a label image, in pieces if it exceeds the working memory.
   *
   * @param labels whole numbers from 0 to 2^31 - 1, with any gaps
   * @param intensities any number of images of the same size. Doubles are rounded to float, unless
   *     they are all whole numbers that span at most 32 bits.
   * @throws KilnException if a label is any other number, or the sizes differ
   */
  public static Measurements measure(
      RandomAccessibleInterval<? extends RealType<?>> labels,
      List<? extends RandomAccessibleInterval<? extends RealType<?>>> intensities,
      MeasureOptions options,
      Execution execution) {
    List<BlockSource> sources = intensities.stream().map(Imgs::source).collect(Collectors.toList());
    BlockSource source = Imgs.source(labels);
    MeasuredObjects objects =
        ColdLabelling.choose(execution, source.shape(), 1 + sources.size())
            .run(
                scope ->
                    HostMeasuring.onDevice(
                        scope, DenseLabels.scan(source, scope.job().quiet()), sources, options),
                job ->
                    HostMeasuring.inJava(
                        job, DenseLabels.scan(source, job.quiet()), sources, options));
    return new Measurements(objects);
  }

  /**
   * Queues measuring what {@link Labelling} has left on the device. No image may be FLOAT64 or have
   * more than 2^32 pixels.
   */
  public static DeviceMeasurements measure(
      Scope scope,
      Labels<DeviceImage> labels,
      List<DeviceImage> intensities,
      MeasureOptions options) {
    return new DeviceMeasurements(
        new DeviceMeasuring(scope, labels.image(), labels.count(), intensities, options));
  }

  /**
   * Queues measuring any label image on the device. No image may be FLOAT64. It takes memory for
   * every label up to the highest.
   *
   * @throws KilnException if a label is not NaN or a whole number from 0 to 2^31 - 1
   */
  public static DeviceMeasurements measure(
      Scope scope, DeviceImage labels, List<DeviceImage> intensities, MeasureOptions options) {
    return new DeviceMeasurements(
        new DeviceMeasuring(scope, labels, DeviceMeasuring.UNKNOWN, intensities, options));
  }
}
