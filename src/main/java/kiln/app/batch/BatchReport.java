package kiln.app.batch;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import kiln.app.batch.BatchRecord.Status;
import kiln.command.run.Outcome;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Numbers;
import kiln.core.Table;
import kiln.io.Formats;
import kiln.io.disk.Staging;
import kiln.io.table.TableFiles;
import kiln.io.table.TableJoin;

/** What became of a batch's files: its manifest, its joined tables and what it prints. */
@Internal
public final class BatchReport {
  /** The name of the manifest's file. */
  public static final String MANIFEST = "manifest.csv";

  private static final String FILE = "File";

  /** The most notes that are passed on. The manifest has them all. */
  private static final int MAX_NOTES = 10;

  private final BatchOptions batch;
  private final BatchPlan plan;
  private final List<BatchFile> files;
  private final List<BatchRecord> records;
  private final int skipped;
  private final Summary manifest;

  /** Takes a record for each of the plan's files, of which some were finished before this run. */
  BatchReport(BatchOptions batch, BatchPlan plan, List<BatchRecord> records, int skipped) {
    this.batch = batch;
    this.plan = plan;
    this.records = records;
    this.skipped = skipped;
    files = plan.files();
    manifest = Summary.manifest(batch, batch.shard());
  }

  /** Saves the manifest and the tables, all or none. */
  void write(Job job) {
    Map<Summary, Path> partials = new LinkedHashMap<>();
    try (Staging staging = Formats.staging()) {
      for (String key : batch.tables()) {
        Map<String, Path> parts = new LinkedHashMap<>();
        for (int i = 0; i < files.size(); i++) {
          if (records.get(i).status() == Status.DONE) {
            parts.put(files.get(i).name(), new File(files.get(i).options().get(key)).toPath());
          }
        }
        Summary table = Summary.table(batch, batch.shard(), key);
        partials.put(table, staging.stage(table.path()));
        TableJoin.write(FILE, parts, partials.get(table), job);
      }
      partials.put(manifest, staging.stage(manifest.path()));
      TableFiles.write(manifest(), partials.get(manifest), job);
      commit(staging, partials, job);
    }
  }

  /** The old and the new files are both on record during the change, in case it is cut short. */
  private void commit(Staging staging, Map<Summary, Path> partials, Job job) {
    BatchLedger ledger = plan.ledger();
    partials.keySet().forEach(summary -> plan.userFiles().makeRoom(summary, job::notice));
    Map<Summary, String> stamps = new LinkedHashMap<>();
    partials.forEach((summary, partial) -> stamps.put(summary, Stamps.checksum(partial)));
    stamps.forEach(
        (summary, stamp) -> {
          boolean replaces = Files.exists(summary.path());
          ledger.put(summary, replaces ? stamp + " " + Stamps.checksum(summary.path()) : stamp);
        });
    staging.commit();
    stamps.forEach(ledger::put);
    stamps.keySet().forEach(summary -> ledger.takeOver(summary.id(), summary.path()));
  }

  /**
   * The notes of the finished files, skipped ones too, each once and with the files that have it.
   */
  List<String> notes() {
    Map<String, List<String>> names = new LinkedHashMap<>();
    for (int i = 0; i < files.size(); i++) {
      BatchRecord record = records.get(i);
      if (record.status() == Status.DONE && !record.message().isEmpty()) {
        names.computeIfAbsent(record.message(), note -> new ArrayList<>()).add(files.get(i).name());
      }
    }
    List<String> notes = new ArrayList<>();
    names.forEach(
        (note, all) ->
            notes.add(
                all.get(0)
                    + (all.size() > 1 ? " and " + (all.size() - 1) + " more" : "")
                    + ": "
                    + note));
    if (notes.size() > MAX_NOTES) {
      notes.subList(MAX_NOTES, notes.size()).clear();
      notes.add("More files have notes. See " + manifest.path() + ".");
    }
    batch.estimated().forEach(key -> noteOnEstimates(key.name()).ifPresent(notes::add));
    return notes;
  }

  /** Says how far the files' estimates of a key differ, if they do. */
  private Optional<String> noteOnEstimates(String key) {
    double[] sorted =
        records.stream()
            .flatMap(record -> Arrays.stream(record.values().getOrDefault(key, "").split(",")))
            .filter(Numbers::isDecimal)
            .mapToDouble(Double::parseDouble)
            .sorted()
            .toArray();
    if (files.size() < 2 || sorted.length == 0 || sorted[0] == sorted[sorted.length - 1]) {
      return Optional.empty();
    }
    return Optional.of(
        ("The " + key + " was estimated for each file, and runs from " + Numbers.format(sorted[0]))
            + (" to " + Numbers.format(sorted[sorted.length - 1]) + ". To treat all files alike,")
            + (" give one, such as the median: " + key + "=")
            + (Numbers.format(sorted[sorted.length / 2]) + "."));
  }

  /** A row per file: its state, its message, its results and what the command printed. */
  public Table manifest() {
    Table table =
        new Table(files.size())
            .text(FILE, row -> files.get(row).name())
            .text("Status", row -> status(records.get(row)))
            .text("Message", row -> records.get(row).message())
            .text("Outputs", this::outputs);
    Set<String> names = new LinkedHashSet<>();
    records.forEach(record -> names.addAll(record.values().keySet()));
    for (String name : names) {
      List<String> values = new ArrayList<>();
      records.forEach(record -> values.add(valueOf(record, name)));
      if (values.stream().allMatch(value -> value.equals("NaN") || Numbers.isDecimal(value))) {
        table.numbers(name, row -> Double.parseDouble(values.get(row)));
      } else {
        table.text(name, row -> records.get(row).values().getOrDefault(name, ""));
      }
    }
    return table;
  }

  /** The {@code name=value} pairs that the shell prints and macros read. */
  public Map<String, String> values() {
    Set<String> devices = new LinkedHashSet<>();
    records.forEach(record -> devices.add(record.values().get("device")));
    devices.removeAll(Collections.singleton(null));
    Map<String, String> values = new LinkedHashMap<>();
    values.put("device", devices.isEmpty() ? "none" : String.join(", ", devices));
    values.put("shard", batch.shard().toString());
    values.put("files", Integer.toString(files.size()));
    values.put("done", Long.toString(count(Status.DONE) - skipped));
    values.put("skipped", Integer.toString(skipped));
    values.put("failed", Long.toString(files.size() - count(Status.DONE)));
    values.put("manifest", manifest.path().toString());
    return values;
  }

  /** Tells a person how the batch ended, and where its results are. */
  public String sentence() {
    long done = count(Status.DONE);
    return (done + " of " + files.size() + " files are finished")
        + (skipped > 0 ? ", " + skipped + " of them in an earlier run" : "")
        + (done < files.size() ? ", and " + (files.size() - done) + " failed" : "")
        + (". The results are in " + batch.outputs() + ", with ")
        + Summary.all(batch, batch.shard()).stream()
            .map(summary -> batch.shorten(summary.path()))
            .collect(Collectors.joining(" and "))
        + ".";
  }

  /** Throws unless every file is finished. */
  public void check() {
    long left = files.size() - count(Status.DONE);
    if (left > 0) {
      throw new KilnException(
          (left + " of " + files.size() + " files failed")
              + (batch.merge() ? " or are unfinished" : "")
              + (". See " + manifest.path() + "."));
    }
  }

  private static String valueOf(BatchRecord record, String name) {
    boolean none = record.status() == Status.DONE && Outcome.LEFT_OUT_IF_ZERO.contains(name);
    return record.values().getOrDefault(name, none ? "0" : "NaN");
  }

  private long count(Status status) {
    return records.stream().filter(record -> record.status() == status).count();
  }

  private String outputs(int row) {
    return files.get(row).written().stream()
        .filter(file -> records.get(row).status() == Status.DONE && !plan.ledger().contains(file))
        .filter(Files::exists)
        .map(batch::shorten)
        .collect(Collectors.joining("|"));
  }

  private static String status(BatchRecord record) {
    return record.status() == Status.STARTED ? "unfinished" : record.status().toString();
  }
}
