package kiln.segment.watershed;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Conversions;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.label.grid.Grid;

/**
 * One thread's view of a tile: its core and a margin around it, in arrays of one layout. The margin
 * goes on past the image's sides, so that no loop over neighbours checks its bounds.
 */
final class PaddedTile {
  /** Pixels of the margin's inner ring need their own neighbours, to tell whether they drain. */
  static final int MARGIN = 2;

  /** How far each neighbour is. */
  final int[] offsets;

  /** Whether each index is in the core. */
  final boolean[] inCore;

  /** The index at which each row of the core begins. */
  int[] rows;

  /** The length of those rows. */
  int width;

  private final Grid grid;
  private final Tiler tiles;
  private final int rowLength;
  private final int planeLength;
  private final int marginZ;
  private final double[] values;
  private final Scratch reliefs = new Scratch();
  private final Scratch masks = new Scratch();
  private final Scratch ints = new Scratch();
  private Box core;
  private Box read;

  PaddedTile(Grid grid, Tiler tiles) {
    this.grid = grid;
    this.tiles = tiles;
    Box largest = tiles.core(0);
    marginZ = grid.isVolume() ? MARGIN : 0;
    rowLength = (int) largest.size(0) + 2 * MARGIN;
    planeLength = rowLength * ((int) largest.size(1) + 2 * MARGIN);
    inCore = new boolean[planeLength * ((int) largest.size(2) + 2 * marginZ)];
    offsets = new Neighbourhood(grid).offsets(rowLength, planeLength);
    values = new double[rowLength];
  }

  int[] newArray() {
    return new int[inCore.length];
  }

  void moveTo(long tile) {
    Box before = core;
    core = tiles.core(tile);
    read = tiles.window(tile);
    if (before == null || !before.shape().equals(core.shape())) {
      width = (int) core.size(0);
      rows = new int[(int) (core.count() / width)];
      Arrays.setAll(rows, row -> rowStart(core, row));
      Arrays.fill(inCore, false);
      Arrays.stream(rows).forEach(row -> Arrays.fill(inCore, row, row + width, true));
    }
  }

  /** The step that visits just those pixels of one of the core's rows that touch the margin. */
  int borderStep(int row) {
    boolean inner = inCore[row - rowLength] && inCore[row + rowLength];
    inner &= marginZ == 0 || inCore[row - planeLength] && inCore[row + planeLength];
    return inner ? Math.max(1, width - 1) : 1;
  }

  /** The index in the whole image of one of the window's pixels. */
  long pixelAt(int index) {
    long x = core.min(0) + index % rowLength - MARGIN;
    long y = core.min(1) + index % planeLength / rowLength - MARGIN;
    long z = core.min(2) + index / planeLength - marginZ;
    return (z * grid.height + y) * grid.width + x;
  }

  /** Reads the relief's heights, within a mask unless that is null. */
  void loadHeights(BlockSource mask, BlockSource relief, Heights rule, int[] into) {
    Block all = reliefs.read(relief, read);
    Block inside = mask == null ? null : mask == relief ? all : masks.read(mask, read);
    int length = (int) read.size(0);
    if (all.length() < into.length) {
      Arrays.fill(into, Heights.OUTSIDE);
    }
    for (int row = 0; row * length < all.length(); row++) {
      Block marks = inside == null ? null : inside.slice(row * length, length);
      rule.fill(all.slice(row * length, length), marks, into, rowStart(read, row));
    }
  }

  /** Reads the relief, for work that needs the heights of only a few pixels. */
  IntUnaryOperator someHeights(BlockSource relief, Heights rule) {
    Block all = reliefs.read(relief, read);
    int first = rowStart(read, 0);
    int length = (int) read.size(0);
    int area = length * (int) read.size(1);
    return index -> {
      int z = (index - first) / planeLength;
      int rest = index - first - z * planeLength;
      return rule.of(all.get(z * area + rest / rowLength * length + rest % rowLength));
    };
  }

  /** Reads the seeds' labels. Beyond the image's sides they are undefined. */
  void loadSeeds(BlockSource seeds, int[] into) {
    Block all = masks.read(seeds, read);
    int length = (int) read.size(0);
    for (int row = 0; row * length < all.length(); row++) {
      toLabels(all.slice(row * length, length), into, rowStart(read, row));
    }
  }

  /** Reads an image of INT32, which has the value {@code beyond} past its sides. */
  void load(BlockSource image, int beyond, int[] into) {
    Block block = ints.read(image, read);
    int length = (int) read.size(0);
    if (block.length() < into.length) {
      Arrays.fill(into, beyond);
    }
    for (int row = 0; row * length < block.length(); row++) {
      System.arraycopy(
          block.ints(), block.offset() + row * length, into, rowStart(read, row), length);
    }
  }

  /** Writes the core to an image of INT32. */
  void store(int[] from, BlockSink image) {
    Block block = ints.spare(PixelType.INT32, rows.length * width);
    for (int row = 0; row < rows.length; row++) {
      System.arraycopy(from, rows[row], block.ints(), row * width, width);
    }
    image.write(core, block);
  }

  private void toLabels(Block seeds, int[] into, int at) {
    Conversions.toDoubles(seeds, values, 0);
    for (int x = 0; x < seeds.length(); x++) {
      into[at + x] = Basins.seedLabel(values[x]);
    }
  }

  /** The index at which a row of a box begins. */
  private int rowStart(Box box, int row) {
    int height = (int) box.size(Shape.Y);
    long x = box.min(0) - core.min(0) + MARGIN;
    long y = box.min(1) - core.min(1) + MARGIN + row % height;
    long z = box.min(2) - core.min(2) + marginZ + row / height;
    return (int) (z * planeLength + y * rowLength + x);
  }
}
