package kiln.segment.method;

import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.device.Conversion;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.segment.SegmentOptions;
import kiln.segment.distance.DistanceTransform;
import kiln.segment.filter.DeviceFilters;
import kiln.segment.watershed.DeviceWatershed;
import kiln.segment.watershed.Flooding;

/** Segments an image that is on a device. Only histograms and sums come back to the host. */
@Internal
public final class DeviceSegmenter extends Segmenter<DeviceImage> {
  /** The most memory that a pixel takes: the input, the filters, the watershed and the basins. */
  private static final int BYTES_PER_PIXEL = 64;

  /** The memory for histograms and other tables. */
  private static final int FIXED_BYTES = 2 << 20;

  private final Scope scope;

  /** Holds its working memory until the scope closes. */
  public DeviceSegmenter(Scope scope, DeviceImage image, SegmentOptions options) {
    super(new DeviceFilters(scope), checked(scope, image), options, scope.job());
    this.scope = scope;
  }

  /** Whether an image can be segmented in what is left of a device's memory. */
  static boolean fits(Scope scope, Shape shape) {
    // Labelling rounds each row up to whole words of 32 pixels.
    long pixels = shape.count() / shape.size(0) * (shape.size(0) + Integer.SIZE);
    return pixels <= DeviceFilters.MOST_PIXELS
        && pixels * Long.BYTES <= scope.largestBuffer()
        && pixels * BYTES_PER_PIXEL + FIXED_BYTES <= scope.job().budget().available();
  }

  @Override
  void clear(DeviceImage basins) {
    scope.fill(basins.buffer(), 0);
  }

  @Override
  void distances(DeviceImage mask, double[] spacing, DeviceImage into, DeviceImage basins) {
    try (Scope work = scope.nested(scope.job().quiet())) {
      DistanceTransform.distances(work, mask, spacing, into);
    }
  }

  @Override
  void flood(DeviceImage mask, DeviceImage relief, Flooding flooding, DeviceImage basins) {
    try (Scope work = scope.nested(scope.job().quiet())) {
      DeviceWatershed.flood(work, mask, relief, null, flooding, basins);
    }
  }

  private static DeviceImage checked(Scope scope, DeviceImage image) {
    if (image.shape().count() > DeviceFilters.MOST_PIXELS) {
      throw new KilnException(
          "An image of " + image.shape() + " is too large to segment in one piece on the device.");
    }
    if (image.type() != PixelType.FLOAT64) {
      return image;
    }
    DeviceImage floats = scope.create(image.shape(), PixelType.FLOAT32);
    Conversion.convert(scope, image, floats);
    return floats;
  }
}
