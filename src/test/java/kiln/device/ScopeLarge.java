package kiln.device;

import static org.junit.Assert.assertEquals;

import java.nio.IntBuffer;
import java.util.concurrent.atomic.AtomicLong;
import kiln.testing.Engine;
import org.junit.Test;

/** Fills and copies that take several commands. */
public class ScopeLarge {
  private static final long BYTES = (1L << 30) + 4096;

  @Test
  public void aFillAndACopyCoverEveryWord() {
    try (Scope scope = Engine.OPENCL.execution().open()) {
      Buffer sevens = scope.allocate(BYTES);
      Buffer target = scope.allocate(BYTES);
      scope.fill(sevens, 7);
      scope.fill(target, 1);
      scope.copy(sevens, 0, target, 8, BYTES - 12);
      AtomicLong sum = new AtomicLong();
      scope
          .transfers()
          .download(
              target, 0, BYTES, (at, bytes, scratch) -> sum.addAndGet(sumOf(bytes.asIntBuffer())));
      assertEquals(7 * (BYTES / 4 - 3) + 3, sum.get());
    }
  }

  private static long sumOf(IntBuffer words) {
    long sum = 0;
    while (words.hasRemaining()) {
      sum += words.get();
    }
    return sum;
  }
}
