package kiln.spectral.preprocess;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.math.Matrices;
import kiln.spectral.PreprocessOptions;

/**
 * A filter along the kept bands, as a banded matrix: output j is {@code weights(j)} applied to the
 * kept bands from {@code first(j)} on. No row reaches across a gap between kept bands, or a break.
 */
@Internal
public final class BandFilter {
  private final int[] first;
  private final double[][] weights;

  private BandFilter(int bands) {
    first = new int[bands];
    weights = new double[bands][];
  }

  /**
   * Applies centred taps to each stretch of neighbouring bands.
   *
   * @param kept band numbers, ascending
   * @param breaks the bands after which the filter stops, even if the next one is kept
   * @param options whose edge rule, and for {@code INTERP} whose polynomial, apply at the ends
   */
  static BandFilter of(int[] kept, BitSet breaks, double[] taps, PreprocessOptions options) {
    BandFilter filter = new BandFilter(kept.length);
    boolean interpolate = options.window() > 0 && options.edges() == PreprocessOptions.Edges.INTERP;
    if (interpolate) {
      checkRuns(kept, taps.length);
    }
    for (int[] stretch : stretches(kept, breaks)) {
      int start = stretch[0];
      int end = stretch[1];
      // Breaks can leave a stretch shorter than the window. One polynomial then spans all of it.
      int window = Math.min(taps.length, end - start);
      int order = Math.min(options.order(), window - 1);
      for (int j = start; j < end; j++) {
        int from = Math.max(start, Math.min(j - window / 2, end - window));
        boolean tapsFit = window == taps.length && from == j - window / 2;
        if (interpolate && !tapsFit) {
          filter.first[j] = from;
          filter.weights[j] = SavitzkyGolay.weights(window, order, options.derivative(), j - from);
        } else {
          filter.setClamped(j, start, end, taps);
        }
      }
    }
    return filter;
  }

  /** The stretches with no gap or break in them, each as its start and end among the kept bands. */
  static List<int[]> stretches(int[] kept, BitSet breaks) {
    List<int[]> stretches = new ArrayList<>();
    for (int start = 0, end; start < kept.length; start = end) {
      end = start + 1;
      while (end < kept.length && kept[end] == kept[end - 1] + 1 && !breaks.get(kept[end - 1])) {
        end++;
      }
      stretches.add(new int[] {start, end});
    }
    return stretches;
  }

  private static void checkRuns(int[] kept, int window) {
    for (int[] run : stretches(kept, new BitSet())) {
      if (run[1] - run[0] < window) {
        throw new KilnException(
            ("'window' (" + window + ") is longer than the run of bands ")
                + (kept[run[0]] + 1 + "-" + (kept[run[1] - 1] + 1))
                + ", and edges=interp needs a whole window in each. Use edges=nearest, or leave"
                + " those bands out.");
      }
    }
  }

  public int bands() {
    return first.length;
  }

  /** The first of the kept bands that an output reads. */
  public int first(int band) {
    return first[band];
  }

  /**
   * A row for evaluating in floats: its first entry weighs the first band, and the others weigh
   * their band's difference from the first. So a flat spectrum stays exactly flat, and a derivative
   * loses no digits to the spectrum's level.
   */
  public float[] differenceWeights(int band) {
    float[] row = Matrices.toFloats(weights[band]);
    double sum = Arrays.stream(weights[band]).sum();
    row[0] = (float) (Math.abs(sum) < 1e-12 ? 0 : sum);
    return row;
  }

  /**
   * Multiplies a row of weights by this filter. The result gives on an unfiltered spectrum what the
   * row gives on the filtered one.
   */
  public double[] fold(double[] row) {
    double[] folded = new double[row.length];
    for (int j = 0; j < row.length; j++) {
      for (int t = 0; t < weights[j].length; t++) {
        folded[first[j] + t] += row[j] * weights[j][t];
      }
    }
    return folded;
  }

  /** Sets a band's row to the taps. Those that pass the stretch's end weigh its last band again. */
  private void setClamped(int band, int start, int end, double[] taps) {
    int half = taps.length / 2;
    first[band] = Math.max(start, band - half);
    weights[band] = new double[Math.min(end - 1, band + half) - first[band] + 1];
    for (int t = 0; t < taps.length; t++) {
      weights[band][Math.max(start, Math.min(end - 1, band + t - half)) - first[band]] += taps[t];
    }
  }
}
