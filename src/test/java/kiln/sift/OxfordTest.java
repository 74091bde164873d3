package kiln.sift;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import com.google.gson.JsonObject;
import ij.IJ;
import ij.ImagePlus;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import kiln.testing.Engine;
import kiln.testing.OnEveryEngine;
import kiln.testing.TestData;
import net.imglib2.img.array.ArrayImgs;
import org.junit.Test;

/** Photographs with known homographies, against what OpenCV finds in them. */
public class OxfordTest extends OnEveryEngine {
  private static final String[] SEQUENCES = {"graf", "boat"};

  @Test
  public void findsTheKeypointsThatOpenCvFinds() throws IOException {
    assumeTrue("One slow engine is enough", engine == Engine.OPENCL || Images.isFast(engine));
    for (String sequence : SEQUENCES) {
      Keypoints found = detect(sequence, 1);
      double[][] ours =
          IntStream.range(0, found.size())
              .mapToObj(i -> Arrays.asList(found.x(i), found.y(i)))
              .distinct()
              .map(point -> new double[] {point.get(0), point.get(1)})
              .toArray(double[][]::new);
      List<String> lines =
          Files.readAllLines(TestData.path("oxford/" + sequence + "/img1_keypoints.csv"));
      double[][] theirs =
          lines.stream()
              .skip(1)
              .map(line -> line.substring(0, line.indexOf(',', line.indexOf(',') + 1)))
              .distinct()
              .map(OxfordTest::numbers)
              .toArray(double[][]::new);
      long near =
          Arrays.stream(theirs)
              .filter(p -> Arrays.stream(ours).anyMatch(q -> within(p[0] - q[0], p[1] - q[1], 1)))
              .count();
      assertEquals(sequence, theirs.length, ours.length, 0.1 * theirs.length);
      assertTrue(sequence + ": " + near, near >= 0.9 * theirs.length);
    }
  }

  @Test
  public void makesMoreCorrectMatchesThanOpenCv() throws IOException {
    assumeTrue("OpenCL on a CPU takes a minute", Images.isFast(engine));
    JsonObject expected = TestData.json("oxford/expected.json").getAsJsonObject("sequences");
    int ours = 0;
    int theirs = 0;
    for (String sequence : SEQUENCES) {
      Keypoints first = detect(sequence, 1);
      JsonObject pairs = expected.getAsJsonObject(sequence).getAsJsonObject("pairs");
      for (int n = 2; n <= 4; n++) {
        String file = "oxford/" + sequence + "/H1to" + n + "p.txt";
        double[] truth = numbers(String.join(" ", Files.readAllLines(TestData.path(file))));
        ours += correct(first, detect(sequence, n), truth);
        theirs += pairs.getAsJsonObject("1->" + n).get("correct").getAsInt();
      }
    }
    assertTrue(ours + " against " + theirs, ours > theirs);
  }

  private int correct(Keypoints input, Keypoints target, double[] h) {
    Matches matches = Sift.match(input, target, 0.8, engine.execution());
    int correct = 0;
    for (int m = 0; m < matches.size(); m++) {
      double x = input.x(matches.input(m));
      double y = input.y(matches.input(m));
      double w = h[6] * x + h[7] * y + h[8];
      double dx = (h[0] * x + h[1] * y + h[2]) / w - target.x(matches.target(m));
      double dy = (h[3] * x + h[4] * y + h[5]) / w - target.y(matches.target(m));
      correct += within(dx, dy, 3) ? 1 : 0;
    }
    return correct;
  }

  private Keypoints detect(String sequence, int n) {
    ImagePlus image =
        IJ.openImage(TestData.path("oxford/" + sequence + "/img" + n + ".png").toString());
    byte[] pixels = (byte[]) image.getProcessor().getPixels();
    return Sift.detect(
        ArrayImgs.unsignedBytes(pixels, image.getWidth(), image.getHeight()),
        SiftOptions.defaults(),
        engine.execution());
  }

  private static boolean within(double dx, double dy, double distance) {
    return dx * dx + dy * dy <= distance * distance;
  }

  private static double[] numbers(String text) {
    return Arrays.stream(text.trim().split("[,\\s]+")).mapToDouble(Double::parseDouble).toArray();
  }
}
