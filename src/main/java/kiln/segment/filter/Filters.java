package kiln.segment.filter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Samples;
import kiln.core.Shape;
import kiln.label.LabelOptions;
import kiln.threshold.ImageValues;

/**
 * Filters on one engine. Images have two or three axes, and hold UINT16 levels unless a method says
 * otherwise. Each method leaves its inputs as they are and returns a new image, whose memory {@link
 * #free} hands on to later results. Beyond its edges an image continues as its mirror image.
 *
 * @param <I> the engine's kind of image
 */
@Internal
public abstract class Filters<I extends Samples> {
  /** The divisor of the differences in {@link #roughness}, which keeps them within 16 bits. */
  public static final int ROUGHNESS_DIVISOR = 8;

  private final List<I> spare = new ArrayList<>();

  Filters() {}

  public abstract Job job();

  public abstract ImageValues values(I image);

  /** The sum of the squares of {@code a - b - offset}, over the pixels where that is positive. */
  public abstract long excessEnergy(I a, I b, int offset);

  /** The highest value of {@code a - b}, or 0 if none is positive. */
  public int highestExcess(I a, I b) {
    I excess = apply(Formula.DIFFERENCE, a, b);
    int highest = (int) values(excess).finiteRange()[1];
    free(excess);
    return highest;
  }

  /** The levels of an image of any type. */
  public final I levels(I image, Levels levels) {
    return make(image.shape(), PixelType.UINT16, to -> convert(image, levels, to));
  }

  /**
   * Keeps each pixel within the range of its four neighbours in the plane, which removes single hot
   * and dead pixels. A pixel of level 0 stays so, as does one whose upper limit would be 0.
   *
   * <p>Pairs and lines of hot pixels go too. For those, the upper limit is the higher neighbour
   * along x or along y, whichever is lower. That limit holds if the pixel exceeds it by more than a
   * margin, plus twice the limit's height above the lowest neighbour.
   */
  public final I despeckle(I image, int margin) {
    return make(image.shape(), PixelType.UINT16, to -> despeckle(image, margin, to));
  }

  /** A Gaussian filter with a standard deviation for each axis. Each axis rounds to levels. */
  public final I smooth(I image, double[] sigmas) {
    return alongAxes(image, axis -> new Weighted(Gaussian.weights(sigmas[axis])));
  }

  /** The lowest level in a box around each pixel. */
  public final I minimum(I image, int[] radii) {
    return extreme(image, radii, false);
  }

  /** The highest level in a box around each pixel. */
  public final I maximum(I image, int[] radii) {
    return extreme(image, radii, true);
  }

  /** An image less its opening by a box, which leaves what is too narrow to hold the box. */
  public final I topHat(I image, int[] radii) {
    I eroded = minimum(image, radii);
    I opened = replace(eroded, maximum(eroded, radii));
    return replace(opened, apply(Formula.DIFFERENCE, image, opened));
  }

  /**
   * A mask of 0 and 1 with its holes of up to so many pixels filled. A hole is background that no
   * path through pixels' sides joins to the edge of the image.
   */
  public final I fillHoles(I mask, long largest) {
    LabelOptions holes =
        LabelOptions.defaults()
            .withRange(0, 0)
            .withConnectivity(6)
            .withSizes(0, largest)
            .withExcludeEdges(true);
    return applyToNew(
        Formula.EITHER, mask.shape(), PixelType.INT32, to -> label(mask, holes, to), mask);
  }

  /** Every so manyth pixel along each of three axes, from the first on. */
  public final I thin(I image, int[] steps) {
    long[] sizes = new long[3];
    Arrays.setAll(sizes, axis -> (image.shape().size(axis) + steps[axis] - 1) / steps[axis]);
    return make(Shape.of(sizes), PixelType.UINT16, to -> thin(image, steps, to));
  }

  /** The levels of {@link #thin}, on the host. */
  public final int[] sample(I image, int[] steps) {
    I thinned = thin(image, steps);
    free(thinned);
    return read(thinned);
  }

  /**
   * A pixel for each block of 3 by 3 cells in a plane, where a cell is the mean of {@code bin} by
   * {@code bin} pixels. It is the size of the block's second difference along x and then y, divided
   * by {@link #ROUGHNESS_DIVISOR}, or the top level if the block has a pixel of level 0. Smooth
   * shapes cancel out, and noise comes through six times as strong.
   */
  public final I roughness(I image, int bin) {
    Shape all = image.shape();
    Shape blocks = Shape.of(all.size(0) / (3 * bin), all.size(1) / (3 * bin), all.size(2));
    return make(blocks, PixelType.UINT16, to -> roughness(image, bin, to));
  }

  public final I apply(Formula formula, I a, int... constants) {
    return apply(formula, Collections.singletonList(a), constants);
  }

  public final I apply(Formula formula, I a, I b, int... constants) {
    return apply(formula, Arrays.asList(a, b), constants);
  }

  public final I apply(Formula formula, List<I> images, int... constants) {
    int[] four = Arrays.copyOf(constants, 4);
    return make(images.get(0).shape(), PixelType.UINT16, to -> apply(formula, images, four, to));
  }

  /**
   * Applies a formula whose first image some work writes, and nothing else needs.
   *
   * @param b the formula's second image, or null if it has none
   */
  public I applyToNew(
      Formula formula, Shape shape, PixelType type, Consumer<I> fill, I b, int... constants) {
    I a = make(shape, type, fill);
    return replace(a, b == null ? apply(formula, a, constants) : apply(formula, a, b, constants));
  }

  /** A new image that some work fills. */
  public final I make(Shape shape, PixelType type, Consumer<I> fill) {
    I image = take(shape, type);
    fill.accept(image);
    return image;
  }

  /** Says that an image that these filters made is no longer needed. */
  public final void free(I image) {
    spare.add(image);
  }

  /** Frees an image, and returns the one that takes its place. */
  public final I replace(I old, I next) {
    free(old);
    return next;
  }

  abstract I create(Shape shape, PixelType type);

  abstract void convert(I image, Levels levels, I to);

  abstract int[] read(I image);

  abstract void despeckle(I image, int margin, I to);

  /** Filters along an axis, and perhaps the next. Returns the first axis that is still to do. */
  abstract int slide(I image, AxisFilter[] windows, int axis, I to);

  abstract void thin(I image, int[] steps, I to);

  abstract void roughness(I image, int bin, I to);

  abstract void apply(Formula formula, List<I> images, int[] constants, I to);

  abstract void label(I mask, LabelOptions options, I to);

  private I extreme(I image, int[] radii, boolean highest) {
    return alongAxes(
        image,
        axis -> new Extreme((int) Math.min(radii[axis], image.shape().size(axis) - 1), highest));
  }

  /** Runs a pass along x, and then along each further axis on which its window changes anything. */
  private I alongAxes(I image, IntFunction<AxisFilter> windowOfAxis) {
    AxisFilter[] windows = new AxisFilter[3];
    Arrays.setAll(
        windows, a -> image.shape().size(a) == 1 ? AxisFilter.NONE : windowOfAxis.apply(a));
    I current = image;
    for (int axis = 0; axis < windows.length; ) {
      if (axis > 0 && windows[axis].radius == 0) {
        axis++;
      } else {
        I from = current;
        current = take(image.shape(), PixelType.UINT16);
        axis = slide(from, windows, axis, current);
        if (from != image) {
          free(from);
        }
      }
    }
    return current;
  }

  /** An image with any contents, which is a freed one if there is any of its kind. */
  private I take(Shape shape, PixelType type) {
    job().checkCancelled();
    for (int i = 0; i < spare.size(); i++) {
      if (spare.get(i).type() == type && spare.get(i).shape().equals(shape)) {
        return spare.remove(i);
      }
    }
    return create(shape, type);
  }
}
