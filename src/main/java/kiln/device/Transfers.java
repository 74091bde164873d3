package kiln.device;

import java.nio.ByteBuffer;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Scratch;
import kiln.core.Shape;

/**
 * A scope's copies between host and device, on all cores and through pinned memory. A copy follows
 * the scope's earlier launches, and is complete when it returns.
 */
@Internal
public final class Transfers {
  /** The samples taken from a source or given to a sink at once. */
  private static final int RUN = 1 << 17;

  private final Device device;
  private final Queue queue;
  private final Job job;
  private final int threads;

  Transfers(Device device, Queue queue, Job job, int threads) {
    this.device = device;
    this.queue = queue;
    this.job = job;
    this.threads = threads;
  }

  /** Copies {@code count} samples of a source to a buffer, from its sample {@code at} on. */
  public void upload(BlockSource source, long start, long count, Buffer to, long at) {
    int size = source.type().bytes();
    upload(
        to,
        at * size,
        count * size,
        (offset, bytes, scratch) -> {
          for (long next = start + offset / size; bytes.hasRemaining(); next += RUN) {
            scratch.read(source, next, Math.min(RUN, bytes.remaining() / size)).putInto(bytes);
          }
        });
  }

  /** Copies {@code count} samples of a buffer, from its sample {@code at} on, to a sink. */
  public void download(Buffer from, long at, BlockSink sink, long start, long count) {
    int size = sink.type().bytes();
    download(
        from,
        at * size,
        count * size,
        (offset, bytes, scratch) -> {
          for (long next = start + offset / size; bytes.hasRemaining(); next += RUN) {
            Block block = scratch.target(sink, next, Math.min(RUN, bytes.remaining() / size));
            block.getFrom(bytes);
            scratch.commit(sink, next, block);
          }
        });
  }

  /** Copies a block to a buffer, from its sample {@code at} on. */
  public void upload(Block block, Buffer to, long at) {
    if (block.length() > 0) {
      upload(planesOf(block), block.offset(), block.length(), to, at);
    }
  }

  /** Reads {@code count} samples of a buffer, from its sample {@code at} on, into a new block. */
  public Block download(Buffer from, long at, PixelType type, int count) {
    Block block = Block.allocate(type, count);
    if (count > 0) {
      download(from, at, planesOf(block), 0, count);
    }
    return block;
  }

  /** Fills a range of bytes with what a function packs straight into pinned memory. */
  public void upload(Buffer to, long offset, long length, Chunks pack) {
    to.checkRange(offset, length);
    if (length > 0) {
      try (Ring ring = new Ring(device, queue, job, threads, length)) {
        ring.upload(
            pack, (host, at, bytes) -> queue.write(to.memoryFor(queue), offset + at, bytes, host));
      }
    }
  }

  /** Hands a range of bytes to a function that unpacks it straight from pinned memory. */
  public void download(Buffer source, long offset, long length, Chunks unpack) {
    source.checkRange(offset, length);
    if (length > 0) {
      try (Ring ring = new Ring(device, queue, job, threads, length)) {
        ring.download(
            (host, at, bytes) -> queue.read(source.memoryFor(queue), offset + at, bytes, host),
            unpack);
      }
    }
  }

  private static Planes planesOf(Block block) {
    return Planes.wrap(Shape.of(block.offset() + block.length()), block.type(), block.array());
  }

  /** Packs or unpacks chunks, on several threads at once. */
  @FunctionalInterface
  public interface Chunks {
    /**
     * Handles one chunk.
     *
     * @param offset where the chunk begins, in bytes from the start of the copy: a multiple of 4096
     * @param bytes the chunk, from position 0 to its limit, in the device's byte order
     * @param scratch the calling thread's own
     */
    void visit(long offset, ByteBuffer bytes, Scratch scratch);
  }
}
