package kiln.app;

import ij.WindowManager;
import ij.text.TextWindow;
import java.awt.Window;
import java.util.Optional;

/** ImageJ's log, from the start of a command. A person must see what the command adds to it. */
final class LogWindow {
  private final Optional<TextWindow> before = window();
  private final int linesBefore = lines();

  /** The window, if it has opened since. It is then Kiln's to size and to place. */
  Optional<TextWindow> ifNew() {
    return window().filter(log -> !window().equals(before));
  }

  /** The window, if it has new lines. */
  Optional<TextWindow> ifWritten() {
    return window().filter(log -> newLines() > 0);
  }

  int newLines() {
    return ifNew().isPresent() ? lines() : lines() - linesBefore;
  }

  /** Lifts the log above the results if it has new lines. They keep the keyboard. */
  void raise() {
    ifWritten()
        .ifPresent(
            log -> {
              log.setAutoRequestFocus(false);
              log.toFront();
              log.setAutoRequestFocus(true);
            });
  }

  private static int lines() {
    return window().map(log -> log.getTextPanel().getLineCount()).orElse(0);
  }

  private static Optional<TextWindow> window() {
    Window log = WindowManager.getWindow("Log");
    return log instanceof TextWindow ? Optional.of((TextWindow) log) : Optional.empty();
  }
}
