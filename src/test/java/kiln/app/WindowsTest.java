package kiln.app;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.io.disk.Windows;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Rule;
import org.junit.Test;

/** What only Windows does: its locks, its rules for names, and kiln.cmd. See .ci/wine. */
public class WindowsTest {
  @Rule public final Folder folder = new Folder();
  private Path input;

  @BeforeClass
  public static void onlyOnWindows() {
    assumeTrue(Windows.isHere());
  }

  @Before
  public void makeInput() {
    double[] bands = {9, 0, 0, 0, 9, 0, 9, 0};
    input = EnviFiles.write(folder.path(), "in", new int[] {4, 1, 2}, bands);
  }

  @Test
  public void aResultThatIsOpenElsewhereLeavesAllAsTheyWere() throws IOException {
    String[][] cases = {
      {"a.tif", "t.csv"}, {"b.zarr", "t.csv"}, {"c.hdr", "c.hdr"}, {"c.hdr", "c.img"}
    };
    for (String[] names : cases) {
      label(1, names[0]).succeeded();
      Map<String, Integer> before = folder.contents();
      // Like a spreadsheet, this lets nobody rename or delete the file.
      try (RandomAccessFile open = new RandomAccessFile(folder.file(names[1]), "r")) {
        assertTrue(open.length() > 0);
        Session run = label(2, names[0]);
        run.failed(1, "Cannot replace " + folder.path(names[1]));
        run.failed(1, "If another program has it open");
      }
      assertEquals(before, folder.contents());
      assertEquals("2", label(2, names[0]).succeeded().value("components"));
      assertEquals(before.keySet(), folder.contents().keySet());
    }
  }

  @Test
  public void namesThatWindowsForbidsAreExplained() {
    label(1, "AUX.tif").failed(2, "Windows keeps that name");
    Session run = label(1, "12:30?.tif");
    run.failed(1, "On Windows a name cannot hold");
    assertFalse(run.err(), run.err().contains("LC_ALL"));
  }

  @Test
  public void theLauncherPassesOnAnyName() throws IOException {
    String name = "\u7ec6\u80de 50% a&b !c! (1)^.tif";
    Session.shell("convert", "input=" + input, "output=" + folder.path(name)).succeeded();
    String line = "label device=cpu input=\"" + name + "#channel=2\" table=\u8868!.csv";
    assertEquals("2", launch(line).succeeded().value("components"));
    assertTrue(Files.exists(folder.path("\u8868!.csv")));
  }

  @Test
  public void theLauncherKeepsGlobsAndTrailingBackslashes() throws IOException {
    EnviFiles.write(folder.path("day 1"), "a", new int[] {1, 1, 1}, new double[] {1});
    String batch = "batch command=convert outputs=\"my results\\\" inputs=";
    assertEquals("1", launch(batch + "\"day 1\\\" jobs=1").succeeded().value("done"));
    assertEquals("2", launch(batch + "**\\*.{hdr,png}").succeeded().value("files"));
    assertTrue(Files.exists(folder.path("my results/a-convert.tif")));
  }

  @Test
  public void theLauncherEndsWithKilnsStatus() throws IOException {
    launch("").failed(2, "Name a command");
    launch("info input=missing.tif").failed(1, "missing.tif");
  }

  private Session label(int channel, String output) {
    return Session.shell(
        "label",
        "input=" + input + "#channel=" + channel,
        "device=cpu",
        "output=" + folder.name(output),
        "table=" + folder.name("t.csv"));
  }

  /** Types a line in the folder, with the launcher installed where programs usually are. */
  private Session launch(String line) throws IOException {
    Path launcher = EnviFiles.save(folder.path("Program Files (x86)/kiln.cmd"), "");
    Files.copy(Paths.get("kiln.cmd"), launcher, StandardCopyOption.REPLACE_EXISTING);
    // A variable keeps letters that a script's code page lacks.
    Path script = EnviFiles.save(folder.path("user.cmd"), "@\"" + launcher + "\" %TYPED%\r\n");
    ProcessBuilder shell = new ProcessBuilder("cmd", "/c", script.getFileName().toString());
    // Unlike Windows, Wine reads again what it has put in place of %TYPED%, and then of %*.
    boolean wine = System.getenv("WINECONFIGDIR") != null;
    shell.environment().put("TYPED", (wine ? line.replace("%", "%%%%") : line) + " ");
    shell.environment().put("KILN_OPTS", "-XX:TieredStopAtLevel=1");
    shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
    String classes =
        Stream.of(System.getProperty("java.class.path").split(";"))
            .map(entry -> new File(entry).getAbsolutePath())
            .collect(Collectors.joining(";"));
    shell.environment().put("KILN_CLASSPATH", classes);
    return Session.run(shell.directory(folder.getRoot()));
  }
}
