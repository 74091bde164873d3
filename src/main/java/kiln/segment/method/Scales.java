package kiln.segment.method;

import java.util.ArrayList;
import java.util.List;
import kiln.core.Samples;
import kiln.core.Shape;
import kiln.segment.filter.Filters;

/**
 * An image's detail at scales of 1 pixel and up, two in each octave. The detail at a scale is the
 * difference between the Gaussian filters of that scale and the next. Each octave has half as many
 * pixels along an axis as the one before. A scale is worked out when it is first asked for.
 */
final class Scales<I extends Samples> implements AutoCloseable {
  static final double STEP = Math.sqrt(2);

  /** The last octave begins below this share of the image's side. */
  private static final double LARGEST = 0.4;

  private static final int MOST_SAMPLES = 1 << 13;

  final Geometry geometry;

  /** The geometric mean of the image's width and height. */
  final double side;

  private final Filters<I> filters;
  private final I levels;
  private final boolean dark;

  /** Three for each octave, of which the last is thinned out to begin the next. */
  private final List<I> smoothed = new ArrayList<>();

  private Geometry latest;

  /** With {@code dark}, the detail is positive in the dark parts of the levels. */
  Scales(Filters<I> filters, I levels, Geometry geometry, boolean dark) {
    this.filters = filters;
    this.levels = levels;
    this.geometry = geometry;
    this.dark = dark;
    side = Math.sqrt((double) levels.shape().size(0) * levels.shape().size(1));
    latest = geometry;
  }

  /** A scale's standard deviation, in pixels along x. */
  static double sigma(int scale) {
    return (1L << scale / 2) * (scale % 2 == 0 ? 1 : STEP);
  }

  int count() {
    int count = 0;
    while (sigma(count) < LARGEST * side) {
      count += 2;
    }
    return count;
  }

  /** The mean square of what the detail has beyond an offset. */
  double energy(int scale, int offset) {
    I bright = image(scale, dark);
    return (double) filters.excessEnergy(bright, image(scale, !dark), offset)
        / bright.shape().count();
  }

  /** The highest value of the detail. */
  int highest(int scale) {
    return filters.highestExcess(image(scale, dark), image(scale, !dark));
  }

  /** The detail at some evenly spread pixels. */
  Detail sample(int scale) {
    Shape shape = image(scale, false).shape();
    int[] steps = {1, 1, 1};
    long[] counts = {shape.size(0), shape.size(1), shape.size(2)};
    while (counts[0] * counts[1] * counts[2] > MOST_SAMPLES) {
      int axis = counts[0] >= Math.max(counts[1], counts[2]) ? 0 : counts[1] >= counts[2] ? 1 : 2;
      // The steps stay odd, so that the sample does not follow the blocks of a sensor or of JPEG.
      steps[axis] += 2 + steps[axis] / 16 * 2;
      counts[axis] = (shape.size(axis) + steps[axis] - 1) / steps[axis];
    }
    int[] values = filters.sample(image(scale, dark), steps);
    int[] others = filters.sample(image(scale, !dark), steps);
    for (int i = 0; i < values.length; i++) {
      values[i] -= others[i];
    }
    double independent = Math.min(values.length, geometry.cells(2 * sigma(scale)));
    return new Detail(values, (int) counts[0], (int) counts[1], independent);
  }

  @Override
  public void close() {
    smoothed.forEach(filters::free);
  }

  private I image(int scale, boolean coarser) {
    int index = scale / 2 * 3 + scale % 2 + (coarser ? 1 : 0);
    while (smoothed.size() <= index) {
      smoothed.add(next());
    }
    return smoothed.get(index);
  }

  private I next() {
    int index = smoothed.size();
    if (index == 0) {
      return filters.smooth(levels, geometry.along(1));
    }
    I last = smoothed.get(index - 1);
    if (index % 3 > 0) {
      return filters.smooth(last, latest.along(sigma(index / 3 * 2 + index % 3 - 1)));
    }
    int[] steps = new int[3];
    double[] spacing = latest.spacing.clone();
    for (int axis = 0; axis < steps.length; axis++) {
      steps[axis] = spacing[axis] <= sigma(index / 3 * 2 - 2) * 1.01 ? 2 : 1;
      spacing[axis] *= steps[axis];
    }
    I thinned = filters.thin(last, steps);
    latest = new Geometry(thinned.shape(), spacing);
    return thinned;
  }
}
