package kiln.register;

import java.util.Objects;
import kiln.core.UsageException;
import kiln.sift.SiftOptions;

/** The immutable options for finding the transform between two images from their keypoints. */
public final class MatchOptions {
  private final TransformModel model;
  private final double ratio;
  private final double tolerance;
  private final SiftOptions detector;

  private MatchOptions(TransformModel model, double ratio, double tolerance, SiftOptions detector) {
    this.model = Objects.requireNonNull(model);
    this.ratio = ratio;
    this.tolerance = tolerance;
    this.detector = detector;
  }

  /** A homography, a ratio of 0.8, a tolerance of 3 pixels and the detector's defaults. */
  public static MatchOptions defaults() {
    return new MatchOptions(
        TransformModel.HOMOGRAPHY, 0.8, 3, SiftOptions.defaults().withDescriptors(true));
  }

  /** Sets the family of transforms to fit. */
  public MatchOptions withModel(TransformModel family) {
    return new MatchOptions(family, ratio, tolerance, detector);
  }

  /** Keeps a match if its descriptor is less than this many times as far as the second nearest. */
  public MatchOptions withRatio(double bound) {
    UsageException.require(bound > 0 && bound <= 1, "'ratio' must be above 0 and at most 1.");
    return new MatchOptions(model, bound, tolerance, detector);
  }

  /** Sets how far, in pixels of the target, a transform may miss a match that is an inlier. */
  public MatchOptions withTolerance(double pixels) {
    UsageException.require(pixels > 0 && Double.isFinite(pixels), "'tolerance' must be above 0.");
    return new MatchOptions(model, ratio, pixels, detector);
  }

  /** Sets the detector's options. Descriptors are always made. */
  public MatchOptions withDetector(SiftOptions options) {
    return new MatchOptions(model, ratio, tolerance, options.withDescriptors(true));
  }

  /** See {@link #withModel}. */
  public TransformModel model() {
    return model;
  }

  /** See {@link #withRatio}. */
  public double ratio() {
    return ratio;
  }

  /** See {@link #withTolerance}. */
  public double tolerance() {
    return tolerance;
  }

  /** See {@link #withDetector}. */
  public SiftOptions detector() {
    return detector;
  }
}
