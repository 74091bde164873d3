package kiln.threshold;

import java.util.Arrays;
import kiln.core.Block;

/** The values of an image whose parts are read elsewhere, as on the machines of a cluster. */
final class PartValues extends ImageValues {
  private final ImageValues whole;
  private final Parts parts;

  /** Of {@code whole}, only a small sample is read. */
  PartValues(ImageValues whole, Parts parts) {
    this.whole = whole;
    this.parts = parts;
  }

  @Override
  public long[] countLevels() {
    return parts.ask(ImageValues::countLevels, PartValues::add);
  }

  @Override
  long pixelCount() {
    return whole.pixelCount();
  }

  @Override
  double[] range(double low, double high) {
    return parts.ask(
        part -> part.range(low, high),
        (a, b) -> new double[] {Math.min(a[0], b[0]), Math.max(a[1], b[1])});
  }

  @Override
  long[] count(Bins bins) {
    return parts.ask(part -> part.count(bins), PartValues::add);
  }

  @Override
  Block read(long start, int count) {
    return whole.read(start, count);
  }

  private static long[] add(long[] a, long[] b) {
    long[] sum = new long[a.length];
    Arrays.setAll(sum, bin -> a[bin] + b[bin]);
    return sum;
  }
}
