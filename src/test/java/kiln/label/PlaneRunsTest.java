package kiln.label;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.util.Collections;
import java.util.Random;
import kiln.core.Imgs;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.device.Execution;
import kiln.label.connect.LabelEngine;
import kiln.label.connect.SlabLabelling;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.RealType;
import org.junit.Test;

/** Measuring a plane from its runs, against measuring its label image pixel by pixel. */
public class PlaneRunsTest {
  @Test
  public void runsGiveExactlyTheMeasurementsOfTheLabelImage() {
    Random random = new Random(3);
    for (int round = 0; round < 120; round++) {
      // The first planes have several tasks, and more objects than a thread's cache holds.
      boolean large = round < 4;
      int width = large ? 2100 : 1 + random.nextInt(70);
      int height = large ? 70 : 1 + random.nextInt(40);
      Img<? extends RealType<?>> image =
          Volume.random(random, width, height, 1, 3).as(PixelType.UINT8);
      int neighbours = round % 2 == 0 ? 4 : 8;
      LabelOptions options =
          LabelOptions.defaults()
              .withConnectivity(neighbours)
              .withByValue(round % 4 > 1)
              .withSizes(round % 3 == 0 ? 3 : 0, Long.MAX_VALUE);
      MeasureOptions shapes =
          MeasureOptions.defaults()
              .withConnectivity(neighbours)
              .withSpacing(0.5, 2, 1)
              .withShape(true);
      Measurements expected =
          Measuring.measure(
              Labelling.label(image, options, Execution.cpu()).image(),
              Collections.emptyList(),
              shapes,
              Execution.cpu());
      Job job = Job.unwatched();
      try (SlabLabelling labelling =
          new SlabLabelling(LabelEngine.inJava(job), Imgs.source(image), options, job)) {
        assertEquals(expected.size(), labelling.count());
        Measurements found =
            new Measurements(labelling.measure(Collections.emptyList(), shapes).get());
        assertEquals(expected.size(), found.size());
        for (int i = 0; i < found.size(); i++) {
          assertArrayEquals("Round " + round, values(expected.get(i)), values(found.get(i)), 0);
        }
      }
    }
  }

  private static double[] values(Region r) {
    return new double[] {
      r.label(),
      r.size(),
      r.centroid(0),
      r.centroid(1),
      r.boxMin(0),
      r.boxMax(0),
      r.boxMin(1),
      r.boxMax(1),
      r.boundary(),
      r.eulerNumber(),
      r.radius(0),
      r.radius(1),
      r.angle(0),
      r.maxFeretDiameter(),
      r.maxFeretAngle(),
      r.convexArea()
    };
  }
}
