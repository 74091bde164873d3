package kiln.threshold;

import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.device.DeviceImage;
import kiln.device.Scope;

/**
 * What an automatic threshold needs to know of an image, on the host or on a device. Both give the
 * same answers. NaN is within no range, so it is never counted.
 */
@Internal
public abstract class ImageValues {
  static final int LEVELS = 1 << 16;

  ImageValues() {}

  /** An image on the host, which all cores read. */
  public static ImageValues of(BlockSource image, Job job) {
    return new HostValues(image, job);
  }

  /** An image on a device. Only counts, extremes and a small sample of it come back. */
  public static ImageValues of(Scope scope, DeviceImage image) {
    return new DeviceValues(scope, image);
  }

  /** An image in parts, as across a cluster. This machine reads only a small sample of it. */
  public static ImageValues of(BlockSource image, Parts parts, Job job) {
    return new PartValues(of(image, job), parts);
  }

  /** How often each value of a UINT16 image occurs. */
  public abstract long[] countLevels();

  /** The lowest and the highest finite value, or positive and negative infinity if none is. */
  public final double[] finiteRange() {
    return range(-Double.MAX_VALUE, Double.MAX_VALUE);
  }

  /** The part of a range of several values that is left without the image's {@link Outliers}. */
  public final double[] withoutOutliers(double[] range, boolean integers) {
    Histogram all = new Histogram(this, Bins.asImageJ(range, integers));
    Bins rest = Outliers.histogramWithout(this, all, integers).bins;
    return new double[] {rest.min, rest.max};
  }

  abstract long pixelCount();

  /**
   * The lowest and the highest value from {@code low} to {@code high}. If there is none, they are
   * positive and negative infinity.
   */
  abstract double[] range(double low, double high);

  /** The number of values in each bin. */
  abstract long[] count(Bins bins);

  /** Some consecutive pixels. The block is valid until the next call. */
  abstract Block read(long start, int count);
}
