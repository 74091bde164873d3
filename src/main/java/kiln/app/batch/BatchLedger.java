package kiln.app.batch;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.app.batch.BatchRecord.Status;
import kiln.io.Formats;
import kiln.io.disk.FileErrors;
import kiln.io.disk.Staging;
import kiln.io.disk.Windows;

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

  /** For each written file's name, the records that had it at the start. */
  private final Map<String, List<String>> owners = new HashMap<>();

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
    records.forEach(
        (id, record) ->
            record
                .stamps()
                .keySet()
                .forEach(name -> owners.computeIfAbsent(name, n -> new ArrayList<>()).add(id)));
  }

  static Path folder(Path outputs) {
    return outputs.resolve(".kiln-batch");
  }

  /** The records by {@link BatchFile#id}. */
  Map<String, BatchRecord> records() {
    return Collections.unmodifiableMap(records);
  }

  /**
   * Gives inputs the letter case that the command's records have. A record is named after the text
   * of its input's path, and on Windows {@code c:\data} is also {@code C:\Data}.
   */
  void spellAsOnRecord(List<Path> inputs) {
    if (!Windows.isHere()) {
      return;
    }
    // A File ignores letter case here. Of two records, the same one is taken every time.
    Map<File, File> spellings = new HashMap<>();
    new TreeMap<>(records)
        .forEach(
            (id, record) -> {
              if (BatchFile.verbOf(id).equals(batch.verb())) {
                spellings.putIfAbsent(new File(record.input()), new File(record.input()));
              }
            });
    inputs.replaceAll(
        input -> {
          boolean exact = records.containsKey(BatchFile.idOf(batch.verb(), input.toString()));
          File known = spellings.get(input.toFile());
          return exact || known == null ? input : known.toPath();
        });
  }

  Path fileOf(String id) {
    return folder.resolve(id + EXTENSION);
  }

  /** Whether a file is one of the ledger's own, such as an input's part of a table. */
  boolean contains(Path file) {
    return file.startsWith(folder);
  }

  /**
   * What the records say that a file should be. The record of that id is read afresh, as another
   * shard may have written both it and the file in the meantime.
   */
  List<String> stampsOf(String id, Path file) {
    String name = batch.shorten(file);
    return Stream.concat(
            Stream.of(read(fileOf(id)).orElse(null)), othersWith(name, id).map(records::get))
        .map(record -> record == null ? null : record.stamps().get(name))
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  /** Records a manifest or a joined table, with the stamps of what may be found under its name. */
  void put(Summary summary, String stamps) {
    String name = batch.shorten(summary.path());
    put(
        summary.id(),
        new BatchRecord(
            Status.DONE,
            batch.inputs(),
            "",
            "",
            Collections.singletonMap(name, ""),
            Collections.emptyMap(),
            Collections.singletonMap(name, stamps)));
  }

  /** Strikes a file, which is now the result of that id, from all other records. */
  void takeOver(String id, Path file) {
    String name = batch.shorten(file);
    othersWith(name, id).forEach(other -> strike(other, name));
  }

  /** A file's record, if it is of these options and inputs, and its results are still there. */
  Optional<BatchRecord> current(BatchFile file, String fingerprint) {
    return Optional.ofNullable(records.get(file.id()))
        .filter(record -> record.fingerprint().equals(fingerprint))
        .filter(record -> record.status() != Status.DONE || record.outputs().equals(sizes(file)));
  }

  boolean isDone(BatchFile file, String fingerprint) {
    return current(file, fingerprint).filter(record -> record.status() == Status.DONE).isPresent();
  }

  /** The stamps of what earlier runs of an input have left, under any keys. */
  Map<String, String> earlierStamps(BatchFile file) {
    BatchRecord record = records.get(file.id());
    Map<String, String> stamps = record == null ? new TreeMap<>() : record.stamps();
    stamps.keySet().removeIf(name -> !Files.exists(batch.lengthen(name)));
    return stamps;
  }

  /** Records the start, which makes any older result count as unfinished. */
  void putStarted(BatchFile file, String fingerprint, Map<String, String> earlier) {
    Map<String, String> stamps = new TreeMap<>(earlier);
    file.written().forEach(path -> stamps.put(batch.shorten(path), Stamps.ANY));
    putUnfinished(file, Status.STARTED, fingerprint, "", stamps);
  }

  /** Records a run that has written nothing. */
  BatchRecord putUnfinished(
      BatchFile file,
      Status status,
      String fingerprint,
      String message,
      Map<String, String> stamps) {
    Map<String, String> outputs = sizes(file);
    outputs.replaceAll((path, size) -> "");
    String input = file.input().toString();
    return put(
        file.id(),
        new BatchRecord(
            status, input, fingerprint, message, outputs, Collections.emptyMap(), stamps));
  }

  /** Records a finished input. Only results under default names cost a checksum. */
  BatchRecord putDone(
      BatchFile file, String fingerprint, String notes, Map<String, String> values) {
    Map<String, String> stamps = earlierStamps(file);
    for (Path path : file.written()) {
      boolean summed = file.isDefault(path) && Files.isRegularFile(path);
      stamps.put(batch.shorten(path), summed ? Stamps.checksum(path) : Stamps.size(path));
    }
    String input = file.input().toString();
    BatchRecord record =
        put(
            file.id(),
            new BatchRecord(Status.DONE, input, fingerprint, notes, sizes(file), values, stamps));
    file.written().forEach(path -> takeOver(file.id(), path));
    return record;
  }

  private Stream<String> othersWith(String name, String id) {
    return owners.getOrDefault(name, Collections.emptyList()).stream()
        .filter(other -> !other.equals(id));
  }

  private synchronized void strike(String id, String name) {
    read(fileOf(id)).ifPresent(record -> put(id, record.without(name)));
  }

  private BatchRecord put(String id, BatchRecord record) {
    try (Staging staging = Formats.staging()) {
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
      boolean present = Files.isRegularFile(path) || Footprint.isImageFolder(path);
      sizes.put(batch.shorten(path), present ? Stamps.size(path) : "");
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
