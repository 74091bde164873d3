package kiln.core.math;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import kiln.core.Internal;
import kiln.core.Job;
import org.jtransforms.fft.FloatFFT_1D;

/**
 * A complex image or volume, and its discrete Fourier transform in place. Any thread may make and
 * use its own. Two real images share one transform, as its real and its imaginary part.
 *
 * <p>JTransforms transforms the lines. It starts threads, which would keep Java from ending, for
 * several axes at once, for long lines whose length is a power of two, and for lengths with large
 * prime factors. So it gets one line at a time, of none of those lengths, and its settings stay as
 * other plugins expect them.
 */
@Internal
public final class Fourier {
  private static final int TASK_SAMPLES = 1 << 14;

  /** The longest power of two that JTransforms transforms on the calling thread. */
  private static final int LONGEST_POWER_OF_TWO = 2048;

  /** The tables of each length. A transform only reads them. */
  private static final Map<Integer, FloatFFT_1D> PLANS = new ConcurrentHashMap<>();

  public final int width;
  public final int height;
  public final int depth;
  public final float[] real;
  public final float[] imaginary;

  /** An image of zeros with at least the given size. */
  public Fourier(int minWidth, int minHeight) {
    this(minWidth, minHeight, 1);
  }

  /** A volume of zeros with at least the given size. */
  public Fourier(int minWidth, int minHeight, int minDepth) {
    width = length(minWidth);
    height = length(minHeight);
    depth = length(minDepth);
    real = new float[Math.toIntExact((long) width * height * depth)];
    imaginary = new float[real.length];
  }

  /** The side that an image gets: the next length whose only factors are 2, 3 and 5. */
  private static int length(int least) {
    for (int length = Math.max(1, least); ; length++) {
      int rest = length >> Integer.numberOfTrailingZeros(length);
      boolean threaded = rest == 1 && length > LONGEST_POWER_OF_TWO;
      while (rest % 3 == 0 || rest % 5 == 0) {
        rest /= rest % 3 == 0 ? 3 : 5;
      }
      if (rest == 1 && !threaded) {
        return length;
      }
    }
  }

  /** The index of a position in the first plane, which wraps around. */
  public int index(int x, int y) {
    return Math.floorMod(y, height) * width + Math.floorMod(x, width);
  }

  /** The index of a position, which wraps around. */
  public int index(int x, int y, int z) {
    return Math.floorMod(z, depth) * width * height + index(x, y);
  }

  /**
   * The forward transform, with exp(-2 pi i k x / n) and no scaling. Done twice, it mirrors the
   * image and multiplies it by its number of samples.
   */
  public void transform(Job job) {
    transformLines(width, 1, job);
    transformLines(height, width, job);
    transformLines(depth, width * height, job);
  }

  /**
   * Turns the spectrum of the real images {@code a + i b} into a's times the conjugate of b's. One
   * more {@link #transform} then leaves the sum of {@code a(x) b(x + s)}, times the number of
   * samples, at each shift s of {@link #real}.
   */
  public void crossPower() {
    for (int row = 0; row < height * depth; row++) {
      int mirrorRow = index(0, -(row % height), -(row / height));
      for (int x = 0, k = row * width; x < width; x++, k++) {
        int mirror = x == 0 ? mirrorRow : mirrorRow + width - x;
        if (k <= mirror) {
          float aRe = (real[k] + real[mirror]) / 2;
          float aIm = (imaginary[k] - imaginary[mirror]) / 2;
          float bRe = (imaginary[k] + imaginary[mirror]) / 2;
          float bIm = (real[mirror] - real[k]) / 2;
          real[k] = aRe * bRe + aIm * bIm;
          imaginary[k] = aIm * bRe - aRe * bIm;
          real[mirror] = real[k];
          imaginary[mirror] = -imaginary[k];
        }
      }
    }
  }

  private void transformLines(int length, int stride, Job job) {
    if (length == 1) {
      return;
    }
    FloatFFT_1D plan = PLANS.computeIfAbsent(length, FloatFFT_1D::new);
    job.forRanges(
        real.length / length,
        Math.max(1, TASK_SAMPLES / length),
        () -> {
          float[] pairs = new float[2 * length];
          return (first, count) -> {
            for (int line = (int) first; line < first + count; line++) {
              transformLine(plan, pairs, line / stride * stride * length + line % stride, stride);
            }
          };
        });
  }

  private void transformLine(FloatFFT_1D plan, float[] pairs, int start, int stride) {
    for (int i = 0, at = start; i < pairs.length; i += 2, at += stride) {
      pairs[i] = real[at];
      pairs[i + 1] = imaginary[at];
    }
    plan.complexForward(pairs);
    for (int i = 0, at = start; i < pairs.length; i += 2, at += stride) {
      real[at] = pairs[i];
      imaginary[at] = pairs[i + 1];
    }
  }
}
