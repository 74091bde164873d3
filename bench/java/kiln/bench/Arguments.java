package kiln.bench;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import kiln.core.UsageException;

/** The words of the benchmark's command line. */
final class Arguments {
  private static final Map<String, Supplier<Suite>> SUITES = new LinkedHashMap<>();

  static {
    SUITES.put("waits", () -> new WaitsSuite(false));
    SUITES.put("large", () -> new WaitsSuite(true));
    SUITES.put("macro", MacroSuite::new);
    SUITES.put("divide", DivideSuite::new);
    SUITES.put("label", LabelSuite::new);
    SUITES.put("watershed", WatershedSuite::new);
    SUITES.put("segment", SegmentSuite::new);
    SUITES.put("sift", SiftSuite::new);
    SUITES.put("align", AlignSuite::new);
    SUITES.put("stitch", StitchSuite::new);
    SUITES.put("classify", ClassifySuite::new);
    SUITES.put("files", FilesSuite::new);
    SUITES.put("explore", ExploreSuite::new);
    SUITES.put("batch", BatchSuite::new);
    SUITES.put("growth", GrowthSuite::new);
    SUITES.put(LaunchSuite.NAME, LaunchSuite::new);
  }

  final List<String> suites = new ArrayList<>();
  String device = "auto";
  Path json;
  boolean small;
  boolean peers = true;

  private Arguments() {}

  static Arguments parse(String... words) {
    Arguments arguments = new Arguments();
    for (String word : words) {
      if (word.startsWith("device=")) {
        arguments.device = word.substring("device=".length());
      } else if (word.startsWith("json=")) {
        arguments.json = Paths.get(word.substring("json=".length()));
      } else if (word.equals("small")) {
        arguments.small = true;
      } else if (word.equals("peers=false")) {
        arguments.peers = false;
      } else if (SUITES.containsKey(word)) {
        arguments.suites.add(word);
      } else {
        throw new UsageException(
            ("'" + word + "' is unknown. Usage: bench/run [" + String.join("|", SUITES.keySet()))
                + " ...] [device=NAME] [json=FILE] [small] [peers=false]");
      }
    }
    if (arguments.suites.isEmpty()) {
      arguments.suites.addAll(SUITES.keySet());
    }
    return arguments;
  }

  static Suite suite(String name) {
    return SUITES.get(name).get();
  }
}
