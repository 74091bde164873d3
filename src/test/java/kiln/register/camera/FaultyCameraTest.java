package kiln.register.camera;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import kiln.core.Job;
import kiln.register.AlignOptions;
import kiln.register.Alignment;
import kiln.register.MatchOptions;
import kiln.register.Registration;
import kiln.register.Scene;
import kiln.register.Transform;
import kiln.register.TransformModel;
import kiln.register.camera.Movie.Fault;
import kiln.register.camera.Movie.Motion;
import kiln.register.camera.Movie.Specimen;
import kiln.register.refine.Level;
import kiln.register.refine.Raster;
import kiln.testing.Engine;
import org.junit.Test;

/** On seeded movies from faulty cameras, every plane is right or reported, and few are reported. */
public class FaultyCameraTest {
  /** Every specimen meets every fault once. */
  private static final int MOVIES = Specimen.values().length * Fault.values().length;

  private static final int MAX_REPORTED = 4;

  @Test
  public void everyPlaneIsRightOrReported() {
    int reported = 0;
    for (int seed = 0; seed < MOVIES; seed++) {
      Specimen specimen = pick(Specimen.values(), seed);
      Motion motion = pick(Motion.values(), seed);
      Fault fault = pick(Fault.values(), seed);
      Movie movie = new Movie(seed, specimen, motion, fault);
      Alignment found = align(movie, seed, seed % 6 == 1 ? Engine.OPENCL : Engine.JAVA);
      String name = seed + ": " + specimen + " " + motion + " " + fault;
      int reference = seed % 11 < 3 ? 1 : 0;
      while (!found.isAligned(reference)) {
        reference++;
      }
      for (int plane = 0; plane < movie.truth.size(); plane++) {
        if (found.isAligned(plane)) {
          assertEquals(name, 0, movie.error(found, plane, reference), 1);
        }
      }
      if (specimen != Specimen.GRID && (fault == Fault.NONE || motion == Motion.STILL)) {
        assertArrayEquals(name, new int[0], found.failed());
      }
      reported += found.failed().length > 0 ? 1 : 0;
    }
    assertTrue(reported + " movies were reported", reported <= MAX_REPORTED);
  }

  @Test
  public void aFieldStopDoesNotChooseThePeriodOfAGrid() {
    Movie movie = new Movie(179, Specimen.GRID, Motion.JUMPS, Fault.FIELD_STOP);
    Alignment found = align(movie, 179, Engine.JAVA);
    int first = IntStream.range(0, movie.truth.size()).filter(found::isAligned).min().getAsInt();
    for (int plane = first; plane < movie.truth.size(); plane++) {
      assertTrue(!found.isAligned(plane) || movie.error(found, plane, first) < 1);
    }
  }

  @Test
  public void fixedPatternNoiseDoesNotHideADriftOfUnderAPixel() {
    Scene scene = Scene.texture(4, 200, 200);
    Random random = new Random(4);
    float[] pattern = Scene.beads(0, 200, 200, 0, 1).render(Transform.IDENTITY, 30, random);
    float[][] planes = new float[3][];
    for (int t = 0; t < planes.length; t++) {
      planes[t] = scene.render(Transform.translation(0.2 * t, 0), 8, random);
      for (int i = 0; i < pattern.length; i++) {
        planes[t][i] += pattern[i];
      }
    }
    Alignment found =
        Registration.align(scene.stack(planes), AlignOptions.defaults(), Engine.JAVA.execution());
    assertEquals(0.4, found.transforms().get(2).x(100, 100) - 100, 0.05);
  }

  @Test
  public void aSharpSpecimenHasNoHotPixels() {
    Scene scene = Scene.texture(1, 1024, 512);
    Random random = new Random(1);
    List<Level> planes = new ArrayList<>();
    while (planes.size() < 2) {
      planes.add(new Raster(1024, 512, scene.render(Transform.IDENTITY, 1, random)).asLevel(1));
    }
    assertEquals(0, new HotPixels(planes, Job.unwatched()).count());
  }

  @Test
  public void aFewCellsThatCrawlDoNotCarryThoseThatRest() {
    Scene resting = Scene.beads(1, 160, 160, 12, 3);
    Scene crawling = Scene.beads(2, 160, 160, 3, 3);
    Random random = new Random(1);
    float[][] planes = new float[3][];
    for (int t = 0; t < planes.length; t++) {
      planes[t] = resting.render(Transform.IDENTITY, 5, random);
      float[] moved = crawling.render(Transform.translation(6 * t, -4 * t));
      for (int i = 0; i < moved.length; i++) {
        planes[t][i] += moved[i];
      }
    }
    Alignment found =
        Registration.align(resting.stack(planes), AlignOptions.defaults(), Engine.JAVA.execution());
    assertArrayEquals(new int[0], found.failed());
    assertEquals(0, resting.error(Transform.IDENTITY, found.transforms().get(2)), 0.5);
  }

  private static Alignment align(Movie movie, int seed, Engine engine) {
    TransformModel model = seed % 3 == 0 ? TransformModel.TRANSLATION : TransformModel.RIGID;
    AlignOptions options =
        AlignOptions.defaults()
            .withMatching(MatchOptions.defaults().withModel(model))
            .withRefine(seed % 13 != 0);
    return Registration.align(
        movie.stack(seed % 9 == 1 ? 8 : 16),
        seed % 11 < 3 ? options.withReference(1) : options,
        engine.execution());
  }

  private static <T> T pick(T[] values, int seed) {
    return values[seed % values.length];
  }
}
