package kiln.segment.method;

import kiln.core.Samples;
import kiln.segment.filter.Filters;

/** How often each level occurs in an image. */
final class LevelCounts {
  /** Each threshold that is tried is one part in so many above the one before. */
  private static final int THRESHOLD_STEPS = 64;

  private final long[] counts;

  <I extends Samples> LevelCounts(Filters<I> filters, I image) {
    counts = filters.values(image).countLevels();
  }

  long at(int level) {
    return counts[level];
  }

  /** Leaves some pixels of a level out. */
  LevelCounts without(int level, long pixels) {
    counts[level] -= pixels;
    return this;
  }

  /** The lowest level that more than a share of the pixels do not exceed. */
  int quantile(double share) {
    long pixels = 0;
    for (long count : counts) {
      pixels += count;
    }
    double wanted = share * pixels;
    long sum = 0;
    for (int level = 0; level < counts.length; level++) {
      sum += counts[level];
      if (sum > wanted) {
        return level;
      }
    }
    return 0;
  }

  int highest() {
    int level = counts.length - 1;
    while (level > 0 && counts[level] == 0) {
      level--;
    }
    return level;
  }

  /** The least difference between two levels above 0 that occur, or 0 if there are no two. */
  int step() {
    int least = counts.length;
    for (int level = 1, before = 0; level < counts.length; level++) {
      if (counts[level] > 0) {
        least = before == 0 ? least : Math.min(least, level - before);
        before = level;
      }
    }
    return least % counts.length;
  }

  /** The root mean square of the levels, without those above a quantile. */
  double rootMeanSquare(double share) {
    double squares = 0;
    long pixels = 0;
    for (int level = quantile(share); level >= 0; level--) {
      squares += (double) level * level * counts[level];
      pixels += counts[level];
    }
    return Math.sqrt(squares / Math.max(1, pixels));
  }

  /** Splits the levels where the cross entropy is least, which is Li's method. */
  Split split() {
    long pixels = 0;
    long total = 0;
    for (int level = 0; level < counts.length; level++) {
      pixels += counts[level];
      // Levels count from 1 here, since the method takes their logarithms.
      total += (level + 1) * counts[level];
    }
    Split best = new Split(counts.length, 0, counts.length);
    double highest = Double.NEGATIVE_INFINITY;
    long below = 0;
    long sum = 0;
    for (int level = 0, next = 0; level < counts.length; level++) {
      below += counts[level];
      sum += (level + 1) * counts[level];
      if (level >= next && below > 0 && below < pixels) {
        next = level + 1 + level / THRESHOLD_STEPS;
        double low = (double) sum / below;
        double high = (double) (total - sum) / (pixels - below);
        double gain = sum * StrictMath.log(low) + (total - sum) * StrictMath.log(high);
        if (gain > highest) {
          highest = gain;
          best = new Split((high - low) / StrictMath.log(high / low) - 1, low - 1, high - 1);
        }
      }
    }
    return best;
  }

  /** A threshold, and the mean levels below and above it. */
  static final class Split {
    final double threshold;
    final double background;
    final double foreground;

    Split(double threshold, double background, double foreground) {
      this.threshold = threshold;
      this.background = background;
      this.foreground = foreground;
    }
  }
}
