package kiln.segment.filter;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.util.SplittableRandom;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.View;
import kiln.testing.Images;
import org.junit.Test;

/** Runs of any length become split lines and come back, also where they cross planes. */
public class RowsTest {
  @Test
  public void aRunIsSplitAndWrittenBackAsItWas() {
    SplittableRandom random = new SplittableRandom(1);
    Shape shape = Shape.of(5001, 2, 3);
    Planes image = Images.of(PixelType.UINT16, shape, i -> random.nextInt(Levels.TOP + 1));
    double[] levels = Images.values(image);
    Planes copy = Planes.allocate(shape, PixelType.UINT16);
    double[] expected = new double[levels.length];
    Storage from = new Storage(View.of(image));
    Storage to = new Storage(View.of(copy));
    Rows rows = new Rows(9000);
    int[] line = new int[9000];
    for (int count : new int[] {1, 2, 3, 4095, 4096, 4097, 8193, 9000, 7, 8999, 100}) {
      int start = random.nextInt(levels.length - count);
      rows.read(from, start, count, line);
      for (int i = 0; i < count; i++) {
        assertEquals(levels[start + i], line[i % 2 * Rows.half(count) + i / 2], 0);
      }
      rows.write(line, count, to, start);
      System.arraycopy(levels, start, expected, start, count);
      assertArrayEquals(expected, Images.values(copy), 0);
    }
  }
}
