package kiln.core.math;

import java.util.Arrays;
import kiln.core.Internal;
import org.ejml.data.DMatrixRMaj;

/** Arithmetic on vectors of doubles, and on matrices that are arrays of rows. */
@Internal
public final class Matrices {
  private Matrices() {}

  public static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  /**
   * As {@link #dot}, but faster on long vectors: it keeps four sums that a processor adds at once.
   */
  public static double longDot(double[] a, double[] b) {
    double first = 0;
    double second = 0;
    double third = 0;
    double fourth = 0;
    int i = 0;
    for (; i < a.length - 3; i += 4) {
      first += a[i] * b[i];
      second += a[i + 1] * b[i + 1];
      third += a[i + 2] * b[i + 2];
      fourth += a[i + 3] * b[i + 3];
    }
    for (; i < a.length; i++) {
      first += a[i] * b[i];
    }
    return (first + second) + (third + fourth);
  }

  /** Adds a multiple of some values to the start of a sum. */
  public static void add(double[] sum, double factor, double[] values) {
    for (int i = 0; i < values.length; i++) {
      sum[i] += factor * values[i];
    }
  }

  /** A symmetric matrix, given as its lower triangle, times a vector. */
  public static double[] symmetricProduct(double[][] lower, double[] vector) {
    double[] product = new double[vector.length];
    for (int i = 0; i < lower.length; i++) {
      add(product, vector[i], lower[i]);
      // No earlier row reaches this entry, and the dot product has the diagonal's share too.
      product[i] = longDot(lower[i], vector);
    }
    return product;
  }

  public static double[][] multiply(double[][] a, double[][] b) {
    double[][] product = new double[a.length][b[0].length];
    for (int row = 0; row < a.length; row++) {
      for (int k = 0; k < b.length; k++) {
        add(product[row], a[row][k], b[k]);
      }
    }
    return product;
  }

  /** A matrix times a vector. */
  public static double[] times(double[][] rows, double[] vector) {
    double[] product = new double[rows.length];
    Arrays.setAll(product, i -> longDot(rows[i], vector));
    return product;
  }

  /** The Euclidean length. */
  public static double length(double[] vector) {
    return Math.sqrt(dot(vector, vector));
  }

  public static double[] minus(double[] a, double[] b) {
    double[] difference = a.clone();
    add(difference, -1, b);
    return difference;
  }

  /** The mean of the rows. */
  public static double[] mean(double[][] rows) {
    double[] sum = new double[rows[0].length];
    Arrays.stream(rows).forEach(row -> add(sum, 1, row));
    return scaled(sum, 1.0 / rows.length);
  }

  public static double[][] rowsOf(DMatrixRMaj matrix) {
    double[][] rows = new double[matrix.numRows][];
    Arrays.setAll(
        rows, i -> Arrays.copyOfRange(matrix.data, i * matrix.numCols, (i + 1) * matrix.numCols));
    return rows;
  }

  public static double[] toDoubles(float[] values) {
    double[] doubles = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      doubles[i] = values[i];
    }
    return doubles;
  }

  public static double[][] diagonal(double[] values) {
    double[][] matrix = new double[values.length][values.length];
    for (int i = 0; i < values.length; i++) {
      matrix[i][i] = values[i];
    }
    return matrix;
  }

  public static double[] scaled(double[] values, double factor) {
    return Arrays.stream(values).map(value -> value * factor).toArray();
  }

  public static double[][] copy(double[][] rows) {
    return Arrays.stream(rows).map(double[]::clone).toArray(double[][]::new);
  }

  public static float[][] toFloats(double[][] rows) {
    return Arrays.stream(rows).map(Matrices::toFloats).toArray(float[][]::new);
  }

  public static float[] toFloats(double[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }
}
