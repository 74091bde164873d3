package kiln.app;

import java.io.File;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import kiln.app.batch.Batch;
import kiln.app.batch.BatchReport;
import kiln.command.Catalogue;
import kiln.command.KilnCommand;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.command.keys.MacroText;
import kiln.command.run.Failure;
import kiln.command.run.Outcome;
import kiln.core.Internal;
import kiln.core.UsageException;

/** The command line: {@code kiln VERB key=value ...}. */
@Internal
public final class Shell {
  private final PrintStream out;
  private final PrintStream err;

  public Shell(PrintStream out, PrintStream err) {
    this.out = out;
    this.err = err;
  }

  /** Returns the exit status: 0 on success, 1 on failure, 2 on wrong usage. */
  public int run(String... arguments) {
    try {
      return dispatch(Arrays.asList(WindowsLine.words(arguments)));
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      Failure failure = new Failure(e);
      err.println(failure.line());
      return failure.status();
    }
  }

  private int dispatch(List<String> arguments) {
    UsageException.require(!arguments.isEmpty(), "Name a command. See kiln --help.");
    String verb = arguments.get(0);
    List<String> rest = arguments.subList(1, arguments.size());
    if (isHelp(verb) || verb.equals("help")) {
      out.print(rest.isEmpty() ? Help.overview() : Help.of(rest.get(0)));
    } else if (verb.equals("--version")) {
      out.println("Kiln " + Catalogue.version());
    } else if (rest.stream().anyMatch(Shell::isHelp)) {
      out.print(Help.of(verb));
    } else if (verb.equals(MacroRunner.VERB)) {
      return MacroRunner.run(rest);
    } else if (verb.equals(Batch.VERB)) {
      batch(options(rest));
    } else {
      perform(Catalogue.create(verb), options(rest));
    }
    return 0;
  }

  private void perform(KilnCommand command, Map<String, String> options) {
    command.parse(options, Outcome.Unsaved.DROP);
    try (Terminal terminal = new Terminal(err)) {
      Outcome outcome = command.perform(terminal, Outcome.Unsaved.DROP);
      if (outcome.files().isEmpty() && outcome.lines().isEmpty() && outcome.values().size() == 1) {
        terminal.notice("Nothing was saved. Give " + fileKeys(command) + " to keep the result.");
      }
      terminal.printNotices();
      outcome.values().forEach((name, value) -> out.println(name + "=" + value));
      outcome.lines().forEach(out::println);
    }
  }

  private void batch(Map<String, String> options) {
    try (Terminal terminal = new Terminal(err)) {
      BatchReport report = Batch.run(options, terminal, terminal::printFailure);
      terminal.printNotices();
      report.values().forEach((name, value) -> out.println(name + "=" + value));
      report.check();
    }
  }

  /** The shell has already split and unquoted the words, so a value is all that follows its key. */
  public static Map<String, String> options(List<String> words) {
    Map<String, String> options = new LinkedHashMap<>();
    for (String word : words) {
      String[] parts = word.split("=", 2);
      UsageException.require(
          parts[0].matches("\\w[\\w-]*"),
          ("'" + word + "' is not of the form key=value. Write input=cells.tif,")
              + " with no dashes, or input=\"my cells.tif\" for a value with spaces.");
      MacroText.add(options, parts[0], parts.length > 1 ? withHome(parts[1]) : null);
    }
    return options;
  }

  /** Not every shell expands a tilde that follows an equals sign, and none does within quotes. */
  private static String withHome(String value) {
    String home = Objects.toString(System.getenv("HOME"), System.getProperty("user.home"));
    return value.startsWith("~/") || value.startsWith("~" + File.separator)
        ? home + value.substring(1)
        : value;
  }

  private static String fileKeys(KilnCommand command) {
    return Keys.of(command).all().stream()
        .filter(Key::isSaved)
        .map(key -> "'" + key.name() + "'")
        .collect(Collectors.joining(" or "));
  }

  private static boolean isHelp(String word) {
    return word.equals("--help") || word.equals("-h");
  }
}
