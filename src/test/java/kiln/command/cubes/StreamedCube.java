package kiln.command.cubes;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.IntStream;
import kiln.core.Blocks;
import kiln.core.PixelType;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.testing.Session;

/** Classifies a sparse file of 1024 columns and 256 16-bit bands, in a JVM with a small heap. */
final class StreamedCube {
  private static final int WIDTH = 1024;
  private static final int BANDS = 256;

  private StreamedCube() {}

  /** The cube is dark but for a square in its last band and rows, at the very end of the file. */
  static void classify(Path folder, int lines, String interleave, String heap, String device)
      throws IOException {
    try (RandomAccessFile raw = new RandomAccessFile(folder.resolve("big.raw").toFile(), "rw")) {
      long samples = (long) WIDTH * BANDS * lines;
      raw.setLength(2 * samples);
      long rowStride = interleave.equals("bsq") ? WIDTH : WIDTH * BANDS;
      long pixelStride = interleave.equals("bip") ? BANDS : 1;
      for (int i = 0; i < 4; i++) {
        raw.seek(2 * (samples - 1 - i / 2 * rowStride - i % 2 * pixelStride));
        raw.write(9);
      }
    }
    Path header = folder.resolve("big.hdr");
    Files.write(
        header,
        Arrays.asList(
            "ENVI",
            "samples = " + WIDTH,
            "lines = " + lines,
            "bands = " + BANDS,
            "data type = 12",
            "byte order = 0",
            "interleave = " + interleave));
    String zeros = String.join("", Collections.nCopies(BANDS - 1, "0,"));
    String json =
        ("{'classes': [1, 2], 'pca_mean': [" + zeros + "1], 'pca_components': [[" + zeros + "1]],")
            + " 'svm_coef': [[1]], 'svm_intercept': [0]}";
    Path model = Files.write(folder.resolve("big.json"), Arrays.asList(json.replace('\'', '"')));
    Path output = folder.resolve("classes.hdr");
    Session.process(
            Arrays.asList(heap),
            "classify",
            "input=" + header,
            "model=" + model,
            "majority=3",
            "output=" + output,
            "confidence=" + folder.resolve("confidence.hdr"),
            "device=" + device)
        .succeeded();
    byte[] map = Blocks.readAll(Pixels.of(ImageFiles.open(output)), PixelType.UINT8).bytes();
    // The square's inner corner is outvoted.
    int last = WIDTH * lines - 1;
    assertArrayEquals(
        new int[] {last - WIDTH, last - 1, last},
        IntStream.rangeClosed(0, last).filter(i -> map[i] != 1).toArray());
    assertEquals(2, map[last]);
  }
}
