package kiln.io.chunk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import kiln.core.Block;
import kiln.core.Box;
import kiln.core.BoxSource;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.io.disk.FileErrors;

/**
 * An image that is decoded a chunk at a time, on all cores. A chunk is decoded once for all threads
 * that want it, and then kept in the {@link ChunkCache}.
 *
 * <p>A reader that goes plane by plane through deep chunks may need more of them at once than the
 * cache holds. So a chunk that was dropped half read and is wanted again goes to a {@link Shelf},
 * and stays there until as many samples have been read from it as it has.
 */
@Internal
public final class ChunkSource extends OnGrid implements BoxSource, AutoCloseable {
  /** Decoding holds a chunk about this many times: packed, expanded and as samples. */
  private static final int COPIES = 3;

  private static final long MOST_BYTES =
      Math.min(Runtime.getRuntime().maxMemory() / 2 / COPIES, 1 << 30);

  /** The KiB that all decoding may take at once. */
  private static final Semaphore ROOM = new Semaphore(kibibytes(MOST_BYTES));

  private final Path file;
  private final ChunkReader reader;
  private final ChunkCache cache;
  private volatile Chunks chunks;

  /**
   * A source over the chunks that a reader decodes.
   *
   * @param file the name for messages
   * @throws KilnException if one chunk is too large for the heap
   */
  public ChunkSource(Path file, Shape image, Shape chunk, PixelType type, ChunkReader reader) {
    this(file, new ChunkGrid(image, checked(file, chunk, type), type), reader, ChunkCache.SHARED);
  }

  ChunkSource(Path file, ChunkGrid grid, ChunkReader reader, ChunkCache cache) {
    super(grid);
    this.file = file;
    this.reader = reader;
    this.cache = cache;
    chunks = new Chunks();
  }

  @Override
  public void read(Box box, Block into) {
    box.requireFits(shape(), into);
    Chunks open = chunks;
    List<Chunk> absent = new ArrayList<>();
    for (long index : grid.touching(box)) {
      Chunk chunk = open.get(index);
      if (!chunk.copyFromHeap(box, into)) {
        absent.add(chunk);
      }
    }
    try {
      fetch(absent, box, into);
    } catch (CancellationException e) {
      // An interrupt closes the shelf's file for good, and the image may be read again later.
      close();
      throw e;
    }
  }

  private static void fetch(List<Chunk> absent, Box box, Block into) {
    // Threads that want the same chunks each take another, and only then wait for the rest.
    List<Chunk> busy = Collections.synchronizedList(new ArrayList<>());
    ChunkGrid.inParallel(
        absent,
        chunk -> {
          if (chunk.lock.tryLock()) {
            chunk.copyAndUnlock(box, into);
          } else {
            busy.add(chunk);
          }
        });
    for (Chunk chunk : busy) {
      chunk.lock.lock();
      chunk.copyAndUnlock(box, into);
    }
  }

  /** Forgets the decoded chunks. The image can still be read. */
  @Override
  public void close() {
    Chunks old = chunks;
    chunks = new Chunks();
    cache.dropAll(item -> ((Chunk) item).owner == old);
    for (Chunk chunk : old.known.values()) {
      chunk.lock.lock();
      chunk.slot = -1;
      chunk.lock.unlock();
    }
    old.shelf.close();
  }

  private Block decode(long index) {
    int room = kibibytes(grid.bytes());
    ROOM.acquireUninterruptibly(room);
    try {
      Block samples = grid.allocate();
      reader.read(index, samples);
      return samples;
    } catch (IOException e) {
      throw FileErrors.reading(file, e);
    } finally {
      ROOM.release(room);
    }
  }

  private static Shape checked(Path file, Shape chunk, PixelType type) {
    long bytes = chunk.count() * type.bytes();
    if (bytes > MOST_BYTES) {
      throw new KilnException(
          ("Cannot read " + file + ": it is stored in pieces of " + chunk + " pixels (")
              + ((bytes >> 20) + " MiB), and with its present memory Java can unpack only ")
              + ((MOST_BYTES >> 20) + " MiB at once."));
    }
    return chunk;
  }

  private static int kibibytes(long bytes) {
    return (int) (bytes >> 10);
  }

  /** The chunks that are in the cache or half read, from one closing to the next. */
  private final class Chunks {
    final Map<Long, Chunk> known = new ConcurrentHashMap<>();
    final Shelf shelf = new Shelf(grid);

    Chunk get(long index) {
      Chunk chunk = known.get(index);
      return chunk != null ? chunk : known.computeIfAbsent(index, key -> new Chunk(this, key));
    }
  }

  private final class Chunk implements ChunkCache.Item {
    final Chunks owner;
    final long index;
    final Box whole;
    final AtomicLong unread;
    final ReentrantLock lock = new ReentrantLock();
    volatile Block samples;
    volatile boolean used;

    // The lock guards these two.
    boolean decodedBefore;
    int slot = -1;

    Chunk(Chunks owner, long index) {
      this.owner = owner;
      this.index = index;
      whole = grid.whole(index);
      unread = new AtomicLong(grid.inside(index).count());
    }

    boolean copyFromHeap(Box box, Block into) {
      Block held = samples;
      if (held != null) {
        used = unread.addAndGet(-whole.intersect(box).count()) > 0;
        ChunkGrid.copy(whole, held, box, into);
      }
      return held != null;
    }

    void copyAndUnlock(Box box, Block into) {
      try {
        if (!copyFromHeap(box, into)) {
          boolean wantedAgain = unread.addAndGet(-whole.intersect(box).count()) > 0;
          if (slot >= 0) {
            copyFromShelf(box, into, wantedAgain);
          } else {
            Block decoded = decode(index);
            ChunkGrid.copy(whole, decoded, box, into);
            keep(decoded, wantedAgain);
          }
        }
      } finally {
        lock.unlock();
      }
    }

    private void copyFromShelf(Box box, Block into, boolean wantedAgain) {
      owner.shelf.read(slot, whole, box, into);
      if (!wantedAgain) {
        owner.shelf.free(slot);
        slot = -1;
        owner.known.remove(index, this);
      }
    }

    private void keep(Block decoded, boolean wantedAgain) {
      if (decodedBefore && wantedAgain && owner == chunks && owner.shelf.hasRoom()) {
        slot = owner.shelf.put(decoded);
      } else {
        decodedBefore = true;
        samples = decoded;
        cache.add(this);
      }
    }

    @Override
    public long bytes() {
      return grid.bytes();
    }

    @Override
    public boolean takeUse() {
      boolean was = used;
      used = false;
      return was;
    }

    @Override
    public void drop() {
      samples = null;
      if (unread.get() <= 0) {
        owner.known.remove(index, this);
      }
    }
  }
}
