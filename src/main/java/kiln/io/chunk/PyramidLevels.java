package kiln.io.chunk;

import java.util.ArrayList;
import java.util.List;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.Box;
import kiln.core.Conversions;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Tiler;

/**
 * The smaller copies of an image that viewers show when they zoom out. Each level has half the
 * width and height of the one before, rounded up. A pixel is the mean of the four that it covers,
 * or for labels the first of them.
 */
@Internal
public final class PyramidLevels {
  private final boolean labels;
  private final double noData;

  public PyramidLevels(boolean labels, double noData) {
    this.labels = labels;
    this.noData = noData;
  }

  /** The image's shape, and then smaller ones until neither width nor height exceeds a side. */
  public static List<Shape> levels(Shape image, long side) {
    List<Shape> levels = new ArrayList<>();
    Shape level = image;
    levels.add(level);
    while (Math.max(level.size(Shape.X), level.size(Shape.Y)) > side) {
      level = halved(Box.of(level)).shape();
      levels.add(level);
    }
    return levels;
  }

  /** Writes the part of a chunk that lies inside its image to the next level. */
  public void writeHalved(Box whole, Box inside, Block chunk, BlockSink level) {
    Box target = halved(inside);
    Block half = Block.allocate(chunk.type(), (int) target.count());
    int width = (int) inside.size(Shape.X);
    int halfWidth = (int) target.size(Shape.X);
    int height = (int) inside.size(Shape.Y);
    int step = (int) whole.size(Shape.X);
    Shape stored = whole.shape();
    Tiler planes = Tiler.grid(inside.shape(), width, height);
    int done = 0;
    for (long plane = 0; plane < planes.count(); plane++) {
      int start = (int) planes.core(plane).start(stored);
      for (int y = 0; y < height; y += 2, done += halfWidth) {
        Block upper = chunk.slice(start + y * step, width);
        Block lower = y + 1 < height ? chunk.slice(start + (y + 1) * step, width) : upper;
        halveRows(upper, lower, half.slice(done, halfWidth));
      }
    }
    level.write(target, half);
  }

  private void halveRows(Block upper, Block lower, Block half) {
    if (labels) {
      Conversions.gather(upper, 2, half);
      return;
    }
    int pairs = upper.length() / 2;
    int done = 0;
    if (Double.isNaN(noData) && half.type() == PixelType.UINT8) {
      done = halveBytes(upper.bytes(), upper.offset(), lower.offset(), half, pairs);
    } else if (Double.isNaN(noData) && half.type() == PixelType.UINT16) {
      done = halveShorts(upper.shorts(), upper.offset(), lower.offset(), half, pairs);
    }
    // A float file's mark is compared as it was stored.
    double mark = half.type() == PixelType.FLOAT32 ? (float) noData : noData;
    for (int x = done; x < half.length(); x++) {
      int right = Math.min(2 * x + 1, upper.length() - 1);
      double quarters = 0;
      int count = 0;
      for (int corner = 0; corner < 4; corner++) {
        double value = (corner < 2 ? upper : lower).get(corner % 2 == 0 ? 2 * x : right);
        if (value != mark && !Double.isNaN(value)) {
          quarters += value / 4;
          count++;
        }
      }
      double mean = count == 0 ? upper.get(2 * x) : quarters / count * 4;
      half.set(x, half.type().isInteger() ? Math.floor(mean + 0.5) : mean);
    }
  }

  private static int halveBytes(byte[] in, int upper, int lower, Block half, int pairs) {
    byte[] out = half.bytes();
    int at = half.offset();
    for (int x = 0; x < pairs; x++) {
      int top = (in[upper + 2 * x] & 0xff) + (in[upper + 2 * x + 1] & 0xff);
      int bottom = (in[lower + 2 * x] & 0xff) + (in[lower + 2 * x + 1] & 0xff);
      out[at + x] = (byte) ((top + bottom + 2) >> 2);
    }
    return pairs;
  }

  private static int halveShorts(short[] in, int upper, int lower, Block half, int pairs) {
    short[] out = half.shorts();
    int at = half.offset();
    for (int x = 0; x < pairs; x++) {
      int top = (in[upper + 2 * x] & 0xffff) + (in[upper + 2 * x + 1] & 0xffff);
      int bottom = (in[lower + 2 * x] & 0xffff) + (in[lower + 2 * x + 1] & 0xffff);
      out[at + x] = (short) ((top + bottom + 2) >> 2);
    }
    return pairs;
  }

  private static Box halved(Box box) {
    return box.with(Shape.X, box.min(Shape.X) / 2, (box.size(Shape.X) + 1) / 2)
        .with(Shape.Y, box.min(Shape.Y) / 2, (box.size(Shape.Y) + 1) / 2);
  }
}
