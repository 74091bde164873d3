package kiln.divide.engine;

import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Samples;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.core.UsageException;
import kiln.device.Traits;
import kiln.divide.DivideOptions;
import kiln.divide.ZeroRule;

/**
 * Everything about one division except its pixels: the checked shapes, the types, the scales and
 * the rules. It decides which arithmetic is exact for them.
 */
@Internal
public final class DivisionPlan {
  /** Floats divide whole numbers up to this size exactly enough: see {@code quotient.cl}. */
  private static final double SMALL_NUMERATOR = 1 << 18;

  public final Shape shape;
  final Shape divisorShape;

  /** Null for a reciprocal. */
  final PixelType dividendType;

  final PixelType divisorType;
  final PixelType resultType;
  final DivideOptions options;

  /** One factor for all pixels, or one for each x-y plane of the divisor. */
  private final double[] scales;

  public DivisionPlan(
      Samples a, Samples b, Samples result, DivideOptions options, double[] scales) {
    shape = (a != null ? a : b).shape();
    divisorShape = b.shape();
    dividendType = a != null ? a.type() : null;
    divisorType = b.type();
    resultType = result.type();
    this.options = options;
    this.scales = scales;
    checkRepeats("divisor", divisorShape, shape);
    if (!result.shape().equals(shape)) {
      throw new KilnException("The result is " + result.shape() + ", but must be " + shape + ".");
    }
    UsageException.require(
        options.zero() != ZeroRule.NAN || !resultType.isInteger(),
        "zero=nan needs a float result: add type=float.");
  }

  public static DivisionPlan of(Samples a, Samples b, Samples result, DivideOptions options) {
    return new DivisionPlan(a, b, result, options, new double[] {options.scale()});
  }

  /** Refuses an image that cannot be repeated to fill the input. */
  public static void checkRepeats(String role, Shape image, Shape input) {
    for (int d = 0; d < image.rank(); d++) {
      if (image.size(d) != 1 && image.size(d) != input.size(d)) {
        throw new KilnException(
            "The input is "
                + input
                + (" and the " + role + " is " + image + ". Along each axis, the " + role)
                + " must have the input's size or size 1.");
      }
    }
  }

  /** The factor for a pixel. It holds for all of the {@link #pixelsPerScale} pixels around it. */
  double scaleAt(long index) {
    if (scales.length == 1) {
      return scales[0];
    }
    long plane = 0;
    for (int d = Shape.CHANNEL; d < divisorShape.rank(); d++) {
      plane += index / shape.stride(d) % divisorShape.size(d) * divisorShape.stride(d);
    }
    return scales[(int) (plane / divisorShape.stride(Shape.CHANNEL))];
  }

  /** How many consecutive pixels share a scale: all of them, or those of an x-y plane. */
  long pixelsPerScale() {
    return scales.length == 1 ? shape.count() : shape.stride(Shape.CHANNEL);
  }

  /**
   * Cuts the pixels into ranges of at most {@code length} that each have one scale. The tiler's
   * image has a row for each {@link #pixelsPerScale} pixels, and a piece is a part of one row.
   */
  Tiler pieces(int length) {
    return Tiler.grid(Shape.of(pixelsPerScale(), shape.count() / pixelsPerScale()), length);
  }

  /** The index of the first pixel of one of the {@link #pieces}. */
  long startOf(Box piece) {
    return piece.min(1) * pixelsPerScale() + piece.min(0);
  }

  boolean hasFiniteScales() {
    for (double scale : scales) {
      if (!Double.isFinite(scale)) {
        return false;
      }
    }
    return true;
  }

  boolean isUnscaled() {
    return scales.length == 1 && scales[0] == 1;
  }

  /** Whether a quotient could be NaN or out of range, in a result that cannot hold it. */
  boolean mayLoseValues() {
    boolean neverGrows = isUnscaled() && dividendType == resultType && divisorType.min() == 0;
    return resultType.isInteger() && !neverGrows;
  }

  /**
   * Whether all numbers are integers so small that a float division gives the exact rounded result.
   */
  boolean isSmallIntegers() {
    return resultType.isInteger() && hasSmallNumerator() && divisorType.bytes() <= 2;
  }

  /**
   * Whether one IEEE float division gives the result. Rounding a quotient of floats to double and
   * then to float is the same as rounding it once.
   */
  boolean isFloatDivision() {
    boolean unscaled = isUnscaled() && fitsFloat(dividendType);
    return resultType == PixelType.FLOAT32
        && fitsFloat(divisorType)
        && (unscaled || hasSmallNumerator());
  }

  /** Whether a device can give exactly the bytes of the Java engine. */
  public boolean isExactOn(Traits traits) {
    boolean floats =
        dividendType == PixelType.FLOAT32
            || divisorType == PixelType.FLOAT32
            || resultType == PixelType.FLOAT32;
    // A device without float denormals would flush them, even when it computes in double.
    boolean doubles = traits.hasFp64() && (traits.hasFloatDenormals() || !floats);
    return isSmallIntegers() || isFloatDivision() && traits.hasIeeeFloats() || doubles;
  }

  private boolean hasSmallNumerator() {
    double largest = dividendType == null ? 1 : dividendType.max() + 1;
    return scales.length == 1
        && scales[0] == Math.rint(scales[0])
        && largest * Math.max(1, Math.abs(scales[0])) <= SMALL_NUMERATOR;
  }

  private static boolean fitsFloat(PixelType type) {
    return type != PixelType.INT32 && type != PixelType.FLOAT64;
  }
}
