package kiln.label.values;

import static org.junit.Assert.assertEquals;

import java.util.Arrays;
import java.util.Random;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import org.junit.Test;

/** Parents against plain counting. */
public class ParentsTest {
  @Test
  public void theCommonestValueWinsAndTheLowestOfEquals() {
    Random random = new Random(1);
    Shape shape = Shape.of(401, 300);
    int[] objects = new int[(int) shape.count()];
    int[] values = new int[objects.length];
    int[][] counts = new int[30_000][4];
    for (int i = 0; i < objects.length; i++) {
      objects[i] = i > 0 && random.nextBoolean() ? objects[i - 1] : random.nextInt(counts.length);
      values[i] = random.nextInt(4);
      counts[objects[i]][values[i]]++;
    }
    Parents parents =
        Parents.find(
            Planes.wrap(shape, PixelType.INT32, objects),
            Planes.wrap(shape, PixelType.INT32, values),
            Job.unwatched());
    for (int label = 1; label < counts.length; label++) {
      int best = 0;
      int most = 0;
      for (int value = 1; value < 4; value++) {
        best = counts[label][value] > most ? value : best;
        most = Math.max(most, counts[label][value]);
      }
      assertEquals(best, parents.of(label));
      double pixels = Math.max(1, Arrays.stream(counts[label]).sum());
      assertEquals(most / pixels, parents.fraction(label), 0);
    }
  }
}
