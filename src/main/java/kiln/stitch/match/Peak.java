package kiln.stitch.match;

/** The top of a quadratic surface through the correlations around a whole shift. */
final class Peak {
  /** The place of the shift itself among the 3 x 3 x 3 values. */
  static final int CENTRE = 13;

  private static final int[] STRIDES = {1, 3, 9};

  /** About this many filtered samples carry the information of one independent sample. */
  private static final double SAMPLES_PER_OBSERVATION = 9;

  /** The error that is left without noise, since the true peak is not quite of the fitted form. */
  private static final double FORM_ERROR = 0.03;

  /** From the centre to the top, in samples. It is 0 along an axis that lacks a neighbour. */
  final double[] step = new double[3];

  private final double[] around;

  /** Takes 3 x 3 x 3 correlations, x fastest, with NaN for the shifts that cannot be measured. */
  Peak(double[] around) {
    this.around = around;
    // The logarithm of a Gaussian peak is exactly quadratic.
    boolean positive = true;
    for (double value : around) {
      positive &= !(value <= 0);
    }
    double[] f = new double[around.length];
    for (int i = 0; i < f.length; i++) {
      f[i] = positive ? Math.log(around[i]) : around[i];
    }
    double[][] system = equations(f);
    if (!solve(system)) {
      for (int d = 0; d < 3; d++) {
        // With no top in sight, this is a step uphill.
        double rise = f[CENTRE + STRIDES[d]] - f[CENTRE - STRIDES[d]];
        double bend = 2 * f[CENTRE] - f[CENTRE + STRIDES[d]] - f[CENTRE - STRIDES[d]];
        step[d] = Double.isNaN(rise) ? 0 : bend > 0 ? rise / 2 / bend : Math.signum(rise);
      }
    }
  }

  /** The shift of one of the 3 x 3 x 3 values along an axis: -1, 0 or 1. */
  static int shift(int place, int axis) {
    return place / STRIDES[axis] % 3 - 1;
  }

  double correlation() {
    return around[CENTRE];
  }

  /** Roughly the error along x or y in pixels, for a correlation of so many samples. */
  double error(double samples, int[] bin) {
    double r = Math.min(1, correlation());
    double noise = Math.sqrt((1 - r * r) * SAMPLES_PER_OBSERVATION / samples);
    double worst = 0;
    for (int d = 0; d < 2; d++) {
      double bend = 2 * r - around[CENTRE + STRIDES[d]] - around[CENTRE - STRIDES[d]];
      if (!Double.isNaN(bend)) {
        worst = Math.max(worst, bin[d] * Math.hypot(noise / Math.max(0, bend), FORM_ERROR));
      }
    }
    return worst;
  }

  /** Whether noise adds only a little to the error that more samples would leave too. */
  boolean isExact(double samples) {
    return error(samples, new int[] {1, 1}) <= 1.2 * FORM_ERROR;
  }

  /** Newton's equations: the negated Hessian, and the gradient as a fourth column. */
  private static double[][] equations(double[] f) {
    double[][] system = new double[3][4];
    for (int d = 0; d < 3; d++) {
      int up = CENTRE + STRIDES[d];
      int down = CENTRE - STRIDES[d];
      for (int e = 0; e < 3; e++) {
        int s = STRIDES[e];
        double bend =
            d == e
                ? 2 * f[CENTRE] - f[up] - f[down]
                : (f[up - s] + f[down + s] - f[up + s] - f[down - s]) / 4;
        system[d][e] = !Double.isNaN(bend) ? bend : d == e ? 1 : 0;
      }
      system[d][3] = Double.isNaN(f[up] - f[down]) ? 0 : (f[up] - f[down]) / 2;
    }
    return system;
  }

  /** Sets the step, unless the surface has no top. */
  private boolean solve(double[][] system) {
    for (int d = 0; d < 3; d++) {
      if (!(system[d][d] > 0)) {
        return false;
      }
      for (int row = 0; row < 3; row++) {
        double factor = row == d ? 0 : system[row][d] / system[d][d];
        for (int column = 0; column < 4; column++) {
          system[row][column] -= factor * system[d][column];
        }
      }
    }
    for (int d = 0; d < 3; d++) {
      step[d] = system[d][3] / system[d][d];
    }
    return true;
  }
}
