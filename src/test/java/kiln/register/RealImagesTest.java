package kiln.register;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import ij.IJ;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Shape;
import kiln.core.View;
import kiln.imagej.Pixels;
import kiln.register.warp.Rectangles;
import kiln.testing.Engine;
import kiln.testing.TestData;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Photographs with published homographies, and a drifting cell. */
@RunWith(Parameterized.class)
public class RealImagesTest {
  @Parameterized.Parameter public Engine engine;

  @Parameterized.Parameters(name = "{0}")
  public static Object[] engines() {
    return new Object[] {Engine.JAVA, Engine.OPENCL};
  }

  @Test
  public void hasALowerCornerErrorThanOpenCv() throws IOException {
    JsonObject expected = TestData.json("oxford/expected.json").getAsJsonObject("sequences");
    double ours = 0;
    double theirs = 0;
    // OpenCL on a processor takes several seconds for each pair.
    boolean slow = engine != Engine.JAVA && !engine.device().traits().isGpu();
    for (String sequence : slow ? new String[] {"graf"} : new String[] {"graf", "boat"}) {
      BlockSource first = open("oxford/" + sequence + "/img1.png");
      Box view = Rectangles.planeOf(first.shape());
      JsonObject pairs = expected.getAsJsonObject(sequence).getAsJsonObject("pairs");
      for (int n = 2; n <= 4; n++) {
        Transform truth = homography("oxford/" + sequence + "/H1to" + n + "p.txt");
        Transform found =
            match(first, "oxford/" + sequence + "/img" + n + ".png").transform().get();
        for (int corner = 0; corner < 4; corner++) {
          ours +=
              truth.distance(
                      found, Rectangles.cornerX(view, corner), Rectangles.cornerY(view, corner))
                  / 4;
        }
        theirs += pairs.getAsJsonObject("1->" + n).get("mean_corner_error").getAsDouble();
      }
    }
    assertTrue(ours + " against " + theirs, ours < theirs);
  }

  @Test
  public void findsNoTransformBetweenTwoScenes() {
    Correspondence found = match(open("oxford/graf/img1.png"), "oxford/boat/img6.png");
    assertTrue(found.matches().size() > 10);
    assertFalse(found.transform().isPresent());
    assertEquals(0, found.inliers());
  }

  @Test
  public void followsTheDriftOfACell() {
    JsonObject expected =
        TestData.json("registration/expected.json")
            .getAsJsonObject("stacks")
            .getAsJsonObject("pc12.tif");
    BlockSource cell = open("registration/pc12.tif");
    MatchOptions shift = MatchOptions.defaults().withModel(TransformModel.TRANSLATION);
    Alignment found =
        Registration.align(
            View.reshape(
                cell,
                cell.shape().with(Shape.CHANNEL, 1).with(Shape.SLICE, 1).with(Shape.FRAME, 5)),
            AlignOptions.defaults().withMatching(shift).withReference(0),
            engine.execution());
    assertArrayEquals(new int[0], found.failed());
    for (int frame = 2; frame <= 5; frame++) {
      JsonObject estimates = expected.getAsJsonObject("1->" + frame);
      for (String method : estimates.keySet()) {
        JsonArray drift = estimates.getAsJsonArray(method);
        Transform back =
            Transform.translation(-drift.get(0).getAsDouble(), -drift.get(1).getAsDouble());
        assertEquals(method + frame, 0, back.distance(found.transforms().get(frame - 1), 0, 0), 1);
      }
    }
  }

  private Correspondence match(BlockSource input, String target) {
    return Registration.match(input, open(target), MatchOptions.defaults(), engine.execution());
  }

  private static BlockSource open(String file) {
    return Pixels.of(IJ.openImage(TestData.path(file).toString()));
  }

  private static Transform homography(String file) throws IOException {
    String text = String.join(" ", Files.readAllLines(TestData.path(file))).trim();
    return new Transform(
        Arrays.stream(text.split("\\s+")).mapToDouble(Double::parseDouble).toArray());
  }
}
