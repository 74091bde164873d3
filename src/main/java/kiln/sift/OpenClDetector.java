package kiln.sift;

import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.device.Buffer;
import kiln.device.DeviceImage;
import kiln.device.Scope;

/** The OpenCL engine. Its buffers live in a scope of their own until the pyramid's size changes. */
final class OpenClDetector implements Detector {
  /** The widest level. Launches are split between rows, so this bounds their length. */
  private static final int MAX_WIDTH = 1 << 20;

  /** Covers the taps of wide filters and the other small buffers. */
  private static final long SMALL_BYTES = 32 << 10;

  private final Scope parent;
  private final ScaleSpace space;
  private final Launches launches;
  private Scope scope;
  private long held;
  private Buffer input;
  private DevicePyramid pyramid;
  private DeviceExtrema extrema;
  private DeviceKeypoints keypoints;

  OpenClDetector(Scope parent, ScaleSpace space, Launches launches) {
    this.parent = parent;
    this.space = space;
    this.launches = launches;
  }

  @Override
  public boolean fits(Pyramid sizes, BlockSource plane, long bytes) {
    if (sizes.width(0) > MAX_WIDTH) {
      return false;
    }
    long samples = DevicePyramid.samples(sizes, space);
    return samples <= Integer.MAX_VALUE
        && samples * Float.BYTES <= parent.traits().maxBufferBytes()
        && bytesOf(sizes, inputBytes(sizes, plane)) <= bytes;
  }

  @Override
  public long held() {
    return held;
  }

  @Override
  public Keypoints search(BlockSource plane, Range range, Pyramid sizes, Job job) {
    DeviceImage image = prepare(plane, sizes);
    pyramid.build(image, range, (first, end) -> extrema.mark(first, end, 0));
    return keypoints.of(extrema, job);
  }

  @Override
  public Keypoints resume(BlockSource seed, Pyramid sizes, Job job) {
    DeviceImage image = prepare(seed, sizes);
    pyramid.resume(image, (first, end) -> extrema.mark(first, end, -1));
    return keypoints.of(extrema, job);
  }

  @Override
  public BlockSource seed() {
    return pyramid.seed();
  }

  @Override
  public void close() {
    Scope open = scope;
    scope = null;
    keypoints = null;
    held = 0;
    if (open != null) {
      open.close();
    }
  }

  /** Makes room for a pyramid, and returns the plane on the device. */
  private DeviceImage prepare(BlockSource plane, Pyramid sizes) {
    // The kernels do without doubles.
    BlockSource source =
        plane.type() == PixelType.FLOAT64 ? Blocks.as(PixelType.FLOAT32, plane) : plane;
    boolean resident = source instanceof DevicePlane;
    long count = source.shape().count();
    long inputBytes = resident ? 0 : count * source.type().bytes();
    if (keypoints == null || !sizes.equals(pyramid.sizes) || inputBytes > input.bytes()) {
      close();
      scope = parent.nested();
      input = scope.allocate(inputBytes);
      pyramid = new DevicePyramid(scope, space, sizes, launches);
      extrema = new DeviceExtrema(scope, space, pyramid, launches);
      keypoints = new DeviceKeypoints(scope, space, pyramid, launches);
      held = bytesOf(sizes, inputBytes) - SMALL_BYTES;
    }
    if (resident) {
      return ((DevicePlane) source).image;
    }
    scope.transfers().upload(source, 0, count, input, 0);
    return new DeviceImage(input, source.shape(), source.type());
  }

  private long bytesOf(Pyramid sizes, long inputBytes) {
    long floats = DevicePyramid.samples(sizes, space) + DevicePyramid.spareSamples(sizes, space);
    long lists = DeviceExtrema.bytes(sizes, space) + DeviceKeypoints.bytes(sizes);
    return floats * Float.BYTES + lists + inputBytes + SMALL_BYTES;
  }

  /** A bound that also holds if the plane is a seed, which is not doubled. */
  private static long inputBytes(Pyramid sizes, BlockSource plane) {
    long pixels = (long) sizes.width(0) * sizes.height(0);
    long samples = Math.min(plane.shape().count(), pixels * plane.shape().size(Shape.CHANNEL));
    return samples * Math.min(Float.BYTES, plane.type().bytes());
  }
}
