package kiln.spectral;

import static kiln.testing.Asserts.refused;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.spectral.cube.Interleave;
import kiln.testing.Engine;
import kiln.testing.Images;
import kiln.testing.Monitors;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Preprocessing and PCA of cubes that are on the device, against the Java engine on the host. */
@RunWith(Parameterized.class)
public class OnDeviceTest {
  private static final PreprocessOptions PLAIN = PreprocessOptions.defaults();
  private static final PreprocessOptions SMOOTH = PLAIN.withBands("2-12,15-20").withFilter(5, 2, 0);

  @Parameterized.Parameter public Engine engine;

  @Parameterized.Parameters(name = "{0}")
  public static Engine[] engines() {
    return new Engine[] {Engine.OPENCL, Engine.MODEST};
  }

  @Test
  public void preprocessingEqualsTheHosts() {
    Cube cube = new Scene(16, 37, 20, 3, 1).lit(16).cube();
    for (PreprocessOptions options :
        Arrays.asList(PLAIN, SMOOTH.withGain(2), SMOOTH.withSnv(true))) {
      double[] expected = Scene.values(Spectral.preprocess(cube, options, Execution.cpu()));
      for (Execution execution : wholeAndInStrips()) {
        try (Scope scope = execution.open()) {
          DeviceImage result =
              Spectral.preprocess(scope, scope.upload(cube.samples()), cube.references(), options);
          assertEquals(Shape.of(16, 37, options == PLAIN ? 20 : 17), result.shape());
          assertArrayEquals(expected, Images.values(scope.download(result)), 2e-5);
        }
      }
    }
  }

  @Test
  public void pcaAndScoresEqualTheHosts() {
    Scene scene = new Scene(15, 37, 20, 4, 2).lit(1);
    scene.samples[30][3][5] = Double.NaN;
    Cube cube = scene.cube(PixelType.FLOAT32, Interleave.BSQ);
    Pca expected = Spectral.pca(cube, SMOOTH, 3, Execution.cpu());
    double[] scores = Scene.values(Spectral.scores(cube, SMOOTH, expected, Execution.cpu()));
    List<String> notes = new ArrayList<>();
    Execution execution = engine.execution().withMonitor(Monitors.noting(notes));
    for (Execution capped : Arrays.asList(execution, execution.withMemory(72 << 10))) {
      notes.clear();
      try (Scope scope = capped.open()) {
        DeviceImage image = scope.upload(cube.samples());
        Pca pca = Spectral.pca(scope, image, cube.references(), SMOOTH, 3);
        assertArrayEquals(expected.mean(), pca.mean(), 1e-6);
        assertArrayEquals(expected.explainedVariance(), pca.explainedVariance(), 1e-6);
        for (int k = 0; k < 3; k++) {
          assertArrayEquals(expected.loadings()[k], pca.loadings()[k], 1e-4);
        }
        assertEquals(1, notes.size());
        assertTrue(notes.get(0), notes.get(0).startsWith("1 pixels lack a value"));
        DeviceImage result = Spectral.scores(scope, image, cube.references(), SMOOTH, pca);
        assertArrayEquals(scores, Images.values(scope.download(result)), 1e-4);
      }
    }
  }

  @Test
  public void onlyTheResultStaysInTheScope() {
    Cube cube = new Scene(16, 8, 20, 3, 3).cube();
    try (Scope scope = engine.execution().withMemory(1 << 20).open()) {
      DeviceImage image = scope.upload(cube.samples());
      long before = scope.largestBuffer();
      Pca pca = Spectral.pca(scope, image, References.NONE, SMOOTH, 2);
      Spectral.scores(scope, image, References.NONE, SMOOTH, pca).close();
      Spectral.preprocess(scope, image, References.NONE, SMOOTH).close();
      assertEquals(before, scope.largestBuffer());
    }
  }

  @Test
  public void whatDoesNotFitTheCubeIsRefused() {
    Cube cube = new Scene(16, 8, 20, 3, 4).cube();
    References narrow = new Scene(8, 8, 20, 3, 4).lit(8).cube().references();
    Pca ofAllBands = Spectral.pca(cube, PLAIN, 2, Execution.cpu());
    try (Scope scope = engine.execution().open()) {
      DeviceImage image = scope.upload(cube.samples());
      refused("has 8 columns", () -> Spectral.preprocess(scope, image, narrow, PLAIN));
      refused(
          "averaged over their lines",
          () -> Spectral.pca(scope, image, References.perPixel(cube, null), PLAIN, 2));
      refused(
          "has no wavelengths",
          () -> Spectral.preprocess(scope, image, References.NONE, PLAIN.withBands("500-600nm")));
      refused(
          "The PCA has 20 bands",
          () -> Spectral.scores(scope, image, References.NONE, SMOOTH, ofAllBands));
    }
  }

  /** The second has room for a cube of 16 x 37 x 20 and its result, but few rows of workspace. */
  private List<Execution> wholeAndInStrips() {
    return Arrays.asList(engine.execution(), engine.execution().withMemory(84 << 10));
  }
}
