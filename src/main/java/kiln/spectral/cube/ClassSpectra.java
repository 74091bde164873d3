package kiln.spectral.cube;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Scratch;
import kiln.spectral.Cube;

/**
 * The statistics of one class's pixels, band by band. A sample that is not finite, or is the cube's
 * ignore value, is left out of its band. The result does not depend on the number of threads.
 */
@Internal
public final class ClassSpectra {
  private long pixels;
  private final long[] count;

  /** Sums are of the differences from a band's first sample, which keeps a small spread exact. */
  private final double[] origin;

  private final double[] sum;
  private final double[] squares;
  private final double[] min;
  private final double[] max;

  private ClassSpectra(int bands) {
    count = new long[bands];
    origin = new double[bands];
    sum = new double[bands];
    squares = new double[bands];
    min = new double[bands];
    max = new double[bands];
    Arrays.fill(min, Double.POSITIVE_INFINITY);
    Arrays.fill(max, Double.NEGATIVE_INFINITY);
  }

  /**
   * Measures each class but 0. Lines that have no labelled pixel are not read.
   *
   * @param classes an INT32 plane of the cube's width and height
   */
  public static SortedMap<Integer, ClassSpectra> measure(Cube cube, BlockSource classes, Job job) {
    SortedMap<Integer, ClassSpectra> all = new TreeMap<>();
    long parts = CubePart.count(cube);
    Scratch[] scratch = new Scratch[CubePart.threads(cube, 1, 0, job)];
    Arrays.setAll(scratch, i -> new Scratch());
    // Each round measures a part on every thread, and merges them in order, whichever ends first.
    for (long done = 0; done < parts; done += scratch.length) {
      long first = done;
      int size = (int) Math.min(scratch.length, parts - first);
      List<SortedMap<Integer, ClassSpectra>> round =
          new ArrayList<>(Collections.nCopies(size, null));
      job.part(first / (double) parts, (first + size) / (double) parts)
          .forEach(
              size,
              i ->
                  round.set(
                      (int) i,
                      measure(cube, new CubePart(cube, first + i), classes, scratch[(int) i])));
      round.forEach(
          part -> part.forEach((value, own) -> all.merge(value, own, ClassSpectra::merge)));
    }
    return all;
  }

  public long count(int band) {
    return count[band];
  }

  /** The number of samples that were left out, in all bands. */
  public long missing() {
    return pixels * count.length - Arrays.stream(count).sum();
  }

  /** NaN if the band has no sample, as for the other figures. */
  public double mean(int band) {
    return origin[band] + sum[band] / count[band];
  }

  /** The sample standard deviation, which is 0 for one sample, as in ImageJ. */
  public double deviation(int band) {
    double spread = Math.max(0, squares[band] - sum[band] * sum[band] / count[band]);
    return Math.sqrt(spread / Math.max(1, count[band] - 1));
  }

  public double min(int band) {
    return count[band] > 0 ? min[band] : Double.NaN;
  }

  public double max(int band) {
    return count[band] > 0 ? max[band] : Double.NaN;
  }

  private static SortedMap<Integer, ClassSpectra> measure(
      Cube cube, CubePart part, BlockSource classes, Scratch scratch) {
    SortedMap<Integer, ClassSpectra> found = new TreeMap<>();
    Block labels = new Scratch().read(classes, part.area());
    SampleLayout layout = part.layout(cube.interleave());
    Block samples = null;
    for (int pixel = 0; pixel < labels.length(); pixel++) {
      int value = labels.ints()[labels.offset() + pixel];
      if (value != 0) {
        samples = samples != null ? samples : part.read(scratch);
        int at = layout.index(pixel % layout.width, pixel / layout.width, 0);
        found
            .computeIfAbsent(value, v -> new ClassSpectra(cube.bands()))
            .add(samples, at, (int) layout.bandStride, cube.ignoreValue());
      }
    }
    return found;
  }

  private void add(Block samples, int at, int step, double ignored) {
    pixels++;
    for (int band = 0; band < count.length; band++) {
      double value = samples.get(at + band * step);
      if (Double.isFinite(value) && value != ignored) {
        if (count[band]++ == 0) {
          origin[band] = value;
        }
        double difference = value - origin[band];
        sum[band] += difference;
        squares[band] += difference * difference;
        min[band] = value < min[band] ? value : min[band];
        max[band] = value > max[band] ? value : max[band];
      }
    }
  }

  /** Adds the pixels of another part of the class, and returns this. */
  public ClassSpectra merge(ClassSpectra other) {
    pixels += other.pixels;
    for (int band = 0; band < count.length; band++) {
      if (count[band] == 0) {
        origin[band] = other.origin[band];
      }
      double shift = other.origin[band] - origin[band];
      squares[band] +=
          other.squares[band] + shift * (2 * other.sum[band] + other.count[band] * shift);
      sum[band] += other.sum[band] + other.count[band] * shift;
      count[band] += other.count[band];
      min[band] = Math.min(min[band], other.min[band]);
      max[band] = Math.max(max[band], other.max[band]);
    }
    return this;
  }
}
