package kiln.io.chunk;

import java.io.File;
import java.util.BitSet;
import kiln.core.Block;
import kiln.core.Box;
import kiln.core.Shape;
import kiln.io.disk.RawFile;
import kiln.io.disk.Spill;

/**
 * Decoded chunks that are still needed, but for which the heap has no room. Each has a slot in a
 * temporary file, where any box of it can be read or written.
 */
final class Shelf implements AutoCloseable {
  private final ChunkGrid grid;
  private final Shape chunk;
  private final BitSet taken = new BitSet();
  private Spill file;

  Shelf(ChunkGrid grid) {
    this.grid = grid;
    chunk = grid.whole(0).shape();
  }

  /** Whether one more chunk would leave most of the disk's free space alone. */
  synchronized boolean hasRoom() {
    long free = new File(System.getProperty("java.io.tmpdir")).getUsableSpace();
    return (taken.nextClearBit(0) + 1L) * grid.bytes() < free / 2;
  }

  /** Puts a chunk on the shelf, and returns its slot. */
  int put(Block samples) {
    int slot;
    synchronized (this) {
      slot = taken.nextClearBit(0);
      taken.set(slot);
    }
    samples().write(slot * chunk.count(), samples);
    return slot;
  }

  synchronized void free(int slot) {
    taken.clear(slot);
  }

  /** Copies what the chunk in a slot has of a box to the box's block. */
  void read(int slot, Box whole, Box box, Block into) {
    Box part = whole.intersect(box);
    Block samples = Block.allocate(grid.type(), (int) part.count());
    samples().read(place(slot, whole, part), samples);
    ChunkGrid.copy(part, samples, box, into);
  }

  /** The reverse of {@link #read}. */
  void write(int slot, Box whole, Box box, Block from) {
    Box part = whole.intersect(box);
    Block samples = Block.allocate(grid.type(), (int) part.count());
    ChunkGrid.copy(box, from, part, samples);
    samples().write(place(slot, whole, part), samples);
  }

  /** Deletes the file. The shelf can be used again. */
  @Override
  public synchronized void close() {
    if (file != null) {
      file.close();
    }
    file = null;
    taken.clear();
  }

  private Box place(int slot, Box whole, Box part) {
    return part.relativeTo(whole).with(chunk.rank(), slot, 1);
  }

  private synchronized RawFile samples() {
    if (file == null) {
      // The file grows only as far as slots are used.
      file = Spill.temporary(chunk.with(chunk.rank(), 1 << 26), grid.type());
    }
    return file.samples();
  }
}
