package kiln.spectral.balance;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.DoubleBinaryOperator;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.spectral.Cube;
import kiln.spectral.cube.CubePart;
import kiln.spectral.cube.SampleLayout;

/** Finds, counts and masks the samples that a detector has clipped. */
@Internal
public final class Saturation {
  /** About the most samples that are searched for signs of clipping. */
  private static final long SEARCHED = 1 << 21;

  /** The most lines of a larger cube that are searched. */
  private static final int LINES = 64;

  /** Clipped samples pile up: there are over so many times as many as on the level below. */
  private static final int PILED = 3;

  private Saturation() {}

  /**
   * The value at which some bands of a cube seem to be clipped, or NaN. That is their greatest
   * sample, if it is the top of a converter's range and samples pile up there. Of a large cube only
   * some lines are read.
   */
  public static double suspect(Cube cube, int[] bands, Job job) {
    long line = (long) cube.width() * cube.bands();
    List<Cube> searched = new ArrayList<>();
    if (line * cube.height() <= SEARCHED) {
      searched.add(cube);
    } else {
      long lines = Math.max(1, Math.min(LINES, SEARCHED / line));
      for (int i = 0; i < lines; i++) {
        searched.add(cube.rows((int) ((i + 0.5) * cube.height() / lines), 1));
      }
    }
    double ignore = cube.ignoreValue();
    double top =
        measure(
            searched,
            bands,
            job,
            (block, at, step, n) -> max(block, at, step, n, ignore),
            Math::max);
    boolean clipped =
        isTopOfRange(top, cube.samples().type())
            && measure(
                    searched,
                    bands,
                    job,
                    (block, at, step, n) -> excess(block, at, step, n, top),
                    Double::sum)
                > 0;
    return clipped ? top : Double.NaN;
  }

  /** The number of pixels that reach a value in any of some bands. */
  public static long count(Cube cube, int[] bands, double value, Job job) {
    double level = asStored(cube, value);
    double ignore = cube.ignoreValue();
    return CubePart.countPixels(cube, bands, sample -> sample >= level && sample != ignore, 0, job);
  }

  /** A cube in which the samples from some value up are missing. It keeps its type. */
  public static Cube masked(Cube cube, double value) {
    BlockSource stored = cube.samples();
    PixelType type = stored.type();
    double level = asStored(cube, value);
    if (type.isInteger() && level > type.max()) {
      return cube;
    }
    double own = cube.ignoreValue();
    boolean marks = own == Math.rint(own) && own >= type.min() && own <= type.max();
    double missing = !type.isInteger() ? Double.NaN : marks ? own : type.max();
    Blocks.Access reader =
        (start, into) -> {
          stored.read(start, into);
          mask(into, level, missing);
        };
    Cube masked = cube.withSamples(Blocks.source(stored.shape(), type, reader));
    return type.isInteger() ? masked.withIgnoreValue(missing) : masked;
  }

  /** A value rounded as a cube's samples are. */
  public static double asStored(Cube cube, double value) {
    return cube.samples().type() == PixelType.FLOAT32 ? (float) value : value;
  }

  private static void mask(Block block, double level, double missing) {
    if (block.type() == PixelType.UINT16) {
      short[] samples = block.shorts();
      int least = (int) Math.ceil(level);
      short mark = (short) (int) missing;
      for (int i = block.offset(), end = i + block.length(); i < end; i++) {
        samples[i] = (samples[i] & 0xffff) >= least ? mark : samples[i];
      }
      return;
    }
    for (int i = 0; i < block.length(); i++) {
      if (block.get(i) >= level) {
        block.set(i, missing);
      }
    }
  }

  /** Whether a value is 8 or more bits that are all set, perhaps shifted to the top of 16. */
  private static boolean isTopOfRange(double value, PixelType type) {
    long bits = (long) value;
    long next = bits + Long.lowestOneBit(bits);
    boolean aligned = bits % 2 == 1 || next == 1 << 16;
    int least = type == PixelType.UINT8 ? 8 : 10;
    return bits == value && aligned && Long.bitCount(next) == 1 && Long.bitCount(bits) >= least;
  }

  /** The greatest sample of a run that is not the ignore value, or 0. */
  private static double max(Block block, int at, int step, int count, double ignore) {
    if (block.type() == PixelType.UINT16 && step == 1) {
      // The plain maximum is quick to find, and is the answer unless it is the ignore value.
      int greatest = max(block.shorts(), block.offset() + at, count);
      if (greatest != ignore) {
        return greatest;
      }
    }
    double greatest = 0;
    for (int i = 0; i < count; i++) {
      double value = block.get(at + i * step);
      if (value > greatest && value != ignore) {
        greatest = value;
      }
    }
    return greatest;
  }

  /**
   * The greatest of some unsigned samples. A branch that is seldom taken is quicker than a chain of
   * maxima.
   */
  private static int max(short[] samples, int from, int count) {
    int greatest = 0;
    for (int i = from; i < from + count; i++) {
      if ((samples[i] & 0xffff) > greatest) {
        greatest = samples[i] & 0xffff;
      }
    }
    return greatest;
  }

  /** By how much a run's samples at the top outweigh those on the level below. */
  private static double excess(Block block, int at, int step, int count, double top) {
    double below = top - Long.lowestOneBit((long) top);
    int excess = 0;
    for (int i = 0; i < count; i++) {
      double value = block.get(at + i * step);
      excess += value == top ? 1 : value >= below && value < top ? -PILED : 0;
    }
    return excess;
  }

  /** Measures all samples of some bands, run by run, and joins the figures, starting from 0. */
  private static double measure(
      List<Cube> cubes, int[] bands, Job job, Measure measure, DoubleBinaryOperator join) {
    Cube first = cubes.get(0);
    long parts = CubePart.count(first);
    DoubleAccumulator total = new DoubleAccumulator(join, 0);
    job.quiet()
        .forEach(
            cubes.size() * parts,
            CubePart.threads(first, 1, 0, job),
            () ->
                index -> {
                  CubePart part = new CubePart(cubes.get((int) (index / parts)), index % parts);
                  // New arrays for so few lines would cost more than the search does.
                  Scratch scratch = Scratch.borrow();
                  measure(
                      part.read(scratch),
                      part.layout(first.interleave()),
                      bands,
                      first.bands(),
                      measure,
                      total);
                  scratch.giveBack();
                });
    return total.get();
  }

  private static void measure(
      Block block,
      SampleLayout layout,
      int[] bands,
      int allBands,
      Measure measure,
      DoubleAccumulator total) {
    if (bands.length == allBands) {
      total.accumulate(measure.of(block, 0, 1, block.length()));
      return;
    }
    for (int y = 0; y < layout.rows; y++) {
      for (int band : bands) {
        total.accumulate(
            measure.of(block, layout.index(0, y, band), layout.pixelStride, layout.width));
      }
    }
  }

  /** Gives a figure for {@code count} samples of a block that lie {@code step} apart. */
  private interface Measure {
    double of(Block block, int at, int step, int count);
  }
}
