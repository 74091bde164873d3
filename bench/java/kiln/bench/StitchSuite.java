package kiln.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.imagej.file.Tiffs;
import kiln.stitch.Specimen;
import kiln.stitch.StitchedFiles;
import kiln.stitch.TileOrder;
import kiln.testing.ImageFixtures;
import kiln.testing.Session;

/**
 * Kiln Stitch from a folder of tiles to a TIFF, beside scikit-image and NumPy, and Estimate Flat.
 */
final class StitchSuite implements Suite {
  private static final String ROW = "stitch, file to file";
  private static final String FLAT_ROW = "estimate flat, file to file";
  private static final String PEER = "scikit-image";

  @Override
  public void run(Bench bench) throws IOException {
    int count = bench.isSmall() ? 2 : 10;
    int side = bench.isSmall() ? 256 : 2048;
    double[][] grid = TileOrder.ROWS.positions(count, count, 0.9 * side, 0.9 * side);
    double[][] truth = Specimen.jittered(grid, side / 100.0, 1);
    try (Folder folder = new Folder()) {
      Path tiles = Files.createDirectory(folder.resolve("tiles"));
      Specimen.save(tiles, truth, side);
      if (bench.hasDevice()) {
        measure(bench, ROW, bench.deviceKey(), folder, truth);
      }
      measure(bench, Bench.onJava(ROW), Bench.JAVA_ENGINE, folder, truth);
      float[] places = new float[2 * truth.length];
      for (int i = 0; i < places.length; i++) {
        places[i] = (float) truth[i / 2][i % 2];
      }
      new PythonPeers(bench)
          .share("truth", Planes.wrap(Shape.of(2, truth.length), PixelType.FLOAT32, places))
          .run("stitch", tiles.toString());
    }
    bench.report.target(ROW, PEER, 10);
    bench.report.target(Bench.onJava(ROW), PEER, 2);
    estimateFlat(bench, side, bench.isSmall() ? 12 : 64);
  }

  /** Fields of differing brightness under a known vignette. {@code auto} bins them on the host. */
  private static void estimateFlat(Bench bench, int side, int count) throws IOException {
    float[] light = vignette(side);
    try (Folder folder = new Folder()) {
      Path fields = Files.createDirectory(folder.resolve("fields"));
      Job.unwatched()
          .forEach(
              count,
              field -> {
                float[] values = Specimen.cut(new double[] {field * side, 0}, side, side, 1);
                for (int i = 0; i < values.length; i++) {
                  values[i] *= light[i] * (1 + field % 5 * 0.2f);
                }
                Tiffs.write(Specimen.image(side, side, values), fields.resolve(field + ".tif"));
              });
      Path flat = folder.resolve("flat.tif");
      String[] words = {
        "estimate-flat", "input=" + fields, "output=" + flat, "device=" + bench.deviceKey()
      };
      bench.time(FLAT_ROW, Bench.KILN, () -> Session.shell(words).succeeded());
      double[] found = ImageFixtures.values(flat.toString());
      double miss =
          IntStream.range(0, light.length)
              .mapToDouble(i -> Math.abs(found[i] - light[i]))
              .average()
              .getAsDouble();
      bench.check(
          FLAT_ROW,
          new Check(
              miss < 0.003,
              String.format(Locale.ROOT, "%.4f from the true flat on average", miss)));
    }
  }

  /** Light with a mean of 1 that falls off from a point beside the centre. */
  private static float[] vignette(int side) {
    double[] light = new double[side * side];
    Arrays.setAll(
        light,
        i ->
            Math.exp(
                -1.5
                    * Math.pow(
                        Math.hypot(i % side - 0.45 * side, i / side - 0.55 * side) / side, 2)));
    double mean = Arrays.stream(light).average().getAsDouble();
    float[] flat = new float[light.length];
    for (int i = 0; i < flat.length; i++) {
      flat[i] = (float) (light[i] / mean);
    }
    return flat;
  }

  private static void measure(
      Bench bench, String row, String device, Folder folder, double[][] truth) {
    long count = Math.round(Math.sqrt(truth.length));
    Path mosaic = folder.resolve("mosaic.tif");
    Path positions = folder.resolve("positions.txt");
    String[] words = {
      "stitch",
      "input=" + folder.resolve("tiles"),
      "grid=" + count + "x" + count,
      "output=" + mosaic,
      "positions=" + positions,
      "device=" + device
    };
    bench.time(row, Bench.KILN, () -> Session.shell(words).succeeded());
    double miss = StitchedFiles.worstPosition(positions, truth);
    double difference = StitchedFiles.meanDifference(mosaic, positions);
    bench.check(
        row,
        new Check(
            miss < 0.05 && difference < StitchedFiles.INTERPOLATION_ERROR,
            String.format(
                Locale.ROOT,
                "tiles within %.3f px, and pixels %.0f grey levels from the specimen on average",
                miss,
                difference)));
  }
}
