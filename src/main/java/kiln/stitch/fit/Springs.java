package kiln.stitch.fit;

import java.util.ArrayList;
import java.util.List;
import kiln.core.math.Matrices;

/**
 * Weighted least squares for positions, given their differences, by conjugate gradients. The
 * differences leave each connected group free to move as a whole, and its mean stays where it was.
 */
final class Springs {
  /** The fit ends when no position is pulled by more than about this. */
  private static final double REST = 1e-7;

  private final List<Spring> springs = new ArrayList<>();

  /** Asks that b's position minus a's be an offset. */
  void add(int a, int b, double[] offset, double weight) {
    springs.add(new Spring(a, b, offset, weight));
  }

  /** Moves the positions, each of x, y and z, to the best fit. */
  void relax(double[][] positions) {
    for (int d = 0; d < 3; d++) {
      relax(positions, d);
    }
  }

  private void relax(double[][] positions, int axis) {
    int count = positions.length;
    double[] force = new double[count];
    for (Spring spring : springs) {
      double length = positions[spring.b][axis] - positions[spring.a][axis];
      double pull = spring.weight * (spring.offset[axis] - length);
      force[spring.b] += pull;
      force[spring.a] -= pull;
    }
    double[] direction = force.clone();
    double squares = Matrices.dot(force, force);
    for (int round = 0; round < 10 * count && squares > REST * REST; round++) {
      double[] response = new double[count];
      for (Spring spring : springs) {
        double pull = spring.weight * (direction[spring.b] - direction[spring.a]);
        response[spring.b] += pull;
        response[spring.a] -= pull;
      }
      double step = squares / Matrices.dot(direction, response);
      for (int i = 0; i < count; i++) {
        positions[i][axis] += step * direction[i];
        force[i] -= step * response[i];
      }
      double before = squares;
      squares = Matrices.dot(force, force);
      for (int i = 0; i < count; i++) {
        direction[i] = force[i] + squares / before * direction[i];
      }
    }
  }

  private static final class Spring {
    final int a;
    final int b;
    final double[] offset;
    final double weight;

    Spring(int a, int b, double[] offset, double weight) {
      this.a = a;
      this.b = b;
      this.offset = offset;
      this.weight = weight;
    }
  }
}
