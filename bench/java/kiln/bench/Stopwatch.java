package kiln.bench;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import kiln.device.Profile;

/** Takes the median time of some work. {@code harness.py} times the Python peers likewise. */
final class Stopwatch {
  private static final double WARM_UP_MS = 400;
  private static final double MEASURE_MS = 400;
  private static final int LEAST_RUNS = 5;
  private static final int MOST_RUNS = 2000;

  /** Slow work is repeated less: once so much time has gone, another run is not started. */
  private static final double PATIENCE_MS = 1500;

  /** The same for whole processes. */
  private static final double PROCESS_PATIENCE_MS = 3000;

  private final boolean once;

  /** With {@code once}, work runs a single time and is not warmed up. */
  Stopwatch(boolean once) {
    this.once = once;
  }

  /** Repeats work for so many milliseconds. */
  void warmUp(Runnable work, double milliseconds) {
    if (!once) {
      repeat(work, 2, milliseconds);
    }
  }

  /** The median after a warm-up, in milliseconds. */
  double median(Runnable work) {
    warmUp(work, WARM_UP_MS);
    Profile.drain(1);
    double[] times = once ? repeat(work, 1, 0) : repeat(work, LEAST_RUNS, MEASURE_MS);
    System.out.print(Profile.drain(times.length));
    return median(times);
  }

  /** The same for a whole process, which gives its own time and needs one run to warm up. */
  double medianOfProcesses(DoubleSupplier process) {
    double first = process.getAsDouble();
    if (once) {
      return first;
    }
    double[] times = new double[LEAST_RUNS];
    int runs = 0;
    for (double total = 0;
        runs < LEAST_RUNS && total < PROCESS_PATIENCE_MS;
        total += times[runs++]) {
      times[runs] = process.getAsDouble();
    }
    return median(Arrays.copyOf(times, runs));
  }

  /** Of an even number of times, the lower middle one. */
  static double median(double[] times) {
    Arrays.sort(times);
    return times[(times.length - 1) / 2];
  }

  private static double[] repeat(Runnable work, int least, double milliseconds) {
    double[] times = new double[MOST_RUNS];
    int runs = 0;
    for (double total = 0;
        runs < MOST_RUNS && (total < milliseconds || runs < least && total < PATIENCE_MS);
        total += times[runs++]) {
      long start = System.nanoTime();
      work.run();
      times[runs] = (System.nanoTime() - start) / 1e6;
    }
    return Arrays.copyOf(times, runs);
  }
}
