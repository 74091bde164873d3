package kiln.sift;

import java.util.Arrays;

/**
 * One thread's gradients around an extremum. They are central differences of its Gaussian level, so
 * the level's outermost samples have none.
 *
 * <p>Stretches of rows are gathered into batches, which pass through short loops without branches.
 * Those are what the JIT vectorises.
 */
final class Gradients {
  /** Room for the widest row of any patch, and little enough to stay in the fastest cache. */
  static final int BATCH = 1280;

  /** Gives a zero the sign of a positive number, and is lost in rounding against any gradient. */
  private static final float NUDGE = 0x1p-100f;

  /** The batch's magnitudes, weighted by the window. */
  final float[] weights = new float[BATCH];

  /** Its directions, in turns from 0 to 1. */
  final float[] turns = new float[BATCH];

  /** Its positions, counted from the extremum's own. */
  final float[] dx = new float[BATCH];

  final float[] dy = new float[BATCH];

  // Each sample's four neighbours, and the window at its row.
  private final float[] before = new float[BATCH];
  private final float[] after = new float[BATCH];
  private final float[] above = new float[BATCH];
  private final float[] below = new float[BATCH];
  private final float[] rowWeights = new float[BATCH];

  // By column or row of the patch.
  private final float[] offsets = new float[BATCH];
  private final float[] windowX = new float[BATCH];
  private final float[] windowY = new float[BATCH];

  private float[][] image;
  private Extremum centre;
  private Voter voter;
  private int radius;
  private int size;

  /** Starts on a square of samples, under a Gaussian window of the given sigma. */
  void around(Extremum extremum, float[][] level, int reach, float sigma, Voter batches) {
    centre = extremum;
    image = level;
    radius = reach;
    voter = batches;
    for (int i = 0; i <= 2 * radius; i++) {
      offsets[i] = i - radius - centre.offsetX;
    }
    window(centre.offsetX, sigma, windowX);
    window(centre.offsetY, sigma, windowY);
  }

  /** The first column that has a gradient, counted from the extremum's. */
  int left() {
    return Math.max(-radius, 1 - centre.x);
  }

  int right() {
    return Math.min(radius, image[0].length - 2 - centre.x);
  }

  int top() {
    return Math.max(-radius, 1 - centre.y);
  }

  int bottom() {
    return Math.min(radius, image.length - 2 - centre.y);
  }

  /** Adds the samples of a row from one column to another, which is not before it. */
  void add(int y, int from, int to) {
    int count = to - from + 1;
    if (size + count > BATCH) {
      flush();
    }
    int x = centre.x + from;
    System.arraycopy(image[centre.y + y], x - 1, before, size, count);
    System.arraycopy(image[centre.y + y], x + 1, after, size, count);
    System.arraycopy(image[centre.y + y - 1], x, above, size, count);
    System.arraycopy(image[centre.y + y + 1], x, below, size, count);
    System.arraycopy(offsets, radius + from, dx, size, count);
    System.arraycopy(windowX, radius + from, weights, size, count);
    Arrays.fill(dy, size, size + count, y - centre.offsetY);
    Arrays.fill(rowWeights, size, size + count, windowY[radius + y]);
    size += count;
  }

  /** Hands what has been added to the voter. */
  void flush() {
    float[] gx = subtract(after, before, size);
    float[] gy = subtract(below, above, size);
    weigh(gx, gy, ScaleSpace.GRADIENT_CAP * centre.response / centre.sigma, size);
    directions(gx, gy, turns, size);
    voter.vote(size);
    size = 0;
  }

  /** The directions of vectors in turns, from 0 to 1, to within 0.005 degrees. */
  static void directions(float[] x, float[] y, float[] turns, int count) {
    for (int i = 0; i < count; i++) {
      // The tangent of the angle from the diagonal of the vector's quadrant.
      float absX = Math.abs(x[i]);
      float absY = Math.abs(y[i]);
      turns[i] = (absY - absX) / (absY + absX + Float.MIN_NORMAL);
    }
    for (int i = 0; i < count; i++) {
      float t = turns[i];
      float s = t * t;
      turns[i] =
          0.125f - t * (0.15902981f + s * (-0.05111659f + s * (0.02327872f + s * -0.00620490f)));
    }
    unfold(turns, x, 0.25f, count);
    unfold(turns, y, -0.5f, count);
  }

  /** Adds each angle to an axis's direction or takes it away, by the signs of axis and side. */
  private static void unfold(float[] turns, float[] side, float axis, int count) {
    float direction = Math.abs(axis);
    float sign = Math.signum(axis);
    for (int i = 0; i < count; i++) {
      float nudged = sign * (side[i] + NUDGE);
      turns[i] = direction + turns[i] * (nudged / (Math.abs(nudged) + Float.MIN_NORMAL));
    }
  }

  private static float[] subtract(float[] from, float[] values, int count) {
    for (int i = 0; i < count; i++) {
      from[i] -= values[i];
    }
    return from;
  }

  private void weigh(float[] gx, float[] gy, float cap, int count) {
    float[] magnitudes = turns;
    for (int i = 0; i < count; i++) {
      magnitudes[i] = (float) Math.sqrt(gx[i] * gx[i] + gy[i] * gy[i]);
    }
    for (int i = 0; i < count; i++) {
      weights[i] *= rowWeights[i] * Math.min(magnitudes[i], cap);
    }
  }

  /** Samples a Gaussian across the patch. The ratios of its values change by a constant factor. */
  private void window(float offset, float sigma, float[] into) {
    double falloff = -0.5 / (sigma * sigma);
    double first = -radius - offset;
    double value = Math.exp(falloff * first * first);
    double ratio = Math.exp(falloff * (2 * first + 1));
    double factor = Math.exp(2 * falloff);
    for (int i = 0; i <= 2 * radius; i++, value *= ratio, ratio *= factor) {
      into[i] = (float) value;
    }
  }

  /** Takes a batch. It may overwrite the arrays. */
  interface Voter {
    void vote(int count);
  }
}
