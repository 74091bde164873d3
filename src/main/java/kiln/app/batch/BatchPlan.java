package kiln.app.batch;

import ij.WindowManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.command.keys.Key;
import kiln.command.keys.Role;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.UsageException;
import kiln.device.Execution;
import kiln.imagej.roi.NamedRois;
import kiln.io.Formats;
import kiln.io.ImageList;
import kiln.io.disk.FileErrors;
import kiln.io.disk.Staging;
import kiln.io.disk.Windows;
import kiln.io.image.Selectors;

/**
 * The files of a batch and this shard's share of them. Every shard checks the whole plan before any
 * work, so a clash of names stops the job at once and not in the night.
 */
final class BatchPlan {
  private final BatchOptions batch;
  private final BatchLedger ledger;
  private final Path base;
  private final List<BatchFile> all;
  private final List<BatchFile> share;
  private final UserFiles userFiles;
  private final List<String> notes;
  private final Map<Path, Path> realFolders = new HashMap<>();

  BatchPlan(BatchOptions batch) {
    this.batch = batch;
    checkShared();
    BatchInputs inputs = new BatchInputs(batch.inputs());
    List<Path> found = inputs.find(batch.outputs());
    // After the search, so that whatever another shard has written by now is on record.
    ledger = new BatchLedger(batch);
    userFiles = new UserFiles(batch, ledger);
    leaveOutResults(found);
    inputs.leaveOutSidecars(found, batch.selectors());
    notes = inputs.notes();
    ledger.spellAsOnRecord(found);
    base = inputs.base();
    all = eachSeries(found);
    leaveOutReferences();
    if (all.isEmpty()) {
      throw new KilnException(
          ("There are no images in '" + batch.inputs() + "'.")
              + " A pattern such as FOLDER/**/*.tif searches subfolders, and takes files of any kind."
              + inputs.unreadable().stream().map(note -> " " + note).collect(Collectors.joining()));
    }
    checkTargets();
    share =
        IntStream.range(0, all.size())
            .filter(batch.shard()::takes)
            .mapToObj(all::get)
            .collect(Collectors.toList());
  }

  /** This shard's files. */
  List<BatchFile> files() {
    return share;
  }

  /** The folder in which the search for inputs began. */
  Path base() {
    return base;
  }

  BatchLedger ledger() {
    return ledger;
  }

  UserFiles userFiles() {
    return userFiles;
  }

  /** What the search for inputs passed over that looks like images. */
  List<String> notes() {
    return notes;
  }

  /** Whether the keys name open images or ROIs. Those can change unseen, and are not shared. */
  boolean usesScreen() {
    if (batch.runsMacro()) {
      return false;
    }
    boolean labelled = !batch.keysWith(Role.ROIS).isEmpty();
    return batch.passed().keySet().stream().anyMatch(this::isOpenImage)
        || labelled && !NamedRois.ofManager().isEmpty();
  }

  /** Makes the folders, and deletes the hidden files that a killed run of this shard left. */
  void prepare() {
    Set<Path> targets = new HashSet<>(summaries());
    for (BatchFile file : share) {
      targets.addAll(file.written());
      targets.add(ledger.fileOf(file.id()));
    }
    Summary.all(batch, batch.shard()).forEach(summary -> targets.add(ledger.fileOf(summary.id())));
    for (Path folder : targets.stream().map(Path::getParent).collect(Collectors.toSet())) {
      try {
        if (!Files.isDirectory(folder)) {
          Files.createDirectories(folder);
        }
      } catch (IOException e) {
        throw FileErrors.writing(folder, e);
      }
      if (!batch.merge()) {
        Staging.deleteLeftovers(folder, targets);
      }
    }
  }

  private List<Path> summaries() {
    return Summary.all(batch, batch.shard()).stream()
        .map(Summary::path)
        .collect(Collectors.toList());
  }

  private boolean isOpenImage(String key) {
    String value = batch.passed().get(key);
    return batch.isRead(key) && Arrays.asList(WindowManager.getImageTitles()).contains(value);
  }

  /** A missing device, model or flat would fail every file. A merge needs no device. */
  private void checkShared() {
    for (Key device : batch.keysWith(Role.DEVICE)) {
      if (!batch.merge() && batch.passed().containsKey(device.name())) {
        Execution.on(batch.passed().get(device.name()));
      }
    }
    batch
        .passed()
        .forEach(
            (name, value) -> {
              if (batch.namesFile(name)
                  && !Placeholders.areIn(value)
                  && !batch.key(name).isNumber(value)
                  && !BatchFile.fileOf(value).exists()
                  && !ImageList.isList(Selectors.of(value).path())
                  && !isOpenImage(name)) {
                throw new KilnException("There is no file '" + value + "' for '" + name + "'.");
              }
            });
  }

  /** An input for each series of each file, unless a selector has chosen one. */
  private List<BatchFile> eachSeries(List<Path> found) {
    int[] counts = new int[found.size()];
    if (!batch.selectors().value(Selectors.SERIES).isPresent() && !batch.takesTiles()) {
      Job.unwatched()
          .forEach(
              counts.length,
              i -> counts[(int) i] = Formats.seriesCount(batch.selectors().on(found.get((int) i))));
    }
    InputFiles inputs = new InputFiles();
    List<BatchFile> files = new ArrayList<>();
    for (int i = 0; i < counts.length; i++) {
      for (int series = 1; series <= Math.max(1, counts[i]); series++) {
        files.add(new BatchFile(batch, inputs, base, found.get(i), counts[i] > 1 ? series : 0));
      }
    }
    return files;
  }

  /** The search also finds this command's earlier results. */
  private void leaveOutResults(List<Path> found) {
    Set<Path> others = new HashSet<>();
    ledger
        .records()
        .forEach(
            (id, record) -> {
              String verb = BatchFile.verbOf(id);
              if (verb.equals(batch.verb()) || verb.startsWith(Batch.VERB)) {
                record.stamps().keySet().forEach(name -> others.add(batch.lengthen(name)));
              }
            });
    others.addAll(summaries());
    found.removeIf(file -> isAmong(file, others));
  }

  /** It also finds the files that other inputs name, such as white references. */
  private void leaveOutReferences() {
    Set<Path> others = new HashSet<>();
    for (BatchFile file : all) {
      file.references().stream()
          .map(Formats::mainFile)
          .filter(path -> !path.equals(Formats.mainFile(file.input())))
          .forEach(others::add);
    }
    List<BatchFile> partners =
        all.stream().filter(file -> isAmong(file.input(), others)).collect(Collectors.toList());
    all.removeAll(new HashSet<>(partners));
    if (!partners.isEmpty() && batch.passed().values().stream().anyMatch(Placeholders::pairs)) {
      notes.add(
          ("Files such as " + partners.get(0).name() + " are partners and not inputs, ")
              + (partners.size() + " in all."));
    }
  }

  private static boolean isAmong(Path file, Set<Path> images) {
    return !images.isEmpty() && (images.contains(file) || images.contains(Formats.mainFile(file)));
  }

  private void checkTargets() {
    Set<String> read = new HashSet<>();
    all.forEach(file -> file.read().forEach(path -> read.add(identity(path))));
    Map<String, String> writers = new HashMap<>();
    summaries().forEach(target -> claim(target, "the whole batch", read, writers));
    for (BatchFile file : all) {
      file.written().forEach(target -> claim(target, file.name(), read, writers));
    }
    findOtherBatches();
    Summary.all(batch, Shard.ALL).forEach(userFiles::check);
    if (!batch.shard().isWhole()) {
      Summary.all(batch, batch.shard()).forEach(userFiles::check);
    }
    if (!batch.merge()) {
      all.forEach(userFiles::check);
    }
  }

  private void claim(Path target, String writer, Set<String> read, Map<String, String> writers) {
    UsageException.require(
        !read.contains(identity(target)),
        target + " is an input, and Kiln does not overwrite those. Choose other 'outputs'.");
    // Some file systems ignore letter case, and results get copied to them.
    String other = writers.put(identity(target).toLowerCase(Locale.ROOT), writer);
    if (other != null) {
      throw new UsageException(
          ("The results of " + other + " and of " + writer + " would both be " + target + ".")
              + " Put {name} in the file's name, with {series} for files of several series,"
              + " and {sub}/ before it for inputs in subfolders."
              + " Take inputs that differ only in their extension with a pattern, such as *.tif.");
    }
  }

  /** Results that another input or command has left in the folder are replaced only on request. */
  private void findOtherBatches() {
    Map<Path, String> planned = new HashMap<>();
    all.forEach(file -> file.written().forEach(target -> planned.put(target, file.id())));
    Summary.all(batch, Shard.ALL).forEach(summary -> planned.put(summary.path(), summary.id()));
    for (Map.Entry<String, BatchRecord> entry : ledger.records().entrySet()) {
      for (String name : entry.getValue().stamps().keySet()) {
        Path target = batch.lengthen(name);
        if (planned.containsKey(target) && !planned.get(target).equals(entry.getKey())) {
          UsageException.require(
              batch.redo() || !Files.exists(target),
              (target + " is the result of " + BatchFile.verbOf(entry.getKey()) + " on ")
                  + (entry.getValue().input() + ". Choose other 'outputs', or add redo=true."));
        }
      }
    }
  }

  /** A path that is the same through any link to the file or its folder, however it is typed. */
  private String identity(Path file) {
    Path folder = realFolders.computeIfAbsent(file.getParent(), Staging::resolved);
    Path real =
        Files.isSymbolicLink(file) ? Staging.resolved(file) : folder.resolve(file.getFileName());
    return Windows.fold(real.toString());
  }
}
