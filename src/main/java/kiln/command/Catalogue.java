package kiln.command;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kiln.command.keys.Keys;
import kiln.core.Internal;
import kiln.core.UsageException;
import org.scijava.plugin.Plugin;

/** Kiln's commands, as {@code plugins.config} lists them. Reading it needs no SciJava context. */
@Internal
public final class Catalogue {
  /** The verb of Kiln Batch, which is in the menu but is not a command. */
  public static final String BATCH = "batch";

  /** The verb of {@link MacroCommand}, which is a command but is not in the menu. */
  public static final String MACRO = "macro";

  /** A copy of the file, since every plugin's jar has one of that name at its root. */
  private static final String CONFIG = "/kiln/app/plugins.config";

  private static final Pattern ENTRY =
      Pattern.compile("[^#,]+, \"([^\"]+)\", kiln\\.app\\.Bridge\\(\"([a-z-]+)\"\\)");
  private static final Map<String, String> TITLES = read();

  private Catalogue() {}

  /** Kiln's version, as its jar gives it. */
  public static String version() {
    return Objects.toString(
        Catalogue.class.getPackage().getImplementationVersion(), "(unpackaged)");
  }

  /** Each verb with its menu title, in the menu's order. */
  public static Map<String, String> titles() {
    return TITLES;
  }

  /** A new command, with every key at its default. */
  public static KilnCommand create(String verb) {
    return Keys.create(classOf(verb));
  }

  /** What a command does, in a line. This makes no command, and so loads few classes. */
  public static String summary(String verb) {
    return classOf(verb).getAnnotation(Plugin.class).description();
  }

  private static Class<? extends KilnCommand> classOf(String verb) {
    UsageException.require(
        TITLES.containsKey(verb) || verb.equals(MACRO),
        "There is no command '" + verb + "'. See kiln --help.");
    StringBuilder name = new StringBuilder("kiln.command.");
    for (String word : verb.split("-")) {
      name.append(Character.toUpperCase(word.charAt(0))).append(word.substring(1));
    }
    try {
      return Class.forName(name + "Command").asSubclass(KilnCommand.class);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("plugins.config lists " + verb + ", which has no class", e);
    }
  }

  private static Map<String, String> read() {
    Map<String, String> titles = new LinkedHashMap<>();
    try (BufferedReader config =
        new BufferedReader(
            new InputStreamReader(
                Catalogue.class.getResourceAsStream(CONFIG), StandardCharsets.UTF_8))) {
      for (String line = config.readLine(); line != null; line = config.readLine()) {
        Matcher entry = ENTRY.matcher(line);
        if (entry.matches() && !entry.group(2).equals(BATCH)) {
          titles.put(entry.group(2), entry.group(1));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Collections.unmodifiableMap(titles);
  }
}
