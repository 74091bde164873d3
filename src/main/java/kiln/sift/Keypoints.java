package kiln.sift;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import kiln.core.Job;
import kiln.core.KilnException;

/**
 * An image's keypoints, one per orientation, ordered by octave, level, row and column. Lengths are
 * in the image's pixels, with the first pixel's centre at (0, 0). It is immutable.
 */
public final class Keypoints {
  /** The number of values in a descriptor: 4 x 4 cells of 8 directions. */
  public static final int DESCRIPTOR_LENGTH = 128;

  // A keypoint's record, as the kernels write it: the sample's column, row and level in its octave,
  // then floats. Whole samples are kept apart from offsets, so that tiles change no bit.
  static final int COLUMN = 0;
  static final int ROW = 1;
  static final int LEVEL = 2;
  static final int OFFSET_X = 3;
  static final int OFFSET_Y = 4;
  static final int SIGMA = 5;
  static final int RESPONSE = 6;
  static final int ANGLE = 7;
  static final int WORDS = 8;

  /** The level's word holds the octave, counted from 0, above this many bits. */
  static final int OCTAVE_SHIFT = 8;

  private static final int MAX_SIZE = (Integer.MAX_VALUE - 8) / WORDS;

  private final int[] records;
  private final Descriptors descriptors;
  private final boolean doubled;

  /** Room for an engine to fill. */
  Keypoints(int size, boolean described, boolean doubled) {
    this(new int[size * WORDS], described ? new Descriptors(size) : null, doubled);
  }

  private Keypoints(int[] records, Descriptors descriptors, boolean doubled) {
    this.records = records;
    this.descriptors = descriptors;
    this.doubled = doubled;
  }

  /** Room for an engine to fill, with all of its arrays allocated at once, on all cores. */
  static Keypoints allocate(int size, SiftOptions options, Job job) {
    if (!options.descriptors()) {
      return new Keypoints(size, false, options.upscale());
    }
    int[][] records = new int[1][];
    Descriptors descriptors = new Descriptors(size);
    job.quiet()
        .forEach(
            1 + descriptors.pages.count(),
            piece -> {
              if (piece == 0) {
                records[0] = new int[size * WORDS];
              } else {
                descriptors.pages.array((int) piece - 1);
              }
            });
    return new Keypoints(records[0], descriptors, options.upscale());
  }

  /** The parts, one after the other. */
  static Keypoints join(List<Keypoints> parts, SiftOptions options) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    long total = parts.stream().mapToLong(Keypoints::size).sum();
    if (total > MAX_SIZE) {
      throw new KilnException(
          "The image has " + total + " keypoints, too many to hold. Raise 'contrast'.");
    }
    Keypoints all = new Keypoints((int) total, options.descriptors(), options.upscale());
    int at = 0;
    for (Keypoints part : parts) {
      part.copy(0, all, at, part.size());
      at += part.size();
    }
    return all;
  }

  /** The number of keypoints. Indices run from 0 to below it. */
  public int size() {
    return records.length / WORDS;
  }

  /** The position to the right of the first pixel's centre. */
  public double x(int index) {
    return position(index, COLUMN, OFFSET_X);
  }

  /** The position below the first pixel's centre. */
  public double y(int index) {
    return position(index, ROW, OFFSET_Y);
  }

  /** The scale: the blur of the lower of the two levels whose difference holds the extremum. */
  public double sigma(int index) {
    return real(index, SIGMA) * spacing(index);
  }

  /** The direction of the gradient in degrees, from 0 to below 360: 0 is along x and 90 along y. */
  public double angle(int index) {
    return real(index, ANGLE);
  }

  /** The magnitude of the fitted difference of Gaussians, with the range counted as 1. */
  public double response(int index) {
    return real(index, RESPONSE);
  }

  /** The octave, whose samples lie {@code 2^octave} pixels apart. The doubled image is -1. */
  public int octave(int index) {
    return (word(index, LEVEL) >> OCTAVE_SHIFT) - (doubled ? 1 : 0);
  }

  /** Whether descriptors were made: see {@link SiftOptions#withDescriptors}. */
  public boolean hasDescriptors() {
    return descriptors != null;
  }

  /**
   * One of a descriptor's 128 values, from 0 to 255.
   *
   * @throws KilnException if there are no descriptors
   */
  public int descriptor(int index, int element) {
    if (index < 0 || index >= size() || element < 0 || element >= DESCRIPTOR_LENGTH) {
      throw new IndexOutOfBoundsException("Element " + element + " of descriptor " + index);
    }
    return descriptors().page(index)[Descriptors.offset(index) + element] & 0xff;
  }

  int[] records() {
    return records;
  }

  Descriptors descriptors() {
    if (descriptors == null) {
      throw new KilnException("These keypoints were detected without descriptors.");
    }
    return descriptors;
  }

  int word(int index, int field) {
    return records[index * WORDS + field];
  }

  /** The keypoints with these indices, in that order. */
  Keypoints select(int[] indices) {
    Keypoints chosen = new Keypoints(indices.length, hasDescriptors(), doubled);
    for (int i = 0; i < indices.length; i++) {
      copy(indices[i], chosen, i, 1);
    }
    return chosen;
  }

  /** Those with the highest responses, in their order. Of equal ones, the first are kept. */
  Keypoints strongest(int count) {
    if (size() <= count) {
      return this;
    }
    // Positive floats are ordered as their bits are.
    long[] ranked = new long[size()];
    Arrays.setAll(ranked, i -> (long) -word(i, RESPONSE) << Integer.SIZE | i);
    Arrays.sort(ranked);
    return select(IntStream.range(0, count).map(i -> (int) ranked[i]).sorted().toArray());
  }

  private void copy(int from, Keypoints target, int to, int count) {
    System.arraycopy(records, from * WORDS, target.records, to * WORDS, count * WORDS);
    if (descriptors != null) {
      descriptors.copy(from, target.descriptors, to, count);
    }
  }

  private float real(int index, int field) {
    return Float.intBitsToFloat(word(index, field));
  }

  /** The distance in pixels between the samples of a keypoint's octave. */
  private double spacing(int index) {
    return 0.5 * (1L << octave(index) + 1);
  }

  /** Doubling puts two samples in each pixel, a quarter of a pixel either side of its centre. */
  private double position(int index, int sample, int offset) {
    double inOctave = word(index, sample) + (double) real(index, offset);
    return inOctave * spacing(index) - (doubled ? 0.25 : 0);
  }
}
