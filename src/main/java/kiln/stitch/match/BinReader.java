package kiln.stitch.match;

import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Conversions;
import kiln.core.Scratch;
import kiln.core.Shape;

/**
 * Reads boxes of x, y and z from tiles, as the sum of the first frame's channels. It reuses its
 * buffers, so one thread at a time may use it.
 */
final class BinReader {
  private static final int READ_PIXELS = 1 << 17;

  private final Scratch scratch = new Scratch();
  private float[] row = {};
  private float[] sums = {};

  /** Puts the pixels of a box in one slice at the start of an array. */
  void pixels(BlockSource tile, Box box, float[] into) {
    for (long channel = 0; channel < tile.shape().size(Shape.CHANNEL); channel++) {
      Block block = read(tile, box, channel);
      if (channel == 0) {
        Conversions.toFloats(block, into, 0);
      } else {
        add(block, into);
      }
    }
  }

  /** The sums of as many whole bins as fit a box. */
  Volume binned(BlockSource tile, Box box, int[] bin) {
    Volume volume = new Volume(box, bin);
    int width = volume.size[0] * bin[0];
    int step = Math.max(1, READ_PIXELS / width / bin[1]);
    for (int z = 0; z < volume.size[2] * bin[2]; z++) {
      for (long channel = 0; channel < tile.shape().size(Shape.CHANNEL); channel++) {
        for (int y = 0; y < volume.size[1]; y += step) {
          long[] min = {box.min(0), box.min(1) + (long) y * bin[1], box.min(2) + z};
          long[] size = {width, Math.min(step, volume.size[1] - y) * bin[1], 1};
          addRows(read(tile, Box.of(min, size), channel), volume, volume.index(0, y, z / bin[2]));
        }
      }
    }
    return volume;
  }

  private Block read(BlockSource tile, Box box, long channel) {
    long[] min = {box.min(0), box.min(1), channel, box.min(2)};
    return scratch.read(tile, Box.of(min, new long[] {box.size(0), box.size(1), 1, 1}));
  }

  /** Adds rows of pixels to their bins, from the bin with an index on. */
  private void addRows(Block rows, Volume volume, int index) {
    int[] bin = volume.bin;
    int width = volume.size[0] * bin[0];
    sums = sums.length < width ? new float[width] : sums;
    for (int start = 0, at = index; start < rows.length(); at += volume.size[0]) {
      Conversions.toFloats(rows.slice(start, width), sums, 0);
      start += width;
      for (int y = 1; y < bin[1]; y++, start += width) {
        add(rows.slice(start, width), sums);
      }
      for (int phase = 0; phase < bin[0]; phase++) {
        gather(sums, phase, bin[0], volume.values, at, volume.size[0]);
      }
    }
  }

  private void add(Block block, float[] into) {
    row = row.length < block.length() ? new float[block.length()] : row;
    float[] values = row;
    Conversions.toFloats(block, values, 0);
    for (int x = 0, count = block.length(); x < count; x++) {
      into[x] += values[x];
    }
  }

  private static void gather(float[] from, int first, int step, float[] into, int at, int count) {
    for (int x = 0; x < count; x++) {
      into[at + x] += from[x * step + first];
    }
  }
}
