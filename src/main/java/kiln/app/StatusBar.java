package kiln.app;

import ij.IJ;
import java.util.concurrent.atomic.AtomicInteger;
import kiln.core.Monitor;

/** Follows a command in ImageJ's status bar, and passes on its notes. Escape cancels it. */
final class StatusBar implements Monitor, AutoCloseable {
  private static final String CANCEL = " (Escape cancels)";

  private final Notes notes;
  private final AtomicInteger percent = new AtomicInteger(-1);
  private volatile String work;

  StatusBar(Notes notes) {
    this.notes = notes;
    work = notes.title();
    IJ.resetEscape();
  }

  @Override
  public void started(String device) {
    work = notes.title() + " on " + device;
    IJ.showStatus(work + CANCEL);
  }

  @Override
  public void progress(double fraction) {
    IJ.showProgress(fraction);
    // Said anew now and then, since moving the mouse over an image wipes the status bar.
    int now = (int) (100 * fraction);
    if (percent.getAndSet(now) != now && now < 100) {
      IJ.showStatus(work + ": " + now + "%" + CANCEL);
    }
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
