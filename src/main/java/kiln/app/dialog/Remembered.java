package kiln.app.dialog;

import ij.Prefs;
import java.util.Optional;
import kiln.command.keys.Key;
import kiln.command.keys.Role;

/**
 * What a person last typed for a command, in ImageJ's preferences. Macros never read it. A batch
 * shares the values that were tried on one image, but has files of its own, which are patterns.
 */
final class Remembered {
  private final String verb;
  private final boolean batch;

  Remembered(String verb, boolean batch) {
    this.verb = verb;
    this.batch = batch;
  }

  Optional<String> get(Key key) {
    // One image's output would be overwritten by the next image's result.
    boolean offered = isKept(key) && (batch || !key.isSaved());
    return Optional.ofNullable(offered ? Prefs.get(name(key), null) : null);
  }

  /** Keeps a text, or with null forgets it. */
  void set(Key key, String text) {
    boolean saved = key.isSaved();
    if (isKept(key) && (batch || !saved || key.has(Role.HANDED_ON) && text != null)) {
      Prefs.set(name(key), text);
    }
  }

  private boolean isKept(Key key) {
    return !key.isInput() || !batch && key.has(Role.HANDED_ON);
  }

  private String name(Key key) {
    if (batch && (key.isSaved() || key.isImage() || key.has(Role.ROIS))) {
      return "kiln.batch." + verb + "." + key.name();
    }
    String shared = key.has(Role.REGRESSION_MODEL) ? "regression." : "";
    return "kiln." + (key.has(Role.HANDED_ON) ? shared : verb + ".") + key.name();
  }
}
