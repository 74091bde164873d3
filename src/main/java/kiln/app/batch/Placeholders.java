package kiln.app.batch;

import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kiln.core.UsageException;

/** The words in braces that make a key's value differ from input to input. */
final class Placeholders {
  /** Group 1 is a plain placeholder. Groups 2 and 3 are the texts of {@code {name:old=new}}. */
  private static final Pattern ANY =
      Pattern.compile("\\{(?:(name|dir|sub|series)|name:([^={}]+)=([^{}]*))}");

  private static final String PAIR = "{name:";

  private Placeholders() {}

  static boolean areIn(String value) {
    return ANY.matcher(value).find();
  }

  /** Whether a value replaces text in the name, and so names a partner if its key is read. */
  static boolean pairs(String value) {
    return value.contains(PAIR);
  }

  static void check(String key, String value) {
    UsageException.require(
        !pairs(ANY.matcher(value).replaceAll("")),
        ("'" + key + "' is '" + value + "'. To replace text in the input's name, write")
            + " {name:OLD=NEW}, as in {name:_dapi=_gfp}.");
  }

  /** A text that a value replaces, but that a name does not hold. */
  static Optional<String> lacking(String value, String name) {
    Matcher found = ANY.matcher(value);
    while (found.find()) {
      if (found.group(2) != null && !name.contains(found.group(2))) {
        return Optional.of(found.group(2));
      }
    }
    return Optional.empty();
  }

  /** Fills in what a function gives for each placeholder's word. That is not searched again. */
  static String expand(String value, UnaryOperator<String> valueOf) {
    StringBuffer text = new StringBuffer();
    Matcher found = ANY.matcher(value);
    while (found.find()) {
      String filled =
          found.group(1) != null
              ? valueOf.apply(found.group(1))
              : valueOf.apply("name").replace(found.group(2), found.group(3));
      found.appendReplacement(text, Matcher.quoteReplacement(filled));
    }
    return found.appendTail(text).toString();
  }
}
