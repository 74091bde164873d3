package kiln.imagej;

import ij.ImagePlus;
import ij.process.AutoThresholder;
import ij.process.ImageProcessor;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.LongConsumer;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.threshold.AutoThreshold;
import kiln.threshold.ImageValues;

/** ImageJ's thresholds, as values of {@link Pixels} that bright objects are above. */
@Internal
public final class Thresholds {
  private Thresholds() {}

  /** The automatic method of that name, in any letter case. */
  public static Optional<AutoThresholder.Method> method(String name) {
    return Arrays.stream(AutoThresholder.Method.values())
        .filter(method -> method.name().equalsIgnoreCase(name))
        .findFirst();
  }

  /** The threshold and the inclusive upper limit of the range that is set on an image, if any. */
  public static Optional<double[]> setOn(ImagePlus image, PixelType type) {
    ImageProcessor plane = image.getProcessor();
    if (plane.getMinThreshold() == ImageProcessor.NO_THRESHOLD) {
      return Optional.empty();
    }
    double shift = image.getCalibration().isSigned16Bit() ? Short.MIN_VALUE : 0;
    // ImageJ compares floats with the range rounded to float.
    double max = Math.min(Float.MAX_VALUE, (float) plane.getMaxThreshold() + shift);
    return Optional.of(
        new double[] {AutoThreshold.justBelow(plane.getMinThreshold() + shift, type), max});
  }

  /** Applies a method to an image. {@link AutoThreshold} describes the parameters. */
  public static double find(
      ImageValues image,
      PixelType type,
      AutoThresholder.Method method,
      boolean full,
      LongConsumer outliers) {
    return new AutoThreshold(image, type, new ImageJMethod(method)).find(full, outliers);
  }
}
