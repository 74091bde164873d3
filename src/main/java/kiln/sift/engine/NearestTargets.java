package kiln.sift.engine;

import java.util.Arrays;
import kiln.core.Internal;

/**
 * For each input descriptor, the nearest target so far and the two least squared distances. Threads
 * may offer targets to different inputs at once.
 */
@Internal
public final class NearestTargets {
  /** The distance to a neighbour that has not been found. */
  private static final int NONE = Integer.MAX_VALUE;

  private final int[] nearest;
  private final int[] best;
  private final int[] second;

  public NearestTargets(int size) {
    nearest = new int[size];
    best = new int[size];
    Arrays.fill(best, NONE);
    second = best.clone();
  }

  public int size() {
    return nearest.length;
  }

  /** Takes a target into account. Offer targets in order, so that the first wins a tie. */
  public void offer(int input, int target, int squaredDistance) {
    if (squaredDistance < best[input]) {
      second[input] = best[input];
      best[input] = squaredDistance;
      nearest[input] = target;
    } else if (squaredDistance < second[input]) {
      second[input] = squaredDistance;
    }
  }

  public int nearest(int input) {
    return nearest[input];
  }

  /** The squared distance to the nearest target. */
  public int bestSquared(int input) {
    return best[input];
  }

  /** The squared distance to the second nearest target. */
  public int secondSquared(int input) {
    return second[input];
  }

  /** Lowe's ratio test. It fails if there are fewer than two targets. */
  public boolean passesRatioTest(int input, double ratio) {
    return second[input] != NONE && Math.sqrt(best[input]) < ratio * Math.sqrt(second[input]);
  }
}
