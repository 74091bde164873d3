package kiln.app.batch;

import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import kiln.command.Catalogue;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.command.keys.Role;
import kiln.command.stitching.TileList;
import kiln.core.Job;
import kiln.core.UsageException;
import kiln.io.Formats;
import kiln.io.image.Selectors;
import kiln.io.table.TableFiles;

/** A batch's keys, checked as far as they can be without its files. */
final class BatchOptions {
  private static final int MAX_JOBS = 256;

  private final String verb;
  private final Selectors inputs;
  private final Path outputs;
  private final Shard shard;
  private final int jobs;
  private final boolean asksForJobs;
  private final boolean redo;
  private final boolean merge;
  private final Keys keys;
  private final Map<String, String> passed;

  /** Reads the keys. A null value is a bare key. */
  BatchOptions(Map<String, String> options) {
    passed = new LinkedHashMap<>(options);
    verb = required(BatchKey.COMMAND).trim().toLowerCase(Locale.ROOT);
    if (!runsMacro() && (!Catalogue.titles().containsKey(verb) || !takesImage(verb))) {
      throw new UsageException(
          "'command' must be one of " + String.join(", ", Batch.verbs()) + ", not '" + verb + "'.");
    }
    inputs = Formats.check(Selectors.of(required(BatchKey.INPUTS)));
    outputs = new File(required(BatchKey.OUTPUTS)).toPath().toAbsolutePath().normalize();
    redo = flag(BatchKey.REDO);
    merge = flag(BatchKey.MERGE);
    String share = take(BatchKey.SHARD);
    UsageException.require(
        !merge || share == null, "'merge' covers all the shards, so it takes no 'shard'.");
    shard = share != null ? Shard.parse(share) : merge ? Shard.ALL : Shard.ofSlurm(System.getenv());
    String atOnce = take(BatchKey.JOBS);
    jobs = jobs(atOnce);
    asksForJobs = atOnce != null && jobs > 1;
    keys = Keys.of(Catalogue.create(verb));
    checkPassed();
    addDefaultOutputs();
  }

  String verb() {
    return verb;
  }

  boolean runsMacro() {
    return verb.equals(Catalogue.MACRO);
  }

  /** The folder or glob. */
  String inputs() {
    return inputs.path();
  }

  /** The selectors that follow {@link #inputs}, and so each input. */
  Selectors selectors() {
    return inputs;
  }

  Path outputs() {
    return outputs;
  }

  Shard shard() {
    return shard;
  }

  int jobs() {
    return jobs;
  }

  /** Whether the user asked for several files at once. */
  boolean asksForJobs() {
    return asksForJobs;
  }

  boolean redo() {
    return redo;
  }

  boolean merge() {
    return merge;
  }

  /** The command's keys as text, with their placeholders. Each has a value that is not empty. */
  Map<String, String> passed() {
    return passed;
  }

  Key key(String name) {
    return keys.get(name);
  }

  /** The command's keys that have a {@link Role}. */
  List<Key> keysWith(String role) {
    return keys.with(role);
  }

  /** The keys that are left to an estimate from each file. */
  List<Key> estimated() {
    return keys.with(Role.ESTIMATED).stream()
        .filter(key -> !passed.containsKey(key.name()))
        .collect(Collectors.toList());
  }

  /** The name of the key that takes each file in turn. */
  String inputKey() {
    return keys.with(Role.INPUT).get(0).name();
  }

  /** Where a key saves its result if it is left out, or "". */
  String defaultFile(String name) {
    return Batch.defaultFile(verb, key(name));
  }

  boolean isRead(String name) {
    return key(name).isRead();
  }

  /** Whether a key's value can only be one image or file that is read, and no other text. */
  boolean namesFile(String name) {
    Key.Kind kind = key(name).kind();
    return isRead(name) && (kind == Key.Kind.FILE || kind == Key.Kind.IMAGE);
  }

  /** The keys that save tables. */
  List<String> tables() {
    return passed.keySet().stream().filter(this::isTable).collect(Collectors.toList());
  }

  /** A written file's path from the output folder, or its whole path if it lies elsewhere. */
  String shorten(Path file) {
    return (file.startsWith(outputs) ? outputs.relativize(file) : file)
        .toString()
        .replace(File.separatorChar, '/');
  }

  /** The reverse of {@link #shorten}. */
  Path lengthen(String name) {
    return outputs.resolve(name);
  }

  boolean isWritten(String name) {
    return key(name).isSaved();
  }

  /** Whether a key saves a table, and so adds to one for all the files. */
  boolean isTable(String name) {
    return key(name).has(Role.SAVES_TABLE);
  }

  /** The name of the table for all the files: the key's value, unless that differs by file. */
  String joinedTable(String name) {
    String value = passed.get(name);
    return Placeholders.areIn(value) ? name + value.substring(value.lastIndexOf('.')) : value;
  }

  static boolean takesImage(String verb) {
    Keys keys = Keys.of(Catalogue.create(verb));
    return keys.inputImage().isPresent() || !keys.with(TileList.ROLE).isEmpty();
  }

  /** Whether each input stands for the tiles of a mosaic. */
  boolean takesTiles() {
    return key(inputKey()).has(TileList.ROLE);
  }

  private void checkPassed() {
    UsageException.require(
        !passed.containsKey(inputKey()), "A batch takes 'inputs' in place of 'input'.");
    for (Map.Entry<String, String> option : passed.entrySet()) {
      Key key = key(option.getKey());
      UsageException.require(
          option.getValue() != null || key.kind() == Key.Kind.FLAG,
          "'" + key.name() + "' needs a value.");
      option.setValue(option.getValue() == null ? "true" : option.getValue());
      Placeholders.check(key.name(), option.getValue());
      UsageException.require(
          !runsMacro() || !key.has(Role.EXECUTION),
          "Give '" + key.name() + "' to the commands in the macro, and not to the batch.");
      if (!key.isImage()) {
        key.parse(option.getValue());
      } else if (key.kind() == Key.Kind.IMAGE && !Placeholders.areIn(option.getValue())) {
        Formats.check(Selectors.of(option.getValue()));
      }
      if (isTable(key.name()) && !option.getValue().isEmpty()) {
        TableFiles.checkFormat(new File(option.getValue()).toPath());
      }
    }
    for (Key key : keys.all()) {
      UsageException.require(
          !key.isRequired() || key.isInput() || !passed.getOrDefault(key.name(), "").isEmpty(),
          "'" + key.name() + "' is missing: " + key.description() + ".");
    }
  }

  /** A batch that saves nothing is of no use. An empty value turns a default off. */
  private void addDefaultOutputs() {
    boolean savesAny = passed.keySet().stream().anyMatch(this::isWritten);
    for (Key key : keys.with(Role.MAIN)) {
      if (!savesAny || key.has(Role.SAVES_TABLE)) {
        passed.putIfAbsent(key.name(), defaultFile(key.name()));
      }
    }
    passed.values().removeIf(value -> value.trim().isEmpty());
  }

  private String take(BatchKey key) {
    UsageException.require(
        passed.getOrDefault(key.key(), "") != null, "'" + key.key() + "' needs a value.");
    String value = passed.remove(key.key());
    return value == null || value.trim().isEmpty() ? null : value;
  }

  private String required(BatchKey key) {
    String value = take(key);
    UsageException.require(
        value != null, "'" + key.key() + "' is missing. See kiln " + Batch.VERB + " --help.");
    return value;
  }

  private boolean flag(BatchKey key) {
    boolean given = passed.containsKey(key.key());
    String value = passed.remove(key.key());
    UsageException.require(
        value == null || value.matches("(?i)true|false"),
        "'" + key.key() + "' must be true or false, not '" + value + "'.");
    return given && !"false".equalsIgnoreCase(value);
  }

  /**
   * Three files overlap reading, computing and writing. More keep more cores busy on small ones.
   */
  private static int jobs(String text) {
    if (text == null) {
      return Math.max(3, Math.min(8, Job.threads() / 2));
    }
    int jobs = text.trim().matches("\\d{1,9}") ? Integer.parseInt(text.trim()) : 0;
    UsageException.require(
        jobs >= 1 && jobs <= MAX_JOBS,
        "'jobs' must be a whole number from 1 to " + MAX_JOBS + ", not '" + text + "'.");
    return jobs;
  }
}
