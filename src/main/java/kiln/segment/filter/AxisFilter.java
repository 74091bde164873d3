package kiln.segment.filter;

/**
 * A filter along one axis. The Java engine's loops for it run over whole arrays with one index,
 * which is the form that Java's compiler turns into vector instructions.
 */
abstract class AxisFilter {
  /** Changes nothing. */
  static final AxisFilter NONE = new Extreme(0, true);

  /** The number of spare arrays that {@link #along} needs. */
  static final int SPARES = 4;

  final int radius;

  AxisFilter(int radius) {
    this.radius = radius;
  }

  /**
   * Filters along a line, which has {@link #radius} more samples at each end than results. It comes
   * as the two halves of a split line, as in {@link Rows}, and the results go into one split line.
   * This may change the spare arrays, which are as long as both halves together.
   *
   * @param half the length of each half of the results
   */
  abstract void along(int[][] halves, int half, int[][] spares, int[] into);

  /** One thread's means to filter across lines of up to a length. */
  abstract Across across(int length);

  /** Takes lines in turn, numbered from 0, and keeps those that later results need. */
  interface Across {
    /** The array into which a line goes. */
    int[] slot(int line);

    /**
     * Takes in a line that is in its slot. From line {@code 2 * radius} on, this returns the result
     * for the line that came {@code radius} earlier, which is valid until the next call.
     */
    int[] take(int line, int count);
  }
}
