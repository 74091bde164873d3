package kiln.spectral;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import kiln.core.math.Matrices;
import kiln.spectral.math.Eigenpairs;
import kiln.testing.Engine;
import org.junit.Test;

/** The PCA of spectra with too many bands to decompose their whole covariance matrix. */
public class ManyBandsTest {
  @Test
  public void theComponentsAreThoseOfTheWholeDecomposition() {
    int bands = 410;
    for (int height : new int[] {2, 12, 40}) {
      Scene scene = new Scene(12, height, bands, 3, height);
      double[][] spectra =
          Arrays.stream(scene.samples).flatMap(Arrays::stream).toArray(double[][]::new);
      Eigenpairs expected = Eigenpairs.of(covariance(spectra), Math.min(30, spectra.length - 1));
      for (Engine engine : new Engine[] {Engine.JAVA, Engine.OPENCL}) {
        Pca pca = Spectral.pca(scene.cube(), PreprocessOptions.defaults(), 30, engine.execution());
        assertEquals(expected.values.length, pca.components());
        for (int k = 0; k < pca.components(); k++) {
          assertEquals(1, pca.explainedVariance()[k] / expected.values[k], 1e-9);
          double[] loading = pca.loadings()[k];
          double sign = Math.signum(Matrices.dot(loading, expected.vectors[k]));
          assertArrayEquals(Matrices.scaled(expected.vectors[k], sign), loading, 1e-7);
        }
      }
    }
  }

  @Test
  public void repeatedTinyAndZeroEigenvaluesAreAllFoundInFewProducts() {
    int side = 1000;
    for (IntToDoubleFunction spectrum :
        Arrays.<IntToDoubleFunction>asList(
            i -> 1.0 / (1 + i / 4), i -> Math.pow(0.1, i), i -> i < 3 ? 5 : 0, i -> 0, i -> 2)) {
      double[] diagonal = IntStream.range(0, side).mapToDouble(spectrum).toArray();
      AtomicInteger products = new AtomicInteger();
      Eigenpairs pairs =
          Eigenpairs.of(
              vector -> {
                products.incrementAndGet();
                return IntStream.range(0, side).mapToDouble(i -> diagonal[i] * vector[i]).toArray();
              },
              side,
              10);
      assertArrayEquals(Arrays.copyOf(diagonal, 10), pairs.values, 1e-13);
      for (int k = 0; k < 10; k++) {
        for (int l = 0; l <= k; l++) {
          assertEquals(k == l ? 1 : 0, Matrices.dot(pairs.vectors[k], pairs.vectors[l]), 1e-12);
        }
      }
      assertTrue(products + " products", products.get() < side / 2);
    }
  }

  @Test
  public void fourHundredPixelsOfThreeThousandBandsTrain() {
    Scene scene = new Scene(20, 20, 3000, 3, 1);
    TrainOptions options = TrainOptions.defaults().withComponents(4);
    for (Engine engine : new Engine[] {Engine.JAVA, Engine.OPENCL}) {
      Model model =
          Spectral.train(Collections.singletonList(scene.labelled()), options, engine.execution());
      assertEquals(1, model.crossValidatedAccuracy(), 0);
    }
  }

  private static double[][] covariance(double[][] spectra) {
    int bands = spectra[0].length;
    double[] mean = new double[bands];
    Arrays.setAll(mean, b -> Arrays.stream(spectra).mapToDouble(s -> s[b]).average().getAsDouble());
    double[][] matrix = new double[bands][bands];
    for (double[] spectrum : spectra) {
      for (int i = 0; i < bands; i++) {
        for (int j = 0; j <= i; j++) {
          matrix[i][j] += (spectrum[i] - mean[i]) * (spectrum[j] - mean[j]) / (spectra.length - 1);
        }
      }
    }
    return matrix;
  }
}
