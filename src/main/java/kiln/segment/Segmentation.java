package kiln.segment;

import kiln.core.BlockSource;
import kiln.core.Imgs;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.ScratchImages;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.label.Labelling;
import kiln.label.connect.LabelEngine;
import kiln.label.connect.SlabLabelling;
import kiln.segment.method.DeviceSegmenter;
import kiln.segment.method.HostSegmenting;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.RealType;
import net.imglib2.type.numeric.integer.IntType;

/**
 * Finds separate objects, such as touching nuclei, in a raw plane or volume. Labels run from 1 in
 * the order of each object's first pixel, and every engine gives the same ones. NaN is background.
 *
 * <pre>{@code
 * Segments<Img<IntType>> nuclei =
 *     Segmentation.segment(image, SegmentOptions.defaults(), Execution.auto());
 * }</pre>
 */
public final class Segmentation {
  private Segmentation() {}

  /** Segments an image. One that does not fit the device goes through the Java engine in pieces. */
  public static Segments<Img<IntType>> segment(
      RandomAccessibleInterval<? extends RealType<?>> image,
      SegmentOptions options,
      Execution execution) {
    BlockSource source = Imgs.source(image);
    Planes labels = Planes.allocate(source.shape(), PixelType.INT32);
    return LabelEngine.run(
        execution,
        (engine, job) -> {
          HostSegmenting segmenting = new HostSegmenting(source, options);
          try (SlabLabelling labelling = segmenting.start(engine, ScratchImages.HEAP, job)) {
            if (segmenting.exceededDevice()) {
              job.notice(HostSegmenting.TOO_LARGE);
            }
            int count = labelling.count();
            labelling.paint(labels, false);
            return new Segments<>(Imgs.wrap(labels, new IntType()), count, segmenting.diameter());
          }
        });
  }

  /**
   * Segments a device image of up to 2^30 pixels into a new one of INT32, which lives as long as
   * the scope. The labels are complete on return.
   */
  public static Segments<DeviceImage> segment(
      Scope scope, DeviceImage image, SegmentOptions options) {
    DeviceImage labels = scope.create(image.shape(), PixelType.INT32);
    try (Scope work = scope.nested()) {
      DeviceSegmenter segmenter = new DeviceSegmenter(work, image, options);
      segmenter.findBasins(labels);
      int count = Labelling.label(work, labels, labels, segmenter.labelOptions());
      return new Segments<>(labels, count, segmenter.diameter());
    }
  }
}
