package kiln.sift;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.View;
import kiln.device.Buffer;
import kiln.device.DeviceImage;
import kiln.device.Kernel;
import kiln.device.Program;
import kiln.device.Scope;

/** The Gaussian levels on the device, laid out as in {@code pyramid.cl}. It only queues work. */
final class DevicePyramid {
  static final String LAYOUT = "sift/pyramid.cl";

  private static final int ROW_ALIGNMENT = 32;
  private static final int BLUR_ROWS = 8;
  private static final int INPUT_ROWS = 8;

  // The costs for Launches: of a pixel read, a sample blurred, and a pair of a wide filter's taps.
  private static final double PIXEL_PICOS = 40;
  private static final double BLUR_PICOS = 15;
  private static final double TAP_PICOS = 3;

  /** From this many samples on, a GPU takes longer to blur a level than the host to launch it. */
  private static final int LARGE_LEVEL = 1 << 22;

  /** The most taps of {@code blur.cl}, which takes them as one vector. */
  private static final int MAX_TAPS = 16;

  private static final Program INPUT = inputProgram();
  private static final Program WIDE_BLUR = Program.of(LAYOUT, "sift/wide_blur.cl");

  final Pyramid sizes;
  private final Scope scope;
  private final ScaleSpace space;
  private final Launches launches;
  private final int group;
  private final Buffer samples;
  private final Buffer measured;
  private final Buffer spare;

  /** By level: the program for a filter that fits {@code blur.cl}, else the filter's taps. */
  private final Program[] blurs;

  private final Buffer[] wideTaps;

  DevicePyramid(Scope scope, ScaleSpace space, Pyramid sizes, Launches launches) {
    this.scope = scope;
    this.space = space;
    this.sizes = sizes;
    this.launches = launches;
    group = scope.traits().group(256);
    samples = scope.allocate(samples(sizes, space) * Float.BYTES);
    measured = scope.allocate(2 * Integer.BYTES);
    spare = scope.allocate(spareSamples(sizes, space) * Float.BYTES);
    blurs = new Program[space.levels];
    wideTaps = new Buffer[space.levels];
    for (int level = 0; level < space.levels; level++) {
      if (space.radius(level) < MAX_TAPS) {
        blurs[level] = blurProgram(level);
      } else {
        wideTaps[level] = scope.bufferOf(Block.wrap(PixelType.FLOAT32, space.taps(level)));
      }
    }
  }

  /** The floats in the buffer of the levels, the seed included. */
  static long samples(Pyramid sizes, ScaleSpace space) {
    return before(sizes, sizes.octaves) * space.levels + levelSize(sizes, sizes.octaves);
  }

  /** The floats that wide filters pass through. */
  static long spareSamples(Pyramid sizes, ScaleSpace space) {
    return space.widestRadius() < MAX_TAPS ? 0 : levelSize(sizes, 0);
  }

  /** The sum of the level sizes of the octaves before this one. */
  static long before(Pyramid sizes, int octave) {
    long sum = 0;
    for (int earlier = 0; earlier < octave; earlier++) {
      sum += levelSize(sizes, earlier);
    }
    return sum;
  }

  /** Begins a launch of a kernel whose first arguments are the pyramid and its size. */
  Kernel kernel(Program program, String name) {
    return scope.kernel(program, name).arg(samples).arg(sizes.width(0)).arg(sizes.height(0));
  }

  /** The work-groups of a launch over octaves {@code first} to {@code end - 1}. */
  long tiles(int first, int end, int width, int height) {
    long count = 0;
    for (int octave = first; octave < end; octave++) {
      long columns = (sizes.width(octave) + width - 1) / width;
      count += columns * ((sizes.height(octave) + height - 1) / height);
    }
    return count;
  }

  /** Makes every level from a plane. A null range is measured. */
  void build(DeviceImage plane, Range range, Listener listener) {
    if (range == null) {
      scope.fill(measured, 0);
      read("measure_range", plane, kernel -> kernel.arg(measured));
    }
    load(plane, range, space.zoom(), 1);
    blur(0, 1, 1, 0);
    blurOctaves(listener);
  }

  /** Makes every level from the first. */
  void resume(DeviceImage seed, Listener listener) {
    load(seed, Range.UNIT, 1, 0);
    blurOctaves(listener);
  }

  /** Downloads the seed. */
  BlockSource seed() {
    int last = sizes.octaves;
    Shape padded = Shape.of(pitch(sizes, last), sizes.height(last));
    Planes copy = Planes.allocate(padded, PixelType.FLOAT32);
    long start = before(sizes, last) * space.levels;
    scope.transfers().download(samples, start, copy, 0, padded.count());
    return View.of(copy).crop(Shape.X, 0, sizes.width(last));
  }

  private void load(DeviceImage plane, Range range, int zoom, int level) {
    Range given = range == null ? Range.UNIT : range;
    read(
        "load_plane",
        plane,
        kernel ->
            kernel
                .arg(range == null ? measured : null)
                .arg(given.low)
                .arg(given.high)
                .arg(zoom)
                .arg(samples)
                .arg(level));
  }

  /** Runs a kernel of {@code input.cl} over a plane, with its own arguments. */
  private void read(String name, DeviceImage plane, UnaryOperator<Kernel> arguments) {
    int width = (int) plane.shape().size(Shape.X);
    int height = (int) plane.shape().size(Shape.Y);
    launches.split(
        (height + INPUT_ROWS - 1) / INPUT_ROWS,
        PIXEL_PICOS * Math.max(width, group) * INPUT_ROWS,
        (first, bands) -> {
          Kernel kernel =
              scope
                  .kernel(INPUT, name)
                  .arg(plane.buffer())
                  .arg(plane.type().ordinal())
                  .arg(width)
                  .arg(height)
                  .arg(plane.shape().size(Shape.CHANNEL) > 1 ? 1 : 0);
          arguments.apply(kernel).arg(first).run(width, bands, Math.min(group, 128), 1);
        });
  }

  /**
   * No octave waits for the last two levels of another, so each takes one launch for all the small
   * octaves. Large ones are finished first, which keeps the device busy while the host queues.
   */
  private void blurOctaves(Listener listener) {
    int finished = 0;
    for (int octave = 0; octave < sizes.octaves; octave++) {
      for (int level = 1; level <= space.intervals; level++) {
        blur(octave, octave + 1, level - 1, level);
      }
      if (levelSize(sizes, octave) >= LARGE_LEVEL || octave == sizes.octaves - 1) {
        for (int level = space.intervals + 1; level < space.levels; level++) {
          blur(finished, octave + 1, level - 1, level);
        }
        listener.queued(finished, octave + 1);
        finished = octave + 1;
      }
    }
  }

  private void blur(int first, int end, int from, int to) {
    if (blurs[to] == null) {
      for (int octave = first; octave < end; octave++) {
        blurWide("blur_columns", octave, from, to);
        blurWide("blur_rows", octave, to, to);
      }
      return;
    }
    long tiles = tiles(first, end, group - 2 * halo(to), BLUR_ROWS);
    // Levels go down and up in turn, so each starts on what the last left in the cache.
    boolean up = to % 2 == 0;
    launches.split(
        tiles,
        BLUR_PICOS * group * BLUR_ROWS,
        (tile, count) ->
            kernel(blurs[to], "blur")
                .arg(space.levels)
                .arg(first)
                .arg(from)
                .arg(to)
                .arg(Arrays.copyOf(space.taps(to), MAX_TAPS))
                .arg(up ? (int) tiles - 1 - tile : tile)
                .arg(up ? -1 : 1)
                .run((long) count * group, group));
  }

  private void blurWide(String pass, int octave, int level, int filter) {
    int width = sizes.width(octave);
    launches.split(
        sizes.height(octave),
        TAP_PICOS * Math.max(width, group) * space.radius(filter),
        (top, rows) ->
            kernel(WIDE_BLUR, pass)
                .arg(space.levels)
                .arg(octave)
                .arg(level)
                .arg(spare)
                .arg(wideTaps[filter])
                .arg(space.radius(filter))
                .arg(top)
                .run(width, rows, group, 1));
  }

  /** The columns that a tile reads on either side: whole 32-byte sectors of memory. */
  private int halo(int level) {
    return space.radius(level) <= 8 ? 8 : 16;
  }

  private Program blurProgram(int level) {
    // CPU drivers take seconds per program, so there a few radii serve, with taps of zero.
    int radius = scope.traits().isGpu() ? space.radius(level) : Math.min(halo(level), MAX_TAPS - 1);
    return Program.of(LAYOUT, "sift/blur.cl")
        .define("GROUP", group)
        .define("ROWS", BLUR_ROWS)
        .define("HALO", halo(level))
        .define("RADIUS", radius);
  }

  private static Program inputProgram() {
    Program program = Program.of(LAYOUT, "sift/input.cl").define("ROWS", INPUT_ROWS);
    for (PixelType type : PixelType.values()) {
      program = program.define(type.name(), type.ordinal());
    }
    return program;
  }

  private static long pitch(Pyramid sizes, int octave) {
    return (sizes.width(octave) + ROW_ALIGNMENT - 1) & -ROW_ALIGNMENT;
  }

  private static long levelSize(Pyramid sizes, int octave) {
    return pitch(sizes, octave) * sizes.height(octave);
  }

  /** Hears when all levels of octaves {@code first} to {@code end - 1} have been queued. */
  interface Listener {
    void queued(int first, int end);
  }
}
