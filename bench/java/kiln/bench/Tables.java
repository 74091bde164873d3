package kiln.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import kiln.core.Budget;

/** A finished report as Markdown. */
final class Tables {
  private final StringBuilder text = new StringBuilder();
  private final List<String> lines = new ArrayList<>();

  private Tables() {}

  static String of(Report report) {
    Tables tables = new Tables();
    report.rows.forEach(tables::addTimes);
    tables.close("Times", "Work", "Kiln, ms", "Result", "Peer", "Peer, ms", "Kiln's speed", "Note");
    report.rows.forEach(tables::addTraffic);
    tables.close(
        "Bandwidth",
        "Work",
        "MiB in + out",
        "Bound by",
        "GB/s",
        "Share reached",
        "Plain upload + download, ms",
        "Kiln's time over that");
    report.rows.forEach(tables::addMemory);
    tables.close(
        "Peak memory in MiB, at one size and at ten times that size",
        "Work",
        "Result",
        "Live heap",
        "Device",
        "Pinned",
        "Note");
    report.targets.forEach(tables::addLimit);
    tables.close("Targets", "Work", "Target", "Measured", "Verdict");
    report.goals.forEach(tables::addLimit);
    tables.close("Further goals", "Work", "Goal", "Measured", "Verdict");
    report.unfinished.forEach(suite -> tables.text.append("\nUNFINISHED: " + suite + "\n"));
    return tables.text.toString();
  }

  private void addTimes(String name, Report.Row row) {
    if (row.own() != null) {
      add(name, figure(row.own()), result(row), "", "", "", note(row, Bench.KILN));
      row.speeds.forEach(
          (peer, speed) -> {
            String time = figure(row.milliseconds.get(peer));
            add("", "", "", peer, time, figure(speed) + "x", note(row, peer));
          });
    }
  }

  private void addTraffic(String name, Report.Row row) {
    Bandwidths.Traffic traffic = row.traffic;
    if (traffic != null) {
      boolean plain = traffic.plainMilliseconds != null;
      add(
          name,
          mebibytes(traffic.bytesIn) + " + " + mebibytes(traffic.bytesOut),
          traffic.boundBy,
          figure(traffic.gigabytesPerSecond),
          figure(100 * traffic.share) + "%",
          plain ? figure(traffic.plainMilliseconds) : "",
          plain ? figure(traffic.overPlain) + "x" : "");
    }
  }

  private void addMemory(String name, Report.Row row) {
    if (!row.memory.isEmpty()) {
      add(
          name,
          result(row),
          peaks(row, peaks -> peaks.heapBytes),
          peaks(row, peaks -> peaks.deviceBytes),
          peaks(row, peaks -> peaks.pinnedBytes),
          note(row, Bench.KILN));
    }
  }

  private void addLimit(Limit limit) {
    String measured = limit.measured == null ? "" : figure(limit.measured) + limit.unit;
    add(limit.row, limit.demand, measured, limit.verdict);
  }

  private void add(String... cells) {
    lines.add(line(cells));
  }

  /** Puts the lines that were added under a title and a header, unless there are none. */
  private void close(String title, String... header) {
    if (!lines.isEmpty()) {
      text.append("\n## " + title + "\n\n").append(line(header));
      text.append(line(Collections.nCopies(header.length, "---").toArray(new String[0])));
      lines.forEach(text::append);
      lines.clear();
    }
  }

  private static String line(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  private static String result(Report.Row row) {
    return row.correct ? "right" : row.checks.isEmpty() ? "UNCHECKED" : "WRONG";
  }

  private static String note(Report.Row row, String tool) {
    return row.notes.getOrDefault(tool, "");
  }

  private static String peaks(Report.Row row, ToLongFunction<Streamed.Peaks> kind) {
    return row.memory.stream()
        .map(peaks -> mebibytes(kind.applyAsLong(peaks)))
        .collect(Collectors.joining(", "));
  }

  private static String mebibytes(long bytes) {
    return figure(bytes / (double) Budget.MIB);
  }

  /** Three significant digits, or all before the point. */
  private static String figure(double value) {
    return value >= 1000 || value == 0
        ? Long.toString(Math.round(value))
        : new BigDecimal(value, new MathContext(3)).toPlainString();
  }
}
