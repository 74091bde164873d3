package kiln.core.threads;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import kiln.core.Internal;

/**
 * Runs one loop on several threads of the {@link Pool}. The caller takes part and waits only for
 * threads that joined in, so loops can nest and can come from many callers without deadlock.
 */
@Internal
public final class Workers {
  private final Thread caller = Thread.currentThread();
  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private final AtomicInteger helpers = new AtomicInteger();
  private volatile boolean callerSleeps;

  /** The helper that waits for the caller's time alone to end, if there is one. */
  private volatile Thread waiting;

  /** Null once the caller has left it. Helpers that come later find nothing to do. */
  private volatile Runnable loop;

  public Workers(Runnable loop) {
    this.loop = loop;
  }

  /** Returns once no thread is in the loop, and throws what the first to fail threw. */
  public void run(int threads) {
    run(threads, 0);
  }

  /** The same, but the caller works alone for so many nanoseconds. */
  public void run(int threads, long alone) {
    try {
      if (threads > 1 && alone > 0) {
        long until = System.nanoTime() + alone;
        Pool.offer(() -> helpFrom(until, threads - 2), 1);
      } else if (threads > 1) {
        Pool.offer(this::help, threads - 1);
      }
      work();
    } finally {
      loop = null;
      LockSupport.unpark(waiting);
      awaitHelpers();
    }
    Throwable thrown = failure.get();
    if (thrown instanceof Error) {
      throw (Error) thrown;
    }
    if (thrown != null) {
      throw (RuntimeException) thrown;
    }
  }

  /** Waits until a time. If the loop still runs then, it joins in and calls so many others. */
  private void helpFrom(long time, int others) {
    waiting = Thread.currentThread();
    while (loop != null && time - System.nanoTime() > 0) {
      Thread.interrupted();
      LockSupport.parkNanos(time - System.nanoTime());
    }
    waiting = null;
    if (loop != null) {
      Pool.offer(this::help, others);
      help();
    }
  }

  private void help() {
    helpers.incrementAndGet();
    work();
    if (helpers.decrementAndGet() == 0 && callerSleeps) {
      LockSupport.unpark(caller);
    }
  }

  private void work() {
    Runnable open = loop;
    try {
      if (open != null) {
        open.run();
      }
    } catch (Throwable e) {
      failure.compareAndSet(null, e);
    }
  }

  private void awaitHelpers() {
    if (Spin.briefly(() -> helpers.get() == 0)) {
      return;
    }
    callerSleeps = true;
    boolean interrupted = false;
    while (helpers.get() > 0) {
      // The others still use the caller's memory, so an interrupt has to wait.
      interrupted |= Thread.interrupted();
      LockSupport.park();
    }
    if (interrupted) {
      caller.interrupt();
    }
  }
}
