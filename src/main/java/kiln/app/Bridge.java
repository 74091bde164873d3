package kiln.app;

import ij.ImagePlus;
import ij.Macro;
import ij.WindowManager;
import ij.macro.Interpreter;
import ij.plugin.PlugIn;
import ij.plugin.frame.Recorder;
import java.util.Collections;
import java.util.Map;
import kiln.app.MacroErrors.Caller;
import kiln.app.batch.Batch;
import kiln.app.dialog.Dialog;
import kiln.app.dialog.Form;
import kiln.command.Catalogue;
import kiln.command.KilnCommand;
import kiln.command.keys.Keys;
import kiln.command.keys.MacroText;
import kiln.command.run.Failure;
import kiln.command.run.Outcome;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Monitor;

/**
 * The one ImageJ plugin behind every Kiln menu entry. It fills a command's keys from a dialog or
 * from macro options, runs it, shows the results and records the line.
 *
 * <p>Fiji's own way of running a SciJava command from a macro passes over unknown keys, takes
 * omitted ones from earlier runs and goes on after a failure. So the commands are hidden from its
 * menus.
 */
@Internal
public final class Bridge implements PlugIn {
  private static final ThreadLocal<Map<String, String>> LAST_VALUES =
      ThreadLocal.withInitial(Collections::emptyMap);

  static Map<String, String> lastValues() {
    return LAST_VALUES.get();
  }

  @Override
  public void run(String verb) {
    guarded(
        (options, scripted, recording) -> {
          String text = scripted && options == null ? "" : options;
          if (verb.equals(Batch.VERB)) {
            BatchBridge.run(text, recording, LAST_VALUES::set);
          } else if (scripted) {
            KilnCommand command = Catalogue.create(verb);
            String title = Keys.of(command).title();
            deliver(title, perform(command, MacroVariables.parse(text), Notes.forScript(title)));
          } else {
            converse(verb);
          }
        });
  }

  /** Works out who is calling, and tells them of any failure in the way that suits them. */
  static void guarded(Body body) {
    String options = Macro.getOptions();
    boolean inMacro = runningMacro() != null;
    boolean scripted = options != null || inMacro || !Display.exists();
    Recorder.disableCommandRecording();
    LAST_VALUES.remove();
    MacroErrors.clear();
    try {
      body.run(options, scripted, Recorder.record && !scripted);
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      MacroErrors.report(e, inMacro ? Caller.MACRO : scripted ? Caller.SCRIPT : Caller.PERSON);
    }
  }

  /** The macro that is calling, or null. ImageJ renames a thread on which one runs a command. */
  static Interpreter runningMacro() {
    return Thread.currentThread().getName().startsWith("Run$_") ? Interpreter.getInstance() : null;
  }

  /** Shows a command's results, and lets this thread's macro read its values. */
  public static void deliver(String title, Outcome outcome) {
    MacroErrors.clear();
    LAST_VALUES.set(outcome.values());
    Display.show(title, outcome);
  }

  /** Takes the notes of work that a macro has called to where those of its commands go. */
  public static Monitor notes(String title) {
    return Notes.forScript(title);
  }

  /** Shows the dialog, and again with the reason for as long as the command refuses its values. */
  private static void converse(String verb) {
    Catalogue.create(verb).anticipate();
    Form form = Form.of(verb);
    String problem = "";
    while (Dialog.ask(form, problem)) {
      KilnCommand command = Catalogue.create(verb);
      String title = Keys.of(command).title();
      LogWindow log = new LogWindow();
      try {
        Outcome outcome =
            perform(command, form.options(), Notes.forPerson(title, form::inDialogWords));
        if (Recorder.record) {
          record(Keys.of(command));
        }
        Display.present(title, outcome, log);
        return;
      } catch (KilnException e) {
        problem = new Failure(e).message();
      }
    }
  }

  private static Outcome perform(KilnCommand command, Map<String, String> options, Notes notes) {
    command.parse(options, Outcome.Unsaved.KEEP);
    Keys keys = Keys.of(command);
    try (StatusBar status = new StatusBar(notes)) {
      keys.useActiveImage();
      return command.perform(status, Outcome.Unsaved.KEEP);
    }
  }

  private static void record(Keys keys) {
    Map<String, String> options = keys.changed();
    ImagePlus active = WindowManager.getCurrentImage();
    if (active != null) {
      // As with ImageJ's own commands, the line then works on whichever image is active.
      keys.inputImage().ifPresent(input -> options.remove(input.name(), active.getTitle()));
    }
    record(keys.title(), options);
  }

  /** Adds a line to ImageJ's recorder, in its language. */
  static void record(String title, Map<String, String> options) {
    String function = Recorder.scriptMode() ? "IJ.run" : "run";
    Recorder.recordString(MacroText.statement(function, title, options) + "\n");
  }

  /** The work behind a menu entry. */
  interface Body {
    /**
     * Does the work.
     *
     * @param options the macro's options, or null if there are none
     * @param scripted whether there is no person to ask
     * @param recording whether the recorder wants a line
     */
    void run(String options, boolean scripted, boolean recording);
  }
}
