package kiln.spectral;

import static kiln.spectral.Mixtures.PLAIN;
import static kiln.spectral.Mixtures.library;
import static kiln.spectral.Mixtures.noting;
import static kiln.testing.Asserts.refused;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kiln.core.BlockSource;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.math.Matrices;
import kiln.device.Execution;
import kiln.spectral.Detection.Detector;
import kiln.spectral.cube.Interleave;
import kiln.spectral.engine.Passes;
import kiln.spectral.engine.Planner;
import kiln.spectral.math.Moments;
import kiln.spectral.preprocess.Recipe;
import kiln.testing.Engine;
import kiln.testing.Images;
import kiln.testing.OnBothEngines;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.junit.Assume;
import org.junit.Test;

/** The detectors, against their formulas in doubles. */
public class DetectionTest extends OnBothEngines {
  private final List<String> notes = new ArrayList<>();

  @Test
  public void scoresEqualTheFormulas() {
    Mixtures scene = new Mixtures(24, 11, 21, 5, 0.01);
    double[] mean = Matrices.mean(scene.pixels);
    DMatrixRMaj matrix = new DMatrixRMaj(covariance(scene.pixels));
    CommonOps_DDRM.invert(matrix);
    double[][] inverse = Matrices.rowsOf(matrix);
    for (Detector detector : Detector.values()) {
      SpectralLibrary targets = detector == Detector.RX ? null : library(scene.endmembers);
      double[] found =
          Scene.values(
              Detection.scores(scene.cube(Interleave.BIL), PLAIN, targets, detector, execution()));
      for (int i = 0; i < found.length; i++) {
        double[] pixel = scene.pixels[i % 264];
        double[] target = scene.endmembers[i / 264];
        double[] x = Matrices.minus(pixel, mean);
        double[] t = Matrices.minus(target, mean);
        double xx = Matrices.dot(x, Matrices.times(inverse, x));
        double xt = Matrices.dot(x, Matrices.times(inverse, t));
        double tt = Matrices.dot(t, Matrices.times(inverse, t));
        double angle =
            Math.acos(
                Matrices.dot(pixel, target) / Matrices.length(pixel) / Matrices.length(target));
        double expected = new double[] {xt * xt / xx / tt, xt / tt, angle, xx}[detector.ordinal()];
        assertEquals(detector.name(), expected, found[i], 1e-4 * Math.max(1, expected));
      }
    }
    assertEquals(Arrays.asList(), notes);
  }

  /**
   * Noise of a thousandth makes the covariance as ill-conditioned as that of real cubes. The sizes
   * reach the fewest and the most bands and targets that a vendor's kernel takes, and beyond.
   */
  @Test
  public void distancesAgreeWithTheJavaEnginesAtEverySize() {
    Assume.assumeTrue(engine != Engine.JAVA);
    for (int[] size : new int[][] {{5, 1, 19}, {70, 16, 36}, {70, 17, 36}, {224, 3, 36}}) {
      Mixtures scene = new Mixtures(size[2], 17, size[0], size[1] + 1, 1e-3);
      scene.pixels[40][size[0] - 1] = Double.POSITIVE_INFINITY;
      scene.pixels[71][0] = -9;
      Cube cube = scene.cube(Interleave.values()[size[0] % 3]).withIgnoreValue(-9);
      for (Detector detector : Arrays.asList(Detector.ACE, Detector.RX, Detector.ANGLE)) {
        SpectralLibrary targets =
            detector == Detector.RX ? null : library(Arrays.copyOf(scene.endmembers, size[1]));
        double[] expected =
            Scene.values(Detection.scores(cube, PLAIN, targets, detector, Execution.cpu()));
        double[] found =
            Scene.values(Detection.scores(cube, PLAIN, targets, detector, execution()));
        assertTrue(Double.isNaN(found[40]) && Double.isNaN(found[71]));
        assertArrayEquals(expected, found, detector == Detector.RX ? 1e-4 * size[0] : 1e-4);
      }
    }
  }

  /** The cosine of such angles is 1 in floats. The target begins with bands that are 0. */
  @Test
  public void tinyAnglesAreResolved() {
    Mixtures scene = new Mixtures(8, 2, 224, 2, 0);
    double[] target = scene.endmembers[0].clone();
    Arrays.fill(target, 0, 3, 0);
    double[] expected = new double[scene.pixels.length];
    for (int i = 0; i < expected.length; i++) {
      expected[i] = 1e-5 * i;
      scene.pixels[i] = Matrices.scaled(target, 1 + i);
      scene.pixels[i][1] = Math.tan(expected[i]) * Matrices.length(scene.pixels[i]);
    }
    SpectralLibrary targets = library(new double[][] {target});
    double[] found =
        Scene.values(Detection.scores(scene.cube(), PLAIN, targets, Detector.ANGLE, execution()));
    assertArrayEquals(expected, found, 2e-6);
  }

  @Test
  public void constantAndRepeatedBandsChangeNothing() {
    Mixtures scene = new Mixtures(23, 11, 21, 3, 0.01);
    scene.pixels[9][0] = Double.NaN;
    double[] expected = rx(scene);
    assertTrue(Double.isNaN(expected[9]));
    for (int i = 0; i < scene.pixels.length; i++) {
      scene.pixels[i] = Arrays.copyOf(scene.pixels[i], 23);
      scene.pixels[i][21] = 0.3;
      scene.pixels[i][22] = scene.pixels[i][5];
    }
    assertArrayEquals(expected, rx(scene), 1e-3);
    assertTrue(notes.toString(), notes.get(notes.size() - 1).contains("21 of 23 directions"));
    refused("singular", () -> rx(new Mixtures(5, 4, 21, 3, 0.01)));
  }

  /** The sizes reach each way in which a vendor's kernel shares out the blocks of the matrix. */
  @Test
  public void theCovarianceLeavesOutPixelsThatLackAValue() {
    for (int bands : new int[] {5, 64, 201}) {
      Mixtures scene = new Mixtures(11, bands == 5 ? 131 : 7, bands, 3, 0.01);
      scene.pixels[13][bands - 1] = Double.NaN;
      scene.pixels[70][0] = -9;
      double[][] valid =
          Arrays.stream(scene.pixels)
              .filter(p -> p[0] != -9 && p[bands - 1] > -9)
              .toArray(double[][]::new);
      double[][] expected = covariance(valid);
      Cube cube = scene.cube(Interleave.values()[bands % 3]).withIgnoreValue(-9);
      // A parabola through three bands is the bands themselves, by way of the smoothing stage.
      for (PreprocessOptions options : Arrays.asList(PLAIN, PLAIN.withFilter(3, 2, 0))) {
        Moments found = moments(cube, options, execution());
        assertEquals(valid.length, found.count());
        double[][] lower = found.covariance();
        for (int i = 0; i < bands; i++) {
          assertArrayEquals(
              Arrays.copyOf(expected[i], i + 1), lower[i], options == PLAIN ? 1e-14 : 1e-7);
        }
      }
    }
  }

  /** A vendor's kernel sums such cubes as integers. The tall one fills its 32 bits. */
  @Test
  public void sumsOfSixteenBitsAreExact() {
    Assume.assumeTrue(engine != Engine.JAVA);
    for (PixelType type : Arrays.asList(PixelType.UINT16, PixelType.INT16)) {
      Shape tall = Shape.of(1024, engine.device().traits().isNvidia() ? 5000 : 50, 2);
      for (BlockSource samples :
          Arrays.asList(
              Images.of(type, Shape.of(24, 7, 201), i -> type.min() + (i * 40503L + i / 7) % 65536),
              Images.of(type, tall, i -> i % 1000 == 0 ? type.min() : 0x7fff))) {
        Cube cube = Cube.of(samples, Interleave.BSQ);
        Moments expected = moments(cube, PLAIN, Execution.cpu());
        Moments found = moments(cube, PLAIN, execution());
        assertArrayEquals(expected.mean(), found.mean(), 0);
        assertArrayEquals(expected.covariance(), found.covariance());
      }
    }
  }

  private static Moments moments(Cube cube, PreprocessOptions options, Execution execution) {
    return Passes.over(
        cube,
        execution,
        p -> p.moments(new Planner(Recipe.of(cube, options), p.info(), "it").preprocess()));
  }

  private double[] rx(Mixtures scene) {
    return Scene.values(Detection.scores(scene.cube(), PLAIN, null, Detector.RX, execution()));
  }

  private static double[][] covariance(double[][] pixels) {
    double[] mean = Matrices.mean(pixels);
    double[][] sums = new double[mean.length][mean.length];
    for (double[] pixel : pixels) {
      double[] centred = Matrices.minus(pixel, mean);
      for (int i = 0; i < mean.length; i++) {
        Matrices.add(sums[i], centred[i] / (pixels.length - 1), centred);
      }
    }
    return sums;
  }

  private Execution execution() {
    return noting(engine.execution(), notes);
  }
}
