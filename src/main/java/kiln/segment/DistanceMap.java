package kiln.segment;

import java.util.Collections;
import kiln.core.BlockSource;
import kiln.core.Imgs;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.ScratchImages;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.segment.distance.DistanceTransform;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.RealType;
import net.imglib2.type.numeric.real.FloatType;

/**
 * The exact Euclidean distance from each pixel of a plane or a volume to the nearest one that is 0
 * or NaN. It is infinite if there is none. Every engine gives the same bytes.
 *
 * <pre>{@code
 * Img<FloatType> microns = DistanceMap.of(mask, Execution.auto(), 0.5, 0.5, 2);
 * }</pre>
 */
public final class DistanceMap {
  private DistanceMap() {}

  /**
   * Makes an image's distance map. An image beyond the working memory goes in pieces.
   *
   * @param spacing a pixel's width, height and depth. Without them, distances are in pixels.
   */
  public static Img<FloatType> of(
      RandomAccessibleInterval<? extends RealType<?>> image,
      Execution execution,
      double... spacing) {
    BlockSource mask = Imgs.source(image);
    Planes distances = Planes.allocate(mask.shape(), PixelType.FLOAT32);
    DistanceTransform.run(
        Collections.singletonList(
            DistanceTransform.distances(mask, PixelSides.of(spacing), distances)),
        ScratchImages.HEAP,
        execution);
    return Imgs.wrap(distances, new FloatType());
  }

  /**
   * Writes the distance map of a device image of fewer than 2^31 pixels.
   *
   * @param distances usually of FLOAT32. Integer types get rounded distances. It may be {@code
   *     image} itself.
   */
  public static void of(Scope scope, DeviceImage image, DeviceImage distances, double... spacing) {
    DistanceTransform.distances(scope, image, PixelSides.of(spacing), distances);
  }
}
