package kiln.core.threads;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import kiln.core.Internal;

/**
 * Whether one loop of the program has run long enough to be compiled. Until then the JVM counts
 * every branch and call in memory that all threads share, and sixteen threads take several times as
 * long as one. So a loop begins on its caller alone, and the other threads join it later.
 */
@Internal
public final class Warmth {
  /** After running for so long, a loop's hot methods are waiting for the optimising compiler. */
  private static final long NOTICED_NANOS = 8_000_000;

  /** So much later it is done with most of them, whether the loop still runs or not. */
  private static final long COMPILED_NANOS = 30_000_000;

  private static final Map<Class<?>, Warmth> LOOPS = new ConcurrentHashMap<>();

  private long spent;
  private long noticedAt;
  private volatile boolean warm;

  private Warmth() {}

  /** Each lambda in the source has a class of its own, which therefore stands for its loop. */
  public static Warmth of(Object body) {
    Warmth known = LOOPS.get(body.getClass());
    if (known == null) {
      LOOPS.putIfAbsent(body.getClass(), new Warmth());
      return LOOPS.get(body.getClass());
    }
    return known;
  }

  /** For how long a run that starts now should keep to one thread. */
  public long nanosAlone() {
    if (warm) {
      return 0;
    }
    synchronized (this) {
      long untilNoticed =
          spent < NOTICED_NANOS ? NOTICED_NANOS - spent : noticedAt - System.nanoTime();
      warm = untilNoticed + COMPILED_NANOS <= 0;
      return warm ? 0 : untilNoticed + COMPILED_NANOS;
    }
  }

  /** Counts a run that began at a {@link System#nanoTime} and ends now. */
  public synchronized void ranSince(long start) {
    if (spent < NOTICED_NANOS) {
      noticedAt = start + NOTICED_NANOS - spent;
      spent += System.nanoTime() - start;
    }
  }
}
