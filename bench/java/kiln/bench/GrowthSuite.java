package kiln.bench;

import com.google.gson.Gson;
import ij.ImagePlus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kiln.command.ConvertCommand;
import kiln.imagej.ImageFiles;
import kiln.testing.Options;
import kiln.testing.Session;

/**
 * Each whole command at one size and at ten times the pixels, on both engines: its time in memory,
 * and its peak memory from file to file. The smaller size is large enough to fill every core, as a
 * fixed cost would flatter the ratio. SIFT is not streamed: its result is a table in memory.
 */
final class GrowthSuite implements Suite {
  /** Far less than the larger inputs, and the cap makes the smaller ones go in pieces too. */
  private static final String HEAP = "-Xmx128m";

  private static final String CAP = "memory=16";

  /** Live heap is sampled, so equal needs differ a little. */
  private static final double SAME_MEMORY = 1.1;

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
    int shrink = bench.isSmall() ? 16 : 1;
    grow("divide", new Quotients(2048 / shrink, 4), new Quotients(2048 / shrink, 40));
    ImagePlus volume = LabelImages.blurred(512 / shrink, 32, 2, 0.07);
    grow("label", new Mask("", volume), new Mask("", LabelImages.repeated(volume, 10)));
    time(
        "sift",
        new Photograph(1920, 1080, bench.isSmall()),
        new Photograph(4800, 4320, bench.isSmall()));
    try (Folder models = new Folder()) {
      int width = bench.isSmall() ? 256 : 1024;
      int lines = bench.isSmall() ? 16 : 128;
      grow(
          "classify",
          new Capture(width, lines, 7, models.resolve("small.json")),
          new Capture(width, 10 * lines, 71, models.resolve("large.json")));
    }
  }

  private void grow(String verb, Workload.OfImage small, Workload.OfImage large)
      throws IOException {
    time(verb, small, large);
    try (Folder smallFiles = new Folder();
        Folder largeFiles = new Folder()) {
      List<String> smallWords = save(verb, small, smallFiles);
      List<String> largeWords = save(verb, large, largeFiles);
      for (Map.Entry<String, String> engine : engines.entrySet()) {
        String row = verb + ", file to file" + engine.getValue();
        if (stream(row, engine.getKey(), smallWords, largeWords)) {
          bench.check(row, small.check(ImageFiles.open(result(smallFiles))));
          bench.check(row, large.check(ImageFiles.open(result(largeFiles))));
        }
        bench.note(row, Bench.KILN, size(small) + " and " + size(large) + "; " + HEAP + ", " + CAP);
      }
    }
  }

  private void time(String verb, Workload small, Workload large) {
    engines.forEach(
        (device, suffix) -> {
          String smallRow = verb + " " + size(small) + suffix;
          String largeRow = verb + " " + size(large) + suffix;
          // The larger goes first, so that the smaller is not slowed by code that is still cold.
          bench.command(largeRow, large, device);
          bench.command(smallRow, small, device);
          double ratio = bench.report.row(largeRow).own() / bench.report.row(smallRow).own();
          bench.report.targets.add(
              Limit.atMost(largeRow, 12, "x", "the time at " + size(small), ratio));
        });
  }

  /** Records the peaks, and says whether both commands succeeded. */
  private boolean stream(String row, String device, List<String> small, List<String> large) {
    String[] words = {device, new Gson().toJson(small), new Gson().toJson(large)};
    // By default a full collection leaves some garbage in place, which would count as live.
    List<String> options =
        Arrays.asList(HEAP, "-XX:+UseSerialGC", "-XX:MarkSweepAlwaysCompactCount=1");
    Session child = Session.run(new ProcessBuilder(Session.java(options, Streamed.class, words)));
    if (child.status() != 0) {
      bench.report.unfinished.add(row + ": " + child.err());
      return false;
    }
    Streamed.Peaks[] peaks =
        new Gson().fromJson(child.value(Streamed.PEAKS), Streamed.Peaks[].class);
    bench.report.row(row).memory.addAll(Arrays.asList(peaks));
    double ratio = peaks[1].total() / (double) peaks[0].total();
    bench.report.targets.add(
        Limit.atMost(row, SAME_MEMORY, "x", "the memory at a tenth of the size", ratio));
    return true;
  }

  /** Saves a workload's images as ENVI, and returns the shell's words for it. */
  private static List<String> save(String verb, Workload work, Folder folder) {
    List<String> words = new ArrayList<>(Arrays.asList(verb, "output=" + result(folder), CAP));
    work.keys()
        .forEach(
            (key, value) -> {
              boolean image = value instanceof ImagePlus;
              Path file = folder.resolve(key + ".hdr");
              if (image) {
                Session.perform(
                    new ConvertCommand(), Options.of("input", value).and("output", file.toFile()));
              }
              words.add(key + "=" + (image ? file : value));
            });
    return words;
  }

  private static Path result(Folder folder) {
    return folder.resolve("result.hdr");
  }

  private static String size(Workload work) {
    ImagePlus input = (ImagePlus) work.keys().get("input");
    int depth = input.getStackSize();
    return input.getWidth() + " x " + input.getHeight() + (depth > 1 ? " x " + depth : "");
  }
}
