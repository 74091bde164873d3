package kiln.device.system;

import java.io.BufferedReader;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jocl.CL;

/** Starts a {@link Child} on this Java, with the classes that Kiln sees, and reads its output. */
final class ChildProcess implements AutoCloseable {
  /** The line after the last. */
  static final String END = "\n";

  private static final List<String> PASSED_ON =
      Arrays.asList("java.io.tmpdir", "user.home", "uniqueLibraryNames");
  private static final int EXIT_SECONDS = 5;

  private final File crashLog =
      new File(System.getProperty("java.io.tmpdir"), "kiln-crash-" + System.nanoTime() + ".log");
  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
  private final Process process;

  ChildProcess() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            new File(System.getProperty("java.home"), "bin/java").getPath(),
            "-XX:+IgnoreUnrecognizedVMOptions",
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-XX:-CreateCoredumpOnCrash",
            "-XX:ErrorFile=" + crashLog,
            "-Xmx512m",
            "-Djava.awt.headless=true",
            "-cp",
            homeOf(Child.class).getPath(),
            Child.class.getName());
    // These are meant for the user's Java. A debugger's port or a collector would clash.
    for (String name : Arrays.asList("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
      builder.environment().remove(name);
    }
    process = builder.redirectErrorStream(true).start();
    Thread reader = new Thread(this::readOutput, "kiln-trial");
    reader.setDaemon(true);
    reader.start();
  }

  /** Sends what {@link Child} reads. */
  void ask(Class<? extends Trial> trial, String argument, List<Verdict> earlier)
      throws IOException {
    List<String> properties = new ArrayList<>();
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith("kiln.") || PASSED_ON.contains(name)) {
        properties.addAll(Arrays.asList(name, System.getProperty(name, "")));
      }
    }
    List<String> verdicts = new ArrayList<>();
    for (Verdict verdict : earlier) {
      verdicts.add(verdict.line());
    }
    DataOutputStream out = new DataOutputStream(process.getOutputStream());
    writeList(out, classPath(trial));
    writeList(out, properties);
    writeList(out, verdicts);
    out.writeUTF(trial.getName());
    out.writeUTF(argument);
    out.flush();
  }

  /** The next line of output, {@link #END}, or null if none comes in time. */
  String nextLine(long millis) throws InterruptedException {
    return lines.poll(millis, TimeUnit.MILLISECONDS);
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Ends the child, and waits for that: a card in exclusive mode serves one process at a time. */
  @Override
  public void close() {
    try {
      process.destroyForcibly().waitFor(EXIT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    crashLog.delete();
  }

  /** The jar or folder of a class. */
  static File homeOf(Class<?> type) throws IOException {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    File home = source == null ? null : fileOf(source.getLocation());
    if (home == null) {
      throw new IOException(type + " does not come from a file");
    }
    return home;
  }

  private void readOutput() {
    try (BufferedReader output =
        new BufferedReader(
            new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        lines.add(line);
      }
      lines.add(END);
    } catch (IOException closed) {
      lines.add(END);
    }
  }

  /** Fiji's launchers and ImageJ add their jars to class loaders, not to Java's class path. */
  private static Set<String> classPath(Class<?> trial) throws IOException {
    List<File> entries = new ArrayList<>();
    for (ClassLoader each = trial.getClassLoader(); each != null; each = each.getParent()) {
      List<File> own = new ArrayList<>();
      if (each instanceof URLClassLoader) {
        for (URL url : ((URLClassLoader) each).getURLs()) {
          own.add(fileOf(url));
        }
      }
      entries.addAll(0, own);
    }
    List<File> first = new ArrayList<>(Arrays.asList(homeOf(Child.class), homeOf(CL.class)));
    for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator)) {
      first.add(entry.isEmpty() ? null : new File(entry));
    }
    entries.addAll(0, first);
    Set<String> path = new LinkedHashSet<>();
    for (File entry : entries) {
      if (entry != null) {
        path.add(entry.toURI().toString());
      }
    }
    return path;
  }

  /** Null for another kind of URL. */
  private static File fileOf(URL url) {
    if (url == null || !url.getProtocol().equals("file")) {
      return null;
    }
    try {
      URI uri = url.toURI();
      return new File(uri.getSchemeSpecificPart());
    } catch (URISyntaxException notEscaped) {
      // Older launchers leave the spaces in a path as they are.
      return new File(url.getPath());
    }
  }

  private static void writeList(DataOutputStream out, Collection<String> list) throws IOException {
    out.writeInt(list.size());
    for (String item : list) {
      out.writeUTF(item);
    }
  }
}
