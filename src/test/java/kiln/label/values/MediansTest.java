package kiln.label.values;

import static org.junit.Assert.assertArrayEquals;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import kiln.core.Budget;
import kiln.core.Job;
import kiln.core.Monitor;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import org.junit.Test;

/** Medians equal those of sorting each object, however few objects fit the memory. */
public class MediansTest {
  private static final double[] SPECIAL = {
    0, -0.0, Double.NaN, Double.MAX_VALUE, Double.NEGATIVE_INFINITY, Double.MIN_VALUE
  };

  @Test
  public void equalSortingWithAnyMemory() {
    Random random = new Random(5);
    for (int round = 0; round < 24; round++) {
      int[] labels = new int[round == 0 ? 150_000 : 1 + random.nextInt(60)];
      double[] values = new double[labels.length];
      for (int i = 0; i < labels.length; i++) {
        labels[i] = i > 0 && random.nextBoolean() ? labels[i - 1] : 1000 * random.nextInt(5);
        double usual = round % 2 == 0 ? random.nextGaussian() : random.nextInt(4) - 1;
        values[i] = random.nextInt(12) == 0 ? SPECIAL[random.nextInt(SPECIAL.length)] : usual;
      }
      for (long room : new long[] {labels.length / 6, labels.length / 2, labels.length}) {
        compare(labels, values, round % 3 == 0, room);
      }
    }
  }

  private static void compare(int[] labels, double[] values, boolean skip, long room) {
    int[] objects = Arrays.stream(labels).filter(label -> label > 0).distinct().sorted().toArray();
    long[] counts = new long[objects.length];
    double[] expected = new double[objects.length];
    for (int i = 0; i < objects.length; i++) {
      int label = objects[i];
      double[] own =
          IntStream.range(0, labels.length)
              .filter(at -> labels[at] == label)
              .mapToDouble(at -> values[at])
              .toArray();
      double[] sorted = Arrays.stream(own).filter(v -> !Double.isNaN(v)).sorted().toArray();
      int n = sorted.length;
      counts[i] = own.length;
      boolean missing = n == 0 || n < own.length && !skip;
      expected[i] =
          missing
              ? Double.NaN
              : n % 2 == 1 ? sorted[n / 2] : sorted[n / 2 - 1] / 2 + sorted[n / 2] / 2;
    }
    Shape shape = Shape.of(labels.length);
    Medians medians =
        new Medians(
            Planes.wrap(shape, PixelType.INT32, labels),
            Planes.wrap(shape, PixelType.FLOAT64, values),
            objects,
            skip,
            new Job(Monitor.NONE, new Budget(room * Double.BYTES)));
    assertArrayEquals(expected, medians.find(counts), Double.MIN_VALUE);
  }
}
