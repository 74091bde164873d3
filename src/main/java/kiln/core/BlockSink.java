package kiln.core;

/**
 * An image to write. Ranges and boxes may come in any order, and disjoint ones from several threads
 * at once. The writer covers every sample: a sink need not start as zeros.
 */
@Internal
public interface BlockSink extends Samples {
  /** Stores a block of this image's type as the samples from {@code start} on. */
  void write(long start, Block from);

  /** Stores a block of this image's type as the samples of a box. */
  default void write(Box box, Block from) {
    box.forEachRun(shape(), from, this::write);
  }

  /** Allocates now what the first writes would, so that it can overlap with other work. */
  default void prepare() {}

  /** Whether it is a plain file, which one thread at a time writes. */
  default boolean isSerial() {
    return false;
  }

  /** Makes the sink for a result whose shape or type only the operation knows. */
  @FunctionalInterface
  interface Factory {
    BlockSink create(Shape shape, PixelType type);
  }
}
