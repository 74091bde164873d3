package kiln.label.measure;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.core.KilnException;

/**
 * A record of sums for each object, laid out as the kernels keep it: see {@link RecordLayout}. A
 * sum's lowest word comes first. A minimum is kept as the maximum of the bitwise complement, so an
 * empty record is all zeros.
 */
@Internal
public final class Records {
  private static final long WORD = 0xffff_ffffL;

  final RecordLayout layout;
  private final int stride;
  private final int[] words;

  Records(Quantity quantity, int objects) {
    layout = quantity.layout();
    stride = layout.stride;
    words = new int[length(quantity, objects)];
  }

  /** Empty records of each quantity, for so many objects. */
  static List<Records> empty(List<Quantity> quantities, int objects) {
    return quantities.stream().map(each -> new Records(each, objects)).collect(Collectors.toList());
  }

  /** The number of words in the records of so many objects. */
  static int length(Quantity quantity, int objects) {
    long length = (long) objects * quantity.layout().stride;
    if (length > Integer.MAX_VALUE - 8) {
      throw new KilnException("A table cannot hold " + objects + " objects. Filter them by size.");
    }
    return (int) length;
  }

  int[] words() {
    return words;
  }

  int objects() {
    return words.length / stride;
  }

  /**
   * Widens a range to cover two values. A range is a pair of the maxima: a minimum, then a maximum.
   */
  void cover(int object, int range, int min, int max) {
    raise(object * stride + 2 * range, ~min);
    raise(object * stride + 2 * range + 1, max);
  }

  int min(int object, int range) {
    return ~words[object * stride + 2 * range];
  }

  int max(int object, int range) {
    return words[object * stride + 2 * range + 1];
  }

  /** Adds to one of the sums of two words. */
  void add(int object, int sum, long value) {
    int at = object * stride + layout.sum(sum);
    long total = pair(at) + value;
    words[at] = (int) total;
    words[at + 1] = (int) (total >>> 32);
  }

  /** Adds the product of two numbers from 0 to 2^63 to one of the sums of products. */
  void addProduct(int object, int product, long a, long b) {
    int at = object * stride + layout.product(product);
    if (layout.productWords == 2) {
      long total = pair(at) + a * b;
      words[at] = (int) total;
      words[at + 1] = (int) (total >>> 32);
    } else {
      carry(at, (a & WORD) * (b & WORD));
      carry(at + 1, (a >>> 32) * (b & WORD) + (a & WORD) * (b >>> 32));
      carry(at + 2, (a >>> 32) * (b >>> 32));
    }
  }

  /**
   * Adds a record of another table. No sum overflows, so all the sums can be added as one long
   * number.
   */
  void merge(int object, Records other, int otherObject) {
    int at = object * stride;
    int from = otherObject * stride;
    for (int i = 0; i < layout.maxima; i++) {
      raise(at + i, other.words[from + i]);
    }
    long sum = 0;
    for (int i = layout.maxima; i < stride; i++) {
      sum = (sum >>> 32) + (words[at + i] & WORD) + (other.words[from + i] & WORD);
      words[at + i] = (int) sum;
    }
  }

  void clear(int object) {
    Arrays.fill(words, object * stride, (object + 1) * stride, 0);
  }

  long sum(int object, int sum) {
    return pair(object * stride + layout.sum(sum));
  }

  /** A sum of products, or a negative number if it does not fit a long. */
  long smallProduct(int object, int product) {
    int at = object * stride + layout.product(product);
    return layout.productWords == 2 || pair(at + 2) == 0 ? pair(at) : -1;
  }

  BigInteger product(int object, int product) {
    int at = object * stride + layout.product(product);
    long low = pair(at);
    long high = layout.productWords == 2 ? 0 : pair(at + 2);
    if (high == 0 && low >= 0) {
      return BigInteger.valueOf(low);
    }
    BigInteger upper = BigInteger.valueOf(low < 0 ? high + 1 : high).shiftLeft(Long.SIZE);
    return upper.add(BigInteger.valueOf(low));
  }

  /**
   * The mean of a times b minus the product of their means. It subtracts exact integers, so nothing
   * is lost to cancellation.
   */
  public static double covariance(long count, BigInteger sumA, BigInteger sumB, BigInteger sumAb) {
    int countBits = Long.SIZE - Long.numberOfLeadingZeros(count);
    boolean small =
        Math.max(countBits + sumAb.bitLength(), sumA.bitLength() + sumB.bitLength()) < 63;
    double scaled =
        small
            ? count * sumAb.longValue() - sumA.longValue() * sumB.longValue()
            : sumAb.multiply(BigInteger.valueOf(count)).subtract(sumA.multiply(sumB)).doubleValue();
    return scaled / count / count;
  }

  private long pair(int at) {
    return (long) words[at + 1] << 32 | words[at] & WORD;
  }

  private void raise(int at, int value) {
    if (Integer.compareUnsigned(value, words[at]) > 0) {
      words[at] = value;
    }
  }

  private void carry(int from, long unsigned) {
    long rest = unsigned;
    for (int at = from; rest != 0; at++) {
      long sum = (words[at] & WORD) + (rest & WORD);
      words[at] = (int) sum;
      rest = (rest >>> 32) + (sum >>> 32);
    }
  }
}
