package kiln.command.objects;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.ImageStack;
import ij.gui.Roi;
import ij.measure.ResultsTable;
import ij.process.FloatProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.imagej.roi.NamedRois;
import kiln.testing.Engine;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/**
 * Medians, parents, children, sizes with units and ROIs, on images small enough to count by eye.
 */
public class ObjectColumnsTest {
  private static final float NAN = Float.NaN;
  private static final float[] CELLS = {4, 4, 4, 4, 0, 9, 9, 9, 0, 2};

  @Rule public final Folder folder = new Folder();

  @Test
  public void eachChannelAndFrameHasItsMedian() throws IOException {
    float[] first = {1, 100, 2, 7, 50, 5, 3, 900, 50, 8};
    float[] second = {1, 1, NAN, 6, 0, -2, -2, 0, 0, NAN};
    String intensity = "intensity=" + save("values", 2, first, second, second, first);
    for (Engine engine : new Engine[] {Engine.JAVA, Engine.OPENCL}) {
      String device = "device=" + engine.key();
      assertEquals(
          "8.0 NaN 4.5 NaN 5.0 -2.0 NaN 8.0 NaN 4.5 -2.0 5.0",
          column("Median", "measure", intensity, "median", device));
      assertEquals(
          "4.5 1.0 5.0 -2.0 8.0 NaN 1.0 4.5 -2.0 5.0 NaN 8.0",
          column("Median", "label", intensity, "median", "nan=skip", device));
    }
    run("measure", "median").failed(2, "needs an 'intensity'");
  }

  @Test
  public void aChildCountsForItsParentAlone() throws IOException {
    // Spot 2 lies on cell 4 with one pixel and on cell 9 with two. Spot 5 lies on no cell.
    String spots = save("spots", 1, new float[] {1, 0, 7, 2, 2, 2, 2, 3, 5, 0});
    assertEquals("0.0 2.0 2.0", column("ChildCount", "measure", "children=" + spots));
    assertEquals("2.0 2.0 0.0", column("ChildCount", "label", "children=" + spots));
    assertEquals("0.0 1.0 2.0", column("Parent", "measure", "parents=" + spots));
    assertEquals(
        "0.25 0.6666666666666666 0.0", column("ParentFraction", "label", "parents=" + spots));
    assertTrue(header().endsWith(",Parent,ParentFraction,Unit"));
    run("label", "parents=" + save("short", 1, new float[4]))
        .failed(1, "The parents 'short.tif' are 4 x 1");
    run("measure", "children=" + save("raw", 1, new float[] {0.5f, 0, 0, 0, 0, 0, 0, 0, 0, 0}))
        .failed(1, "holds the value 0.5");
    assertTrue(run("label", "children=" + spots).succeeded().err().contains("are ignored"));
  }

  @Test
  public void sizesWithUnitsAreAreasOrVolumes() throws IOException {
    String scale = "pixel_size=0.1um";
    assertEquals("4.0 3.0", column("PixelCount", "label", scale, "min_size=0.03um"));
    assertEquals("4.0", column("PixelCount", "label", scale, "min_size=30001 nm^2"));
    assertEquals("3.0 1.0", column("PixelCount", "label", scale, "max_size=0.03\u00b5m\u00b2"));
    assertEquals("4.0 3.0", column("PixelCount", "label", scale, "min_size=2e0"));
    run("label", "min_size=50um").failed(1, "the image has no scale");
    run("label", scale, "min_size=50um3").failed(1, "the objects have areas");
    run("label", "min_size=2.5").failed(2, "'min_size' must be a whole number");
    run("label", "max_size=0").failed(2, "at least 1");
    String stack = "input=" + save("stack", 0, CELLS, CELLS);
    String voxel = "pixel_size=0.5,0.5,2um";
    assertEquals("1", Session.shell("label", stack, voxel, "min_size=3.5um").value("components"));
    assertEquals(
        "4", Session.shell("label", stack, voxel, "slices", "min_size=0.75um").value("components"));
  }

  @Test
  public void measureSavesEachObjectsOutlineUnderItsLabel() {
    run("measure", "rois=" + folder.name("rois.zip")).succeeded();
    List<Roi> rois = NamedRois.ofFile(folder.path("rois.zip"));
    assertEquals(
        Arrays.asList("2 at 9+1", "4 at 0+4", "9 at 5+3"),
        rois.stream()
            .map(roi -> roi.getName() + " at " + roi.getBounds().x + "+" + roi.getBounds().width)
            .collect(Collectors.toList()));
    run("measure", "rois=manager").failed(2, "needs ImageJ with a display");
  }

  private String column(String name, String verb, String... keys) throws IOException {
    String[] all = Arrays.copyOf(keys, keys.length + 1);
    all[keys.length] = "table=" + folder.name("table.csv");
    run(verb, all).succeeded();
    double[] values = ResultsTable.open(folder.name("table.csv")).getColumn(name);
    return Arrays.stream(values).mapToObj(Double::toString).collect(Collectors.joining(" "));
  }

  private String header() throws IOException {
    return Files.readAllLines(folder.path("table.csv")).get(0);
  }

  private Session run(String verb, String... keys) {
    return Session.shell(
        Stream.concat(Stream.of(verb, "input=" + save("cells", 1, CELLS)), Arrays.stream(keys))
            .toArray(String[]::new));
  }

  /** Saves rows as planes: so many channels in each frame, or with 0 as slices. */
  private String save(String name, int channels, float[]... rows) {
    ImageStack stack = new ImageStack(rows[0].length, 1);
    Arrays.stream(rows).forEach(row -> stack.addSlice(new FloatProcessor(row.length, 1, row)));
    ImagePlus image = new ImagePlus(name, stack);
    if (channels > 0) {
      image.setDimensions(channels, 1, rows.length / channels);
    }
    IJ.saveAsTiff(image, folder.name(name + ".tif"));
    return folder.name(name + ".tif");
  }
}
