package kiln.stitch.fuse;

import kiln.core.Block;
import kiln.core.Box;
import kiln.core.Conversions;
import kiln.core.Scratch;
import kiln.core.Shape;

/**
 * Reads a tile's rows in the mosaic: corrected, and moved by the fraction of a pixel. One thread
 * uses it for one tile after another. Its arrays may be longer than a row.
 */
final class TileRows {
  private final Shading shading;
  private final Scratch scratch = new Scratch();
  private PlacedTile tile;

  /** The samples that were loaded, and their box in the tile. */
  private Block samples;

  private Box loaded;

  /** The current cell in the tile, and the same with the neighbours that are mixed into it. */
  private Box cell;

  private Box window;
  private int width;
  private float[] ramp = {};
  private float[] other;
  private float[] mixed;

  /** The last even and the last odd row, moved along x and z, and their numbers. */
  private float[][] rows;

  private final long[] numbers = new long[2];

  /** The correction may be null. */
  TileRows(Shading shading) {
    this.shading = shading;
  }

  PlacedTile tile() {
    return tile;
  }

  /** Reads what a tile has in a part of a plane of the mosaic. */
  void load(PlacedTile next, Box plane) {
    tile = next;
    loaded = tile.withNeighbours(plane.intersect(tile.box).relativeTo(tile.box));
    samples = scratch.read(tile.pixels, loaded);
  }

  /** Turns to a cell of the mosaic, which lies within what was loaded. */
  void enter(Box inMosaic) {
    cell = inMosaic.relativeTo(tile.box);
    window = tile.withNeighbours(cell);
    width = (int) cell.size(0);
    if (ramp.length <= width) {
      ramp = new float[width + 1];
      other = new float[width + 1];
      mixed = new float[width + 1];
      rows = new float[2][width + 1];
    }
    for (int x = 0; x < width; x++) {
      ramp[x] = tile.weight(0, cell.min(0) + x);
    }
    numbers[0] = -1;
    numbers[1] = -1;
  }

  /** The weights along the cell's rows, to be multiplied by {@link #weight}. */
  float[] ramp() {
    return ramp;
  }

  float weight(long mosaicRow) {
    return tile.weight(1, mosaicRow - tile.box.min(1)) * tile.weight(2, cell.min(Shape.SLICE));
  }

  /** A row of the cell, which the caller must not change. */
  float[] values(long mosaicRow) {
    long y = mosaicRow - tile.box.min(1);
    float[] own = row(y);
    if (tile.side[1] == 0) {
      return own;
    }
    mix(own, row(tile.neighbour(1, y)), tile.share[1], mixed, width);
    return mixed;
  }

  private float[] row(long y) {
    int slot = (int) y & 1;
    float[] row = rows[slot];
    if (numbers[slot] != y) {
      numbers[slot] = y;
      long z = cell.min(Shape.SLICE);
      read(y, z, row);
      if (tile.side[2] != 0) {
        read(y, tile.neighbour(2, z), other);
        mix(row, other, tile.share[2], row, (int) window.size(0));
      }
      if (tile.side[0] != 0) {
        moveAlongX(row);
      }
    }
    return row;
  }

  /** The neighbours are copied, since only loops with one index are vectorized. */
  private void moveAlongX(float[] row) {
    boolean atEdge = window.size(0) == width;
    if (tile.side[0] > 0) {
      row[width] = row[atEdge ? width - 1 : width];
      System.arraycopy(row, 1, other, 0, width);
      mix(row, other, tile.share[0], row, width);
    } else if (atEdge) {
      other[0] = row[0];
      System.arraycopy(row, 0, other, 1, width - 1);
      mix(row, other, tile.share[0], row, width);
    } else {
      System.arraycopy(row, 1, other, 0, width);
      mix(other, row, tile.share[0], row, width);
    }
  }

  private void read(long y, long z, float[] into) {
    long line = (z - loaded.min(Shape.SLICE)) * loaded.size(1) + y - loaded.min(1);
    long start = line * loaded.size(0) + window.min(0) - loaded.min(0);
    Conversions.toFloats(samples.slice((int) start, (int) window.size(0)), into, 0);
    if (shading != null) {
      shading.correct(window.with(1, y, 1).with(Shape.SLICE, z, 1), into, 0);
    }
  }

  private static void mix(float[] own, float[] next, float share, float[] result, int count) {
    for (int x = 0; x < count; x++) {
      result[x] = own[x] + share * (next[x] - own[x]);
    }
  }
}
