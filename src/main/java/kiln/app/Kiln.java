package kiln.app;

import kiln.command.Catalogue;
import kiln.device.HeadStart;

/** Kiln's main class, and the place where macros read what a command printed. */
public final class Kiln {
  private Kiln() {}

  /** Runs the shell: see {@code kiln --help}. */
  public static void main(String[] given) {
    String[] arguments = WindowsLine.words(given);
    if (arguments.length > 0
        && !arguments[0].equals(MacroRunner.VERB)
        && !arguments[0].equals(Catalogue.BATCH)) {
      HeadStart.expectOneJob();
    }
    System.exit(new Shell(System.out, System.err).run(arguments));
  }

  /**
   * A value of this thread's last Kiln command, as in the macro statement {@code n =
   * parseInt(call("kiln.app.Kiln.value", "components"));}.
   *
   * @return the value, or "" if the command has none of that name
   */
  public static String value(String name) {
    return Bridge.lastValues().getOrDefault(name, "");
  }
}
