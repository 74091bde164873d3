package kiln.testing;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import kiln.app.Headless;
import kiln.app.Kiln;
import kiln.app.Shell;
import kiln.command.KilnCommand;
import kiln.command.keys.Keys;
import kiln.command.run.Outcome;
import kiln.core.Monitor;

/** A run of Kiln as a user starts it, with its exit status and what it printed. */
public final class Session {
  /** A short run ends before the optimising compiler pays. */
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  private final int status;
  private final String out;
  private final String err;

  private Session(int status, String out, String err) {
    this.status = status;
    this.out = out;
    this.err = err;
  }

  /** Runs the shell in this JVM. */
  public static Session shell(String... words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = new Shell(new PrintStream(out, true), new PrintStream(err, true)).run(words);
    return new Session(status, out.toString(), err.toString());
  }

  /** Runs a command on images in memory. A value is text as in a macro, or the field's own type. */
  public static Outcome perform(KilnCommand command, Map<String, ?> values) {
    Keys keys = Keys.of(command);
    values.forEach(
        (name, value) -> {
          if (value instanceof String) {
            keys.get(name).parse((String) value);
          } else {
            keys.get(name).set(value);
          }
        });
    return command.perform(Monitor.NONE, Outcome.Unsaved.KEEP);
  }

  /** Runs macro text as {@code kiln macro} does. It takes some seconds, so fill each call well. */
  public static Session macro(Path folder, String text, String argument) {
    try {
      Path file = Files.createTempFile(folder, "test", ".ijm");
      return macroFile(Files.write(file, text.getBytes(StandardCharsets.UTF_8)), argument);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Session macroFile(Path file, String argument) {
    List<String> options =
        Arrays.asList("--add-opens=java.base/java.lang=ALL-UNNAMED", QUICK_START);
    return run(
        new ProcessBuilder(java(options, Headless.class, "macro", file.toString(), argument)));
  }

  /** Runs the shell in a JVM of its own, with options such as {@code -Xmx64m}. */
  public static Session process(List<String> javaOptions, String... words) {
    return run(new ProcessBuilder(java(javaOptions, Kiln.class, words)));
  }

  /** Runs a main class on a virtual display, with a folder as its home and working folder. */
  public static Session inWindow(Class<?> main, Path folder) {
    TestData.need(
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(directory -> new File(directory, "xvfb-run").canExecute()),
        "xvfb-run");
    List<String> line = new ArrayList<>(Arrays.asList("xvfb-run", "--auto-servernum"));
    line.addAll(
        java(
            Arrays.asList("-Djava.awt.headless=false", QUICK_START, "-Duser.home=" + folder),
            main));
    return run(new ProcessBuilder(line).directory(folder.toFile()));
  }

  /** The command line that runs a main class on this class path, with no display. */
  public static List<String> java(List<String> javaOptions, Class<?> main, String... words) {
    return java(javaOptions, main.getName(), words);
  }

  /** The same for a class that an option {@code -cp} brings. */
  public static List<String> java(List<String> javaOptions, String main, String... words) {
    List<String> line = new ArrayList<>();
    line.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
    line.add("-XX:+IgnoreUnrecognizedVMOptions");
    line.add("--enable-native-access=ALL-UNNAMED");
    line.add("-Dsun.misc.unsafe.memory.access=allow");
    line.add("-Djava.awt.headless=true");
    line.addAll(Arrays.asList("-cp", classPath()));
    line.addAll(javaOptions);
    line.add(main);
    line.addAll(Arrays.asList(words));
    return line;
  }

  /** Runs any process to its end. */
  public static Session run(ProcessBuilder builder) {
    try {
      Path out = Files.createTempFile("kiln", ".out");
      Path err = Files.createTempFile("kiln", ".err");
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        assertTrue("Hung: " + builder.command(), process.waitFor(10, TimeUnit.MINUTES));
        return new Session(process.exitValue(), read(out), read(err));
      } finally {
        process.destroyForcibly();
        // Windows may not have let go of them yet.
        for (File file : new File[] {out.toFile(), err.toFile()}) {
          if (!file.delete()) {
            file.deleteOnExit();
          }
        }
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  public int status() {
    return status;
  }

  public String out() {
    return out;
  }

  public String err() {
    return err;
  }

  /** Asserts that the run succeeded. */
  public Session succeeded() {
    assertEquals(out + err, 0, status);
    return this;
  }

  /** Asserts the exit status, and one line on standard error that holds the words. */
  public void failed(int expectedStatus, String words) {
    assertEquals(out + err, expectedStatus, status);
    String error = err.replaceAll("(?m)^note: .*\\R", "");
    assertTrue(err, error.matches("kiln: .*\\R") && error.contains(words));
  }

  /** The value of the last printed {@code name=value} line of that name. */
  public String value(String name) {
    return Arrays.stream(out.split("\\R"))
        .filter(line -> line.startsWith(name + "="))
        .reduce((first, second) -> second)
        .orElseThrow(() -> new AssertionError("No " + name + " in: " + out + err))
        .substring(name.length() + 1);
  }

  private static String classPath() {
    return System.getProperty("java.class.path");
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
  }
}
