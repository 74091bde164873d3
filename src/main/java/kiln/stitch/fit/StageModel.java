package kiln.stitch.fit;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import kiln.core.math.Median;

/**
 * The stage's regular steps: a linear map from given offsets to true ones, and the scatter around
 * it. The map takes up a wrong overlap or pixel size, and a camera that is turned against the
 * stage.
 */
final class StageModel {
  /** With fewer matches, the scatter is unknown. */
  private static final int MIN_PAIRS = 3;

  /** About four standard deviations, in median absolute deviations. */
  private static final double DEVIATIONS = 6;

  /** The tolerance is at least a pixel, plus this many divided by the number of matches. */
  private static final double DOUBT = 6;

  /** What each pixel of a given step along an axis adds to x, y and z. */
  private final double[][] drift = new double[3][3];

  private final double[] tolerance = new double[3];

  /** Takes the medians of the pairs that have a match, or of the firm ones if there are enough. */
  StageModel(List<Pair> pairs) {
    List<Pair> matched =
        pairs.stream().filter(pair -> pair.measured != null).collect(Collectors.toList());
    for (int axis = 0; axis < 3; axis++) {
      learn(axis, matched);
    }
    Arrays.setAll(
        tolerance,
        d ->
            matched.size() < MIN_PAIRS
                ? Double.POSITIVE_INFINITY
                : Math.max(
                    1 + DOUBT / matched.size(),
                    DEVIATIONS * median(matched.stream().mapToDouble(pair -> miss(pair, d)))));
  }

  /** The true offset that is to be expected for a given one. */
  double[] predict(double[] nominal) {
    double[] offset = nominal.clone();
    for (int axis = 0; axis < 3; axis++) {
      for (int d = 0; d < 3; d++) {
        offset[d] += drift[axis][d] * nominal[axis];
      }
    }
    return offset;
  }

  /** Where tiles are to be expected, given their positions. The first one stays. */
  double[][] predict(double[][] positions) {
    double[][] predicted = new double[positions.length][];
    for (int tile = 0; tile < positions.length; tile++) {
      double[] offset = positions[tile].clone();
      Arrays.setAll(offset, d -> offset[d] - positions[0][d]);
      double[] moved = predict(offset);
      Arrays.setAll(moved, d -> moved[d] + positions[0][d]);
      predicted[tile] = moved;
    }
    return predicted;
  }

  /** How far from the prediction the stage may plausibly be along an axis, in pixels. */
  double tolerance(int axis) {
    return tolerance[axis];
  }

  /** How far a measured offset is from the prediction, in tolerances. */
  double surprise(Pair pair) {
    double most = 0;
    for (int d = 0; d < 3; d++) {
      most = Math.max(most, miss(pair, d) / tolerance[d]);
    }
    return most;
  }

  /** The square of a measured offset's distance from the prediction. */
  double squaredMiss(Pair pair) {
    return IntStream.range(0, 3).mapToDouble(d -> Math.pow(miss(pair, d), 2)).sum();
  }

  /** The median, or 0 of no values. */
  static double median(DoubleStream values) {
    double[] all = values.toArray();
    return all.length == 0 ? 0 : Median.of(all, all.length);
  }

  private void learn(int axis, List<Pair> matched) {
    List<Pair> along =
        matched.stream().filter(pair -> pair.axis == axis).collect(Collectors.toList());
    if (along.stream().filter(pair -> pair.measured.firm).count() >= MIN_PAIRS) {
      along.removeIf(pair -> !pair.measured.firm);
    }
    Arrays.setAll(
        drift[axis],
        d ->
            median(
                along.stream()
                    .mapToDouble(
                        pair -> (pair.measured.pixels[d] - pair.nominal[d]) / pair.nominal[axis])));
  }

  private double miss(Pair pair, int axis) {
    return Math.abs(pair.measured.pixels[axis] - predict(pair.nominal)[axis]);
  }
}
