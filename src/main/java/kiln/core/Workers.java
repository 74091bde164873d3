package kiln.core;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs one loop on several threads of the {@link Pool}. The caller takes part and waits only for
 * threads that joined in, so loops can nest and can come from many callers without deadlock.
 */
final class Workers {
  private final Thread caller = Thread.currentThread();
  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private final AtomicInteger helpers = new AtomicInteger();
  private volatile boolean callerSleeps;

  /** Null once the caller has left it. Helpers that come later find nothing to do. */
  private volatile Runnable loop;

  Workers(Runnable loop) {
    this.loop = loop;
  }

  /** Returns once no thread is in the loop, and throws what the first to fail threw. */
  void run(int threads) {
    try {
      if (threads > 1) {
        Pool.offer(this::help, threads - 1);
      }
      work();
    } finally {
      loop = null;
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
