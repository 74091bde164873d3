package kiln.segment.watershed;

import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Samples;
import kiln.core.ScratchImages;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.core.View;
import kiln.label.grid.Grid;

/**
 * The Java engine. It goes over the image's tiles several times, and keeps each pixel's state and
 * node in two scratch images. Only the graph of basins must fit the heap.
 */
@Internal
public final class JavaWatershed {
  /** A window's five arrays of ints, and its copies of the images. */
  private static final int BYTES_PER_PIXEL = 40;

  private static final int SMALLEST_TILE = 1 << 15;
  private static final int LARGEST_AREA = 1 << 18;
  private static final int LARGEST_VOLUME = 1 << 20;

  /** Tiles have rows of this length if they are large, since short rows are slow to copy. */
  private static final int ROW = 256;

  private final BlockSource mask;
  private final BlockSource relief;
  private final BlockSource seeds;
  private final Grid grid;
  private final Heights rule;
  private final Tiler tiles;
  private final int[] allTiles;
  private final View states;
  private final View nodes;
  private final Regions regions = new Regions();
  private final AtomicInteger highestOutside = new AtomicInteger();
  private final Queue<Worker> idle = new ConcurrentLinkedQueue<>();

  private JavaWatershed(
      Grid grid,
      BlockSource mask,
      BlockSource relief,
      BlockSource seeds,
      Flooding flooding,
      ScratchImages scratch,
      Job job) {
    this.grid = grid;
    this.relief = inSpace(relief);
    this.mask = mask == relief ? this.relief : inSpace(mask);
    this.seeds = inSpace(seeds);
    rule = new Heights(flooding, relief.type(), seeds != null);
    long shared = Math.max(SMALLEST_TILE, grid.pixels() / (4L * Job.threads()));
    long fitting = job.budget().available() / Job.threads() / BYTES_PER_PIXEL;
    long most =
        Math.min(fitting, Math.min(shared, grid.isVolume() ? LARGEST_VOLUME : LARGEST_AREA));
    Shape least = Shape.of(Math.max(2, Math.min(ROW, most / 1024)), 2, 2);
    tiles =
        Tiler.fitting(
            grid.shape(), most, least, PaddedTile.MARGIN, PaddedTile.MARGIN, PaddedTile.MARGIN);
    allTiles = IntStream.range(0, Math.toIntExact(tiles.count())).toArray();
    states = scratch.create(grid.shape(), PixelType.INT32);
    nodes = scratch.create(grid.shape(), PixelType.INT32);
  }

  /**
   * Splits the pixels of a mask that are neither 0 nor NaN.
   *
   * @param mask null for all pixels
   * @param seeds a label image, or null for the relief's minima
   * @param labels of INT32. It is written last, so it may be one of the inputs or a scratch image.
   */
  public static Basins flood(
      BlockSource mask,
      BlockSource relief,
      BlockSource seeds,
      Flooding flooding,
      BlockSink labels,
      ScratchImages scratch,
      Job job) {
    Grid grid = flooding.gridOf(mask, relief, seeds, labels);
    return new JavaWatershed(grid, mask, relief, seeds, flooding, scratch, job)
        .flood(inSpace(labels), job);
  }

  private static View inSpace(Samples image) {
    return image == null ? null : View.of(image).axes(0, 1, 2);
  }

  private Basins flood(BlockSink labels, Job job) {
    boolean[] open = new boolean[allTiles.length];
    visit(allTiles, job.part(0, 0.5), (worker, tile) -> open[tile] = worker.begin());
    crossPlateaus(open, job.quiet());
    int[] waiting = Arrays.stream(allTiles).filter(tile -> open[tile]).toArray();
    visit(waiting, job.part(0.5, 0.6), (worker, tile) -> worker.resume());
    if (allTiles.length > 1) {
      visit(allTiles, job.part(0.6, 0.7), (worker, tile) -> worker.joinAcrossSides());
    }
    int[] seedsFound = rule.seeded ? regions.floors() : new int[0];
    if (rule.merges()) {
      int[] roots = regions.roots();
      List<BasinPasses> passes = Arrays.asList(new BasinPasses[allTiles.length]);
      visit(allTiles, job.part(0.7, 0.9), (worker, tile) -> passes.set(tile, worker.passes(roots)));
      regions.spill(passes, rule, job);
    }
    int[] table = new int[regions.count()];
    Basins found = regions.number(rule.seeded, seedsFound, highestOutside.get(), table);
    Blocks.copy(
        Blocks.map(nodes, PixelType.INT32, (from, to) -> lookUp(from, table, to)),
        labels,
        job.part(0.9, 1));
    return found;
  }

  private static void lookUp(Block nodes, int[] table, Block labels) {
    int[] from = nodes.ints();
    int[] to = labels.ints();
    for (int i = 0; i < nodes.length(); i++) {
      int node = from[nodes.offset() + i];
      to[labels.offset() + i] = node == TileBasins.NONE ? 0 : table[node];
    }
  }

  /** Hands the steps on plateaus from tile to tile, until none falls. */
  private void crossPlateaus(boolean[] open, Job job) {
    boolean[] due = open.clone();
    boolean[] changed = new boolean[due.length];
    for (int colour = 0, calm = 0; calm < 8; colour = (colour + 1) % 8) {
      int now = colour;
      int[] chosen = Arrays.stream(allTiles).filter(t -> due[t] && colourOf(t) == now).toArray();
      visit(chosen, job, (worker, tile) -> changed[tile] = worker.update());
      calm++;
      for (int tile : chosen) {
        if (changed[tile]) {
          calm = 0;
          around(tile).forEach(other -> due[other] = open[other]);
        }
        due[tile] = false;
      }
    }
  }

  /** Tiles of one colour do not touch, so none writes what another reads. */
  private int colourOf(int tile) {
    return place(tile, 0) % 2 + place(tile, 1) % 2 * 2 + place(tile, 2) % 2 * 4;
  }

  /** A tile and those that touch it. */
  private IntStream around(int tile) {
    int row = (int) tiles.count(0);
    int plane = row * (int) tiles.count(1);
    return IntStream.range(0, 27)
        .map(i -> tile + i % 3 - 1 + (i / 3 % 3 - 1) * row + (i / 9 - 1) * plane)
        .filter(other -> other >= 0 && other < allTiles.length)
        .filter(
            other ->
                IntStream.range(0, 3)
                    .allMatch(a -> Math.abs(place(other, a) - place(tile, a)) <= 1));
  }

  private int place(int tile, int axis) {
    long before = axis == 0 ? 1 : tiles.count(0) * (axis == 1 ? 1 : tiles.count(1));
    return (int) (tile / before % tiles.count(axis));
  }

  private void visit(int[] chosen, Job job, ObjIntConsumer<Worker> action) {
    job.forEach(
        chosen.length,
        index -> {
          Worker spare = idle.poll();
          Worker worker = spare != null ? spare : new Worker();
          worker.window.moveTo(chosen[(int) index]);
          action.accept(worker, chosen[(int) index]);
          idle.add(worker);
        });
  }

  /** The arrays for one tile at a time, and each pass's work on it. */
  private final class Worker {
    final PaddedTile window = new PaddedTile(grid, tiles);
    private final int[] heights = window.newArray();
    private final int[] labels = seeds == null ? null : window.newArray();
    private final int[] queue = window.newArray();
    private final Drainage drainage = new Drainage(window, window.newArray(), queue);
    private final TileBasins basins =
        new TileBasins(window, drainage, regions, window.newArray(), queue);

    /** Returns whether a plateau goes on in another tile. If none does, it finds the nodes too. */
    boolean begin() {
      window.loadHeights(mask, relief, rule, heights);
      if (seeds != null) {
        window.loadSeeds(seeds, labels);
        highestOutside.accumulateAndGet(highestSeedOutside(), Math::max);
      }
      boolean open = drainage.begin(heights, labels);
      window.store(drainage.states, states);
      if (!open) {
        findNodes();
      }
      return open;
    }

    boolean update() {
      window.load(states, Drainage.OUTSIDE, drainage.states);
      boolean changed = drainage.update();
      if (changed) {
        window.store(drainage.states, states);
      }
      return changed;
    }

    /** Finds the nodes of a tile that had to wait for others. */
    void resume() {
      window.load(states, Drainage.OUTSIDE, drainage.states);
      if (seeds != null) {
        window.loadSeeds(seeds, labels);
      } else if (rule.merges()) {
        window.loadHeights(mask, relief, rule, heights);
      }
      findNodes();
    }

    void joinAcrossSides() {
      window.load(states, Drainage.OUTSIDE, drainage.states);
      window.load(nodes, TileBasins.NONE, basins.nodes);
      if (seeds != null) {
        window.loadSeeds(seeds, labels);
      }
      basins.joinAcrossSides(labels);
    }

    BasinPasses passes(int[] roots) {
      window.load(nodes, TileBasins.NONE, basins.nodes);
      return basins.findPasses(roots, window.someHeights(relief, rule), rule);
    }

    private void findNodes() {
      basins.findNodes(seeds != null ? labels : heights, seeds != null);
      window.store(basins.nodes, nodes);
    }

    private int highestSeedOutside() {
      int highest = 0;
      for (int row : window.rows) {
        for (int pixel = row; pixel < row + window.width; pixel++) {
          highest = Math.max(highest, heights[pixel] == Heights.OUTSIDE ? labels[pixel] : 0);
        }
      }
      return highest;
    }
  }
}
