package kiln.segment.watershed;

import java.util.function.UnaryOperator;
import kiln.core.Block;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.device.AnyPixels;
import kiln.device.Buffer;
import kiln.device.Conversion;
import kiln.device.DeviceImage;
import kiln.device.Kernel;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.label.LabelOptions;
import kiln.label.Labelling;
import kiln.label.connect.DeviceForest;
import kiln.label.grid.Grid;

/** The OpenCL engine, for images that are on the device whole. */
@Internal
public final class DeviceWatershed {
  /** Four ints, and the forest of a labelling. Each basin takes 20 bytes more. */
  public static final int BYTES_PER_PIXEL = 21;

  private static final int GROUP = 256;

  /** One work-group takes the fronts on plateaus that have at most this many pixels. */
  private static final int NARROW = 512;

  /** What one look at a pixel or a neighbour takes at worst. */
  private static final double PICOS_PER_LOOK = 4;

  private final Scope scope;
  private final Grid grid;
  private final Heights rule;
  private final LabelOptions connected;
  private final DeviceImage seeds;
  private final Program program;
  private final int neighbourCount;
  private final Buffer neighbours;
  private final Buffer tally;
  private final Buffer heights;

  /** Three ints for each pixel. The last two serve each step anew, and swap with the first. */
  private Buffer links;

  private Buffer spare;
  private Buffer list;

  private DeviceWatershed(
      Scope scope, Grid grid, Flooding flooding, PixelType relief, DeviceImage seeds) {
    this.scope = scope;
    this.grid = grid;
    this.seeds = seeds;
    rule = new Heights(flooding, relief, seeds != null);
    LabelOptions all = LabelOptions.defaults();
    connected = flooding.connectivity == 0 ? all : all.withConnectivity(flooding.connectivity);
    Neighbourhood around = new Neighbourhood(grid);
    int[] offsets = around.offsets(grid.width, grid.width * grid.height);
    int[] sides = around.sides();
    neighbourCount = offsets.length;
    int[] table = new int[2 * neighbourCount];
    for (int n = 0; n < neighbourCount; n++) {
      table[2 * n] = offsets[n];
      table[2 * n + 1] = sides[n];
    }
    neighbours = scope.bufferOf(Block.wrap(PixelType.INT32, table));
    program = program(neighbourCount);
    tally = scope.allocate((long) Tally.values().length * Integer.BYTES);
    heights = ints(grid.pixels());
    links = ints(grid.pixels());
    spare = ints(grid.pixels());
    list = ints(grid.pixels());
  }

  /** Whether an image is within the kernels' 32-bit indices. */
  public static boolean canIndex(Grid grid) {
    return grid.rows() * grid.wordsPerRow() <= DeviceForest.MAX_WORDS - GROUP;
  }

  /**
   * Splits the pixels of a mask that are neither 0 nor NaN. The labels are complete on return.
   *
   * @param mask null for all pixels
   * @param seeds a label image of any type but FLOAT64, or null for the relief's minima
   * @param labels of any type that holds them. It may be one of the inputs.
   */
  public static Basins flood(
      Scope scope,
      DeviceImage mask,
      DeviceImage relief,
      DeviceImage seeds,
      Flooding flooding,
      DeviceImage labels) {
    Grid grid = flooding.gridOf(mask, relief, seeds, labels);
    if (!canIndex(grid)) {
      throw new KilnException(
          "An image of " + labels.shape() + " is too large for a watershed on the device.");
    }
    if (seeds != null && seeds.type() == PixelType.FLOAT64) {
      throw new KilnException("Seeds on a device cannot be FLOAT64. Use INT32.");
    }
    try (Scope work = scope.nested()) {
      return new DeviceWatershed(work, grid, flooding, relief.type(), seeds)
          .flood(mask, relief, labels);
    }
  }

  private static Program program(int neighbours) {
    Program program =
        Program.of(
            AnyPixels.FILE,
            "segment/watershed/heights.cl",
            "label/connect/forest.cl",
            "segment/watershed/drainage.cl",
            "segment/watershed/merging.cl");
    for (Tally slot : Tally.values()) {
      program = program.define(slot.name(), slot.ordinal());
    }
    return AnyPixels.define(program).define("NEIGHBOURS", neighbours).define("NARROW", NARROW);
  }

  private Basins flood(DeviceImage mask, DeviceImage relief, DeviceImage labels) {
    int highestOutside = descend(mask, relief);
    crossPlateaus();
    onPixels("markBottoms", 2, k -> AnyPixels.arg(k.arg(links), seeds).arg(spare));
    DeviceImage bottoms = image(spare, PixelType.INT32);
    int basins = 1 + Labelling.label(scope, bottoms, bottoms, connected.withByValue(rule.seeded));
    Buffer floors = ints(basins);
    scope.fill(floors, 0);
    follow(floors);
    int[] seedsFound = rule.seeded ? read(floors, basins) : new int[0];
    Buffer regions = rule.merges() ? merge(basins, floors) : null;
    Buffer seedFloors = rule.seeded ? floors : null;
    DeviceImage numbered =
        labels.type() == PixelType.INT32 ? labels : image(spare, PixelType.INT32);
    onPixels(
        "paintRegions",
        3,
        k -> k.arg(links).arg(regions).arg(seedFloors).arg(numbered.buffer()).arg(tally));
    boolean allSeeded = rule.seeded && read(Tally.UNSEEDED) == 0;
    // Each region is connected, so labelling by value numbers them by their first pixels.
    int count =
        allSeeded ? 0 : Labelling.label(scope, numbered, numbered, connected.withByValue(true));
    Basins found = new Basins(seedsFound, highestOutside, count);
    if (rule.seeded) {
      onPixels(
          "paintSeeds",
          4,
          k ->
              k.arg(links)
                  .arg(regions)
                  .arg(floors)
                  .arg(found.highestSeed())
                  .arg(numbered.buffer()));
    }
    if (numbered != labels) {
      found.requireFits(labels.type());
      Conversion.convert(scope, numbered, labels);
    }
    return found;
  }

  /** Links each pixel to its lowest neighbour. Returns the highest seed on the background. */
  private int descend(DeviceImage mask, DeviceImage relief) {
    DeviceImage narrow =
        relief.type() == PixelType.FLOAT64 ? image(list, PixelType.FLOAT32) : relief;
    if (narrow != relief) {
      Conversion.convert(scope, relief, narrow);
    }
    scope.fill(tally, 0);
    onPixels(
        "findHeights",
        3,
        k ->
            AnyPixels.arg(AnyPixels.arg(AnyPixels.arg(k, mask), narrow), seeds)
                .arg(rule.inverted ? 1 : 0)
                .arg(heights)
                .arg(tally));
    onPixels(
        "descend",
        neighbourCount,
        k -> AnyPixels.arg(onGrid(k).arg(heights), seeds).arg(links).arg(spare));
    if (seeds == null) {
      return 0;
    }
    if (read(Tally.BAD_SEED) > 0) {
      long pixel = Integer.MAX_VALUE - read(Tally.BAD_SEED);
      throw Basins.badSeed(
          scope.transfers().download(seeds.buffer(), pixel, seeds.type(), 1).get(0));
    }
    return read(Tally.HIGHEST_OUTSIDE);
  }

  /** Counts the steps from each plateau's ways down, and links its pixels by them. */
  private void crossPlateaus() {
    Buffer steps = spare;
    onPixels(
        "findShores",
        neighbourCount,
        k -> onGrid(k).arg(heights).arg(links).arg(steps).arg(list).arg(tally));
    int head = 0;
    int tail = read(Tally.TAIL);
    while (head < tail) {
      scope.job().checkCancelled();
      int front = head;
      if (tail - head > NARROW) {
        launch(
            "spreadWide",
            tail - head,
            8 * neighbourCount,
            k -> onGrid(k).arg(front).arg(steps).arg(list).arg(tally));
        head = tail;
        tail = read(Tally.TAIL);
      } else {
        Kernel kernel = onGrid(scope.kernel(program, "spreadNarrow"));
        kernel.arg(head).arg(tail).arg(steps).arg(list).arg(tally).run(group(), group());
        int[] ends = read(tally, Tally.values().length);
        head = ends[Tally.HEAD.ordinal()];
        tail = ends[Tally.TAIL.ordinal()];
      }
    }
    launch(
        "drainPlateaus",
        tail,
        4 * neighbourCount,
        k -> onGrid(k).arg(heights).arg(steps).arg(list).arg(links));
  }

  /** Turns every link into its basin, from the numbered bottoms in {@code spare}. */
  private void follow(Buffer floors) {
    Buffer bottoms = spare;
    do {
      scope.job().checkCancelled();
      scope.fill(tally, 0);
      Buffer numbers = bottoms;
      onPixels(
          "followLinks",
          32,
          k ->
              AnyPixels.arg(k.arg(links).arg(numbers).arg(heights), seeds)
                  .arg(list)
                  .arg(floors)
                  .arg(tally));
      Buffer followed = list;
      list = links;
      links = followed;
      bottoms = null;
    } while (read(Tally.UNFINISHED) != 0);
  }

  /** Joins shallow regions until none is left, and returns each basin's region. */
  private Buffer merge(int basins, Buffer floors) {
    Buffer regions = ints(basins);
    Buffer parents = ints(basins);
    Buffer lowest = ints(2L * basins);
    launch("beginRegions", basins, 4, k -> k.arg(regions).arg(parents).arg(lowest));
    Offer offer =
        (pixels, count, kept) ->
            launch(
                "offerPasses",
                count,
                2 * neighbourCount,
                k ->
                    onGrid(k)
                        .arg(rule.seeded ? 0 : rule.floating ? 2 : 1)
                        .arg(rule.wholeTolerance)
                        .arg(rule.tolerance)
                        .arg(pixels)
                        .arg(heights)
                        .arg(links)
                        .arg(regions)
                        .arg(floors)
                        .arg(lowest)
                        .arg(kept)
                        .arg(tally));
    Buffer offering = null;
    for (long count = grid.pixels(); ; scope.job().checkCancelled()) {
      Buffer kept = offering == list ? spare : list;
      scope.fill(tally, 0);
      offer.from(offering, count, kept);
      count = read(Tally.TAIL);
      if (count == 0) {
        return regions;
      }
      offering = kept;
      offer.from(offering, count, null);
      launch(
          "spill",
          basins,
          8 * neighbourCount,
          k -> onGrid(k).arg(heights).arg(links).arg(regions).arg(lowest).arg(parents));
      launch("flatten", basins, 32, k -> k.arg(parents).arg(regions).arg(floors).arg(lowest));
    }
  }

  private Kernel onGrid(Kernel kernel) {
    return kernel.arg(neighbours).arg(new int[] {grid.width, grid.height, grid.depth, 0});
  }

  private void onPixels(String name, int looks, UnaryOperator<Kernel> arguments) {
    launch(name, grid.pixels(), looks, arguments);
  }

  private void launch(String name, long items, int looks, UnaryOperator<Kernel> arguments) {
    scope
        .launches()
        .split(
            items,
            looks * PICOS_PER_LOOK,
            (first, count) ->
                arguments
                    .apply(scope.kernel(program, name).arg((int) first).arg(count))
                    .run(count, group()));
  }

  private int group() {
    return scope.traits().group(GROUP);
  }

  private Buffer ints(long count) {
    return scope.allocate(count * Integer.BYTES);
  }

  private DeviceImage image(Buffer buffer, PixelType type) {
    return new DeviceImage(buffer, grid.shape(), type);
  }

  private int read(Tally slot) {
    return read(tally, Tally.values().length)[slot.ordinal()];
  }

  private int[] read(Buffer buffer, int count) {
    return scope.transfers().download(buffer, 0, PixelType.INT32, count).ints();
  }

  /** The ints through which kernels report. Each name is a macro too. */
  private enum Tally {
    HEAD,
    TAIL,
    UNFINISHED,
    HIGHEST_OUTSIDE,
    BAD_SEED,
    UNSEEDED
  }

  /** Queues the offers of some pixels, and lists those that offered unless {@code kept} is null. */
  private interface Offer {
    void from(Buffer pixels, long count, Buffer kept);
  }
}
