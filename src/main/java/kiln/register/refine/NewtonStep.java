package kiln.register.refine;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import kiln.core.math.Matrices;
import kiln.register.Transform;
import kiln.register.TransformModel;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.MatrixFeatures_DDRM;

/**
 * One step of Newton's method: the correction to a transform that brings the weighted misfits of a
 * level's patches to zero, and its standard error. Lengths are in pixels of the level.
 */
final class NewtonStep {
  /** The weight of the error at the level's corner, which is large if the specimen is small. */
  private static final double CORNER_WEIGHT = 0.2;

  /** A direction with this fraction of the total curvature is constrained. Round spots give 0.5. */
  private static final double CONSTRAINED_FRACTION = 0.1;

  /** Below this fraction it is not, since the pixel grid alone gives that much along stripes. */
  private static final double FREE_FRACTION = 5e-4;

  /** Between those fractions, a curvature of this many standard errors constrains a direction. */
  private static final double SIGNIFICANT = 5;

  /** So does this fraction of the curvature that a perfect copy of the reference would give. */
  private static final double MIN_FRACTION_OF_COPY = 0.6;

  /** The rounds of power iteration that find the least constrained direction. */
  private static final int ITERATIONS = 64;

  private final TransformModel model;
  private final List<Patch.Comparison> comparisons;

  /**
   * Centres the level and scales half of its diagonal to 1, which keeps the equations well scaled.
   */
  private final Transform toUnit;

  private final double unit;
  private final double[][][] jacobians;
  private final double[] weights;

  private final double gain;

  private double[] solution;

  /** The root mean square movement of the specimen under the correction. */
  double length = Double.POSITIVE_INFINITY;

  /** The standard error of that movement, from how the patches disagree with each other. */
  double error = Double.POSITIVE_INFINITY;

  NewtonStep(
      TransformModel model,
      Level level,
      List<Patch.Comparison> comparisons,
      PatchAgreement agreement) {
    this.model = model;
    weights = agreement.weights;
    gain = agreement.gain;
    this.comparisons = comparisons;
    unit = Math.hypot(level.width, level.height) / 2;
    toUnit = Transform.similarity(1 / unit, 0, -level.width / unit / 2, -level.height / unit / 2);
    jacobians = new double[comparisons.size()][][];
    for (int i = 0; i < jacobians.length; i++) {
      Patch patch = comparisons.get(i).patch;
      double x = patch.left + (patch.side - 1) / 2.0;
      double y = patch.top + (patch.side - 1) / 2.0;
      jacobians[i] = model.jacobian(toUnit.x(x, y), toUnit.y(x, y));
    }
    if (model == TransformModel.TRANSLATION || isSpread()) {
      solve();
    }
  }

  /** A fraction of the correction, as a transform of the reference level. */
  Transform correction(double fraction) {
    double[] parameters = Arrays.stream(solution).map(p -> p * fraction / unit).toArray();
    return toUnit.then(model.member(parameters)).then(toUnit.inverse());
  }

  /** Whether this step points back the way that an earlier one came. */
  boolean reverses(NewtonStep earlier) {
    return Matrices.dot(solution, earlier.solution) < 0;
  }

  /**
   * Whether the patches determine every parameter. Stripes, for one, leave a shift along them free.
   */
  boolean isConstrained() {
    DMatrixRMaj curvature = normalMatrix(c -> new double[] {c.xx, c.xy, c.yy}, 1);
    DMatrixRMaj whole =
        normalMatrix(c -> new double[] {Math.abs(c.xx + c.yy), 0, Math.abs(c.xx + c.yy)}, 1);
    int n = model.parameters();
    DMatrixRMaj fractions = new DMatrixRMaj(n, n);
    if (!CommonOps_DDRM.solve(whole, curvature, fractions)) {
      return false;
    }
    // The eigenvalues lie between 0 and 1, so power iteration on (I - fractions) finds the least.
    DMatrixRMaj weakest = new DMatrixRMaj(n, 1);
    Arrays.setAll(weakest.data, k -> Math.sqrt(k + 1));
    for (int i = 0; i < ITERATIONS; i++) {
      CommonOps_DDRM.subtractEquals(weakest, CommonOps_DDRM.mult(fractions, weakest, null));
      CommonOps_DDRM.divide(weakest, CommonOps_DDRM.elementMaxAbs(weakest));
    }
    double leastCurvature = quadraticForm(curvature, weakest.data, 0);
    double fraction = leastCurvature / quadraticForm(whole, weakest.data, 0);
    if (fraction > CONSTRAINED_FRACTION || fraction < FREE_FRACTION) {
      return fraction > CONSTRAINED_FRACTION;
    }
    double squares = 0;
    for (int i = 0; i < weights.length; i++) {
      Patch.Comparison c = comparisons.get(i);
      double x = Matrices.dot(jacobians[i][0], weakest.data);
      double y = Matrices.dot(jacobians[i][1], weakest.data);
      squares += Math.pow(weights[i] * (c.xx * x * x + 2 * c.xy * x * y + c.yy * y * y), 2);
    }
    return leastCurvature > SIGNIFICANT * Math.sqrt(squares)
        || leastCurvature
            > MIN_FRACTION_OF_COPY
                * quadraticForm(normalMatrix(c -> c.patch.tensor(), gain), weakest.data, 0);
  }

  /** Whether the specimen is wider than one patch. A smaller one can determine only a shift. */
  private boolean isSpread() {
    double total = 0;
    double x = 0;
    double y = 0;
    double squares = 0;
    for (int i = 0; i < weights.length; i++) {
      Patch.Comparison c = comparisons.get(i);
      Patch patch = c.patch;
      double weight = weights[i] * c.gradientProduct;
      total += weight;
      x += weight * patch.left;
      y += weight * patch.top;
      squares += weight * ((double) patch.left * patch.left + (double) patch.top * patch.top);
    }
    int side = comparisons.get(0).patch.side;
    return !(total > 0) || (squares - (x * x + y * y) / total) / total > side * side;
  }

  private void solve() {
    DMatrixRMaj inverse = normalMatrix(c -> new double[] {c.xx, c.xy, c.yy}, 1);
    if (!MatrixFeatures_DDRM.isPositiveDefinite(inverse)) {
      // Far from the optimum, the reference's own curvature still gives a step that goes downhill.
      inverse = normalMatrix(c -> c.patch.tensor(), gain);
    }
    if (!CommonOps_DDRM.invert(inverse)) {
      return;
    }
    int n = model.parameters();
    double[] total = new double[n];
    DMatrixRMaj contributions = new DMatrixRMaj(weights.length, n);
    for (int i = 0; i < weights.length; i++) {
      Patch.Comparison c = comparisons.get(i);
      for (int k = 0; k < n; k++) {
        double pull =
            -weights[i] * (jacobians[i][0][k] * c.misfitX + jacobians[i][1][k] * c.misfitY);
        for (int j = 0; j < n; j++) {
          contributions.data[i * n + j] += inverse.get(j, k) * pull;
          total[j] += inverse.get(j, k) * pull;
        }
      }
    }
    solution = total;
    // The mean squared movement of the specimen is this quadratic form of the parameters.
    DMatrixRMaj metric =
        normalMatrix(c -> new double[] {c.patch.gradientEnergy, 0, c.patch.gradientEnergy}, 1);
    double scale = metric.get(0, 0);
    length = Math.sqrt(quadraticForm(metric, total, 0) / scale);
    double[][] corner = model.jacobian(toUnit.x(0, 0), toUnit.y(0, 0));
    double scatter = 0;
    double atCorner = 0;
    for (int i = 0; i < weights.length; i++) {
      scatter += quadraticForm(metric, contributions.data, i * n) / scale;
      double[] pull = Arrays.copyOfRange(contributions.data, i * n, (i + 1) * n);
      atCorner +=
          Math.pow(Matrices.dot(corner[0], pull), 2) + Math.pow(Matrices.dot(corner[1], pull), 2);
    }
    double variance = Math.max(scatter, CORNER_WEIGHT * CORNER_WEIGHT * atCorner);
    // Each patch gives two equations, of which the parameters use up n.
    error = Math.sqrt(variance * 2 * weights.length / (2 * weights.length - n));
  }

  /** The weighted sum of the patches' tensors (xx, xy, yy), carried over to the parameters. */
  private DMatrixRMaj normalMatrix(Function<Patch.Comparison, double[]> tensors, double factor) {
    int n = model.parameters();
    DMatrixRMaj matrix = new DMatrixRMaj(n, n);
    for (int i = 0; i < weights.length; i++) {
      double[] t = tensors.apply(comparisons.get(i));
      double[] mx = jacobians[i][0];
      double[] my = jacobians[i][1];
      for (int j = 0; j < n; j++) {
        double x = factor * weights[i] * (t[0] * mx[j] + t[1] * my[j]);
        double y = factor * weights[i] * (t[1] * mx[j] + t[2] * my[j]);
        for (int k = 0; k < n; k++) {
          matrix.data[j * n + k] += x * mx[k] + y * my[k];
        }
      }
    }
    return matrix;
  }

  /** The quadratic form of a matrix with the vector that starts at an index of an array. */
  private static double quadraticForm(DMatrixRMaj matrix, double[] vector, int at) {
    double sum = 0;
    for (int j = 0; j < matrix.numRows; j++) {
      for (int k = 0; k < matrix.numCols; k++) {
        sum += vector[at + j] * matrix.unsafe_get(j, k) * vector[at + k];
      }
    }
    return sum;
  }
}
