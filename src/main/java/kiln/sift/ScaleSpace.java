package kiln.sift;

import java.util.Arrays;

/** What both engines derive from the options: the Gaussian filters, the thresholds and margins. */
final class ScaleSpace {
  /** Extrema lie at least this many samples inside their octave. */
  static final int BORDER = 5;

  /** The most fits tried for an extremum, and the most samples that it may move along x or y. */
  static final int MAX_STEPS = 5;

  /**
   * A fit is final within half a sample, and the last within this. A blob between two samples, or
   * between two octaves, can be more than half a sample from both.
   */
  static final float MAX_OFFSET = 0.65f;

  /**
   * A gradient counts as at most this many times the response over the keypoint's sigma. That
   * bounds the kernels' fixed-point sums.
   */
  static final float GRADIENT_CAP = 2048;

  /** The blur that the input is taken to have, in its own pixels. */
  private static final double INPUT_BLUR = 0.5;

  private static final double LEAST_BLUR = 0.1;

  final SiftOptions options;
  final int intervals;

  /** The number of Gaussian levels in an octave. */
  final int levels;

  final float sigma;

  /** The least response of a keypoint. */
  final float contrast;

  /** The bound on a Hessian's squared trace over its determinant. */
  final float edge;

  private final float[][] taps;

  ScaleSpace(SiftOptions options) {
    this.options = options;
    intervals = options.intervals();
    levels = intervals + 3;
    sigma = (float) options.sigma();
    contrast = (float) (options.contrast() / intervals);
    edge = (float) (options.edge() + 2 + 1 / options.edge());
    taps = new float[levels][];
    double before = INPUT_BLUR * zoom();
    for (int level = 0; level < levels; level++) {
      double after = sigmaAt(level);
      taps[level] =
          gaussian(Math.sqrt(Math.max(after * after - before * before, LEAST_BLUR * LEAST_BLUR)));
      before = after;
    }
  }

  /** The first octave's samples per pixel, along each axis. */
  int zoom() {
    return options.upscale() ? 2 : 1;
  }

  /** The filter that makes a level from the one before, or level 0 from the input: centre first. */
  float[] taps(int level) {
    return taps[level];
  }

  int radius(int level) {
    return taps[level].length - 1;
  }

  int widestRadius() {
    return Math.max(radius(0), radius(levels - 1));
  }

  /** How many octaves to search, if the first has this size and {@code done} came before it. */
  int octaves(int width, int height, int done) {
    int count = 0;
    while (Math.min(width, height) >> count > 2 * BORDER && done + count < options.octaves()) {
      count++;
    }
    return count;
  }

  /** No sample further away than this has any effect on a keypoint of the same octave. */
  int reach() {
    int[] spread = new int[levels];
    Arrays.setAll(spread, this::radius);
    Arrays.parallelPrefix(spread, Integer::sum);
    int fit = spread[levels - 1] + 2 * MAX_STEPS + BORDER;
    int patch = spread[intervals] + patchRadius();
    // Doubling and gradients each look one sample further.
    return Math.max(fit, patch) + 3;
  }

  /** The radius of the largest keypoint's patch. */
  int patchRadius() {
    return Descriptor.radius((float) sigmaAt(intervals + MAX_OFFSET));
  }

  private double sigmaAt(double level) {
    return options.sigma() * Math.pow(2, level / intervals);
  }

  /** A sampled Gaussian, cut at about four sigma and normalised. */
  private static float[] gaussian(double sigma) {
    double[] weights = new double[(int) Math.round(8 * sigma + 1) / 2 + 1];
    Arrays.setAll(weights, i -> Math.exp(-0.5 * i * i / (sigma * sigma)));
    double sum = 2 * Arrays.stream(weights).sum() - weights[0];
    float[] taps = new float[weights.length];
    for (int i = 0; i < taps.length; i++) {
      taps[i] = (float) (weights[i] / sum);
    }
    return taps;
  }
}
