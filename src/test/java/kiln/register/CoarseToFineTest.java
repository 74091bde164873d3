package kiln.register;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import kiln.core.Block;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.register.refine.CoarseSearch;
import kiln.register.refine.Level;
import kiln.register.refine.Pyramid;
import kiln.testing.Engine;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.real.FloatType;
import org.junit.Test;

/** Planes that are large enough to be searched at a lower resolution first. */
public class CoarseToFineTest {
  private static final int WIDTH = 400;
  private static final int HEIGHT = 288;
  private static final Scene SCENE = Scene.texture(1, WIDTH, HEIGHT);
  private static final Transform DRIFT = Transform.translation(-21.3, 13.6);

  private final Random random = new Random(3);

  @Test
  public void findsEachModelWithoutKeypoints() {
    for (TransformModel model : TransformModel.values()) {
      Transform truth = SCENE.motion(model, 8, random).then(DRIFT);
      Transform found = find(model, render(SCENE, truth), render(SCENE, Transform.IDENTITY)).get();
      assertEquals(model.name(), 0, SCENE.error(truth, found), 0.05);
    }
  }

  @Test
  public void findsSmallBeads() {
    Scene beads = Scene.beads(2, WIDTH, HEIGHT, 120, 1);
    Optional<Transform> found =
        find(TransformModel.RIGID, render(beads, DRIFT), render(beads, Transform.IDENTITY));
    assertEquals(0, beads.error(DRIFT, found.get()), 0.05);
  }

  @Test
  public void leavesDoubtToTheKeypoints() {
    float[] still = render(SCENE, Transform.IDENTITY);
    float[] foreign = render(Scene.texture(2, WIDTH, HEIGHT), Transform.IDENTITY);
    assertFalse(find(TransformModel.RIGID, foreign, still).isPresent());

    for (Transform motion : new Transform[] {DRIFT, Transform.translation(3, 2)}) {
      float[] torn = render(SCENE, Transform.IDENTITY);
      System.arraycopy(render(SCENE, motion), 0, torn, 0, torn.length / 2);
      assertFalse(find(TransformModel.TRANSLATION, torn, still).isPresent());
    }
    float[] turned = render(SCENE, turn(0.03));
    assertFalse(find(TransformModel.TRANSLATION, turned, still).isPresent());
  }

  @Test
  public void brightCellsThatCrawlDoNotCarryAFaintSpecimen() {
    for (int count : new int[] {3, 10, 30}) {
      Scene cells = Scene.beads(count, WIDTH, HEIGHT, count, 5);
      float[][] planes = {render(SCENE, Transform.IDENTITY), render(SCENE, Transform.IDENTITY)};
      float[][] bright = {cells.render(Transform.IDENTITY), cells.render(DRIFT)};
      for (int i = 0; i < 2 * WIDTH * HEIGHT; i++) {
        planes[i % 2][i / 2] += 8 * bright[i % 2][i / 2];
      }
      Optional<Transform> found = find(TransformModel.RIGID, planes[1], planes[0]);
      assertTrue(!found.isPresent() || SCENE.error(Transform.IDENTITY, found.get()) < 0.1);
    }
  }

  @Test
  public void aStackMixesEveryKindOfSearch() {
    Transform[] truth = {Transform.IDENTITY, DRIFT, turn(0.7), turn(0.7), turn(0.71)};
    float[][] planes =
        Arrays.stream(truth).map(each -> render(SCENE, each)).toArray(float[][]::new);
    Arrays.fill(planes[3], 1000);
    Img<FloatType> stack = SCENE.stack(planes);
    AlignOptions options = AlignOptions.defaults();
    for (int reference = 0; reference < 2; reference++) {
      Alignment found =
          Registration.align(
              stack, reference == 0 ? options : options.withReference(1), Engine.JAVA.execution());
      assertArrayEquals(new int[] {3}, found.failed());
      for (int plane : new int[] {0, 1, 2, 4}) {
        Transform expected = truth[plane].then(truth[reference].inverse());
        assertEquals(0, SCENE.error(expected, found.transforms().get(plane)), 0.05);
      }
    }
  }

  @Test
  public void aBareGridStillFails() {
    float[][] planes = new float[2][WIDTH * HEIGHT];
    for (int i = 0; i < 2 * WIDTH * HEIGHT; i++) {
      double x = Math.cos(0.9 * (i / 2 % WIDTH + 2.2 * (i % 2)));
      double y = Math.cos(0.9 * (i / 2 / WIDTH));
      planes[i % 2][i / 2] = (float) (200 * (1 + x) * (1 + y) + 3 * random.nextGaussian());
    }
    AlignOptions options = AlignOptions.defaults();
    MatchOptions quick =
        options.matching().withDetector(options.matching().detector().withUpscale(false));
    Alignment found =
        Registration.align(
            SCENE.stack(planes), options.withMatching(quick), Engine.JAVA.execution());
    assertArrayEquals(new int[] {1}, found.failed());
  }

  private static Transform turn(double angle) {
    return Transform.translation(-WIDTH / 2, -HEIGHT / 2)
        .then(Transform.similarity(Math.cos(angle), Math.sin(angle), WIDTH / 2, HEIGHT / 2));
  }

  private float[] render(Scene scene, Transform motion) {
    return scene.render(motion, 3, random);
  }

  private static Optional<Transform> find(TransformModel model, float[] moving, float[] fixed) {
    MatchOptions options = MatchOptions.defaults().withModel(model);
    return new CoarseSearch(options, pyramid(moving), pyramid(fixed), Job.unwatched()).find();
  }

  private static Pyramid pyramid(float[] pixels) {
    Block shorts = Block.allocate(PixelType.UINT16, pixels.length);
    for (int i = 0; i < pixels.length; i++) {
      shorts.set(i, Math.max(0, Math.round(pixels[i])));
    }
    return new Pyramid(new Level(shorts, WIDTH, HEIGHT), false, Job.unwatched());
  }
}
