package kiln.command.cubes;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.ImagePlus;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import kiln.command.ClassifyCommand;
import kiln.command.ClusterCommand;
import kiln.command.DetectCommand;
import kiln.command.SpectraCommand;
import kiln.command.UnmixCommand;
import kiln.command.run.Outcome;
import kiln.command.samples.ExampleImages;
import kiln.core.KilnException;
import kiln.core.math.Matrices;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.io.envi.EnviLibrary;
import kiln.io.table.LibraryTables;
import kiln.spectral.SpectralLibrary;
import kiln.testing.Folder;
import kiln.testing.Images;
import kiln.testing.Options;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;

/** Unmix, Detect and Cluster with their files, and on public data. */
public class ExploringCommandsTest {
  @Rule public final Folder folder = new Folder();

  @Test
  public void regionsTablesAndEnviFilesAreOneLibrary() throws IOException {
    File table = folder.file("library.csv");
    Options keys =
        keys(ExampleImages.labelledCube()).and("white", ExampleImages.white()).and("window", 5);
    Outcome drawn =
        Session.perform(new UnmixCommand(), keys.and("library", "overlay").and("table", table));
    double[] expected = first(drawn);
    assertEquals("2", drawn.images().get(0).getStack().getSliceLabel(2));
    for (int i = 0; i < expected.length; i++) {
      assertEquals(i % 21 / 7 == i / 189 ? 1 : 0, expected[i], 0.06);
    }
    keys.remove("table");
    SpectralLibrary library = LibraryTables.read(table.toPath(), note -> {});
    for (String file : Arrays.asList(table.toString(), inMicrometres(library), asEnvi(library))) {
      assertArrayEquals(
          file,
          expected,
          first(Session.perform(new UnmixCommand(), keys.and("library", file))),
          1e-5);
    }
  }

  @Test
  public void aTableOfMeanSpectraIsALibraryInEitherLayout() throws IOException {
    ImagePlus bare = ExampleImages.bareCube();
    bare.setOverlay(ExampleImages.labelledCube().getOverlay());
    File table = folder.file("means.csv");
    for (ImagePlus cube : Arrays.asList(ExampleImages.labelledCube(), bare)) {
      double[] expected =
          first(Session.perform(new UnmixCommand(), keys(cube).and("library", "overlay")));
      for (String layout : Arrays.asList("long", "wide")) {
        Session.perform(new SpectraCommand(), keys(cube).and("layout", layout).and("table", table));
        Outcome found =
            Session.perform(new UnmixCommand(), keys(cube).and("library", table.toString()));
        assertArrayEquals(layout, expected, first(found), 1e-5);
        assertEquals("2", found.images().get(0).getStack().getSliceLabel(2));
      }
    }
    Files.write(
        table.toPath(),
        Arrays.asList("Sample,Wavelength,R", "a,400,1", "a,500,2", "b,400,3", "b,500,4"));
    String message =
        assertThrows(KilnException.class, () -> LibraryTables.read(table.toPath(), note -> {}))
            .getMessage();
    assertTrue(message, message.contains("one below another"));
  }

  @Test
  public void classifyAppliesTheClustersModelInTheOldestFormat() throws IOException {
    File model = folder.file("clusters.json");
    Options keys = keys(ExampleImages.cube()).and("model", model);
    Outcome found = Session.perform(new ClusterCommand(), keys.and("classes", 5).and("snv", true));
    assertEquals("5", found.values().get("classes"));
    assertTrue(Files.readAllLines(model.toPath()).contains("  \"format\": 1,"));
    assertArrayEquals(
        first(found),
        first(
            Session.perform(new ClassifyCommand(), keys(ExampleImages.cube()).and("model", model))),
        0);
  }

  @Test
  public void samsonsAbundancesAndEndmembersAreFound() {
    String reference = TestData.path("hyperspectral/samson/endmembers.csv").toString();
    Options keys =
        keys(open("samson/cube.hdr")).and("library", reference).and("constraint", "scaled");
    double[] truth = Images.values(Pixels.of(open("samson/abundances.hdr")));
    double[] errors = Matrices.minus(first(Session.perform(new UnmixCommand(), keys)), truth);
    assertTrue(Matrices.length(errors) / Math.sqrt(errors.length) < 0.0021);
    File table = folder.file("found.csv");
    Session.perform(
        new UnmixCommand(), keys(open("samson/cube.hdr")).and("endmembers", 3).and("table", table));
    double[][] found = LibraryTables.read(table.toPath(), note -> {}).spectra();
    double sum = 0;
    for (double[] known : LibraryTables.read(new File(reference).toPath(), note -> {}).spectra()) {
      sum +=
          Arrays.stream(found)
              .mapToDouble(
                  own ->
                      Math.acos(
                          Matrices.dot(own, known) / Matrices.length(own) / Matrices.length(known)))
              .min()
              .getAsDouble();
    }
    assertTrue("mean angle " + sum / 3, sum / 3 < 0.04);
  }

  /** The areas under the ROC curve are those of Spectral Python. */
  @Test
  public void theDetectorsRankMuuflsTargetsAsSpectralPythonDoes() {
    double[] truth = Images.values(Pixels.of(open("muufl_targets/gt.tif")));
    String[] methods = {"matched", "ace", "rx"};
    double[] areas = new double[methods.length];
    for (int m = 0; m < methods.length; m++) {
      Options keys = keys(open("muufl_targets/cube.hdr")).and("method", methods[m]);
      if (m < 2) {
        keys.and("library", TestData.path("hyperspectral/muufl_targets/target.csv").toString());
      }
      double[] scores = first(Session.perform(new DetectCommand(), keys));
      areas[m] =
          IntStream.range(0, truth.length)
              .filter(t -> truth[t] > 0)
              .flatMap(
                  t ->
                      IntStream.range(0, truth.length)
                          .filter(b -> truth[b] == 0)
                          .map(b -> scores[t] > scores[b] ? 1 : 0))
              .average()
              .getAsDouble();
    }
    assertArrayEquals(new double[] {0.831, 0.679, 0.602}, areas, 1e-3);
  }

  @Test
  public void aPublishedEnviLibraryIsRead() {
    List<String> notes = new ArrayList<>();
    SpectralLibrary library =
        EnviLibrary.read(TestData.path("envi/library_berlin.hdr"), file -> {}, notes::add);
    assertEquals(Arrays.asList(), notes);
    assertEquals("water 2", library.names().get(74));
    assertEquals(177, library.spectra()[74].length);
    assertEquals(460, library.wavelengths()[0], 0);
  }

  /** As a German spreadsheet saves it. */
  private String inMicrometres(SpectralLibrary library) throws IOException {
    List<String> lines =
        new ArrayList<>(Arrays.asList("Stripes;;;", "", "\u03bb [\u00b5m];a (%);b [%];c %"));
    for (int j = 0; j < 16; j++) {
      StringBuilder line = new StringBuilder().append(library.wavelengths()[j] / 1000);
      for (double[] spectrum : library.spectra()) {
        line.append(';').append(100 * spectrum[j]);
      }
      lines.add(line.toString().replace('.', ','));
    }
    return Files.write(folder.path("sheet.CSV"), lines, StandardCharsets.UTF_8).toString();
  }

  private String asEnvi(SpectralLibrary library) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(3 * 16 * Float.BYTES);
    Arrays.stream(library.spectra())
        .flatMapToDouble(Arrays::stream)
        .forEach(value -> bytes.putFloat((float) (100 * value)));
    Files.write(
        folder.path("own.hdr"),
        Arrays.asList(
            "ENVI\nsamples = 16\nlines = 3\nbands = 1\nfile type = ENVI Spectral Library",
            "data type = 4\nbyte order = 1\nreflectance scale factor = 100\nwavelength units = nm",
            "wavelength = "
                + Arrays.toString(library.wavelengths()).replace('[', '{').replace(']', '}')));
    return Files.write(folder.path("own.sli"), bytes.array()).toString();
  }

  private static Options keys(ImagePlus cube) {
    return Options.of("input", cube).and("device", "cpu");
  }

  private static double[] first(Outcome outcome) {
    return Images.values(Pixels.of(outcome.images().get(0)));
  }

  private static ImagePlus open(String name) {
    return ImageFiles.open(TestData.path("hyperspectral/" + name));
  }
}
