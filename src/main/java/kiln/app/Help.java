package kiln.app;

import java.util.Locale;
import kiln.app.batch.Batch;
import kiln.app.batch.BatchKey;
import kiln.command.Catalogue;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.command.keys.Role;

/** The shell's help, derived from the commands. */
final class Help {
  private static final String MACRO = "Runs an ImageJ macro with no display";

  private Help() {}

  static String overview() {
    StringBuilder text = new StringBuilder("Usage: kiln COMMAND [key=value ...]\n\n");
    for (String verb : Catalogue.titles().keySet()) {
      text.append(row(verb, Catalogue.summary(verb)));
    }
    return text.append(row(Batch.VERB, Batch.DESCRIPTION))
        .append(row(MacroRunner.VERB, MACRO))
        .append("\nkiln COMMAND --help lists a command's keys.\n")
        .append("The exit status is 0 on success, 1 on failure and 2 on wrong usage.\n")
        .toString();
  }

  static String of(String verb) {
    if (verb.equals(MacroRunner.VERB)) {
      return "Usage: kiln macro FILE.ijm [argument]\n\n"
          + MACRO
          + ". The macro reads the argument with getArgument().\n";
    }
    if (verb.equals(Batch.VERB)) {
      return batch();
    }
    Keys keys = Keys.of(Catalogue.create(verb));
    StringBuilder text = new StringBuilder("Usage: kiln " + verb + " [key=value ...]\n\n");
    text.append(keys.title()).append(". ").append(keys.description()).append(".\n\n");
    for (Key key : keys.all()) {
      text.append("  ").append(key.name()).append('=').append(form(key));
      text.append(key.isRequired() ? "  (required)" : "");
      text.append(key.defaultText().isEmpty() ? "" : "  (default " + key.defaultText() + ")");
      text.append("\n      ").append(key.description()).append(".\n");
    }
    return text.toString();
  }

  /** What a key's value looks like. */
  static String form(Key key) {
    switch (key.kind()) {
      case FLAG:
        return "true|false";
      case CHOICE:
        return String.join("|", key.choices());
      case IMAGE:
        return key.has(Role.OR_NUMBER) ? "IMAGE|NUMBER" : "IMAGE";
      case IMAGES:
        return "IMAGE,...";
      case FILE:
        return key.has(Role.SAVES_FOLDER) ? "FOLDER" : "FILE";
      default:
        return key.kind().name();
    }
  }

  private static String batch() {
    StringBuilder text =
        new StringBuilder(
            "Usage: kiln batch command=VERB inputs=FOLDER outputs=FOLDER [key=value ...]\n\n");
    text.append(Batch.TITLE).append(". ").append(Batch.DESCRIPTION).append(".\n\n");
    for (BatchKey key : BatchKey.values()) {
      text.append("  ").append(key.key()).append('=').append(key.form());
      text.append("\n      ").append(key.description()).append(".\n");
    }
    return text.append(
            "\nAny other key is the command's. In a path, {name} is the input's name without its extension,\n")
        .append(
            "{dir} its folder, {sub} its subfolder and {series} its series, as in output={sub}/{name}-labels.tif.\n")
        .append("{name:_dapi=_gfp} is the name with that text replaced, for a file's partner.\n")
        .append(
            "command=macro macro=FILE [argument=TEXT] runs a macro on each input as the active image,\n")
        .append("and saves its last image as 'output' and its Results as 'table'.\n")
        .append("A rerun skips the files that are finished with the same options.\n")
        .toString();
  }

  private static String row(String name, String description) {
    return String.format(Locale.ROOT, "  %-18s%s\n", name, description);
  }
}
