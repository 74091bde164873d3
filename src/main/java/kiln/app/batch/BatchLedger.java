package kiln.app.batch;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import kiln.app.batch.BatchRecord.Status;
import kiln.io.FileErrors;
import kiln.io.Staging;

/**
 * What the batches into one folder have done: a small file per command and input, in a hidden
 * subfolder. Only the job that has an input writes its record, so shards need no locks, and their
 * number may change from run to run.
 */
final class BatchLedger {
  private static final String EXTENSION = ".record";
  private static final int MAX_RECORD_BYTES = 1 << 20;

  private final BatchOptions batch;
  private final Path folder;
  private final Map<String, BatchRecord> records = new ConcurrentHashMap<>();

  /** Reads all the records. */
  BatchLedger(BatchOptions batch) {
    this.batch = batch;
    folder = folder(batch.outputs());
    String[] names = folder.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      if (name.endsWith(EXTENSION) && !name.startsWith(".")) {
        String id = name.substring(0, name.length() - EXTENSION.length());
        read(folder.resolve(name)).ifPresent(record -> records.put(id, record));
      }
    }
  }

  static Path folder(Path outputs) {
    return outputs.resolve(".kiln-batch");
  }

  /** The records by {@link BatchFile#id}. */
  Map<String, BatchRecord> records() {
    return Collections.unmodifiableMap(records);
  }

  Path fileOf(String id) {
    return folder.resolve(id + EXTENSION);
  }

  /** The id under which this command's table for all the files is on record. */
  String idOf(Path table) {
    return BatchFile.idOf(batch.verb(), batch.shorten(table));
  }

  /** Records that a table for all the files is this command's, so that another's spares it. */
  void putTable(Path table) {
    Map<String, String> outputs = Collections.singletonMap(batch.shorten(table), "");
    put(
        idOf(table),
        new BatchRecord(Status.DONE, batch.inputs(), "", "", outputs, Collections.emptyMap()));
  }

  /** Deletes the record of a result that another is about to replace. */
  void forget(String id) {
    records.remove(id);
    Path file = fileOf(id);
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw FileErrors.writing(file, e);
    }
  }

  /** A file's record, if it is of these options and inputs, and its results are still there. */
  Optional<BatchRecord> current(BatchFile file, String fingerprint) {
    return Optional.ofNullable(records.get(file.id()))
        .filter(record -> record.fingerprint().equals(fingerprint))
        .filter(record -> record.status() != Status.DONE || record.outputs().equals(sizes(file)));
  }

  /**
   * Records a file's state. Record the start too: it makes any older result count as unfinished.
   */
  BatchRecord put(
      BatchFile file,
      Status status,
      String fingerprint,
      String message,
      Map<String, String> values) {
    Map<String, String> outputs = sizes(file);
    if (status != Status.DONE) {
      outputs.replaceAll((path, size) -> "");
    }
    return put(
        file.id(),
        new BatchRecord(status, file.input().toString(), fingerprint, message, outputs, values));
  }

  private BatchRecord put(String id, BatchRecord record) {
    try (Staging staging = new Staging()) {
      Files.write(staging.stage(fileOf(id)), record.toJson().getBytes(StandardCharsets.UTF_8));
      staging.commit();
    } catch (IOException e) {
      throw FileErrors.writing(fileOf(id), e);
    }
    records.put(id, record);
    return record;
  }

  private Map<String, String> sizes(BatchFile file) {
    Map<String, String> sizes = new LinkedHashMap<>();
    for (Path path : file.written()) {
      File written = path.toFile();
      sizes.put(batch.shorten(path), written.isFile() ? Long.toString(written.length()) : "");
    }
    return sizes;
  }

  private static Optional<BatchRecord> read(Path file) {
    try {
      return Files.size(file) > MAX_RECORD_BYTES
          ? Optional.empty()
          : BatchRecord.parse(new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }
}
