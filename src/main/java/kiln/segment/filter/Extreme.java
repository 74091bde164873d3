package kiln.segment.filter;

/** The minimum or the maximum in a window. */
final class Extreme extends AxisFilter {
  final boolean highest;
  private final int width;

  Extreme(int radius, boolean highest) {
    super(radius);
    this.highest = highest;
    width = 2 * radius + 1;
  }

  /**
   * A window is as many pairs of samples as its radius, and one more sample at one end. Each step
   * doubles the number of pairs that an element stands for.
   */
  @Override
  void along(int[][] halves, int half, int[][] spares, int[] into) {
    int[] pairs = spares[0];
    int[] others = spares[1];
    join(halves[0], halves[1], pairs, half + radius);
    for (int span = 1; span < radius; ) {
      int shift = Math.min(span, radius - span);
      span += shift;
      int valid = half + radius + 1 - span;
      System.arraycopy(pairs, shift, others, 0, valid);
      join(pairs, others, pairs, valid);
    }
    System.arraycopy(pairs, 1, pairs, half, half);
    System.arraycopy(halves[0], radius, others, 0, half);
    System.arraycopy(halves[1], 0, others, half, half);
    join(pairs, others, into, 2 * half);
  }

  /**
   * The lines come in groups of the window's width, so a window is the end of one group and the
   * start of the next. This is van Herk's method, which takes three steps for any width.
   */
  @Override
  Across across(int length) {
    int[][] lines = new int[width][length];
    int[] start = new int[length];
    int[] result = new int[length];
    return new Across() {
      @Override
      public int[] slot(int line) {
        return lines[line % width];
      }

      @Override
      public int[] take(int line, int count) {
        int at = line % width;
        if (at == width - 1) {
          for (int i = at; i > 0; i--) {
            join(lines[i - 1], lines[i], lines[i - 1], count);
          }
          return lines[0];
        }
        join(at == 0 ? lines[0] : start, lines[at], start, count);
        join(start, lines[at + 1], result, count);
        return result;
      }
    };
  }

  private void join(int[] one, int[] other, int[] into, int count) {
    if (highest) {
      Levels.higher(one, other, into, count);
    } else {
      Levels.lower(one, other, into, count);
    }
  }
}
