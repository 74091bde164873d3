package kiln.io.chunk;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import kiln.core.Block;
import kiln.core.Box;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Tiler;

/** An image's division into chunks, and the copying of boxes between them. */
final class ChunkGrid {
  private final Shape image;
  private final long[] sizes;
  private final PixelType type;
  private final Tiler tiles;
  private final int length;

  ChunkGrid(Shape image, Shape chunk, PixelType type) {
    sizes = new long[Math.max(image.rank(), chunk.rank())];
    Arrays.setAll(sizes, chunk::size);
    this.image = image;
    this.type = type;
    tiles = Tiler.grid(image, sizes);
    length = Math.toIntExact(chunk.count());
  }

  Shape image() {
    return image;
  }

  PixelType type() {
    return type;
  }

  /** The sizes of a chunk, as far as it can lie in the image. */
  Shape chunkInImage() {
    return tiles.core(0).shape();
  }

  /** The size of a decoded chunk. */
  long bytes() {
    return (long) length * type.bytes();
  }

  Block allocate() {
    return Block.allocate(type, length);
  }

  /** The part of a chunk that lies in the image. */
  Box inside(long index) {
    return tiles.core(index);
  }

  /** All that a chunk's block covers. */
  Box whole(long index) {
    long[] min = new long[sizes.length];
    Arrays.setAll(min, inside(index)::min);
    return Box.of(min, sizes);
  }

  /** The numbers of the chunks that a box touches, in ascending order. */
  List<Long> touching(Box box) {
    List<Long> indices = new ArrayList<>();
    if (!box.isEmpty()) {
      collect(box, sizes.length - 1, 0, indices);
    }
    return indices;
  }

  /** Copies the positions that two boxes share from the first one's block to the second one's. */
  static void copy(Box source, Block from, Box target, Block to) {
    Box part = source.intersect(target);
    if (!part.isEmpty()) {
      Shape fromShape = source.shape();
      Shape toShape = target.shape();
      long[] fromSteps = new long[part.rank()];
      long[] toSteps = new long[part.rank()];
      Arrays.setAll(fromSteps, fromShape::stride);
      Arrays.setAll(toSteps, toShape::stride);
      new Strided(part.shape(), fromSteps, toSteps)
          .copy(
              from,
              (int) part.relativeTo(source).start(fromShape),
              to,
              (int) part.relativeTo(target).start(toShape));
    }
  }

  /** Does something for each item, with the help of any idle cores. */
  static <T> void inParallel(List<T> items, Consumer<T> action) {
    if (items.size() > 1) {
      Job.unwatched().forEach(items.size(), i -> action.accept(items.get((int) i)));
    } else {
      items.forEach(action);
    }
  }

  private void collect(Box box, int axis, long outer, List<Long> indices) {
    if (axis < 0) {
      indices.add(outer);
      return;
    }
    for (long i = box.min(axis) / sizes[axis]; i * sizes[axis] < box.end(axis); i++) {
      collect(box, axis - 1, outer * tiles.count(axis) + i, indices);
    }
  }
}
