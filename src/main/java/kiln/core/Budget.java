package kiln.core;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The working memory that one operation may hold: on the device, or in the heap for the Java
 * engine. Operations size their pieces by {@link #available}. Inputs and results on the host do not
 * count.
 */
@Internal
public final class Budget {
  public static final long MIB = 1 << 20;

  private final long limit;
  private final Budget shared;
  private final AtomicLong used = new AtomicLong();

  public Budget(long limit) {
    this(limit, null);
  }

  private Budget(long limit, Budget shared) {
    this.limit = limit;
    this.shared = shared;
  }

  /** One operation's budget within this one. What it holds counts against both. */
  public Budget share(long cap) {
    return new Budget(Math.min(cap, limit), this);
  }

  /** The bytes of heap that can be had without crowding the garbage collector. */
  public static long spareHeap() {
    Runtime runtime = Runtime.getRuntime();
    long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
    // What counts as taken may be garbage, hence the floor.
    return Math.max(free / 2, runtime.maxMemory() / 8);
  }

  /** The bytes that can still be reserved. It is never negative. */
  public long available() {
    return Math.min(limit - used.get(), shared == null ? Long.MAX_VALUE : shared.available());
  }

  /** Counts bytes as held, or throws if they exceed the limit. */
  public void reserve(long bytes) {
    long total = addIfItFits(bytes);
    if (total > limit) {
      throw new OutOfBudgetException(
          "This work needs at least "
              + (total + MIB - 1) / MIB
              + " MiB of working memory, but may use only "
              + limit / MIB
              + " MiB. Raise 'memory', or choose another device.");
    }
    if (shared != null && shared.addIfItFits(bytes) > shared.limit) {
      used.addAndGet(-bytes);
      throw new OutOfBudgetException(
          ("This work needs at least " + (total + MIB - 1) / MIB + " MiB of the device's memory,")
              + " but other work holds too much of it. Close scopes and images that are done with.");
    }
  }

  public void release(long bytes) {
    used.addAndGet(-bytes);
    if (shared != null) {
      shared.release(bytes);
    }
  }

  /**
   * Returns the total with so many more bytes. They are counted only if that is within the limit,
   * so another thread never sees the budget overdrawn.
   */
  private long addIfItFits(long bytes) {
    while (true) {
      long before = used.get();
      if (before + bytes > limit || used.compareAndSet(before, before + bytes)) {
        return before + bytes;
      }
    }
  }
}
