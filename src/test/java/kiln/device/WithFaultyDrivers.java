package kiln.device;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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

/** A machine with two cards, whose drivers have the faults of {@code faulty_opencl.c}. */
public abstract class WithFaultyDrivers {
  private static final Path POCL = Paths.get("/etc/OpenCL/vendors/pocl.icd");

  @ClassRule public static final Folder LIBRARY = new Folder();
  @Rule public final Folder folder = new Folder();

  final List<String> options = new ArrayList<>();
  Path cache;
  Path vendors;

  @BeforeClass
  public static void compileTheDriver() throws IOException {
    TestData.need(new File("/usr/bin/gcc").exists() && Files.exists(POCL), "gcc and PoCL");
    Path source = LIBRARY.path("faulty_opencl.c");
    try (InputStream in = WithFaultyDrivers.class.getResourceAsStream("faulty_opencl.c")) {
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

  void assertRuns(String device, String note, String fault) {
    Session session = start(fault, "auto");
    assertEquals(session.err(), device, session.value("device"));
    assertTrue(session.err(), session.err().contains(note));
  }

  Session start(String fault, String... words) {
    return Session.run(machine(fault, User.class, words)).succeeded();
  }

  ProcessBuilder machine(String fault, Class<?> main, String... words) {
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
  int loads() throws IOException {
    int count = Files.readAllLines(folder.path("calls")).size();
    Files.write(folder.path("calls"), new byte[0]);
    return count;
  }

  /** Runs one kernel on a device, after a self-test of the first card that ended as it is told. */
  public static final class User {
    private static int[] nothing;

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
      // The JVM makes this exception from a SIGSEGV, so it must have its handler back.
      assertThrows(NullPointerException.class, () -> System.out.println(nothing.length));
      Stream<String> platforms = Devices.all().stream().map(each -> each.traits().platform());
      System.out.println("platforms=" + platforms.collect(Collectors.joining(", ")));
    }
  }
}
