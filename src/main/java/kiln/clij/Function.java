package kiln.clij;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import kiln.command.DeviceCall;
import kiln.command.DeviceCommands;

/** The macro functions: each one's name, images, help and command. It needs no class of CLIJ2. */
enum Function {
  DIVIDE(
      "divide",
      "input divisor destination",
      "Divides one image by another.",
      DeviceCommands::divide),
  RECIPROCAL(
      "reciprocal",
      "input destination",
      "Divides a number by each pixel.",
      DeviceCommands::reciprocal),
  FLAT_FIELD(
      "flatField",
      "input flat dark destination",
      "Corrects uneven illumination.",
      DeviceCommands::flatField),
  LABEL(
      "label",
      "input destination",
      "Numbers the connected objects from 1, as a float image.",
      DeviceCommands::label),
  MEASURE(
      "measure",
      "labels",
      "Measures a label image, in pixels, into the Results table.",
      DeviceCommands::measure),
  MEASURE_INTENSITY(
      "measureIntensity",
      "labels intensity",
      "Measures a label image, and another image inside its objects, into the Results table.",
      DeviceCommands::measure),
  SIFT(
      "sift",
      "input destination",
      "Puts SIFT keypoints in the Results table and in a mask.",
      DeviceCommands::sift),
  MATCH(
      "match",
      "input target destination",
      "Puts SIFT matches in the Results table, and warps the input onto the target.",
      DeviceCommands::match),
  APPLY_TRANSFORMS(
      "applyTransforms",
      "input destination",
      "Moves planes by saved transforms.",
      DeviceCommands::applyTransforms),
  CLASSIFY(
      "classify",
      "input destination",
      "Classifies a cube whose bands are its slices.",
      DeviceCommands::classify);

  static final String DESTINATION = "destination";

  private final String shortName;
  private final String images;
  private final String description;
  private final Supplier<DeviceCall> calls;

  Function(String shortName, String images, String description, Supplier<DeviceCall> calls) {
    this.shortName = shortName;
    this.images = images;
    this.description = description;
    this.calls = calls;
  }

  String macroName() {
    return "Kiln_" + shortName;
  }

  List<String> images() {
    return Arrays.asList(images.split(" "));
  }

  String description() {
    return description;
  }

  String dimensions() {
    return this == SIFT || this == MATCH ? "2D" : this == CLASSIFY ? "3D" : "2D, 3D";
  }

  DeviceCall newCall() {
    return calls.get();
  }

  /** The size of a new destination, from those of the inputs. */
  long[] resultSize(DeviceCall call, long[][] inputs) {
    long[] size = inputs[0].clone();
    if (this == SIFT || this == CLASSIFY) {
      return Arrays.copyOf(size, 2);
    }
    if (this == MATCH) {
      System.arraycopy(inputs[1], 0, size, 0, 2);
    } else if (this == APPLY_TRANSFORMS) {
      call.transforms()
          .region()
          .ifPresent(region -> System.arraycopy(region.dimensionsAsLongArray(), 0, size, 0, 2));
    }
    return size;
  }

  /** Whether a new destination is float, as most of CLIJ2's are, or else of the input's type. */
  boolean hasFloatResult(DeviceCall call) {
    switch (this) {
      case DIVIDE:
      case RECIPROCAL:
      case FLAT_FIELD:
        return call.wantsFloats();
      default:
        return this != MATCH && this != APPLY_TRANSFORMS;
    }
  }
}
