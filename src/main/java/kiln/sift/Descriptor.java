package kiln.sift;

import static kiln.sift.Keypoints.DESCRIPTOR_LENGTH;

import java.util.Arrays;

/** One thread's 4 x 4 x 8 histogram of gradients in a keypoint's own frame. */
final class Descriptor {
  private static final int CELLS = 4;
  private static final int DIRECTIONS = 8;

  /** A cell's side, in units of the keypoint's sigma. */
  private static final float CELL = 3;

  /** Samples vote up to this many cells from the centre, along each of the keypoint's axes. */
  private static final float HALF = 0.5f * (CELLS + 1);

  /** The histogram has two spare cells all round, so that votes need no bounds. */
  private static final int SPARE = 2;

  private static final int SIDE = CELLS + 2 * SPARE;

  /** A cell holds two turns of directions, so that votes need not wrap. */
  private static final int SLOTS = 2 * DIRECTIONS + 2;

  /** Adding this and taking it away rounds a float to a whole number. */
  private static final float ROUNDER = 0x1.8p23f;

  private static final float CLIP = 0.2f;
  private static final float LENGTH = 512;

  private final Gradients gradients;
  private final float[] histogram = new float[SIDE * SIDE * SLOTS];
  private final float[] values = new float[DESCRIPTOR_LENGTH];
  private final float[] across = new float[Gradients.BATCH];
  private final float[] down = new float[Gradients.BATCH];
  private final float[] bins = new float[Gradients.BATCH];

  // The keypoint's axis in cells per sample, and its angle in turns.
  private float cos;
  private float sin;
  private float start;

  Descriptor(Gradients gradients) {
    this.gradients = gradients;
  }

  /** How many samples the patch of a keypoint can reach from its sample, at any angle. */
  static int radius(float sigma) {
    return (int) (1.4143f * HALF * CELL * sigma) + 2;
  }

  void gather(Extremum extremum, float[][] level, float angle) {
    float cell = CELL * extremum.sigma;
    gradients.around(extremum, level, radius(extremum.sigma), 0.5f * CELLS * cell, this::vote);
    cos = (float) Math.cos(Math.toRadians(angle)) / cell;
    sin = (float) Math.sin(Math.toRadians(angle)) / cell;
    start = angle / 360;
    Arrays.fill(histogram, 0);
    double perU = 1 / Math.copySign(Math.max(Math.abs(cos), 1e-12), cos);
    double perV = 1 / Math.copySign(Math.max(Math.abs(sin), 1e-12), -sin);
    for (int y = gradients.top(); y <= gradients.bottom(); y++) {
      // Where the row crosses each of the keypoint's axes. It votes within HALF of both.
      double u = extremum.offsetX - sin * (y - extremum.offsetY) * perU;
      double v = extremum.offsetX - cos * (y - extremum.offsetY) * perV;
      double from = Math.max(u - HALF * Math.abs(perU), v - HALF * Math.abs(perV));
      double to = Math.min(u + HALF * Math.abs(perU), v + HALF * Math.abs(perV));
      int left = Math.max(gradients.left(), (int) Math.ceil(from));
      int right = Math.min(gradients.right(), (int) Math.floor(to));
      if (left <= right) {
        gradients.add(y, left, right);
      }
    }
    gradients.flush();
  }

  /** Clips the histogram as Lowe does, and writes the square roots of its shares as bytes. */
  void write(byte[] out, int at) {
    Arrays.fill(values, 0);
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
      int first = ((cell / CELLS + SPARE) * SIDE + cell % CELLS + SPARE) * SLOTS;
      for (int slot = 0; slot < SLOTS; slot++) {
        values[cell * DIRECTIONS + slot % DIRECTIONS] += histogram[first + slot];
      }
    }
    double squares = 0;
    for (float value : values) {
      squares += (double) value * value;
    }
    float clip = CLIP * (float) Math.sqrt(squares);
    float sum = Float.MIN_NORMAL;
    for (float value : values) {
      sum += Math.min(value, clip);
    }
    for (int i = 0; i < values.length; i++) {
      float root = (float) Math.sqrt(Math.min(values[i], clip) / sum);
      out[at + i] = (byte) Math.min(255, (int) (LENGTH * root + 0.5f));
    }
  }

  /** Shares each weight between the two nearest bins along each of the three axes. */
  private void vote(int count) {
    float[] turns = gradients.turns;
    float[] weights = gradients.weights;
    project(cos, sin, across, count);
    project(-sin, cos, down, count);
    float turned = 1 - start;
    for (int i = 0; i < count; i++) {
      turns[i] = (turns[i] + turned) * DIRECTIONS;
    }
    Arrays.fill(bins, 0, count, 0);
    split(turns, 1, count);
    split(across, SLOTS, count);
    split(down, SIDE * SLOTS, count);
    for (int i = 0; i < count; i++) {
      int bin = (int) bins[i];
      float lower = weights[i] * down[i];
      float upper = weights[i] - lower;
      float upperRight = upper * across[i];
      float lowerRight = lower * across[i];
      float turn = turns[i];
      add(bin, upper - upperRight, turn);
      add(bin + SLOTS, upperRight, turn);
      add(bin + SIDE * SLOTS, lower - lowerRight, turn);
      add(bin + (SIDE + 1) * SLOTS, lowerRight, turn);
    }
  }

  /** The batch's coordinates along an axis, on which the histogram's cell n is centred on n. */
  private void project(float x, float y, float[] into, int count) {
    float[] dx = gradients.dx;
    float[] dy = gradients.dy;
    for (int i = 0; i < count; i++) {
      into[i] = x * dx[i] + y * dy[i] + 0.5f * (SIDE - 1);
    }
  }

  /** Moves the whole parts of coordinates into {@link #bins}, and leaves fractions from 0 to 1. */
  private void split(float[] coordinates, float stride, int count) {
    for (int i = 0; i < count; i++) {
      bins[i] += stride * whole(coordinates[i]);
    }
    for (int i = 0; i < count; i++) {
      coordinates[i] -= whole(coordinates[i]);
    }
  }

  /** Rounds down, but a whole number may go to the one below. */
  private static float whole(float value) {
    return value - 0.5f + ROUNDER - ROUNDER;
  }

  private void add(int bin, float weight, float turn) {
    float share = weight * turn;
    histogram[bin] += weight - share;
    histogram[bin + 1] += share;
  }
}
