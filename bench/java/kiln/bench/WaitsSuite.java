package kiln.bench;

import ij.ImagePlus;
import ij.ImageStack;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.PixelType;
import kiln.io.TransformFile;
import kiln.register.Alignment;
import kiln.register.TransformModel;

/**
 * What a user of the shell waits for: whole processes from file to file at the default options,
 * beside the short Python scripts in {@code peers/scripts}, and beside a plain copy.
 */
final class WaitsSuite implements Suite {
  private static final String OPENCV = "OpenCV";
  private static final String NUMPY = "NumPy";
  private static final String LABEL = "label input=in.tif output=out.tif table=out.csv";

  /** What a large job may take to start, beyond 1.5 times a plain copy. */
  private static final double START_MS = 500;

  private final boolean large;
  private Bench bench;

  /** The large jobs are those of a gibibyte or so. */
  WaitsSuite(boolean large) {
    this.large = large;
  }

  @Override
  public void run(Bench harness) throws IOException {
    bench = harness;
    if (large) {
      labelAndConvert(new Tower(bench.isSmall()));
      flatField("1 GiB", 128);
      classify();
      align(2048, 64, TransformModel.RIGID);
    } else {
      if (!bench.isSmall()) {
        label(256);
      }
      label(4096);
      sift();
      flatField("256 MiB", 32);
      align(1024, 24, TransformModel.TRANSLATION);
    }
  }

  private int shrunk(int size) {
    return bench.isSmall() ? size / 16 : size;
  }

  private void label(int side) throws IOException {
    Mask mask = new Mask("blobs", LabelImages.blurred(shrunk(side), 1, 4, 0.3));
    try (FileJob job = new FileJob(bench, "label " + side + " x " + side)) {
      job.input("in.tif", mask.image).kiln(LABEL);
      job.check("out.tif", mask::check);
      job.checkRows(mask.count, 0);
      if (job.script(OPENCV, "label_opencv")) {
        job.checkRows(mask.count, 0);
        bench.note(job.row, OPENCV, "fewer columns");
      }
      bench.report.target(job.row, OPENCV, 1);
    }
  }

  private void sift() throws IOException {
    Photograph photograph = new Photograph(1920, 1080, bench.isSmall());
    int count = Photograph.keypoints(photograph.perform(Bench.JAVA_ENGINE)).rows();
    try (FileJob job = new FileJob(bench, "sift 1080p")) {
      job.input("in.tif", photograph.image).kiln("sift input=in.tif table=out.csv");
      job.checkRows(count, 0.01);
      if (job.script(OPENCV, "sift_opencv")) {
        job.checkRows(count, 0.2);
      }
      bench.report.target(job.row, OPENCV, 1);
    }
  }

  private void labelAndConvert(Tower tower) throws IOException {
    try (FileJob job = new FileJob(bench, "label 1 GiB")) {
      job.input("in.tif", tower.image);
      if (job.script("CuPy", "label_cupy")) {
        job.checkRows(tower.count, 0);
        bench.note(job.row, "CuPy", "sizes alone");
      }
      job.kiln(LABEL);
      job.check("out.tif", tower::check);
      job.checkRows(tower.count, 0);
      job.againstCopy("out.tif", START_MS);
    }
    try (FileJob job = new FileJob(bench, "convert 1 GiB")) {
      job.input("in.tif", tower.image).kiln("convert input=in.tif output=out.tif");
      job.check("out.tif", copy -> compare(copy, tower.image, (value, i) -> value));
      job.againstCopy("out.tif", START_MS);
    }
  }

  private void flatField(String size, int depth) throws IOException {
    ImagePlus raw = noise(shrunk(2048), shrunk(depth), 0, 60_000);
    ImagePlus flat = noise(shrunk(2048), 1, 20_000, 30_000);
    ImagePlus dark = noise(shrunk(2048), 1, 90, 110);
    float[] bright = (float[]) flat.getProcessor().convertToFloat().getPixels();
    float[] offset = (float[]) dark.getProcessor().convertToFloat().getPixels();
    double mean =
        IntStream.range(0, bright.length).mapToDouble(i -> bright[i] - offset[i]).sum()
            / bright.length;
    Expected formula = (value, i) -> (value - offset[i]) / (double) (bright[i] - offset[i]) * mean;
    try (FileJob job = new FileJob(bench, "flat field " + size)) {
      job.input("in.tif", raw).input("flat.tif", flat).input("dark.tif", dark);
      if (job.script(NUMPY, "flat_numpy")) {
        job.check("out.tif", result -> compare(result, raw, formula));
      }
      job.kiln("flat-field input=in.tif flat=flat.tif dark=dark.tif output=out.tif");
      job.check("out.tif", result -> compare(result, raw, formula));
      if (large) {
        job.againstCopy("out.tif", START_MS);
      } else {
        bench.report.target(job.row, NUMPY, 1);
      }
    }
  }

  /** A {@link Capture}, repeated to 3,840 lines that are interleaved by line. */
  private void classify() throws IOException {
    int width = bench.isSmall() ? 128 : 1024;
    int period = bench.isSmall() ? 64 : 256;
    int copies = bench.isSmall() ? 2 : 15;
    try (FileJob job = new FileJob(bench, "classify 1.6 GiB of BIL")) {
      Capture capture = new Capture(width, period, 1, job.file("model.json"));
      writeLines(job, "cube", capture.cube, copies);
      writeLines(job, "white", capture.white, 1);
      Function<BlockSource, Check> judge =
          map -> {
            byte[] all = Blocks.readAll(map, PixelType.UINT8).bytes();
            int part = width * period;
            return IntStream.range(0, copies)
                .mapToObj(k -> capture.check(Arrays.copyOfRange(all, k * part, (k + 1) * part)))
                .reduce((a, b) -> a.correct ? b : a)
                .get();
          };
      job.kiln("classify input=cube.hdr white=white.hdr model=model.json output=out.tif");
      job.check("out.tif", judge);
      if (job.script(NUMPY, "classify_numpy")) {
        job.check("out.tif", judge);
        bench.note(job.row, NUMPY, "folded into one matrix");
      }
      job.againstReading("cube.raw", START_MS);
    }
  }

  private void align(int side, int frames, TransformModel model) throws IOException {
    int shown = bench.isSmall() ? 160 : side;
    Movie movie = new Movie(shown, shown, bench.isSmall() ? 3 : frames, model);
    String name = "align " + frames + " x " + side + " x " + side;
    String words = "align input=in.tif output=out.tif transforms=out.json model=";
    words += model.name().toLowerCase(Locale.ROOT);
    try (FileJob job = new FileJob(bench, large ? name : name + ", by shifts")) {
      align(job, movie, words);
      if (large) {
        job.againstCopy("out.tif", 3 * START_MS);
      } else {
        job.script("scikit-image", "align_skimage");
        bench.report.target(job.row, "scikit-image", 1);
      }
    }
    if (large && bench.hasDevice()) {
      try (FileJob job = new FileJob(bench, Bench.onJava(name))) {
        align(job, movie, words + " device=" + Bench.JAVA_ENGINE);
      }
    }
  }

  private void align(FileJob job, Movie movie, String words) {
    job.input("in.tif", movie.image).kiln(words);
    Alignment found = TransformFile.read(job.file("out.json"));
    bench.check(job.row, movie.check(found));
    job.check("out.tif", aligned -> movie.check(found, aligned));
  }

  private static void writeLines(FileJob job, String name, ImagePlus cube, int copies)
      throws IOException {
    int width = cube.getWidth();
    ByteBuffer bytes = ByteBuffer.allocate(2 * width * cube.getHeight() * Capture.BANDS);
    ShortBuffer samples = bytes.order(ByteOrder.LITTLE_ENDIAN).asShortBuffer();
    for (int y = 0; y < cube.getHeight(); y++) {
      for (int band = 1; band <= Capture.BANDS; band++) {
        samples.put((short[]) cube.getStack().getPixels(band), y * width, width);
      }
    }
    try (RandomAccessFile file = new RandomAccessFile(job.file(name + ".raw").toFile(), "rw")) {
      for (int copy = 0; copy < copies; copy++) {
        file.write(bytes.array());
      }
    }
    Files.write(
        job.file(name + ".hdr"),
        Arrays.asList(
            "ENVI",
            "samples = " + width,
            "lines = " + copies * cube.getHeight(),
            "bands = " + Capture.BANDS,
            "data type = 12",
            "interleave = bil",
            "byte order = 0"));
  }

  private static ImagePlus noise(int side, int depth, int least, int bound) {
    ImageStack stack = new ImageStack(side, side, depth);
    IntStream.range(0, depth)
        .parallel()
        .forEach(
            z -> {
              SplittableRandom random = new SplittableRandom(least + z);
              short[] plane = new short[side * side];
              for (int i = 0; i < plane.length; i++) {
                plane[i] = (short) random.nextInt(least, bound);
              }
              stack.setPixels(plane, z + 1);
            });
    return new ImagePlus("noise", stack);
  }

  /** Compares every sample of a result with a formula on a 16-bit input, to single precision. */
  private static Check compare(BlockSource result, ImagePlus input, Expected formula) {
    BlockSource floats = Blocks.as(PixelType.FLOAT32, result);
    long wrong =
        IntStream.range(0, input.getStackSize())
            .parallel()
            .mapToLong(
                z -> {
                  short[] plane = (short[]) input.getStack().getPixels(z + 1);
                  float[] found = new float[plane.length];
                  floats.read((long) z * plane.length, Block.wrap(PixelType.FLOAT32, found));
                  long differing = 0;
                  for (int i = 0; i < plane.length; i++) {
                    double right = formula.at(plane[i] & 0xffff, i);
                    differing += Math.abs(found[i] - right) <= 1e-6 * Math.abs(right) ? 0 : 1;
                  }
                  return differing;
                })
            .sum();
    return new Check(wrong == 0, wrong + " samples differ from the formula in doubles");
  }

  private interface Expected {
    double at(int value, int pixel);
  }
}
