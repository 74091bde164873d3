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

  /** The values, minus their mean. */
  private final float[] values;

  private final float[] gradientX;
  private final float[] gradientY;
  private final float[] probeX;
  private final float[] probeY;

  private Patch(int left, int top, int side, float[] samples, Moments sums) {
    this.left = left;
    this.top = top;
    this.side = side;
    int count = side * side;
    values = new float[count];
    gradientX = new float[count];
    gradientY = new float[count];
    probeX = new float[count];
    probeY = new float[count];
    variance = sums.value.squares(count);
    gradientEnergy = sums.alongX.squares(count) + sums.alongY.squares(count);
    fill(
        samples,
        sums.value.fit(count, sums.value),
        sums.alongX.fit(count, sums.value),
        sums.alongY.fit(count, sums.value));
  }

  /** Cuts a patch, or returns null if it is flat or holds a value that is not finite. */
  static Patch of(SplineSampler reference, int left, int top, int side) {
    float[] samples = reference.sampleInPlace(left, top, side);
    Moments sums = new Moments(samples, side);
    Patch patch = new Patch(left, top, side, samples, sums);
    double floor = FLAT * (samples[side + 3] + sums.value.mean);
    boolean usable = patch.variance > floor * floor * side * side && patch.gradientEnergy > 0;
    return usable && Double.isFinite(patch.gradientEnergy) ? patch : null;
  }

  private void fill(float[] samples, Trend value, Trend alongX, Trend alongY) {
    int pitch = side + 2;
    int bits = Integer.numberOfTrailingZeros(side);
    double origin = samples[pitch + 1];
    double middle = (side - 1) / 2.0;
    for (int i = 0; i < values.length; i++) {
      int row = i >> bits;
      int at = i + 2 * row + pitch + 1;
      double x = (i & side - 1) - middle;
      double y = row - middle;
      double centred = samples[at] - origin - value.mean;
      double dx = 0.5f * (samples[at + 1] - samples[at - 1]) - alongX.mean;
      double dy = 0.5f * (samples[at + pitch] - samples[at - pitch]) - alongY.mean;
      double contrast = centred - x * value.slopeX - y * value.slopeY;
      values[i] = (float) centred;
      gradientX[i] = (float) dx;
      gradientY[i] = (float) dy;
      probeX[i] = (float) (dx - x * alongX.slopeX - y * alongX.slopeY - contrast * alongX.gain);
      probeY[i] = (float) (dy - x * alongY.slopeX - y * alongY.slopeY - contrast * alongY.gain);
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
    Comparison c = new Comparison(this);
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
      c.variance += value * value;
      c.covariance += value * values[i];
      c.gradientEnergy += dx * dx + dy * dy;
      c.misfitX += alongX * value;
      c.misfitY += alongY * value;
      c.xx += alongX * dx;
      c.xy += alongX * dy + alongY * dx;
      c.yy += alongY * dy;
      c.gradientProduct += gradientX[i] * dx + gradientY[i] * dy;
    }
    // The differences span two pixels, so they are twice the gradients.
    c.xx /= 2;
    c.xy /= 4;
    c.yy /= 2;
    c.gradientProduct /= 2;
    c.variance = Math.max(0, c.variance - sum * sum / values.length);
    c.gradientEnergy =
        Math.max(0, c.gradientEnergy - (sumX * sumX + sumY * sumY) / values.length) / 4;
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

  /** The sums over a patch that give the trends of its values and of their two gradients. */
  private static final class Moments {
    final Trend value = new Trend();
    final Trend alongX = new Trend();
    final Trend alongY = new Trend();

    Moments(float[] samples, int side) {
      int pitch = side + 2;
      int bits = Integer.numberOfTrailingZeros(side);
      double origin = samples[pitch + 1];
      double middle = (side - 1) / 2.0;
      for (int i = 0; i < side * side; i++) {
        int row = i >> bits;
        int at = i + 2 * row + pitch + 1;
        double x = (i & side - 1) - middle;
        double y = row - middle;
        double sample = samples[at] - origin;
        value.add(sample, x, y, sample);
        alongX.add(0.5f * (samples[at + 1] - samples[at - 1]), x, y, sample);
        alongY.add(0.5f * (samples[at + pitch] - samples[at - pitch]), x, y, sample);
      }
    }
  }

  /**
   * The least-squares fit to a quantity across a patch of a mean, a ramp, and a multiple of what a
   * mean and a ramp leave of the patch's values.
   */
  private static final class Trend {
    double mean;
    double slopeX;
    double slopeY;
    double gain;

    // The sums of the quantity, and of its products with itself, x, y and the values.
    private double sum;
    private double bySelf;
    private double byX;
    private double byY;
    private double byValue;

    void add(double quantity, double x, double y, double value) {
      sum += quantity;
      bySelf += quantity * quantity;
      byX += quantity * x;
      byY += quantity * y;
      byValue += quantity * value;
    }

    /** The sum of the squares, after subtracting the mean. */
    double squares(int count) {
      return bySelf - sum * sum / count;
    }

    Trend fit(int count, Trend values) {
      double moment = count * (count - 1) / 12.0;
      mean = sum / count;
      slopeX = byX / moment;
      slopeY = byY / moment;
      double norm = values.byContrast(values, count, moment);
      gain = norm > FLAT * FLAT * values.bySelf ? byContrast(values, count, moment) / norm : 0;
      return this;
    }

    private double byContrast(Trend values, int count, double moment) {
      return byValue - sum * values.sum / count - (byX * values.byX + byY * values.byY) / moment;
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
