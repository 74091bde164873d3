package kiln.app;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The command line as {@code kiln.cmd} passes it: whole, in an environment variable. Java's own
 * arguments lose the letters that the system's code page lacks, and take the backslash at the end
 * of a quoted folder for an escape.
 */
final class WindowsLine {
  /** The only argument that {@code kiln.cmd} gives. */
  private static final String MARK = "--line-in-environment";

  private WindowsLine() {}

  /** The words that the user typed, from Java's arguments on any system. */
  static String[] words(String... arguments) {
    return arguments.length == 1 && arguments[0].equals(MARK)
        ? split(Objects.toString(System.getenv("KILN_LINE"), "")).toArray(new String[0])
        : arguments;
  }

  /** Splits at blanks outside double quotes. Within them, two double quotes stand for one. */
  static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    boolean quoted = false;
    for (int i = 0; i <= line.length(); i++) {
      if (i == line.length() || !quoted && (line.charAt(i) == ' ' || line.charAt(i) == '\t')) {
        if (word != null) {
          words.add(word.toString());
        }
        word = null;
        continue;
      }
      word = word == null ? new StringBuilder() : word;
      if (line.charAt(i) != '"') {
        word.append(line.charAt(i));
      } else if (quoted && line.startsWith("\"", i + 1)) {
        word.append(line.charAt(++i));
      } else {
        quoted = !quoted;
      }
    }
    return words;
  }
}
