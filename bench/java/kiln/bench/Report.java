package kiln.bench;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kiln.core.Job;

/** All that a run found. Its fields are the JSON file, and {@link Tables} prints nothing else. */
final class Report {
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

  int format = 1;
  String device;
  int threads = Job.threads();
  String java = System.getProperty("java.version");
  final Map<String, Row> rows = new LinkedHashMap<>();
  final List<Limit> targets = new ArrayList<>();

  /** What would be good to reach beyond the targets. */
  final List<Limit> goals = new ArrayList<>();

  /** The suites and rows that failed before they had figures. */
  final List<String> unfinished = new ArrayList<>();

  Row row(String name) {
    return rows.computeIfAbsent(name, key -> new Row());
  }

  /** Says that Kiln should be {@code ratio} times as fast as a peer on a row. */
  void target(String row, String peer, double ratio) {
    targets.add(Limit.speed(row, peer, ratio));
  }

  /** Drops what was said of rows that Kiln did not run, and works out the speeds. */
  void finish() {
    rows.values().removeIf(row -> row.own() == null && row.memory.isEmpty());
    targets.removeIf(target -> target.peer != null && !rows.containsKey(target.row));
    rows.values().forEach(Row::finish);
    targets.stream()
        .filter(target -> target.peer != null)
        .forEach(target -> target.judge(rows.get(target.row).speeds.get(target.peer)));
  }

  /** Adds the finished report of another suite. */
  void include(Report part) {
    device = part.device;
    rows.putAll(part.rows);
    targets.addAll(part.targets);
    goals.addAll(part.goals);
    unfinished.addAll(part.unfinished);
  }

  /** Whether nothing failed and every row is right. A missed target does not count. */
  boolean isSound() {
    return unfinished.isEmpty() && rows.values().stream().allMatch(row -> row.correct);
  }

  void write(Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      GSON.toJson(this, out);
    }
  }

  static Report read(Path file) throws IOException {
    try (Reader in = Files.newBufferedReader(file)) {
      return GSON.fromJson(in, Report.class);
    }
  }

  /** One piece of work. The maps' keys are the tools: Kiln and its peers. */
  static final class Row {
    final Map<String, Double> milliseconds = new LinkedHashMap<>();

    /** Each peer's time over Kiln's. */
    final Map<String, Double> speeds = new LinkedHashMap<>();

    final Map<String, String> notes = new LinkedHashMap<>();
    final List<Check> checks = new ArrayList<>();

    /** Whether the row was checked, and passed every check. */
    boolean correct;

    Bandwidths.Traffic traffic;

    /** For streamed work, the peaks at one size and at ten times that size. */
    final List<Streamed.Peaks> memory = new ArrayList<>();

    /** Kiln's time, or null. */
    Double own() {
      return milliseconds.get(Bench.KILN);
    }

    private void finish() {
      correct = !checks.isEmpty() && checks.stream().allMatch(check -> check.correct);
      milliseconds.forEach((tool, time) -> speeds.put(tool, time / own()));
      speeds.remove(Bench.KILN);
    }
  }
}
