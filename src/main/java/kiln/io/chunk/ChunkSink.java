package kiln.io.chunk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.BoxSink;
import kiln.core.BoxSource;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.io.disk.FileErrors;

/**
 * Gathers ranges and boxes into chunks, and stores each chunk as soon as it has all its samples.
 * Chunks that are still incomplete wait in the heap up to a bound, and beyond it on a {@link
 * Shelf}. A sample may be written again: its chunk is then read back and stored anew.
 */
@Internal
public final class ChunkSink extends OnGrid implements BoxSink, AutoCloseable {
  private final Path file;
  private final ChunkStore store;
  private final AtomicLong room;
  private final Shelf shelf;
  private final Map<Long, Chunk> incomplete = new ConcurrentHashMap<>();
  private final BitSet stored = new BitSet();
  private volatile ChunkSource readBack;
  private ChunkSink half;
  private PyramidLevels pyramid;

  /**
   * A sink over a store of at most 2^31 chunks.
   *
   * @param file the name for messages
   */
  public ChunkSink(Path file, Shape image, Shape chunk, PixelType type, ChunkStore store) {
    this(file, new ChunkGrid(image, chunk, type), store, Runtime.getRuntime().maxMemory() / 10);
  }

  ChunkSink(Path file, ChunkGrid grid, ChunkStore store, long heapBytes) {
    super(grid);
    this.file = file;
    this.store = store;
    room = new AtomicLong(heapBytes);
    shelf = new Shelf(grid);
  }

  /**
   * From now on, also writes each chunk at half its width and height to the next of a pyramid's
   * {@linkplain PyramidLevels#levels levels}. Those two sizes must be even, or span the image.
   *
   * @param labels whether to take the nearest pixel instead of the mean
   * @param noData a value that stays out of means, or NaN
   */
  public void feed(ChunkSink level, boolean labels, double noData) {
    half = level;
    pyramid = new PyramidLevels(labels, noData);
    level.room.set(room.get() / 2);
  }

  @Override
  public void write(Box box, Block from) {
    box.requireFits(shape(), from);
    List<Runnable> completions = new ArrayList<>();
    for (long index : grid.touching(box)) {
      Box inside = grid.inside(index);
      if (inside.intersect(box).count() == inside.count()) {
        completions.add(() -> add(index, box, from).save());
      } else {
        Chunk chunk = add(index, box, from);
        if (chunk.missing <= 0) {
          completions.add(chunk::save);
        }
      }
    }
    ChunkGrid.inParallel(completions, Runnable::run);
    forgetReads();
  }

  /** What has been written so far, with zeros elsewhere. */
  public BlockSource written() {
    return new Written(grid);
  }

  /** Stores the chunks that are still incomplete, here and in the smaller levels. */
  public void finish() {
    ChunkGrid.inParallel(new ArrayList<>(incomplete.values()), Chunk::save);
    if (half != null) {
      half.finish();
    }
  }

  /** Gives up whatever was not stored, here and in the smaller levels. */
  @Override
  public void close() {
    incomplete.clear();
    forgetReads();
    shelf.close();
    if (half != null) {
      half.close();
    }
  }

  private Chunk add(long index, Box box, Block from) {
    while (true) {
      Chunk chunk = incomplete.computeIfAbsent(index, Chunk::new);
      if (chunk.add(box, from)) {
        return chunk;
      }
    }
  }

  private void forgetReads() {
    ChunkSource stale = readBack;
    if (stale != null) {
      readBack = null;
      stale.close();
    }
  }

  private void readChunk(long index, Block into) throws IOException {
    Chunk chunk;
    do {
      // An entry keeps other threads from storing the chunk while it is read.
      chunk = incomplete.computeIfAbsent(index, Chunk::new);
    } while (!chunk.read(into));
  }

  private void readStored(long index, Block into) throws IOException {
    synchronized (stored) {
      if (!stored.get((int) index)) {
        return;
      }
    }
    store.read(index, into);
  }

  /** A chunk from its first write until it is stored. After that, a new one takes its place. */
  private final class Chunk {
    private final long index;
    private final Box whole;
    private volatile long missing;
    private Block samples;
    private int slot = -1;
    private boolean ended;

    Chunk(long index) {
      this.index = index;
      whole = grid.whole(index);
      missing = grid.inside(index).count();
    }

    /** Takes this chunk's part of a box, unless it has ended. */
    synchronized boolean add(Box box, Block from) {
      if (ended) {
        return false;
      }
      long count = whole.intersect(box).count();
      if (isEmpty()) {
        begin(count < missing);
      }
      if (samples != null) {
        ChunkGrid.copy(box, from, whole, samples);
      } else {
        shelf.write(slot, whole, box, from);
      }
      missing -= count;
      return true;
    }

    /** Fills a block of zeros with the chunk as it now is, unless it has ended. */
    synchronized boolean read(Block into) throws IOException {
      if (ended) {
        return false;
      }
      if (isEmpty()) {
        readStored(index, into);
        end();
      } else if (samples != null) {
        samples.copyTo(into);
      } else {
        shelf.read(slot, whole, whole, into);
      }
      return true;
    }

    synchronized void save() {
      if (ended || isEmpty()) {
        return;
      }
      Block all = samples;
      if (all == null) {
        all = grid.allocate();
        shelf.read(slot, whole, whole, all);
      }
      try {
        store.write(index, all);
      } catch (IOException e) {
        throw FileErrors.writing(file, e);
      }
      synchronized (stored) {
        stored.set(Math.toIntExact(index));
      }
      if (half != null) {
        pyramid.writeHalved(whole, grid.inside(index), all, half);
      }
      end();
    }

    private boolean isEmpty() {
      return samples == null && slot < 0;
    }

    private void begin(boolean inParts) {
      Block first = grid.allocate();
      try {
        if (inParts) {
          readStored(index, first);
        }
      } catch (IOException e) {
        throw FileErrors.writing(file, e);
      }
      if (inParts && room.get() < grid.bytes()) {
        slot = shelf.put(first);
      } else {
        room.addAndGet(-grid.bytes());
        samples = first;
      }
    }

    private void end() {
      ended = true;
      if (samples != null) {
        room.addAndGet(grid.bytes());
      } else if (slot >= 0) {
        shelf.free(slot);
      }
      samples = null;
      incomplete.remove(index, this);
    }
  }

  /** Reads through a cache that any write empties. */
  private final class Written extends OnGrid implements BoxSource {
    Written(ChunkGrid grid) {
      super(grid);
    }

    @Override
    public void read(Box box, Block into) {
      ChunkSource source;
      synchronized (ChunkSink.this) {
        source = readBack;
        if (source == null) {
          source = new ChunkSource(file, grid, ChunkSink.this::readChunk, ChunkCache.SHARED);
          readBack = source;
        }
      }
      source.read(box, into);
    }
  }
}
