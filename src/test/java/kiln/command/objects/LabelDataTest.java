package kiln.command.objects;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import ij.ImagePlus;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import kiln.command.LabelCommand;
import kiln.command.MeasureCommand;
import kiln.command.run.Outcome;
import kiln.core.Blocks;
import kiln.core.PixelType;
import kiln.core.Table;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.testing.OnBothEngines;
import kiln.testing.Options;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Test;

/** Kiln Label and Kiln Measure on real images, against SciPy's labels and MorphoLibJ's tables. */
public class LabelDataTest extends OnBothEngines {
  static double[] column(Table table, String name) {
    Table.Column column =
        table.columns().stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow(() -> new AssertionError("No column " + name));
    return IntStream.range(0, table.rows()).mapToDouble(column::number).toArray();
  }

  static Table mainTable(Outcome outcome) {
    return outcome.tables().values().iterator().next();
  }

  static int[] labels(Outcome outcome) {
    return Blocks.readAll(Pixels.of(outcome.images().get(0)), PixelType.INT32).ints();
  }

  @Test
  public void labelsAreSciPys() {
    JsonObject images = TestData.json("labelling/expected.json").getAsJsonObject("images");
    for (String name : images.keySet()) {
      JsonObject cases = images.getAsJsonObject(name).getAsJsonObject("connectivity");
      String threshold = images.getAsJsonObject(name).get("threshold").getAsString();
      for (String connectivity : cases.keySet()) {
        JsonObject expected = cases.getAsJsonObject(connectivity);
        Options keys =
            keys(open(name)).and("threshold", threshold).and("connectivity", connectivity);
        Outcome outcome = Session.perform(new LabelCommand(), keys);
        assertEquals(name, expected.get("count").getAsString(), outcome.values().get("components"));
        assertEquals(
            name,
            expected.get("label_sum").getAsLong(),
            IntStream.of(labels(outcome)).asLongStream().sum());
        double[] sizes = Arrays.stream(column(mainTable(outcome), "PixelCount")).sorted().toArray();
        double[] smallest = new Gson().fromJson(expected.get("smallest_ten"), double[].class);
        assertArrayEquals(name, smallest, Arrays.copyOf(sizes, smallest.length), 0);
        assertEquals(name, expected.get("size_sum").getAsDouble(), Arrays.stream(sizes).sum(), 0);
      }
    }
  }

  @Test
  public void theTableOfAPlaneIsMorphoLibJs() throws IOException {
    compare("blobs", "120");
  }

  @Test
  public void theTableOfAVolumeIsMorphoLibJs() throws IOException {
    compare("bat_cochlea_small_3d", "0");
  }

  private void compare(String name, String threshold) throws IOException {
    ImagePlus image = open(name + ".tif");
    image.getCalibration().pixelWidth = 0.5;
    image.getCalibration().pixelHeight = 0.5;
    image.getCalibration().pixelDepth = 2;
    Outcome labelled = Session.perform(new LabelCommand(), keys(image).and("threshold", threshold));
    Outcome measured = Session.perform(new MeasureCommand(), keys(labelled.images().get(0)));
    List<String> lines = Files.readAllLines(TestData.path("labelling/" + name + "_morpholibj.csv"));
    String[] names = lines.get(0).replace("VoxelCount", "PixelCount").split(",");
    for (Table table : Arrays.asList(mainTable(labelled), mainTable(measured))) {
      assertEquals(lines.size() - 1, table.rows());
      for (int c = 0; c < names.length; c++) {
        double[] found = column(table, names[c]);
        for (int row = 0; row < found.length; row++) {
          double expected = Double.parseDouble(lines.get(row + 1).split(",")[c]);
          if (names[c].startsWith("Ellipse.Radius")) {
            // MorphoLibJ adds a twelfth of the pixel's side to each variance, not of its square.
            expected = Math.sqrt(expected * expected - 4 * (0.5 - 0.25) / 12);
          }
          assertEquals(
              names[c] + " of " + (row + 1),
              expected,
              found[row],
              1e-6 * Math.max(1e-3, Math.abs(expected)));
        }
      }
    }
  }

  private Options keys(ImagePlus input) {
    return Options.of("input", input).and("device", engine.key());
  }

  private static ImagePlus open(String name) {
    return ImageFiles.open(TestData.path("labelling/" + name));
  }
}
