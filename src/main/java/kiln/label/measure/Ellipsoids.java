package kiln.label.measure;

import java.math.BigInteger;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.label.MeasureOptions;
import kiln.label.geometry.Angles;
import kiln.label.geometry.Crofton;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;

/** For each object, the ellipse or ellipsoid with the same second moments. */
@Internal
public final class Ellipsoids {
  private final Records extents;
  private final Records shapes;
  private final MeasureOptions options;
  private final int rank;

  /** Indexed by the radius, longest first, and then by the object. */
  private final double[][] radii;

  /** In degrees. Indexed by the angle, and then by the object. */
  private final double[][] angles;

  Ellipsoids(Records extents, Records shapes, MeasureOptions options, int rank, Job job) {
    this.extents = extents;
    this.shapes = shapes;
    this.options = options;
    this.rank = rank;
    radii = new double[rank][extents.objects()];
    angles = new double[rank == 2 ? 1 : 3][extents.objects()];
    job.forRanges(extents.objects(), 1 << 8, () -> this::fit);
  }

  public double radius(int object, int index) {
    return radii[index][object];
  }

  public double angle(int object, int index) {
    return angles[index][object];
  }

  private void fit(long first, int count) {
    EigenDecomposition_F64<DMatrixRMaj> eigen =
        rank == 2 ? null : DecompositionFactory_DDRM.eig(3, true, true);
    for (int object = (int) first; object < first + count; object++) {
      if (ExtentSums.size(extents, object) == 0) {
        continue;
      }
      if (rank == 2) {
        fitEllipse(object);
      } else {
        fitEllipsoid(object, eigen);
      }
    }
  }

  private void fitEllipse(int object) {
    double xx = moment(object, 0, 0);
    double yy = moment(object, 1, 1);
    double xy = moment(object, 0, 1);
    double gap = Math.sqrt((xx - yy) * (xx - yy) + 4 * xy * xy);
    radii[0][object] = Math.sqrt(2 * (xx + yy + gap));
    radii[1][object] = Math.sqrt(2 * Math.max(0, xx + yy - gap));
    angles[0][object] = Angles.degrees(Math.atan2(2 * xy, xx - yy) / 2);
  }

  private void fitEllipsoid(int object, EigenDecomposition_F64<DMatrixRMaj> eigen) {
    DMatrixRMaj moments = new DMatrixRMaj(3, 3);
    for (int a = 0; a < 3; a++) {
      for (int b = 0; b <= a; b++) {
        moments.set(a, b, moment(object, a, b));
        moments.set(b, a, moments.get(a, b));
      }
    }
    eigen.decompose(moments);
    double[] values = new double[3];
    int[] order = new int[3];
    // An insertion sort, with the greatest first and equal ones in their order.
    for (int i = 0; i < 3; i++) {
      values[i] = eigen.getEigenvalue(i).real;
      int at = i;
      for (; at > 0 && values[order[at - 1]] < values[i]; at--) {
        order[at] = order[at - 1];
      }
      order[at] = i;
    }
    for (int i = 0; i < 3; i++) {
      radii[i][object] = Math.sqrt(5 * Math.max(0, values[order[i]]));
    }
    double[] longest = towards(0, eigen.getEigenVector(order[0]).data);
    double[] shortest = towards(2, eigen.getEigenVector(order[2]).data);
    double[] middle = Crofton.cross(shortest, longest);
    double level = Math.hypot(longest[0], longest[1]);
    double roll =
        level > 0 ? Math.atan2(middle[2], shortest[2]) : Math.atan2(-shortest[1], middle[1]);
    angles[0][object] = level > 0 ? Angles.degrees(Math.atan2(longest[1], longest[0])) : 0;
    angles[1][object] = Angles.degrees(Math.atan2(-longest[2], level));
    angles[2][object] = Angles.degrees(roll);
  }

  /** An axis of the ellipsoid, turned so that it does not point against an axis of the image. */
  private static double[] towards(int axis, double[] vector) {
    double sign = vector[axis] < 0 ? -1 : 1;
    return new double[] {sign * vector[0] + 0.0, sign * vector[1] + 0.0, sign * vector[2] + 0.0};
  }

  /**
   * A calibrated second moment. Each pixel is a box, whose own variance is 1/12 of its side
   * squared.
   */
  private double moment(int object, int a, int b) {
    long count = ExtentSums.size(extents, object);
    long sumA = ExtentSums.sum(extents, object, a);
    long sumB = ExtentSums.sum(extents, object, b);
    long sumAb = ShapeSums.smallSumOfProducts(shapes, object, a, b);
    // For all but huge objects the exact difference fits a long, which needs no allocation.
    double inPixels =
        sumAb >= 0 && (double) count * sumAb + (double) sumA * sumB < 0x1p62
            ? (double) (count * sumAb - sumA * sumB) / count / count
            : Records.covariance(
                count,
                BigInteger.valueOf(sumA),
                BigInteger.valueOf(sumB),
                ShapeSums.sumOfProducts(shapes, object, a, b));
    return (inPixels + (a == b ? 1 / 12.0 : 0)) * options.spacing(a) * options.spacing(b);
  }
}
