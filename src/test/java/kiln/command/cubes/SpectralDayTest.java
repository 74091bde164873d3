package kiln.command.cubes;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.ImagePlus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kiln.command.KilnCommand;
import kiln.command.PreprocessCommand;
import kiln.command.RegressCommand;
import kiln.command.SpectraCommand;
import kiln.command.samples.ExampleImages;
import kiln.core.Table;
import kiln.imagej.Pixels;
import kiln.io.table.Sheet;
import kiln.testing.Engine;
import kiln.testing.Folder;
import kiln.testing.Images;
import kiln.testing.Options;
import kiln.testing.Session;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;

/** From raw scans to a table of objects, with Plot Spectra, Regress, Predict and a batch. */
public class SpectralDayTest {
  @ClassRule public static final Folder FOLDER = new Folder();

  private static String calibrated;

  @BeforeClass
  public static void calibrate() {
    Session.shell("samples", "sample=seeds", "folder=" + FOLDER.path()).succeeded();
    onCalibration("train", "window=5", "components=6", file("model", "kinds.json")).succeeded();
    Session fit = regress("protein.csv", file("model", "protein.json")).succeeded();
    assertEquals("", fit.err());
    calibrated = fit.value("rmsecv");
  }

  @Test
  public void oneBatchGivesEachSeedItsKindItsValueAndItsSpectrum() {
    Sheet truth = Sheet.read(FOLDER.path("truth.csv"));
    for (Engine engine : new Engine[] {Engine.JAVA, Engine.OPENCL}) {
      Session.shell(
              "batch",
              "command=predict",
              "inputs=" + FOLDER.path() + "/tray-*.tif",
              file("outputs", engine.name()),
              "white={dir}/WHITEREF_{name}.tif",
              "dark={dir}/DARKREF_{name}.tif",
              file("model", "protein.json"),
              file("parents", "kinds.json"),
              "snv",
              "background=Belt",
              "layout=wide",
              "device=" + engine.key())
          .succeeded();
      Sheet table = Sheet.read(FOLDER.path(engine.name()).resolve("table.csv"));
      assertEquals(truth.rows(), table.rows());
      double squares = 0;
      for (int row = 0; row < truth.rows(); row++) {
        assertEquals(truth.text(row, 1), table.text(row, table.column("Label")));
        assertEquals(truth.text(row, 2), table.text(row, table.column("ParentName")));
        assertEquals(0.62, table.number(row, table.column("960nm")), 0.08);
        squares += Math.pow(table.number(row, table.column("Predicted")) - truth.number(row, 3), 2);
      }
      // The assays that cross-validation is judged by have an error of their own, of 0.15.
      double error = Math.hypot(Math.sqrt(squares / truth.rows()), 0.15);
      assertEquals(error, Double.parseDouble(calibrated), 0.05);
      assertTrue("" + error, error < 0.25);
    }
  }

  @Test
  public void aSheetAsPeopleSaveItGivesTheSameModel() throws IOException {
    Sheet clean = Sheet.read(FOLDER.path("protein.csv"));
    String rows =
        IntStream.range(0, clean.rows())
            .map(row -> clean.rows() - 1 - row)
            .mapToObj(r -> clean.text(r, 1).replace('.', ',') + "; " + clean.text(r, 0) + ";9\r\n")
            .collect(Collectors.joining());
    write(
        "saved.CSV",
        "\ufeffAssays of May;;\r\n;;\r\nProtein;LABEL;Water\r\n" + rows + "3,5;99;9\r\n");
    regress("saved.CSV").failed(1, "Give 'column' one of 'Protein', 'Water'");
    Session fit = regress("saved.CSV", "column=protein").succeeded();
    assertEquals(calibrated, fit.value("rmsecv"));
    assertTrue(fit.err(), fit.err().contains("name no object are left out: '99'"));
  }

  @Test
  public void valuesThatDoNotFitTheObjectsAreRefused() throws IOException {
    write("twice.csv", "Label,Protein\n1,5\n2,6\n1,7\n");
    regress("twice.csv").failed(1, "in line 4, object '1' comes a second time");
    write("names.csv", "Seed,Protein\na,5\nb,6\n");
    regress("names.csv").failed(1, "no row names an object");
    write("short.csv", "Protein\n5\n6\n");
    regress("short.csv").failed(1, "2 values for 60 objects");
    onCalibration("predict", file("model", "protein.json"), "window=5")
        .failed(2, "leave out 'window'");
    onCalibration("spectra", file("parents", "kinds.json"), "background=table")
        .failed(2, "Its classes are belt, ");
  }

  @Test
  public void roisAreFoundByTheirNames() throws IOException {
    ImagePlus cube = ExampleImages.cubeOfObjects();
    IntStream.range(0, 21)
        .forEach(x -> cube.getOverlay().get(x).setName("seed " + (char) ('A' + x)));
    write("named.csv", "Seed,Oil\nseed u,7\nSeed B,1\nseed J,4\nseed A,1.5\nseed C,\n");
    Options keys = Options.of("input", cube).and("values", FOLDER.name("named.csv"));
    Table table = tableOf(new RegressCommand(), keys);
    assertArrayEquals(new double[] {1, 2, 10, 21}, column(table, "Label"), 0);
    assertArrayEquals(new double[] {1.5, 1, 4, 7}, column(table, "Known"), 0);
  }

  @Test
  public void plotSpectraAveragesWhatPreprocessGives() {
    ImagePlus cube = ExampleImages.labelledCube();
    Options keys =
        Options.of("input", cube)
            .and("white", ExampleImages.white())
            .and("bands", "2-12")
            .and("window", "5")
            .and("snv", true)
            .and("device", "cpu");
    double[] all =
        Images.values(Pixels.of(Session.perform(new PreprocessCommand(), keys).images().get(0)));
    int plane = cube.getWidth() * cube.getHeight();
    double[] means = new double[3 * 11];
    IntStream.range(0, all.length)
        .forEach(i -> means[i % cube.getWidth() / 7 * 11 + i / plane] += all[i] * 3 / plane);
    Table tall = tableOf(new SpectraCommand(), keys);
    assertArrayEquals(means, column(tall, "Mean"), 1e-6);
    assertEquals(2, column(tall, "Band")[0], 0);
    Table wide = tableOf(new SpectraCommand(), keys.and("layout", "wide"));
    assertArrayEquals(new double[] {means[1], means[12], means[23]}, column(wide, "420.5nm"), 1e-6);
    assertArrayEquals(new double[] {3.5, 10.5, 17.5}, column(wide, "X"), 0);
  }

  private static Table tableOf(KilnCommand command, Options keys) {
    return Session.perform(command, keys).tables().values().iterator().next();
  }

  private static double[] column(Table table, String name) {
    Table.Column column =
        table.columns().stream().filter(c -> c.name().equals(name)).findAny().get();
    return IntStream.range(0, table.rows()).mapToDouble(column::number).toArray();
  }

  private static Session regress(String values, String... more) {
    Stream<String> keys =
        Stream.of(file("values", values), file("parents", "kinds.json"), "background=belt", "snv");
    return onCalibration(
        "regress", Stream.concat(keys, Arrays.stream(more)).toArray(String[]::new));
  }

  private static Session onCalibration(String verb, String... more) {
    Stream<String> keys =
        Stream.of(
            verb,
            file("input", "calibration.tif"),
            file("white", "WHITEREF_calibration.tif"),
            file("dark", "DARKREF_calibration.tif"),
            "device=cpu");
    return Session.shell(Stream.concat(keys, Arrays.stream(more)).toArray(String[]::new));
  }

  private static String file(String key, String name) {
    return key + "=" + FOLDER.name(name);
  }

  private static void write(String name, String text) throws IOException {
    Files.write(FOLDER.path(name), text.getBytes(StandardCharsets.UTF_8));
  }
}
