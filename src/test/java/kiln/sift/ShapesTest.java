package kiln.sift;

import static kiln.sift.Images.draw;
import static kiln.sift.Images.gaussian;
import static kiln.sift.Images.near;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.process.FloatProcessor;
import java.util.Random;
import java.util.stream.IntStream;
import kiln.testing.OnEveryEngine;
import kiln.testing.Scenes;
import net.imglib2.img.array.ArrayImgs;
import org.junit.Test;

/** Shapes whose keypoints follow from the mathematics, and each test that a keypoint must pass. */
public class ShapesTest extends OnEveryEngine {
  private static final SiftOptions UNIT = SiftOptions.defaults().withRange(0, 1);
  private static final double STEP = Math.cbrt(2);

  @Test
  public void roundBlobsAreFoundOnceAtTheirCentres() {
    Random random = new Random(1);
    for (int n = 0; n < 48; n++) {
      double sigma = 2 * Math.pow(2, n / 24.0);
      // Whole, half and quarter pixels put the blob on a sample or exactly between two.
      double x = 40 + (n % 2 == 0 ? random.nextInt(16) / 4.0 : 4 * random.nextDouble());
      double y = 40 + (n % 2 == 0 ? random.nextInt(16) / 4.0 : 4 * random.nextDouble());
      FloatProcessor image = new FloatProcessor(85, 84);
      Scenes.addSpot(image, x, y, sigma, n % 4 < 2 ? 1 : -1);
      Keypoints found = detect(image, UNIT.withUpscale(n % 3 != 0 || sigma < 2.5));
      String blob = "sigma " + sigma + " at " + x + ", " + y;
      int[] central = near(found, x, y, 2);
      assertEquals(blob, 1, IntStream.of(central).mapToDouble(found::x).distinct().count());
      assertEquals(blob, x, found.x(central[0]), 0.05);
      assertEquals(blob, y, found.y(central[0]), 0.05);
      // The two levels straddle the blob's own sigma.
      assertEquals(blob, sigma / Math.sqrt(STEP), found.sigma(central[0]), 0.04 * sigma);
      assertEquals(blob, (STEP - 1) / (STEP + 1), found.response(central[0]), 0.007);
    }
  }

  @Test
  public void theContrastTestUsesTheFittedValue() {
    // Off every sample, so that the vertex is higher than any of them.
    FloatProcessor image = draw(64, 64, (x, y) -> gaussian(Math.hypot(x - 30.1, y - 31.4), 3.1));
    Keypoints found = detect(image, UNIT);
    double limit = 3 * found.response(near(found, 30.1, 31.4, 1)[0]);
    assertTrue(near(detect(image, UNIT.withContrast(0.9999 * limit)), 30, 31, 2).length > 0);
    assertEquals(0, near(detect(image, UNIT.withContrast(1.0001 * limit)), 30, 31, 2).length);
  }

  @Test
  public void theEdgeTestBoundsTheRatioOfCurvatures() {
    for (double angle : new double[] {0, Math.PI / 4}) {
      FloatProcessor ridge =
          draw(
              96,
              96,
              (x, y) ->
                  gaussian((x - 48) * Math.cos(angle) + (y - 48) * Math.sin(angle), 9)
                      * gaussian((y - 48) * Math.cos(angle) - (x - 48) * Math.sin(angle), 2.5));
      Keypoints loose = detect(ridge, UNIT.withEdge(1000));
      double ratio = curvatureRatio(9, 2.5, loose.sigma(near(loose, 48, 48, 1)[0]));
      assertTrue(near(detect(ridge, UNIT.withEdge(1.35 * ratio)), 48, 48, 1).length > 0);
      assertEquals(0, near(detect(ridge, UNIT.withEdge(ratio / 1.35)), 48, 48, 1).length);
    }
  }

  @Test
  public void orientationsFollowTheGradient() {
    for (int degrees = 0; degrees < 360; degrees += 37) {
      double cos = Math.cos(Math.toRadians(degrees));
      double sin = Math.sin(Math.toRadians(degrees));
      // A slope has no difference of Gaussians, so it changes only the gradients.
      FloatProcessor image =
          draw(
              80,
              80,
              (x, y) -> gaussian(Math.hypot(x - 40, y - 40), 3) + 0.2 * (x * cos + y * sin));
      Keypoints found = detect(image, UNIT);
      int[] central = near(found, 40, 40, 1);
      assertEquals(1, central.length);
      assertEquals(0, Images.turn(degrees, found.angle(central[0])), 1.5);
    }
  }

  @Test
  public void onlyPeaksAboveFourFifthsGiveKeypoints() {
    assertEquals(2, orientationsOfOval(0.001));
    assertEquals(1, orientationsOfOval(0.03));
  }

  @Test
  public void beadsOnNoiseGiveKeypointsOnTheBeads() {
    Random random = new Random(2);
    int side = Images.isFast(engine) ? 2048 : 320;
    FloatProcessor field = draw(side, side, (x, y) -> 400 + 20 * random.nextGaussian());
    double[][] beads = new double[30][];
    for (int n = 0; n < beads.length; n++) {
      double x = (n % 6 + 0.2 + 0.6 * random.nextDouble()) * side / 6;
      double y = (n / 6 + 0.2 + 0.6 * random.nextDouble()) * side / 5;
      beads[n] = new double[] {x, y};
      Scenes.addSpot(field, x, y, 2, 500 + 500 * random.nextDouble());
    }
    short[] pixels = (short[]) field.convertToShortProcessor(false).getPixels();
    Keypoints found =
        Sift.detect(
            ArrayImgs.unsignedShorts(pixels, side, side),
            SiftOptions.defaults(),
            engine.execution());
    int onBeads = 0;
    for (double[] bead : beads) {
      assertTrue(near(found, bead[0], bead[1], 0.5).length > 0);
      onBeads += near(found, bead[0], bead[1], 10).length;
    }
    assertEquals(onBeads, found.size());
  }

  @Test
  public void featurelessAndTinyImagesHaveNoKeypoints() {
    SiftOptions any = SiftOptions.defaults().withContrast(0);
    assertEquals(0, detect(draw(70, 50, (x, y) -> 0.3), any).size());
    assertEquals(0, detect(draw(70, 50, (x, y) -> 0.3), any.withRange(0, 1)).size());
    assertEquals(0, detect(draw(70, 50, (x, y) -> Double.NaN), any).size());
    assertEquals(0, detect(draw(70, 50, (x, y) -> x > 30 ? 1 : 0), any).size());
    for (int[] size : new int[][] {{1, 1}, {1, 90}, {90, 1}, {5, 5}}) {
      assertEquals(0, detect(Scenes.spots(size[0], size[1], 1), any).size());
    }
  }

  /** An oval has two opposite peaks. A slope across it raises one and lowers the other. */
  private int orientationsOfOval(double slope) {
    FloatProcessor image =
        draw(80, 80, (x, y) -> gaussian(x - 40, 3) * gaussian(y - 40, 6) + slope * x);
    return near(detect(image, UNIT), 40, 40, 1).length;
  }

  /** For the difference of Gaussians at the centre of a Gaussian oval. */
  private static double curvatureRatio(double along, double across, double sigma) {
    return (curvature(across, along, sigma) - curvature(across, along, STEP * sigma))
        / (curvature(along, across, sigma) - curvature(along, across, STEP * sigma));
  }

  private static double curvature(double own, double other, double blur) {
    return 1 / (Math.pow(Math.hypot(own, blur), 3) * Math.hypot(other, blur));
  }

  private Keypoints detect(FloatProcessor image, SiftOptions options) {
    return Sift.detect(Images.of(image), options, engine.execution());
  }
}
