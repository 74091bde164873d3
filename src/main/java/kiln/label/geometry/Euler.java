package kiln.label.geometry;

import kiln.core.Internal;
import kiln.label.grid.Grid;

/**
 * How an object's Euler number changes as its pixels are added in order. That depends only on which
 * earlier neighbours belong to the object: the neighbourhood of {@code ShapeSums}, here called
 * {@code same}.
 *
 * <p>The Euler number counts corners, minus edges, plus faces, minus cubes. These are called cells.
 * Both the offset to a neighbour and a cell of a pixel's cube are named by three digits from -1 to
 * 1, packed as 13 + x + 3y + 9z. A cell with three digits 0 is the cube, one with two is a face,
 * one with one is an edge, and one with none is a corner.
 */
@Internal
public final class Euler {
  private static final int CENTRE = 13;

  /** For each offset, its bit in the neighbourhood, or 0 if that neighbour comes later. */
  private static final int[] BITS = new int[27];

  /** For each cell, the bits of the earlier neighbours that share it. */
  private static final int[] SHARERS = new int[27];

  /** For each cell, how many digits are not 0. */
  private static final int[] AXES = new int[27];

  /** The cells that have no digit above 0, apart from the cube. */
  private static final int[] BACKWARD = {12, 10, 9, 4, 3, 1, 0};

  private static final int[] CORNERS = {0, 2, 6, 8, 18, 20, 24, 26};

  static {
    BITS[CENTRE - 1] = 1;
    for (int r = 0; r < Grid.ROWS_BEFORE.length; r++) {
      for (int x = -1; x <= 1; x++) {
        BITS[CENTRE + x + 3 * Grid.ROWS_BEFORE[r][0] + 9 * Grid.ROWS_BEFORE[r][1]] =
            1 << 3 * r + 2 + x;
      }
    }
    for (int cell = 0; cell < 27; cell++) {
      for (int axes = 0; axes < 8; axes++) {
        SHARERS[cell] |= BITS[along(cell, axes)];
      }
      AXES[cell] = Math.abs(cell % 3 - 1) + Math.abs(cell / 3 % 3 - 1) + Math.abs(cell / 9 - 1);
    }
  }

  private Euler() {}

  /** The change on adding a pixel, where neighbours differ along up to {@code axes} axes. */
  public static int step(int same, int axes) {
    if (axes == 1) {
      return ofLattice(same);
    }
    return ofCubes(same) + (axes == 2 ? cornerContacts(same) : 0);
  }

  /**
   * For 4 or 6 neighbours, pixels are points of a lattice. A new one adds itself, and each edge,
   * square and cube that it completes.
   */
  private static int ofLattice(int same) {
    int step = 1;
    for (int cell : BACKWARD) {
      if ((same & SHARERS[cell]) == SHARERS[cell]) {
        step += AXES[cell] % 2 == 0 ? 1 : -1;
      }
    }
    return step;
  }

  /**
   * For 8 or 26 neighbours, pixels are closed cubes. A new one adds those of its cells that are not
   * there yet.
   */
  private static int ofCubes(int same) {
    int step = 0;
    for (int cell = 0; cell < 27; cell++) {
      if ((same & SHARERS[cell]) == 0) {
        step += AXES[cell] % 2 == 0 ? -1 : 1;
      }
    }
    return step;
  }

  /**
   * The change in the number of corners at which only two opposite pixels meet. With 18 neighbours
   * such pixels do not touch.
   */
  private static int cornerContacts(int same) {
    int step = 0;
    for (int corner : CORNERS) {
      int there = same & SHARERS[corner];
      step += there != 0 && there == BITS[corner] ? 1 : 0;
      for (int axis = 1; axis < 8; axis *= 2) {
        int pair = BITS[along(corner, axis)] | BITS[along(corner, 7 - axis)];
        step -= there == pair && Integer.bitCount(pair) == 2 ? 1 : 0;
      }
    }
    return step;
  }

  /** The offset with a cell's digits on the axes whose bits are set, and 0 on the others. */
  private static int along(int cell, int axes) {
    int offset = CENTRE;
    for (int axis = 0, weight = 1; axis < 3; axis++, weight *= 3) {
      offset += (axes >> axis & 1) * (cell / weight % 3 - 1) * weight;
    }
    return offset;
  }
}
