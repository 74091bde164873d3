package kiln.device;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import kiln.core.Job;
import kiln.core.Scratch;
import kiln.core.threads.Spin;
import org.jocl.Pointer;

/**
 * One copy between host and device, through a ring of slabs in pinned memory. One core cannot fill
 * the link, and a driver is slow when many threads call it. So all threads pack or unpack small
 * chunks of a slab, while one at a time moves the slabs that are ready. The further the link falls
 * behind, the more slabs go in each call.
 *
 * <p>Threads take chunks in order, and only once they need not wait for them. So any number of
 * threads, one included, gets through, and one that loses its core while it waits holds nobody up.
 */
final class Ring implements AutoCloseable {
  /** Smaller calls lose time to the driver. */
  private static final int SLAB = 2 << 20;

  /** With a slab for each thread, the ring stays in the cache. Twice that is 25% slower. */
  private static final int MAX_SLOTS = 16;

  private static final int MIN_SLOTS = 4;
  private static final int MIN_CHUNK = 64 << 10;
  private static final int MAX_CHUNK = 256 << 10;
  private static final long NAP_NANOS = 50_000;

  private final Device device;
  private final Job job;
  private final int threads;
  private final long length;
  private final int chunkBytes;
  private final long chunks;
  private final int chunksPerSlab;
  private final int slabs;
  private final int slots;
  private final Pinned memory;

  /** For each slab, how many of its chunks are yet to be packed or unpacked. */
  private final AtomicIntegerArray unvisited;

  private final AtomicLong taken = new AtomicLong();
  private final AtomicBoolean linkBusy = new AtomicBoolean();

  /** The number of slabs that have crossed the link. */
  private volatile int moved;

  private volatile boolean failed;

  Ring(Device device, Queue queue, Job job, int threads, long length) {
    this.device = device;
    this.job = job;
    this.threads = threads;
    this.length = length;
    chunkBytes = powerOfTwo(length / threads, MIN_CHUNK, MAX_CHUNK);
    chunks = (length + chunkBytes - 1) / chunkBytes;
    chunksPerSlab = SLAB / chunkBytes;
    slabs = Math.toIntExact((length + SLAB - 1) / SLAB);
    unvisited = new AtomicIntegerArray(slabs);
    for (int slab = 0; slab < slabs; slab++) {
      unvisited.set(slab, (int) Math.min(chunksPerSlab, chunks - (long) slab * chunksPerSlab));
    }
    slots = powerOfTwo(Math.min(2L * slabs - 1, Math.max(MIN_SLOTS, threads)), 1, MAX_SLOTS);
    memory = device.takePinned(queue, slots * SLAB);
  }

  /** Packs every chunk, and sends each slab once it is full. */
  void upload(Transfers.Chunks pack, Link send) {
    IntPredicate packed = slab -> unvisited.get(slab) == 0;
    run(
        chunks,
        (task, scratch) -> {
          if (visit(take(slots), pack, scratch)) {
            pump(packed, send);
          }
        });
  }

  /** Fetches each slab once there is room for it, and unpacks every chunk. */
  void download(Link fetch, Transfers.Chunks unpack) {
    IntPredicate hasRoom = slab -> slab < slots || unvisited.get(slab - slots) == 0;
    // The first fetch may wait long for kernels, and the other threads need not wait with it.
    move(1, fetch);
    // Task 0 starts the link. It holds no chunk, which would keep a slab from being reused.
    int lead = slabs > 1 ? 1 : 0;
    run(
        lead + chunks,
        (task, scratch) -> {
          if (task < lead || visit(take(0), unpack, scratch)) {
            pump(hasRoom, fetch);
          }
        });
  }

  @Override
  public void close() {
    device.give(memory);
  }

  private void run(long tasks, Task task) {
    job.forEach(
        tasks,
        threads,
        () -> {
          Scratch scratch = new Scratch();
          return index -> {
            try {
              task.run(index, scratch);
            } catch (Abandoned e) {
              return;
            } catch (RuntimeException | Error e) {
              failed = true;
              throw e;
            }
          };
        });
  }

  /** Takes the next chunk, once it lies less than {@code ahead} slabs beyond those moved. */
  private long take(int ahead) {
    while (true) {
      long chunk = taken.get();
      if (chunk / chunksPerSlab >= moved + ahead) {
        await(() -> taken.get() / chunksPerSlab < moved + ahead);
      } else if (taken.compareAndSet(chunk, chunk + 1)) {
        return chunk;
      }
    }
  }

  /** Packs or unpacks a chunk, and says whether that completed its slab. */
  private boolean visit(long chunk, Transfers.Chunks action, Scratch scratch) {
    long offset = chunk * chunkBytes;
    int bytes = (int) Math.min(chunkBytes, length - offset);
    action.visit(offset, memory.window((int) (offset % memory.size()), bytes), scratch);
    return unvisited.decrementAndGet((int) (chunk / chunksPerSlab)) == 0;
  }

  /** Moves slabs for as long as the next is ready, unless another thread is at it. */
  private void pump(IntPredicate ready, Link link) {
    while (readySlabs(ready) > 0 && linkBusy.compareAndSet(false, true)) {
      move(readySlabs(ready), link);
      linkBusy.set(false);
    }
  }

  /** How many slabs the next call can take. Calls start small, so that unpacking starts early. */
  private int readySlabs(IntPredicate ready) {
    int first = moved;
    int most = Math.max(1, Math.min(first, slots / 4));
    int end = Math.min(slabs, first + Math.min(most, slots - first % slots));
    int slab = first;
    while (slab < end && ready.test(slab)) {
      slab++;
    }
    return slab - first;
  }

  private void move(int count, Link link) {
    if (count > 0) {
      long offset = (long) moved * SLAB;
      long bytes = Math.min((long) count * SLAB, length - offset);
      link.move(memory.pointer(offset % memory.size()), offset, bytes);
      moved += count;
    }
  }

  private void await(BooleanSupplier ready) {
    BooleanSupplier over = () -> failed || ready.getAsBoolean();
    if (!Spin.briefly(over)) {
      while (!over.getAsBoolean()) {
        LockSupport.parkNanos(NAP_NANOS);
      }
    }
    if (failed) {
      throw new Abandoned();
    }
  }

  private static int powerOfTwo(long wanted, int least, int most) {
    return (int) Math.max(least, Math.min(most, Long.highestOneBit(wanted)));
  }

  /** Moves bytes across the link. {@code offset} counts from the start of the copy. */
  interface Link {
    void move(Pointer host, long offset, long bytes);
  }

  private interface Task {
    void run(long index, Scratch scratch);
  }

  /** Ends a wait for a task that failed. That task's own exception is the one reported. */
  private static final class Abandoned extends CancellationException {
    private static final long serialVersionUID = 1L;
  }
}
