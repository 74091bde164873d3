package kiln.register;

/**
 * A small square of the reference, prepared for comparison with the plane that moves.
 *
 * <p>Its <em>probe</em> is its gradient, less the parts that a change of brightness, contrast or
 * shading could mimic. The probe's product with the moving plane is zero where the two are aligned,
 * however the patch is lit. The planes' noise is independent, so that product is unbiased, and so
 * is its derivative, which is taken with the moving plane's gradient.
 */
final class Patch {
  /** The patches that make one task for a thread. */
  static final int PER_TASK = 16;

  /** A patch is flat if it varies by less than this share of its mean: float rounding. */
  private static final double FLAT = 1e-6;

  final Box box;

  /** The sums of the squared values and of the squared gradient, each about its mean. */
  final double variance;

  final double energy;

  /** Less their mean. */
  private final float[] values;

  private final float[] gradientX;
  private final float[] gradientY;
  private final float[] probeX;
  private final float[] probeY;

  private Patch(Box box, float[] values, float[] gradientX, float[] gradientY) {
    this.box = box;
    this.values = values;
    this.gradientX = gradientX;
    this.gradientY = gradientY;
    centre(gradientX);
    centre(gradientY);
    variance = dot(values, values);
    energy = dot(gradientX, gradientX) + dot(gradientY, gradientY);
    float[] contrast = withoutSlope(values, box.width);
    double norm = dot(contrast, contrast);
    probeX = withoutSlope(gradientX, box.width);
    probeY = withoutSlope(gradientY, box.width);
    for (float[] probe : new float[][] {probeX, probeY}) {
      float share = norm > 0 ? (float) (dot(probe, contrast) / norm) : 0;
      for (int i = 0; i < probe.length; i++) {
        probe[i] -= share * contrast[i];
      }
    }
  }

  /** The patch in a box, or null if it is flat or holds something that is not a number. */
  static Patch of(Sampler reference, Box box) {
    float[] samples = reference.sampleInPlace(box);
    int side = box.width;
    int pitch = side + 2;
    float[] values = new float[side * side];
    float[] gradientX = new float[values.length];
    float[] gradientY = new float[values.length];
    for (int y = 0, i = 0; y < side; y++) {
      for (int at = (y + 1) * pitch + 1; i < (y + 1) * side; i++, at++) {
        values[i] = samples[at];
        gradientX[i] = 0.5f * (samples[at + 1] - samples[at - 1]);
        gradientY[i] = 0.5f * (samples[at + pitch] - samples[at - pitch]);
      }
    }
    double floor = FLAT * centre(values);
    Patch patch = new Patch(box, values, gradientX, gradientY);
    boolean usable = patch.variance > floor * floor * values.length && patch.energy > 0;
    return usable && Double.isFinite(patch.energy) ? patch : null;
  }

  /** Compares this patch with where a transform puts it, or returns null if that cannot be read. */
  Comparison compare(Sampler moving, Transform toMoving) {
    float[] samples = moving.sample(box, toMoving);
    if (samples == null) {
      return null;
    }
    Comparison c = new Comparison(this);
    int side = box.width;
    int pitch = side + 2;
    double origin = samples[pitch + 1];
    double sum = 0;
    double sumX = 0;
    double sumY = 0;
    for (int y = 0, i = 0; y < side; y++) {
      for (int at = (y + 1) * pitch + 1; i < (y + 1) * side; i++, at++) {
        double value = samples[at] - origin;
        double dx = 0.5f * (samples[at + 1] - samples[at - 1]);
        double dy = 0.5f * (samples[at + pitch] - samples[at - pitch]);
        sum += value;
        sumX += dx;
        sumY += dy;
        c.variance += value * value;
        c.covariance += value * values[i];
        c.energy += dx * dx + dy * dy;
        c.misfitX += probeX[i] * value;
        c.misfitY += probeY[i] * value;
        c.xx += probeX[i] * dx;
        c.xy += 0.5 * (probeX[i] * dy + probeY[i] * dx);
        c.yy += probeY[i] * dy;
        c.product += gradientX[i] * dx + gradientY[i] * dy;
      }
    }
    c.variance = Math.max(0, c.variance - sum * sum / values.length);
    c.energy = Math.max(0, c.energy - (sumX * sumX + sumY * sumY) / values.length);
    return Double.isFinite(c.variance + c.energy) && c.variance > 0 && c.energy > 0 ? c : null;
  }

  /** The probe's own tensor (xx, xy, yy): what a comparison's becomes for a perfect copy. */
  double[] tensor() {
    return new double[] {dot(probeX, probeX), dot(probeX, probeY), dot(probeY, probeY)};
  }

  /** A copy of a square of values with a mean of zero, less the plane that fits them best. */
  private static float[] withoutSlope(float[] values, int side) {
    float middle = (side - 1) / 2f;
    double slopeX = 0;
    double slopeY = 0;
    float y = -middle;
    for (int i = 0; i < values.length; y++) {
      float x = -middle;
      float weighted = 0;
      float sum = 0;
      for (int end = i + side; i < end; i++, x++) {
        weighted += x * values[i];
        sum += values[i];
      }
      slopeX += weighted;
      slopeY += y * sum;
    }
    double moment = values.length * (values.length - 1) / 12.0;
    float stepX = (float) (slopeX / moment);
    float stepY = (float) (slopeY / moment);
    float[] level = new float[values.length];
    y = -middle;
    for (int i = 0; i < values.length; y++) {
      float x = -middle;
      for (int end = i + side; i < end; i++, x++) {
        level[i] = values[i] - x * stepX - y * stepY;
      }
    }
    return level;
  }

  /** Subtracts the mean, and returns it. */
  private static double centre(float[] values) {
    double sum = 0;
    for (float value : values) {
      sum += value;
    }
    double mean = sum / values.length;
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) (values[i] - mean);
    }
    return mean;
  }

  private static double dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) a[i] * b[i];
    }
    return sum;
  }

  /** Sums over a patch and the samples of the moving plane. */
  static final class Comparison {
    final Patch patch;

    /** Of the samples about their mean, and of the samples with the patch's values. */
    double variance;

    double covariance;

    /** Of the samples' squared gradient about its mean, and of its product with the patch's. */
    double energy;

    double product;

    /** The probe times the samples. */
    double misfitX;

    double misfitY;

    /** The misfit's derivative by a shift of the samples, as a symmetric tensor. */
    double xx;

    double xy;
    double yy;

    Comparison(Patch patch) {
      this.patch = patch;
    }

    /** The correlation of the two patches' values. */
    double likeness() {
      return covariance / Math.sqrt(variance * patch.variance);
    }

    /** The correlation of the two gradients, which uneven lighting does not raise. */
    double correlation() {
      return product / Math.sqrt(energy * patch.energy);
    }
  }
}
