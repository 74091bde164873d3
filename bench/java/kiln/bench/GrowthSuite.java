package kiln.bench;

import ij.ImagePlus;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Each whole command at one size and at ten times the pixels, on both engines: its time in memory,
 * and then {@link Streaming} for its peak memory. The smaller size is large enough to fill every
 * core, as a fixed cost would flatter the ratio. SIFT is not streamed: its result is a table in
 * memory.
 */
final class GrowthSuite implements Suite {
  private Bench bench;

  /** The device key of each engine, and what ends its rows' names. */
  private final Map<String, String> engines = new LinkedHashMap<>();

  @Override
  public void run(Bench harness) throws IOException {
    bench = harness;
    if (bench.hasDevice()) {
      engines.put(bench.deviceName(), "");
    }
    engines.put(Bench.JAVA_ENGINE, Bench.onJava(""));
    boolean small = bench.isSmall();
    time("sift", new Photograph(1920, 1080, small), new Photograph(4800, 4320, small));
    try (Folder folder = new Folder()) {
      Streaming streaming = new Streaming(bench, folder, engines);
      int side = small ? 128 : 2048;
      grow(streaming, "divide", new Quotients(side, 5), new Quotients(side, 50));
      ImagePlus volume = LabelImages.blurred(side / 4, 32, 2, 0.07);
      ImagePlus tenfold = LabelImages.repeated(volume, 10);
      grow(streaming, "label", new Mask("volume", volume), new Mask("volume", tenfold));
      int width = small ? 256 : 1024;
      int lines = small ? 16 : 128;
      grow(
          streaming,
          "classify",
          new Capture(width, lines, 7, folder.resolve("small.json")),
          new Capture(width, 10 * lines, 71, folder.resolve("large.json")));
      streaming.run();
    }
  }

  private void grow(
      Streaming streaming, String verb, Workload.OfImage small, Workload.OfImage large) {
    time(verb, small, large);
    streaming.add(verb, small, large);
  }

  private void time(String verb, Workload small, Workload large) {
    engines.forEach(
        (device, suffix) -> {
          String smallRow = verb + " " + small.size() + suffix;
          String largeRow = verb + " " + large.size() + suffix;
          // The larger goes first, so that the smaller is not slowed by code that is still cold.
          bench.command(largeRow, large, device);
          bench.command(smallRow, small, device);
          double ratio = bench.report.row(largeRow).own() / bench.report.row(smallRow).own();
          bench.report.targets.add(
              Limit.atMost(largeRow, 12, "x", "the time at " + small.size(), ratio));
        });
  }
}
