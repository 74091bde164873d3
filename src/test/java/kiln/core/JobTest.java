package kiln.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import kiln.testing.Session;
import org.junit.Test;

/** Parallel loops, progress, cancelling and the budget. */
public class JobTest {
  private static final int CROWD = 16;

  @Test
  public void nestedLoopsCoverEveryItemOnce() {
    AtomicIntegerArray visits = new AtomicIntegerArray(7 * 1001);
    Job job = Job.unwatched();
    job.forEach(
        7,
        outer ->
            job.forRanges(
                1001,
                64,
                () ->
                    (start, count) -> {
                      for (int i = 0; i < count; i++) {
                        visits.incrementAndGet((int) (outer * 1001 + start + i));
                      }
                    }));
    for (int i = 0; i < visits.length(); i++) {
      assertEquals(1, visits.get(i));
    }
  }

  @Test
  public void aFailureStopsTheLoopAndEveryWorkerIsClosed() {
    AtomicInteger open = new AtomicInteger();
    Job.Worker failing =
        new Job.Worker() {
          @Override
          public void run(long piece) {
            if (piece == 100) {
              throw new KilnException("broken");
            }
          }

          @Override
          public void close() {
            open.decrementAndGet();
          }
        };
    KilnException thrown =
        assertThrows(
            KilnException.class,
            () ->
                Job.unwatched()
                    .forEach(
                        1L << 50,
                        4,
                        () -> {
                          open.incrementAndGet();
                          return failing;
                        }));
    assertEquals("broken", thrown.getMessage());
    assertEquals(0, open.get());
  }

  @Test
  public void progressRisesThroughThePartsUntilCancelled() {
    List<Double> seen = new ArrayList<>();
    Job job =
        Job.onHost(
            new Monitor() {
              private volatile boolean cancelled;

              @Override
              public void progress(double fraction) {
                seen.add(fraction);
                cancelled = fraction > 0.25;
              }

              @Override
              public boolean isCancelled() {
                return cancelled;
              }
            });
    job.step(0, 4).forEach(1000, piece -> {});
    assertEquals(0.25, seen.get(seen.size() - 1), 0);
    assertThrows(CancellationException.class, () -> job.step(1, 4).forEach(1000, piece -> {}));
    for (int i = 1; i < seen.size(); i++) {
      assertTrue(seen.get(i) > seen.get(i - 1));
    }
  }

  @Test
  public void everyThreadJoinsWhetherNewAwakeOrAsleep() {
    List<String> line = Session.java(Arrays.asList("-Dkiln.threads=" + CROWD), JobTest.class);
    Session.run(new ProcessBuilder(line)).succeeded();
  }

  /** Runs loops whose pieces all wait for one another, on more threads than there may be cores. */
  public static void main(String[] none) {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      CountDownLatch present = new CountDownLatch(CROWD);
      Job.unwatched().forEach(CROWD, piece -> meet(present));
      LockSupport.parkNanos(random.nextInt(1 << random.nextInt(23)));
    }
  }

  private static void meet(CountDownLatch present) {
    present.countDown();
    try {
      assertTrue(present.getCount() + " threads stayed away", present.await(1, TimeUnit.MINUTES));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  public void anInterruptCancels() {
    Thread.currentThread().interrupt();
    assertThrows(CancellationException.class, () -> Job.unwatched().forEach(9, piece -> {}));
    assertTrue(Thread.interrupted());
  }

  @Test
  public void theBudgetRefusesWhatExceedsIt() {
    Budget budget = new Budget(4 * Budget.MIB);
    budget.reserve(3 * Budget.MIB);
    String message =
        assertThrows(KilnException.class, () -> budget.reserve(2 * Budget.MIB)).getMessage();
    assertTrue(message, message.contains("5 MiB") && message.contains("4 MiB"));
    assertEquals(Budget.MIB, budget.available());
  }

  @Test(timeout = 60_000)
  public void aColdLoopBeginsAloneAndIsJoinedEvenDuringALongPiece() {
    assumeTrue(Job.threads() > 1);
    long start = System.nanoTime();
    long[] begun = new long[2];
    CountDownLatch both = new CountDownLatch(2);
    Job.unwatched()
        .forEach(
            2,
            piece -> {
              begun[(int) piece] = System.nanoTime() - start;
              both.countDown();
              while (both.getCount() > 0) {
                Thread.yield();
              }
            });
    assertTrue(begun[1] > 30_000_000);
  }
}
