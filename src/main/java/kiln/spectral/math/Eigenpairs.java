package kiln.spectral.math;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.math.Matrices;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;

/** The largest eigenvalues of a covariance matrix, in descending order, with their unit vectors. */
@Internal
public final class Eigenpairs {
  /** A pair has converged when its residual is this share of its eigenvalue. */
  private static final double TOLERANCE = 1e-10;

  /** What is below this share of the largest eigenvalue is rounding error. */
  private static final double ROUNDING = 1e-15;

  /** The Lanczos steps that are taken beyond the least that the wanted pairs need. */
  private static final int SPARE_STEPS = 30;

  public final double[] values;
  public final double[][] vectors;

  /** Keeps the {@code count} largest of some pairs, which may come in any order. */
  private Eigenpairs(double[] values, double[][] vectors, int count) {
    int[] order =
        IntStream.range(0, values.length)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> -values[i]))
            .limit(count)
            .mapToInt(Integer::intValue)
            .toArray();
    this.values = Arrays.stream(order).mapToDouble(i -> values[i]).toArray();
    this.vectors = Arrays.stream(order).mapToObj(i -> vectors[i]).toArray(double[][]::new);
  }

  /** Decomposes a whole matrix, given as its lower triangle, which takes cubic time. */
  public static Eigenpairs of(double[][] lower, int count) {
    int side = lower.length;
    DMatrixRMaj matrix = new DMatrixRMaj(side, side);
    for (int i = 0; i < side; i++) {
      for (int j = 0; j <= i; j++) {
        matrix.set(i, j, lower[i][j]);
        matrix.set(j, i, lower[i][j]);
      }
    }
    EigenDecomposition_F64<DMatrixRMaj> eigen = DecompositionFactory_DDRM.eig(side, true, true);
    if (!eigen.decompose(matrix)) {
      throw new KilnException("The PCA did not converge.");
    }
    return new Eigenpairs(
        IntStream.range(0, side).mapToDouble(i -> eigen.getEigenvalue(i).real).toArray(),
        IntStream.range(0, side)
            .mapToObj(i -> Arrays.copyOf(eigen.getEigenVector(i).data, side))
            .toArray(double[][]::new),
        count);
  }

  /**
   * Finds a few pairs of a large matrix from its products with some hundred vectors, by Lanczos's
   * method. The pairs must be no more than a quarter of its side.
   */
  public static Eigenpairs of(UnaryOperator<double[]> matrix, int side, int count) {
    Random random = new Random(0);
    Eigenpairs found = new Lanczos(matrix, side, new double[0][], 0, random).converge(count);
    // One run sees a repeated eigenvalue once, so look for more at right angles to those found.
    while (true) {
      Lanczos rest = new Lanczos(matrix, side, found.vectors, found.values[0], random);
      double last = found.values[count - 1];
      if (rest.estimate() <= last + TOLERANCE * last + side * ROUNDING * found.values[0]) {
        return found;
      }
      found = found.merged(rest.converge(count));
    }
  }

  private Eigenpairs merged(Eigenpairs other) {
    int count = values.length;
    double[] allValues = Arrays.copyOf(values, 2 * count);
    double[][] allVectors = Arrays.copyOf(vectors, 2 * count);
    System.arraycopy(other.values, 0, allValues, count, count);
    System.arraycopy(other.vectors, 0, allVectors, count, count);
    return new Eigenpairs(allValues, allVectors, count);
  }

  /** An orthonormal basis that grows by one product a step, in which the matrix is tridiagonal. */
  private static final class Lanczos {
    private final UnaryOperator<double[]> matrix;
    private final int side;
    private final Random random;

    /** The vectors that the basis must be orthogonal to, and then the basis itself. */
    private final List<double[]> known = new ArrayList<>();

    /** The number of known vectors that are not part of the basis. */
    private final int excluded;

    /** The lower triangle of the matrix in the basis. */
    private final List<double[]> rows = new ArrayList<>();

    /** The part of the last product that lies outside the basis, and its length. */
    private double[] remainder;

    private double length;

    /** A lower bound of the largest eigenvalue, which sets the size of rounding errors. */
    private double largest;

    Lanczos(
        UnaryOperator<double[]> matrix, int side, double[][] avoid, double largest, Random random) {
      this.matrix = matrix;
      this.side = side;
      this.largest = largest;
      this.random = random;
      Collections.addAll(known, avoid);
      excluded = avoid.length;
    }

    /** A quick lower bound of the largest eigenvalue, which is close if that stands out. */
    double estimate() {
      return grow(SPARE_STEPS, 1).values[0];
    }

    Eigenpairs converge(int count) {
      Eigenpairs inBasis = grow(2 * count + SPARE_STEPS, count);
      while (known.size() < side && !hasConverged(inBasis)) {
        inBasis = grow(rows.size() * 4 / 3, count);
      }
      double[][] basis = known.subList(excluded, known.size()).toArray(new double[0][]);
      return new Eigenpairs(inBasis.values, Matrices.multiply(inBasis.vectors, basis), count);
    }

    private boolean hasConverged(Eigenpairs inBasis) {
      return IntStream.range(0, inBasis.values.length)
          .allMatch(
              k ->
                  Math.abs(length * inBasis.vectors[k][rows.size() - 1])
                      <= TOLERANCE * inBasis.values[k] + ROUNDING * largest);
    }

    /** Grows the basis to a size, and returns the pairs of the matrix in it. */
    private Eigenpairs grow(int size, int count) {
      while (rows.size() < size && known.size() < side) {
        step();
      }
      return of(rows.toArray(new double[0][]), count);
    }

    private void step() {
      int index = rows.size();
      double[] row = new double[index + 1];
      if (length > ROUNDING * largest) {
        row[index - 1] = length;
      } else {
        // At the start, or when the products leave nothing new, go on in a random direction.
        remainder = random.doubles(side, -1, 1).toArray();
        length = orthogonalise(remainder);
      }
      double[] next = Matrices.scaled(remainder, 1 / length);
      known.add(next);
      remainder = matrix.apply(next);
      row[index] = Matrices.longDot(next, remainder);
      rows.add(row);
      largest = Math.max(largest, row[index]);
      length = orthogonalise(remainder);
    }

    /**
     * Makes a vector orthogonal to the known ones, and returns its length. The second pass removes
     * the first one's rounding errors.
     */
    private double orthogonalise(double[] vector) {
      for (int pass = 0; pass < 2; pass++) {
        known.forEach(unit -> Matrices.add(vector, -Matrices.longDot(unit, vector), unit));
      }
      return Math.sqrt(Matrices.dot(vector, vector));
    }
  }
}
