package kiln.app.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import kiln.core.Budget;
import kiln.core.Monitor;

/**
 * The threads that each take a batch's next file, and the heap that they share. They spend much of
 * their time waiting for the disk or the device, so there may be more of them than cores.
 */
final class BatchLanes {
  private static final int HEAP_MIB =
      (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / Budget.MIB);

  private final int count;
  private final Monitor monitor;
  private final Thread owner = Thread.currentThread();
  private final Semaphore heap = new Semaphore(HEAP_MIB, true);
  private final AtomicReference<Throwable> failure = new AtomicReference<>();

  BatchLanes(int count, Monitor monitor) {
    this.count = count;
    this.monitor = monitor;
  }

  /** Runs a range of indices in order. The first failure stops all lanes, and is then thrown. */
  void run(int from, int to, IntConsumer body) {
    AtomicInteger next = new AtomicInteger(from);
    Runnable lane =
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < to; i = next.getAndIncrement()) {
              body.accept(i);
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<CompletableFuture<Void>> others = new ArrayList<>();
    for (int i = 1; i < Math.min(count, to - from); i++) {
      others.add(CompletableFuture.runAsync(lane, task -> new Thread(task, "kiln-batch").start()));
    }
    lane.run();
    others.forEach(CompletableFuture::join);
    if (failure.get() instanceof Error) {
      throw (Error) failure.get();
    }
    if (failure.get() != null) {
      throw (RuntimeException) failure.get();
    }
  }

  /** Does work once so many bytes of the heap are spoken for by no other lane, or all of it is. */
  <T> T withRoom(long bytes, Supplier<T> work) {
    int mib = (int) Math.min(HEAP_MIB, bytes / Budget.MIB + 1);
    heap.acquireUninterruptibly(mib);
    try {
      checkCancelled();
      return work.get();
    } finally {
      heap.release(mib);
    }
  }

  boolean isCancelled() {
    return failure.get() != null || monitor.isCancelled() || owner.isInterrupted();
  }

  void checkCancelled() {
    if (isCancelled()) {
      throw new CancellationException("Cancelled.");
    }
  }
}
