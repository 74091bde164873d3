package kiln.imagej.macro;

import ij.IJ;
import ij.Macro;
import ij.macro.Debugger;
import ij.macro.Interpreter;
import java.awt.HeadlessException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.io.disk.FileErrors;
import kiln.io.disk.TextBytes;

/** One run of a macro that nobody watches: an error becomes an exception, and opens no dialog. */
@Internal
public final class MacroRun extends Interpreter {
  /**
   * ImageJ passes options only on a thread whose name begins so, and IJ.error stops a macro only on
   * one whose name ends so.
   */
  public static final String THREAD = "Run$_Macro$";

  public static final String NO_DISPLAY =
      "it needs a window, such as a dialog or the ROI Manager, and there is no display.";

  /** A string or a comment, or as group 1 an {@code exit} that has a message. */
  private static final Pattern EXIT =
      Pattern.compile(
          "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|//.*+|/\\*(?s:.*?)\\*/"
              + "|(?<![\\w.])(exit)(?=\\s*+\\(\\s*+[^)])");

  private static final ThreadLocal<MacroRun> CURRENT = new ThreadLocal<>();

  private final Consumer<String> notes;
  private String failure;

  /** The line of the statement that was begun last. */
  private int line;

  private volatile boolean aborted;

  private MacroRun(Consumer<String> notes) {
    this.notes = notes;
    // A debugger is called before each statement.
    setDebugger(
        (interpreter, mode) -> {
          if (stopAfterError()) {
            throw new RuntimeException(Macro.MACRO_CANCELED);
          }
          line = getLineNumber();
          // Some of ImageJ's commands turn this off.
          IJ.redirectErrorMessages(true);
          return 0;
        });
    setDebugMode(Debugger.RUN_TO_COMPLETION);
  }

  /** The run that is under way on this thread, for the Kiln commands that it calls. */
  public static Optional<MacroRun> current() {
    return Optional.ofNullable(CURRENT.get());
  }

  public static String read(Path file) {
    try {
      return TextBytes.decode(Files.readAllBytes(file));
    } catch (IOException e) {
      throw FileErrors.reading(file, e);
    }
  }

  /** Whether an exception with which ImageJ left a macro came from its {@code exit}. */
  public static boolean isExit(RuntimeException e) {
    return Macro.MACRO_CANCELED.equals(e.getMessage())
        && e.getStackTrace()[0].getMethodName().equals("exit");
  }

  /** Runs a macro file in a {@link Workspace}, and throws unless it comes to its end. */
  public static void perform(Path file, String argument, Consumer<String> notes) {
    String text = withSilentExit(read(file));
    MacroRun run = new MacroRun(notes);
    MacroRun outer = CURRENT.get();
    Thread thread = Thread.currentThread();
    String name = thread.getName();
    CURRENT.set(run);
    thread.setName(THREAD);
    IJ.redirectErrorMessages(true);
    IJ.setExceptionHandler(run::pluginThrew);
    try {
      run.run(text, argument);
      run.stopAfterError();
    } finally {
      IJ.setExceptionHandler(null);
      IJ.redirectErrorMessages(false);
      thread.setName(name);
      CURRENT.set(outer);
    }
    if (run.aborted || IJ.escapePressed()) {
      throw new CancellationException("Cancelled.");
    }
    if (run.failure != null) {
      throw new KilnException(
          (file.getFileName() + " stopped" + run.failure).trim().replaceAll("\\s+", " "));
    }
  }

  /** Takes a note from a command in the macro. */
  public void note(String message) {
    notes.accept(message);
  }

  /** Ends the macro for a reason, after the statement that it is in. */
  public void fail(String reason) {
    if (failure == null) {
      failure = " in line " + (line > 0 ? line : getLineNumber()) + ": " + reason;
    }
    setIgnoreErrors(true);
    abort(reason);
  }

  /** ImageJ hands back to a calling macro only if this returns, so it throws nothing. */
  @Override
  public void run(String macro) {
    try {
      super.run(macro);
    } catch (HeadlessException e) {
      fail(NO_DISPLAY);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      if (e instanceof RuntimeException && isExit((RuntimeException) e)) {
        Optional.ofNullable(getStringVariable("kilnExitMessage"))
            .ifPresent(why -> failure = ": " + why);
      } else if (Macro.MACRO_CANCELED.equals(e.getMessage())) {
        String unanswered = IJ.getInstance() == null ? NO_DISPLAY : "it was cancelled.";
        fail(Objects.toString(IJ.getErrorMessage(), unanswered));
      } else {
        fail(e.toString());
      }
    }
  }

  /**
   * ImageJ asks for the variables just before it opens its error dialog, which would hold up the
   * batch. It has no other hook there, and if told to ignore errors it goes on with wrong values.
   */
  @Override
  public String[] getVariables() {
    if (getErrorMessage() == null) {
      return super.getVariables();
    }
    fail(getErrorMessage());
    throw new RuntimeException(Macro.MACRO_CANCELED);
  }

  /** Escape comes here. */
  @Override
  public void abortMacro() {
    aborted = true;
    super.abortMacro();
  }

  /** ImageJ would let a macro go on after some errors, such as a file that does not open. */
  private boolean stopAfterError() {
    String error = IJ.getErrorMessage();
    if (error != null) {
      fail(error);
    }
    return error != null;
  }

  private void pluginThrew(Throwable thrown) {
    if (!Macro.MACRO_CANCELED.equals(thrown.getMessage())) {
      fail(thrown instanceof HeadlessException ? NO_DISPLAY : thrown.toString());
    }
  }

  /** Makes {@code exit("reason")} leave its message in a variable, and not in a dialog. */
  private static String withSilentExit(String macro) {
    StringBuffer text = new StringBuffer();
    Matcher found = EXIT.matcher(macro);
    while (found.find()) {
      found.appendReplacement(text, found.group(1) == null ? "$0" : "kilnExit");
    }
    found.appendTail(text);
    return text.length() == macro.length()
        ? macro
        : text + "\nfunction kilnExit(reason) { kilnExitMessage = '' + reason; exit; }\n";
  }
}
