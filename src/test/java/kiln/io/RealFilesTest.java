package kiln.io;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import kiln.core.Block;
import kiln.core.Blocks;
import kiln.core.units.Length;
import kiln.io.bioformats.BioFormats;
import kiln.io.image.Georeference;
import kiln.io.image.ImageFile;
import kiln.io.image.Selectors;
import kiln.testing.Folder;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/**
 * Files from microscopes and other programs, through {@code info} and {@code convert}, against what
 * independent readers found. The vendors' files are read only if Bio-Formats comes first on the
 * class path. Otherwise their error is checked.
 */
@RunWith(Parameterized.class)
public class RealFilesTest {
  private static final String EXPECTED = "formats/expected.json";

  @Rule public final Folder folder = new Folder();

  @Parameterized.Parameter public String kind;

  @Parameterized.Parameters(name = "{0}")
  public static String[] kinds() {
    return new String[] {"own", "vendor"};
  }

  @Test
  public void eachGivesItsAxesSizesScaleAndSums() {
    int checked = 0;
    for (Map.Entry<String, JsonElement> entry : TestData.json(EXPECTED).entrySet()) {
      boolean vendor = entry.getKey().matches(".*\\.(czi|nd2|lif)");
      if (vendor != kind.equals("vendor")) {
        continue;
      }
      JsonObject expected = entry.getValue().getAsJsonObject();
      Path file = TestData.path("formats/" + entry.getKey());
      file = expected.has("open") ? file.resolve(expected.get("open").getAsString()) : file;
      if (vendor && !BioFormats.isPresent()) {
        String extension = entry.getKey().replaceFirst(".*\\.", "").toUpperCase(Locale.ROOT);
        Session.shell("info", "input=" + file).failed(1, extension + " format");
      } else {
        checkFile(file, expected.getAsJsonArray("series"));
      }
      checked++;
    }
    assertTrue(checked >= 4);
  }

  private void checkFile(Path file, JsonArray all) {
    for (int index = 0; index < all.size(); index++) {
      JsonObject series = all.get(index).getAsJsonObject();
      String input = file + "#series=" + (index + 1);
      if (file.toString().endsWith(".czi")) {
        checkCzi(file, series);
        continue;
      }
      Session info = Session.shell("info", "input=" + input).succeeded();
      checkSizes(input, info, series, series.getAsJsonArray("shape"));
      checkScale(input, info, series);
      checkSums(series, planeSums(input));
      JsonArray levels = series.has("levels") ? series.getAsJsonArray("levels") : new JsonArray();
      assertEquals(input, Math.max(1, levels.size()), Integer.parseInt(info.value("levels")));
      for (int level = 1; level < levels.size(); level++) {
        String smaller = input + "#level=" + (level + 1);
        JsonObject expected = levels.get(level).getAsJsonObject();
        checkSizes(
            smaller,
            Session.shell("info", "input=" + smaller),
            series,
            expected.getAsJsonArray("shape"));
        checkSums(expected, planeSums(smaller));
      }
      if (series.has("geo")) {
        checkPlace(input, series.getAsJsonObject("geo"));
      }
    }
  }

  /** Bio-Formats makes a series of each scene, and joins the tiles of a mosaic. */
  private void checkCzi(Path file, JsonObject series) {
    Session info = Session.shell("info", "input=" + file).succeeded();
    checkScale(file.toString(), info, series);
    JsonArray shape = series.getAsJsonArray("shape");
    if (series.get("axes").getAsString().equals("SZYX")) {
      assertEquals(shape.get(0).getAsString(), info.value("series"));
      assertEquals(shape.get(1).getAsString(), info.value("slices"));
      checkSums(
          series,
          IntStream.rangeClosed(1, shape.get(0).getAsInt())
              .mapToObj(scene -> planeSums(file + "#series=" + scene))
              .flatMapToDouble(Arrays::stream)
              .toArray());
    } else {
      assertArrayEquals(
          new double[] {series.get("sum").getAsDouble(), 0}, planeSums(file.toString()), 0);
    }
  }

  /** Samples are channels, and Bio-Formats gives a sweep of wavelengths as frames. */
  private static void checkSizes(String input, Session info, JsonObject series, JsonArray shape) {
    String axes = series.get("axes").toString().replaceAll("\\P{L}", "").toLowerCase(Locale.ROOT);
    String letters = axes.replace('s', 'c').replace('\u03bb', 't');
    String[] names = {"width", "height", "channels", "slices", "frames"};
    for (int axis = 0; axis < names.length; axis++) {
      long size = 1;
      for (int i = 0; i < letters.length(); i++) {
        size *= letters.charAt(i) == "xyczt".charAt(axis) ? shape.get(i).getAsLong() : 1;
      }
      assertEquals(input + " " + names[axis], Long.toString(size), info.value(names[axis]));
    }
    assertEquals(input, series.get("dtype").getAsString(), info.value("type"));
  }

  private static void checkScale(String input, Session info, JsonObject series) {
    Map<String, JsonElement> sizes = new HashMap<>();
    if (series.has("pixel_size_um") && series.get("pixel_size_um").isJsonObject()) {
      series
          .getAsJsonObject("pixel_size_um")
          .entrySet()
          .forEach(e -> sizes.put(e.getKey(), e.getValue()));
    } else if (series.has("stk_calibration")) {
      sizes.put("X", series.getAsJsonObject("stk_calibration").get("XCalibration"));
    } else if (series.has("units") && !series.getAsJsonArray("units").get(4).isJsonNull()) {
      IntStream.range(2, 5)
          .forEach(
              i -> sizes.put("..ZYX".substring(i, i + 1), series.getAsJsonArray("scale").get(i)));
    }
    sizes.forEach(
        (axis, size) -> {
          String name = axis.equals("X") ? "width" : axis.equals("Y") ? "height" : "depth";
          Length found =
              new Length(Double.parseDouble(info.value("pixel_" + name)), info.value("unit"));
          assertEquals(input + " " + axis, size.getAsDouble(), found.in("um"), 1e-6);
        });
  }

  /** The last copy is an ENVI file, so this also checks that the place reaches another format. */
  private void checkPlace(String input, JsonObject geo) {
    JsonArray scale = geo.getAsJsonArray("ModelPixelScale");
    JsonArray tie = geo.getAsJsonArray("ModelTiepoint");
    double[] expected = {
      tie.get(3).getAsDouble(),
      scale.get(0).getAsDouble(),
      0,
      tie.get(4).getAsDouble(),
      0,
      -scale.get(1).getAsDouble()
    };
    try (ImageFile copy = Formats.open(Selectors.none(folder.path("copy.hdr")))) {
      Georeference place = copy.info().georeference().get();
      assertArrayEquals(input, expected, place.transform(), 1e-9);
      assertEquals("EPSG:" + geo.get("ProjectedCSTypeGeoKey"), place.crs());
    }
  }

  private static void checkSums(JsonObject expected, double[] planes) {
    assertEquals(
        expected.toString(), expected.get("sum").getAsDouble(), Arrays.stream(planes).sum(), 0);
    JsonArray listed =
        expected.has("plane_sums") ? expected.getAsJsonArray("plane_sums") : new JsonArray();
    for (int plane = 0; plane < listed.size(); plane++) {
      assertEquals(expected.toString(), listed.get(plane).getAsDouble(), planes[plane], 0);
    }
  }

  private double[] planeSums(String input) {
    Session.shell("convert", "input=" + input, "output=" + folder.path("copy.hdr")).succeeded();
    try (ImageFile copy = Formats.open(Selectors.none(folder.path("copy.hdr")))) {
      Block all = Blocks.readAll(copy.samples(), copy.samples().type());
      double[] sums = new double[(int) copy.info().planes()];
      int area = all.length() / sums.length;
      for (int i = 0; i < all.length(); i++) {
        sums[i / area] += all.get(i);
      }
      return sums;
    }
  }
}
