package kiln.command.keys;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.core.UsageException;

/**
 * Reads and writes a macro's option string: {@code key=value}, {@code key=[a value]}, {@code
 * key='it''s a value'} or a bare key, separated by white space. Brackets may nest. ImageJ's own
 * parser is no use here: it finds {@code size} inside {@code min_size=} and ignores unknown keys.
 */
@Internal
public final class MacroText {
  private static final Pattern BARE_VALUE = Pattern.compile("[^\\s\\[\\]'&]+");

  private final String text;
  private int at;

  private MacroText(String text) {
    this.text = text;
  }

  /** The options in order, with keys in lower case. A bare key has the value null. */
  public static Map<String, String> parse(String text) {
    return new MacroText(text).options();
  }

  /** Adds one option, and refuses a key that is given twice. */
  public static void add(Map<String, String> options, String key, String value) {
    String name = key.toLowerCase(Locale.ROOT);
    UsageException.require(!options.containsKey(name), "'" + name + "' is given twice.");
    options.put(name, value);
  }

  /** The reverse of {@link #parse}, for any values. */
  public static String format(Map<String, String> options) {
    return options.entrySet().stream()
        .map(option -> option.getKey() + "=" + quote(option.getValue()))
        .collect(Collectors.joining(" "));
  }

  /** A call of {@code run} or {@code IJ.run} with a command and its options. */
  public static String statement(String function, String title, Map<String, String> options) {
    return function + "(" + literal(title) + ", " + literal(format(options)) + ");";
  }

  /** Text as a string literal of the macro language, and of JavaScript, Groovy and Python. */
  public static String literal(String text) {
    String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"");
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
  }

  private static String quote(String value) {
    // ImageJ replaces "=&name" and "=[&name" with a macro variable's value.
    if (BARE_VALUE.matcher(value).matches() && value.chars().noneMatch(Character::isWhitespace)) {
      return value;
    }
    boolean bracketable =
        value.indexOf('&') < 0 && closingBracket("[" + value + "]", 0) == value.length() + 1;
    return bracketable ? "[" + value + "]" : "'" + value.replace("'", "''") + "'";
  }

  private Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    while (at < text.length()) {
      if (isBreak(at)) {
        at++;
        continue;
      }
      int start = at;
      while (!isBreak(at) && text.charAt(at) != '=') {
        at++;
      }
      String key = text.substring(start, at);
      add(options, key, isBreak(at) ? null : value(key));
    }
    return options;
  }

  /** Reads from the equals sign to the end of the value. */
  private String value(String key) {
    int start = ++at;
    char opening = isBreak(at) ? ' ' : text.charAt(at);
    if (opening != '[' && opening != '\'') {
      while (!isBreak(at)) {
        at++;
      }
      return text.substring(start, at);
    }
    int end = opening == '[' ? closingBracket(text, start) : closingQuote(start);
    UsageException.require(
        end >= 0 && isBreak(end + 1),
        "The value of '"
            + key
            + "' is not closed properly. Write "
            + (key + "=[...], or " + key + "='...' if it holds a lone bracket."));
    at = end + 1;
    String inner = text.substring(start + 1, end);
    return opening == '[' ? inner : inner.replace("''", "'");
  }

  private boolean isBreak(int index) {
    return index >= text.length() || Character.isWhitespace(text.charAt(index));
  }

  private static int closingBracket(String text, int opening) {
    int depth = 0;
    for (int i = opening; i < text.length(); i++) {
      depth += text.charAt(i) == '[' ? 1 : text.charAt(i) == ']' ? -1 : 0;
      if (depth == 0) {
        return i;
      }
    }
    return -1;
  }

  private int closingQuote(int opening) {
    int end = text.indexOf('\'', opening + 1);
    while (end >= 0 && text.startsWith("''", end)) {
      end = text.indexOf('\'', end + 2);
    }
    return end;
  }
}
