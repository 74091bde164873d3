package kiln.bench;

import ij.ImagePlus;
import ij.io.FileSaver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import kiln.app.Kiln;
import kiln.core.BlockSource;
import kiln.io.Formats;
import kiln.io.image.ImageFile;
import kiln.io.image.Selectors;
import kiln.testing.Session;

/**
 * A row that goes from files to files, in a whole process from its start to its end: Kiln's, a
 * script's or a plain copy's. Each has a run to warm up, so the inputs are in the page cache and a
 * GPU's programs in their cache on disk. Earlier outputs are deleted before the clock starts.
 */
final class FileJob implements AutoCloseable {
  static final String COPY = "a plain copy";

  /** The system property by which {@code bench/run} names the script {@code kiln}. */
  private static final String LAUNCHER = "kiln.launcher";

  /** The status with which a script of {@code peers/scripts} says that it lacks a module. */
  private static final int ABSENT = 3;

  private static final String OUTPUT = "out";

  final String row;
  private final Bench bench;
  private final Folder folder = new Folder();
  private double milliseconds;

  FileJob(Bench bench, String name) throws IOException {
    this.bench = bench;
    row = "shell, " + name;
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  /** Saves an input as ImageJ does. Keys name it by {@code name} alone. */
  FileJob input(String name, ImagePlus image) {
    new FileSaver(image).saveAsTiff(file(name).toString());
    return this;
  }

  /** Times Kiln's shell, in the job's folder. The names of outputs begin with {@code out}. */
  Session kiln(String words) {
    List<String> line = new ArrayList<>();
    String launcher = System.getProperty(LAUNCHER);
    line.addAll(
        launcher == null
            ? Session.java(Collections.singletonList("-XX:TieredStopAtLevel=1"), Kiln.class)
            : Arrays.asList("sh", launcher));
    line.addAll(Arrays.asList(words.split(" ")));
    if (!words.contains("device=") && !words.startsWith("convert")) {
      line.add("device=" + bench.deviceKey());
    }
    Session last = time(Bench.KILN, line).succeeded();
    milliseconds = bench.report.row(row).own();
    if (last.out().contains("device=")) {
      bench.note(row, Bench.KILN, "ran on " + last.value("device"));
    }
    return last;
  }

  /** Times a script of {@code peers/scripts}, and tells whether it could run. */
  boolean script(String peer, String name) {
    if (peer.startsWith("CuPy") && !bench.hasDevice() || !PythonPeers.canRun(bench)) {
      return false;
    }
    List<String> line = PythonPeers.line("scripts/run");
    line.add(name);
    Session last = time(peer, line);
    if (last.status() == ABSENT) {
      System.out.print(peer + " is left out: " + last.err());
    } else if (last.status() != 0) {
      bench.report.unfinished.add(name + ".py failed: " + last.err());
    }
    return last.status() == 0;
  }

  /** Times {@code cp} on a file, and bounds Kiln's time by that. */
  void againstCopy(String name, double startMilliseconds) throws IOException {
    Files.move(file(name), file("copied"));
    time(COPY, Arrays.asList("cp", "copied", OUTPUT)).succeeded();
    bench.note(row, COPY, "cp of the result");
    bound(startMilliseconds);
  }

  /** The same with {@code cat}, for a job that writes next to nothing. */
  void againstReading(String name, double startMilliseconds) {
    time(COPY, Arrays.asList("sh", "-c", "cat \"$0\" >/dev/null", name)).succeeded();
    bench.note(row, COPY, "cat of the input");
    bound(startMilliseconds);
  }

  /** Checks an image that the last process wrote. */
  void check(String name, Function<BlockSource, Check> judge) {
    try (ImageFile image = Formats.open(Selectors.none(file(name)))) {
      bench.check(row, judge.apply(image.samples()));
    }
  }

  /** Checks that the last process's table has so many rows, give or take a share. */
  void checkRows(int expected, double share) throws IOException {
    try (Stream<String> lines = Files.lines(file("out.csv"))) {
      long rows = lines.count() - 1;
      boolean right = Math.abs(rows - expected) <= share * expected;
      bench.check(row, new Check(right, rows + " rows, and " + expected + " are expected"));
    }
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }

  private void bound(double start) {
    double allowed = start + 1.5 * bench.report.row(row).milliseconds.get(COPY);
    String of = "of " + start / 1000 + " s plus 1.5 times " + COPY;
    bench.report.targets.add(Limit.atMost(row, 1, "x", of, milliseconds / allowed));
  }

  private Session time(String tool, List<String> line) {
    ProcessBuilder process = new ProcessBuilder(line).directory(folder.path.toFile());
    // The run that warms up also makes the launcher's class archive, if that is missing.
    process.environment().putIfAbsent("KILN_ARCHIVE", "wait");
    Session[] last = new Session[1];
    double median =
        bench.stopwatch.medianOfProcesses(
            () -> {
              deleteOutputs();
              long start = System.nanoTime();
              last[0] = Session.run(process);
              return (System.nanoTime() - start) / 1e6;
            });
    if (last[0].status() == 0) {
      bench.record(row, tool, median);
    }
    return last[0];
  }

  private void deleteOutputs() {
    try (Stream<Path> files = Files.list(folder.path)) {
      files
          .filter(file -> file.getFileName().toString().startsWith(OUTPUT))
          .forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
