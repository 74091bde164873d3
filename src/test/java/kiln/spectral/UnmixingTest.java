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
import java.util.stream.IntStream;
import kiln.core.math.Matrices;
import kiln.device.Execution;
import kiln.spectral.Unmixing.Constraint;
import kiln.spectral.cube.Interleave;
import kiln.testing.OnBothEngines;
import org.junit.Test;

/** Unmixing, against the conditions that only the best abundances meet. */
public class UnmixingTest extends OnBothEngines {
  private final List<String> notes = new ArrayList<>();

  @Test
  public void abundancesAreOptimalUnderEveryConstraint() {
    for (int count : new int[] {1, 3, 8, 13}) {
      Mixtures scene = new Mixtures(19, 7, 41, count, 0.03);
      scene.pixels[20][3] = Double.NaN;
      for (Constraint constraint :
          Arrays.asList(Constraint.FULL, Constraint.NONNEGATIVE, Constraint.NONE)) {
        Cube cube = scene.cube(Interleave.values()[constraint.ordinal() % 3]);
        Unmixing result =
            Unmixing.of(cube, PLAIN, library(scene.endmembers), constraint, execution());
        double[] all = Scene.values(result.abundances());
        double[] residuals = Scene.values(result.residual());
        for (int i = 0; i < scene.pixels.length; i++) {
          int pixel = i;
          double[] found =
              IntStream.range(0, count)
                  .mapToDouble(k -> all[k * residuals.length + pixel])
                  .toArray();
          if (i == 20) {
            assertTrue(Double.isNaN(residuals[i]) && Arrays.stream(found).allMatch(Double::isNaN));
          } else {
            assertEquals(checkOptimal(scene, i, found, constraint), residuals[i], 1e-6);
          }
        }
        double squares =
            Arrays.stream(residuals)
                .filter(Double::isFinite)
                .map(r -> r * r)
                .average()
                .getAsDouble();
        assertEquals(Math.sqrt(squares), result.rmse(), 1e-7);
      }
    }
    assertTrue(notes.toString(), notes.stream().allMatch(note -> note.startsWith("1 pixels lack")));
  }

  @Test
  public void aLibraryIsResampledScaledAndPreprocessedAsTheCubeIs() {
    Mixtures scene = new Mixtures(16, 5, 20, 3, 0);
    for (double[] pixel : scene.pixels) {
      Arrays.setAll(pixel, b -> 700 * pixel[b]);
    }
    Cube cube =
        scene
            .cube()
            .withScaleFactor(1000)
            .withWavelengths(IntStream.range(0, 20).mapToDouble(b -> 400 + 10 * b).toArray());
    // The library runs backwards, with a value 2 nm to either side of each band.
    double[] wavelengths =
        IntStream.range(0, 40).mapToDouble(i -> 592 - i / 2 * 10 - i % 2 * 4).toArray();
    double[][] spectra = new double[3][40];
    for (int i = 0; i < 120; i++) {
      spectra[i / 40][i % 40] = scene.endmembers[i / 40][19 - i % 40 / 2] + 0.01 - 0.02 * (i % 2);
    }
    SpectralLibrary library = SpectralLibrary.of(Unmixing.names(3), wavelengths, spectra);
    PreprocessOptions slope = PLAIN.withBands("2-19").withFilter(5, 2, 1);
    Unmixing result = Unmixing.of(cube, slope, library, Constraint.NONNEGATIVE, execution());
    double[] amounts = Scene.values(result.abundances());
    double[] shares =
        Scene.values(
            Unmixing.of(cube, PLAIN, library, Constraint.SCALED, execution()).abundances());
    for (int i = 0; i < amounts.length; i++) {
      assertEquals(0.7 * scene.abundances[i % 80][i / 80], amounts[i], 1e-5);
      assertEquals(scene.abundances[i % 80][i / 80], shares[i], 1e-5);
    }
    assertEquals(0, result.rmse(), 1e-6);
    assertEquals(Arrays.asList(), notes);
    Cube shifted =
        cube.withWavelengths(Arrays.stream(cube.wavelengths()).map(w -> w + 30).toArray());
    refused(
        "give bands=1-17.",
        () -> Unmixing.of(shifted, PLAIN, library, Constraint.FULL, execution()));
  }

  @Test
  public void dependentEndmembersAreRefusedUnlessTheSumSettlesThem() {
    Mixtures scene = new Mixtures(16, 5, 20, 2, 0);
    double[][] e = scene.endmembers;
    refused(
        "'Endmember 3'",
        () ->
            Unmixing.of(
                scene.cube(),
                PLAIN,
                library(e[0], e[1], Matrices.mean(e)),
                Constraint.FULL,
                execution()));
    SpectralLibrary withShade = library(e[0], e[1], new double[20]);
    refused(
        "dependent",
        () -> Unmixing.of(scene.cube(), PLAIN, withShade, Constraint.SCALED, execution()));
    scene.pixels[0] = Matrices.scaled(e[0], 0.25);
    double[] found =
        Scene.values(
            Unmixing.of(scene.cube(), PLAIN, withShade, Constraint.FULL, execution()).abundances());
    assertArrayEquals(
        new double[] {0.25, 0, 0.75}, new double[] {found[0], found[80], found[160]}, 1e-5);
  }

  @Test
  public void singlePurePixelsAreFoundInACubeThatIsLargerThanTheSample() {
    Mixtures scene = new Mixtures(301, 230, 9, 4, 0);
    double[][] found =
        Unmixing.endmembers(scene.cube(), PLAIN, 4, execution().withMemory(1 << 20)).spectra();
    for (double[] truth : scene.endmembers) {
      assertTrue(
          Arrays.stream(found).anyMatch(row -> Matrices.length(Matrices.minus(row, truth)) < 1e-5));
    }
    refused("only 4 independent", () -> Unmixing.endmembers(scene.cube(), PLAIN, 5, execution()));
  }

  /** Checks the conditions of Karush, Kuhn and Tucker, and returns the residual. */
  private static double checkOptimal(
      Mixtures scene, int pixel, double[] found, Constraint constraint) {
    double[] rest =
        Matrices.minus(
            scene.pixels[pixel], Matrices.multiply(new double[][] {found}, scene.endmembers)[0]);
    double[] slopes = Matrices.times(scene.endmembers, rest);
    double level = constraint == Constraint.FULL ? Matrices.dot(slopes, found) : 0;
    for (int k = 0; k < found.length; k++) {
      assertTrue(constraint == Constraint.NONE || found[k] >= 0);
      assertEquals(0, found[k] == 0 ? Math.max(0, slopes[k] - level) : slopes[k] - level, 2e-5);
    }
    assertTrue(constraint != Constraint.FULL || Math.abs(Arrays.stream(found).sum() - 1) < 1e-6);
    return Matrices.length(rest) / Math.sqrt(rest.length);
  }

  private Execution execution() {
    return noting(engine.execution(), notes);
  }
}
