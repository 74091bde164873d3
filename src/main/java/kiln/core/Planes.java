package kiln.core;

import java.util.function.IntFunction;

/** An image in memory, as Java arrays of equal length: ImageJ's and ImgLib2's planar layout. */
@Internal
public final class Planes implements BlockSource, BlockSink {
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  private final Shape shape;
  private final PixelType type;
  private final int length;
  private final IntFunction<Object> arrays;

  private Planes(Shape shape, PixelType type, int length, IntFunction<Object> arrays) {
    this.shape = shape;
    this.type = type;
    this.length = length;
    this.arrays = arrays;
  }

  /** An image over one array that holds all of it. */
  public static Planes wrap(Shape shape, PixelType type, Object array) {
    return new Planes(shape, type, Math.toIntExact(shape.count()), index -> array);
  }

  /** An image with one array per x-y plane, which a thread-safe function looks up. */
  public static Planes over(Shape shape, PixelType type, IntFunction<Object> planes) {
    return new Planes(shape, type, planeLength(shape), planes);
  }

  /**
   * A new image of zeros. Each plane is allocated by the first thread that touches it, which
   * spreads the cost of zeroing over the cores.
   */
  public static Planes allocate(Shape shape, PixelType type) {
    int length = planeLength(shape);
    return over(shape, type, new LazyArrays(type, length, Math.toIntExact(shape.count() / length)));
  }

  /** The number of samples in an x-y plane, which must fit one array. */
  public static int planeLength(Shape shape) {
    long length = shape.size(Shape.X) * shape.size(Shape.Y);
    if (length > MAX_ARRAY_LENGTH) {
      throw new KilnException(
          "A plane of an image of " + shape + " has more pixels than a Java array can hold.");
    }
    return (int) length;
  }

  /** The number of arrays. */
  public int count() {
    return (int) (shape.count() / length);
  }

  /** One of the arrays. */
  public Object array(int index) {
    return arrays.apply(index);
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public PixelType type() {
    return type;
  }

  @Override
  public void prepare() {
    Job.unwatched().forEach(count(), index -> array((int) index));
  }

  @Override
  public Block peek(long start, int count) {
    return count <= length - start % length ? run(start, count) : null;
  }

  @Override
  public void read(long start, Block into) {
    for (int done = 0; done < into.length(); ) {
      Block run = run(start + done, into.length() - done);
      run.copyTo(into.slice(done, run.length()));
      done += run.length();
    }
  }

  @Override
  public void write(long start, Block from) {
    for (int done = 0; done < from.length(); ) {
      Block run = run(start + done, from.length() - done);
      from.slice(done, run.length()).copyTo(run);
      done += run.length();
    }
  }

  /** Up to {@code most} samples from {@code start}, cut at the end of their array. */
  private Block run(long start, int most) {
    int offset = (int) (start % length);
    return Block.wrap(type, array((int) (start / length)))
        .slice(offset, Math.min(most, length - offset));
  }
}
