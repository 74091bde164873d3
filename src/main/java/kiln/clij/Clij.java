package kiln.clij;

import kiln.command.forms.ImageSpec;
import kiln.core.KilnException;
import kiln.core.Monitor;
import kiln.core.PixelType;
import kiln.core.Samples;
import kiln.core.Shape;
import kiln.device.DeviceImage;
import kiln.device.ImageObject;
import kiln.device.Interop;
import kiln.device.Scope;
import net.haesleinhuepf.clij.clearcl.ClearCLBuffer;
import net.haesleinhuepf.clij.clearcl.ClearCLContext;
import net.haesleinhuepf.clij.clearcl.ClearCLImage;
import net.haesleinhuepf.clij.clearcl.abs.ClearCLBase;
import net.haesleinhuepf.clij.coremem.enums.NativeTypeEnum;

/**
 * Runs any of Kiln's operations on CLIJ2's images, in CLIJ2's own context and with no copy.
 *
 * <pre>{@code
 * try (Scope scope = Clij.open(mask.getContext())) {
 *   Division.divide(scope, Clij.wrap(scope, a), Clij.wrap(scope, b), Clij.wrap(scope, ratio), options);
 * }
 * }</pre>
 */
public final class Clij {
  private Clij() {}

  /** Waits for CLIJ2's work, then opens a scope. Close it before CLIJ2 reads a result. */
  public static Scope open(ClearCLContext context) {
    return open(context, Monitor.NONE);
  }

  static Scope open(ClearCLContext context, Monitor monitor) {
    return Interop.openPeer(context.getDefaultQueue().getPeerPointer().getPointer(), monitor);
  }

  /**
   * A buffer as an input or a result of an operation. It stays CLIJ2's to release, after the scope.
   *
   * @throws KilnException if it is released, of another context, of several channels, or of a type
   *     that is not a {@link PixelType}
   */
  public static DeviceImage wrap(Scope scope, ClearCLBuffer buffer) {
    if (buffer.getNumberOfChannels() != 1) {
      throw new KilnException("Kiln takes CLIJ2 buffers of one channel only.");
    }
    return Interop.wrapPeer(scope, peerOf(buffer), typeOf(buffer), buffer.getDimensions());
  }

  /**
   * An image object, to convert from or to. It stays CLIJ2's to release, after the scope.
   *
   * @throws KilnException if it is released
   */
  public static ImageObject wrap(Scope scope, ClearCLImage image) {
    int channels = (int) image.getNumberOfChannels();
    return Interop.wrapImagePeer(scope, peerOf(image), channels);
  }

  private static Object peerOf(ClearCLBase image) {
    if (image.getPeerPointer() == null) {
      throw new KilnException("The CLIJ2 image has been released.");
    }
    return image.getPeerPointer().getPointer();
  }

  /** A buffer's shape and type. */
  static Samples describe(ClearCLBuffer buffer) {
    return new ImageSpec(Shape.of(buffer.getDimensions()), typeOf(buffer));
  }

  static NativeTypeEnum nativeTypeOf(PixelType type) {
    switch (type) {
      case UINT8:
        return NativeTypeEnum.UnsignedByte;
      case UINT16:
        return NativeTypeEnum.UnsignedShort;
      case INT16:
        return NativeTypeEnum.Short;
      case INT32:
        return NativeTypeEnum.Int;
      case FLOAT32:
        return NativeTypeEnum.Float;
      default:
        return NativeTypeEnum.Double;
    }
  }

  private static PixelType typeOf(ClearCLBuffer buffer) {
    for (PixelType type : PixelType.values()) {
      if (nativeTypeOf(type) == buffer.getNativeType()) {
        return type;
      }
    }
    throw new KilnException(
        "Kiln does not take CLIJ2 buffers of " + buffer.getNativeType() + ". Convert it to float.");
  }
}
