package kiln.label.measure;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Conversions;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Numbers;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.core.Shape;

/**
 * Reads a label image of any type, and with any gaps between its labels, as INT32 labels from 1 to
 * {@link #count}.
 */
@Internal
public final class DenseLabels implements BlockSource {
  private static final int PAGE_BITS = 16;
  private static final int BATCH = 1 << 16;

  private final BlockSource source;
  private final int count;

  /** The source's labels in order, or null if they have no gaps. */
  private final int[] labels;

  private DenseLabels(BlockSource source, int count, int[] labels) {
    this.source = source;
    this.count = count;
    this.labels = labels;
  }

  /** An image whose labels are known to be at most {@code count}. */
  public static DenseLabels upTo(int count, BlockSource source) {
    return new DenseLabels(source, count, null);
  }

  /** Reads an image once to find its labels, and refuses any value that cannot be a label. */
  public static DenseLabels scan(BlockSource source, Job job) {
    // A bit for each label, in pages that exist only where labels do.
    AtomicReferenceArray<AtomicLongArray> pages = new AtomicReferenceArray<>(1 << 31 - PAGE_BITS);
    job.forRanges(
        source.shape().count(),
        BATCH,
        () -> {
          Scratch scratch = new Scratch();
          double[] values = new double[BATCH];
          return (start, length) -> {
            Conversions.toDoubles(scratch.read(source, start, length), values, 0);
            for (int i = 0; i < length; i++) {
              if (Math.abs(values[i]) > 0 && (i == 0 || values[i] != values[i - 1])) {
                mark(pages, values[i], source.type());
              }
            }
          };
        });
    IntStream.Builder found = IntStream.builder();
    for (int page = 0; page < pages.length(); page++) {
      AtomicLongArray words = pages.get(page);
      for (int w = 0; words != null && w < words.length(); w++) {
        for (long bits = words.get(w); bits != 0; bits &= bits - 1) {
          found.add(page << PAGE_BITS | w * Long.SIZE + Long.numberOfTrailingZeros(bits));
        }
      }
    }
    int[] labels = found.build().toArray();
    boolean gaps = labels.length > 0 && labels[labels.length - 1] != labels.length;
    return new DenseLabels(source, labels.length, gaps ? labels : null);
  }

  /** The same objects, with background wherever an image is NaN. */
  DenseLabels withoutNaNsOf(BlockSource image) {
    Blocks.Access reader =
        (start, into) -> {
          read(start, into);
          float[] values = new float[into.length()];
          Conversions.toFloats(new Scratch().read(image, start, values.length), values, 0);
          int[] pixels = into.ints();
          for (int i = 0; i < values.length; i++) {
            if (Float.isNaN(values[i])) {
              pixels[into.offset() + i] = 0;
            }
          }
        };
    return upTo(count, Blocks.source(shape(), PixelType.INT32, reader));
  }

  /** The error for a value that cannot be a label. */
  static KilnException notALabel(double value, PixelType type) {
    return new KilnException(
        "Labels are whole numbers from 0 to 2^31 - 1, but the image holds "
            + (type == PixelType.FLOAT32 ? Float.toString((float) value) : Numbers.format(value))
            + ". Label it first.");
  }

  int count() {
    return count;
  }

  /**
   * A function from an object, counted from 0, to its label in the source. It keeps no reference to
   * the source.
   */
  IntUnaryOperator labels() {
    int[] sorted = labels;
    return sorted == null ? object -> object + 1 : object -> sorted[object];
  }

  /** These labels as a type that can hold them. It is the source itself if that needs no change. */
  BlockSource as(PixelType type) {
    return labels == null && source.type() == type ? source : Blocks.as(type, this);
  }

  @Override
  public Shape shape() {
    return source.shape();
  }

  @Override
  public PixelType type() {
    return PixelType.INT32;
  }

  @Override
  public void read(long start, Block into) {
    if (source.type() == PixelType.INT32) {
      source.read(start, into);
    } else {
      Scratch scratch = Scratch.borrow();
      toLabels(scratch.read(source, start, into.length()), into);
      scratch.giveBack();
    }
    if (labels != null) {
      closeGaps(into.ints(), into.offset(), into.offset() + into.length());
    }
  }

  /** A cast turns NaN into background. */
  private static void toLabels(Block raw, Block into) {
    if (raw.type() == PixelType.FLOAT32) {
      float[] floats = raw.floats();
      int[] out = into.ints();
      for (int i = 0, from = raw.offset(), at = into.offset(); i < raw.length(); i++) {
        out[at + i] = (int) floats[from + i];
      }
    } else {
      Conversions.convert(raw, into);
    }
  }

  private void closeGaps(int[] pixels, int from, int to) {
    int last = 0;
    int dense = 0;
    for (int i = from; i < to; i++) {
      if (pixels[i] != 0) {
        dense = pixels[i] == last ? dense : Arrays.binarySearch(labels, pixels[i]) + 1;
        last = pixels[i];
        pixels[i] = dense;
      }
    }
  }

  private static void mark(
      AtomicReferenceArray<AtomicLongArray> pages, double value, PixelType type) {
    int label = (int) value;
    if (label != value || label < 0) {
      throw notALabel(value, type);
    }
    int page = label >> PAGE_BITS;
    if (pages.get(page) == null) {
      pages.compareAndSet(page, null, new AtomicLongArray((1 << PAGE_BITS) / Long.SIZE));
    }
    int word = (label & (1 << PAGE_BITS) - 1) / Long.SIZE;
    if ((pages.get(page).get(word) & 1L << label) == 0) {
      pages.get(page).accumulateAndGet(word, 1L << label, (a, b) -> a | b);
    }
  }
}
