package kiln.sift;

/**
 * Cuts work into launches that are too short for a display driver's watchdog. Each kernel states
 * what an item of its work costs at worst, in picoseconds on an H100.
 */
final class Launches {
  /** Launches of 2 ms, which a GPU that is 200 times slower still ends in time. */
  static final Launches SHORT = new Launches(2e9);

  private final double maxPicos;

  Launches(double maxPicos) {
    this.maxPicos = maxPicos;
  }

  /** Covers the items in order. A launch has at least one. */
  void split(long items, double picosEach, Launch launch) {
    long step = Math.max(1, (long) (maxPicos / picosEach));
    for (long first = 0; first < items; first += step) {
      launch.run((int) first, (int) Math.min(step, items - first));
    }
  }

  interface Launch {
    void run(int first, int count);
  }
}
