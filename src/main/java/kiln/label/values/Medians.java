package kiln.label.values;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import kiln.core.BlockSource;
import kiln.core.Conversions;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Scratch;

/**
 * The exact median of an image within each object, on the host. Of an even number of values it is
 * the mean of the middle two.
 *
 * <p>One pass gathers the values of as many objects as fit the memory, and sorts each object's. An
 * object that does not fit by itself is never gathered: four passes count its values by 16 bits at
 * a time, from the highest, and so narrow the middle ones down.
 */
@Internal
public final class Medians {
  private static final int BATCH = 1 << 16;
  private static final int DIGIT_BITS = 16;
  private static final int MAX_GATHERED = 1 << 30;

  private final BlockSource labels;
  private final BlockSource values;
  private final int[] objects;
  private final boolean skipNaN;
  private final Job job;

  /**
   * Takes two images of one size.
   *
   * @param objects the labels that occur, in ascending order
   * @param skipNaN whether NaN pixels are left out. Otherwise one makes its object's median NaN.
   */
  public Medians(BlockSource labels, BlockSource values, int[] objects, boolean skipNaN, Job job) {
    this.labels = labels;
    this.values = values;
    this.objects = objects;
    this.skipNaN = skipNaN;
    this.job = job;
  }

  /** Each object's median, given each one's number of pixels. */
  public double[] find(long[] pixelCounts) {
    long room = Math.min(MAX_GATHERED, job.budget().available() / Double.BYTES);
    double[] medians = new double[objects.length];
    for (int first = 0, end; first < objects.length; first = end) {
      long total = pixelCounts[first];
      for (end = first + 1; end < objects.length && total + pixelCounts[end] <= room; end++) {
        total += pixelCounts[end];
      }
      if (total <= room) {
        sortEach(first, end, pixelCounts, medians);
      } else {
        medians[first] = narrowDown(first, pixelCounts[first]);
      }
    }
    return medians;
  }

  private void sortEach(int first, int end, long[] pixelCounts, double[] medians) {
    int[] starts = new int[end - first + 1];
    for (int i = 0; i < end - first; i++) {
      starts[i + 1] = starts[i] + (int) pixelCounts[first + i];
    }
    double[] gathered = new double[starts[end - first]];
    AtomicIntegerArray next = new AtomicIntegerArray(starts);
    forRuns(
        first,
        end,
        (object, run, from, length) ->
            System.arraycopy(run, from, gathered, next.getAndAdd(object - first, length), length));
    job.forEach(
        end - first,
        i -> medians[first + (int) i] = middle(gathered, starts[(int) i], starts[(int) i + 1]));
  }

  private double middle(double[] gathered, int from, int to) {
    Arrays.sort(gathered, from, to);
    // Sorting puts NaN last.
    int end = to;
    while (end > from && Double.isNaN(gathered[end - 1])) {
      end--;
    }
    int count = end - from;
    return isMissing(count, to - from)
        ? Double.NaN
        : mean(gathered[from + (count - 1) / 2], gathered[from + count / 2]);
  }

  private double narrowDown(int object, long pixels) {
    // For the lower and the upper middle value: its digits so far, and its rank among the values
    // that begin with them.
    long[] digits = new long[2];
    long[] ranks = new long[2];
    for (int known = 0; known < Long.SIZE; known += DIGIT_BITS) {
      AtomicLongArray[] counts = countNextDigit(object, digits, known);
      if (known == 0) {
        long count = 0;
        for (int digit = 0; digit < counts[0].length(); digit++) {
          count += counts[0].get(digit);
        }
        if (isMissing(count, pixels)) {
          return Double.NaN;
        }
        ranks = new long[] {(count - 1) / 2, count / 2};
      }
      for (int side = 0; side < 2; side++) {
        int digit = 0;
        for (; ranks[side] >= counts[side].get(digit); digit++) {
          ranks[side] -= counts[side].get(digit);
        }
        digits[side] = digits[side] << DIGIT_BITS | digit;
      }
    }
    return mean(valueOf(digits[0]), valueOf(digits[1]));
  }

  /** For each of two beginnings of so many bits, counts the values by the digit that follows it. */
  private AtomicLongArray[] countNextDigit(int object, long[] beginnings, int bits) {
    AtomicLongArray[] counts = {
      new AtomicLongArray(1 << DIGIT_BITS), new AtomicLongArray(1 << DIGIT_BITS)
    };
    forRuns(
        object,
        object + 1,
        (index, run, from, length) -> {
          for (int i = from; i < from + length; i++) {
            long head = keyOf(run[i]) >>> Long.SIZE - bits - DIGIT_BITS;
            for (int side = 0; side < 2; side++) {
              if (head >>> DIGIT_BITS == beginnings[side] && !Double.isNaN(run[i])) {
                counts[side].incrementAndGet((int) head & (1 << DIGIT_BITS) - 1);
              }
            }
          }
        });
    return counts;
  }

  /** Visits, on all cores, each run of pixels that belongs to one of a range of objects. */
  private void forRuns(int first, int end, RunVisitor visitor) {
    job.forRanges(
        labels.shape().count(),
        BATCH,
        () -> {
          Scratch labelScratch = new Scratch();
          Scratch valueScratch = new Scratch();
          double[] label = new double[BATCH];
          double[] value = new double[BATCH];
          return (start, count) -> {
            Conversions.toDoubles(labelScratch.read(labels, start, count), label, 0);
            boolean valuesRead = false;
            for (int from = 0, to; from < count; from = to) {
              to = from + 1;
              while (to < count && label[to] == label[from]) {
                to++;
              }
              int object = Arrays.binarySearch(objects, first, end, (int) label[from]);
              if (object >= 0) {
                if (!valuesRead) {
                  Conversions.toDoubles(valueScratch.read(values, start, count), value, 0);
                  valuesRead = true;
                }
                visitor.visit(object, value, from, to - from);
              }
            }
          };
        });
  }

  private boolean isMissing(long numbers, long pixels) {
    return numbers == 0 || numbers < pixels && !skipNaN;
  }

  private static double mean(double lower, double upper) {
    return lower == upper ? lower : lower / 2 + upper / 2;
  }

  /** Bits whose unsigned order is that of the values. */
  private static long keyOf(double value) {
    long bits = Double.doubleToRawLongBits(value);
    return bits < 0 ? ~bits : bits ^ Long.MIN_VALUE;
  }

  private static double valueOf(long key) {
    return Double.longBitsToDouble(key < 0 ? key ^ Long.MIN_VALUE : ~key);
  }

  private interface RunVisitor {
    void visit(int object, double[] values, int from, int length);
  }
}
