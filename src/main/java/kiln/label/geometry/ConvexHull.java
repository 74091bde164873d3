package kiln.label.geometry;

import kiln.core.Internal;

/**
 * One object's convex hull, as a left and a right side that run downwards, with y counted from the
 * object's first row. One thread reuses it for object after object.
 *
 * <p>Each side is traced once, with a point for each row, by the monotone chain of Andrew, "Another
 * efficient algorithm for convex hulls in two dimensions", Information Processing Letters 9(5),
 * 1979. Widening that hull by a square gives the hull of the pixels' corners. Widening it by a
 * diamond gives the hull of the middles of their edges.
 */
@Internal
public final class ConvexHull {
  private final Side left = new Side(1);
  private final Side right = new Side(-1);

  /** The pixels' corners on the hull. */
  private double[] xs = new double[32];

  private double[] ys = new double[32];

  /**
   * Traces the hull of an object. The ends of its rows are in {@code ends} from the index {@code
   * from} on, as {@code ConvexHulls.RowEndFinder} gives them.
   */
  public void trace(int[] ends, int from, int rows) {
    left.trace(ends, from, rows);
    right.trace(ends, from, rows);
  }

  /**
   * The maximum Feret diameter as a calibrated vector: the longest one from a corner of a pixel to
   * another. Among equals it is the first in the order of the rows, as in MorphoLibJ.
   */
  public double[] feret(double pixelWidth, double pixelHeight) {
    int count = listCorners();
    double[] best = new double[2];
    // Steps are compared in pixel widths, so that rounding settles no tie differently in another
    // unit.
    double aspect = pixelHeight / pixelWidth;
    double most = 0;
    for (int i = 0; i < count; i++) {
      for (int j = i + 1; j < count; j++) {
        double x = xs[j] - xs[i];
        double y = (ys[j] - ys[i]) * aspect;
        if (x * x + y * y > most) {
          most = x * x + y * y;
          best[0] = x * pixelWidth;
          best[1] = (ys[j] - ys[i]) * pixelHeight;
        }
      }
    }
    return best;
  }

  /**
   * The number of pixels whose centres lie in the hull of the middles of the pixels' edges. As in
   * MorphoLibJ, a centre on the left side is inside, and one on the right side is not.
   */
  public long pixelsInside() {
    return right.sumOfFirstCentres() - left.sumOfFirstCentres();
  }

  /** Lists the corners on the hull: by their pixel's row, then left first, then top first. */
  private int listCorners() {
    if (xs.length < left.size + right.size + 2) {
      xs = new double[2 * (left.size + right.size)];
      ys = new double[xs.length];
    }
    int count = 0;
    for (int l = 0, r = 0; l < left.size || r < right.size; ) {
      boolean onLeft = r == right.size || l < left.size && left.ys[l] <= right.ys[r];
      Side side = onLeft ? left : right;
      int point = onLeft ? l++ : r++;
      // A side shows the top corners on its way out, and the bottom ones on its way back in.
      if (point == 0 || side.inwards(point - 1) < 0) {
        xs[count] = side.xs[point];
        ys[count++] = side.ys[point];
      }
      if (point == side.size - 1 || side.inwards(point) > 0) {
        xs[count] = side.xs[point];
        ys[count++] = side.ys[point] + 1;
      }
    }
    return count;
  }

  /** A monotone chain through the outer edges of the rows. */
  private static final class Side {
    /** The sign of x towards the inside. */
    private final int inward;

    private int[] xs = new int[16];
    private int[] ys = new int[16];
    private int size;

    Side(int inward) {
      this.inward = inward;
    }

    void trace(int[] ends, int from, int rows) {
      if (xs.length < rows) {
        xs = new int[rows];
        ys = new int[rows];
      }
      int count = 0;
      for (int row = 0; row < rows; row++) {
        int stop = ends[from + 2 * row + 1];
        xs[count] = inward > 0 ? ~ends[from + 2 * row] : stop;
        ys[count] = row;
        count += stop == 0 ? 0 : 1;
      }
      count = count > 2 ? dropDents(dropDents(count)) : count;
      size = 0;
      for (int point = 0; point < count; point++) {
        add(xs[point], ys[point]);
      }
    }

    /**
     * Drops the points that do not bulge beyond their neighbours, and returns how many are left.
     * That is most of those that the chain would drop, without its mispredicted branches.
     */
    private int dropDents(int count) {
      int kept = 1;
      long fromX = xs[0];
      long fromY = ys[0];
      for (int point = 1; point < count - 1; point++) {
        int x = xs[point];
        int y = ys[point];
        xs[kept] = x;
        ys[kept] = y;
        kept += (int) (-bulge(fromX, fromY, x, y, xs[point + 1], ys[point + 1]) >>> 63);
        fromX = x;
        fromY = y;
      }
      xs[kept] = xs[count - 1];
      ys[kept] = ys[count - 1];
      return kept + 1;
    }

    private void add(int x, int y) {
      while (size > 1 && bulge(xs[size - 2], ys[size - 2], xs[size - 1], ys[size - 1], x, y) <= 0) {
        size--;
      }
      xs[size] = x;
      ys[size++] = y;
    }

    /** How far the edge from a point to the next goes towards the inside. */
    long inwards(int point) {
      return (long) (xs[point + 1] - xs[point]) * inward;
    }

    /** The sum over the rows of the first x whose pixel's centre is not left of this side. */
    long sumOfFirstCentres() {
      // In half pixels. The side begins on top of its first pixel, and ends below its last.
      long x = 2L * xs[0] + inward;
      long y = 0;
      long sum = 0;
      for (int point = 0; point < size; point++) {
        int last = point == size - 1 ? 1 : touchedBy(point);
        for (int tip = point == 0 ? 0 : touchedBy(point - 1); tip <= last; tip++) {
          long nextX = 2L * xs[point] + (tip == 0 ? 0 : inward);
          long nextY = 2L * ys[point] + 1 + tip;
          sum += sumAlong(x, y, nextX, nextY);
          x = nextX;
          y = nextY;
        }
      }
      return sum;
    }

    /** The tip of a diamond that the edge after a point touches: top -1, outer 0 or bottom 1. */
    private int touchedBy(int point) {
      long across = inwards(point);
      return Math.abs(across) > ys[point + 1] - ys[point] ? Long.signum(across) : 0;
    }

    /**
     * The part of {@link #sumOfFirstCentres} from the rows whose centres lie between two points of
     * the side, the upper one left out. The points are in half pixels.
     */
    private static long sumAlong(long fromX, long fromY, long toX, long toY) {
      long down = toY - fromY;
      long sum = 0;
      for (long y = fromY + 1 | 1; y <= toY; y += 2) {
        // This is below 2^45, so dividing it as a double never rounds to the next whole number.
        double across = (fromX - 1) * down + (toX - fromX) * (y - fromY);
        double x = across / (2 * down);
        // This rounds up. Math.ceil is a slow call until the optimising compiler has been here.
        long whole = (long) x;
        sum += whole + (Double.doubleToRawLongBits(whole - x) >>> 63);
      }
      return sum;
    }

    /** Above 0 if a point lies outside the line from the one before it to the one after. */
    private long bulge(long fromX, long fromY, long x, long y, long toX, long toY) {
      return ((toX - fromX) * (y - fromY) - (x - fromX) * (toY - fromY)) * inward;
    }
  }
}
