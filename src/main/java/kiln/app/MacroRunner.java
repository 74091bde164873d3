package kiln.app;

import ij.IJ;
import ij.Macro;
import ij.Menus;
import ij.macro.Interpreter;
import ij.plugin.filter.Analyzer;
import java.awt.HeadlessException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Hashtable;
import java.util.List;
import java.util.Objects;
import kiln.app.batch.Batch;
import kiln.command.Catalogue;
import kiln.core.KilnException;
import kiln.core.UsageException;
import kiln.imagej.macro.MacroRun;
import kiln.imagej.macro.WindowlessResults;

/** The shell's {@code macro} verb. The launchers start it through {@link Headless}. */
final class MacroRunner {
  static final String VERB = Catalogue.MACRO;

  private MacroRunner() {}

  /** Runs a macro file, and returns the status of the Kiln command that stopped it, else 0. */
  static int run(List<String> arguments) {
    UsageException.require(
        arguments.size() == 1 || arguments.size() == 2,
        "Give a macro file and at most one argument: kiln macro FILE.ijm [argument].");
    Path file = Paths.get(arguments.get(0));
    String macro = MacroRun.read(file);
    installCommands();
    Analyzer.setResultsTable(new WindowlessResults(0));
    Thread.currentThread().setName(MacroRun.THREAD);
    Interpreter interpreter = new Interpreter();
    String error = interpret(interpreter, macro, arguments.size() > 1 ? arguments.get(1) : "");
    if (MacroErrors.lastStatus() == 0 && error != null) {
      // For an error of the language, ImageJ has already printed the line.
      String place = interpreter.wasError() ? "" : " in line " + interpreter.getLineNumber();
      throw new KilnException(
          file + " stopped" + place + ": " + error.trim().replaceAll("\\s+", " "));
    }
    return MacroErrors.lastStatus();
  }

  /** Returns why the macro stopped, or null if it came to its end or to {@code exit}. */
  private static String interpret(Interpreter interpreter, String macro, String argument) {
    try {
      interpreter.run(macro, argument);
    } catch (HeadlessException e) {
      return MacroRun.NO_DISPLAY;
    } catch (RuntimeException e) {
      if (!interpreter.wasError()) {
        if (!Macro.MACRO_CANCELED.equals(e.getMessage())) {
          throw e;
        }
        // That is how exit, a command's error and a dialog that nobody answers all leave a macro.
        return MacroRun.isExit(e)
            ? null
            : Objects.toString(IJ.getErrorMessage(), MacroRun.NO_DISPLAY);
      }
    }
    // An error inside run(), such as an unknown command, ends the macro with no exception.
    return interpreter.wasError() ? interpreter.getErrorMessage() : null;
  }

  /** Enters Kiln's commands in an ImageJ that has no plugins folder. */
  static void installCommands() {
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
