package kiln.label.measure;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.function.IntUnaryOperator;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.label.MeasureOptions;
import kiln.label.geometry.Crofton;
import kiln.label.grid.Grid;

/**
 * All that was summed and fitted for the objects of one label image. The API's {@code
 * Measurements}, {@code Region} and {@code Intensity} are views of it. An object is an index from 0
 * into these tables. It has no pixels if its label does not occur.
 */
@Internal
public final class MeasuredObjects {
  public final MeasureOptions options;

  /** 2 for a single plane, else 3. */
  public final int dimensions;

  /** Gives each object's value in the label image. */
  public final IntUnaryOperator labels;

  /** The objects that have pixels, in order. */
  public final int[] present;

  /** The records of {@link ExtentSums}. */
  public final Records extents;

  /** The records of {@link IntensitySums} for each intensity image. */
  public final List<Records> intensities;

  /** The type as which each intensity image was summed. */
  public final List<PixelType> types;

  /** The records of {@link ShapeSums}. These and the next two are null if shapes are not wanted. */
  public final Records shapes;

  public final double[] crossingWeights;
  public final Ellipsoids ellipsoids;

  /** Null in 3D, and if shapes are not wanted. */
  public final ConvexHulls hulls;

  /** {@link SecondPass#complete} fills these before any user sees the measurements. */
  final SecondPass[] secondPasses;

  /**
   * Takes the records of the extents, then of each intensity image, then of the shapes if wanted.
   */
  MeasuredObjects(
      Grid grid,
      IntUnaryOperator labels,
      MeasureOptions options,
      List<Records> sums,
      List<PixelType> types,
      ConvexHulls hulls,
      Job job) {
    this.labels = labels;
    this.options = options;
    this.types = types;
    this.hulls = hulls;
    dimensions = grid.dimensions();
    extents = sums.get(0);
    intensities = sums.subList(1, 1 + types.size());
    secondPasses = new SecondPass[types.size()];
    present = withPixels(extents);
    boolean shape = options.shape();
    shapes = shape ? sums.get(1 + types.size()) : null;
    crossingWeights = shape ? Crofton.weights(options, grid.isVolume()) : null;
    ellipsoids = shape ? new Ellipsoids(extents, shapes, options, dimensions, job) : null;
  }

  public long pixelCount(int object) {
    return ExtentSums.size(extents, object);
  }

  /** A pixel's calibrated area, or in 3D its volume. */
  public double pixelSize() {
    double area = options.spacing(0) * options.spacing(1);
    return dimensions == 2 ? area : area * options.spacing(2);
  }

  /** The second pass over an intensity image, or null if it needed none. */
  public SecondPass secondPass(int image) {
    return secondPasses[image];
  }

  /** How many objects hold a NaN in an intensity image. */
  public long objectsWithNaN(int image) {
    return types.get(image).isInteger() ? 0 : countByMagnitude(image, Double::isNaN);
  }

  /** How many objects hold a NaN, or a value of at least some magnitude. */
  long objectsNotBelow(double magnitude, int image) {
    return countByMagnitude(image, largest -> !(largest < magnitude));
  }

  private long countByMagnitude(int image, DoublePredicate test) {
    Records sums = intensities.get(image);
    PixelType type = types.get(image);
    return Arrays.stream(present)
        .mapToDouble(object -> IntensitySums.magnitude(sums, object, type))
        .filter(test)
        .count();
  }

  private static int[] withPixels(Records extents) {
    int[] objects = new int[extents.objects()];
    int count = 0;
    for (int object = 0; object < objects.length; object++) {
      if (ExtentSums.size(extents, object) > 0) {
        objects[count++] = object;
      }
    }
    return count == objects.length ? objects : Arrays.copyOf(objects, count);
  }
}
