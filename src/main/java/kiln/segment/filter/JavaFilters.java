package kiln.segment.filter;

import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import kiln.core.Block;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.core.ScratchImages;
import kiln.core.Shape;
import kiln.core.View;
import kiln.label.LabelOptions;
import kiln.label.connect.LabelEngine;
import kiln.label.connect.SlabLabelling;
import kiln.threshold.ImageValues;

/**
 * The filters on the Java engine. Each passes over its image in pieces that fit the processor's
 * cache, so the images themselves may be in files.
 */
@Internal
public final class JavaFilters extends Filters<View> {
  /** Loops are this short so that they are called often, which gets them compiled early. */
  private static final int BATCH = 1 << 12;

  private static final int PIECE = 1 << 16;

  private final ScratchImages scratch;
  private final Job job;

  public JavaFilters(ScratchImages scratch, Job job) {
    this.scratch = scratch;
    this.job = job.quiet();
  }

  @Override
  public Job job() {
    return job;
  }

  @Override
  public ImageValues values(View image) {
    return ImageValues.of(image, job);
  }

  @Override
  public long excessEnergy(View a, View b, int offset) {
    LongAdder energy = new LongAdder();
    forExcesses(a, b, offset, (values, count) -> energy.add(sumOfSquares(values, count)));
    return energy.sum();
  }

  @Override
  public int highestExcess(View a, View b) {
    LongAccumulator highest = new LongAccumulator(Math::max, 0);
    forExcesses(a, b, 0, (values, count) -> highest.accumulate(highest(values, count)));
    return highest.intValue();
  }

  /** The first image is never stored: each of its blocks goes through the formula as it comes. */
  @Override
  public View applyToNew(
      Formula formula, Shape shape, PixelType type, Consumer<View> fill, View b, int... constants) {
    return make(
        shape,
        PixelType.UINT16,
        to -> {
          List<View> others = b == null ? Collections.emptyList() : Collections.singletonList(b);
          Queue<Applier> idle = new ConcurrentLinkedQueue<>();
          Blocks.Access taker =
              (start, block) -> {
                Applier spare = idle.poll();
                Applier applier =
                    spare != null ? spare : new Applier(formula, others, constants, to);
                applier.at(start, block);
                idle.add(applier);
              };
          fill.accept(View.of(Blocks.sink(shape, type, taker)));
        });
  }

  @Override
  View create(Shape shape, PixelType type) {
    return scratch.create(shape, type);
  }

  @Override
  void convert(View image, Levels levels, View to) {
    BiConsumer<Block, Block> converter = levels.converter(image.type(), image.shape().count());
    job.forRanges(
        image.shape().count(),
        PIECE,
        () -> {
          Scratch values = new Scratch();
          Scratch results = new Scratch();
          return (start, count) -> {
            Block from = values.read(image, start, count);
            Block result = results.target(to, start, count);
            for (int done = 0; done < count; done += BATCH) {
              converter.accept(batch(from, done), batch(result, done));
            }
            results.commit(to, start, result);
          };
        });
  }

  @Override
  int[] read(View image) {
    return Blocks.readAll(image, PixelType.INT32).ints();
  }

  @Override
  void despeckle(View image, int margin, View to) {
    forRows(to, () -> Stencils.despeckle(image, margin, to));
  }

  @Override
  int slide(View image, AxisFilter[] windows, int axis, View to) {
    Shape shape = image.shape();
    int last = axis;
    if (axis == 0
        && Math.max(windows[0].radius, windows[1].radius) <= SlidingFilter.MOST_JOINT_RADIUS) {
      last = 1;
    }
    // The image is viewed with three axes: all those before the filtered one, that one, and all
    // those after it.
    int across = Math.max(1, last);
    long stride = shape.stride(across);
    long length = shape.size(across);
    SlidingFilter.run(
        image,
        Shape.of(stride, length, shape.count() / stride / length),
        axis == 0 ? windows[0] : AxisFilter.NONE,
        last > 0 ? windows[last] : AxisFilter.NONE,
        to,
        job);
    return last + 1;
  }

  @Override
  void thin(View image, int[] steps, View to) {
    forRows(to, () -> Stencils.thin(image, steps, to));
  }

  @Override
  void roughness(View image, int bin, View to) {
    forRows(to, () -> Stencils.roughness(image, bin, to));
  }

  @Override
  void apply(Formula formula, List<View> images, int[] constants, View to) {
    job.forRanges(
        to.shape().count(),
        PIECE,
        () -> {
          Scratch first = new Scratch();
          Applier applier = new Applier(formula, images.subList(1, images.size()), constants, to);
          return (start, count) -> applier.at(start, first.read(images.get(0), start, count));
        });
  }

  @Override
  void label(View mask, LabelOptions options, View to) {
    try (SlabLabelling labelling = new SlabLabelling(LabelEngine.inJava(job), mask, options, job)) {
      labelling.count();
      labelling.paint(to, false);
    }
  }

  /** Hands out the positive parts of {@code a - b - offset} in batches, in any order. */
  private void forExcesses(View a, View b, int offset, ObjIntConsumer<int[]> visitor) {
    job.forRanges(
        a.shape().count(),
        PIECE,
        () -> {
          Storage first = new Storage(a);
          Storage second = new Storage(b);
          Rows rows = new Rows(BATCH);
          int[] ones = new int[BATCH];
          int[] others = new int[BATCH];
          return (start, count) -> {
            for (int done = 0; done < count; done += BATCH) {
              int length = Math.min(BATCH, count - done);
              rows.read(first, start + done, length, ones);
              rows.read(second, start + done, length, others);
              // The extra level of a split line comes last, so it is left out.
              keepExcess(ones, others, offset, length);
              visitor.accept(ones, length);
            }
          };
        });
  }

  private void forRows(View to, Supplier<Job.RangeWorker> workers) {
    long width = to.shape().size(0);
    job.forRanges(to.shape().count() / width, (int) Math.max(1, PIECE / width), workers);
  }

  private static Block batch(Block block, int from) {
    return block.slice(from, Math.min(BATCH, block.length() - from));
  }

  private static void keepExcess(int[] ones, int[] others, int offset, int count) {
    for (int i = 0; i < count; i++) {
      int excess = ones[i] - others[i] - offset;
      ones[i] = excess & ~(excess >> 31);
    }
  }

  private static int highest(int[] values, int count) {
    int highest = 0;
    for (int i = 0; i < count; i++) {
      highest = Math.max(highest, values[i]);
    }
    return highest;
  }

  private static long sumOfSquares(int[] values, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += (long) values[i] * values[i];
    }
    return sum;
  }

  /** One thread's means to apply a formula to blocks of its first image. */
  private static final class Applier implements Blocks.Access {
    private final Formula formula;
    private final List<View> others;
    private final int[] constants;
    private final Storage to;
    private final Scratch seconds = new Scratch();
    private final Scratch thirds = new Scratch();

    Applier(Formula formula, List<View> others, int[] constants, View to) {
      this.formula = formula;
      this.others = others;
      this.constants = constants;
      this.to = new Storage(to);
    }

    @Override
    public void at(long start, Block a) {
      int count = a.length();
      Block b = others.isEmpty() ? a : seconds.read(others.get(0), start, count);
      Block c = others.size() < 2 ? a : thirds.read(others.get(1), start, count);
      int at = to.target(start, count);
      Block result = Block.wrap(PixelType.UINT16, to.levels).slice(at, count);
      for (int done = 0; done < count; done += BATCH) {
        formula.apply(
            batch(a, done), batch(b, done), batch(c, done), constants, batch(result, done));
      }
      to.commit(start);
    }
  }
}
