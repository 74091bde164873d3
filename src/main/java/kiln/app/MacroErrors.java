package kiln.app;

import ij.IJ;
import ij.Macro;
import ij.macro.Interpreter;
import kiln.command.run.Failure;
import kiln.core.Internal;
import kiln.imagej.macro.MacroRun;

/** Tells of a failure inside ImageJ, and stops the macro or script that caused it. */
@Internal
public final class MacroErrors {
  private static final ThreadLocal<Integer> LAST_STATUS = ThreadLocal.withInitial(() -> 0);

  /** Who started the work that failed. */
  public enum Caller {
    PERSON,
    /** A script or program, through {@code IJ.run}. */
    SCRIPT,
    MACRO
  }

  private MacroErrors() {}

  /** The exit status that this thread's last command would have had in the shell. */
  static int lastStatus() {
    return LAST_STATUS.get();
  }

  static void clear() {
    LAST_STATUS.remove();
  }

  public static void report(Throwable thrown, Caller caller) {
    Failure failure = new Failure(thrown);
    if (MacroRun.current().isPresent()) {
      // In a batch only this input fails, and the manifest tells why.
      MacroRun.current().get().fail(failure.message());
      return;
    }
    LAST_STATUS.set(failure.status());
    boolean exit = caller != Caller.PERSON && Boolean.getBoolean("kiln.exitOnError");
    if (exit || !Display.exists()) {
      System.err.println(failure.line());
    } else if (failure.isCancelled()) {
      IJ.showStatus(failure.message());
    } else {
      Display.error(failure.message());
    }
    if (exit) {
      System.exit(Failure.FAILED);
    }
    Interpreter interpreter = Interpreter.getInstance();
    if (caller == Caller.MACRO && interpreter != null) {
      // Stops the macro without ImageJ's error dialog, which would hang a run with -batch.
      interpreter.setIgnoreErrors(true);
      interpreter.abort(failure.message());
    } else if (caller != Caller.PERSON) {
      // Makes IJ.run throw in the calling script.
      Macro.abort();
    }
  }
}
