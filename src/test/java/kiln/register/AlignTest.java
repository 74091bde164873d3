package kiln.register;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import kiln.device.Execution;
import kiln.testing.OnEveryEngine;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.real.FloatType;
import org.junit.Test;

/** Whole alignments of stacks with known transforms. */
public class AlignTest extends OnEveryEngine {
  private static final int WIDTH = 160;
  private static final int HEIGHT = 128;
  private static final Scene SCENE = Scene.texture(1, WIDTH, HEIGHT);

  private final Random random = new Random(5);

  @Test
  public void recoversEachModelWithinATwentiethOfAPixel() {
    for (TransformModel model : TransformModel.values()) {
      List<Transform> truth = motions(model, 4);
      Img<FloatType> stack = SCENE.stack(render(truth));
      check(truth, Registration.align(stack, options(model), engine.execution()), 0.05);
    }
  }

  @Test
  public void matchingAloneRecoversAQuarterTurn() {
    List<Transform> truth =
        Arrays.asList(Transform.IDENTITY, Transform.similarity(0, 1, 140.3, -9));
    AlignOptions options = AlignOptions.defaults().withRefine(false);
    check(truth, Registration.align(SCENE.stack(render(truth)), options, engine.execution()), 0.1);
  }

  @Test
  public void alignsToAPlaneInTheMiddle() {
    List<Transform> truth = motions(TransformModel.RIGID, 4);
    truth.add(2, truth.remove(0));
    AlignOptions options = AlignOptions.defaults().withReference(2);
    Alignment found = Registration.align(SCENE.stack(render(truth)), options, engine.execution());
    check(truth, found, 0.05);
    assertEquals(Transform.IDENTITY, found.transforms().get(2));
  }

  @Test
  public void theLastOf200NoisyCopiesIsOffByUnderATenthOfAPixel() {
    Scene small = Scene.texture(2, 96, 96);
    float[] clean = small.render(Transform.IDENTITY);
    float[][] planes = new float[200][clean.length];
    for (float[] plane : planes) {
      for (int i = 0; i < plane.length; i++) {
        plane[i] = clean[i] + 15 * (float) random.nextGaussian();
      }
    }
    AlignOptions options = AlignOptions.defaults().withReference(0);
    Alignment found = Registration.align(small.stack(planes), options, engine.execution());
    assertArrayEquals(new int[0], found.failed());
    assertEquals(0, small.error(Transform.IDENTITY, found.transforms().get(199)), 0.1);
  }

  @Test
  public void reportsABlankAndAForeignPlaneAndAlignsThoseAfterThem() {
    List<Transform> truth = motions(TransformModel.RIGID, 7);
    float[][] planes = render(truth);
    Arrays.fill(planes[2], 0);
    planes[4] = Scene.texture(9, WIDTH, HEIGHT).render(Transform.IDENTITY);
    AlignOptions options = AlignOptions.defaults();
    for (AlignOptions each : Arrays.asList(options, options.withReference(0))) {
      Alignment found = Registration.align(SCENE.stack(planes), each, engine.execution());
      check(truth, found, 0.05, 2, 4);
      assertEquals(found.transforms().get(1), found.transforms().get(2));
    }
  }

  @Test
  public void phaseCorrelationAlignsWhatMatchingCannot() {
    Scene beads = Scene.beads(4, WIDTH, HEIGHT, 3, 2);
    List<Transform> truth = Arrays.asList(Transform.IDENTITY, Transform.translation(-7.3, 4.6));
    Img<FloatType> stack = beads.stack(beads.render(truth.get(0)), beads.render(truth.get(1)));
    AlignOptions options = options(TransformModel.TRANSLATION);
    check(truth, Registration.align(stack, options, engine.execution()), 0.05);
    check(truth, Registration.align(stack, options.withRefine(false), engine.execution()), 0, 1);
  }

  @Test
  public void givesTheSameTransformsWithLittleMemory() {
    Scene wide = Scene.texture(3, 400, 300);
    Img<FloatType> stack =
        wide.stack(
            wide.render(Transform.IDENTITY),
            wide.render(wide.motion(TransformModel.RIGID, 9, random)));
    Execution execution = engine.execution();
    assertEquals(
        Registration.align(stack, AlignOptions.defaults(), execution).transforms(),
        Registration.align(stack, AlignOptions.defaults(), execution.withMemory(8 << 20))
            .transforms());
  }

  @Test
  public void croppingLeavesNoEmptyPixel() {
    Img<FloatType> stack = SCENE.stack(render(motions(TransformModel.HOMOGRAPHY, 3)));
    Execution execution = engine.execution();
    Alignment found =
        Registration.align(stack, options(TransformModel.HOMOGRAPHY).withCrop(true), execution);
    Img<FloatType> cropped = Registration.warp(stack, found, Interpolation.NEAREST, execution);
    cropped.forEach(pixel -> assertTrue(pixel.get() != 0));
    assertTrue(cropped.size() > 0.7 * stack.size());
  }

  private static AlignOptions options(TransformModel model) {
    return AlignOptions.defaults().withMatching(MatchOptions.defaults().withModel(model));
  }

  private List<Transform> motions(TransformModel model, int planes) {
    List<Transform> motions = new ArrayList<>();
    while (motions.size() < planes) {
      motions.add(motions.isEmpty() ? Transform.IDENTITY : SCENE.motion(model, 10, random));
    }
    return motions;
  }

  private float[][] render(List<Transform> motions) {
    return motions.stream().map(motion -> SCENE.render(motion, 1, random)).toArray(float[][]::new);
  }

  private static void check(List<Transform> truth, Alignment found, double pixels, int... failed) {
    assertArrayEquals(failed, found.failed());
    for (int i = 0; i < truth.size(); i++) {
      if (found.isAligned(i)) {
        assertEquals("Plane " + i, 0, SCENE.error(truth.get(i), found.transforms().get(i)), pixels);
      }
    }
  }
}
