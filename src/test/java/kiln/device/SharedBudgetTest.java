package kiln.device;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import kiln.core.Budget;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.testing.Engine;
import org.junit.Before;
import org.junit.Test;

/** All the scopes on a device keep to one budget, and images can give their memory back early. */
public class SharedBudgetTest {
  private static final long BUDGET = 12 * Budget.MIB;

  private Device device;
  private Execution execution;

  @Before
  public void poseAsASmallCard() {
    device =
        Engine.OPENCL
            .device()
            .limitedTo(
                new Limits() {
                  @Override
                  public long memoryBytes() {
                    return BUDGET / 3 * 4;
                  }
                });
    execution = Execution.on(device);
  }

  @Test
  public void aClosedImageMakesRoomForAnotherScope() {
    try (Scope first = execution.open();
        Scope second = execution.open()) {
      DeviceImage large = first.create(PixelType.UINT8, 8 * Budget.MIB);
      assertEquals(4 * Budget.MIB, second.largestBuffer());
      KilnException full = assertThrows(KilnException.class, () -> second.allocate(BUDGET / 2));
      assertTrue(full.getMessage(), full.getMessage().contains("other work holds"));
      large.close();
      large.close();
      assertEquals(0, device.bytesInUse());
      assertEquals(BUDGET, second.allocate(BUDGET).bytes());
      assertThrows(IllegalStateException.class, () -> first.fill(large.buffer(), 0));
    }
    assertEquals(0, device.bytesInUse());
  }

  @Test(timeout = 60_000)
  public void aRefusedRequestNeverDisturbsAnotherScope() {
    AtomicBoolean done = new AtomicBoolean();
    try (Scope modest = execution.open()) {
      modest.allocate(BUDGET / 2);
      CompletableFuture<Void> greedy =
          CompletableFuture.runAsync(
              () -> {
                try (Scope scope = execution.open()) {
                  for (int i = 0; i < 5000; i++) {
                    assertThrows(KilnException.class, () -> scope.allocate(BUDGET));
                  }
                } finally {
                  done.set(true);
                }
              },
              task -> new Thread(task).start());
      long least = BUDGET;
      do {
        least = Math.min(least, modest.largestBuffer());
      } while (!done.get());
      greedy.join();
      assertEquals(BUDGET / 2, least);
    }
  }

  @Test(timeout = 60_000)
  public void operationsThatDoNotFitTogetherTakeTurns() throws Exception {
    int count = 4;
    Phaser allStarted = new Phaser(count);
    ExecutorService threads = Executors.newFixedThreadPool(count);
    List<Future<Long>> peaks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      peaks.add(threads.submit(() -> holdMostOfTheBudget(allStarted)));
    }
    for (Future<Long> peak : peaks) {
      assertTrue(peak.get() >= 10 * Budget.MIB && peak.get() <= BUDGET);
    }
    threads.shutdown();
    assertEquals(0, device.bytesInUse());
  }

  @Test(timeout = 60_000)
  public void anOperationThatIsTooLargeAloneFails() {
    assertThrows(
        KilnException.class, () -> execution.run(scope -> scope.allocate(2 * BUDGET), job -> null));
  }

  /** On its first try, it asks for most of its memory only once every operation has some. */
  private long holdMostOfTheBudget(Phaser allStarted) {
    AtomicBoolean firstTry = new AtomicBoolean(true);
    return execution.run(
        scope -> {
          scope.allocate(2 * Budget.MIB);
          if (firstTry.getAndSet(false)) {
            allStarted.arriveAndAwaitAdvance();
          }
          scope.allocate(8 * Budget.MIB);
          return device.bytesInUse();
        },
        job -> 0L);
  }
}
