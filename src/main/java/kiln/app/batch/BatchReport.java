package kiln.app.batch;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import kiln.app.batch.BatchRecord.Status;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Numbers;
import kiln.core.Table;
import kiln.io.Staging;
import kiln.io.TableFiles;
import kiln.io.TableJoin;

/** What became of a batch's files: its manifest, its joined tables and what it prints. */
@Internal
public final class BatchReport {
  /** The name of the manifest's file. */
  public static final String MANIFEST = "manifest.csv";

  private static final String FILE = "File";

  private final BatchOptions batch;
  private final BatchPlan plan;
  private final List<BatchFile> files;
  private final List<BatchRecord> records;
  private final int skipped;

  /** Takes a record for each of the plan's files, of which some were finished before this run. */
  BatchReport(BatchOptions batch, BatchPlan plan, List<BatchRecord> records, int skipped) {
    this.batch = batch;
    this.plan = plan;
    this.records = records;
    this.skipped = skipped;
    files = plan.files();
  }

  /** Saves the manifest and the tables, all or none. */
  void write(Job job) {
    try (Staging staging = new Staging()) {
      for (String key : batch.tables()) {
        Map<String, Path> parts = new LinkedHashMap<>();
        for (int i = 0; i < files.size(); i++) {
          if (records.get(i).status() == Status.DONE) {
            parts.put(files.get(i).name(), new File(files.get(i).options().get(key)).toPath());
          }
        }
        TableJoin.write(FILE, parts, staging.stage(plan.summary(batch.joinedTable(key))), job);
      }
      TableFiles.write(manifest(), staging.stage(plan.summary(MANIFEST)), job);
      staging.commit();
    }
    plan.ownTables().forEach(plan.ledger()::putTable);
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
      records.forEach(record -> values.add(record.values().getOrDefault(name, "NaN")));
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
    values.put("manifest", plan.summary(MANIFEST).toString());
    return values;
  }

  /** Throws unless every file is finished. */
  public void check() {
    long left = files.size() - count(Status.DONE);
    if (left > 0) {
      throw new KilnException(
          (left + " of " + files.size() + " files failed")
              + (batch.merge() ? " or are unfinished" : "")
              + (". See " + plan.summary(MANIFEST) + "."));
    }
  }

  private long count(Status status) {
    return records.stream().filter(record -> record.status() == status).count();
  }

  private String outputs(int row) {
    Path hidden = BatchLedger.folder(batch.outputs());
    return files.get(row).written().stream()
        .filter(file -> records.get(row).status() == Status.DONE && !file.startsWith(hidden))
        .map(batch::shorten)
        .collect(Collectors.joining("|"));
  }

  private static String status(BatchRecord record) {
    return record.status() == Status.STARTED ? "unfinished" : record.status().toString();
  }
}
