package kiln.spectral;

import static kiln.spectral.Mixtures.PLAIN;
import static kiln.spectral.Mixtures.noting;
import static kiln.testing.Asserts.refused;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import kiln.device.Execution;
import kiln.spectral.cube.Interleave;
import kiln.testing.OnBothEngines;
import org.junit.Test;

/** Formulas on bands, against the same arithmetic in Java. */
public class SpectralIndexTest extends OnBothEngines {
  private final List<String> notes = new ArrayList<>();

  private final Mixtures scene = new Mixtures(13, 5, 12, 3, 0.01);

  @Test
  public void formulasMeanWhatTheyDoInPrint() {
    scene.pixels[3][11] = Double.NaN;
    check("NDVI", p -> (p[8] - p[5]) / (p[8] + p[5]));
    check("-b1^2 + B2^-2 * 3 - -r800.5 / 010", p -> -p[0] * p[0] + 3 / p[1] / p[1] + p[8] / 10);
    check("2^B1**2 - B2 - B3 / .5 / 1e1", p -> Math.pow(2, p[0] * p[0]) - p[1] - p[2] / 5);
    check(
        "min(sqrt(B1), exp(-B2)) * log10(abs(log(B3)))",
        p -> Math.min(Math.sqrt(p[0]), Math.exp(-p[1])) * Math.log10(-Math.log(p[2])));
    assertEquals(Arrays.asList("The nearest kept band to R670 is band 6, at 650 nm."), notes);
    check("max(B12, 0.3)", p -> Math.max(p[11], 0.3));
    assertEquals(2, notes.size());
    assertTrue(notes.get(1), notes.get(1).startsWith("1 of the 65 results are NaN"));
  }

  @Test
  public void bandsArePreprocessedFirst() {
    PreprocessOptions options = PLAIN.withBands("2-12").withFilter(5, 2, 1);
    double[] bands = Scene.values(Spectral.preprocess(cube(), options, Execution.cpu()));
    assertArrayEquals(
        Arrays.copyOfRange(bands, 2 * 65, 3 * 65),
        Scene.values(SpectralIndex.of(cube(), options, "B4", execution())),
        1e-6);
  }

  @Test
  public void whatIsNotArithmeticOnBandsIsRefusedWithTheCause() {
    String[][] cases = {
      {"nir/B1", "unknown name 'nir'"},
      {"B13", "bands 1 to 12"},
      {"R1600", "No kept band is near"},
      {"sin(B1)", "no function 'sin'"},
      {"2(B1)", "no function '2'"},
      {"B1;B2", "cannot hold ';'"},
      {"B1*(2,5)", "decimal points"},
      {"B1*2,5", "decimal points"},
      {"(B1", "brackets in pairs"},
      {"B1 B2", "not arithmetic"},
      {"B1+", "not arithmetic"},
      {"", "not arithmetic"},
      {"1+2", "names no band"}
    };
    for (String[] bad : cases) {
      refused(bad[1], () -> SpectralIndex.of(cube(), PLAIN, bad[0], execution()));
    }
    refused("no wavelengths", () -> SpectralIndex.of(scene.cube(), PLAIN, "ndvi", execution()));
  }

  private void check(String formula, ToDoubleFunction<double[]> expected) {
    assertArrayEquals(
        formula,
        Arrays.stream(scene.pixels).mapToDouble(expected).toArray(),
        Scene.values(SpectralIndex.of(cube(), PLAIN, formula, execution())),
        1e-4);
  }

  private Cube cube() {
    return scene
        .cube(Interleave.BIP)
        .withWavelengths(IntStream.range(0, 12).mapToDouble(b -> 400 + 50 * b).toArray());
  }

  private Execution execution() {
    return noting(engine.execution(), notes);
  }
}
