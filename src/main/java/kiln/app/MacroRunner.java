package kiln.app;

import ij.IJ;
import ij.Macro;
import ij.Menus;
import ij.macro.Interpreter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Hashtable;
import java.util.List;
import kiln.app.batch.Batch;
import kiln.command.Catalogue;
import kiln.core.KilnException;
import kiln.core.UsageException;
import kiln.io.FileErrors;

/** The shell's {@code macro} verb. The launchers start it through {@link Headless}. */
final class MacroRunner {
  static final String VERB = "macro";

  private MacroRunner() {}

  /** Runs a macro file, and returns the status of the Kiln command that stopped it, else 0. */
  static int run(List<String> arguments) {
    UsageException.require(
        arguments.size() == 1 || arguments.size() == 2,
        "Give a macro file and at most one argument: kiln macro FILE.ijm [argument].");
    Path file = Paths.get(arguments.get(0));
    String macro = read(file);
    installCommands();
    // ImageJ passes options only on a thread whose name begins so, and IJ.error stops a macro only
    // on one whose name ends so.
    Thread.currentThread().setName("Run$_Macro$");
    Interpreter interpreter = new Interpreter();
    String error = null;
    try {
      interpreter.run(macro, arguments.size() > 1 ? arguments.get(1) : "");
    } catch (RuntimeException e) {
      // That is how both exit() and an error leave the interpreter.
      if (!Macro.MACRO_CANCELED.equals(e.getMessage()) && !interpreter.wasError()) {
        throw e;
      }
      error = interpreter.wasError() ? interpreter.getErrorMessage() : IJ.getErrorMessage();
    }
    if (MacroErrors.lastStatus() == 0 && error != null) {
      throw new KilnException(file + " stopped: " + error);
    }
    return MacroErrors.lastStatus();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
          .replaceFirst("^\uFEFF", "");
    } catch (IOException e) {
      throw FileErrors.reading(file, e);
    }
  }

  private static void installCommands() {
    // Running any command makes ImageJ build its table of commands.
    IJ.run("Close All");
    @SuppressWarnings("unchecked") // ImageJ's table has no type arguments.
    Hashtable<String, String> commands = Menus.getCommands();
    commands.put(Batch.TITLE, Bridge.class.getName() + "(\"" + Batch.VERB + "\")");
    Catalogue.titles()
        .forEach(
            (verb, title) -> commands.put(title, Bridge.class.getName() + "(\"" + verb + "\")"));
  }
}
