package kiln.app.batch;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import kiln.command.Catalogue;
import kiln.command.keys.MacroText;
import kiln.command.keys.Role;
import kiln.command.stitching.TileList;
import kiln.io.Formats;
import kiln.io.disk.Glob;
import kiln.io.disk.Windows;
import kiln.io.image.Selectors;

/** One input of a batch, with the command's keys filled in for it. */
final class BatchFile {
  private final BatchOptions batch;
  private final InputFiles inputs;
  private final Path input;
  private final Path relative;

  /** The selector that the batch adds to choose one of several series, or "". */
  private final String chosen;

  private final String id;
  private final Map<String, String> options = new LinkedHashMap<>();
  private final List<Path> written = new ArrayList<>();
  private final List<Path> defaults = new ArrayList<>();
  private final List<Path> references = new ArrayList<>();

  /**
   * An input at or below the folder {@code base}.
   *
   * @param series which of the file's several series it is, from 1, or else 0
   */
  BatchFile(BatchOptions batch, InputFiles inputs, Path base, Path input, int series) {
    this.batch = batch;
    this.inputs = inputs;
    this.input = input;
    relative = base.relativize(input);
    chosen = series == 0 ? "" : "#" + Selectors.SERIES + "=" + series;
    id = idOf(batch.verb(), input + chosen);
    options.put(batch.inputKey(), input + chosen + batch.selectors().suffix());
    batch.passed().forEach((key, value) -> options.put(key, fill(key, value)));
    if (misfit().isPresent()) {
      // It will fail, so its names must not clash with those of the others.
      written.clear();
      references.remove(input);
    }
  }

  /** The {@link #id} of a command's work on a path. */
  static String idOf(String verb, String path) {
    return verb + "-" + digest(path);
  }

  /** The command in an {@link #id}. */
  static String verbOf(String id) {
    return id.substring(0, Math.max(0, id.lastIndexOf('-')));
  }

  Path input() {
    return input;
  }

  /** The input's path from where the search began, as messages and tables give it. */
  String name() {
    return relative.toString().replace(File.separatorChar, '/') + chosen;
  }

  /** Tells this command on this input from all others, in a form fit for a file's name. */
  String id() {
    return id;
  }

  Map<String, String> options() {
    return options;
  }

  /** The files that the command will write, with any part of a table for the whole batch. */
  List<Path> written() {
    return written;
  }

  /** Whether a written file has the name that it gets when its key is left out. */
  boolean isDefault(Path file) {
    return defaults.contains(file);
  }

  /** The path in a key's value, without any selectors. */
  static File fileOf(String value) {
    return new File(Selectors.of(value).path());
  }

  /** The files that keys name through a placeholder, such as this input's white reference. */
  List<Path> references() {
    return references;
  }

  /** Why the input cannot be run: its name lacks a text to replace, or its partner is missing. */
  Optional<String> problem() {
    if (misfit().isPresent()) {
      return misfit();
    }
    return batch.passed().keySet().stream()
        .filter(this::namesPartner)
        .filter(key -> inputs.named(Selectors.of(options.get(key)).path()).isEmpty())
        .findFirst()
        .map(this::missingPartner);
  }

  /** A key that takes other text too, such as a macro's argument, must plainly name an image. */
  private boolean namesPartner(String key) {
    String pattern = batch.passed().get(key);
    boolean plain =
        pattern.matches("\\{dir}[/\\\\][^/\\\\]+") && Formats.hasImageExtension(pattern);
    return Placeholders.pairs(pattern) && (batch.namesFile(key) || batch.isRead(key) && plain);
  }

  private Optional<String> misfit() {
    for (Map.Entry<String, String> option : batch.passed().entrySet()) {
      Optional<String> text = Placeholders.lacking(option.getValue(), valueOf("name"));
      if (text.isPresent()) {
        return Optional.of(
            ("The name '" + valueOf("name") + "' does not hold '" + text.get() + "', which '")
                + (option.getKey() + "' replaces. To leave it out, take only *")
                + (text.get() + "*."));
      }
    }
    return Optional.empty();
  }

  private String missingPartner(String key) {
    File partner = fileOf(options.get(key));
    boolean beside = new File(input.getParent().toFile(), partner.getPath()).exists();
    return ("There is no partner '" + partner + "' for '" + key + "'.")
        + (beside ? " Put {dir}/ in front to take the one beside the input." : "");
  }

  /** The files that the command will read, as far as they exist. */
  List<Path> read() {
    List<Path> files = new ArrayList<>();
    options.forEach(
        (key, value) -> {
          if (batch.isRead(key)) {
            files.addAll(inputs.named(Selectors.of(value).path()));
          }
        });
    if (batch.takesTiles()) {
      TileList.filesOf(options.get(batch.inputKey()), options.containsKey("grid"))
          .forEach(tile -> files.addAll(inputs.named(tile.toString())));
    }
    return files;
  }

  /** The size of the files that the command will read. */
  long bytes() {
    return read().stream().mapToLong(file -> inputs.measure(file).bytes()).sum();
  }

  /** Changes with the options, Kiln's version, and the size or date of any file that is read. */
  String fingerprint() {
    Map<String, String> deciding = new TreeMap<>(options);
    deciding.keySet().removeIf(key -> batch.key(key).has(Role.EXECUTION));
    deciding.replaceAll(this::plain);
    StringBuilder text = new StringBuilder(Catalogue.version()).append(MacroText.format(deciding));
    for (Path file : read()) {
      Footprint footprint = inputs.measure(file);
      text.append('\n')
          .append(Windows.fold(file.toString()))
          .append('\n')
          .append(footprint.bytes());
      text.append('\n').append(footprint.date());
    }
    if (batch.runsMacro()) {
      // A small edit keeps a macro's size, and some file systems keep only rough dates.
      Path macro = Paths.get(options.get(Catalogue.MACRO));
      text.append('\n').append(Files.isRegularFile(macro) ? Stamps.checksum(macro) : "");
    }
    return digest(text.toString());
  }

  /** A key's value, apart from the output folder and the way in which a path was typed. */
  private String plain(String key, String value) {
    if (batch.isWritten(key)) {
      return batch.shorten(new File(value).toPath());
    }
    Selectors named = Selectors.of(value);
    return batch.isRead(key) ? Windows.fold(named.path()) + named.suffix() : value;
  }

  private String fill(String key, String pattern) {
    String usual = batch.isWritten(key) ? batch.defaultFile(key) : "";
    String own = chosen.isEmpty() ? usual : usual.replace("{name}", "{name}-{series}");
    String value = expand(pattern.equals(usual) ? own : pattern);
    if (!batch.isWritten(key)) {
      // On Windows a glob is no valid path.
      if (Placeholders.areIn(pattern) && !Glob.of(fileOf(value).getPath()).isPresent()) {
        references.add(fileOf(value).toPath().toAbsolutePath().normalize());
      }
      return value;
    }
    Path target =
        batch.isTable(key) && !Placeholders.areIn(pattern)
            ? BatchLedger.folder(batch.outputs())
                .resolve(id + "-" + key + pattern.substring(pattern.lastIndexOf('.')))
            : batch.outputs().resolve(value).normalize();
    written.addAll(Formats.filesToWrite(target));
    if (target.equals(batch.lengthen(expand(own)).normalize())) {
      defaults.add(target);
    }

    return target.toString();
  }

  private String expand(String pattern) {
    return Placeholders.expand(pattern, this::valueOf);
  }

  private String valueOf(String placeholder) {
    switch (placeholder) {
      case "dir":
        return input.getParent().toString();
      case "series":
        Selectors selectors = Selectors.of(options.get(batch.inputKey()));
        return Integer.toString(selectors.index(Selectors.SERIES, Integer.MAX_VALUE) + 1);
      case "sub":
        return relative.getParent() == null ? "." : relative.getParent().toString();
      default:
        return Formats.baseName(input);
    }
  }

  private static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
        .toString()
        .replace("-", "");
  }
}
