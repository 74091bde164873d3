package kiln.app;

import ij.WindowManager;
import ij.macro.Interpreter;
import ij.text.TextWindow;
import java.awt.event.WindowEvent;

/**
 * The window of a table other than Results. A macro's {@code saveAs("Results")} and {@code Table}
 * functions act on ImageJ's front window, which is the one that had the focus last. So this one
 * opens without the focus, and while a macro runs it becomes the front window only when selected.
 */
final class SideTable extends TextWindow {
  private static final long serialVersionUID = 1;

  SideTable(String title) {
    super(title, "", 400, 300);
  }

  /** ImageJ shows the window from its constructor, which comes here first. */
  @Override
  public void addNotify() {
    setAutoRequestFocus(false);
    super.addNotify();
  }

  /** The desktop also hands over the focus when another window closes. */
  @Override
  public void processWindowEvent(WindowEvent event) {
    if (event.getID() != WindowEvent.WINDOW_ACTIVATED || Interpreter.getInstance() == null) {
      super.processWindowEvent(event);
    }
  }

  /** A macro's {@code selectWindow} comes here. */
  @Override
  public void toFront() {
    super.toFront();
    WindowManager.setWindow(this);
  }
}
