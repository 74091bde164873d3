package kiln.register.refine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.math.Fourier;
import kiln.register.Transform;

/**
 * Finds the likeliest shifts between two levels of one size, to a whole pixel and up to half that
 * size.
 *
 * <p>The method is from C. D. Kuglin and D. C. Hines, "The phase correlation image alignment
 * method", IEEE Conference on Cybernetics and Society, 1975. Here the spectrum is whitened only
 * partly.
 */
@Internal
public final class PhaseCorrelation {
  private static final int MAX_PEAKS = 6;

  private static final int MAX_REPEATS = 6;

  /**
   * A level repeats under a shift if its gradients' autocorrelation there is this fraction of its
   * peak.
   */
  private static final double MIN_REPEAT = 0.4;

  /** A peak of the odd part counts from this many times its root mean square. */
  private static final double SIGNIFICANT = 5;

  /** A peak counts if it reaches this fraction of the highest. */
  private static final double MIN_PEAK = 0.25;

  /** The same for {@link #layerShifts}. */
  private static final double MIN_LAYER_PEAK = 0.1;

  private static final int MAX_LAYERS = 4;

  /** The fraction of each side over which the image fades out at either end. */
  private static final double FADE = 0.125;

  /**
   * Up to this bin, lone bright pixels are removed. They are the camera's, and suggest no shift.
   */
  private static final int MAX_HOT_BIN = 2;

  private PhaseCorrelation() {}

  /** Shifts from the moving plane to the reference, the likeliest first. A flat plane has none. */
  public static List<Transform> shifts(Level moving, Level reference, Job job) {
    Fourier image = crossPower(moving, reference, job);
    whiten(image, 4 * meanMagnitude(image));
    image.transform(job);
    return shiftsAt(peaks(image, MIN_PEAK * highest(image), MAX_PEAKS), image, moving.bin);
  }

  /**
   * The highest few peaks between two levels of {@link Raster#evenDetail}, to a fraction of a
   * pixel. Whatever moves in another way than the rest is likely to be among them.
   */
  static List<Transform> layerShifts(Level moving, Level reference, Job job) {
    Fourier image = crossPower(moving, reference, job);
    whiten(image, 4 * meanMagnitude(image));
    image.transform(job);
    List<Transform> shifts = new ArrayList<>();
    for (int peak : peaks(image, MIN_LAYER_PEAK * highest(image), MAX_LAYERS)) {
      int x = signed(peak % image.width, image.width);
      int y = signed(peak / image.width, image.height);
      shifts.add(
          Transform.translation(
              moving.bin * (x + fraction(image, x, y, 1, 0)),
              moving.bin * (y + fraction(image, x, y, 0, 1))));
    }
    return shifts;
  }

  /** How far along a step the top of the parabola through a peak and its two neighbours lies. */
  private static double fraction(Fourier image, int x, int y, int stepX, int stepY) {
    double before = image.real[image.index(x - stepX, y - stepY)];
    double after = image.real[image.index(x + stepX, y + stepY)];
    double bend = 2 * image.real[image.index(x, y)] - before - after;
    return bend > 0 ? (after - before) / (2 * bend) : 0;
  }

  /** As {@link #shifts}, but a strong pattern counts no more than faint detail on top of it. */
  public static List<Transform> faintShifts(Level moving, Level reference, Job job) {
    Fourier image = crossPower(moving, reference, job);
    whiten(image, 4 * typicalMagnitude(image));
    image.transform(job);
    return shiftsAt(peaks(image, MIN_PEAK * highest(image), MAX_PEAKS), image, moving.bin);
  }

  /**
   * The likeliest shift of what moves, if anything does. Whatever stays in place correlates equally
   * under a shift and its opposite, so the odd part of the correlation is free of it.
   */
  public static List<Transform> movingShifts(Level moving, Level reference, Job job) {
    Fourier image = crossPower(moving, reference, job);
    whiten(image, meanMagnitude(image));
    Arrays.fill(image.real, 0);
    image.transform(job);
    double squares = 0;
    for (float height : image.real) {
      squares += (double) height * height;
    }
    double least = SIGNIFICANT * Math.sqrt(squares / image.real.length);
    return shiftsAt(peaks(image, least, 1), image, moving.bin);
  }

  /** The shortest shifts under which a level's detail resembles itself, as that of a grid does. */
  public static List<Transform> repeats(Level level, Job job) {
    Level middle = level.bin > 1 ? trimmed(level) : level;
    Fourier image = crossPower(middle, middle, job);
    double[] across = squaredSines(image.width);
    double[] down = squaredSines(image.height);
    for (int y = 0; y < image.height; y++) {
      toGradient(image.real, y * image.width, across, down[y]);
    }
    image.transform(job);
    List<Integer> peaks = peaks(image, MIN_REPEAT * image.real[0], MAX_REPEATS + 1);
    peaks.remove(Integer.valueOf(0));
    return shiftsAt(peaks, image, level.bin);
  }

  private static double[] squaredSines(int length) {
    double[] squares = new double[length];
    Arrays.setAll(squares, k -> Math.pow(Math.sin(Math.PI * k / length), 2));
    return squares;
  }

  /** Turns a row of a power spectrum into that of a gradient that is smoothed against noise. */
  private static void toGradient(float[] power, int at, double[] across, double y) {
    for (int x = 0; x < across.length; x++) {
      double smoothing = (1 - across[x]) * (1 - y);
      smoothing *= smoothing;
      power[at + x] *= (float) ((across[x] + y) * smoothing * smoothing);
    }
  }

  private static List<Transform> shiftsAt(List<Integer> peaks, Fourier image, int bin) {
    return peaks.stream()
        .map(
            peak ->
                Transform.translation(
                    bin * signed(peak % image.width, image.width),
                    bin * signed(peak / image.width, image.height)))
        .collect(Collectors.toList());
  }

  /** Writes a level with zero mean, unit variance and faded edges, unless it is flat. */
  private static boolean place(Level level, float[] into, int pitch) {
    float[] pixels = level.bin <= MAX_HOT_BIN ? withoutSpikes(level) : level.readAll();
    int width = level.width;
    double[] sums = new double[3];
    for (int y = 0; y < level.height; y++) {
      addMoments(pixels, y * width, width, 0, sums);
    }
    double mean = sums[1] / sums[0];
    Arrays.fill(sums, 0);
    for (int y = 0; y < level.height; y++) {
      addMoments(pixels, y * width, width, mean, sums);
    }
    double[] fades = new double[width];
    Arrays.setAll(fades, x -> fade(x, width) * Math.sqrt(sums[0] / sums[2]));
    for (int y = 0; y < level.height; y++) {
      placeRow(pixels, y * width, mean, fades, fade(y, level.height), into, y * pitch);
    }
    return sums[2] > 0;
  }

  /** Adds to the count, the sum and the sum of squares of the finite pixels, less an origin. */
  private static void addMoments(
      float[] pixels, int from, int count, double origin, double[] sums) {
    int finite = 0;
    double sum = 0;
    double squares = 0;
    for (int i = from; i < from + count; i++) {
      double value = pixels[i] - origin;
      if (value - value == 0) {
        finite++;
        sum += value;
        squares += value * value;
      }
    }
    sums[0] += finite;
    sums[1] += sum;
    sums[2] += squares;
  }

  private static void placeRow(
      float[] pixels, int from, double mean, double[] fades, double fade, float[] into, int to) {
    for (int x = 0; x < fades.length; x++) {
      double value = pixels[from + x] - mean;
      into[to + x] = value - value == 0 ? (float) (value * fade * fades[x]) : 0;
    }
  }

  /** The pixels, each limited to the brightest of its four neighbours. */
  private static float[] withoutSpikes(Level level) {
    float[] pixels = level.readAll();
    float[] limited = pixels.clone();
    for (int i = level.width; i < pixels.length - level.width; i++) {
      float beside = Math.max(pixels[i - 1], pixels[i + 1]);
      float limit = Math.max(beside, Math.max(pixels[i - level.width], pixels[i + level.width]));
      limited[i] = pixels[i] > limit ? limit : pixels[i];
    }
    return limited;
  }

  private static double fade(int position, int size) {
    double t = Math.min(1, (Math.min(position, size - 1 - position) + 0.5) / (FADE * size));
    return t * t * (3 - 2 * t);
  }

  /** The levels' cross-power spectrum, which is 0 if either is flat. */
  private static Fourier crossPower(Level moving, Level reference, Job job) {
    // One FFT serves both levels, as its real and its imaginary part.
    Fourier image = new Fourier(powerOfTwo(moving.width), powerOfTwo(moving.height));
    if (!place(moving, image.real, image.width)
        || !place(reference, image.imaginary, image.width)) {
      return new Fourier(1, 1);
    }
    image.transform(job);
    image.crossPower();
    return image;
  }

  /** A level without the rim by which a side just exceeds a power of two, and doubles the work. */
  static Level trimmed(Level level) {
    return level.middle(trim(level.width), trim(level.height));
  }

  private static int trim(int side) {
    int shorter = Integer.highestOneBit(side);
    return side - shorter <= FADE * side ? shorter : side;
  }

  private static int powerOfTwo(int least) {
    return Integer.highestOneBit(2 * least - 1);
  }

  /** Scales magnitudes far above {@code weak} to about 1. Those below, mostly noise, stay small. */
  private static void whiten(Fourier image, double weak) {
    for (int k = 0; k < image.real.length; k++) {
      float scale = (float) (1 / (magnitude(image, k) + weak));
      image.real[k] *= scale;
      image.imaginary[k] *= scale;
    }
  }

  private static double meanMagnitude(Fourier image) {
    double mean = 0;
    for (int k = 0; k < image.real.length; k++) {
      mean += magnitude(image, k);
    }
    return mean / image.real.length;
  }

  /**
   * The median magnitude, which is the noise's. Without noise it is a small fraction of the mean.
   */
  private static double typicalMagnitude(Fourier image) {
    Raster spectrum = new Raster(image.width, image.height, image.real);
    return Math.max(spectrum.map(k -> magnitude(image, k)).median(), 1e-4 * meanMagnitude(image));
  }

  private static double magnitude(Fourier image, int k) {
    double real = image.real[k];
    double imaginary = image.imaginary[k];
    return Math.sqrt(real * real + imaginary * imaginary);
  }

  private static float highest(Fourier image) {
    float highest = 0;
    for (float height : image.real) {
      highest = height > highest ? height : highest;
    }
    return highest;
  }

  /** The indices of the highest maxima of 5 x 5 pixels that exceed a height, the highest first. */
  private static List<Integer> peaks(Fourier image, double least, int most) {
    float[] heights = image.real;
    List<Integer> peaks = new ArrayList<>();
    for (int k = 0; k < heights.length; k++) {
      if (heights[k] > least && isPeak(image, k)) {
        peaks.add(k);
      }
    }
    peaks.sort((a, b) -> Float.compare(heights[b], heights[a]));
    return peaks.subList(0, Math.min(most, peaks.size()));
  }

  private static boolean isPeak(Fourier image, int k) {
    boolean peak = true;
    for (int n = 0; peak && n < 25; n++) {
      int x = k % image.width + n % 5 - 2;
      peak = image.real[k] >= image.real[image.index(x, k / image.width + n / 5 - 2)];
    }
    return peak;
  }

  private static int signed(int position, int size) {
    return position > size / 2 ? position - size : position;
  }
}
