package kiln.spectral;

import static kiln.spectral.Mixtures.PLAIN;
import static kiln.spectral.Mixtures.noting;
import static kiln.testing.Asserts.refused;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import kiln.core.PixelType;
import kiln.core.math.Matrices;
import kiln.device.Execution;
import kiln.spectral.cluster.KMeans;
import kiln.spectral.cube.Interleave;
import kiln.spectral.engine.Passes;
import kiln.spectral.engine.Planner;
import kiln.spectral.preprocess.Recipe;
import kiln.testing.OnBothEngines;
import org.junit.Test;

/** K-means, on materials that are known and against one of Lloyd's steps in doubles. */
public class ClusteringTest extends OnBothEngines {
  private final List<String> notes = new ArrayList<>();

  @Test
  public void materialsThatLieApartAreTheClasses() {
    Scene scene = new Scene(36, 21, 15, 5, 1).lit(36);
    Cube cube = scene.cube(PixelType.UINT16, Interleave.BIL);
    for (PreprocessOptions options :
        Arrays.asList(PLAIN, PLAIN.withFilter(5, 2, 0).withSnv(true))) {
      Model model = Clustering.fit(cube, options, 5, execution());
      double[] map =
          Scene.values(
              Spectral.classify(cube, model, ClassifyOptions.defaults(), execution()).classes());
      assertEquals(5, Arrays.stream(map).distinct().count());
      assertEquals(
          5,
          IntStream.range(0, map.length)
              .mapToDouble(i -> 10 * map[i] + scene.labels[i])
              .distinct()
              .count());
    }
    assertEquals(Arrays.asList(), notes);
  }

  @Test
  public void aStepMovesEachCentreToTheMeanOfItsPixels() {
    for (int width : new int[] {12, 131}) {
      Mixtures scene = new Mixtures(width, 140, 7, 4, 0.01);
      scene.pixels[50][2] = Double.NaN;
      double[][] seeds = Arrays.copyOf(scene.pixels, 19);
      double[][] sums = new double[19][8];
      for (double[] pixel : scene.pixels) {
        double[] distances =
            Arrays.stream(seeds)
                .mapToDouble(s -> Matrices.length(Matrices.minus(s, pixel)))
                .toArray();
        double least = Arrays.stream(distances).min().getAsDouble();
        IntStream.range(0, 19)
            .filter(k -> distances[k] == least)
            .forEach(
                k -> {
                  Matrices.add(sums[k], 1, pixel);
                  sums[k][7]++;
                });
      }
      Cube cube = scene.cube();
      double[][] found =
          Passes.over(
              cube,
              execution().withMemory(width == 12 ? 1 << 26 : 1 << 18),
              passes -> {
                KMeans means =
                    new KMeans(
                        passes, new Planner(Recipe.of(cube, PLAIN), passes.info(), "it"), seeds);
                means.step();
                assertEquals(scene.pixels.length - 1, means.pixels());
                return means.centres();
              });
      for (int k = 0; k < 19; k++) {
        assertArrayEquals(
            Matrices.scaled(Arrays.copyOf(sums[k], 7), 1 / sums[k][7]), found[k], 1e-4);
      }
    }
  }

  @Test
  public void fewSpectraGiveFewClasses() {
    Mixtures scene = new Mixtures(9, 8, 7, 3, 0);
    Arrays.setAll(scene.pixels, i -> scene.endmembers[i % 3]);
    assertEquals(3, Clustering.fit(scene.cube(), PLAIN, 8, execution()).classes().size());
    assertEquals(Arrays.asList("'classes' is 8, but the spectra fall into only 3."), notes);
    Arrays.fill(scene.pixels, scene.endmembers[0]);
    refused("the same spectrum", () -> Clustering.fit(scene.cube(), PLAIN, 8, execution()));
  }

  private Execution execution() {
    return noting(engine.execution(), notes);
  }
}
