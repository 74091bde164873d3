package kiln.install;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Installs Kiln from the zips that {@code mvn package} made, and uses it from there. */
public final class InstallIT {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void fijiGetsOnlyTheJarsThatItLacks() throws IOException {
    try (ZipFile zip = zip("fiji")) {
      List<String> files =
          zip.stream()
              .filter(entry -> !entry.isDirectory())
              .map(entry -> entry.getName().replaceFirst("-[0-9.]+jar$", ""))
              .sorted()
              .collect(Collectors.toList());
      assertEquals(
          Arrays.asList(
              "jars/JLargeArrays",
              "jars/JTransforms",
              "jars/commons-csv",
              "jars/jocl",
              "jars/liblinear",
              "jars/libsvm",
              "jars/mfl-core",
              "plugins/Kiln_.jar"),
          files);
    }
  }

  @Test
  public void theStandAloneLauncherRunsCommandsAndMacros() throws IOException {
    require("sh");
    Path home = unpack("standalone").resolve("kiln");
    String launcher = home.resolve("kiln").toString();
    run("sh", launcher, "samples", "folder=.").succeeded();
    Session label = run("sh", launcher, "label", "input=cells.tif", "threshold=Otsu").succeeded();
    assertEquals("120", label.value("components"));
    run("sh", launcher, "label", "input=absent.tif").failed(1, "absent.tif");
    run("sh", launcher, "label", "size=3").failed(2, "size");
    String accented =
        "f=$(printf '\\303\\251t\\303\\251'); mkdir $f &&"
            + " LC_ALL=C sh \"$0\" samples folder=$f && test -f $f/cells.tif;"
            + " s=$?; rm -r $f; exit $s";
    run("sh", "-c", accented, launcher).succeeded();
    Path results = folder.newFolder("results").toPath();
    String macro = home.resolve("macros/flat-field.ijm").toString();
    run("sh", launcher, "macro", macro, results.toString()).succeeded();
    assertTrue(results.toFile().list().length > 0);
  }

  @Test
  public void theSpectralMenusWorkInImageJ() throws IOException, URISyntaxException {
    walk("spectra", 200);
  }

  @Test
  public void theOtherMenusWorkInImageJ() throws IOException, URISyntaxException {
    walk("images", 300);
  }

  /**
   * {@code -Dkiln.screenshots=FOLDER} keeps a picture of every dialog and result. Each walk looks
   * for a free display from a number of its own, as two that start at once would take the same.
   */
  private void walk(String part, int firstDisplay) throws IOException, URISyntaxException {
    require("xvfb-run");
    Path home = unpack("imagej");
    run(
            "env",
            // With a driver, Kiln Devices would twice repeat the self-test of LesserMachineTest.
            "OCL_ICD_VENDORS=" + folder.newFolder("no drivers") + "/",
            "xvfb-run",
            "--server-num=" + firstDisplay,
            "--auto-servernum",
            "--server-args=-screen 0 1440x900x24",
            Paths.get(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Duser.home=" + home,
            "-Dplugins.dir=" + home,
            "-Dkiln.screenshots=" + System.getProperty("kiln.screenshots", ""),
            "-cp",
            location(IJ.class) + File.pathSeparator + location(MenuWalk.class),
            MenuWalk.class.getName(),
            part)
        .succeeded();
  }

  private Session run(String... words) {
    ProcessBuilder process = new ProcessBuilder(words).directory(folder.getRoot());
    // Otherwise the launcher would go on making its class archive after the test.
    process.environment().put("KILN_ARCHIVE", "off");
    return Session.run(process);
  }

  private Path unpack(String kind) throws IOException {
    Path home = folder.newFolder("with a space").toPath();
    try (ZipFile zip = zip(kind)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.isDirectory()) {
          Path file = home.resolve(entry.getName());
          Files.createDirectories(file.getParent());
          Files.copy(zip.getInputStream(entry), file);
        }
      }
    }
    return home;
  }

  private static ZipFile zip(String kind) throws IOException {
    return new ZipFile("target/Kiln-" + kind + ".zip");
  }

  private static Path location(Class<?> type) throws URISyntaxException {
    return Paths.get(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** Skips the test where a program is missing, but never in CI. */
  private static void require(String program) {
    boolean found =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(directory -> new File(directory, program).canExecute());
    TestData.need(found, program);
  }
}
