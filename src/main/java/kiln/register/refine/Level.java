package kiln.register.refine;

import java.util.Arrays;
import kiln.core.Block;
import kiln.core.Conversions;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.register.Transform;

/**
 * A grey plane at one resolution. Each of its pixels is the mean of a square of the plane's pixels.
 */
@Internal
public final class Level {
  /** The plane's pixels that one task of {@link #stored} reads. */
  private static final int TASK_PIXELS = 1 << 16;

  /** The sum of this many rows and columns of 16-bit samples fits an int. */
  private static final int MAX_INTEGER_FACTOR = 128;

  public final int width;
  public final int height;

  /** The side of a pixel, in pixels of the plane. */
  public final int bin;

  private final Block samples;
  private final int pitch;

  /**
   * The side of a pixel, in stored samples. Above 1, samples are averaged each time they are read.
   */
  private final int factor;

  /** A plane at full resolution. */
  public Level(Block samples, int width, int height) {
    this(samples, width, width, height, 1, 1);
  }

  /**
   * A level that is already binned: each sample is the mean of {@code bin} x {@code bin} pixels.
   */
  Level(Block samples, int width, int height, int bin) {
    this(samples, width, width, height, bin, 1);
  }

  private Level(Block samples, int pitch, int width, int height, int bin, int factor) {
    this.samples = samples;
    this.pitch = pitch;
    this.width = width;
    this.height = height;
    this.bin = bin;
    this.factor = factor;
  }

  /** A view that is binned by a further factor. Incomplete pixels at the edges are left out. */
  public Level coarser(int times) {
    return new Level(samples, pitch, width / times, height / times, bin * times, factor * times);
  }

  /** This level with its pixels computed now and kept, for quick reading. */
  Level stored(Job job) {
    if (factor == 1) {
      return this;
    }
    float[] all = new float[width * height];
    job.forRanges(
        height,
        (int) Math.max(1, TASK_PIXELS / ((long) width * factor * factor)),
        () -> (y, rows) -> read(0, (int) y, width, rows, all, (int) y * width));
    return new Level(Block.wrap(PixelType.FLOAT32, all), width, width, height, bin, 1);
  }

  /** The map from this level's coordinates to the plane's. */
  public Transform toPlane() {
    return Transform.similarity(bin, 0, (bin - 1) / 2.0, (bin - 1) / 2.0);
  }

  /** The inverse of a transform of the plane, in this level's coordinates. */
  public Transform inverseOf(Transform transform) {
    return toPlane().then(transform.inverse()).then(toPlane().inverse());
  }

  /** A copy of the central square with at most this side. */
  public Level middle(int side) {
    return middle(Math.min(side, width), Math.min(side, height));
  }

  /** A copy of a central rectangle. */
  Level middle(int columns, int rows) {
    float[] pixels = new float[columns * rows];
    read((width - columns) / 2, (height - rows) / 2, columns, rows, pixels, 0);
    return new Level(Block.wrap(PixelType.FLOAT32, pixels), columns, rows, bin);
  }

  /** The largest distance between where two transforms put a corner pixel of this level. */
  public double cornerDistance(Transform one, Transform other) {
    double distance = 0;
    for (int corner = 0; corner < 4; corner++) {
      int x = corner % 2 * (width - 1);
      int y = corner / 2 * (height - 1);
      distance = Math.max(distance, one.distance(other, x, y));
    }
    return distance;
  }

  /** The distance between where two transforms put the centre of this level. */
  public double centreDistance(Transform one, Transform other) {
    return one.distance(other, width / 2.0, height / 2.0);
  }

  float[] readAll() {
    float[] all = new float[width * height];
    read(0, 0, width, height, all, 0);
    return all;
  }

  /** Writes a rectangle within the level to an array, row by row from index {@code at}. */
  public void read(int left, int top, int columns, int rows, float[] into, int at) {
    if (factor > 1) {
      readBinned(left, top, columns, rows, into, at);
      return;
    }
    for (int y = 0; y < rows; y++) {
      Block row = samples.slice((top + y) * pitch + left, columns);
      Conversions.toFloats(row, into, at + y * columns);
    }
  }

  private void readBinned(int left, int top, int columns, int rows, float[] into, int at) {
    if (samples.type() == PixelType.UINT16
        && factor <= MAX_INTEGER_FACTOR
        && Integer.bitCount(factor) == 1) {
      int[] sums = new int[columns];
      for (int y = 0; y < rows; y++) {
        int first = samples.offset() + (top + y) * factor * pitch + left * factor;
        for (int line = 0; line < factor; line += 2) {
          if (factor == 2) {
            addTwoByTwo(samples.shorts(), first, sums);
          } else {
            addFourByTwo(samples.shorts(), first + line * pitch, sums);
          }
        }
        average(sums, into, at + y * columns);
      }
      return;
    }
    float[] row = new float[columns * factor];
    float[] sums = new float[row.length];
    for (int y = 0; y < rows; y++) {
      Arrays.fill(sums, 0);
      for (int line = (top + y) * factor; line < (top + y + 1) * factor; line++) {
        Conversions.toFloats(samples.slice(line * pitch + left * factor, row.length), row, 0);
        add(row, sums);
      }
      average(sums, into, at + y * columns);
    }
  }

  /** Adds squares of four 16-bit samples to the sums of the pixels that they make up. */
  private void addTwoByTwo(short[] values, int first, int[] sums) {
    int below = first + pitch;
    for (int x = 0; x < sums.length; x++) {
      sums[x] += pair(values, first + 2 * x) + pair(values, below + 2 * x);
    }
  }

  /** Adds two rows of 16-bit samples, four columns at a time, to the sums of larger pixels. */
  private void addFourByTwo(short[] values, int first, int[] sums) {
    int bits = Integer.numberOfTrailingZeros(factor) - 2;
    int below = first + pitch;
    for (int n = 0, count = sums.length << bits; n < count; n++) {
      int upper = pair(values, first + 4 * n) + pair(values, first + 4 * n + 2);
      sums[n >> bits] += upper + pair(values, below + 4 * n) + pair(values, below + 4 * n + 2);
    }
  }

  private static int pair(short[] values, int at) {
    return (char) values[at] + (char) values[at + 1];
  }

  /** Turns sums into a row of pixels, and clears them. */
  private void average(int[] sums, float[] into, int at) {
    float share = 1f / factor / factor;
    for (int x = 0; x < sums.length; x++) {
      into[at + x] = sums[x] * share;
      sums[x] = 0;
    }
  }

  private static void add(float[] row, float[] sums) {
    for (int i = 0; i < row.length; i++) {
      sums[i] += row[i];
    }
  }

  /** Turns the sums down each column of samples into a row of pixels. */
  private void average(float[] sums, float[] into, int at) {
    float share = 1f / factor / factor;
    if (factor == 2) {
      for (int x = 0; x < sums.length / 2; x++) {
        into[at + x] = (sums[2 * x] + sums[2 * x + 1]) * share;
      }
      return;
    }
    for (int i = 0; i < sums.length; ) {
      float sum = 0;
      for (int end = i + factor; i < end; i++) {
        sum += sums[i];
      }
      into[at++] = sum * share;
    }
  }
}
