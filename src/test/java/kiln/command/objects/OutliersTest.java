package kiln.command.objects;

import static org.junit.Assert.assertEquals;

import ij.ImagePlus;
import ij.process.AutoThresholder;
import ij.process.ImageProcessor;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import kiln.command.run.Outcome;
import org.junit.Test;

/** Kiln Label's automatic thresholds on images with outlying pixels. */
public class OutliersTest extends LabelCases {
  private static final int SIDE = 200;

  @Test
  public void oneSaturatedPixelHidesNoCells() {
    ImagePlus image = open("one_saturated_pixel.tif");
    assertEquals(0, count(image, "Otsu", "imagej"));
    noted("histogram=full");
    assertEquals(25, count(image, "Otsu", "full"));
    noted("without 1 outlying pixel");
  }

  @Test
  public void noKindOfOutlierHidesCells() {
    for (int kind = 0; kind < 6; kind++) {
      ImagePlus image = cells(kind < 3 ? 16 : 32, kind < 3 ? 1 : 0.001, kind);
      ImageProcessor plane = image.getProcessor();
      assertEquals(16, count(image, "Otsu", "imagej"));
      assertEquals(16, count(image, "Otsu", "full"));
      noted();
      Random random = new Random(kind);
      for (int i = 0; i < 150; i++) {
        int anywhere = random.nextInt(SIDE * SIDE);
        int[] places = {anywhere, i % 4 + i / 40 * SIDE, i % 3, anywhere, i, i % 2 * 9};
        float hot = 1000 + random.nextInt(64000);
        float[] values = {hot, 65535, 60000 + hot / 20, hot, -9999, i % 2 == 0 ? 1e30f : -500};
        plane.setf(places[kind], values[kind]);
      }
      count(image, "Otsu", "imagej");
      noted("histogram=full");
      for (String method : Arrays.asList("Otsu", "Default", "Li", "Intermodes", "Moments")) {
        assertEquals(method + " on kind " + kind, 16, count(image, method, "full"));
      }
    }
  }

  @Test
  public void aFewBrightBeadsAreNoOutliers() {
    Random random = new Random(3);
    IntToDoubleFunction bead = i -> i % SIDE < 5 && i / SIDE < 5 ? 30000 : 100;
    ImagePlus image = image(16, SIDE, SIDE, 1, i -> bead.applyAsDouble(i) + random.nextInt(20));
    expect(label(image, "threshold", "Otsu", "histogram", "full"), "PixelCount", 25);
    noted();
    // In ImageJ's bins this image is a mask, whose threshold lies within the beads.
    label(image, "threshold", "Otsu");
    noted("histogram=full");
    image.getProcessor().set(9, 9, 20000);
    expect(label(image, "threshold", "Otsu"), "PixelCount", 25, 1);
    noted();
    ImagePlus steps = image(32, 9, 1, 1, i -> i < 5 ? 0 : i < 8 ? 0.5 : 1);
    expect(label(steps, "threshold", "Otsu", "histogram", "full"), "PixelCount", 4);
  }

  @Test
  public void aFullHistogramHasEveryLevel() {
    ImagePlus image = cells(16, 4, 1);
    int[] levels = image.getProcessor().getHistogram();
    ImagePlus shifted = image.duplicate();
    shifted.getProcessor().multiply(16);
    for (String method : "Otsu Default Li Mean Triangle Yen MaxEntropy Percentile".split(" ")) {
      int expected = new AutoThresholder().getThreshold(method, levels);
      assertEquals(method, expected, threshold(image, method, "full"), 0);
      assertEquals(method, 16 * expected + 15, threshold(shifted, method, "full"), 0);
    }
  }

  private int count(ImagePlus image, String method, String histogram) {
    Outcome outcome = label(image, "threshold", method, "histogram", histogram, "min_size", "20");
    return Integer.parseInt(outcome.values().get("components"));
  }

  /** Sixteen squares of 240 on a background of 100, with noise, all times a gain. */
  private static ImagePlus cells(int bits, double gain, long seed) {
    Random random = new Random(seed);
    IntToDoubleFunction clean = i -> i % 50 / 20 == 1 && i / SIDE % 50 / 20 == 1 ? 240 : 100;
    return image(
        bits, SIDE, SIDE, 1, i -> gain * (clean.applyAsDouble(i) + 5 * random.nextGaussian()));
  }
}
