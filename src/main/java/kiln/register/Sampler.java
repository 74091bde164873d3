package kiln.register;

/**
 * Resamples small boxes of a level through a cubic B-spline, for one thread. The spline smooths
 * instead of interpolating, by nearly the same amount at every fraction of a pixel, so it does not
 * pull an estimate towards whole or half pixels.
 */
final class Sampler {
  /** How far a box must be from the level's edge to be sampled where it is. */
  static final int MARGIN = 4;

  /** A box is not sampled if the transform spreads it over this many times its area. */
  private static final int MAX_SPREAD = 64;

  private static final float SIXTH = 1f / 6;

  private final Level level;
  private float[] window = new float[0];
  private float[] samples = new float[0];

  Sampler(Level level) {
    this.level = level;
  }

  /**
   * The level at the images of a square box's pixels and of a rim of one pixel around them, row by
   * row. It is null if they are not all inside the level, and valid until the next call.
   */
  float[] sample(Box box, Transform map) {
    Box rimmed = new Box(box.x - 1, box.y - 1, box.width + 2, box.height + 2);
    Box read = footprint(rimmed, map);
    if (read.area() == 0 || read.area() > MAX_SPREAD * rimmed.area()) {
      return null;
    }
    reserve((int) read.area(), (int) rimmed.area());
    level.read(read, window, 0);
    int side = rimmed.width;
    for (int j = 0; j < side; j++) {
      // Homogeneous coordinates run linearly along a row. The last is 1 at its start.
      int y = rimmed.y + j;
      int end = rimmed.cornerX(1);
      double w = map.w(end, y) / map.w(rimmed.x, y);
      float u = (float) (map.x(rimmed.x, y) - read.x);
      float v = (float) (map.y(rimmed.x, y) - read.y);
      float du = (float) ((map.x(end, y) - read.x) * w - u) / (side - 1);
      float dv = (float) ((map.y(end, y) - read.y) * w - v) / (side - 1);
      float dw = (float) (w - 1) / (side - 1);
      float step = 0;
      for (int i = 0; i < side; i++, step++) {
        float scale = dw == 0 ? 1 : 1 / (1 + step * dw);
        samples[j * side + i] =
            spline(window, read.width, (u + step * du) * scale, (v + step * dv) * scale);
      }
    }
    return samples;
  }

  /** As {@link #sample} with the identity, for a box that keeps the {@link #MARGIN}. */
  float[] sampleInPlace(Box box) {
    int side = box.width + 2;
    int pitch = side + 2;
    reserve(pitch * pitch, side * side);
    level.read(new Box(box.x - 2, box.y - 2, pitch, pitch), window, 0);
    for (int i = 0; i < side * pitch; i++) {
      window[i] = onPixel(window, i, pitch);
    }
    for (int j = 0; j < side; j++) {
      for (int i = 0; i < side; i++) {
        samples[j * side + i] = onPixel(window, j * pitch + i, 1);
      }
    }
    return samples;
  }

  private void reserve(int pixels, int count) {
    window = window.length < pixels ? new float[pixels] : window;
    samples = samples.length < count ? new float[count] : samples;
  }

  /** The spline on the middle one of three pixels. */
  private static float onPixel(float[] pixels, int first, int step) {
    return SIXTH * (pixels[first] + 4 * pixels[first + step] + pixels[first + 2 * step]);
  }

  /** The pixels that sampling a box reads, or none if some lie outside. */
  private Box footprint(Box box, Transform map) {
    double left = Double.POSITIVE_INFINITY;
    double top = Double.POSITIVE_INFINITY;
    double right = Double.NEGATIVE_INFINITY;
    double bottom = Double.NEGATIVE_INFINITY;
    for (int corner = 0; corner < 4; corner++) {
      int x = box.cornerX(corner);
      int y = box.cornerY(corner);
      if (!(map.areaScale(x, y) > 0)) {
        return Box.EMPTY;
      }
      left = Math.min(left, map.x(x, y));
      right = Math.max(right, map.x(x, y));
      top = Math.min(top, map.y(x, y));
      bottom = Math.max(bottom, map.y(x, y));
    }
    // The spline reads one pixel before a position and two after. The rest covers float rounding.
    left = Math.floor(left - 1.01);
    top = Math.floor(top - 1.01);
    right = Math.floor(right + 2.01);
    bottom = Math.floor(bottom + 2.01);
    return left >= 0 && top >= 0 && right < level.width && bottom < level.height
        ? new Box((int) left, (int) top, (int) (right - left) + 1, (int) (bottom - top) + 1)
        : Box.EMPTY;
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
