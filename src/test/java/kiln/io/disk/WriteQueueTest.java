package kiln.io.disk;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.Test;

/** Writes that one thread leaves to another. */
public class WriteQueueTest {
  @Test(timeout = 60_000)
  public void oneThreadWritesAtATimeAndEachSeesItsOwnBytesAfterAFlush() throws Exception {
    int threads = 24;
    int rounds = 300;
    AtomicIntegerArray file = new AtomicIntegerArray(threads);
    AtomicBoolean inUse = new AtomicBoolean();
    WriteQueue queue =
        new WriteQueue(
            (bytes, position) -> {
              assertFalse(inUse.getAndSet(true));
              Thread.yield();
              assertEquals(file.incrementAndGet((int) position), bytes.getInt());
              inUse.set(false);
            });
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    List<Future<?>> writers = new ArrayList<>();
    for (int t = 0; t < threads; t++) {
      int place = t;
      writers.add(
          pool.submit(
              () -> {
                for (int value = 1; value <= rounds; value++) {
                  queue.write(queue.buffer().putInt(value), place);
                  if (value % 7 == 0) {
                    queue.flush();
                    assertEquals(value, file.get(place));
                  }
                }
                return null;
              }));
    }
    pool.shutdown();
    for (Future<?> writer : writers) {
      writer.get();
    }
    for (int place = 0; place < threads; place++) {
      assertEquals(rounds, file.get(place));
    }
  }

  @Test(timeout = 60_000)
  public void aWriteThatWasLeftToAnotherFailsThereAndIsNotLost() throws IOException {
    List<Long> written = new ArrayList<>();
    AtomicBoolean full = new AtomicBoolean(true);
    WriteQueue[] queue = new WriteQueue[1];
    queue[0] =
        new WriteQueue(
            (bytes, position) -> {
              if (position == 0) {
                CompletableFuture.runAsync(() -> writeByte(queue[0], 1)).join();
              } else if (full.get()) {
                throw new IOException("No space left on device");
              }
              written.add(position);
            });
    assertThrows(IOException.class, () -> queue[0].write(queue[0].buffer(), 0));
    assertThrows(IOException.class, queue[0]::flush);
    full.set(false);
    queue[0].flush();
    assertEquals(Arrays.asList(0L, 1L), written);
  }

  private static void writeByte(WriteQueue queue, long position) {
    try {
      queue.write(queue.buffer().put((byte) 1), position);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
