package kiln.spectral;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import kiln.core.PixelType;
import kiln.core.math.Matrices;
import kiln.device.Execution;
import kiln.spectral.cube.Interleave;
import kiln.testing.Monitors;

/** Seeded mixtures of smooth spectra, and what the tests of exploring them share. */
final class Mixtures {
  static final PreprocessOptions PLAIN = PreprocessOptions.defaults();

  final double[][] endmembers;
  final int width;

  /** Each pixel's spectrum, rounded to floats, and its abundances. */
  final double[][] pixels;

  final double[][] abundances;

  /** The first pixels are the endmembers themselves. */
  Mixtures(int width, int height, int bands, int count, double noise) {
    this.width = width;
    Random random = new Random(count);
    endmembers = new double[count][bands];
    for (int k = 0; k < count; k++) {
      double middle = (k + 0.5) / count;
      Arrays.setAll(
          endmembers[k],
          b -> 0.2 + 0.5 * Math.exp(-Math.pow((b / (bands - 1.0) - middle) * count / 1.5, 2)));
    }
    abundances = new double[width * height][];
    for (int i = 0; i < abundances.length; i++) {
      double[] shares = random.doubles(count).map(u -> u * u * u).toArray();
      if (i < count) {
        Arrays.fill(shares, 0);
        shares[i] = 1;
      }
      abundances[i] = Matrices.scaled(shares, 1 / Arrays.stream(shares).sum());
    }
    pixels = Matrices.multiply(abundances, endmembers);
    for (double[] pixel : pixels) {
      Arrays.setAll(pixel, b -> (float) (pixel[b] + noise * random.nextGaussian()));
    }
  }

  Cube cube(Interleave interleave) {
    double[][][] rows = new double[pixels.length / width][][];
    Arrays.setAll(rows, y -> Arrays.copyOfRange(pixels, y * width, (y + 1) * width));
    return Scene.cubeOf(rows, PixelType.FLOAT32, interleave);
  }

  Cube cube() {
    return cube(Interleave.BSQ);
  }

  static SpectralLibrary library(double[]... spectra) {
    return SpectralLibrary.of(Unmixing.names(spectra.length), new double[0], spectra);
  }

  /** An execution that adds its notes to a list. */
  static Execution noting(Execution execution, List<String> notes) {
    return execution.withMonitor(Monitors.noting(notes));
  }
}
