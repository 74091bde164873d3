package kiln.spectral;

import java.util.Optional;
import kiln.core.Block;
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
  private final boolean pixelInterleaved;

  /** The means in the order of one stored line: band after band, or for BIP pixel after pixel. */
  private final double[] means;

  LineMeans(String name, Cube cube, Job job) {
    this.name = name;
    columns = cube.width();
    bands = cube.bands();
    wavelengths = cube.wavelengths();
    scaleFactor = cube.scaleFactor();
    pixelInterleaved = cube.interleave() == Interleave.BIP;
    means = new double[Math.multiplyExact(columns, bands)];
    boolean planar = cube.interleave() == Interleave.BSQ;
    int length = planar ? columns : STRETCH;
    job.forRanges(
        means.length,
        length,
        () -> {
          Scratch scratch = new Scratch();
          double[] line = new double[length];
          return (start, count) -> {
            long origin = planar ? start * cube.height() : start;
            long stride = planar ? columns : means.length;
            int[] missing = new int[count];
            for (int y = 0; y < cube.height(); y++) {
              Block samples = scratch.read(cube.samples(), origin + y * stride, count);
              Conversions.toDoubles(samples, line, 0);
              add(line, cube.ignoreValue(), (int) start, missing);
            }
            for (int i = 0; i < count; i++) {
              means[(int) start + i] /= cube.height() - missing[i];
            }
          };
        });
  }

  int columns() {
    return columns;
  }

  /** The mean, or NaN if no line has a value there. */
  double at(int band, int column) {
    int x = columns == 1 ? 0 : column;
    return means[pixelInterleaved ? x * bands + band : band * columns + x];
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

  private void add(double[] line, double ignore, int start, int[] missing) {
    for (int i = 0; i < missing.length; i++) {
      if (Math.abs(line[i]) <= Double.MAX_VALUE && line[i] != ignore) {
        means[start + i] += line[i];
      } else {
        missing[i]++;
      }
    }
  }
}
