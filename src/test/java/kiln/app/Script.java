package kiln.app;

import ij.Macro;

/** Calls a menu entry with options, as ImageJ does for a script, and exits with 0 as Fiji does. */
public final class Script {
  private Script() {}

  public static void main(String[] arguments) {
    Thread.currentThread().setName("Run$_main");
    Macro.setOptions(arguments[1]);
    new Bridge().run(arguments[0]);
    System.exit(0);
  }
}
