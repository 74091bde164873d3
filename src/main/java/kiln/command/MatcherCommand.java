package kiln.command;

import kiln.register.MatchOptions;
import kiln.register.TransformModel;
import org.scijava.plugin.Parameter;

/** The keys that Match and Align share. Each declares its own model, as their defaults differ. */
abstract class MatcherCommand extends DetectorCommand {
  static final String MODEL_HELP =
      "The kind of transform: each adds to the one before a rotation, a scale, a shear, perspective";

  @Parameter(
      label = "Ratio",
      description = "Keep a match if it is less than this many times as far as the second best",
      min = "0",
      max = "1",
      style = Key.ADVANCED,
      persist = false,
      required = false)
  private double ratio = 0.8;

  @Parameter(
      label = "Tolerance (pixels)",
      description = "How far the transform may miss a match that counts as an inlier, in pixels",
      min = "0",
      persist = false,
      required = false)
  private double tolerance = 3;

  @Parameter(
      label = "Interpolation",
      description = Warps.INTERPOLATION_HELP,
      choices = {Warps.LINEAR, Warps.NEAREST, Warps.CUBIC},
      style = Key.ADVANCED,
      persist = false,
      required = false)
  private String interpolation = Warps.LINEAR;

  final MatchOptions matchOptions(String model) {
    return MatchOptions.defaults()
        .withModel(choice(TransformModel.class, model))
        .withRatio(ratio)
        .withTolerance(tolerance)
        .withDetector(detectorOptions());
  }

  final String interpolation() {
    return interpolation;
  }
}
