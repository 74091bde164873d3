package kiln.imagej;

import ij.ImagePlus;
import ij.VirtualStack;
import ij.process.ByteProcessor;
import ij.process.ColorProcessor;
import ij.process.FloatProcessor;
import ij.process.ImageProcessor;
import ij.process.ShortProcessor;
import java.util.function.Supplier;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Budget;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.View;

/**
 * A source as a read-only virtual stack. ImageJ sees planes of the nearest type that it has; Kiln's
 * commands read the source itself, in its exact type.
 */
@Internal
public class SourceStack extends VirtualStack {
  /** The first plane of a larger image may crowd the heap, or take a pass over all its file. */
  private static final long SMALL_BYTES = 32 * Budget.MIB;

  private final BlockSource source;
  private final Runnable release;
  private final String[] labels;

  /** The number of the source's planes in each of the stack's. */
  private final int packed;

  private boolean withoutPixels;

  /**
   * A stack of the source's x-y planes.
   *
   * @param release closes the source's files, which it must be able to open again
   */
  public SourceStack(BlockSource source, Runnable release) {
    this(source, false, release);
  }

  /** The same. With {@code rgb}, each three channels of 8 bits are one plane of RGB. */
  @SuppressWarnings("this-escape") // ImageJ's setter only stores the depth.
  public SourceStack(BlockSource source, boolean rgb, Runnable release) {
    super((int) source.shape().size(Shape.X), (int) source.shape().size(Shape.Y), null, null);
    this.source = source;
    this.release = release;
    Shape shape = source.shape();
    boolean packs =
        rgb
            && source.type() == PixelType.UINT8
            && shape.size(Shape.CHANNEL) % Pixels.RGB_CHANNELS == 0;
    packed = packs ? Pixels.RGB_CHANNELS : 1;
    labels = new String[Math.toIntExact(shape.count() / shape.stride(Shape.CHANNEL) / packed)];
    setBitDepth(8 * packed * Canvas.storage(source.type()).bytes());
  }

  /** Closes the source's files until the next read. */
  public void release() {
    release.run();
  }

  /**
   * An image of this stack whose current plane has no pixels. Commands read the source, so the heap
   * need not hold even one plane. Call {@link #loadCurrentPlane} before ImageJ itself reads it.
   */
  public ImagePlus toUnloadedImage(String title, Shape axes) {
    Shape planes = axes.with(Shape.CHANNEL, axes.size(Shape.CHANNEL) / packed);
    return withoutPixels(() -> Canvas.image(title, this, planes, source.type()));
  }

  /** Makes something of an image, during which an unloaded one gives planes without pixels. */
  static <T> T withoutLoading(ImagePlus image, Supplier<T> maker) {
    boolean unloaded =
        image.getProcessor().getPixels() == null && image.getStack() instanceof SourceStack;
    return unloaded ? ((SourceStack) image.getStack()).withoutPixels(maker) : maker.get();
  }

  /** Whether one plane of each of an image's channels would be too much to load. */
  static boolean hasLargePlanes(ImagePlus image) {
    long pixels = (long) image.getWidth() * image.getHeight();
    return pixels
        > Math.min(SMALL_BYTES, Budget.spareHeap() / 8)
            / image.getBytesPerPixel()
            / image.getNChannels();
  }

  /** An image of this stack, which is {@linkplain #toUnloadedImage unloaded} if it is large. */
  public ImagePlus toImage(String title, Shape axes) {
    ImagePlus image = toUnloadedImage(title, axes);
    if (axes.count() * source.type().bytes() <= SMALL_BYTES) {
      loadCurrentPlane(image);
    }
    return image;
  }

  /** Gives an image from {@link #toUnloadedImage} its current plane. Any other stays as it is. */
  public static void loadCurrentPlane(ImagePlus image) {
    ImageProcessor plane = image.getProcessor();
    if (plane.getPixels() == null) {
      plane.setPixels(image.getStack().getPixels(image.getCurrentSlice()));
    }
  }

  /** The source, for an image of this stack that has some axes. */
  BlockSource source(Shape axes) {
    Shape shape = axes.with(Shape.CHANNEL, axes.size(Shape.CHANNEL) * packed);
    return shape.equals(source.shape()) ? source : View.reshape(source, shape);
  }

  @Override
  public int getSize() {
    return labels.length;
  }

  @Override
  public int size() {
    return labels.length;
  }

  @Override
  public ImageProcessor getProcessor(int n) {
    int index = (translate(n) - 1) * packed;
    Object pixels = withoutPixels ? null : read(index);
    switch (getBitDepth()) {
      case 24:
        int[] rgb =
            pixels == null
                ? null
                : Canvas.pack((byte[]) pixels, (byte[]) read(index + 1), (byte[]) read(index + 2));
        return new ColorProcessor(getWidth(), getHeight(), rgb);
      case 8:
        return new ByteProcessor(getWidth(), getHeight(), (byte[]) pixels, getColorModel());
      case 16:
        return new ShortProcessor(getWidth(), getHeight(), (short[]) pixels, getColorModel());
      default:
        return new FloatProcessor(getWidth(), getHeight(), (float[]) pixels, getColorModel()) {
          /** Unlike ImageJ's other planes, this kind would fail while it has no pixels. */
          @Override
          public void findMinAndMax() {
            if (getPixels() != null) {
              super.findMinAndMax();
            }
          }
        };
    }
  }

  /** Whether the planes are still in the source's order. ImageJ can shuffle a virtual stack. */
  public boolean isWhole() {
    for (int n = 1; n <= labels.length; n++) {
      if (translate(n) != n) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String getSliceLabel(int n) {
    return labels[translate(n) - 1];
  }

  @Override
  public void setSliceLabel(String label, int n) {
    labels[translate(n) - 1] = label;
  }

  @Override
  public void deleteSlice(int n) {
    throw new KilnException("This stack is read from a file. Duplicate it to delete planes.");
  }

  private <T> T withoutPixels(Supplier<T> maker) {
    withoutPixels = true;
    try {
      return maker.get();
    } finally {
      withoutPixels = false;
    }
  }

  /** The source's plane of that index as ImageJ stores it, read on all cores. */
  private Object read(int index) {
    Block plane = Block.allocate(Canvas.storage(source.type()), Planes.planeLength(source.shape()));
    Shape shape = source.shape();
    View view = View.of(source);
    for (int axis = Shape.CHANNEL; axis < shape.rank(); axis++) {
      view = view.at(axis, index * (long) plane.length() / shape.stride(axis) % shape.size(axis));
    }
    ClosedImages.startReading();
    try {
      Blocks.copy(view, Planes.wrap(view.shape(), plane.type(), plane.array()), Job.unwatched());
    } finally {
      ClosedImages.endReading();
    }
    if (plane.type() == PixelType.INT16) {
      Pixels.flipSigns(plane);
    }
    return plane.array();
  }
}
