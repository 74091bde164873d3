package kiln.imagej;

import ij.ImagePlus;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.io.disk.RawFile;
import kiln.io.disk.Spill;
import kiln.io.image.ImageInfo;
import kiln.io.image.ImageWriter;

/**
 * A result on its way to becoming an ImagePlus, in ImageJ's nearest type. It is held in memory, or
 * in a {@link Spill} if it would crowd the heap.
 */
@Internal
public class HeldImage implements AutoCloseable {
  private Canvas canvas;
  private boolean rgb;
  private Spill spill;

  /** Makes the sink, as {@link ImageWriter#create} does. A second call starts over. */
  public BlockSink create(ImageInfo plan) {
    close();
    canvas = null;
    spill = null;
    rgb = plan.colours().isRgb();
    PixelType type = plan.type().pixels();
    PixelType stored = Canvas.storage(type);
    if (rgb || !Spill.isNeeded(plan.shape().count() * stored.bytes())) {
      canvas = new Canvas(plan.shape(), type);
      return canvas.sink();
    }
    spill = spill(plan.shape(), stored);
    return Canvas.storing(type, spill.samples());
  }

  /** What has been written so far, or null before the first sink. */
  public BlockSource written() {
    return canvas != null ? canvas.written() : spill != null ? spill.samples() : null;
  }

  /** The finished image. Call this once. */
  public ImagePlus toImage(String title) {
    if (canvas != null) {
      return rgb ? canvas.toRgbImage(title) : canvas.toImage(title);
    }
    RawFile samples = spill.samples();
    return Canvas.image(
        title, new SourceStack(samples, samples::close), samples.shape(), samples.type());
  }

  /**
   * Leaves any file to the image, so that it lasts for as long as anything can read it. Returns
   * whether there is one.
   */
  public boolean handOver() {
    if (spill == null) {
      return false;
    }
    spill.samples().close();
    spill = null;
    return true;
  }

  /** Deletes any file that was not handed over. */
  @Override
  public void close() {
    if (spill != null) {
      spill.close();
    }
  }

  /** Makes the file for a result that is too large for the heap. */
  protected Spill spill(Shape shape, PixelType type) {
    return Spill.lasting(shape, type);
  }
}
