package kiln.sift;

import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.sift.engine.Descriptors;
import kiln.sift.engine.Detector;
import kiln.sift.engine.GreyRange;
import kiln.sift.engine.KeypointRecords;
import kiln.sift.engine.Matcher;
import kiln.sift.engine.PyramidSize;
import kiln.sift.engine.ScaleSpace;
import kiln.sift.engine.TiledSearch;
import kiln.sift.host.JavaDetector;
import kiln.sift.host.JavaMatcher;
import kiln.sift.opencl.DevicePlane;
import kiln.sift.opencl.OpenClDetector;
import kiln.sift.opencl.OpenClMatcher;

/**
 * Detects and matches frame after frame on one engine, and reuses its memory while the frames keep
 * their size. A search takes at most three quarters of the free memory budget, and goes in tiles if
 * it needs more. One thread uses it at a time. Close it before its scope.
 */
@Internal
public final class SiftWorkspace implements AutoCloseable {
  private static final int COLOURS = 3;
  private static final int MAX_SIDE = 1 << 29;

  private final ScaleSpace space;
  private final Detector detector;
  private final Matcher matcher;
  private final Job job;

  private SiftWorkspace(ScaleSpace space, Detector detector, Matcher matcher, Job job) {
    this.space = space;
    this.detector = detector;
    this.matcher = matcher;
    this.job = job;
  }

  /** A workspace on an OpenCL device. */
  public static SiftWorkspace on(Scope scope, SiftOptions options) {
    ScaleSpace space = new ScaleSpace(options);
    return new SiftWorkspace(
        space, new OpenClDetector(scope, space), new OpenClMatcher(scope), scope.job());
  }

  /** A workspace on the Java engine. */
  public static SiftWorkspace on(Job job, SiftOptions options) {
    ScaleSpace space = new ScaleSpace(options);
    return new SiftWorkspace(space, new JavaDetector(space, job.budget()), new JavaMatcher(), job);
  }

  /** As {@link #detect(BlockSource, Job)}, reporting no progress. */
  public Keypoints detect(BlockSource plane) {
    return detect(plane, job.quiet());
  }

  /** The keypoints of a plane of width x height, or of width x height x 3 for red, green, blue. */
  public Keypoints detect(BlockSource plane, Job progress) {
    Shape shape = plane.shape();
    check(shape);
    int width = (int) shape.size(Shape.X) * space.zoom();
    int height = (int) shape.size(Shape.Y) * space.zoom();
    PyramidSize whole = new PyramidSize(width, height, space.octaves(width, height, 0));
    if (whole.octaves == 0) {
      return keypoints(new KeypointRecords(0, space.options.descriptors()));
    }
    GreyRange range = space.options.range();
    if (range == null && plane.type() == PixelType.UINT8) {
      range = GreyRange.BYTES;
    }
    long bytes = (job.budget().available() + detector.heldBytes()) / 4 * 3;
    KeypointRecords found;
    if (detector.fits(whole, plane, bytes)) {
      found = detector.search(plane, range, whole, progress);
    } else {
      range = range != null ? range : GreyRange.measure(plane, progress.quiet());
      found = new TiledSearch(detector, space, bytes, plane, range).search(progress);
    }
    progress.progress(1);
    return keypoints(found.strongest(space.options.maxKeypoints()));
  }

  /** Wraps a device image for {@link #detect}. A workspace on the same scope reads it in place. */
  public static BlockSource plane(Scope scope, DeviceImage image) {
    return new DevicePlane(scope, image);
  }

  /** As {@link Sift#match(Keypoints, Keypoints, double, kiln.device.Execution)}. */
  public Matches match(Keypoints input, Keypoints target, double ratio) {
    return match(input, target, ratio, job.quiet());
  }

  Matches match(Keypoints input, Keypoints target, double ratio, Job progress) {
    checkRatio(ratio);
    Descriptors inputs = input.records().descriptors();
    Descriptors targets = target.records().descriptors();
    return new Matches(matcher.nearest(inputs, targets, progress), ratio);
  }

  @Override
  public void close() {
    detector.close();
  }

  static void checkRatio(double ratio) {
    UsageException.require(ratio > 0 && ratio <= 1, "'ratio' must be above 0 and at most 1.");
  }

  private Keypoints keypoints(KeypointRecords records) {
    return new Keypoints(records, space.options.upscale());
  }

  private static void check(Shape shape) {
    long channels = shape.size(Shape.CHANNEL);
    if (shape.count() != shape.stride(Shape.SLICE) || channels != 1 && channels != COLOURS) {
      throw new KilnException(
          "SIFT takes one plane, grey or with 3 colour channels, not an image of " + shape + ".");
    }
    if (Math.max(shape.size(Shape.X), shape.size(Shape.Y)) > MAX_SIDE) {
      throw new KilnException("SIFT takes sides of up to 2^29 pixels, not " + shape + ".");
    }
  }
}
