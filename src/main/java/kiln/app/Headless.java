package kiln.app;

import java.util.Arrays;
import java.util.List;
import kiln.command.Catalogue;
import kiln.core.Internal;

/**
 * The launchers' main class for the verb {@code macro} and for a batch of one. ImageJ runs commands
 * with no display only once ij1-patcher has rewritten its classes, which must happen before any of
 * them is loaded.
 *
 * <p>The patcher also works as an agent, but Java 8 interprets agents, which takes half a minute.
 */
@Internal
public final class Headless {
  private Headless() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    List<String> words = Arrays.asList(WindowsLine.words(arguments));
    boolean batch = words.indexOf(Catalogue.BATCH) == 0;
    // kiln.cmd cannot search its words safely, so it sends every batch here.
    if (!batch || words.stream().anyMatch(word -> word.matches("(?is)macro=.*"))) {
      Class.forName("net.imagej.patcher.LegacyInjector").getMethod("preinit").invoke(null);
      if (batch) {
        MacroRunner.installCommands();
      }
    }
    Kiln.main(arguments);
  }
}
