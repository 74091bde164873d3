package kiln.label.connect;

import java.nio.IntBuffer;
import java.util.Optional;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.device.Buffer;
import kiln.device.Scope;
import kiln.label.LabelOptions;
import kiln.label.grid.Grid;
import kiln.label.grid.Slab;

/**
 * Labels host images on a device. The host applies the threshold and sends one bit for each pixel.
 * Only labelling by value sends the pixels themselves.
 */
final class DeviceLabelEngine implements LabelEngine {
  /** The most runs that a slab can have. Each takes two places in a list with 31-bit indices. */
  private static final int MAX_RUNS = 1 << 29;

  /** The number of mask words that are packed from one read of the image. */
  private static final int BATCH = 1 << 12;

  private final Scope scope;

  DeviceLabelEngine(Scope scope) {
    this.scope = scope;
  }

  @Override
  public Optional<Scope> scope() {
    return Optional.of(scope);
  }

  @Override
  public long mostRows(Grid grid, PixelType type, LabelOptions options) {
    // A word takes 20 bytes for its masks and ranks. Each of its runs takes 4 for its parent, and 8
    // for its tally or its entry in the list of runs. Labelling by value also keeps the pixels.
    int runs = ForestKernels.runsPerWord(options);
    int bytes = 20 + 12 * runs + (options.byValue() ? Integer.SIZE * type.bytes() : 0);
    long onDevice =
        Math.min(
            scope.job().budget().available() / bytes, scope.traits().maxBufferBytes() / (8 * runs));
    return Math.min(MAX_RUNS / runs, onDevice) / grid.wordsPerRow();
  }

  @Override
  public Forest label(BlockSource image, Slab slab, LabelOptions options) {
    DeviceForest forest =
        new DeviceForest(scope, slab, options, options.byValue() ? image.type() : PixelType.UINT8);
    try {
      if (options.byValue()) {
        Buffer pixels = forest.scope().allocate(slab.grid.pixels() * image.type().bytes());
        scope.transfers().upload(image, slab.start(0), slab.grid.pixels(), pixels, 0);
        forest.build(pixels);
      } else {
        int words = slab.rows() * slab.grid.wordsPerRow();
        Buffer mask = forest.scope().allocate((long) words * Integer.BYTES);
        uploadMask(image, slab, new Foreground(options, image.type()), mask);
        forest.buildFromMask(mask);
      }
      return forest;
    } catch (RuntimeException | Error e) {
      forest.close();
      throw e;
    }
  }

  private void uploadMask(BlockSource image, Slab slab, Foreground foreground, Buffer mask) {
    scope
        .transfers()
        .upload(
            mask,
            0,
            mask.bytes(),
            (offset, bytes, scratch) -> {
              IntBuffer out = bytes.asIntBuffer();
              int[] words = new int[Math.min(BATCH, out.remaining())];
              while (out.hasRemaining()) {
                int first = (int) (offset / Integer.BYTES) + out.position();
                int count = Math.min(BATCH, out.remaining());
                pack(image, slab, foreground, first, count, words, scratch);
                out.put(words, 0, count);
              }
            });
  }

  /**
   * Thresholds the pixels of {@code count} words of a slab's mask, from the word {@code first} on.
   */
  private static void pack(
      BlockSource image,
      Slab slab,
      Foreground foreground,
      int first,
      int count,
      int[] words,
      Scratch scratch) {
    int perRow = slab.grid.wordsPerRow();
    long start = slab.grid.pixelOf(first);
    int length = (int) (slab.grid.pixelOf(first + count) - start);
    Block pixels = scratch.read(image, slab.start(0) + start, length);
    for (int word = first, done = 0; done < length; ) {
      int size = Math.min(length - done, slab.grid.width - word % perRow * Integer.SIZE);
      foreground.pack(pixels.slice(done, size), words, word - first);
      word += perRow - word % perRow;
      done += size;
    }
  }
}
