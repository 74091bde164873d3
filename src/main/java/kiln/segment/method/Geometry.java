package kiln.segment.method;

import java.util.Arrays;
import kiln.core.Shape;
import kiln.segment.filter.Gaussian;

/** Turns lengths, which count pixels along x, into sizes along each axis of a plane or a volume. */
final class Geometry {
  final Shape shape;
  final int rank;
  final double[] spacing;

  Geometry(Shape shape, double[] spacing) {
    this.shape = shape;
    this.spacing = spacing;
    rank = shape.size(2) > 1 ? 3 : 2;
  }

  /** A length in the pixels of each axis, but no more than the image's size. */
  double[] along(double length) {
    double[] lengths = new double[spacing.length];
    Arrays.setAll(lengths, a -> a < rank ? Math.min(length / spacing[a], shape.size(a)) : 0);
    return lengths;
  }

  /** The radii of a box of about a width. In the plane it is at least 3 pixels wide. */
  int[] radii(double width) {
    double[] halves = along(width / 2);
    int[] radii = new int[halves.length];
    Arrays.setAll(radii, axis -> (int) Math.max(axis < 2 ? 1 : 0, Math.round(halves[axis])));
    return radii;
  }

  /** The number of pixels in a disc or a ball. An object that is thinner than a slice fills it. */
  long pixelsWithin(double diameter) {
    double disc = Math.PI / 4 * diameter * diameter / spacing[1];
    double slices = rank == 2 ? 1 : Math.min(shape.size(2), 2 * diameter / 3 / spacing[2]);
    return (long) Math.ceil(disc * Math.max(1, slices));
  }

  /** The number of squares or cubes of a width that the image holds. */
  double cells(double width) {
    double[] sides = along(width);
    double cells = 1;
    for (int axis = 0; axis < rank; axis++) {
      cells *= shape.size(axis) / Math.max(1, sides[axis]);
    }
    return cells;
  }

  /** The covariance of white noise of variance 1 after each of two Gaussian filters. */
  double covariance(double sigma, double otherSigma) {
    double[] one = along(sigma);
    double[] other = along(otherSigma);
    double product = 1;
    for (int axis = 0; axis < rank; axis++) {
      product *= Gaussian.covariance(one[axis], other[axis]);
    }
    return product;
  }
}
