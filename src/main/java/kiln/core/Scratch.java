package kiln.core;

/**
 * One thread's window on an image: the image's own storage where that is an array, else a reused
 * copy. A block that it returns is valid until its next call.
 */
@Internal
public final class Scratch {
  /** A thread keeps no larger block between the calls that borrow it. */
  private static final int MOST_KEPT_BYTES = 1 << 20;

  private static final ThreadLocal<Scratch> IDLE = new ThreadLocal<>();

  private Block spare;
  private Scratch nextIdle;

  /**
   * One that this thread has used before, for code that has no place to keep its own. A new one for
   * every call would pass the whole image through the heap.
   */
  public static Scratch borrow() {
    Scratch idle = IDLE.get();
    if (idle == null) {
      return new Scratch();
    }
    IDLE.set(idle.nextIdle);
    return idle;
  }

  /** Ends a {@link #borrow}. It need not be called after a failure. */
  public void giveBack() {
    if (spare != null && (long) spare.length() * spare.type().bytes() > MOST_KEPT_BYTES) {
      spare = null;
    }
    nextIdle = IDLE.get();
    IDLE.set(this);
  }

  /** A range of samples, which the caller must not change. */
  public Block read(BlockSource source, long start, int count) {
    Block block = source.peek(start, count);
    if (block == null) {
      block = spare(source.type(), count);
      source.read(start, block);
    }
    return block;
  }

  /** The samples of a box, which the caller must not change. */
  public Block read(BlockSource source, Box box) {
    int count = Math.toIntExact(box.count());
    boolean unbroken = box.runLength(source.shape()) == count;
    Block block = unbroken ? source.peek(box.start(source.shape()), count) : null;
    if (block == null) {
      block = spare(source.type(), count);
      source.read(box, block);
    }
    return block;
  }

  /** A block to fill completely and then hand to {@link #commit}. */
  public Block target(BlockSink sink, long start, int count) {
    Block block = sink.peek(start, count);
    return block != null ? block : spare(sink.type(), count);
  }

  /** Stores a block from {@link #target}, unless it is the sink's own storage. */
  public void commit(BlockSink sink, long start, Block block) {
    if (spare != null && block.array() == spare.array()) {
      sink.write(start, block);
    }
  }

  /** The reused block, with any contents. */
  public Block spare(PixelType type, int count) {
    if (spare == null || spare.type() != type || spare.length() < count) {
      spare = Block.allocate(type, count);
    }
    return spare.slice(0, count);
  }
}
