package kiln.core.threads;

import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import kiln.core.Internal;

/**
 * The threads that help with every loop. A command on a GPU is a string of loops of some 100
 * microseconds each, and an executor takes longer than that to wake its threads, one after another.
 * So these stay awake for a moment after each task, and sleepers wake one another as a tree.
 */
@Internal
public final class Pool {
  /** The system property {@code kiln.threads}, else the number of cores. */
  public static final int THREADS =
      Math.max(1, Integer.getInteger("kiln.threads", Runtime.getRuntime().availableProcessors()));

  private static final int FAN_OUT = 16;
  private static final Queue<Runnable> TASKS = new ConcurrentLinkedQueue<>();
  private static final Deque<Helper> ASLEEP = new ConcurrentLinkedDeque<>();
  private static final AtomicInteger STARTED = new AtomicInteger();

  /** The threads that are looking for a task or about to, less the tasks. */
  private static final AtomicInteger SPARE = new AtomicInteger();

  private Pool() {}

  /** Lets up to {@code copies} threads run a task, which must not throw. They may come late. */
  static void offer(Runnable task, int copies) {
    for (int i = 0; i < copies; i++) {
      TASKS.add(task);
    }
    SPARE.addAndGet(-copies);
    callForHelp();
  }

  private static void callForHelp() {
    for (int i = 0; i < FAN_OUT && SPARE.get() < 0; i++) {
      Helper sleeper = ASLEEP.poll();
      if (sleeper != null) {
        SPARE.incrementAndGet();
        sleeper.wake();
      } else if (STARTED.getAndUpdate(n -> Math.min(n + 1, THREADS - 1)) < THREADS - 1) {
        SPARE.incrementAndGet();
        new Helper().start();
      } else {
        return;
      }
    }
  }

  private static final class Helper extends Thread {
    private volatile boolean asleep;

    Helper() {
      super("kiln-worker");
      setDaemon(true);
    }

    @Override
    public void run() {
      while (true) {
        if (!Spin.briefly(() -> !TASKS.isEmpty())) {
          doze();
        }
        callForHelp();
        runNext();
      }
    }

    /** A method of its own, so that no idle thread's frame holds on to a task's images. */
    private void runNext() {
      Runnable task = TASKS.poll();
      if (task != null) {
        task.run();
        SPARE.incrementAndGet();
      }
    }

    private void doze() {
      asleep = true;
      ASLEEP.push(this);
      SPARE.decrementAndGet();
      // A task that came just now counted on this thread.
      callForHelp();
      while (asleep) {
        // A task may have left the thread interrupted, and then it would not park.
        Thread.interrupted();
        LockSupport.park();
      }
    }

    void wake() {
      asleep = false;
      LockSupport.unpark(this);
    }
  }
}
