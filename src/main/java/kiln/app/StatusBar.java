package kiln.app;

import ij.IJ;
import kiln.core.Monitor;

/** Follows a command in ImageJ's status bar, and passes on its notes. Escape cancels it. */
final class StatusBar implements Monitor, AutoCloseable {
  private final Notes notes;

  StatusBar(Notes notes) {
    this.notes = notes;
    IJ.resetEscape();
  }

  @Override
  public void started(String device) {
    IJ.showStatus(notes.title() + " on " + device + " (Escape cancels)");
  }

  @Override
  public void progress(double fraction) {
    IJ.showProgress(fraction);
  }

  @Override
  public void notice(String message) {
    notes.notice(message);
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
