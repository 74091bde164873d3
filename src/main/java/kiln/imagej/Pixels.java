package kiln.imagej;

import ij.ImagePlus;
import ij.ImageStack;
import java.util.Optional;
import java.util.function.IntFunction;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.io.image.ImageInfo;
import kiln.io.image.NoData;

/** An ImagePlus's pixels as a source, with no copy. */
@Internal
public final class Pixels {
  /** The number of channels that an RGB pixel unpacks to. */
  public static final int RGB_CHANNELS = 3;

  private Pixels() {}

  /**
   * The pixels along {@link Shape}'s five axes. An RGB image has three 8-bit channels, and ImageJ's
   * signed 16-bit images give their signed values. Any other calibration function is ignored.
   */
  public static BlockSource of(ImagePlus image) {
    ImageStack stack = image.getStack();
    if (stack.size() == 0 || image.getProcessor() == null) {
      throw new KilnException("The image '" + image.getTitle() + "' has been closed.");
    }
    Shape shape =
        Shape.of(
            image.getWidth(),
            image.getHeight(),
            image.getNChannels(),
            image.getNSlices(),
            image.getNFrames());
    if (stack instanceof SourceStack && ((SourceStack) stack).isWhole()) {
      BlockSource source = ((SourceStack) stack).source(shape);
      PixelType type = source.type();
      // A lone plane that ImageJ holds unchanged need not be read and expanded a second time.
      Object loaded =
          source.shape().count() == shape.stride(Shape.CHANNEL)
              ? image.getProcessor().getPixels()
              : null;
      boolean same = loaded != null && Canvas.storage(type) == type && type != PixelType.INT16;
      return same ? Planes.over(shape, type, index -> loaded) : source;
    }
    IntFunction<Object> planes =
        stack.isVirtual()
            ? new PlaneCache(stack, image.getTitle())::plane
            : index -> stack.getPixels(index + 1);
    switch (image.getBitDepth()) {
      case 8:
        return Planes.over(shape, PixelType.UINT8, planes);
      case 16:
        Planes stored = Planes.over(shape, PixelType.UINT16, planes);
        return image.getCalibration().isSigned16Bit() ? signed(stored) : stored;
      case 24:
        return unpacked(Planes.over(shape, PixelType.INT32, planes));
      default:
        return Planes.over(shape, PixelType.FLOAT32, planes);
    }
  }

  /**
   * The pixels with the {@linkplain #ignoreValue ignore value} as NaN, in a float type that holds
   * every other value exactly. With no such value they are just those of {@link #of}.
   */
  public static BlockSource values(ImagePlus image) {
    return noData(image).masked(of(image));
  }

  /**
   * The sample that the image's file says is missing data, as the pixels' type holds it. It is NaN
   * if there is none, or if no pixel of that type could have it.
   */
  public static double ignoreValue(ImagePlus image) {
    return noData(image).value();
  }

  /** What marks missing data among the pixels. */
  public static NoData noData(ImagePlus image) {
    Optional<ImageInfo> kept = KeptInfo.of(image);
    return new NoData(kept.isPresent() ? kept.get().noData() : Double.NaN, of(image).type());
  }

  /** Converts between signed values and ImageJ's storage of them, which adds 32768. */
  static void flipSigns(Block block) {
    short[] values = block.shorts();
    for (int i = block.offset(), end = i + block.length(); i < end; i++) {
      values[i] ^= Short.MIN_VALUE;
    }
  }

  private static BlockSource signed(Planes stored) {
    return Blocks.map(
        stored,
        PixelType.INT16,
        (from, into) -> {
          from.copyTo(into);
          flipSigns(into);
        });
  }

  private static BlockSource unpacked(Planes packed) {
    Shape shape = packed.shape();
    long plane = shape.stride(Shape.CHANNEL);
    return Blocks.source(
        shape.with(Shape.CHANNEL, RGB_CHANNELS * shape.size(Shape.CHANNEL)),
        PixelType.UINT8,
        (start, into) -> {
          Scratch scratch = Scratch.borrow();
          for (int done = 0; done < into.length(); ) {
            long index = (start + done) / plane;
            long within = (start + done) % plane;
            int count = (int) Math.min(into.length() - done, plane - within);
            Block run = scratch.read(packed, index / RGB_CHANNELS * plane + within, count);
            extract(run, 16 - 8 * (int) (index % RGB_CHANNELS), into.slice(done, count));
            done += count;
          }
          scratch.giveBack();
        });
  }

  private static void extract(Block packed, int shift, Block channel) {
    int[] from = packed.ints();
    byte[] to = channel.bytes();
    for (int i = 0; i < channel.length(); i++) {
      to[channel.offset() + i] = (byte) (from[packed.offset() + i] >> shift);
    }
  }
}
