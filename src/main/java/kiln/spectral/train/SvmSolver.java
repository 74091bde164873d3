package kiln.spectral.train;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.FeatureNode;
import de.bwaldvogel.liblinear.Linear;
import de.bwaldvogel.liblinear.Parameter;
import de.bwaldvogel.liblinear.Problem;
import de.bwaldvogel.liblinear.SolverType;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import kiln.core.Budget;
import kiln.core.Job;
import kiln.core.math.Matrices;
import kiln.spectral.classify.Classifier;
import libsvm.svm;
import libsvm.svm_model;
import libsvm.svm_node;
import libsvm.svm_parameter;
import libsvm.svm_problem;

/**
 * Fits one-versus-rest SVMs to standardised scores, with liblinear or libsvm. The classes are
 * fitted in parallel.
 */
final class SvmSolver {
  private static final double LINEAR_TOLERANCE = 1e-6;
  private static final double KERNEL_TOLERANCE = 1e-3;
  private static final long MAX_CACHE = 200 * Budget.MIB;

  /** A linear fit has failed if its gradient is still this share of that at zero weights. */
  private static final double MAX_GRADIENT = 1e-3;

  /** libsvm gives up after this many steps, or 100 for each pixel if that is more. */
  private static final long MAX_STEPS = 10_000_000;

  private static final int[] TARGETS = {1, -1};

  private static final String STEPS_TEXT = "#iter = ";

  /** The steps of this thread's last fit, which libsvm gives only in its printed text. */
  private static final ThreadLocal<Long> STEPS = ThreadLocal.withInitial(() -> 0L);

  static {
    Linear.disableDebugOutput();
    svm.svm_set_print_string_function(
        text -> {
          int at = text.indexOf(STEPS_TEXT);
          if (at >= 0) {
            STEPS.set(Long.valueOf(text.substring(at + STEPS_TEXT.length()).trim()));
          }
        });
  }

  private final double[][] points;
  private final double[] scale;
  private final int[] numbers;
  private final int classes;
  private final double cost;
  private final double[] classWeights;
  private volatile boolean converged = true;

  /**
   * A problem to solve.
   *
   * @param points each pixel's scores, already divided by {@code scale}
   * @param numbers each pixel's class, counted from 0
   * @param classWeights for each class, the factor on the cost of its pixels
   */
  SvmSolver(double[][] points, double[] scale, int[] numbers, double[] classWeights, double cost) {
    this.points = points;
    this.scale = scale;
    this.numbers = numbers;
    this.classWeights = classWeights;
    classes = classWeights.length;
    this.cost = cost;
  }

  /** Whether every fit so far reached its optimum. */
  boolean converged() {
    return converged;
  }

  /** L2-regularised squared-hinge SVMs, solved in the primal. The bias is regularised too. */
  Classifier linear(Job job) {
    int components = scale.length;
    Feature[][] features = new Feature[points.length][components + 1];
    for (int i = 0; i < points.length; i++) {
      for (int c = 0; c <= components; c++) {
        features[i][c] = new FeatureNode(c + 1, c < components ? points[i][c] : 1);
      }
    }
    double[][] rows =
        eachClass(
            job,
            (targets, factors) -> {
              Problem problem = new Problem();
              problem.l = points.length;
              problem.n = components + 1;
              problem.x = features;
              problem.y = targets;
              problem.bias = 1;
              Parameter settings = new Parameter(SolverType.L2R_L2LOSS_SVC, cost, LINEAR_TOLERANCE);
              settings.setWeights(factors, TARGETS);
              de.bwaldvogel.liblinear.Model fit = Linear.train(problem, settings);
              double[] row = Matrices.scaled(fit.getFeatureWeights(), fit.getLabels()[0]);
              double start = gradient(new double[row.length], targets, factors);
              if (!(gradient(row, targets, factors) / Math.max(1, start) <= MAX_GRADIENT)) {
                converged = false;
              }
              Arrays.setAll(row, c -> c < components ? row[c] / scale[c] : row[c]);
              return row;
            });
    return Classifier.linear(columns(rows, IntStream.range(0, components).toArray()), last(rows));
  }

  /** The length of the linear objective's gradient, for weights that end with the bias. */
  private double gradient(double[] weights, double[] targets, double[] factors) {
    int bias = scale.length;
    double[] sum = weights.clone();
    for (int i = 0; i < points.length; i++) {
      double shortfall = 1 - targets[i] * (Matrices.dot(points[i], weights) + weights[bias]);
      double pull =
          -2 * cost * factors[targets[i] > 0 ? 0 : 1] * targets[i] * Math.max(0, shortfall);
      Matrices.add(sum, pull, points[i]);
      sum[bias] += pull;
    }
    return Math.sqrt(Matrices.dot(sum, sum));
  }

  /** C-SVMs with a Gaussian kernel. The classes share one list of support vectors. */
  Classifier rbf(double gamma, Job job) {
    svm_node[][] nodes = new svm_node[points.length][scale.length];
    for (int i = 0; i < points.length; i++) {
      for (int c = 0; c < scale.length; c++) {
        nodes[i][c] = new svm_node();
        nodes[i][c].index = c + 1;
        nodes[i][c].value = points[i][c];
      }
    }
    svm_parameter settings = new svm_parameter();
    settings.svm_type = svm_parameter.C_SVC;
    settings.kernel_type = svm_parameter.RBF;
    settings.gamma = gamma;
    settings.C = cost;
    settings.eps = KERNEL_TOLERANCE;
    settings.shrinking = 1;
    settings.cache_size = Math.min(MAX_CACHE, Budget.spareHeap() / Job.threads()) / 1e6;
    double[][] rows =
        eachClass(
            job,
            (targets, factors) -> {
              svm_parameter weighted = (svm_parameter) settings.clone();
              weighted.nr_weight = TARGETS.length;
              weighted.weight_label = TARGETS;
              weighted.weight = factors;
              svm_problem problem = new svm_problem();
              problem.l = points.length;
              problem.x = nodes;
              problem.y = targets;
              svm_model fit = svm.svm_train(problem, weighted);
              if (STEPS.get() >= Math.max(MAX_STEPS, 100L * points.length)) {
                converged = false;
              }
              double[] row = new double[points.length + 1];
              for (int v = 0; v < fit.l; v++) {
                row[fit.sv_indices[v] - 1] = fit.sv_coef[0][v];
              }
              row[points.length] = -fit.rho[0];
              return Matrices.scaled(row, fit.label[0]);
            });
    int[] support =
        IntStream.range(0, points.length)
            .filter(i -> Arrays.stream(rows).anyMatch(row -> row[i] != 0))
            .toArray();
    double[][] vectors = Arrays.stream(support).mapToObj(i -> points[i]).toArray(double[][]::new);
    return Classifier.rbf(columns(rows, support), last(rows), vectors, scale, gamma);
  }

  /**
   * A row of weights and a bias for each class, from a solver that takes targets of 1 and -1, and
   * the factors on their costs. Two classes need one fit, since each is the other's negative. With
   * more, the rest has the factor 1, as in scikit-learn's LinearSVC.
   */
  private double[][] eachClass(Job job, BinaryOperator<double[]> solver) {
    double[][] rows = new double[classes][];
    job.forEach(
        classes == 2 ? 1 : classes,
        k ->
            rows[(int) k] =
                solver.apply(
                    Arrays.stream(numbers).mapToDouble(n -> n == k ? 1 : -1).toArray(),
                    new double[] {classWeights[(int) k], classes == 2 ? classWeights[1] : 1}));
    if (classes == 2) {
      rows[1] = Matrices.scaled(rows[0], -1);
    }
    return rows;
  }

  private static double[][] columns(double[][] rows, int[] chosen) {
    return Arrays.stream(rows)
        .map(row -> Arrays.stream(chosen).mapToDouble(i -> row[i]).toArray())
        .toArray(double[][]::new);
  }

  private static double[] last(double[][] rows) {
    return Arrays.stream(rows).mapToDouble(row -> row[row.length - 1]).toArray();
  }
}
