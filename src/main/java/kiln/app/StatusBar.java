package kiln.app;

import ij.IJ;
import kiln.core.Monitor;
import kiln.imagej.macro.MacroRun;

/** Follows a command in ImageJ's status bar and log. Escape cancels it. */
final class StatusBar implements Monitor, AutoCloseable {
  private final String title;

  /** The batch's macro that has called the command, or null. It takes the notes. */
  private final MacroRun macro = MacroRun.current().orElse(null);

  StatusBar(String title) {
    this.title = title;
    IJ.resetEscape();
  }

  @Override
  public void started(String device) {
    IJ.showStatus(title + " on " + device + " (Escape cancels)");
  }

  @Override
  public void progress(double fraction) {
    IJ.showProgress(fraction);
  }

  @Override
  public void notice(String message) {
    if (macro != null) {
      macro.note(message);
    } else if (Display.exists()) {
      IJ.log(title + ": " + message);
    } else {
      System.err.println("note: " + message);
    }
  }

  @Override
  public boolean isCancelled() {
    return IJ.escapePressed();
  }

  @Override
  public void close() {
    IJ.showProgress(1.0);
  }
}
