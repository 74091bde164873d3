package kiln.register.refine;

/**
 * Finds a value of a given rank by Hoare's method. Alignment takes thousands of small medians, and
 * a new process needs longer to compile the library's sort than to align a short stack.
 */
final class Selection {
  private Selection() {}

  /**
   * The value that sorting the first {@code count} would put at an index. It moves that value
   * there, with none larger before it. There must be no NaN.
   */
  static double select(double[] values, int count, int index) {
    int low = 0;
    int high = count - 1;
    while (low < high) {
      int split = partition(values, low, high);
      if (index <= split) {
        high = split;
      } else {
        low = split + 1;
      }
    }
    return values[index];
  }

  /** Moves the smaller values of a range before the larger, and returns the last of the smaller. */
  private static int partition(double[] values, int low, int high) {
    double pivot = values[low + high >>> 1];
    for (int i = low, j = high; ; i++, j--) {
      while (values[i] < pivot) {
        i++;
      }
      while (values[j] > pivot) {
        j--;
      }
      if (i >= j) {
        return j;
      }
      double larger = values[i];
      values[i] = values[j];
      values[j] = larger;
    }
  }
}
