package kiln.sift;

import kiln.core.PixelType;
import kiln.device.Buffer;
import kiln.device.Program;
import kiln.device.Scope;

/** The extrema of a pyramid on the device, held as the bits of {@code marks.cl}. */
final class DeviceExtrema {
  /** The marks in a block, and its words with their counts. */
  private static final int BLOCK_BITS = 1 << 15;

  private static final int BLOCK_WORDS = 1024 + 32;

  /** A work-item searches 4 x 4 samples, and 32 of them lie side by side. */
  private static final int ITEM_SIDE = 4;

  private static final int ITEMS_ACROSS = 32;
  private static final int LIST_GROUP = 64;

  /** The cost for {@link Launches} of searching a sample. */
  private static final double SAMPLE_PICOS = 25;

  private final Scope scope;
  private final ScaleSpace space;
  private final DevicePyramid pyramid;
  private final Launches launches;
  private final Program program;
  private final int scanGroup;
  private final int blocks;
  private final Buffer marks;

  DeviceExtrema(Scope scope, ScaleSpace space, DevicePyramid pyramid, Launches launches) {
    this.scope = scope;
    this.space = space;
    this.pyramid = pyramid;
    this.launches = launches;
    scanGroup = scope.traits().group(scope.traits().isNvidia() ? 1024 : 256);
    program =
        Program.of(
                DevicePyramid.LAYOUT,
                "sift/keypoint.cl",
                "sift/fit.cl",
                "sift/marks.cl",
                "sift/extrema.cl")
            .define("INTERVALS", space.intervals)
            .define("SEARCH_ROWS", ITEM_SIDE)
            .define("SCAN_GROUP", scanGroup)
            .define("BORDER", ScaleSpace.BORDER)
            .define("MAX_STEPS", ScaleSpace.MAX_STEPS)
            .define("MAX_OFFSET", ScaleSpace.MAX_OFFSET + "f")
            .define("OCTAVE_SHIFT", Keypoints.OCTAVE_SHIFT);
    blocks = (int) blocks(pyramid.sizes, space);
    marks = scope.allocate(bytes(pyramid.sizes, space));
  }

  /** The memory that an instance takes. */
  static long bytes(Pyramid sizes, ScaleSpace space) {
    return (blocks(sizes, space) * (BLOCK_WORDS + 1) + 1) * Integer.BYTES;
  }

  /**
   * Queues the search of octaves {@code first} to {@code end - 1}. Octave 0 starts afresh.
   *
   * @param finest the index in this pyramid of the image's first octave, or negative
   */
  void mark(int first, int end, int finest) {
    if (first == 0) {
      scope.fill(marks, 0);
    }
    int group = scope.traits().group(128);
    int width = ITEM_SIDE * ITEMS_ACROSS;
    int height = ITEM_SIDE * group / ITEMS_ACROSS;
    int before = (int) pyramid.tiles(0, first, width, height);
    launches.split(
        pyramid.tiles(first, end, width, height),
        SAMPLE_PICOS * width * height * space.intervals,
        (tile, count) ->
            pyramid
                .kernel(program, "mark_extrema")
                .arg(space.contrast)
                .arg(space.edge)
                .arg(finest)
                .arg(marks)
                .arg(blocks)
                .arg(before + tile)
                .run((long) count * group, group));
  }

  /** Ends the search, and waits for the number of extrema. */
  int count() {
    return sum(marks, blocks * BLOCK_WORDS, blocks);
  }

  /** Queues writing the records of some of the counted extrema, without their angles. */
  void list(int first, int count, Buffer into) {
    pyramid
        .kernel(program, "list_extrema")
        .arg(marks)
        .arg(blocks)
        .arg(space.sigma)
        .arg(first)
        .arg(count)
        .arg(into)
        .run(count, LIST_GROUP);
  }

  /** Turns counts into the sums of those before them, appends their total and waits for it. */
  int sum(Buffer buffer, int start, int length) {
    scope
        .kernel(program, "sum_counts")
        .arg(buffer)
        .arg(start)
        .arg(length)
        .run(scanGroup, scanGroup);
    return scope.transfers().download(buffer, start + length, PixelType.INT32, 1).ints()[0];
  }

  private static long blocks(Pyramid sizes, ScaleSpace space) {
    return DevicePyramid.before(sizes, sizes.octaves) * space.intervals / BLOCK_BITS + 1;
  }
}
