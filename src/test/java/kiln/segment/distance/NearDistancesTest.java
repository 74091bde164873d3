package kiln.segment.distance;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.util.SplittableRandom;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.ScratchImages;
import kiln.core.Shape;
import kiln.testing.Images;
import org.junit.Test;

/** Holds the quick way for narrow objects to the general one. */
public class NearDistancesTest {
  private static final long[][] SIZES = {
    {1, 1}, {70, 1}, {1, 270}, {2, 9}, {33, 17}, {150, 211}, {9, 7, 5}
  };
  private static final double[][] SPACINGS = {{1, 1, 1}, {1, 1.25, 2}, {3, 0.5, 1}, {0.3, 0.31, 1}};

  @Test
  public void theDistancesAreTheSameBytesWhateverTheWidth() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 140; trial++) {
      Shape shape = Shape.of(SIZES[trial % SIZES.length]);
      double[] spacing = SPACINGS[trial % SPACINGS.length];
      double background = Math.pow(0.1, random.nextDouble(4));
      Planes mask =
          Images.of(PixelType.UINT16, shape, i -> random.nextDouble() < background ? 0 : 1);
      Planes expected = Planes.allocate(shape, PixelType.FLOAT32);
      Planes found = Planes.allocate(shape, PixelType.FLOAT32);
      DistanceTransform.distances(mask, spacing, expected, ScratchImages.HEAP, Job.unwatched());
      DistanceTransform.distancesWithin(
          10, mask, spacing, found, ScratchImages.HEAP, Job.unwatched());
      for (int z = 0; z < found.count(); z++) {
        assertArrayEquals(
            "trial " + trial, (float[]) expected.array(z), (float[]) found.array(z), 0);
      }
    }
  }

  @Test
  public void itGivesUpJustBeyondItsReach() {
    for (int beyond = 0; beyond < 2; beyond++) {
      Shape shape = Shape.of(5, NearDistances.REACH + 1 + beyond);
      Planes mask = Images.of(PixelType.UINT16, shape, i -> i < 5 ? 0 : 1);
      Planes found = Planes.allocate(shape, PixelType.FLOAT32);
      assertEquals(
          beyond == 0,
          NearDistances.run(new Metric(shape, SPACINGS[0]), mask, found, Job.unwatched()));
    }
  }
}
