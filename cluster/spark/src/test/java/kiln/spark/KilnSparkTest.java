package kiln.spark;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.app.Shell;
import kiln.core.Block;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.device.Devices;
import kiln.io.chunk.ChunkSink;
import kiln.io.disk.SampleType;
import kiln.io.image.ImageInfo;
import kiln.io.image.Selectors;
import kiln.io.zarr.ZarrStore;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Compares every chunk and table with those of one machine, byte for byte. */
public class KilnSparkTest {
  /** With block=2 this is 3 x 2 x 3 blocks, of which the last are one plane deep. */
  private static final Shape VOLUME = Shape.of(1030, 520, 1, 5);

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private Path root;
  private Path one;
  private Path many;

  @Before
  public void makeFolders() throws IOException {
    root = temporary.getRoot().toPath();
    one = temporary.newFolder("one").toPath();
    many = temporary.newFolder("many").toPath();
  }

  @Test
  public void twoExecutorsGiveOneMachinesResultsAlthoughOneIsKilled() throws IOException {
    // Above the density at which noise percolates, one object winds through most blocks.
    noise("in.zarr", VOLUME, PixelType.UINT8, 100);
    String classes = location(KilnSpark.class) + File.pathSeparator + location(Crash.class);
    SparkConf settings =
        settings("local-cluster[2,1,600]")
            .set("spark.executor.memory", "600m")
            .set("spark.executor.extraClassPath", classes)
            .set(
                "spark.executor.extraJavaOptions",
                "-XX:TieredStopAtLevel=1 -Djava.awt.headless=true")
            .set("spark.scheduler.minRegisteredResourcesRatio", "1")
            .set("spark.cores.max", "2")
            .set("spark.shuffle.io.maxRetries", "0")
            .set("spark.plugins", Crash.class.getName())
            .set(Crash.FOLDER, many.toString());
    compare(
        settings,
        "label input=IN/in.zarr intensity=IN/in.zarr threshold=81 min_size=3 output=OUT/l.zarr"
            + " table=OUT/t.csv summary=OUT/s.csv",
        2);
    assertTrue(Files.exists(many.resolve(Crash.MARK)));
    List<String> rows = Files.readAllLines(many.resolve("t.csv"));
    int size = Arrays.asList(rows.get(0).split(",")).indexOf("PixelCount");
    assertTrue(
        rows.stream().skip(1).anyMatch(row -> Double.parseDouble(row.split(",")[size]) > 100_000));
  }

  @Test
  public void filtersAndConnectivitiesHoldAcrossBlocks() throws IOException {
    noise("in.zarr", Shape.of(520, 516, 1, 4), PixelType.UINT8, 5);
    String label = "label input=IN/in.zarr output=OUT/l.zarr summary=OUT/s.json threshold=2 ";
    compare(local(), label + "connectivity=6 exclude_edges min_size=2 max_size=40", 2);
    compare(local(), label + "connectivity=18 by_value", 3);
  }

  @Test
  public void planesKeepTheirHullsAndFloatsTheirSums() throws IOException {
    Shape channels = Shape.of(530, 520, 2);
    noise("in.zarr", channels, PixelType.UINT8, 100);
    noise("floats.zarr", channels, PixelType.FLOAT32, 1000);
    compare(
        local(),
        "label input=IN/in.zarr intensity=IN/floats.zarr threshold=59 min_size=4 pixel_size=0.5,2um"
            + " output=OUT/l.zarr#version=0.5 table=OUT/t.csv",
        1);
  }

  @Test
  public void aMethodSeesAllBlocksOfEachChannel() throws IOException {
    noise("in.zarr", Shape.of(1030, 24, 2, 3), PixelType.FLOAT32, 1000);
    String label = "label input=IN/in.zarr output=OUT/l.zarr summary=OUT/s.csv threshold=Otsu ";
    compare(local(), label + "histogram=full", 1);
  }

  @Test
  public void tasksRunOnTheirMachinesDevice() throws IOException {
    // The main project's tests need PoCL too, and fail without it where CI is true.
    boolean found = Devices.all().stream().anyMatch(device -> device.name().contains("pthread"));
    assumeTrue("PoCL is not installed.", found || Boolean.parseBoolean(System.getenv("CI")));
    noise("in.zarr", Shape.of(1030, 24, 1, 3), PixelType.UINT16, 100);
    compare(local(), "divide input=IN/in.zarr divisor=3 output=OUT/d.zarr device=pthread", 2);
    compare(
        local(),
        "label input=IN/in.zarr intensity=IN/in.zarr threshold=80 output=OUT/l.zarr"
            + " table=OUT/t.csv device=pthread",
        2);
  }

  @Test
  public void scatteredLabelsFillSeveralPagesOfTheTable() throws IOException {
    noise("in.zarr", Shape.of(1030, 4, 1, 3), PixelType.INT32, 4 * Pages.LABELS);
    compare(local(), "measure input=IN/in.zarr table=OUT/t.csv", 1);
  }

  @Test
  public void divisionsUseTheWholeReferences() throws IOException {
    noise("in.zarr", Shape.of(530, 520, 2, 2), PixelType.UINT16, 4000);
    noise("flat.zarr", Shape.of(530, 520, 2), PixelType.UINT16, 900);
    compare(local(), "flat-field input=IN/in.zarr flat=IN/flat.zarr dark=7 output=OUT/f.zarr", 2);
    compare(local(), "divide input=IN/in.zarr divisor=IN/flat.zarr scale=3 output=OUT/d.zarr", 2);
  }

  @Test
  public void wrongKeysAndPathsFailBeforeSparkStarts() throws IOException {
    noise("in.zarr", Shape.of(9, 9, 1, 3), PixelType.UINT8, 3);
    String label = "label input=IN/in.zarr output=OUT/l.zarr ";
    String[][] cases = {
      {"sift input=IN/in.zarr", "but not 'sift'"},
      {label + "treshold=1", "no key 'treshold'"},
      {label + "threshold=Otto", "must be a number or"},
      {label + "device=nothing", "nothing"},
      {label + "slices", "'slices' cannot work"},
      {label + "block=0", "'block' must be"},
      {label + "connectivity=8", "is for planes"},
      {label + "table=OUT/none/t.csv", "does not exist"},
      {"label input=IN/none.zarr output=OUT/l.zarr", "none.zarr"},
      {"label input=IN/in.zarr output=OUT/l.tif", "must be a Zarr image"},
      {"label input=IN/in.zarr output=IN/in.zarr", "is an input"},
      {"measure input=IN/in.zarr", "needs 'table'"},
    };
    for (String[] each : cases) {
      String message =
          failure(
              master -> {
                throw new AssertionError("Spark started for " + each[0]);
              },
              each[0]);
      assertTrue(message, message.contains(each[1]));
    }
  }

  @Test
  public void aTaskThatFailsLeavesNothing() throws IOException {
    noise("in.zarr", Shape.of(1030, 520), PixelType.UINT8, 3);
    // The last block is damaged, so all others have been written by then.
    Files.write(root.resolve("in.zarr/0/1/2"), new byte[] {1, 2, 3});
    String message =
        failure(
            master -> new JavaSparkContext(settings("local[1]")),
            "divide input=IN/in.zarr divisor=2 device=cpu output=OUT/d.zarr");
    assertTrue(message, message.contains("in.zarr"));
    assertFalse(message, message.contains("Exception"));
  }

  private String failure(Function<String, JavaSparkContext> connector, String line) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrintStream both = new PrintStream(text);
    assertTrue(line, KilnSpark.run(connector, both, both, words(line, many)) != 0);
    assertArrayEquals(line, new String[0], many.toFile().list());
    return text.toString();
  }

  private void compare(SparkConf settings, String keys, int block) throws IOException {
    String line = keys.contains("device=") ? keys : keys + " device=cpu";
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    assertEquals(0, new Shell(new PrintStream(expected), System.err).run(words(line, one)));
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    String[] words = words(line + " block=" + block, many);
    assertEquals(
        0,
        KilnSpark.run(
            master -> new JavaSparkContext(settings), new PrintStream(printed), System.err, words));
    assertEquals(expected.toString(), printed.toString());
    assertEquals(files(one), files(many));
    for (Path file : files(one)) {
      byte[] theirs = Files.readAllBytes(many.resolve(file));
      if (file.endsWith(".zattrs") || file.endsWith("zarr.json")) {
        // The metadata records the output's path.
        theirs =
            new String(theirs, "UTF-8").replace(many.toString(), one.toString()).getBytes("UTF-8");
      }
      assertArrayEquals(file.toString(), Files.readAllBytes(one.resolve(file)), theirs);
    }
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> Files.isRegularFile(file) && !file.endsWith(Crash.MARK))
          .map(folder::relativize)
          .sorted()
          .collect(Collectors.toList());
    }
  }

  private String[] words(String line, Path out) {
    return Stream.of(line.split(" "))
        .map(word -> word.replace("=IN/", "=" + root + "/").replace("=OUT/", "=" + out + "/"))
        .toArray(String[]::new);
  }

  private void noise(String name, Shape shape, PixelType type, int levels) throws IOException {
    SplittableRandom random = new SplittableRandom(name.hashCode());
    Block samples = Block.allocate(type, (int) shape.count());
    for (int i = 0; i < samples.length(); i++) {
      samples.set(
          i, type.isInteger() ? random.nextInt(levels) : Math.pow(levels, random.nextDouble()) - 9);
    }
    Path folder = Files.createDirectory(root.resolve(name));
    ImageInfo info = ImageInfo.of(shape, SampleType.of(type));
    ZarrStore store = new ZarrStore(folder, info, Selectors.none(folder));
    store.create();
    try (ChunkSink sink = store.sink(0)) {
      sink.write(0, samples);
      sink.finish();
    }
    store.finish(info);
  }

  private static SparkConf local() {
    return settings("local[2]");
  }

  private static SparkConf settings(String master) {
    return new SparkConf().setMaster(master).setAppName("test").set("spark.ui.enabled", "false");
  }

  private static String location(Class<?> type) {
    return new File(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()))
        .getPath();
  }
}
