package kiln.register;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import kiln.core.Job;
import kiln.sift.Keypoints;
import kiln.sift.Matches;

/** Two images' keypoints, their matches, and the transform that most matches agree on. */
public final class Correspondence {
  /** A keypoint's error is about constant up to this scale, and grows with the scale beyond it. */
  private static final double SHARP_SIGMA = 3;

  private final Keypoints input;
  private final Keypoints target;
  private final Matches matches;
  private final PointPairs pairs;
  private final double tolerance;
  private final Transform transform;
  private final BitSet inliers = new BitSet();

  Correspondence(
      Keypoints input, Keypoints target, Matches matches, MatchOptions options, Job job) {
    this.input = input;
    this.target = target;
    this.matches = matches;
    tolerance = options.tolerance();
    // The ratio's bits above the match's number: positive floats are ordered as their bits are.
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
    transform = RobustFit.fit(options.model(), pairs, tolerance, job).orElse(null);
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

  /** The number of inliers that another transform would have. */
  int inliersOf(Transform other) {
    return pairs.inliers(other, tolerance).length;
  }
}
