package kiln.shading.estimate;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import kiln.core.Internal;
import kiln.core.math.Matrices;
import kiln.core.math.Median;

/** The binned fields of one channel that can show its shading, and the warnings about them. */
@Internal
public final class BinnedFields {
  private static final int FEW = 10;

  /** A field's median is taken from about this many cells. */
  private static final int SAMPLED_CELLS = 2300;

  private static final int COMPARED_PAIRS = 9;

  /** What is finer than this, in percent of a field's side, is detail. */
  private static final double DETAIL_LENGTH = 4;

  /** Two fields show the same thing if their detail correlates this well and has this contrast. */
  private static final double ALIKE = 0.6;

  private static final double VISIBLE = 0.005;

  /** Saturation is noted from this share of all cells. */
  private static final double SATURATED = 0.05;

  final CoarseGrid grid;
  public final float[][] values;
  private boolean oneScene;

  /** Leaves out the fields that say nothing about the light, and notes what is amiss. */
  public BinnedFields(CoarseGrid grid, float[][] binned, Consumer<String> notes) {
    this.grid = grid;
    float[][] lit = Arrays.stream(binned).filter(f -> level(f) > 0).toArray(float[][]::new);
    float[][] varied = Arrays.stream(lit).filter(BinnedFields::varies).toArray(float[][]::new);
    values = varied.length > 0 ? varied : lit;
    if (values.length == 0) {
      return;
    }
    if (values.length < binned.length) {
      notes.accept(
          (binned.length - values.length + " of the " + binned.length + " fields were left out,")
              + " as they have one value throughout, or are mostly zero, negative or missing.");
    }
    if (values.length < FEW) {
      notes.accept(
          ("Too few fields: with only " + values.length + ", the flat may hold some of the")
              + (" specimen. Give at least " + FEW + ", from different places."));
    }
    noteSaturation(notes);
    oneScene = values.length > 1 && showOneScene();
    if (oneScene) {
      notes.accept(
          "The fields all show the same thing, which cannot be told from shading and so is in the"
              + " flat. Unless it is dust or a pattern of the camera, give fields from different places.");
    }
  }

  /** Whether a note has said that the fields are too few, or too much alike. */
  boolean isSuspect() {
    return values.length < FEW || oneScene;
  }

  /** The median of the finite ones among some values, or NaN if there are none. */
  static double median(int count, IntToDoubleFunction value) {
    return median(count, 1, value);
  }

  /** The median of a map, from evenly spread cells. */
  double medianOfCells(IntToDoubleFunction value) {
    return median(grid.cells(), grid.cells() / SAMPLED_CELLS | 1, value);
  }

  double level(float[] field) {
    return medianOfCells(cell -> field[cell]);
  }

  private static double median(int count, int step, IntToDoubleFunction value) {
    double[] finite = new double[count / step + 1];
    int n = 0;
    for (int i = 0; i < count; i += step) {
      finite[n] = value.applyAsDouble(i);
      n += Double.isFinite(finite[n]) ? 1 : 0;
    }
    return Median.of(finite, n);
  }

  private static boolean varies(float[] field) {
    float seen = Float.NaN;
    for (float value : field) {
      if (value < seen || value > seen) {
        return true;
      }
      seen = Float.isNaN(value) ? seen : value;
    }
    return false;
  }

  /** Many cells have exactly the highest value only if the camera cuts off brighter ones. */
  private void noteSaturation(Consumer<String> notes) {
    float highest = Float.NEGATIVE_INFINITY;
    long count = 0;
    for (float[] field : values) {
      for (float value : field) {
        if (value >= highest) {
          count = value > highest ? 1 : count + 1;
          highest = value;
        }
      }
    }
    double share = count / (double) values.length / grid.cells();
    if (share > SATURATED && count > values.length && varies(values[0])) {
      notes.accept(
          (Math.round(100 * share) + "% of the fields' area has their highest value, so it seems")
              + " saturated. The flat is too low there.");
    }
  }

  /** Whether most pairs of fields that lie half the series apart have the same detail. */
  private boolean showOneScene() {
    Smoother smoother = new Smoother(grid, DETAIL_LENGTH);
    int half = values.length / 2;
    int pairs = Math.min(half, COMPARED_PAIRS);
    int alike = 0;
    for (int pair = 0; pair < pairs; pair++) {
      int first = pair * half / pairs;
      double[] a = detail(values[first], smoother);
      double[] b = detail(values[first + half], smoother);
      double shared = meanProduct(a, b);
      double bound = ALIKE * Math.sqrt(meanProduct(a, a) * meanProduct(b, b));
      alike += shared > Math.max(bound, VISIBLE * VISIBLE) ? 1 : 0;
    }
    return 2 * alike > pairs;
  }

  private double[] detail(float[] field, Smoother smoother) {
    double level = level(field);
    double[] map = new double[field.length];
    Arrays.setAll(map, cell -> field[cell] / level);
    double[] smooth = smoother.smooth(map);
    Arrays.setAll(map, cell -> Double.isNaN(map[cell]) ? 0 : map[cell] - smooth[cell]);
    return map;
  }

  private static double meanProduct(double[] a, double[] b) {
    return Matrices.dot(a, b) / a.length;
  }
}
