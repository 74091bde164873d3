package kiln.segment.filter;

/** The sum of the samples in a window, with {@link Gaussian#weights}. */
final class Weighted extends AxisFilter {
  final int[] weights;

  Weighted(int[] weights) {
    super(weights.length - 1);
    this.weights = weights;
  }

  @Override
  void along(int[][] halves, int half, int[][] spares, int[] into) {
    sum(
        (tap, turn) -> {
          int at = radius + tap;
          System.arraycopy(halves[at & 1], at >> 1, spares[turn], 0, half);
          System.arraycopy(halves[at + 1 & 1], at + 1 >> 1, spares[turn], half, half);
          return spares[turn];
        },
        into,
        2 * half);
  }

  @Override
  Across across(int length) {
    int[][] lines = new int[2 * radius + 1][length];
    int[] sums = new int[length];
    return new Across() {
      @Override
      public int[] slot(int line) {
        return lines[line % lines.length];
      }

      @Override
      public int[] take(int line, int count) {
        if (line >= 2 * radius) {
          sum((tap, turn) -> slot(line - radius + tap), sums, count);
        }
        return sums;
      }
    };
  }

  private void sum(Taps taps, int[] sums, int count) {
    begin(sums, taps.at(0, 0), taps.at(-1, 1), taps.at(1, 2), count, shiftAfter(1));
    for (int tap = 2; tap < radius; tap += 2) {
      int[] before = taps.at(-tap, 0);
      int[] after = taps.at(tap, 1);
      addFour(sums, before, after, taps.at(-tap - 1, 2), taps.at(tap + 1, 3), count, tap);
    }
    if (radius % 2 == 0) {
      end(sums, taps.at(-radius, 0), taps.at(radius, 1), count);
    }
  }

  /** The last step divides the sums by that of the weights. */
  private int shiftAfter(int tap) {
    return tap == radius ? Gaussian.BITS : 0;
  }

  private void begin(int[] sums, int[] centre, int[] a, int[] b, int count, int shift) {
    int inner = weights[0];
    int outer = weights[1];
    for (int i = 0; i < count; i++) {
      sums[i] = inner * centre[i] + outer * (a[i] + b[i]) + (1 << Gaussian.BITS - 1) >> shift;
    }
  }

  private void addFour(int[] sums, int[] a, int[] b, int[] c, int[] d, int count, int tap) {
    int inner = weights[tap];
    int outer = weights[tap + 1];
    int shift = shiftAfter(tap + 1);
    for (int i = 0; i < count; i++) {
      sums[i] = sums[i] + inner * (a[i] + b[i]) + outer * (c[i] + d[i]) >> shift;
    }
  }

  private void end(int[] sums, int[] a, int[] b, int count) {
    int weight = weights[radius];
    for (int i = 0; i < count; i++) {
      sums[i] = sums[i] + weight * (a[i] + b[i]) >> Gaussian.BITS;
    }
  }

  /** Supplies the samples at a distance from the results. */
  private interface Taps {
    /** The array is valid until the next call with the same turn, which is from 0 to 3. */
    int[] at(int tap, int turn);
  }
}
