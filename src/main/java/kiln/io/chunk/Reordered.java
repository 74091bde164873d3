package kiln.io.chunk;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.Shape;

/**
 * Reads an array whose axes are stored in another order than the image's, as in Fortran order. The
 * neighbours in a row may then lie far apart, so it transposes whole boxes and keeps them.
 */
@Internal
public final class Reordered {
  private static final int SAMPLES = 1 << 18;

  private Reordered() {}

  /**
   * The image in an array.
   *
   * @param file the name for messages
   * @param axes the image's axis for each of the array's. Every axis of the image is among them.
   */
  public static ChunkSource of(Path file, BlockSource stored, Shape image, int[] axes) {
    ChunkGrid grid = new ChunkGrid(image, chunkOf(image, axes), stored.type());
    ChunkReader reader =
        (index, into) -> {
          Box inside = grid.inside(index);
          Box box =
              Box.of(
                  Arrays.stream(axes).mapToLong(inside::min).toArray(),
                  Arrays.stream(axes).mapToLong(inside::size).toArray());
          Block samples = Block.allocate(stored.type(), (int) box.count());
          stored.read(box, samples);
          long[] from = new long[axes.length];
          long[] to = new long[axes.length];
          for (int d = 0; d < axes.length; d++) {
            from[axes[d]] = box.shape().stride(d);
            to[d] = grid.whole(index).shape().stride(d);
          }
          new Strided(inside.shape(), from, to).copy(samples, 0, into, 0);
        };
    return new ChunkSource(file, grid, reader, ChunkCache.SHARED);
  }

  /** Doubles the fastest axis that can grow, in turn of the array and of the image. */
  private static Shape chunkOf(Shape image, int[] axes) {
    long[] sizes = new long[axes.length];
    Arrays.fill(sizes, 1);
    for (int turn = 0; Shape.of(sizes).count() < Math.min(SAMPLES, image.count()); turn++) {
      IntStream order = turn % 2 == 0 ? Arrays.stream(axes) : IntStream.range(0, axes.length);
      int axis = order.filter(d -> sizes[d] < image.size(d)).findFirst().getAsInt();
      sizes[axis] = Math.min(2 * sizes[axis], image.size(axis));
    }
    return Shape.of(sizes);
  }
}
