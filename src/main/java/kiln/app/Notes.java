package kiln.app;

import ij.IJ;
import java.util.function.UnaryOperator;
import kiln.core.Monitor;
import kiln.imagej.macro.MacroRun;

/** Takes a command's notes to where its caller will find them. */
final class Notes implements Monitor {
  /** ImageJ's log does not wrap its lines. One of this many letters takes half a small screen. */
  private static final int LINE = 72;

  private final String title;
  private final UnaryOperator<String> layout;

  /** The batch's macro that has called the command, or null. It takes the notes. */
  private final MacroRun macro = MacroRun.current().orElse(null);

  private Notes(String title, UnaryOperator<String> layout) {
    this.title = title;
    this.layout = layout;
  }

  /** For a macro or a script, which gets each note as it is, on one line. */
  static Notes forScript(String title) {
    return new Notes(title, UnaryOperator.identity());
  }

  /** For a person, who gets each note in the words of their dialog, and in short lines. */
  static Notes forPerson(String title, UnaryOperator<String> words) {
    return new Notes(title, note -> wrapped(words.apply(note)));
  }

  String title() {
    return title;
  }

  @Override
  public void notice(String message) {
    if (macro != null) {
      macro.note(message);
    } else if (Display.exists()) {
      IJ.log(layout.apply(title + ": " + message));
    } else {
      System.err.println("note: " + message);
    }
  }

  private static String wrapped(String text) {
    return text.replaceAll("\\G(?=.{" + (LINE + 1) + "})(.{1," + LINE + "}|\\S+) ", "$1\n    ");
  }
}
