package kiln.register.refine;

import kiln.register.Transform;

/**
 * Resamples patches of a level through a cubic B-spline. Each thread needs its own instance. The
 * spline smooths instead of interpolating, by nearly the same amount at every fraction of a pixel,
 * so it does not pull an estimate towards whole or half pixels.
 */
final class SplineSampler {
  /** How far a patch must be from the level's edge for {@link #sampleInPlace}. */
  static final int MARGIN = 4;

  /** A patch is not sampled if the transform spreads it over this many times its area. */
  private static final int MAX_SPREAD = 64;

  /**
   * A patch is sampled as under a shift, or under two shears, if that misplaces no corner by this
   * many pixels. The errors on its opposite sides cancel.
   */
  private static final double MAX_MISPLACED = 0.02;

  /** Steeper shears than this would skew the spline itself. */
  private static final double MAX_SHEAR = 0.05;

  private static final float SIXTH = 1f / 6;

  private final Level level;
  private float[] samples = new float[0];

  /** The window's columns after the first of two shears, one after another. */
  private float[] columns = new float[0];

  // The rectangle of the level that was last read, and its pixels.
  private int windowLeft;
  private int windowTop;
  private int windowWidth;
  private int windowHeight;
  private float[] window = new float[0];

  SplineSampler(Level level) {
    this.level = level;
  }

  /**
   * Samples the level where a transform puts a patch and a rim of one pixel around it, row by row.
   * The result is valid until the next call. It is null if any position is too near the edge.
   */
  float[] sample(Patch patch, Transform map) {
    int left = patch.left - 1;
    int top = patch.top - 1;
    int side = patch.side + 2;
    if (!placeWindow(left, top, side, map)
        || (long) windowWidth * windowHeight > MAX_SPREAD * side * side) {
      return null;
    }
    reserve(windowWidth * windowHeight, side * side);
    level.read(windowLeft, windowTop, windowWidth, windowHeight, window, 0);
    double half = (side - 1) / 2.0;
    double x = left + half;
    double y = top + half;
    double u = map.x(x, y) - windowLeft;
    double v = map.y(x, y) - windowTop;
    if (isShears(x, y, half, map, 0, 0)) {
      return shifted(u - half, v - half, side);
    }
    double across = map.x(x, y + 0.5) - map.x(x, y - 0.5);
    double down = map.y(x + 0.5, y) - map.y(x - 0.5, y);
    if (isShears(x, y, half, map, across, down)
        && holdsColumn(v - half - down * u, side)
        && holdsColumn(v - half + down * (windowWidth - 1 - u), side)) {
      return sheared(u, v, across, down, side);
    }
    for (int j = 0; j < side; j++) {
      sampleRow(left, top + j, side, map, j * side);
    }
    return samples;
  }

  private void sampleRow(int left, int y, int side, Transform map, int at) {
    // Homogeneous coordinates are linear along a row. They are scaled so that w starts at 1.
    int end = left + side - 1;
    double w = map.w(end, y) / map.w(left, y);
    float u = (float) (map.x(left, y) - windowLeft);
    float v = (float) (map.y(left, y) - windowTop);
    float du = (float) ((map.x(end, y) - windowLeft) * w - u) / (side - 1);
    float dv = (float) ((map.y(end, y) - windowTop) * w - v) / (side - 1);
    float dw = (float) (w - 1) / (side - 1);
    float step = 0;
    for (int i = 0; i < side; i++, step++) {
      float scale = dw == 0 ? 1 : 1 / (1 + step * dw);
      samples[at + i] =
          spline(window, windowWidth, (u + step * du) * scale, (v + step * dv) * scale);
    }
  }

  /**
   * Whether a map moves the square around (x, y) as a shift and two shears do, near enough. Each
   * row slides by {@code across} from the one before, and then each column by {@code down}. A turn
   * of up to about two degrees is such a map.
   */
  private static boolean isShears(
      double x, double y, double half, Transform map, double across, double down) {
    double u = map.x(x, y);
    double v = map.y(x, y);
    boolean near = Math.abs(across) < MAX_SHEAR && Math.abs(down) < MAX_SHEAR;
    for (int corner = 0; near && corner < 4; corner++) {
      double i = corner % 2 == 0 ? -half : half;
      double j = corner / 2 == 0 ? -half : half;
      double slid = i + across * j;
      double error = map.squaredError(x + i, y + j, u + slid, v + j + down * slid);
      near = error < MAX_MISPLACED * MAX_MISPLACED;
    }
    return near;
  }

  /** Whether the window has the rows for a column of samples from a position on. */
  private boolean holdsColumn(double v, int side) {
    return v > 1 + MAX_MISPLACED && v + side + 1 < windowHeight - MAX_MISPLACED;
  }

  /**
   * Samples a square around a position in the window under two shears. The weights are the same all
   * along each column, and then along each row.
   */
  private float[] sheared(double u, double v, double across, double down, int side) {
    double half = (side - 1) / 2.0;
    columns = columns.length < windowWidth * side ? new float[windowWidth * side] : columns;
    for (int i = 0; i < windowWidth; i++) {
      slide(window, i, windowWidth, v - half + down * (i - u), columns, i * side, side);
    }
    for (int j = 0; j < side; j++) {
      slide(columns, j, side, u - half + across * (j - half), samples, j * side, side);
    }
    return samples;
  }

  /** Samples a line of pixels that are a step apart, at whole steps from a position along it. */
  private static void slide(
      float[] in, int line, int step, double position, float[] out, int to, int count) {
    int whole = (int) position;
    float t = (float) (position - whole);
    float w0 = outer(1 - t);
    float w1 = inner(t);
    float w2 = inner(1 - t);
    float w3 = outer(t);
    int at = line + (whole + 1) * step;
    float a = in[at - 2 * step];
    float b = in[at - step];
    float c = in[at];
    for (int i = to; i < to + count; i++) {
      at += step;
      float d = in[at];
      out[i] = w0 * a + w1 * b + (w2 * c + w3 * d);
      a = b;
      b = c;
      c = d;
    }
  }

  /**
   * Samples a square from a position in the window on, down the columns and then along the rows.
   */
  private float[] shifted(double u, double v, int side) {
    int x = (int) u;
    int y = (int) v;
    filter(
        window, (y - 1) * windowWidth, windowWidth, (float) (v - y), window, 0, side * windowWidth);
    for (int j = 0; j < side; j++) {
      filter(window, j * windowWidth + x - 1, 1, (float) (u - x), samples, j * side, side);
    }
    return samples;
  }

  /** Weights four pixels that are a step apart, for a position t beyond the second, many times. */
  private static void filter(
      float[] in, int from, int step, float t, float[] out, int to, int count) {
    float w0 = outer(1 - t);
    float w1 = inner(t);
    float w2 = inner(1 - t);
    float w3 = outer(t);
    for (int i = 0, at = from; i < count; i++, at++) {
      out[to + i] =
          w0 * in[at] + w1 * in[at + step] + (w2 * in[at + 2 * step] + w3 * in[at + 3 * step]);
    }
  }

  /** As {@link #sample} with the identity, for a square that keeps the {@link #MARGIN}. */
  float[] sampleInPlace(int left, int top, int patchSide) {
    int side = patchSide + 2;
    windowWidth = side + 3;
    reserve(windowWidth * windowWidth, side * side);
    level.read(left - 2, top - 2, windowWidth, windowWidth, window, 0);
    return shifted(1, 1, side);
  }

  private void reserve(int pixels, int count) {
    window = window.length < pixels ? new float[pixels] : window;
    samples = samples.length < count ? new float[count] : samples;
  }

  /** Sets the window to the pixels that sampling a square reads, unless some lie outside. */
  private boolean placeWindow(int squareLeft, int squareTop, int side, Transform map) {
    double left = Double.POSITIVE_INFINITY;
    double top = Double.POSITIVE_INFINITY;
    double right = Double.NEGATIVE_INFINITY;
    double bottom = Double.NEGATIVE_INFINITY;
    for (int corner = 0; corner < 4; corner++) {
      int x = squareLeft + corner % 2 * (side - 1);
      int y = squareTop + corner / 2 * (side - 1);
      if (!(map.areaScale(x, y) > 0)) {
        return false;
      }
      left = Math.min(left, map.x(x, y));
      right = Math.max(right, map.x(x, y));
      top = Math.min(top, map.y(x, y));
      bottom = Math.max(bottom, map.y(x, y));
    }
    // The spline reads one pixel before a position and two after. The rest covers MAX_MISPLACED.
    left = Math.floor(left - 1.05);
    top = Math.floor(top - 1.05);
    right = Math.floor(right + 2.05);
    bottom = Math.floor(bottom + 2.05);
    windowLeft = (int) left;
    windowTop = (int) top;
    windowWidth = (int) (right - left) + 1;
    windowHeight = (int) (bottom - top) + 1;
    return left >= 0 && top >= 0 && right < level.width && bottom < level.height;
  }

  private static float spline(float[] pixels, int pitch, float u, float v) {
    int x = (int) u;
    int y = (int) v;
    float t = u - x;
    float w0 = outer(1 - t);
    float w1 = inner(t);
    float w2 = inner(1 - t);
    float w3 = outer(t);
    int at = (y - 1) * pitch + x - 1;
    t = v - y;
    return outer(1 - t) * row(pixels, at, w0, w1, w2, w3)
        + inner(t) * row(pixels, at + pitch, w0, w1, w2, w3)
        + (inner(1 - t) * row(pixels, at + 2 * pitch, w0, w1, w2, w3)
            + outer(t) * row(pixels, at + 3 * pitch, w0, w1, w2, w3));
  }

  private static float row(float[] pixels, int at, float w0, float w1, float w2, float w3) {
    return w0 * pixels[at] + w1 * pixels[at + 1] + (w2 * pixels[at + 2] + w3 * pixels[at + 3]);
  }

  /** The weight of a pixel at a distance of t. */
  private static float inner(float t) {
    return 4 * SIXTH + t * t * (0.5f * t - 1);
  }

  /** The weight of a pixel at a distance of 2 - t. */
  private static float outer(float t) {
    return SIXTH * t * t * t;
  }
}
