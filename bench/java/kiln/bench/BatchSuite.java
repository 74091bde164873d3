package kiln.bench;

import ij.IJ;
import ij.ImagePlus;
import ij.io.FileSaver;
import ij.process.ByteProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import kiln.app.Shell;

/** Kiln Batch labelling small images from file to file, beside only reading and writing them. */
final class BatchSuite implements Suite {
  private static final String ROW = "batch of labels, per file of 256 x 256";
  private static final int SIZE = 256;

  @Override
  public void run(Bench bench) throws IOException {
    try (Folder folder = new Folder()) {
      measure(bench, folder, bench.isSmall() ? 5 : 1000);
    }
  }

  private static void measure(Bench bench, Folder folder, int count) throws IOException {
    Path inputs = Files.createDirectory(folder.resolve("in"));
    Path copies = Files.createDirectory(folder.resolve("copies"));
    Path outputs = folder.resolve("out");
    long spots = 0;
    for (int i = 0; i < count; i++) {
      spots += save(inputs.resolve(i + ".tif"), new Random(i));
    }
    long start = System.nanoTime();
    for (int i = 0; i < count; i++) {
      ImagePlus image = IJ.openImage(inputs.resolve(i + ".tif").toString());
      image.setProcessor(image.getProcessor().convertToShort(false));
      new FileSaver(image).saveAsTiff(copies.resolve(i + ".tif").toString());
    }
    long middle = System.nanoTime();
    int status =
        new Shell(System.out, System.err)
            .run(
                "batch",
                "command=label",
                "inputs=" + inputs,
                "outputs=" + outputs,
                "device=" + bench.deviceKey());
    double own = (System.nanoTime() - middle) / 1e6 / count;
    double files = (middle - start) / 1e6 / count;
    bench.record(ROW, Bench.KILN, own);
    bench.record(ROW, "ImageJ, reading and writing alone", files);
    bench.report.targets.add(
        Limit.atMost(ROW, 20, " ms", "more than reading and writing", own - files));
    long rows = Files.readAllLines(outputs.resolve("table.csv")).size() - 1;
    bench.check(ROW, new Check(status == 0 && rows == spots, rows + " objects of " + spots));
  }

  /** Saves discs on some cells of a grid, and returns their number. */
  private static int save(Path file, Random random) {
    ByteProcessor plane = new ByteProcessor(SIZE, SIZE);
    plane.setValue(200);
    int spots = 0;
    for (int cell = 0; cell < 64; cell++) {
      if (random.nextInt(4) > 0) {
        int diameter = 8 + random.nextInt(20);
        plane.fillOval(cell % 8 * 32 + 2, cell / 8 * 32 + 2, diameter, diameter);
        spots++;
      }
    }
    new FileSaver(new ImagePlus("spots", plane)).saveAsTiff(file.toString());
    return spots;
  }
}
