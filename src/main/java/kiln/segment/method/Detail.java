package kiln.segment.method;

/**
 * A sample of an image's detail at one scale, which tells noise from objects by its distribution.
 * Noise is normal however it has been blurred. A few objects add long tails to that, and leave the
 * middle as it is. Many objects make it lopsided, peaked or flat.
 */
final class Detail {
  /** The 70th and 90th percentiles of a standard normal variable. */
  private static final double INNER = 0.5244;

  private static final double OUTER = 1.2816;

  /** In noise, the deviations that those two suggest are within this factor of each other. */
  private static final double MOST_RATIO = 1.2;

  /** How far noise may be from a normal variable's skewness, and below its kurtosis. */
  private static final double MOST_SKEWNESS = 0.35;

  private static final double MOST_FLATNESS = 0.25;

  /** Those limits widen by so many standard errors of the sample. */
  private static final double ERRORS = 2;

  /** Skewness comes from a few objects if the excess kurtosis is so many times as large. */
  private static final double FEW = 2.5;

  /**
   * Detail is banding if the means of the rows or of the columns have this share of its variance.
   */
  private static final double BANDED = 0.7;

  /** Detail below this share of the step between two values may come from their rounding. */
  private static final double ROUNDED = 0.2;

  private final int lowest;

  /** For each value from the lowest on, how many in the sample do not exceed it. */
  private final int[] ranks;

  private final double independent;
  private final double deviation;
  private final double skewness;
  private final double excessKurtosis;
  private final boolean banded;

  /**
   * Takes the values at a grid of pixels.
   *
   * @param independent the number of independent values that they are worth
   */
  Detail(int[] values, int columns, int rows, double independent) {
    this.independent = independent;
    long total = 0;
    int low = values[0];
    int high = low;
    for (int value : values) {
      total += value;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
    lowest = low;
    ranks = ranks(values, low, high);
    double mean = (double) total / values.length;
    double[] moments = new double[3];
    double[] columnSums = new double[columns];
    double[] rowSums = new double[rows];
    for (int start = 0; start < values.length; start += columns) {
      int row = start / columns % rows;
      for (int column = 0; column < columns; column++) {
        double value = values[start + column] - mean;
        double square = value * value;
        moments[0] += square;
        moments[1] += square * value;
        moments[2] += square * square;
        columnSums[column] += value;
        rowSums[row] += value;
      }
    }
    double variance = moments[0] / values.length;
    deviation = Math.sqrt(variance);
    skewness = Math.abs(moments[1] / moments[0] / deviation);
    excessKurtosis = moments[2] / moments[0] / variance - 3;
    double between =
        Math.max(varianceOfMeans(columnSums, values), varianceOfMeans(rowSums, values));
    banded = Math.min(columns, rows) > 8 && between > BANDED * variance;
  }

  /**
   * The standard deviation of the noise in the detail, or NaN if objects hide it.
   *
   * @param step the least difference between two of the image's levels, or 0 to ignore it
   */
  double noise(int step) {
    double error = ERRORS / Math.sqrt(independent);
    boolean lopsided = skewness > MOST_SKEWNESS + Math.sqrt(6) * error;
    boolean flat = excessKurtosis < -MOST_FLATNESS - Math.sqrt(24) * error;
    if (banded || deviation < ROUNDED * step && !lopsided && !flat) {
      return deviation;
    }
    double inner = (quantile(0.7) - quantile(0.3)) / (2 * INNER);
    double above = (quantile(0.9) - quantile(0.5)) / OUTER;
    double below = (quantile(0.5) - quantile(0.1)) / OUTER;
    double most = MOST_RATIO + 1.5 * error;
    boolean normal = Math.max(above, below) < most * inner && inner < most * Math.min(above, below);
    boolean crowded = flat || lopsided && excessKurtosis < FEW * skewness;
    return normal && !crowded ? inner : Double.NaN;
  }

  private double quantile(double share) {
    int rank = (int) (share * ranks[ranks.length - 1]);
    int at = 0;
    while (ranks[at] <= rank) {
      at++;
    }
    return lowest + at;
  }

  /** Differences of levels have so few values that counting them is quicker than sorting. */
  private static int[] ranks(int[] values, int lowest, int highest) {
    int[] ranks = new int[highest - lowest + 1];
    for (int value : values) {
      ranks[value - lowest]++;
    }
    for (int i = 1; i < ranks.length; i++) {
      ranks[i] += ranks[i - 1];
    }
    return ranks;
  }

  private static double varianceOfMeans(double[] sums, int[] values) {
    double squares = 0;
    for (double sum : sums) {
      squares += sum * sum;
    }
    return squares * sums.length / values.length / values.length;
  }
}
