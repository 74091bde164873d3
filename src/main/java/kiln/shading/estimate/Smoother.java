package kiln.shading.estimate;

import java.util.Arrays;

/**
 * Whittaker's smoother along the rows and then the columns of a grid. It penalises third
 * differences, so it keeps a parabola as it is, up to the edges, where a Gaussian blur would
 * flatten vignetting. Cells that are NaN are first filled from their neighbours.
 */
final class Smoother {
  private static final double[] DIFFERENCE = {-1, 3, -3, 1};
  private static final int BAND = DIFFERENCE.length;

  /** The lengths among which cross-validation chooses, in percent of a field's side. */
  private static final double[] LENGTHS = {1, 1.5, 2, 3, 4.5, 6, 9, 14, 20};

  private final CoarseGrid grid;
  private final double[][] across;
  private final double[][] down;

  Smoother(CoarseGrid grid, double percent) {
    this.grid = grid;
    across = factor(grid.columns, percent);
    down = factor(grid.rows, percent);
  }

  /** The smoother with which each of two independent estimates of a map best predicts the other. */
  static Smoother crossValidated(CoarseGrid grid, double[] first, double[] second) {
    Smoother best = null;
    double least = Double.POSITIVE_INFINITY;
    for (double length : LENGTHS) {
      Smoother smoother = new Smoother(grid, length);
      double error =
          distance(smoother.smooth(first), second) + distance(smoother.smooth(second), first);
      if (best == null || error <= least) {
        best = smoother;
        least = error;
      }
    }
    return best;
  }

  double[] smooth(double[] map) {
    double[] result = filled(map);
    for (int row = 0; row < grid.rows; row++) {
      solve(across, result, row * grid.columns, 1);
    }
    for (int column = 0; column < grid.columns; column++) {
      solve(down, result, column, grid.columns);
    }
    return result;
  }

  private static double distance(double[] smooth, double[] rough) {
    double sum = 0;
    for (int cell = 0; cell < rough.length; cell++) {
      double difference = smooth[cell] - rough[cell];
      sum += Double.isFinite(difference) ? difference * difference : 0;
    }
    return sum;
  }

  /** A copy in which known values have spread, ring by ring, over the unknown ones. */
  private double[] filled(double[] map) {
    double[] result = map.clone();
    for (boolean spreading = true; spreading; ) {
      spreading = false;
      double[] before = result.clone();
      for (int cell = 0; cell < result.length; cell++) {
        if (!Double.isFinite(before[cell])) {
          result[cell] = meanAround(before, cell % grid.columns, cell / grid.columns);
          spreading |= Double.isFinite(result[cell]);
        }
      }
    }
    return result;
  }

  private double meanAround(double[] map, int column, int row) {
    double sum = 0;
    int count = 0;
    for (int y = Math.max(0, row - 1); y <= Math.min(grid.rows - 1, row + 1); y++) {
      for (int x = Math.max(0, column - 1); x <= Math.min(grid.columns - 1, column + 1); x++) {
        if (Double.isFinite(map[y * grid.columns + x])) {
          sum += map[y * grid.columns + x];
          count++;
        }
      }
    }
    return sum / count;
  }

  /** The banded Cholesky factor of I + penalty D'D. Entry [i][k] is in row i and column i - k. */
  private static double[][] factor(int size, double percent) {
    double penalty = Math.pow(percent / 100 * size, 2 * (BAND - 1));
    double[][] lower = new double[size][BAND];
    Arrays.stream(lower).forEach(row -> row[0] = 1);
    for (int first = 0; first + BAND <= size; first++) {
      for (int i = 0; i < BAND; i++) {
        for (int j = 0; j <= i; j++) {
          lower[first + i][i - j] += penalty * DIFFERENCE[i] * DIFFERENCE[j];
        }
      }
    }
    for (int i = 0; i < size; i++) {
      int from = Math.max(0, i - BAND + 1);
      for (int j = from; j <= i; j++) {
        double rest = lower[i][i - j];
        for (int k = from; k < j; k++) {
          rest -= lower[i][i - k] * lower[j][j - k];
        }
        lower[i][i - j] = j == i ? Math.sqrt(rest) : rest / lower[j][0];
      }
    }
    return lower;
  }

  private static void solve(double[][] lower, double[] values, int first, int step) {
    for (int i = 0, at = first; i < lower.length; i++, at += step) {
      for (int k = 1; k < BAND && k <= i; k++) {
        values[at] -= lower[i][k] * values[at - k * step];
      }
      values[at] /= lower[i][0];
    }
    for (int i = lower.length - 1, at = first + i * step; i >= 0; i--, at -= step) {
      for (int k = 1; k < BAND && i + k < lower.length; k++) {
        values[at] -= lower[i + k][k] * values[at + k * step];
      }
      values[at] /= lower[i][0];
    }
  }
}
