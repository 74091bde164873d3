package kiln.bench;

import ij.ImagePlus;
import ij.io.FileSaver;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import kiln.imagej.Pixels;
import kiln.testing.Session;

/**
 * What a macro waits for: the first and the later calls of {@code run(...)} in a fresh ImageJ, at
 * the default options and with the Results table filled. {@link MacroCalls} times them.
 */
final class MacroSuite implements Suite {
  private static final String FIRST = ", first call";
  private static final String LATER = ", later calls";
  private static final String PARTICLES = "Analyze Particles";
  private static final String LABEL = "macro, label 4096 x 4096";
  private static final String SIFT = "macro, sift 1080p";
  private static final String LARGE = "macro, label 1 GiB";

  private Bench bench;

  @Override
  public void run(Bench harness) throws IOException {
    bench = harness;
    label();
    // Each row costs ImageJ's start, so the test of the benchmark itself stops here.
    if (!bench.isSmall()) {
      sift();
      labelLarge();
    }
  }

  private void label() throws IOException {
    Mask mask = new Mask("blobs", LabelImages.blurred(bench.isSmall() ? 256 : 4096, 1, 4, 0.3));
    Session calls = time(LABEL, Bench.KILN, mask.image, line("Kiln Label"), 3);
    checkLabels(LABEL, calls, mask.count, MacroCalls.hash(0, mask.expected));
    if (bench.wantsPeers()) {
      String options = "display clear show=[Count Masks]";
      String line = "setThreshold(1, 255); run('Analyze Particles...', '" + options + "')";
      Session peer = time(LABEL, PARTICLES, mask.image, line, 1);
      boolean same = Integer.parseInt(peer.value("rows")) == mask.count;
      check(LABEL, new Check(same, PARTICLES + " counts " + peer.value("rows")));
    }
    bench.report.target(LABEL + FIRST, PARTICLES, 5);
    bench.report.target(LABEL + LATER, PARTICLES, 60);
  }

  private void sift() throws IOException {
    Photograph photograph = new Photograph(1920, 1080, false);
    Session calls = time(SIFT, Bench.KILN, photograph.image, line("Kiln SIFT Detect"), 3);
    int expected = Photograph.keypoints(photograph.perform(Bench.JAVA_ENGINE)).rows();
    int rows = Integer.parseInt(calls.value("rows"));
    String detail = rows + " rows, and " + expected + " keypoints on the Java engine";
    check(SIFT, new Check(Math.abs(rows - expected) <= 0.01 * expected, detail));
    atMost(SIFT + FIRST, 250);
    new PythonPeers(bench).share("image", Pixels.of(photograph.image)).run("macro", SIFT + LATER);
    bench.report.target(SIFT + LATER, "OpenCV", 15);
  }

  private void labelLarge() throws IOException {
    Tower tower = new Tower(false);
    Session calls = time(LARGE, Bench.KILN, tower.image, line("Kiln Label"), 1);
    long hash =
        IntStream.range(0, tower.image.getStackSize())
            .parallel()
            .mapToLong(z -> MacroCalls.hash(z, tower.expected(z)))
            .sum();
    checkLabels(LARGE, calls, tower.count, hash);
    atMost(LARGE + FIRST, 2100);
    atMost(LARGE + LATER, 500);
  }

  private String line(String command) {
    return "run('" + command + "', 'device=[" + bench.deviceKey() + "]')";
  }

  /** Records the medians over some fresh JVMs, and returns the last of them. */
  private Session time(String row, String tool, ImagePlus image, String line, int processes)
      throws IOException {
    try (Folder folder = new Folder()) {
      String file = folder.resolve("in.tif").toString();
      new FileSaver(image).saveAsTiff(file);
      List<String> options =
          Arrays.asList(
              "--add-opens=java.base/java.lang=ALL-UNNAMED",
              bench.isSmall() ? "-XX:TieredStopAtLevel=1" : "-Xmx12g");
      ProcessBuilder imagej =
          new ProcessBuilder(Session.java(options, MacroCalls.class, file, line));
      List<Session> runs = new ArrayList<>();
      while (runs.size() < (bench.isSmall() ? 1 : processes)) {
        runs.add(Session.run(imagej).succeeded());
      }
      bench.record(row + FIRST, tool, median(runs, "first"));
      bench.record(row + LATER, tool, median(runs, "later"));
      return runs.get(runs.size() - 1);
    }
  }

  private static double median(List<Session> runs, String value) {
    return Stopwatch.median(
        runs.stream().mapToDouble(run -> Double.parseDouble(run.value(value))).toArray());
  }

  private void checkLabels(String row, Session calls, int count, long hash) {
    boolean right =
        Integer.parseInt(calls.value("rows")) == count
            && Long.parseLong(calls.value("hash")) == hash;
    check(row, new Check(right, count + " rows and objects, against a flood fill"));
  }

  private void check(String row, Check check) {
    bench.check(row + FIRST, check);
    bench.check(row + LATER, check);
  }

  private void atMost(String row, double milliseconds) {
    double measured = bench.report.row(row).own();
    bench.report.targets.add(Limit.atMost(row, milliseconds, " ms", "", measured));
  }
}
