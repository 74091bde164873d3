package kiln.core;

import java.util.Arrays;

/**
 * Another image's samples, cut, reordered or repeated, without a copy. A view of a source can be
 * read, and a view of a sink can be written.
 */
@Internal
public final class View implements BlockSource, BlockSink {
  /** The most samples read at once in order to pick every n-th of them. */
  private static final int GATHER_SPAN = 1 << 16;

  private final Samples base;
  private final Shape shape;
  private final long origin;
  private final long[] strides;

  /** Samples in a row of the view lie {@code step} apart in the base, for runs of this length. */
  private final long runLength;

  private final long step;

  private View(Samples base, Shape shape, long origin, long[] strides) {
    this.base = base;
    this.shape = shape;
    this.origin = origin;
    this.strides = strides;
    long run = 1;
    long spacing = 1;
    for (int d = 0; d < strides.length; d++) {
      if (shape.size(d) == 1) {
        continue;
      }
      if (run == 1) {
        spacing = strides[d];
      } else if (strides[d] != run * spacing) {
        break;
      }
      run *= shape.size(d);
    }
    runLength = run;
    step = spacing;
  }

  /** All of an image. */
  public static View of(Samples image) {
    return image instanceof View ? (View) image : reshape(image, image.shape());
  }

  /** The same sequence of samples, with other axes. */
  public static View reshape(Samples image, Shape shape) {
    if (shape.count() != image.shape().count()) {
      throw new IllegalArgumentException(image.shape() + " cannot be reshaped to " + shape);
    }
    long[] strides = new long[shape.rank()];
    Arrays.setAll(strides, shape::stride);
    return new View(image, shape, 0, strides);
  }

  /** The positions {@code from} to {@code from + size - 1} of one axis. */
  public View crop(int axis, long from, long size) {
    if (from < 0 || from + size > shape.size(axis)) {
      throw new IndexOutOfBoundsException(from + " + " + size + " on axis " + axis + ", " + shape);
    }
    Shape cut = shape.with(axis, size);
    return new View(base, cut, origin + from * stride(axis), Arrays.copyOf(strides, cut.rank()));
  }

  /** The samples of a box that is not empty. */
  public View crop(Box box) {
    View cut = this;
    for (int d = 0; d < Math.max(box.rank(), shape.rank()); d++) {
      cut = cut.crop(d, box.min(d), box.size(d));
    }
    return cut;
  }

  /** One position of an axis. The axis stays, with size 1. */
  public View at(int axis, long position) {
    return crop(axis, position, 1);
  }

  /** The named axes, in that order. Those left out must have size 1. */
  public View axes(int... order) {
    Shape ordered = Shape.of(Arrays.stream(order).mapToLong(shape::size).toArray());
    if (ordered.count() != shape.count()) {
      throw new IllegalArgumentException("Axes " + Arrays.toString(order) + " of " + shape);
    }
    return new View(base, ordered, origin, Arrays.stream(order).mapToLong(this::stride).toArray());
  }

  /** This view repeated along its axes of size 1 to fill a shape. Its other axes must agree. */
  public View repeatTo(Shape target) {
    long[] repeated = new long[target.rank()];
    Arrays.setAll(repeated, d -> shape.size(d) == 1 ? 0 : stride(d));
    return new View(base, target, origin, repeated);
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public PixelType type() {
    return base.type();
  }

  @Override
  public Shape chunk() {
    Shape stored = base.chunk();
    int[] axes = stored.count() == 1 ? null : baseAxes();
    if (axes == null) {
      return Shape.SAMPLE;
    }
    long[] sizes = new long[axes.length];
    Arrays.setAll(sizes, d -> axes[d] < 0 ? 1 : Math.min(shape.size(d), stored.size(axes[d])));
    return Shape.of(sizes);
  }

  @Override
  public void prepare() {
    ((BlockSink) base).prepare();
  }

  @Override
  public boolean isSerial() {
    return ((BlockSink) base).isSerial();
  }

  @Override
  public Block peek(long start, int count) {
    boolean contiguous = step == 1 && count <= runLength - start % runLength;
    return contiguous ? base.peek(locate(start), count) : null;
  }

  @Override
  public void read(long start, Block into) {
    BlockSource source = (BlockSource) base;
    if (movesAsBoxes(start, into, source::read)) {
      return;
    }
    Scratch scratch = new Scratch();
    long most = step <= 1 ? Integer.MAX_VALUE : Math.max(1, GATHER_SPAN / step);
    for (int done = 0; done < into.length(); ) {
      int count = (int) Math.min(most, runFrom(start + done, into.length() - done));
      Block part = into.slice(done, count);
      if (step == 1 || count == 1) {
        source.read(locate(start + done), part);
      } else {
        Block span = scratch.read(source, locate(start + done), (int) ((count - 1) * step + 1));
        Conversions.gather(span, (int) step, part);
      }
      done += count;
    }
  }

  @Override
  public void read(Box box, Block into) {
    box.requireFits(shape, into);
    crop(box).read(0, into);
  }

  @Override
  public void write(Box box, Block from) {
    box.requireFits(shape, from);
    crop(box).write(0, from);
  }

  @Override
  public void write(long start, Block from) {
    if (movesAsBoxes(start, from, ((BlockSink) base)::write)) {
      return;
    }
    for (int done = 0; done < from.length(); ) {
      int count = step == 1 ? runFrom(start + done, from.length() - done) : 1;
      ((BlockSink) base).write(locate(start + done), from.slice(done, count));
      done += count;
    }
  }

  /** Moves a range as boxes of the base, if it spans several runs and this view is such a box. */
  private boolean movesAsBoxes(long start, Block block, Box.Access inBase) {
    boolean oneRun = step == 1 && runFrom(start, block.length()) == block.length();
    int[] axes = oneRun || step != 1 && base.chunk().count() == 1 ? null : baseAxes();
    if (axes == null) {
      return false;
    }
    Shape whole = base.shape();
    Box.cover(
        shape,
        start,
        block,
        (box, samples) -> {
          long first = locate(box.start(shape));
          long[] min = new long[whole.rank()];
          long[] size = new long[whole.rank()];
          Arrays.setAll(min, d -> first / whole.stride(d) % whole.size(d));
          Arrays.fill(size, 1);
          for (int d = 0; d < axes.length; d++) {
            if (axes[d] >= 0) {
              size[axes[d]] = box.size(d);
            }
          }
          inBase.at(Box.of(min, size), samples);
        });
    return true;
  }

  /**
   * The base's axis for each of this view's, or -1 for one of size 1. It is null unless the view is
   * a box of the base with its axes in their order.
   */
  private int[] baseAxes() {
    Shape whole = base.shape();
    int[] axes = new int[strides.length];
    int next = 0;
    for (int d = 0; d < axes.length; d++) {
      axes[d] = -1;
      if (shape.size(d) > 1) {
        while (next < whole.rank() && (whole.size(next) == 1 || whole.stride(next) != strides[d])) {
          next++;
        }
        if (next == whole.rank()
            || origin / strides[d] % whole.size(next) + shape.size(d) > whole.size(next)) {
          return null;
        }
        axes[d] = next++;
      }
    }
    return axes;
  }

  private long stride(int axis) {
    return axis < strides.length ? strides[axis] : 0;
  }

  private int runFrom(long start, int most) {
    return (int) Math.min(most, runLength - start % runLength);
  }

  private long locate(long index) {
    long at = origin;
    long rest = index;
    for (int d = 0; d < strides.length && rest > 0; d++) {
      at += rest % shape.size(d) * strides[d];
      rest /= shape.size(d);
    }
    return at;
  }
}
