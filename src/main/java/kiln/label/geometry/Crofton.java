package kiln.label.geometry;

import java.util.Arrays;
import kiln.core.Internal;
import kiln.label.MeasureOptions;

/**
 * Crofton's formula with MorphoLibJ's weights. It estimates a perimeter or a surface area from how
 * often lines in 4 directions (2D) or 13 (3D) enter the object. Each direction is weighted by the
 * share of all directions that are nearest to it.
 *
 * <p>See Legland, Kieu and Devaux, "Computation of Minkowski measures on 2D and 3D binary images",
 * Image Analysis and Stereology 26(2), 2007.
 */
@Internal
public final class Crofton {
  /**
   * For each kind of direction (x, y, xy, z, xz, yz and xyz), the directions that surround it, in
   * order. The three signs of a direction are its steps in x, y and z.
   */
  private static final String[] RINGS = {
    "+-- +-0 +-+ +0+ +++ ++0 ++- +0-",
    "++0 +++ 0++ -++ -+0 -+- 0+- ++-",
    "+00 +++ 0+0 ++-",
    "+0+ +++ 0++ -++ -0+ --+ 0-+ +-+",
    "+00 +++ 00+ +-+",
    "0+0 -++ 00+ +++",
    "+0+ 00+ 0++ 0+0 ++0 +00"
  };

  private Crofton() {}

  /** What one crossing adds, for each of the kinds of direction that {@code ShapeSums} counts. */
  public static double[] weights(MeasureOptions options, boolean volume) {
    double[] pixel = {options.spacing(0), options.spacing(1), options.spacing(2)};
    if (!volume) {
      double diagonal = Math.atan2(pixel[1], pixel[0]);
      return new double[] {
        diagonal * pixel[1],
        (Math.PI / 2 - diagonal) * pixel[0],
        Math.PI / 4 * pixel[0] * pixel[1] / Math.hypot(pixel[0], pixel[1])
      };
    }
    double[] weights = new double[RINGS.length];
    for (int kind = 0; kind < weights.length; kind++) {
      double[] step = new double[3];
      for (int axis = 0; axis < 3; axis++) {
        step[axis] = (kind + 1 >> axis & 1) * pixel[axis];
      }
      double share = cellArea(unit(step), RINGS[kind].split(" "), pixel) / (2 * Math.PI);
      weights[kind] = 4 * share * pixel[0] * pixel[1] * pixel[2] / Math.sqrt(dot(step, step));
    }
    return weights;
  }

  /** The area on the unit sphere between the planes that bisect a direction and those around it. */
  private static double cellArea(double[] direction, String[] ring, double[] pixel) {
    int n = ring.length;
    double[][] normals = new double[n][3];
    for (int i = 0; i < n; i++) {
      String digits = ring[i];
      double[] other = new double[3];
      Arrays.setAll(other, axis -> ("-0+".indexOf(digits.charAt(axis)) - 1) * pixel[axis]);
      double[] towards = unit(other);
      Arrays.setAll(normals[i], axis -> towards[axis] - direction[axis]);
    }
    double[][] corners = new double[n][];
    Arrays.setAll(corners, i -> cross(normals[i], normals[(i + 1) % n]));
    double excess = -(n - 2) * Math.PI;
    for (int i = 0; i < n; i++) {
      double[] back = cross(corners[i], corners[(i + n - 1) % n]);
      double[] on = cross(corners[i], corners[(i + 1) % n]);
      double[] between = cross(back, on);
      excess += Math.atan2(Math.sqrt(dot(between, between)), dot(back, on));
    }
    return excess;
  }

  public static double[] cross(double[] a, double[] b) {
    return new double[] {
      a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
    };
  }

  private static double dot(double[] a, double[] b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  }

  private static double[] unit(double[] vector) {
    double length = Math.sqrt(dot(vector, vector));
    return new double[] {vector[0] / length, vector[1] / length, vector[2] / length};
  }
}
