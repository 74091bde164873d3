package kiln.bench;

import com.google.gson.Gson;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import kiln.device.Device;
import kiln.device.Execution;
import kiln.testing.Session;

/**
 * A JVM that runs a shell command on small files and then on large ones, and prints the peak memory
 * of each. Peaks are sampled, so the small command runs ten times: both get as many samples.
 */
public final class Streamed {
  static final String PEAKS = "peaks";
  private static final long PAUSE_NANOS = 5_000_000;

  private Streamed() {}

  /** Takes the device, then the words of each command as a JSON array. */
  public static void main(String[] arguments) {
    Peaks[] peaks = {watch(arguments[0], arguments[1], 10), watch(arguments[0], arguments[2], 1)};
    System.out.println(PEAKS + "=" + new Gson().toJson(peaks));
    System.exit(0);
  }

  private static Peaks watch(String engine, String json, int runs) {
    String[] words =
        Stream.concat(
                Arrays.stream(new Gson().fromJson(json, String[].class)),
                Stream.of("device=" + engine))
            .toArray(String[]::new);
    Device device = Execution.on(engine).device();
    CompletableFuture<Void> work =
        CompletableFuture.runAsync(
            () -> {
              for (int run = 0; run < runs; run++) {
                Session.shell(words).succeeded();
              }
            },
            task -> new Thread(task).start());
    Peaks peaks = new Peaks();
    do {
      LockSupport.parkNanos(PAUSE_NANOS);
      peaks.heapBytes = Math.max(peaks.heapBytes, liveHeap());
      if (device != null) {
        peaks.deviceBytes = Math.max(peaks.deviceBytes, device.bytesInUse());
        peaks.pinnedBytes = Math.max(peaks.pinnedBytes, device.pinnedBytes());
      }
    } while (!work.isDone());
    work.join();
    return peaks;
  }

  /** What is left after a full collection. */
  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getCollectionUsage)
        .mapToLong(usage -> usage.getUsed())
        .sum();
  }

  /** The most memory of each kind that a command held. */
  static final class Peaks {
    long heapBytes;
    long deviceBytes;
    long pinnedBytes;

    long total() {
      return heapBytes + deviceBytes + pinnedBytes;
    }
  }
}
