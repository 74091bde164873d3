package kiln.spectral.math;

import java.util.ArrayList;
import java.util.List;
import kiln.core.Internal;
import kiln.core.math.Matrices;

/** An orthonormal basis that grows by the method of Gram and Schmidt. */
@Internal
public final class Basis {
  private final List<double[]> rows = new ArrayList<>();

  /**
   * Adds the part of a vector that the basis does not span yet, if it is longer than {@code least}.
   *
   * @return the length of that part
   */
  public double add(double[] vector, double least) {
    double[] rest = vector.clone();
    // The second round removes what rounding left of the first.
    for (int round = 0; round < 2; round++) {
      rows.forEach(row -> Matrices.add(rest, -Matrices.dot(row, rest), row));
    }
    double length = Matrices.length(rest);
    if (length > least) {
      rows.add(Matrices.scaled(rest, 1 / length));
    }
    return length;
  }

  /** The unit vectors, in the order in which they were added. */
  public double[][] rows() {
    return rows.toArray(new double[0][]);
  }
}
