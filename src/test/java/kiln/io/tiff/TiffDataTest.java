package kiln.io.tiff;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import ij.ImagePlus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.io.Formats;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageInfo;
import kiln.io.image.Selectors;
import kiln.io.image.Spacing;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.ImageFixtures;
import kiln.testing.Images;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;

/** Real TIFF files, against what tifffile reads from them. */
public class TiffDataTest {
  @Rule public final Folder folder = new Folder();

  @Test
  public void everyFileGivesItsAxesScaleAndSums() {
    int files = 0;
    for (Map.Entry<String, JsonElement> entry : TestData.json("formats/expected.json").entrySet()) {
      JsonObject expected = entry.getValue().getAsJsonObject();
      if (expected.get("reader").getAsString().startsWith("tifffile")) {
        Path path = TestData.path("formats/" + entry.getKey());
        path = expected.has("open") ? path.resolve(expected.get("open").getAsString()) : path;
        JsonArray series = expected.getAsJsonArray("series");
        for (int i = 0; i < series.size(); i++) {
          check(path + "#series=" + (i + 1), series.get(i).getAsJsonObject());
        }
        files++;
      }
    }
    assertTrue(files >= 14);
  }

  @Test
  public void aCubeFromGdalHasItsWavelengthsGainsAndNoData() {
    ImageInfo cube =
        ImageFixtures.info(
            TestData.path("formats/geotiff/enmap_potsdam_tile_128_0.tif").toString());
    assertEquals(418.24, cube.bands().nanometres()[0], 0);
    assertEquals(1e-4, cube.gains().get().gains()[223], 0);
    assertEquals(-32768, cube.noData(), 0);
  }

  @Test
  public void anyFileOfASetOpensAllOfItAndOneStandsForIt() {
    Path first = TestData.path("formats/ome-tiff/master/multifile-Z1.ome.tiff");
    Path third = first.resolveSibling("multifile-Z3.ome.tiff");
    assertArrayEquals(
        ImageFixtures.values(first.toString()), ImageFixtures.values(third.toString()), 0);
    assertEquals(first, Formats.mainFile(third));
    assertEquals(5, Formats.filesOf(third).size());
  }

  @Test
  public void theCasesFromTheFieldAreRight() {
    assertEquals(5, objects("saved_again_by_pillow.tif", "slices").length);
    assertArrayEquals(new double[] {250}, column("label", "voxel_size.ome.tif", "Volume"), 0);
    assertEquals(2, objects("two_positions.ome.tif").length);
    assertEquals(1, objects("two_positions.ome.tif#series=2").length);
    assertArrayEquals(
        new double[] {16_777_217, 16_777_218}, column("measure", "int64_labels.tif", "Label"), 0);
    ImagePlus marked = ImageFiles.open(TestData.path("cases/no_data.tif"));
    assertEquals(
        0.25,
        Arrays.stream(Images.values(Pixels.values(marked)))
            .filter(Double::isFinite)
            .average()
            .getAsDouble(),
        0);
  }

  private double[] objects(String name, String... keys) {
    return column("label", name, "Label", keys);
  }

  private double[] column(String verb, String name, String column, String... keys) {
    List<String> words =
        new ArrayList<>(
            Arrays.asList(
                verb,
                "input=" + TestData.path("cases") + "/" + name,
                "table=" + folder.name("a.csv"),
                "device=cpu"));
    words.addAll(Arrays.asList(keys));
    Session.shell(words.toArray(new String[0])).succeeded();
    String[] rows = EnviFiles.text(folder.path("a.csv")).split("\\R");
    int index = Arrays.asList(rows[0].split(",")).indexOf(column);
    return Arrays.stream(rows)
        .skip(1)
        .mapToDouble(row -> Double.parseDouble(row.split(",")[index]))
        .toArray();
  }

  private static void check(String name, JsonObject expected) {
    String axes = expected.get("axes").getAsString().replace('S', 'C');
    ImageInfo info = ImageFixtures.info(name);
    assertEquals(name, shapeOf(axes, expected), info.shape());
    assertEquals(name, expected.get("dtype").getAsString(), info.type().toString());
    double[] values = ImageFixtures.values(name);
    assertEquals(name, expected.get("sum").getAsDouble(), Arrays.stream(values).sum(), 0.5);
    int length = (int) (info.width() * info.height());
    for (int i = 0; expected.has("plane_sums") && i < info.planes(); i++) {
      double sum = Arrays.stream(values, i * length, (i + 1) * length).sum();
      assertEquals(name, expected.getAsJsonArray("plane_sums").get(i).getAsDouble(), sum, 0);
    }
    JsonArray levels = expected.has("levels") ? expected.getAsJsonArray("levels") : new JsonArray();
    try (ImageFile file = Formats.open(Selectors.of(name))) {
      assertEquals(name, Math.max(1, levels.size()), file.levelCount());
    }
    for (int i = 1; i < levels.size(); i++) {
      JsonObject level = levels.get(i).getAsJsonObject();
      String smaller = name + "#level=" + (i + 1);
      assertEquals(smaller, shapeOf(axes, level), ImageFixtures.info(smaller).shape());
      assertEquals(
          smaller,
          level.get("sum").getAsDouble(),
          Arrays.stream(ImageFixtures.values(smaller)).sum(),
          0);
    }
    checkScale(name, expected, info);
  }

  private static void checkScale(String name, JsonObject expected, ImageInfo info) {
    if (expected.get("pixel_size_um").isJsonObject()) {
      for (Map.Entry<String, JsonElement> size :
          expected.getAsJsonObject("pixel_size_um").entrySet()) {
        Spacing spacing = info.spacing("XYCZ".indexOf(size.getKey()));
        assertEquals(
            name,
            size.getValue().getAsDouble(),
            new Length(spacing.step(), spacing.unit()).in("um"),
            1e-6);
      }
    }
    if (expected.has("stk_calibration")) {
      assertEquals(
          expected.getAsJsonObject("stk_calibration").get("XCalibration").getAsDouble(),
          info.spacing(Shape.X).stepIn("um"),
          0);
    }
    if (expected.has("geo")) {
      JsonObject geo = expected.getAsJsonObject("geo");
      double step = geo.getAsJsonArray("ModelPixelScale").get(0).getAsDouble();
      JsonArray tie = geo.getAsJsonArray("ModelTiepoint");
      assertArrayEquals(
          new double[] {tie.get(3).getAsDouble(), step, 0, tie.get(4).getAsDouble(), 0, -step},
          info.georeference().get().transform(),
          0);
      assertEquals("EPSG:" + geo.get("ProjectedCSTypeGeoKey"), info.georeference().get().crs());
    }
  }

  private static Shape shapeOf(String axes, JsonObject expected) {
    Shape shape = Shape.SAMPLE;
    for (int i = 0; i < axes.length(); i++) {
      shape =
          shape.with(
              "XYCZT".indexOf(axes.charAt(i)), expected.getAsJsonArray("shape").get(i).getAsLong());
    }
    return shape;
  }
}
