package kiln.io.image;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.UsageException;

/**
 * A path and the selectors that follow it, as in {@code leaf.hdr#values=physical}. Text that is the
 * name of a file is all path, whatever it holds.
 */
@Internal
public final class Selectors {
  /** The selector that every format takes, since it is applied to the opened image. */
  public static final String VALUES = "values";

  /** Chooses one of a file's images. */
  public static final String SERIES = "series";

  /** Chooses one of the sizes in which a file holds an image. */
  public static final String LEVEL = "level";

  public static final String CHANNEL = "channel";

  /** Names the axes, slowest first. */
  public static final String AXES = "axes";

  private static final String PHYSICAL = "physical";

  private final String path;
  private final String suffix;

  private Selectors(String path, String suffix) {
    this.path = path;
    this.suffix = suffix;
  }

  /** Splits any text. Only {@link #check} and the getters find fault with its selectors. */
  public static Selectors of(String text) {
    String path = text;
    while (path.lastIndexOf('#') > 0
        && path.substring(path.lastIndexOf('#')).matches("#\\p{Alpha}++=[^,/\\\\]*+")
        && !new File(path).exists()) {
      path = path.substring(0, path.lastIndexOf('#'));
    }
    return new Selectors(path, text.substring(path.length()));
  }

  /** A path with no selectors, whatever its name holds. */
  public static Selectors none(Path file) {
    return new Selectors(file.toString(), "");
  }

  /** These selectors after another path. */
  public Selectors on(Path file) {
    return new Selectors(file.toString(), suffix);
  }

  /** These selectors with one more, which replaces any of its name. */
  public Selectors with(String name, String value) {
    return new Selectors(path, without(name).suffix + "#" + name + "=" + value);
  }

  /** These selectors, less the one of that name. */
  public Selectors without(String name) {
    return suffix.isEmpty()
        ? this
        : new Selectors(path, suffix.replaceAll("(?i)#" + name + "=[^#]*+", ""));
  }

  /** The {@link #path} as a file. */
  public Path file() {
    try {
      return Paths.get(path);
    } catch (InvalidPathException e) {
      throw new KilnException("Cannot read " + path + ": " + e.getReason() + ".", e);
    }
  }

  /** The text without its selectors. */
  public String path() {
    return path;
  }

  /** The selectors as they were written, from the first {@code #}, or "". */
  public String suffix() {
    return suffix;
  }

  /** Refuses a selector that is repeated or not among those named, and a bad {@code #values}. */
  public Selectors check(Collection<String> names) {
    List<String> seen = new ArrayList<>();
    for (String[] selector : all()) {
      UsageException.require(
          names.contains(selector[0]),
          "There is no selector '#"
              + selector[0]
              + (names.isEmpty()
                  ? "' for " + path + "."
                  : "'. A path can be followed by #" + String.join(", #", names) + "."));
      UsageException.require(!seen.contains(selector[0]), "'#" + selector[0] + "' is given twice.");
      seen.add(selector[0]);
    }
    isPhysical();
    return this;
  }

  /** Whether the file's gains and offsets are to be applied. */
  public boolean isPhysical() {
    return choice(VALUES, "stored", PHYSICAL).equals(PHYSICAL);
  }

  /** One of some words in any letter case, and by default the first. */
  public String choice(String name, String... words) {
    String given = value(name).orElse(words[0]);
    String word = given.trim().toLowerCase(Locale.ROOT);
    UsageException.require(
        Arrays.asList(words).contains(word),
        "'#" + name + "' must be " + String.join(" or ", words) + ", not '" + given + "'.");
    return word;
  }

  /** Which of some things a selector numbers from 1, counted from 0. By default the first. */
  public int index(String name, long count) {
    String given = value(name).orElse("1").trim();
    UsageException.require(
        given.matches("\\d{1,9}") && Integer.parseInt(given) > 0,
        "'#" + name + "' must be a whole number from 1, not '" + given + "'.");
    if (Integer.parseInt(given) > count) {
      String things = count == 1 || name.equals(SERIES) ? name : name + "s";
      throw new KilnException(
          "There is no "
              + name
              + " "
              + given
              + " in "
              + path
              + ", which has "
              + count
              + " "
              + things
              + ".");
    }
    return Integer.parseInt(given) - 1;
  }

  /** A selector's value as it was written. */
  public Optional<String> value(String name) {
    return all().stream().filter(pair -> pair[0].equals(name)).map(pair -> pair[1]).findFirst();
  }

  /** Each selector's name in lower case, and its value. */
  private List<String[]> all() {
    List<String[]> pairs = new ArrayList<>();
    for (String selector : suffix.split("#")) {
      String[] pair = selector.split("=", 2);
      if (pair.length == 2) {
        pairs.add(new String[] {pair[0].toLowerCase(Locale.ROOT), pair[1]});
      }
    }
    return pairs;
  }
}
