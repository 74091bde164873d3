package kiln.register.refine;

import kiln.register.Transform;

/**
 * A small square of the reference, prepared for comparison with the moving plane.
 *
 * <p>Its <em>probe</em> is its gradient, minus the components that a change of brightness, contrast
 * or linear shading could mimic. The dot product of the probe with the moving plane, called the
 * <em>misfit</em>, is zero where the two are aligned, however the patch is lit. The two planes have
 * independent noise, so the misfit is unbiased. So is its derivative, which uses the moving plane's
 * gradient.
 */
final class Patch {
  /** The number of patches in one task for a thread. */
  static final int PER_TASK = 16;

  static final int MAX_SIDE = 16;

  /**
   * A patch that varies by less than this fraction of its mean shows only rounding, and is flat.
   */
  private static final double FLAT = 1e-6;

  /**
   * Under white noise, the squared misfit is about this many times the product of the patch's and
   * the noise's gradient energies, over the number of pixels.
   */
  private static final double MISFIT_NOISE = 8;

  // The square, in pixels of the level. Its side is a power of two.
  final int left;
  final int top;
  final int side;

  /** The sum of the squared values, after subtracting their mean. */
  final double variance;

  /** The sum of the squared gradients, after subtracting their mean. */
  final double gradientEnergy;

  private final double mean;

  /** The values, minus their mean. */
  private final float[] values;

  private final float[] gradientX;
  private final float[] gradientY;
  private final float[] probeX;
  private final float[] probeY;

  private Patch(int left, int top, int side, float[] samples) {
    this.left = left;
    this.top = top;
    this.side = side;
    int count = side * side;
    values = new float[count];
    gradientX = new float[count];
    gradientY = new float[count];
    probeX = new float[count];
    probeY = new float[count];
    differentiate(samples);
    Trend value = new Trend(values, values, side);
    Trend alongX = new Trend(gradientX, values, side);
    Trend alongY = new Trend(gradientY, values, side);
    mean = samples[side + 3] + value.mean;
    variance = value.squares();
    gradientEnergy = alongX.squares() + alongY.squares();
    value.centre(values);
    alongX.centre(gradientX);
    alongY.centre(gradientY);
    alongX.remainder(gradientX, value, values, probeX);
    alongY.remainder(gradientY, value, values, probeY);
  }

  /** Cuts a patch, or returns null if it is flat or holds a value that is not finite. */
  static Patch of(SplineSampler reference, int left, int top, int side) {
    Patch patch = new Patch(left, top, side, reference.sampleInPlace(left, top, side));
    double floor = FLAT * patch.mean;
    boolean usable = patch.variance > floor * floor * side * side && patch.gradientEnergy > 0;
    return usable && Double.isFinite(patch.gradientEnergy) ? patch : null;
  }

  /** Sets the values, less the first one, and their gradients, from samples with a rim. */
  private void differentiate(float[] samples) {
    int pitch = side + 2;
    int bits = Integer.numberOfTrailingZeros(side);
    float origin = samples[pitch + 1];
    for (int i = 0; i < values.length; i++) {
      int at = i + 2 * (i >> bits) + pitch + 1;
      values[i] = samples[at] - origin;
      gradientX[i] = 0.5f * (samples[at + 1] - samples[at - 1]);
      gradientY[i] = 0.5f * (samples[at + pitch] - samples[at - pitch]);
    }
  }

  /** Compares this patch with where a transform puts it, or returns null if that cannot be read. */
  Comparison compare(SplineSampler moving, Transform toMoving) {
    float[] samples = moving.sample(this, toMoving);
    if (samples == null) {
      return null;
    }
    Comparison c = compare(samples);
    return Double.isFinite(c.variance + c.gradientEnergy) && c.variance > 0 && c.gradientEnergy > 0
        ? c
        : null;
  }

  private Comparison compare(float[] samples) {
    int pitch = side + 2;
    int bits = Integer.numberOfTrailingZeros(side);
    double origin = samples[pitch + 1];
    double sum = 0;
    double sumX = 0;
    double sumY = 0;
    double squares = 0;
    double covariance = 0;
    double energy = 0;
    double misfitX = 0;
    double misfitY = 0;
    double xx = 0;
    double xy = 0;
    double yy = 0;
    double product = 0;
    for (int i = 0; i < values.length; i++) {
      int at = i + 2 * (i >> bits) + pitch + 1;
      double value = samples[at] - origin;
      double dx = samples[at + 1] - samples[at - 1];
      double dy = samples[at + pitch] - samples[at - pitch];
      double alongX = probeX[i];
      double alongY = probeY[i];
      sum += value;
      sumX += dx;
      sumY += dy;
      squares += value * value;
      covariance += value * values[i];
      energy += dx * dx + dy * dy;
      misfitX += alongX * value;
      misfitY += alongY * value;
      xx += alongX * dx;
      xy += alongX * dy + alongY * dx;
      yy += alongY * dy;
      product += gradientX[i] * dx + gradientY[i] * dy;
    }
    Comparison c = new Comparison(this);
    c.variance = Math.max(0, squares - sum * sum / values.length);
    c.covariance = covariance;
    c.misfitX = misfitX;
    c.misfitY = misfitY;
    // The differences span two pixels, so they are twice the gradients.
    c.xx = xx / 2;
    c.xy = xy / 4;
    c.yy = yy / 2;
    c.gradientProduct = product / 2;
    c.gradientEnergy = Math.max(0, energy - (sumX * sumX + sumY * sumY) / values.length) / 4;
    return c;
  }

  /** The tensor (xx, xy, yy) that a comparison with a perfect copy of this patch would have. */
  double[] tensor() {
    return new double[] {dot(probeX, probeX), dot(probeX, probeY), dot(probeY, probeY)};
  }

  private static double dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) a[i] * b[i];
    }
    return sum;
  }

  /**
   * The least-squares fit to a quantity across a patch of a mean, a ramp, and a multiple of what a
   * mean and a ramp leave of the patch's values.
   */
  private static final class Trend {
    /** For each pixel of a patch of a given side, its x from the middle, and its y. */
    private static final float[][][] RAMPS = new float[MAX_SIDE + 1][][];

    static {
      for (int side = 1; side <= MAX_SIDE; side *= 2) {
        RAMPS[side] = new float[2][side * side];
        for (int i = 0; i < side * side; i++) {
          RAMPS[side][0][i] = i % side - (side - 1) / 2f;
          RAMPS[side][1][i] = i / side - (side - 1) / 2f;
        }
      }
    }

    final double mean;
    private final float[] x;
    private final float[] y;

    /** The sum of the squares of either ramp. */
    private final double moment;

    // The sums of the quantity, and of its products with itself, x, y and the values.
    private final double sum;
    private final double bySelf;
    private final double byX;
    private final double byY;
    private final double byValue;

    Trend(float[] quantity, float[] values, int side) {
      x = RAMPS[side][0];
      y = RAMPS[side][1];
      double total = 0;
      double squares = 0;
      double alongX = 0;
      double alongY = 0;
      double product = 0;
      for (int i = 0; i < quantity.length; i++) {
        double each = quantity[i];
        total += each;
        squares += each * each;
        alongX += each * x[i];
        alongY += each * y[i];
        product += each * values[i];
      }
      sum = total;
      bySelf = squares;
      byX = alongX;
      byY = alongY;
      byValue = product;
      mean = sum / x.length;
      moment = x.length * (x.length - 1) / 12.0;
    }

    /** The sum of the squares, after subtracting the mean. */
    double squares() {
      return bySelf - sum * mean;
    }

    void centre(float[] quantity) {
      float offset = (float) mean;
      for (int i = 0; i < quantity.length; i++) {
        quantity[i] -= offset;
      }
    }

    /** Writes what the fit leaves of the quantity. It and the values must be centred. */
    void remainder(float[] quantity, Trend ofValues, float[] values, float[] into) {
      double norm = ofValues.byContrast(ofValues);
      float gain = (float) (norm > FLAT * FLAT * ofValues.bySelf ? byContrast(ofValues) / norm : 0);
      float slopeX = (float) ((byX - gain * ofValues.byX) / moment);
      float slopeY = (float) ((byY - gain * ofValues.byY) / moment);
      for (int i = 0; i < into.length; i++) {
        into[i] = quantity[i] - gain * values[i] - (slopeX * x[i] + slopeY * y[i]);
      }
    }

    private double byContrast(Trend values) {
      return byValue - sum * values.mean - (byX * values.byX + byY * values.byY) / moment;
    }
  }

  /** The sums that compare a patch with the samples of the moving plane at the same place. */
  static final class Comparison {
    final Patch patch;

    /** The sum of the squared samples, after subtracting their mean. */
    double variance;

    /** The sum of the products of the samples with the patch's values. */
    double covariance;

    /** The sum of the samples' squared gradients, after subtracting their mean. */
    double gradientEnergy;

    /** The sum of the dot products of the samples' gradients with the patch's. */
    double gradientProduct;

    // The dot products of the probe with the samples.
    double misfitX;
    double misfitY;

    // The misfit's derivative by a shift of the samples, as a symmetric tensor.
    double xx;
    double xy;
    double yy;

    Comparison(Patch patch) {
      this.patch = patch;
    }

    /**
     * About how many pixels away the patch would fit best, beyond what noise with the given
     * gradient energy explains. It holds for distances below the size of the patch's detail.
     */
    double offset(double noise) {
      double byNoise = Math.sqrt(MISFIT_NOISE * patch.gradientEnergy * noise) / patch.side;
      return 2 * (Math.sqrt(misfitX * misfitX + misfitY * misfitY) - byNoise) / Math.abs(xx + yy);
    }

    /** The correlation of the two patches' values. */
    double valueCorrelation() {
      return covariance / Math.sqrt(variance * patch.variance);
    }

    /** The correlation of the two gradients, which uneven lighting does not raise. */
    double gradientCorrelation() {
      return gradientProduct / Math.sqrt(gradientEnergy * patch.gradientEnergy);
    }
  }
}
