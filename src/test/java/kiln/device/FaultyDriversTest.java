package kiln.device;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kiln.testing.Session;
import org.junit.Test;

/** A faulty driver costs no run: it is left out, with a note. */
public class FaultyDriversTest extends WithFaultyDrivers {
  @Test
  public void onlyTheFirstStartWithTheseDriversProbes() throws IOException {
    List<String> devices =
        IntStream.range(0, 2)
            .parallel()
            .mapToObj(task -> start("none", "auto").value("device"))
            .collect(Collectors.toList());
    assertEquals(Arrays.asList("Card", "Card"), devices);
    loads();
    Session later = start("none", "auto");
    assertEquals("Card", later.value("device"));
    assertEquals("", later.err());
    assertEquals(1, loads());

    Files.move(vendors.resolve("pocl.icd"), vendors.resolve("a.icd"));
    Files.write(vendors.resolve("b.icd"), Collections.singleton("libupdate.so"));
    assertRuns("cpu", "OpenCL is left out. It crashed in libOpenCL.so.1.", "load-crash");
    loads();
    assertRuns("cpu", "OpenCL is left out. It crashed", "load-crash");
    assertEquals(0, loads());
    try (Stream<Path> left = Files.list(folder.path("temp"))) {
      assertFalse(left.anyMatch(file -> file.toString().endsWith(".log")));
    }
  }

  @Test
  public void withNoCacheToWriteTheVerdictIsKeptAllTheSame() throws IOException {
    Files.createFile(cache);
    assertRuns("Card #2", "Card is left out. It crashed", "start-crash");
    loads();
    assertRuns("Card #2", "Card is left out. It crashed", "start-crash");
    assertEquals(1, loads());
    assertTrue(start("start-crash", "card").value("error").startsWith("Card is left out."));
  }

  @Test
  public void aBrokenDriverHidesNoOther() {
    assertRuns("Card", "The driver Faulty is left out. It crashed", "list-crash");
    cache = folder.path("another cache");
    assertRuns("Card", "The driver Faulty is left out. OpenCL could not list", "list-error");
  }

  @Test
  public void aDriverThatHangsIsLeftOutAndProbedAgain() throws IOException {
    start("none", "auto");
    options.add("-Dkiln.driverTimeout=3");
    for (String where : new String[] {"in Kiln's process", "in the child"}) {
      loads();
      assertRuns("cpu", "OpenCL is left out. It gave no answer in 3 s.", "load-hang");
      assertEquals(where, 1, loads());
    }
    assertRuns("cpu", "It gave no answer", "load-hang");
    assertEquals(0, loads());
  }

  @Test
  public void aCardThatGivesWrongResultsRunsOnlyByNameAndWithAWarning() {
    assertRuns("Card #2", "Card is left out. It gave wrong results.", "wrong");
    Session named = start("wrong", "Card");
    assertEquals("Card", named.value("device"));
    assertTrue(named.err(), named.err().startsWith("Do not trust Card."));
  }

  @Test
  public void aCardThatWasBusyIsTakenAtTheNextStart() {
    assertRuns("Card #2", "could not start Card", "start-error");
    assertEquals("Card", start("none", "auto").value("device"));
    // Apple's driver reports here that a kernel does not compile.
    assertRuns("cpu", "could not build the kernel store", "kernel-error");
  }

  @Test
  public void aFailedSelfTestHoldsUntilTheNextOne() {
    assertEquals("Card #2", start("none", "auto", "FAILED").value("device"));
    assertRuns("Card #2", "Card is left out. It failed the self-test of label 1.", "none");
    assertEquals("Card", start("none", "auto", "PASSED").value("device"));
  }

  @Test
  public void theVendorsDriverComesBeforeMicrosofts() {
    Session session = start("direct3d", "auto");
    assertEquals("Card", session.value("device"));
    assertEquals("Portable Computing Language, OpenCLOn12", session.value("platforms"));
  }

  @Test
  public void aDamagedCopyOfJoclIsReplacedAndFijisClassLoaderServesTheChild() throws IOException {
    assertEquals("Card #2", start("none", "#2").value("device"));
    Path copy =
        folder.path("temp").toFile().listFiles((in, name) -> name.contains("JOCL"))[0].toPath();
    byte[] sound = Files.readAllBytes(copy);
    Files.write(copy, Arrays.copyOf(sound, sound.length / 8));

    cache = folder.path("another cache");
    options.add("-Dfiji.jars=" + System.getProperty("java.class.path"));
    options.add("-cp");
    options.add(Launcher.class.getProtectionDomain().getCodeSource().getLocation().getPath());
    ProcessBuilder fiji = machine("start-crash", Launcher.class, "auto");
    assertEquals("Card #2", Session.run(fiji).succeeded().value("device"));
    assertEquals(sound.length, Files.size(copy));
  }

  @Test
  public void whereNoChildCanStartKilnTestsInItsOwnProcess() throws IOException {
    Path home = folder.newFolder().toPath();
    for (File part : new File(System.getProperty("java.home")).listFiles()) {
      Files.createSymbolicLink(home.resolve(part.getName()), part.toPath());
    }
    Files.delete(home.resolve("bin"));
    options.add("-Dchild.java.home=" + home);
    assertRuns("Card #2", "It gave wrong results.", "wrong");
  }

  /** Starts {@link User} as Fiji's launcher would: Java's own class path has none of the jars. */
  public static final class Launcher {
    private Launcher() {}

    public static void main(String[] words) throws IOException, ReflectiveOperationException {
      List<URL> jars = new ArrayList<>();
      for (String jar : System.getProperty("fiji.jars").split(File.pathSeparator)) {
        jars.add(new File(jar).toURI().toURL());
      }
      ClassLoader java = ClassLoader.getSystemClassLoader().getParent();
      new URLClassLoader(jars.toArray(new URL[0]), java)
          .loadClass("kiln.device.WithFaultyDrivers$User")
          .getMethod("main", String[].class)
          .invoke(null, (Object) words);
    }
  }
}
