package kiln.register;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.Set;

/** Tells a real agreement among matches from the best that wrong ones reach by chance. */
final class Consensus {
  /** Inliers needed beyond those that any transform of the model can be made to fit. */
  private static final int MIN_SPARE = 3;

  /** The number of fits this good that may be expected among unrelated points. */
  private static final double MAX_FALSE_ALARMS = 1e-4;

  /** Counting stops here, where no number of wrong matches comes close. */
  private static final int PLENTY = 200;

  private Consensus() {}

  static boolean isSignificant(
      TransformModel model, PointPairs pairs, Transform transform, double tolerance) {
    int sample = model.sampleSize();
    int spare = distinct(pairs, pairs.inliers(transform, tolerance), tolerance) - sample;
    if (spare < MIN_SPARE) {
      return false;
    }
    double area = (extent(pairs.u) + 2 * tolerance) * (extent(pairs.v) + 2 * tolerance);
    double logFalseAlarms =
        logChoose(pairs.size(), sample)
            + logChoose(pairs.size() - sample, spare)
            + spare * Math.log(Math.PI * tolerance * tolerance / area);
    return spare + sample >= PLENTY || logFalseAlarms < Math.log(MAX_FALSE_ALARMS);
  }

  /**
   * The inliers that are independent evidence. A keypoint comes once per orientation, and many
   * points can match one, so only the first pair in a tolerance-sized square of each image counts.
   */
  private static int distinct(PointPairs pairs, int[] inliers, double tolerance) {
    Set<Long> sources = new HashSet<>();
    Set<Long> targets = new HashSet<>();
    int count = 0;
    for (int n = 0; n < inliers.length && count < PLENTY; n++) {
      int i = inliers[n];
      boolean newSource = sources.add(square(pairs.x[i], pairs.y[i], tolerance));
      boolean newTarget = targets.add(square(pairs.u[i], pairs.v[i], tolerance));
      count += newSource && newTarget ? 1 : 0;
    }
    return count;
  }

  private static long square(double x, double y, double side) {
    return (Math.round(x / side) << Integer.SIZE) + Math.round(y / side);
  }

  private static double extent(double[] values) {
    DoubleSummaryStatistics range = Arrays.stream(values).summaryStatistics();
    return range.getMax() - range.getMin();
  }

  private static double logChoose(int n, int k) {
    double sum = 0;
    for (int i = 0; i < k; i++) {
      sum += Math.log((n - i) / (i + 1.0));
    }
    return sum;
  }
}
