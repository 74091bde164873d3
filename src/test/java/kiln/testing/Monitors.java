package kiln.testing;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import kiln.core.Monitor;

/** Monitors that stand for a person. */
public final class Monitors {
  private Monitors() {}

  /** Adds each note to a list. */
  public static Monitor noting(List<String> notes) {
    return new Monitor() {
      @Override
      public void notice(String message) {
        notes.add(message);
      }
    };
  }

  /** Cancels once it has been asked so many times. */
  public static Monitor cancelAfter(int polls) {
    AtomicInteger left = new AtomicInteger(polls);
    return new Monitor() {
      @Override
      public boolean isCancelled() {
        return left.decrementAndGet() < 0;
      }
    };
  }
}
