package kiln.device;

import java.util.Arrays;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_image_desc;
import org.jocl.cl_mem;

/**
 * An OpenCL 2D or 3D image object, for other code that reads pixels through a sampler. Kiln's own
 * operations work on buffers, so this converts to and from a {@link DeviceImage}, on the device.
 * There, several bands lie along the last axis.
 */
public final class ImageObject {
  private static final int MAX_BANDS = 4;
  private static final long[] ORIGIN = {0, 0, 0};

  private final Scope scope;
  private final cl_mem handle;
  private final TexelFormat format;
  private final Shape space;
  private final int bands;

  private ImageObject(Scope scope, cl_mem handle, TexelFormat format, Shape space, int bands) {
    this.scope = scope;
    this.handle = handle;
    this.format = format;
    this.space = space;
    this.bands = bands;
  }

  /**
   * A copy of a 2D or 3D image in its own type, in the best one-channel order that the device
   * lists, else as the first channel of RGBA. It lives until the scope closes.
   */
  public static ImageObject singleBand(Scope scope, DeviceImage image) {
    Shape space = image.shape();
    TexelFormat format = TexelFormat.single(scope.device(), objectType(space), image.type());
    return create(scope, format, space, 1).copyFrom(image);
  }

  /** A copy of two to four bands as float RGBA, with the missing ones set to 1. */
  public static ImageObject multiBand(Scope scope, DeviceImage image) {
    long count = bandsOf(image);
    if (count < 2 || count > MAX_BANDS) {
      throw new KilnException(
          "An image object packs 2 to 4 bands, and this image has " + count + ".");
    }
    return create(scope, TexelFormat.FLOAT_RGBA, spaceOf(image), (int) count).copyFrom(image);
  }

  /** A copy of three 8-bit bands as normalised 8-bit RGBA, fully opaque. */
  public static ImageObject rgb(Scope scope, DeviceImage image) {
    if (bandsOf(image) != 3 || image.type() != PixelType.UINT8) {
      throw new KilnException("An RGB image has three 8-bit bands along its last axis.");
    }
    return create(scope, TexelFormat.BYTE_RGBA, spaceOf(image), 3).copyFrom(image);
  }

  /**
   * Another library's image object, of one channel or RGBA, in the scope's context. It stays its
   * owner's to free.
   *
   * @param bands how many of its channels hold data
   */
  public static ImageObject wrap(Scope scope, cl_mem image, int bands) {
    Interop.checkContext(scope, image);
    TexelFormat format = TexelFormat.of(image);
    if (bands < 1 || bands > format.channels()) {
      throw new KilnException(
          "An image object of " + format.channels() + " channels cannot hold " + bands + " bands.");
    }
    long width = size(image, CL.CL_IMAGE_WIDTH);
    long height = Math.max(1, size(image, CL.CL_IMAGE_HEIGHT));
    long depth = size(image, CL.CL_IMAGE_DEPTH);
    Shape space = depth > 1 ? Shape.of(width, height, depth) : Shape.of(width, height);
    return new ImageObject(scope, image, format, space, bands);
  }

  /** The image object. Finish the scope before another queue uses it. */
  public cl_mem handle() {
    return handle;
  }

  /** Overwrites the pixels with an image of the same size, whose values this type can hold. */
  public ImageObject copyFrom(DeviceImage image) {
    PixelType type = format.type();
    boolean widens =
        type == PixelType.FLOAT32 && image.type().bytes() <= 2 && format.channels() > 1;
    if (!image.shape().equals(shape()) || image.type() != type && !widens) {
      throw new KilnException(
          ("An image of "
                  + image.shape()
                  + " "
                  + image.type()
                  + " does not fit an image object of ")
              + (shape() + " " + type + " without loss."));
    }
    try (Scope temporary = scope.nested()) {
      Buffer texels = image.buffer();
      if (format.channels() > 1) {
        texels = temporary.allocate(bytes());
        convert("pack_texels", image.type(), image.buffer(), texels);
      }
      Queue queue = scope.queue();
      cl_mem from = texels.memoryFor(queue);
      queue.submit(
          "copy to an image object",
          event ->
              CL.clEnqueueCopyBufferToImage(
                  queue.handle(), from, handle, 0, ORIGIN, region(), 0, null, event));
    }
    return this;
  }

  /** A copy of the bands that hold data, in the type that the image object stores. */
  public DeviceImage toImage() {
    DeviceImage image = scope.create(shape(), format.type());
    try (Scope temporary = scope.nested()) {
      Buffer texels = format.channels() == 1 ? image.buffer() : temporary.allocate(bytes());
      Queue queue = scope.queue();
      queue.submit(
          "copy from an image object",
          event ->
              CL.clEnqueueCopyImageToBuffer(
                  queue.handle(),
                  handle,
                  texels.memoryFor(queue),
                  ORIGIN,
                  region(),
                  0,
                  0,
                  null,
                  event));
      if (format.channels() > 1) {
        convert("unpack_texels", image.type(), texels, image.buffer());
      }
    }
    return image;
  }

  private void convert(String kernel, PixelType band, Buffer from, Buffer to) {
    Program program =
        Program.of("device/texels.cl")
            .define("BAND", band.openClName())
            .define("TEXEL", format.type().openClName())
            .define("MISSING", format.one());
    Kernel launch = scope.kernel(program, kernel).arg(from).arg(to).arg(space.count()).arg(bands);
    launch.run(space.count(), scope.traits().group(256));
  }

  private Shape shape() {
    return bands == 1 ? space : space.with(space.rank(), bands);
  }

  private long bytes() {
    return space.count() * format.channels() * format.type().bytes();
  }

  private long[] region() {
    return new long[] {space.size(0), space.size(1), space.size(2)};
  }

  private static ImageObject create(Scope scope, TexelFormat format, Shape space, int bands) {
    cl_image_desc description = new cl_image_desc();
    description.image_type = objectType(space);
    description.image_width = space.size(0);
    description.image_height = space.size(1);
    description.image_depth = space.size(2);
    cl_mem handle =
        Cl.create(
            "make an image object of " + space,
            code ->
                CL.clCreateImage(
                    scope.device().context(),
                    CL.CL_MEM_READ_WRITE,
                    format.toJocl(),
                    description,
                    null,
                    code));
    scope.releaseOnClose(handle);
    return new ImageObject(scope, handle, format, space, bands);
  }

  private static int objectType(Shape space) {
    if (space.stride(3) != space.count()) {
      throw new KilnException("An image object has at most three axes, unlike " + space + ".");
    }
    return space.size(2) > 1 ? CL.CL_MEM_OBJECT_IMAGE3D : CL.CL_MEM_OBJECT_IMAGE2D;
  }

  private static long bandsOf(DeviceImage image) {
    return image.shape().size(Math.max(2, image.shape().rank() - 1));
  }

  private static Shape spaceOf(DeviceImage image) {
    return Shape.of(Arrays.copyOf(image.dimensions(), image.shape().rank() - 1));
  }

  private static long size(cl_mem image, int key) {
    long[] value = new long[1];
    Cl.call(
        "describe an image object",
        () -> CL.clGetImageInfo(image, key, Sizeof.size_t, Pointer.to(value), null));
    return value[0];
  }
}
