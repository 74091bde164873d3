package kiln.spectral;

import java.util.Arrays;
import java.util.Optional;
import kiln.core.Conversions;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Scratch;

/** One reference cube, averaged over its lines. */
final class LineMeans {
  /** The most samples that one thread averages at a time. */
  private static final int STRETCH = 1 << 13;

  private final String name;
  private final int columns;
  private final int bands;
  private final double[] wavelengths;
  private final double scaleFactor;

  /** By band, then by column. */
  private final double[][] means;

  LineMeans(String name, Cube cube, Job job) {
    this.name = name;
    columns = cube.width();
    bands = cube.bands();
    wavelengths = cube.wavelengths();
    scaleFactor = cube.scaleFactor();
    boolean planar = cube.interleave() == Interleave.BSQ;
    means = planar ? new double[bands][] : new double[bands][columns];
    long lineLength = (long) columns * bands;
    int length = planar ? columns : STRETCH;
    job.forRanges(
        lineLength,
        length,
        () -> {
          Averager averager = new Averager(cube, length);
          return (start, count) -> {
            if (planar) {
              means[(int) (start / columns)] = averager.of(start * cube.height(), columns, count);
            } else {
              scatter(averager.of(start, lineLength, count), start, cube.interleave());
            }
          };
        });
  }

  int columns() {
    return columns;
  }

  /** The mean, or NaN if no line has a value there. */
  double at(int band, int column) {
    return means[band][columns == 1 ? 0 : column];
  }

  void check(int width, int cubeBands, double[] cubeWavelengths) {
    if (bands != cubeBands || columns != 1 && columns != width) {
      throw new KilnException(
          ("The " + name + " reference has " + columns + " columns and " + bands + " bands, ")
              + ("but the cube has " + width + " and " + cubeBands + ". ")
              + "A reference needs the cube's bands, and its columns or a single one.");
    }
    Recipe.checkWavelengths(cubeWavelengths, wavelengths, "the " + name + " reference");
  }

  Optional<String> scaleWarning(double cubeFactor) {
    return Recipe.scaleWarning(cubeFactor, scaleFactor, "the " + name + " reference");
  }

  /** Stores the means of a stretch of an interleaved line. */
  private void scatter(double[] stretch, long start, Interleave interleave) {
    for (int i = 0; i < stretch.length; i++) {
      long at = start + i;
      if (interleave == Interleave.BIP) {
        means[(int) (at % bands)][(int) (at / bands)] = stretch[i];
      } else {
        means[(int) (at / columns)][(int) (at % columns)] = stretch[i];
      }
    }
  }

  /** One thread's buffers. */
  private static final class Averager {
    private final Cube cube;
    private final Scratch scratch = new Scratch();
    private final double[] line;
    private final int[] missing;

    Averager(Cube cube, int length) {
      this.cube = cube;
      line = new double[length];
      missing = new int[length];
    }

    /** The means of {@code count} samples of each line, where lines lie {@code stride} apart. */
    double[] of(long origin, long stride, int count) {
      int height = cube.height();
      double[] sums = new double[count];
      Arrays.fill(missing, 0);
      for (int y = 0; y < height; y++) {
        Conversions.toDoubles(scratch.read(cube.samples(), origin + y * stride, count), line, 0);
        add(sums, cube.ignoreValue());
      }
      for (int i = 0; i < count; i++) {
        sums[i] /= height - missing[i];
      }
      return sums;
    }

    private void add(double[] sums, double ignore) {
      for (int i = 0; i < sums.length; i++) {
        if (Double.isFinite(line[i]) && line[i] != ignore) {
          sums[i] += line[i];
        } else {
          missing[i]++;
        }
      }
    }
  }
}
