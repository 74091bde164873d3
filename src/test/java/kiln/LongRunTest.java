package kiln;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.core.Budget;
import kiln.device.Execution;
import kiln.testing.Engine;
import kiln.testing.Session;
import kiln.testing.Workload;
import kiln.testing.Workloads;
import org.junit.Test;

/** Many mixed operations, from one thread and from many. */
public class LongRunTest {
  private final List<Workload> workloads = Workloads.all();

  @Test
  public void eightThreadsGetTheRightResults() throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      for (Execution execution : new Execution[] {Execution.cpu(), Engine.OPENCL.execution()}) {
        List<double[]> expected = expected(execution);
        List<Future<?>> runs = new ArrayList<>();
        for (int seed = 0; seed < 8; seed++) {
          Random random = new Random(seed);
          runs.add(threads.submit(() -> mix(execution, expected, random, 50)));
        }
        for (Future<?> run : runs) {
          run.get();
        }
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /**
   * In a JVM whose heap is fixed and touched, and with no optimising compiler, whose work space
   * swings.
   */
  @Test
  public void tenThousandOperationsLeaveMemoryFlat() {
    Engine.OPENCL.device();
    List<String> options =
        Arrays.asList("-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1");
    Session session =
        Session.run(new ProcessBuilder(Session.java(options, LongRunTest.class))).succeeded();
    assertEquals("0", session.value("device"));
    assertTrue(session.out(), Long.parseLong(session.value("heap")) < Budget.MIB);
    assertTrue(session.out(), Long.parseLong(session.value("process")) < 16 * Budget.MIB);
  }

  /** Prints how many bytes the long run leaves behind. */
  public static void main(String[] arguments) throws IOException {
    LongRunTest test = new LongRunTest();
    Execution execution = Engine.OPENCL.execution();
    List<double[]> expected = test.expected(execution);
    test.mix(execution, expected, new Random(1), 500);
    test.shareTime(execution, expected, 1000);
    long heap = heapBytes();
    long process = processBytes();
    test.shareTime(execution, expected, 10_000);
    System.out.println("device=" + Engine.OPENCL.device().bytesInUse());
    System.out.println("heap=" + (heapBytes() - heap));
    System.out.println("process=" + (processBytes() - process));
  }

  private List<double[]> expected(Execution execution) {
    return workloads.stream().map(workload -> workload.run(execution)).collect(Collectors.toList());
  }

  private void mix(Execution execution, List<double[]> expected, Random random, int count) {
    for (int i = 0; i < count; i++) {
      check(execution, expected, random.nextInt(workloads.size()));
    }
  }

  /** Gives each workload as much time as the others, so that a few slow ones do not take it all. */
  private void shareTime(Execution execution, List<double[]> expected, int count) {
    long[] spent = new long[workloads.size()];
    for (int i = 0; i < count; i++) {
      int pick =
          IntStream.range(0, spent.length).reduce((a, b) -> spent[b] < spent[a] ? b : a).getAsInt();
      long start = System.nanoTime();
      check(execution, expected, pick);
      spent[pick] += System.nanoTime() - start;
    }
  }

  private void check(Execution execution, List<double[]> expected, int pick) {
    Workload workload = workloads.get(pick);
    assertArrayEquals(workload.toString(), expected.get(pick), workload.run(execution), 0);
  }

  private static long heapBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /** The resident size, native memory included. It is 0 where the system is not Linux. */
  private static long processBytes() throws IOException {
    Path status = Paths.get("/proc/self/status");
    if (!Files.exists(status)) {
      return 0;
    }
    return Files.readAllLines(status).stream()
        .filter(line -> line.startsWith("VmRSS"))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
