package kiln.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.Img;
import net.imglib2.img.WrappedImg;
import net.imglib2.img.array.ArrayImg;
import net.imglib2.img.basictypeaccess.array.ArrayDataAccess;
import net.imglib2.img.basictypeaccess.array.ByteArray;
import net.imglib2.img.basictypeaccess.array.DoubleArray;
import net.imglib2.img.basictypeaccess.array.FloatArray;
import net.imglib2.img.basictypeaccess.array.IntArray;
import net.imglib2.img.basictypeaccess.array.ShortArray;
import net.imglib2.img.planar.PlanarImg;
import net.imglib2.type.BooleanType;
import net.imglib2.type.NativeType;
import net.imglib2.type.NativeTypeFactory;
import net.imglib2.type.numeric.IntegerType;
import net.imglib2.type.numeric.RealType;
import net.imglib2.type.numeric.integer.IntType;
import net.imglib2.type.numeric.integer.ShortType;
import net.imglib2.type.numeric.integer.UnsignedByteType;
import net.imglib2.type.numeric.integer.UnsignedShortType;
import net.imglib2.type.numeric.real.DoubleType;
import net.imglib2.type.numeric.real.FloatType;

/**
 * ImgLib2 images as sources and sinks, and back. Array and planar images are used in place, cell
 * images are copied in bulk, plain views are read in bulk, and anything else goes pixel by pixel.
 * An interval's minimum becomes the origin.
 */
@Internal
public final class Imgs {
  private Imgs() {}

  public static BlockSource source(RandomAccessibleInterval<? extends RealType<?>> image) {
    Planes planes = planesOf(image);
    return planes != null ? planes : new IntervalSamples(image);
  }

  public static BlockSink sink(RandomAccessibleInterval<? extends RealType<?>> image) {
    Planes planes = planesOf(image);
    return planes != null ? planes : new IntervalSamples(image);
  }

  /** As {@link #sink}, for a result that is rounded to its type, which must be one of the six. */
  public static BlockSink exactSink(RandomAccessibleInterval<? extends RealType<?>> image) {
    exactTypeOf(image);
    return sink(image);
  }

  /** An image's pixel type, which must be one of the six. */
  public static PixelType exactTypeOf(RandomAccessibleInterval<? extends RealType<?>> image) {
    RealType<?> pixel = image.getType();
    if (!isPlain(pixel)) {
      throw new KilnException(
          "A result cannot be of "
              + pixel.getClass().getSimpleName()
              + ". Kiln's types are "
              + Arrays.toString(PixelType.values())
              + ".");
    }
    return typeOf(pixel);
  }

  /**
   * An ImgLib2 image over the planes of {@link Planes#allocate}.
   *
   * @param pixel an instance of the ImgLib2 type that {@link #pixel} gives for the planes' type
   */
  @SuppressWarnings("unchecked") // The check below ties T to the planes' type.
  public static <T extends RealType<?>> Img<T> wrap(Planes planes, T pixel) {
    if (pixel(planes.type()).getClass() != pixel.getClass()) {
      throw new KilnException(
          "The image holds " + planes.type() + ", not " + pixel.getClass().getSimpleName() + ".");
    }
    return (Img<T>) wrap(planes);
  }

  /** An ImgLib2 image over the planes of {@link Planes#allocate}, of their type. */
  public static Img<? extends RealType<?>> wrap(Planes planes) {
    switch (planes.type()) {
      case UINT8:
        return planar(planes, new UnsignedByteType(), array -> new ByteArray((byte[]) array));
      case UINT16:
        return planar(planes, new UnsignedShortType(), array -> new ShortArray((short[]) array));
      case INT16:
        return planar(planes, new ShortType(), array -> new ShortArray((short[]) array));
      case INT32:
        return planar(planes, new IntType(), array -> new IntArray((int[]) array));
      case FLOAT32:
        return planar(planes, new FloatType(), array -> new FloatArray((float[]) array));
      default:
        return planar(planes, new DoubleType(), array -> new DoubleArray((double[]) array));
    }
  }

  /** An instance of the ImgLib2 type that stores a pixel type. */
  private static RealType<?> pixel(PixelType type) {
    switch (type) {
      case UINT8:
        return new UnsignedByteType();
      case UINT16:
        return new UnsignedShortType();
      case INT16:
        return new ShortType();
      case INT32:
        return new IntType();
      case FLOAT32:
        return new FloatType();
      default:
        return new DoubleType();
    }
  }

  /** The narrowest pixel type that holds an ImgLib2 type's values; double for 64-bit integers. */
  static PixelType typeOf(RealType<?> pixel) {
    if (pixel instanceof BooleanType) {
      return PixelType.UINT8;
    }
    for (PixelType type : PixelType.values()) {
      boolean inRange = pixel.getMinValue() >= type.min() && pixel.getMaxValue() <= type.max();
      if (inRange && type.isInteger() == pixel instanceof IntegerType) {
        return type;
      }
    }
    return PixelType.FLOAT64;
  }

  /** Whether an ImgLib2 type is stored exactly as its pixel type is. */
  static boolean isPlain(RealType<?> pixel) {
    return pixel(typeOf(pixel)).getClass() == pixel.getClass();
  }

  private static Planes planesOf(RandomAccessibleInterval<? extends RealType<?>> image) {
    RealType<?> pixel = image.getType();
    if (!isPlain(pixel)) {
      return null;
    }
    Object storage = unwrap(image);
    Shape shape = Shape.of(image.dimensionsAsLongArray());
    if (storage instanceof ArrayImg) {
      Object array = arrayOf(((ArrayImg<?, ?>) storage).update(null));
      return array == null ? null : Planes.wrap(shape, typeOf(pixel), array);
    }
    if (storage instanceof PlanarImg) {
      PlanarImg<?, ?> planar = (PlanarImg<?, ?>) storage;
      if (arrayOf(planar.getPlane(0)) != null) {
        return Planes.over(shape, typeOf(pixel), index -> arrayOf(planar.getPlane(index)));
      }
    }
    return null;
  }

  /** The image inside wrappers such as ImageJ2's ImgPlus. */
  static Object unwrap(Object image) {
    return image instanceof WrappedImg ? unwrap(((WrappedImg<?>) image).getImg()) : image;
  }

  /** The Java array behind an access, or null if there is none. */
  static Object arrayOf(Object access) {
    Object storage =
        access instanceof ArrayDataAccess
            ? ((ArrayDataAccess<?>) access).getCurrentStorageArray()
            : null;
    return storage != null && storage.getClass().isArray() ? storage : null;
  }

  @SuppressWarnings("unchecked") // The callers pair each type with its own kind of access.
  private static <T extends NativeType<T>, A extends ArrayDataAccess<A>> Img<T> planar(
      Planes planes, T pixel, Function<Object, A> access) {
    List<A> slices = new ArrayList<>();
    for (int index = 0; index < planes.count(); index++) {
      slices.add(access.apply(planes.array(index)));
    }
    PlanarImg<T, A> image =
        new PlanarImg<>(slices, planes.shape().sizes(), pixel.getEntitiesPerPixel());
    NativeTypeFactory<T, A> factory = (NativeTypeFactory<T, A>) pixel.getNativeTypeFactory();
    image.setLinkedType(factory.createLinkedType(image));
    return image;
  }
}
