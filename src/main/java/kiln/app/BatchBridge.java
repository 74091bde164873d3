package kiln.app;

import ij.IJ;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import kiln.app.batch.Batch;
import kiln.app.batch.BatchReport;
import kiln.app.dialog.BatchDialog;
import kiln.command.run.Outcome;

/** Kiln Batch inside ImageJ: from its menu entry, a macro or a script. */
final class BatchBridge {
  private BatchBridge() {}

  /**
   * Runs a batch and shows its manifest as the Results table. If any file failed, it then stops a
   * calling macro.
   *
   * @param text a macro's options, or null to ask a person
   * @param values takes what the shell would print
   */
  static void run(String text, boolean recording, Consumer<Map<String, String>> values) {
    Optional<Map<String, String>> options =
        text == null ? BatchDialog.ask() : Optional.of(MacroVariables.parse(text));
    if (!options.isPresent()) {
      return;
    }
    boolean clicked = text == null;
    LogWindow log = new LogWindow();
    Notes notes =
        clicked ? Notes.forPerson(Batch.TITLE, note -> note) : Notes.forScript(Batch.TITLE);
    BatchReport report;
    try (StatusBar status = new StatusBar(notes)) {
      report = Batch.run(options.get(), status, clicked ? notes::notice : BatchBridge::log);
    }
    values.accept(report.values());
    if (recording) {
      Bridge.record(Batch.TITLE, options.get());
    }
    Outcome outcome = new Outcome();
    outcome.values().putAll(report.values());
    outcome.tables().put(BatchReport.MANIFEST, report.manifest());
    if (clicked) {
      // A message box would open behind the manifest, and block ImageJ from there.
      notes.notice(report.sentence());
      Display.present(Batch.TITLE, outcome, log);
    } else {
      Display.show(Batch.TITLE, outcome);
      report.check();
    }
  }

  private static void log(String failure) {
    if (Display.exists()) {
      IJ.log(Batch.TITLE + ": " + failure);
    } else {
      System.err.println("kiln: " + failure);
    }
  }
}
