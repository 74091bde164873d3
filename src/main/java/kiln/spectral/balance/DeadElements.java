package kiln.spectral.balance;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import kiln.core.Job;

/**
 * The dead elements in one line of a detector, and the live columns of their band that each is
 * interpolated from.
 */
final class DeadElements {
  /** More neighbouring columns than this with no signal are no defect, but a lack of light. */
  private static final int LONGEST_RUN = 8;

  /** An element is dead if its response is below this share of that of its neighbours. */
  private static final double WEAK = 0.1;

  private static final Element[] NONE = {};

  private final Element[][] byBand;

  /**
   * Finds the elements whose response is not above 0.
   *
   * @param responses gives a band's response to light in each column, on any thread
   * @param orWeak whether those far below their neighbours count too
   */
  DeadElements(int bands, IntFunction<double[]> responses, boolean orWeak) {
    byBand = new Element[bands][];
    Job.unwatched()
        .forEach(
            bands,
            band -> {
              double[] row = responses.apply((int) band);
              byBand[(int) band] = isEven(row) ? NONE : find(row, orWeak);
            });
  }

  /** The dead elements of a band, from left to right. */
  Element[] in(int band) {
    return byBand[band];
  }

  /** A quick test that most bands pass, and none with a dead element. */
  private static boolean isEven(double[] row) {
    double low = row[row.length / 2] * Math.sqrt(WEAK);
    double high = low / WEAK;
    for (double value : row) {
      if (!(value > low && value < high)) {
        return false;
      }
    }
    return true;
  }

  private static Element[] find(double[] row, boolean orWeak) {
    List<Element> found = new ArrayList<>();
    int live = -1;
    for (int x = 0; x <= row.length; x++) {
      if (x == row.length || row[x] > 0 && !(orWeak && isWeak(row, x))) {
        int run = x - live - 1;
        for (int dead = live + 1; dead < x && run <= LONGEST_RUN && run < row.length; dead++) {
          found.add(new Element(dead, live < 0 ? x : live, x == row.length ? live : x));
        }
        live = x;
      }
    }
    return found.toArray(NONE);
  }

  /** Whether the brighter of two columns on each side far outshines a column. */
  private static boolean isWeak(double[] row, int x) {
    double limit = row[x] / WEAK;
    boolean left = x == 0 || row[x - 1] > limit || x > 1 && row[x - 2] > limit;
    int last = row.length - 1;
    return left
        && last > 0
        && (x == last || row[x + 1] > limit || x < last - 1 && row[x + 2] > limit);
  }

  /** A dead column between two live ones. At an edge of the detector those two are the same. */
  static final class Element {
    final int column;
    final int left;
    final int right;

    Element(int column, int left, int right) {
      this.column = column;
      this.left = left;
      this.right = right;
    }

    double between(double atLeft, double atRight) {
      return left == right
          ? atLeft
          : atLeft + (atRight - atLeft) * (column - left) / (right - left);
    }
  }
}
