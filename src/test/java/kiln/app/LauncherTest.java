package kiln.app;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.stream.IntStream;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The class archive of the script {@code kiln}, with a stand-in for Java that prints its words. */
public class LauncherTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private Path home;
  private Path cache;

  @Before
  public void install() throws IOException {
    TestData.need(new File("/bin/sh").canExecute(), "a POSIX shell");
    home = folder.newFolder("with a space").toPath();
    cache = home.resolve("the cache");
    Files.copy(Paths.get("kiln"), home.resolve("kiln"));
    Files.createFile(home.resolve("Kiln_.jar"));
    Files.createFile(Files.createDirectory(home.resolve("lib")).resolve("ij.jar"));
    Path java = Files.createDirectory(home.resolve("bin")).resolve("java");
    Files.write(
        java,
        Arrays.asList(
            "#!/bin/sh",
            "case $* in",
            "  *PrintFlagsFinal*) echo \"$FLAGS\" ;;",
            "  *ArchiveTraining) echo once >>\"$JAVA_HOME/trainings\"; echo classes >new ;;",
            "  *) printf '%s\\n' \"$@\" ;;",
            "esac"));
    assertTrue(java.toFile().setExecutable(true));
  }

  @Test
  public void manyTasksAtOnceMakeOneArchive() throws IOException {
    IntStream.range(0, 8).parallel().forEach(task -> launch("AOTCacheOutput", "", "label"));
    assertTrue(launch("AOTCacheOutput", "", "label").contains("\n-XX:AOTCache=" + cache));
    assertEquals(1, trainings());
    assertEquals(1, cache.resolve("java").toFile().list().length);
  }

  @Test
  public void aChangedJarGetsANewArchive() throws IOException {
    assertTrue(launch("ArchiveClassesAtExit", "", "label").contains("SharedArchiveFile=" + cache));
    Files.setLastModifiedTime(home.resolve("lib/ij.jar"), FileTime.fromMillis(0));
    launch("ArchiveClassesAtExit", "", "label");
    assertEquals(2, trainings());
  }

  @Test
  public void anArchiveThatWasCutShortIsMadeAgain() throws IOException {
    launch("ArchiveClassesAtExit", "", "label");
    Path archive = cache.resolve("java").toFile().listFiles()[0].toPath();
    Files.write(archive, new byte[2]);
    launch("ArchiveClassesAtExit", "", "label");
    assertEquals(Arrays.asList("classes"), Files.readAllLines(archive));
  }

  @Test
  public void anOldJavaAMacroAndOwnFlagsGoWithoutOne() throws IOException {
    assertFalse(launch("AOTCacheOutput", "", "macro").contains(cache.toString()));
    assertFalse(launch("AOTCacheOutput", "-Xshare:off", "label").contains(cache.toString()));
    assertFalse(launch("", "", "label").contains(cache.toString()));
    assertEquals(0, trainings());
  }

  @Test
  public void aCacheThatCannotBeWrittenOnlyCostsTime() throws IOException {
    Files.createFile(cache);
    assertTrue(launch("AOTCacheOutput", "", "label").endsWith("kiln.app.Kiln\nlabel\n"));
    assertEquals(0, trainings());
  }

  private String launch(String flagsOfJava, String options, String verb) {
    ProcessBuilder launcher = new ProcessBuilder("/bin/sh", home.resolve("kiln").toString(), verb);
    launcher.environment().keySet().removeIf(name -> name.contains("JAVA_"));
    launcher.environment().put("JAVA_HOME", home.toString());
    launcher.environment().put("KILN_CACHE", cache.toString());
    launcher.environment().put("KILN_ARCHIVE", "wait");
    launcher.environment().put("KILN_OPTS", options);
    launcher.environment().put("FLAGS", flagsOfJava);
    Session session = Session.run(launcher).succeeded();
    assertEquals("", session.err());
    return session.out();
  }

  private int trainings() throws IOException {
    Path log = home.resolve("trainings");
    return Files.exists(log) ? Files.readAllLines(log).size() : 0;
  }
}
