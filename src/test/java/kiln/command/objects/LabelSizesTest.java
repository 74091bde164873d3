package kiln.command.objects;

import static kiln.command.objects.LabelDataTest.column;
import static kiln.command.objects.LabelDataTest.labels;
import static kiln.command.objects.LabelDataTest.mainTable;
import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.Random;
import kiln.command.LabelCommand;
import kiln.command.MeasureCommand;
import kiln.command.run.Outcome;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.label.LabelOptions;
import kiln.label.connect.SlabLabelling;
import kiln.label.hyperstack.ChannelFrame;
import kiln.label.hyperstack.HyperstackLabelling;
import kiln.testing.Folder;
import kiln.testing.OnBothEngines;
import kiln.testing.Options;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** Sizes at which labels, indices and memory run out in other tools. */
public class LabelSizesTest extends OnBothEngines {
  @Rule public final Folder folder = new Folder();

  /** The labels of all but small images go to their file while the table is made. */
  @Test
  public void savedLabelsAndTheirTableEqualThoseInMemory() {
    for (int depth : new int[] {1, 9}) {
      Random random = new Random(depth);
      ImagePlus image = LabelCases.image(8, 500, 270 / depth, depth, i -> random.nextInt(12) / 11);
      Options keys = Options.of("input", image).and("device", engine.key());
      Outcome shown = Session.perform(new LabelCommand(), keys);
      File file = folder.file(depth + ".tif");
      Outcome saved = Session.perform(new LabelCommand(), keys.and("output", file));
      assertArrayEquals(
          labels(shown),
          Blocks.readAll(Pixels.of(ImageFiles.open(file.toPath())), PixelType.INT32).ints());
      for (String name : Arrays.asList("Centroid.X", depth == 1 ? "Perimeter" : "SurfaceArea")) {
        assertArrayEquals(column(mainTable(shown), name), column(mainTable(saved), name), 0);
      }
    }
  }

  @Test
  public void aLaterFrameWidensTheWholeResult() {
    ImagePlus image = IJ.createHyperStack("dots", 512, 512, 1, 1, 2, 8);
    image.getStack().getProcessor(1).set(3, 0, 1);
    byte[] dots = (byte[]) image.getStack().getPixels(2);
    for (int i = 0; i < dots.length; i++) {
      dots[i] = (byte) (i % 2 + i / 512 % 2 == 0 ? 1 : 0);
    }
    Outcome outcome = label(keys(image).and("measure", false));
    assertEquals("65537", outcome.values().get("components"));
    assertEquals(32, outcome.images().get(0).getBitDepth());
    assertEquals(1, labels(outcome)[3]);
    assertEquals(65536, labels(outcome)[dots.length + 510 * 512 + 510]);
    dots[0] = 0;
    assertEquals(16, label(keys(image).and("measure", false)).images().get(0).getBitDepth());
  }

  @Test
  public void aCheckerboardIsNeverSqueezedIntoFloat() {
    int side = 5794;
    ImagePlus image = IJ.createImage("board", side, side, 1, 8);
    byte[] pixels = (byte[]) image.getProcessor().getPixels();
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] = (byte) ((i % side + i / side + 1) % 2);
    }
    Options keys = keys(image).and("connectivity", "4").and("measure", false);
    String message = assertThrows(KilnException.class, () -> label(keys)).getMessage();
    assertTrue(message, message.contains("16785218 objects") && message.contains(".hdr"));
    File header = folder.file("board.hdr");
    assertEquals("16785218", label(keys.and("output", header)).values().get("components"));
    ImagePlus saved = ImageFiles.open(header.toPath());
    Block last = Block.allocate(PixelType.INT32, 3);
    Pixels.of(saved).read(pixels.length - 3, last);
    ImageFiles.release(saved);
    assertArrayEquals(new int[] {16785217, 0, 16785218}, last.ints());
  }

  @Test
  public void lonePixelsInATallImageStayApart() {
    ImagePlus image = IJ.createImage("tall", 2050, 8192, 1, 8);
    image.getProcessor().set(2048, 2, 1);
    image.getProcessor().set(2048, 4, 1);
    assertArrayEquals(
        new double[] {2.5, 4.5}, column(mainTable(label(keys(image))), "Centroid.Y"), 0);
  }

  @Test
  public void aRodCrossesTwoToTheThirtyFirstPixel() {
    Shape shape = Shape.of(2048, 2048, 1, 513);
    int plane = 2048 * 2048;
    BlockSource rod =
        Blocks.source(
            shape,
            PixelType.UINT8,
            (start, into) -> {
              Arrays.fill(into.bytes(), into.offset(), into.offset() + into.length(), (byte) 0);
              for (long i = Math.floorMod(12345 - start, (long) plane);
                  i < into.length();
                  i += plane) {
                into.set((int) i, 1);
              }
            });
    LabelOptions whole = LabelOptions.defaults().withSizes(513, 513);
    HyperstackLabelling labelling =
        new HyperstackLabelling(
            shape,
            ChannelFrame.of(shape, false),
            (part, on, job) -> new SlabLabelling(on, part.in(rod), whole, job));
    assertArrayEquals(new int[] {1}, labelling.count(engine.execution()));
  }

  @Test
  public void oneMebibyteGivesTheSameLabelsAndTable() {
    ImagePlus image = IJ.createImage("noise", 400, 300, 4, 8);
    Random random = new Random(1);
    for (int z = 1; z <= 4; z++) {
      random.nextBytes((byte[]) image.getStack().getPixels(z));
    }
    Options keys = keys(image).and("threshold", "200").and("min_size", "2").and("intensity", image);
    Outcome whole = label(keys.and("connectivity", "6"));
    Outcome pieces = label(keys.and("memory", "1"));
    assertArrayEquals(labels(whole), labels(pieces));
    assertTrue(mainTable(whole).rows() > 10_000);
    assertSameNumbers(whole, pieces);
  }

  /** Medians need the labels before they are all in the file. */
  @Test
  public void aTableThatIsMadeWhileItsLabelsAreSavedIsTheSame() {
    ImagePlus image = IJ.createImage("noise", 301, 250, 5, 8);
    Random random = new Random(3);
    for (int z = 1; z <= 5; z++) {
      random.nextBytes((byte[]) image.getStack().getPixels(z));
    }
    Options keys = keys(image).and("threshold", "240").and("min_size", "2").and("intensity", image);
    Outcome shown = label(keys.and("median", true));
    File file = folder.file("labels.tif");
    assertSameNumbers(shown, label(keys.and("median", true).and("output", file)));
    ImagePlus saved = ImageFiles.open(file.toPath());
    assertArrayEquals(labels(shown), Blocks.readAll(Pixels.of(saved), PixelType.INT32).ints());
    ImageFiles.release(saved);
  }

  @Test
  public void manyPlanesAndFramesAreMeasuredAsTheirLabelsAre() {
    int planes = 2 * Job.threads() + 1;
    ImagePlus image = IJ.createHyperStack("noise", 290, 270, 1, planes, 2, 8);
    Random random = new Random(2);
    for (int i = 1; i <= image.getStackSize(); i++) {
      random.nextBytes((byte[]) image.getStack().getPixels(i));
    }
    for (boolean slices : new boolean[] {false, true}) {
      Options keys = keys(image).and("threshold", "230").and("min_size", "3").and("slices", slices);
      Outcome labelled = label(keys);
      assertArrayEquals(
          labels(label(keys.and("device", "cpu").and("memory", "1"))), labels(labelled));
      Options again = keys(labelled.images().get(0)).and("slices", slices).and("device", "cpu");
      assertSameNumbers(Session.perform(new MeasureCommand(), again), labelled);
    }
  }

  private static void assertSameNumbers(Outcome expected, Outcome found) {
    Table table = mainTable(expected);
    assertEquals(table.rows(), mainTable(found).rows());
    for (Table.Column each : table.columns().subList(1, table.columns().size())) {
      if (each.isText()) {
        Table.Column other = mainTable(found).columns().get(table.columns().indexOf(each));
        for (int row = 0; row < table.rows(); row++) {
          assertEquals(each.name(), each.text(row), other.text(row));
        }
      } else {
        assertArrayEquals(
            each.name(), column(table, each.name()), column(mainTable(found), each.name()), 0);
      }
    }
  }

  private Options keys(ImagePlus input) {
    return Options.of("input", input).and("device", engine.key());
  }

  private static Outcome label(Options keys) {
    return Session.perform(new LabelCommand(), keys);
  }
}
