package kiln.segment.filter;

/** The minimum or the maximum in a window. */
final class Extreme extends Window {
  final boolean highest;
  private final int width;

  Extreme(int radius, boolean highest) {
    super(radius);
    this.highest = highest;
    width = 2 * radius + 1;
  }

  /** Each step doubles the span that a sample stands for. */
  @Override
  void along(int[] line, int count, int[][] spares, int[] into) {
    int span = 1;
    for (; 2 * span < width; span *= 2) {
      int valid = count + width - 2 * span;
      System.arraycopy(line, span, spares[0], 0, valid);
      join(line, spares[0], line, valid);
    }
    System.arraycopy(line, width - span, spares[0], 0, count);
    join(line, spares[0], into, count);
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
