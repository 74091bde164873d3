package kiln.device;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kiln.core.KilnException;
import kiln.core.Monitor;
import kiln.device.system.Verdict;
import kiln.testing.Folder;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;

/** Kiln on a machine with two cards, whose drivers have the faults of {@code faulty_opencl.c}. */
public class FaultyDriversTest {
  private static final Path POCL = Paths.get("/etc/OpenCL/vendors/pocl.icd");
  private static final String SHORT_WAIT = "-Dkiln.driverTimeout=3";

  @ClassRule public static final Folder LIBRARY = new Folder();
  @Rule public final Folder folder = new Folder();

  private final List<String> options = new ArrayList<>();
  private Path cache;
  private Path vendors;

  @BeforeClass
  public static void compileTheDriver() throws IOException {
    TestData.need(new File("/usr/bin/gcc").exists() && Files.exists(POCL), "gcc and PoCL");
    Path source = LIBRARY.path("faulty_opencl.c");
    try (InputStream in = FaultyDriversTest.class.getResourceAsStream("faulty_opencl.c")) {
      Files.copy(in, source);
    }
    // The stand-in takes the loader's name, so it reaches the real one under another.
    String gcc =
        "gcc -shared -o libreal.so -x c /dev/null"
            + " && gcc -shared -fPIC -o libOpenCL.so.1 *.c -L. -Wl,--no-as-needed -lreal -ldl"
            + " && ln -sf \"$(gcc -print-file-name=libOpenCL.so.1)\" libreal.so";
    Session.run(new ProcessBuilder("sh", "-c", gcc).directory(LIBRARY.getRoot())).succeeded();
  }

  @Before
  public void makeTheMachine() throws IOException {
    cache = folder.path("cache");
    vendors = folder.newFolder().toPath();
    Files.copy(POCL, vendors.resolve("pocl.icd"));
    options.add("-XX:TieredStopAtLevel=1");
    options.add("-Djava.io.tmpdir=" + folder.newFolder("temp"));
  }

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
    options.add(SHORT_WAIT);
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

  private void assertRuns(String device, String note, String fault) {
    Session session = start(fault, "auto");
    assertEquals(session.err(), device, session.value("device"));
    assertTrue(session.err(), session.err().contains(note));
  }

  private Session start(String fault, String... words) {
    return Session.run(machine(fault, User.class, words)).succeeded();
  }

  private ProcessBuilder machine(String fault, Class<?> main, String... words) {
    ProcessBuilder process = new ProcessBuilder(Session.java(options, main, words));
    Map<String, String> environment = process.environment();
    environment.put("LD_LIBRARY_PATH", LIBRARY.getRoot().toString());
    environment.put("OCL_ICD_VENDORS", vendors + "/");
    environment.put("POCL_DEVICES", "pthread pthread");
    environment.put("KILN_CACHE", cache.toString());
    environment.put("CALLS", folder.path("calls").toString());
    environment.put("FAULT", fault);
    environment.put("KERNEL", "store");
    return process;
  }

  /** How many processes have loaded the drivers since the last call. */
  private int loads() throws IOException {
    int count = Files.readAllLines(folder.path("calls")).size();
    Files.write(folder.path("calls"), new byte[0]);
    return count;
  }

  /** Runs one kernel on a device, after a self-test of the first card that ended as it is told. */
  public static final class User {
    private User() {}

    public static void main(String[] words) {
      System.setProperty(
          "java.home", System.getProperty("child.java.home", System.getProperty("java.home")));
      if (words.length > 1) {
        Verdict verdict = new Verdict("label 1", Verdict.Kind.valueOf(words[1]), "");
        Devices.keepSelfTest(Devices.all().get(0), Collections.singletonList(verdict));
      }
      Monitor monitor =
          new Monitor() {
            @Override
            public void started(String device) {
              System.out.println("device=" + device);
            }

            @Override
            public void notice(String message) {
              System.err.println(message);
            }
          };
      Program program = Program.of("test/constant.cl").define("VALUE", 42);
      try {
        Execution.on(words[0]).withMonitor(monitor).run(s -> s.kernel(program, "store"), j -> null);
      } catch (KilnException e) {
        System.out.println("error=" + e.getMessage());
      }
      Stream<String> platforms = Devices.all().stream().map(each -> each.traits().platform());
      System.out.println("platforms=" + platforms.collect(Collectors.joining(", ")));
    }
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
          .loadClass("kiln.device.FaultyDriversTest$User")
          .getMethod("main", String[].class)
          .invoke(null, (Object) words);
    }
  }
}
