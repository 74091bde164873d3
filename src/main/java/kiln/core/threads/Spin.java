package kiln.core.threads;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.BooleanSupplier;
import kiln.core.Internal;

/** Busy waiting, for waits that are mostly shorter than putting a thread to sleep and waking it. */
@Internal
public final class Spin {
  /** A few times as long as waking a thread takes. */
  private static final long MOST_NANOS = 300_000;

  private static final int LOOKS_PER_YIELD = 256;
  private static final MethodHandle PAUSE = findPause();

  private Spin() {}

  /** Waits a moment for a condition, and says whether it came. It gives way to other threads. */
  public static boolean briefly(BooleanSupplier condition) {
    long start = System.nanoTime();
    for (int looks = 1; !condition.getAsBoolean(); looks++) {
      if (looks % LOOKS_PER_YIELD != 0) {
        pause();
      } else if (System.nanoTime() - start < MOST_NANOS) {
        Thread.yield();
      } else {
        return false;
      }
    }
    return true;
  }

  /** Leaves the core to its other hardware thread. */
  private static void pause() {
    try {
      if (PAUSE != null) {
        PAUSE.invokeExact();
      }
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** {@code Thread.onSpinWait}, or null on Java 8. */
  private static MethodHandle findPause() {
    try {
      return MethodHandles.publicLookup()
          .findStatic(Thread.class, "onSpinWait", MethodType.methodType(void.class));
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }
}
