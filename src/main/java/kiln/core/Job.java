package kiln.core;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import kiln.core.threads.Pool;
import kiln.core.threads.Warmth;
import kiln.core.threads.Workers;

/**
 * One run of an operation, or a part of one: it spreads pieces of work over the cores, reports
 * progress, notices cancelling and carries the memory budget.
 */
@Internal
public final class Job {
  /** Progress is reported in this many steps at most. */
  private static final int STEPS = 200;

  /** So many threads with light work keep a file busy. */
  private static final int FILE_THREADS = 4;

  private final Monitor monitor;
  private final Budget budget;
  private final Thread owner;
  private final AtomicLong reported;
  private final double from;
  private final double span;
  private final int mostThreads;

  /** A job that the calling thread owns: interrupting that thread cancels it. */
  public Job(Monitor monitor, Budget budget) {
    this(monitor, budget, Thread.currentThread(), new AtomicLong(), 0, 1, threads());
  }

  private Job(
      Monitor monitor,
      Budget budget,
      Thread owner,
      AtomicLong reported,
      double from,
      double span,
      int mostThreads) {
    this.monitor = monitor;
    this.budget = budget;
    this.owner = owner;
    this.reported = reported;
    this.from = from;
    this.span = span;
    this.mostThreads = mostThreads;
  }

  /** A job for host work that nobody follows. */
  public static Job unwatched() {
    return onHost(Monitor.NONE);
  }

  /** A job for host work outside an engine, such as saving a file. */
  public static Job onHost(Monitor monitor) {
    return new Job(monitor, new Budget(Budget.spareHeap()));
  }

  /** The most threads that a loop uses. */
  public static int threads() {
    return Pool.THREADS;
  }

  public Budget budget() {
    return budget;
  }

  /** The stretch of this job between two shares of its progress. */
  public Job part(double start, double end) {
    return new Job(
        monitor, budget, owner, reported, from + start * span, (end - start) * span, mostThreads);
  }

  /** The {@code index}-th of {@code count} equal stretches. */
  public Job step(long index, long count) {
    return part(index / (double) count, (index + 1) / (double) count);
  }

  /** This job with the heap as its budget, for a device's work that the Java engine takes over. */
  public Job inHeap() {
    Budget heap = new Budget(Math.min(budget.available(), Budget.spareHeap()));
    return new Job(monitor, heap, owner, reported, from, span, mostThreads);
  }

  /** This job on the calling thread alone, which leaves the others to more urgent work. */
  public Job alone() {
    return new Job(monitor, budget, owner, reported, from, span, 1);
  }

  /** This job for light work that fills a sink. It takes no more threads than the sink can use. */
  public Job filling(BlockSink sink) {
    int most = sink.isSerial() ? Math.min(FILE_THREADS, mostThreads) : mostThreads;
    return new Job(monitor, budget, owner, reported, from, span, most);
  }

  /** This job for a loop that can be cancelled but does not count as progress. */
  public Job quiet() {
    return part(0, 0);
  }

  /** Reports the finished share of this stretch, then checks for cancelling. */
  public void progress(double fraction) {
    long step = Math.round((from + fraction * span) * STEPS);
    if (step > reported.get()) {
      synchronized (reported) {
        if (step > reported.get()) {
          reported.set(step);
          monitor.progress(step / (double) STEPS);
        }
      }
    }
    checkCancelled();
  }

  public void checkCancelled() {
    if (monitor.isCancelled() || owner.isInterrupted()) {
      throw new CancellationException("Cancelled.");
    }
  }

  public void notice(String message) {
    monitor.notice(message);
  }

  /** Runs pieces 0 to {@code pieces - 1} on all cores. */
  public void forEach(long pieces, LongConsumer body) {
    spread(pieces, threads(), () -> body::accept, Warmth.of(body));
  }

  /**
   * Runs pieces 0 to {@code pieces - 1}, started in that order, on up to {@code threads} threads.
   * Each thread makes its own worker, which is the place for scratch space, and closes it. The
   * first failure stops the loop and is thrown once every thread has left it.
   */
  public void forEach(long pieces, int threads, Supplier<? extends Worker> workers) {
    spread(pieces, threads, workers, Warmth.of(workers));
  }

  private void spread(long pieces, int threads, Supplier<? extends Worker> workers, Warmth warmth) {
    checkCancelled();
    AtomicLong next = new AtomicLong();
    AtomicLong done = new AtomicLong();
    Runnable loop =
        () -> {
          long piece = next.getAndIncrement();
          if (piece >= pieces) {
            return;
          }
          try (Worker worker = workers.get()) {
            for (; piece < pieces; piece = next.getAndIncrement()) {
              worker.run(piece);
              progress(done.incrementAndGet() / (double) pieces);
            }
          } finally {
            // After a failure, this leaves the other threads nothing to start.
            next.set(pieces);
          }
        };
    long alone = warmth.nanosAlone();
    long start = System.nanoTime();
    new Workers(loop).run((int) Math.min(pieces, Math.min(threads, mostThreads)), alone);
    if (alone > 0) {
      warmth.ranSince(start);
    }
  }

  /** Cuts {@code total} items into ranges of {@code length}, and runs them on all cores. */
  public void forRanges(long total, int length, Supplier<? extends RangeWorker> workers) {
    spread(
        (total + length - 1) / length,
        threads(),
        () -> {
          RangeWorker worker = workers.get();
          return piece ->
              worker.run(piece * length, (int) Math.min(length, total - piece * length));
        },
        Warmth.of(workers));
  }

  /**
   * Runs two tasks at the same time if a core is free, else one after the other. Give the one with
   * loops of its own first.
   */
  public void both(Runnable first, Runnable second) {
    checkCancelled();
    // The caller takes the first: a caller that only waits cannot help with that task's own loops.
    Thread caller = Thread.currentThread();
    AtomicBoolean taken = new AtomicBoolean();
    Runnable loop =
        () -> {
          if (Thread.currentThread() == caller) {
            first.run();
          }
          if (!taken.getAndSet(true)) {
            second.run();
          }
        };
    new Workers(loop).run(Math.min(2, mostThreads));
    checkCancelled();
  }

  /** One thread's share of {@link Job#forEach}. */
  @FunctionalInterface
  public interface Worker extends AutoCloseable {
    void run(long piece);

    @Override
    default void close() {}
  }

  /** One thread's share of {@link Job#forRanges}. */
  @FunctionalInterface
  public interface RangeWorker {
    void run(long start, int count);
  }
}
