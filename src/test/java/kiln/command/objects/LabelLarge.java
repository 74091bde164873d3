package kiln.command.objects;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.imagej.Canvas;
import kiln.imagej.Pixels;
import kiln.imagej.SourceStack;
import kiln.imagej.file.ImageFiles;
import kiln.imagej.file.Tiffs;
import kiln.testing.Folder;
import kiln.testing.OnBothEngines;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** Labelling from file to file, beyond the heap. It needs 11 GB of temporary disk space. */
public class LabelLarge extends OnBothEngines {
  private static final int SIDE = 2048;
  private static final List<String> HEAP = Collections.singletonList("-Xmx1g");

  @Rule public final Folder folder = new Folder();

  @Test
  public void twoGibibytesWithAHeapOfOne() throws IOException {
    Shape shape = Shape.of(SIDE, SIDE, 1, 512);
    BlockSource boxes =
        Blocks.source(
            shape,
            PixelType.UINT8,
            (start, into) -> {
              for (int i = 0; i < into.length(); i++) {
                into.bytes()[into.offset() + i] = (byte) (labelAt(start + i) == 0 ? 0 : 255);
              }
            });
    Tiffs.write(
        Canvas.image("boxes", new SourceStack(boxes, () -> {}), shape, PixelType.UINT8),
        folder.path("in.tif"));
    Session run = label("output=" + folder.path("out.tif"), "table=" + folder.path("objects.csv"));
    assertEquals("5120", run.value("components"));
    try (Stream<String> rows = Files.lines(folder.path("objects.csv"))) {
      assertEquals(5120, rows.filter(row -> row.split(",")[4].equals("102400")).count());
    }
    ImagePlus saved = ImageFiles.open(folder.path("out.tif"));
    Block plane = Block.allocate(PixelType.UINT16, SIDE * SIDE);
    short[] expected = new short[plane.length()];
    for (long start = 0; start < shape.count(); start += plane.length()) {
      Pixels.of(saved).read(start, plane);
      for (int i = 0; i < expected.length; i++) {
        expected[i] = (short) labelAt(start + i);
      }
      assertTrue("Plane " + start / plane.length(), Arrays.equals(expected, plane.shorts()));
    }
    ImageFiles.release(saved);
  }

  @Test
  public void aMillionRows() throws IOException {
    ImagePlus dots = IJ.createImage("dots", SIDE, SIDE, 1, 8);
    for (int i = 0; i < SIDE * SIDE; i++) {
      dots.getProcessor().set(i, i % 2 + i / SIDE % 2 == 0 ? 9 : 0);
    }
    Tiffs.write(dots, folder.path("in.tif"));
    label("intensity=" + folder.path("in.tif"), "table=" + folder.path("objects.csv"));
    try (Stream<String> rows = Files.lines(folder.path("objects.csv"))) {
      String[] last = rows.skip(1 << 20).findFirst().orElse("").split(",");
      assertArrayEquals(
          new String[] {"1048576", "1", "1", "2046.5"}, Arrays.copyOfRange(last, 3, 7));
    }
  }

  /** Boxes of 32 x 32 x 100, in a lattice of 32 x 32 x 5. */
  private static int labelAt(long index) {
    int x = (int) (index & SIDE - 1);
    int y = (int) (index >> 11 & SIDE - 1);
    int z = (int) (index >> 22);
    boolean inside = (x & 32) == 0 && (y & 32) == 0 && z % 103 < 100;
    return inside ? 1 + x / 64 + y / 64 * 32 + z / 103 * 1024 : 0;
  }

  private Session label(String first, String second) {
    return Session.process(
            HEAP,
            "label",
            "input=" + folder.path("in.tif"),
            "device=" + engine.key(),
            first,
            second)
        .succeeded();
  }
}
