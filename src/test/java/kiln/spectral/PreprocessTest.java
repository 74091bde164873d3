package kiln.spectral;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import kiln.core.BlockSource;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.device.Execution;
import kiln.spectral.cube.Interleave;
import kiln.spectral.engine.JavaTile;
import kiln.spectral.preprocess.Recipe;
import kiln.testing.Images;
import kiln.testing.OnEveryEngine;
import net.imglib2.img.array.ArrayImgs;
import org.junit.Test;

/** White balance, band choice, Savitzky-Golay, SNV and PCA, each alone, on every engine. */
public class PreprocessTest extends OnEveryEngine {
  private static final PreprocessOptions PLAIN = PreprocessOptions.defaults();
  private static final PreprocessOptions INTERP = PLAIN.withEdges(PreprocessOptions.Edges.INTERP);

  /** The values are SciPy 1.10's savgol_filter. */
  @Test
  public void aWindowThatNoModelFileCouldHoldIsRefused() {
    PreprocessOptions longest = PreprocessOptions.defaults().withFilter(1001, 2, 0);
    assertThrows(UsageException.class, () -> longest.withFilter(1003, 2, 0));
  }

  @Test
  public void filtersAsSciPy() {
    double[] x = {2, 2, 5, 2, 1, 0, 1, 4, 9, 7, 3};
    assertArrayEquals(
        new double[] {
          1.7429, 3.0286, 3.5429, 2.8571, 0.6571, 0.1714, 1.0000, 4.7714, 7.8000, 6.9143, 3.8571
        },
        filter(x, PLAIN.withFilter(5, 2, 0)),
        6e-5);
    assertArrayEquals(
        new double[] {
          1.6571, 3.1714, 3.5429, 2.8571, 0.6571, 0.1714, 1.0000, 4.7714, 7.8000, 7.0000, 3.2000
        },
        filter(x, INTERP.withFilter(5, 2, 0)),
        6e-5);
    assertArrayEquals(
        new double[] {
          0.7976, 0.7778, -0.0913, -1.3651, -1.6984, 0.1825, 2.6111, 3.5278, 0.9603, -1.8214,
          -2.4286
        },
        filter(x, PLAIN.withFilter(7, 3, 1)),
        6e-5);
    assertArrayEquals(
        new double[] {
          3.1706, 0.8254, -0.6865, -1.3651, -1.6984, 0.1825, 2.6111, 3.5278, 1.8254, -2.0437,
          -8.0794
        },
        filter(x, INTERP.withFilter(7, 3, 1)),
        6e-5);
    assertArrayEquals(
        new double[] {
          -2.6671, -1.8403, -1.0276, -0.2288, 0.5559, 2.6480, 1.5309, 0.0406, -2.3798, -5.7302,
          -10.0107
        },
        filter(x, INTERP.withFilter(9, 4, 2)),
        6e-5);
  }

  @Test
  public void aParabolaIsUnchangedWithInterp() {
    double[] squares = IntStream.range(0, 20).mapToDouble(x -> x * x).toArray();
    assertArrayEquals(squares, filter(squares, INTERP.withFilter(5, 2, 0)), 1e-4);
  }

  @Test
  public void randomRecipesAgreeWithTheDefinition() {
    Random random = new Random(1);
    for (int trial = 0; trial < 24; trial++) {
      int width = 1 + random.nextInt(40);
      Scene scene = new Scene(width, 1 + random.nextInt(9), 30, 3, trial);
      scene.lit(trial % 4 == 0 ? 1 : width);
      scene.white = trial % 5 == 0 ? null : scene.white;
      scene.dark = trial % 7 == 0 ? null : scene.dark;
      int order = 2 + random.nextInt(2);
      PreprocessOptions options =
          (random.nextBoolean() ? PLAIN : INTERP)
              .withGain(random.nextBoolean() ? 1 : 255)
              .withBands(random.nextBoolean() ? "" : "2-11,14-22, 24-30")
              .withFilter(5 + 2 * random.nextInt(2), order, random.nextInt(order + 1))
              .withSnv(random.nextBoolean());
      Cube cube = scene.cube(PixelType.UINT16, Interleave.values()[trial % 3]);
      check(scene, cube, trial % 6 == 1 ? PLAIN : options);
    }
  }

  @Test
  public void rowsWiderThanATileKeepTheirColumnsReferences() {
    Scene scene = new Scene(JavaTile.LENGTH + 9, 2, 6, 3, 2).lit(JavaTile.LENGTH + 9);
    check(scene, scene.cube(), PLAIN.withFilter(3, 1, 0));
  }

  @Test
  public void nothingCrossesAGapOrComesFromABadBand() {
    double[] steps = {1, 1, 1, 1, Double.NaN, 9, 9, 500, 4, 4};
    BitSet bad = new BitSet();
    bad.set(4);
    Cube cube = spectrum(steps).withBadBands(bad);
    PreprocessOptions options = PLAIN.withBands("1-7,9-10").withFilter(5, 2, 0);
    assertArrayEquals(new double[] {1, 1, 1, 1, 9, 9, 4, 4}, preprocess(cube, options), 0);
  }

  @Test
  public void aReferenceOfAnyLengthIsAveragedOverItsLinesThatHaveValues() {
    Cube cube = Cube.of(Images.of(PixelType.FLOAT32, Shape.of(2, 3, 1), i -> 10), Interleave.BSQ);
    // Column 0 runs from 1 to 99, and ends with the ignore value. Column 1 is 20.
    BlockSource lines =
        Images.of(PixelType.UINT16, Shape.of(2, 100, 1), i -> i % 2 == 1 ? 20 : i / 2 + 1);
    References white = References.of(Cube.of(lines, Interleave.BSQ).withIgnoreValue(100), null);
    double[] expected = {0.2, 0.5, 0.2, 0.5, 0.2, 0.5};
    assertArrayEquals(expected, preprocess(cube.withReferences(white), PLAIN), 1e-7);
  }

  @Test
  public void aRepairedCubeHasItsDeadElementFilledFromBothSides() {
    Shape shape = Shape.of(8, 4, 3);
    IntToDoubleFunction ramp = i -> 100 + 7 * i;
    IntPredicate dead = i -> i % 8 == 5 && i / 32 == 1;
    Cube cube =
        Cube.ofPlanes(
            Images.of(PixelType.UINT16, shape, i -> dead.test(i) ? 0 : ramp.applyAsDouble(i)));
    assertArrayEquals(
        Images.values(Images.of(PixelType.UINT16, shape, ramp)),
        Scene.values(
            Spectral.preprocess(cube.repaired(), PreprocessOptions.defaults(), engine.execution())),
        0);
  }

  @Test
  public void aFlatSpectrumHasNoStandardNormalVariate() {
    double[] flat = new double[15];
    Arrays.fill(flat, 4095.1);
    assertTrue(
        Arrays.stream(filter(flat, PLAIN.withFilter(7, 2, 0).withSnv(true)))
            .allMatch(Double::isNaN));
  }

  /** The values are scikit-learn 1.2's, with the largest loading made positive. */
  @Test
  public void fitsAsScikitLearnAndSkipsPixelsWithoutValues() {
    double[][][] pixels = new double[7][9][4];
    for (int i = 0; i < 63; i++) {
      int n = i;
      Arrays.setAll(
          pixels[i / 9][i % 9],
          b -> n >= 60 && b == 2 ? Double.NaN : (n * n * (b + 1) + 7 * b * n) % (23 + 4 * b));
    }
    Pca pca =
        Spectral.pca(
            Scene.cubeOf(pixels, PixelType.FLOAT32, Interleave.BIP), PLAIN, 3, engine.execution());
    assertArrayEquals(
        new double[] {99.452425, 77.212404, 50.888055}, pca.explainedVariance(), 1e-6);
    assertEquals(257.233051, pca.totalVariance(), 1e-6);
    assertArrayEquals(
        new double[] {0.052767, 0.386370, 0.405020, 0.826978}, pca.loadings()[0], 1e-6);
    assertArrayEquals(
        new double[] {-0.059316, 0.657802, 0.508405, -0.552542}, pca.loadings()[1], 1e-6);
    assertArrayEquals(
        new double[] {0.286827, -0.613562, 0.730273, -0.089299}, pca.loadings()[2], 1e-6);
  }

  @Test
  public void scoresAreUncorrelatedWithTheExplainedVariancesInPiecesToo() {
    Scene scene = new Scene(48, 50, 37, 5, 3).lit(48);
    PreprocessOptions options = PLAIN.withFilter(5, 2, 0);
    Execution small = engine.execution().withMemory(300_000);
    Pca pca = Spectral.pca(scene.cube(), options, 12, small);
    double[] scores = Scene.values(Spectral.scores(scene.cube(), options, pca, small));
    int n = scene.labels.length;
    Oracle oracle = new Oracle(scene, Recipe.of(scene.cube(), options));
    for (int i = 0; i < n; i += 7) {
      double[] expected = oracle.scores(pca, i);
      for (int k = 0; k < 12; k++) {
        assertEquals(expected[k], scores[k * n + i], 1e-5);
      }
    }
    double[] variances = pca.explainedVariance();
    for (int k = 0; k < 12; k++) {
      for (int m = 0; m <= k; m++) {
        double covariance =
            Oracle.dot(
                    Arrays.copyOfRange(scores, k * n, k * n + n),
                    Arrays.copyOfRange(scores, m * n, m * n + n))
                / (n - 1);
        assertEquals(
            k == m ? variances[k] : 0, covariance, 1e-4 * Math.sqrt(variances[k] * variances[m]));
      }
    }
  }

  private void check(Scene scene, Cube cube, PreprocessOptions options) {
    double[] found = preprocess(cube, options);
    Oracle oracle = new Oracle(scene, Recipe.of(cube, options));
    int n = scene.labels.length;
    double level = options.snv() ? 20 : scene.white == null ? 255 : options.gain();
    for (int i = 0; i < n; i++) {
      double[] expected = oracle.spectrum(i);
      assertEquals(found.length, n * expected.length);
      for (int j = 0; j < expected.length; j++) {
        assertEquals(expected[j], found[j * n + i], 1e-6 * level);
      }
    }
  }

  private double[] filter(double[] values, PreprocessOptions options) {
    return preprocess(spectrum(values), options);
  }

  private static Cube spectrum(double[] values) {
    return Cube.of(ArrayImgs.doubles(values, 1, 1, values.length));
  }

  private double[] preprocess(Cube cube, PreprocessOptions options) {
    return Scene.values(Spectral.preprocess(cube, options, engine.execution()));
  }
}
