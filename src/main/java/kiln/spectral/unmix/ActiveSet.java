package kiln.spectral.unmix;

import java.util.Arrays;
import kiln.core.math.Matrices;
import kiln.spectral.Unmixing.Constraint;

/**
 * Solves a {@link Mixture} for one pixel at a time, on one thread. It takes the same steps as
 * {@code unmix.cl}, but solves the normal equations, for which doubles have the digits.
 */
final class ActiveSet {
  /** An endmember joins only if it lowers the misfit faster than this, for the target's length. */
  private static final double LEAST_GAIN = 1e-13;

  private final int count;
  private final Constraint constraint;
  private final double[][] columns;
  private final double[][] products;

  /** The normal equations: {@code gram . x = right}. */
  private final double[][] gram;

  private final double[] right;
  private final double[][] factor;
  private final double[] pivots;
  private final double[] scaledRow;
  private final int[] members;
  private final double[] trial;
  private final double[] solution;

  ActiveSet(Mixture mixture) {
    constraint = mixture.constraint;
    columns = mixture.columns;
    count = columns.length;
    products = Arrays.stream(columns).map(c -> Matrices.times(columns, c)).toArray(double[][]::new);
    gram = Matrices.copy(products);
    right = new double[count];
    factor = new double[count][count];
    pivots = new double[count];
    scaledRow = new double[count];
    members = new int[count];
    trial = new double[count];
    solution = new double[count];
  }

  /** The solution for finite coordinates, before any division by its sum. The array is reused. */
  double[] solve(double[] y) {
    double tolerance = LEAST_GAIN * setEquations(y);
    int passive = -1 >>> Integer.SIZE - count;
    int blocked = 0;
    int added = 0;
    boolean feasible = false;
    Arrays.fill(solution, 0);
    for (int round = 0; round < UnmixStep.mostRounds(count); round++) {
      int negative = solvePassive(passive);
      if (negative == 0 || constraint == Constraint.NONE) {
        System.arraycopy(trial, 0, solution, 0, count);
        feasible = true;
        blocked = added == 0 ? blocked : 0;
        added = steepest(passive | blocked, tolerance);
        if (added == 0) {
          break;
        }
        passive |= added;
        continue;
      }
      if (!feasible) {
        passive &= ~negative;
      } else if ((negative & added) != 0) {
        blocked |= added;
        passive &= ~added;
      } else {
        passive &= ~stepToBound(negative);
      }
      added = 0;
    }
    return solution;
  }

  /** Returns the length of the target. */
  private double setEquations(double[] y) {
    double squares = Matrices.dot(y, y);
    for (int k = 0; k < count; k++) {
      right[k] = Matrices.dot(columns[k], y);
    }
    if (constraint != Constraint.FULL) {
      return Math.sqrt(squares);
    }
    double last = Math.max(1, squares);
    for (int i = 0; i < count; i++) {
      for (int j = 0; j < count; j++) {
        gram[i][j] = products[i][j] - right[i] - right[j] + squares + last;
      }
    }
    Arrays.fill(right, last);
    return Math.sqrt(last);
  }

  /** Fits a set of endmembers by an LDL' factorisation, and returns those not above 0. */
  private int solvePassive(int passive) {
    int size = 0;
    for (int rest = passive; rest != 0; rest &= rest - 1) {
      members[size++] = Integer.numberOfTrailingZeros(rest);
    }
    Arrays.fill(trial, 0);
    for (int i = 0; i < size; i++) {
      double[] row = gram[members[i]];
      double pivot = row[members[i]];
      double value = right[members[i]];
      for (int j = 0; j < i; j++) {
        double entry = row[members[j]];
        double[] earlier = factor[j];
        for (int t = 0; t < j; t++) {
          entry -= scaledRow[t] * earlier[t];
        }
        scaledRow[j] = entry;
        double ratio = entry * pivots[j];
        factor[i][j] = ratio;
        pivot -= entry * ratio;
        value -= ratio * trial[members[j]];
      }
      pivots[i] = 1 / pivot;
      trial[members[i]] = value;
    }
    int negative = 0;
    for (int i = size - 1; i >= 0; i--) {
      double value = trial[members[i]] * pivots[i];
      for (int j = i + 1; j < size; j++) {
        value -= factor[j][i] * trial[members[j]];
      }
      trial[members[i]] = value;
      negative |= value > 0 ? 0 : 1 << members[i];
    }
    return negative;
  }

  /** The bit of the endmember outside a set that lowers the misfit fastest, or 0 for none. */
  private int steepest(int taken, double tolerance) {
    int best = 0;
    double most = tolerance;
    for (int k = 0; k < count; k++) {
      if ((taken >>> k & 1) == 0) {
        double gain = right[k] - Matrices.dot(gram[k], solution);
        if (gain > most) {
          most = gain;
          best = 1 << k;
        }
      }
    }
    return best;
  }

  /** Moves the solution towards the trial until an abundance is 0, and returns that one's bit. */
  private int stepToBound(int negative) {
    int first = 0;
    double share = 2;
    for (int k = 0; k < count; k++) {
      if ((negative >>> k & 1) != 0) {
        double own = solution[k] > 0 ? solution[k] / (solution[k] - trial[k]) : 0;
        if (own < share) {
          share = own;
          first = k;
        }
      }
    }
    for (int k = 0; k < count; k++) {
      solution[k] = k == first ? 0 : Math.max(0, solution[k] + share * (trial[k] - solution[k]));
    }
    return 1 << first;
  }
}
