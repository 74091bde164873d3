package kiln.spectral.engine;

import java.util.stream.IntStream;
import kiln.core.Block;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.device.Buffer;
import kiln.device.Kernel;
import kiln.device.Scope;
import kiln.spectral.Model;

/**
 * The device buffers that a {@link Decision} writes to. They are the kernel arguments that {@code
 * decision.cl} calls DECISION.
 */
@Internal
public final class DecisionOutputs {
  /** For a plan that has no decision. */
  static final DecisionOutputs NONE = new DecisionOutputs(null, PixelType.UINT8, null, null);

  private static final Decision UNUSED = Decision.byMargin(Double.NaN);

  private final Buffer classes;
  private final PixelType type;
  private final Buffer codes;
  private final Buffer confidence;
  private final long firstPixel;

  /**
   * Outputs that are written from their start.
   *
   * @param classes takes a code for each pixel, as {@code type}: UINT8 or UINT16
   * @param codes holds an int for each class number, which is what to store for that class. If it
   *     is null, a decision stores the numbers.
   * @param confidence takes a float for each pixel; may be null
   */
  public DecisionOutputs(Buffer classes, PixelType type, Buffer codes, Buffer confidence) {
    this(classes, type, codes, confidence, 0);
  }

  private DecisionOutputs(
      Buffer classes, PixelType type, Buffer codes, Buffer confidence, long firstPixel) {
    this.classes = classes;
    this.type = type;
    this.codes = codes;
    this.confidence = confidence;
    this.firstPixel = firstPixel;
  }

  /** Uploads the codes that store each class number as it is. */
  public static Buffer identityCodes(Scope scope) {
    int[] numbers = IntStream.rangeClosed(0, Model.MAX_CLASSES).toArray();
    return scope.bufferOf(Block.wrap(PixelType.INT32, numbers));
  }

  /** The same buffers, written from a later pixel on. */
  DecisionOutputs from(long pixel) {
    return new DecisionOutputs(classes, type, codes, confidence, pixel);
  }

  /** Adds the arguments DECISION to a launch. The decision is null if the plan has none. */
  Kernel addArguments(Kernel kernel, Decision decision) {
    Decision rule = decision != null ? decision : UNUSED;
    return kernel
        .arg(classes)
        .arg(confidence)
        .arg(firstPixel)
        .arg(codes)
        .arg(wide())
        .arg(rule.byAngle ? 1 : 0)
        .arg(rule.reject);
  }

  /** Adds the arguments {@code codes}, {@code wide} and {@code classes} alone. */
  Kernel addClassArguments(Kernel kernel) {
    return kernel.arg(codes).arg(wide()).arg(classes);
  }

  private int wide() {
    return type == PixelType.UINT16 ? 1 : 0;
  }
}
