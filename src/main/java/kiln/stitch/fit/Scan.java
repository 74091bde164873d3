package kiln.stitch.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kiln.core.Internal;

/**
 * A way to visit a grid: in lines of one length, which all run the same way or else back and forth.
 * Whether the lines are rows or columns, and where they start, is left to the measured steps.
 */
@Internal
public final class Scan {
  /** Each of the two steps must rest on this many matches. */
  private static final int MIN_LINKS = 2;

  /** The least sine of the angle between the two steps. */
  private static final double MIN_SINE = 0.9;

  /** The number of tiles in a line. */
  public final int length;

  public final boolean snake;

  private final int tiles;

  /** The offset from one tile to the next in the first line, and from one line to the next. */
  private final double[][] steps = new double[2][3];

  private Scan(int tiles, int length, boolean snake) {
    this.tiles = tiles;
    this.length = length;
    this.snake = snake;
  }

  /** The scans of so many tiles in two or more whole lines. */
  static List<Scan> all(int tiles) {
    List<Scan> scans = new ArrayList<>();
    for (int length = 2; length < tiles; length++) {
      if (tiles % length == 0) {
        scans.add(new Scan(tiles, length, false));
        scans.add(new Scan(tiles, length, true));
      }
    }
    return scans;
  }

  /** Whether the lines run along x. */
  public boolean isByRows() {
    return Math.abs(steps[0][0]) >= Math.abs(steps[0][1]);
  }

  /** The tile beside another in the next line. */
  int beside(int tile) {
    return snake ? 2 * (tile / length + 1) * length - 1 - tile : tile + length;
  }

  /**
   * Takes its steps from some links, and counts those that then fit it within a radius. The count
   * is 0 if they do not show a grid.
   */
  int learn(List<Link> links, double[] radius) {
    int[] support = new int[2];
    for (int axis = 0; axis < 2; axis++) {
      int along = axis;
      List<Link> single = new ArrayList<>(links);
      single.removeIf(link -> Math.abs(cells(link, along)) != 1 || cells(link, 1 - along) != 0);
      Arrays.setAll(
          steps[axis],
          d ->
              StageModel.median(
                  single.stream().mapToDouble(link -> link.offset.pixels[d] * cells(link, along))));
      support[axis] = count(single, radius);
    }
    double area = Math.abs(steps[0][0] * steps[1][1] - steps[0][1] * steps[1][0]);
    double most = Math.hypot(steps[0][0], steps[0][1]) * Math.hypot(steps[1][0], steps[1][1]);
    boolean grid = Math.min(support[0], support[1]) >= MIN_LINKS && area > MIN_SINE * most;
    return grid ? count(links, radius) : 0;
  }

  /** Where the tiles lie at those steps, if the first is at an origin. */
  double[][] positions(double[] origin) {
    double[][] positions = new double[tiles][3];
    for (int tile = 0; tile < tiles; tile++) {
      for (int d = 0; d < 3; d++) {
        positions[tile][d] = origin[d] + cell(tile, 0) * steps[0][d] + cell(tile, 1) * steps[1][d];
      }
    }
    return positions;
  }

  private int count(List<Link> links, double[] radius) {
    int count = 0;
    for (Link link : links) {
      boolean fits = true;
      for (int d = 0; d < 3; d++) {
        double expected = cells(link, 0) * steps[0][d] + cells(link, 1) * steps[1][d];
        fits &= Math.abs(link.offset.pixels[d] - expected) <= radius[d];
      }
      count += fits ? 1 : 0;
    }
    return count;
  }

  private int cells(Link link, int axis) {
    return cell(link.b, axis) - cell(link.a, axis);
  }

  /** A tile's place in its line for axis 0, and its line for axis 1. */
  private int cell(int tile, int axis) {
    int line = tile / length;
    boolean back = snake && line % 2 == 1;
    return axis == 1 ? line : back ? length - 1 - tile % length : tile % length;
  }
}
