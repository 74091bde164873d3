package kiln.register;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.Random;
import kiln.device.Execution;
import kiln.sift.SiftOptions;
import org.junit.Test;

/** Phase correlation and refinement alone, on planes that are hard for them. */
public class RefinementTest {
  private static final int SIDE = 192;
  private static final Scene TEXTURE = Scene.texture(1, SIDE, SIDE);
  private static final Transform SHIFT = Transform.translation(-11.3, 6.6);

  private final Random random = new Random(11);

  @Test
  public void noiseDoesNotPullShiftsTowardsHalfPixels() {
    Scene small = Scene.texture(1, 96, 96);
    Transform quarter = Transform.translation(0.25, -0.25);
    double bias = 0;
    int trials = 40;
    for (int trial = 0; trial < trials; trial++) {
      Transform found = align(small, TransformModel.TRANSLATION, quarter, 50).transforms().get(1);
      bias += (found.x(0, 0) - found.y(0, 0) - 0.5) / 2 / trials;
    }
    assertEquals(0, bias, 0.02);
  }

  @Test
  public void ignoresBleachingAndUnevenLight() {
    float[] moved = TEXTURE.render(SHIFT);
    for (int i = 0; i < moved.length; i++) {
      moved[i] = moved[i] * (0.3f + 0.2f * (i % SIDE) / SIDE) + 2f * (i / SIDE);
    }
    check(TEXTURE, SHIFT, align(TEXTURE, TransformModel.RIGID, moved), 0.05);
  }

  @Test
  public void ignoresAPartThatMovesOnItsOwnAndAHoleOfNaNs() {
    float[] moved = TEXTURE.render(SHIFT);
    float[] other = TEXTURE.render(SHIFT.then(Transform.translation(1.5, 0)));
    System.arraycopy(other, 0, moved, 0, moved.length / 4);
    Arrays.fill(moved, 100 * SIDE, 104 * SIDE, Float.NaN);
    check(TEXTURE, SHIFT, align(TEXTURE, TransformModel.RIGID, moved), 0.05);
  }

  @Test
  public void hotPixelsDoNotHoldADimSpecimenStill() {
    Scene beads = Scene.beads(2, SIDE, SIDE, 60, 2.5);
    float[] first = beads.render(Transform.IDENTITY, 10, random);
    float[] moved = beads.render(SHIFT, 10, random);
    for (int n = 0; n < 10; n++) {
      int hot = random.nextInt(first.length);
      first[hot] = 20_000;
      moved[hot] = 20_000;
    }
    check(beads, SHIFT, align(beads, TransformModel.TRANSLATION, first, moved), 0.1);
  }

  @Test
  public void followsAFewDegreesOfRotation() {
    Transform turn = Transform.similarity(Math.cos(0.05), Math.sin(0.05), 20, -30);
    check(TEXTURE, turn, align(TEXTURE, TransformModel.RIGID, turn, 2), 0.05);
  }

  @Test
  public void locatesASmoothNoisySpecimenAtACoarseLevel() {
    Scene smooth = Scene.beads(1, 256, 256, 5, 20);
    check(smooth, SHIFT, align(smooth, TransformModel.TRANSLATION, SHIFT, 5), 0.15);
  }

  @Test
  public void findsAFewBeadsInALargeNoisyField() {
    Scene beads = Scene.beads(1, 2100, 2100, 30, 2);
    Transform motion =
        beads.motion(TransformModel.RIGID, 4, random).then(Transform.translation(90, -40));
    check(beads, motion, align(beads, TransformModel.RIGID, motion, 5), 0.1);
  }

  @Test
  public void givesALoneRoundSpotNoRotation() {
    Scene spot = Scene.beads(1, 128, 128, 1, 3);
    check(spot, SHIFT, align(spot, TransformModel.RIGID, SHIFT, 5), 0.15);
  }

  @Test
  public void neverPassesOffUnrelatedPlanesAsAligned() {
    for (int seed = 0; seed < 10; seed++) {
      TransformModel model = TransformModel.values()[seed % 5];
      Scene[][] pairs = {
        {Scene.texture(seed, 64, 64), Scene.texture(~seed, 64, 64)},
        {Scene.beads(seed, 128, 128, 12, 1.5), Scene.beads(~seed, 128, 128, 12, 1.5)},
        {Scene.beads(seed, 128, 128, 20, 7), Scene.beads(~seed, 128, 128, 20, 7)},
        {Scene.beads(seed, 128, 128, 0, 1), Scene.beads(~seed, 128, 128, 0, 1)}
      };
      for (Scene[] pair : pairs) {
        float[] first = pair[0].render(Transform.IDENTITY, 3, random);
        float[] second = pair[1].render(Transform.IDENTITY, 3, random);
        assertFalse(align(pair[0], model, first, second).isAligned(1));
      }
    }
  }

  @Test
  public void planesTooSmallToJudgeFail() {
    for (int[] size : new int[][] {{1, 1}, {1, 300}, {300, 1}, {9, 9}, {17, 15}, {300_000, 3}}) {
      Scene noise = Scene.beads(0, size[0], size[1], 0, 1);
      assertFalse(align(noise, TransformModel.RIGID, Transform.IDENTITY, 9).isAligned(1));
    }
  }

  private Alignment align(Scene scene, TransformModel model, Transform motion, double noise) {
    float[] first = scene.render(Transform.IDENTITY, noise, random);
    return align(scene, model, first, scene.render(motion, noise, random));
  }

  private static Alignment align(Scene scene, TransformModel model, float[] moved) {
    return align(scene, model, scene.render(Transform.IDENTITY), moved);
  }

  /** Aligns with a detector that finds too little to match. */
  private static Alignment align(Scene scene, TransformModel model, float[] first, float[] second) {
    SiftOptions blind =
        SiftOptions.defaults().withUpscale(false).withOctaves(1).withMaxKeypoints(1);
    MatchOptions matching = MatchOptions.defaults().withModel(model).withDetector(blind);
    return Registration.align(
        scene.stack(first, second),
        AlignOptions.defaults().withMatching(matching),
        Execution.cpu());
  }

  private static void check(Scene scene, Transform truth, Alignment found, double pixels) {
    assertTrue(found.isAligned(1));
    assertEquals(0, scene.error(truth, found.transforms().get(1)), pixels);
  }
}
