package kiln.register;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.register.fit.PointPairs;
import kiln.register.fit.RobustFit;
import kiln.sift.Keypoints;
import kiln.sift.Matches;

/** Two images' keypoints, their matches, and the transform that most matches agree on. */
public final class Correspondence {
  /** A keypoint's error is about constant up to this scale, and grows with the scale beyond it. */
  private static final double SHARP_SIGMA = 3;

  /** A second fit is a rival if it has at least this fraction of the first one's inliers. */
  private static final double RIVAL_SHARE = 0.6;

  /**
   * A rival is fitted to the matches that the first fit misses by this many times the tolerance.
   */
  private static final double RIVAL_DISTANCE = 2;

  private final TransformModel model;
  private final Keypoints input;
  private final Keypoints target;
  private final Matches matches;
  private final PointPairs pairs;
  private final double tolerance;
  private final Transform transform;
  private final BitSet inliers = new BitSet();

  /** Fits the options' model to the matches. */
  @Internal
  public Correspondence(
      Keypoints input, Keypoints target, Matches matches, MatchOptions options, Job job) {
    this.input = input;
    this.target = target;
    this.matches = matches;
    model = options.model();
    tolerance = options.tolerance();
    // A sort key is the ratio above the match's number. Positive floats sort as their bits do.
    long[] ranked = new long[matches.size()];
    Arrays.setAll(ranked, m -> (long) Float.floatToIntBits((float) matches.ratio(m)) << 32 | m);
    Arrays.sort(ranked);
    pairs = new PointPairs(ranked.length);
    for (int i = 0; i < ranked.length; i++) {
      int from = matches.input((int) ranked[i]);
      int to = matches.target((int) ranked[i]);
      pairs.x[i] = input.x(from);
      pairs.y[i] = input.y(from);
      pairs.u[i] = target.x(to);
      pairs.v[i] = target.y(to);
      pairs.precision[i] = 1 / (1 + Math.pow(target.sigma(to) / SHARP_SIGMA, 2));
    }
    transform = RobustFit.fit(model, pairs, tolerance, job).orElse(null);
    if (transform != null) {
      Arrays.stream(pairs.inliers(transform, tolerance)).forEach(i -> inliers.set((int) ranked[i]));
    }
  }

  /** The keypoints of the image that moves. */
  public Keypoints input() {
    return input;
  }

  /** The keypoints of the image that stays. */
  public Keypoints target() {
    return target;
  }

  /** Every match that passed the ratio test. */
  public Matches matches() {
    return matches;
  }

  /** The map from the input to the target, if more matches agree on one than chance explains. */
  public Optional<Transform> transform() {
    return Optional.ofNullable(transform);
  }

  /** Whether the transform takes a match's input keypoint within the tolerance of its target. */
  public boolean isInlier(int match) {
    if (match >= matches.size()) {
      throw new IndexOutOfBoundsException("Match " + match + " of " + matches.size());
    }
    return inliers.get(match);
  }

  /** The number of inliers: 0 if there is no transform. */
  public int inliers() {
    return inliers.cardinality();
  }

  /**
   * The number of inliers of a quite different fit that has nearly as many, or 0 if there is none.
   */
  @Internal
  public int rivalInliers(Job job) {
    if (transform == null) {
      return 0;
    }
    double far = Math.pow(RIVAL_DISTANCE * tolerance, 2);
    PointPairs rest =
        pairs.select(
            IntStream.range(0, pairs.size())
                .filter(i -> pairs.squaredError(transform, i) > far)
                .toArray());
    double least = RIVAL_SHARE * inliers();
    return rest.size() < least
        ? 0
        : RobustFit.fit(model, rest, tolerance, least / rest.size(), job)
            .map(rival -> rest.inliers(rival, tolerance).length)
            .filter(count -> count >= least)
            .orElse(0);
  }

  /**
   * Whether another transform moves the inliers much less than the fit does, by more than their
   * scatter explains. If it was refined on the intensities, marks that are fixed to the camera have
   * then pulled it towards no motion.
   */
  @Internal
  public boolean isHeldBack(Transform other) {
    int[] fitting = pairs.inliers(transform, tolerance);
    double scatter = 0;
    double fitMotion = 0;
    double otherMotion = 0;
    for (int i : fitting) {
      scatter += pairs.squaredError(transform, i) / fitting.length;
      fitMotion += transform.distance(Transform.IDENTITY, pairs.x[i], pairs.y[i]) / fitting.length;
      otherMotion += other.distance(Transform.IDENTITY, pairs.x[i], pairs.y[i]) / fitting.length;
    }
    boolean muchShorter = otherMotion < 0.7 * fitMotion;
    boolean beyondScatter = fitMotion - otherMotion > 0.1 + 4 * Math.sqrt(scatter / fitting.length);
    return muchShorter && beyondScatter;
  }

  /** The number of inliers that another transform would have. */
  @Internal
  public int inliersOf(Transform other) {
    return pairs.inliers(other, tolerance).length;
  }
}
