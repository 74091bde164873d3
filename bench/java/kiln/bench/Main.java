package kiln.bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import kiln.core.UsageException;
import kiln.testing.Session;

/**
 * What {@code bench/run} starts. Each suite gets a fresh JVM, so that no suite's figures depend on
 * the heap and the compiled code that another left.
 */
public final class Main {
  /** Touched beforehand, so that no row pays for the system's first mapping of a page. */
  private static final List<String> HEAP =
      Arrays.asList("-XX:+UseTransparentHugePages", "-XX:+AlwaysPreTouch", "-Xms8g", "-Xmx8g");

  private Main() {}

  public static void main(String[] words) throws IOException, InterruptedException {
    try {
      System.exit(run(Arguments.parse(words)).isSound() ? 0 : 1);
    } catch (UsageException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  private static Report run(Arguments arguments) throws IOException, InterruptedException {
    Report report = new Report();
    try (Folder folder = new Folder()) {
      for (String suite : arguments.suites) {
        Path part = folder.resolve(suite + ".json");
        long start = System.nanoTime();
        int status = new ProcessBuilder(line(arguments, suite, part)).inheritIO().start().waitFor();
        System.out.printf(
            Locale.ROOT, "%s took %.0f s%n", suite, (System.nanoTime() - start) / 1e9);
        if (Files.exists(part)) {
          report.include(Report.read(part));
        } else {
          report.unfinished.add(suite + " ended with status " + status);
        }
      }
    }
    System.out.print(Tables.of(report));
    if (arguments.json != null) {
      report.write(arguments.json);
    }
    return report;
  }

  private static List<String> line(Arguments arguments, String suite, Path json) {
    List<String> options = new ArrayList<>(arguments.small ? Arrays.asList("-Xmx1g") : HEAP);
    options.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    options.add("-D" + Bench.NO_TABLES + "=true");
    if (suite.equals(LaunchSuite.NAME)) {
      options.add("-Dkiln.profile=true");
    }
    List<String> line =
        Session.java(options, Bench.class, suite, "device=" + arguments.device, "json=" + json);
    if (arguments.small) {
      line.add("small");
    }
    if (!arguments.peers) {
      line.add("peers=false");
    }
    return line;
  }
}
