package kiln.stitch.fuse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import kiln.core.Block;
import kiln.core.Box;
import kiln.stitch.Blend;

/**
 * Blends on the Java engine. The tiles' edges cut a plane into cells, each of which the same tiles
 * cover throughout. Most cells have one tile and need no weights. A cell is made one row at a time,
 * in loops with a single index, which are vectorized and stay in the processor's cache.
 */
final class JavaBlender implements Mosaic.Blender {
  private final Mosaic mosaic;

  /** Whether the values are finite and within the range of the tiles' type. */
  private final boolean inRange;

  private final List<TileRows> readers = new ArrayList<>();
  private float[] blended = {};
  private float[] totals = {};

  JavaBlender(Mosaic mosaic) {
    this.mosaic = mosaic;
    inRange = mosaic.type().isInteger() && mosaic.shading == null;
  }

  @Override
  public void blend(Box plane, List<PlacedTile> tiles, Block result) {
    for (int i = 0; i < tiles.size(); i++) {
      if (readers.size() == i) {
        readers.add(new TileRows(mosaic.shading));
      }
      readers.get(i).load(tiles.get(i), plane);
    }
    List<TileRows> loaded = readers.subList(0, tiles.size());
    for (Box band : cut(plane, 1, loaded)) {
      List<TileRows> inBand = covering(band, 1, loaded);
      for (Box cell : cut(band, 0, inBand)) {
        fill(cell, covering(cell, 0, inBand), plane, result);
      }
    }
  }

  /** The parts of a box between the tiles' edges along an axis. */
  private static List<Box> cut(Box box, int axis, List<TileRows> tiles) {
    TreeSet<Long> edges = new TreeSet<>();
    edges.add(box.end(axis));
    for (TileRows rows : tiles) {
      edges.add(rows.tile().box.min(axis));
      edges.add(rows.tile().box.end(axis));
    }
    List<Box> parts = new ArrayList<>();
    long from = box.min(axis);
    for (long edge : edges.subSet(from, false, box.end(axis), true)) {
      parts.add(box.with(axis, from, edge - from));
      from = edge;
    }
    return parts;
  }

  private static List<TileRows> covering(Box part, int axis, List<TileRows> tiles) {
    List<TileRows> found = new ArrayList<>();
    for (TileRows rows : tiles) {
      Box box = rows.tile().box;
      if (box.min(axis) <= part.min(axis) && part.min(axis) < box.end(axis)) {
        found.add(rows);
      }
    }
    return found;
  }

  private void fill(Box cell, List<TileRows> tiles, Box plane, Block result) {
    int width = (int) cell.size(0);
    if (blended.length < width) {
      blended = new float[width];
      totals = new float[width];
    }
    tiles.forEach(rows -> rows.enter(cell));
    for (long y = cell.min(1); y < cell.end(1); y++) {
      long start = (y - plane.min(1)) * plane.size(0) + cell.min(0) - plane.min(0);
      store(row(tiles, y, width), result.slice((int) start, width));
    }
  }

  private float[] row(List<TileRows> tiles, long y, int width) {
    if (tiles.size() == 1) {
      float[] values = tiles.get(0).values(y);
      if (inRange || allFinite(values, width)) {
        return values;
      }
    }
    Arrays.fill(blended, 0, width, 0);
    Arrays.fill(totals, 0, width, 0);
    boolean whole = mosaic.blend == Blend.LINEAR;
    for (TileRows rows : tiles) {
      float[] values = rows.values(y);
      whole = whole && (inRange || allFinite(values, width));
      if (whole) {
        average(values, rows.ramp(), rows.weight(y), width);
      } else {
        add(values, rows.ramp(), rows.weight(y), width);
      }
    }
    return blended;
  }

  /** Updates a running mean, which leaves a single tile's value exactly as it is. */
  private void average(float[] values, float[] ramp, float across, int width) {
    float[] means = blended;
    float[] weights = totals;
    for (int x = 0; x < width; x++) {
      float weight = ramp[x] * across;
      weights[x] += weight;
      means[x] += weight / weights[x] * (values[x] - means[x]);
    }
  }

  /** Adds a tile by any rule. A missing value leaves NaN until another tile has one. */
  private void add(float[] values, float[] ramp, float across, int width) {
    Blend blend = mosaic.blend;
    for (int x = 0; x < width; x++) {
      float value = values[x];
      float weight = ramp[x] * across;
      boolean first = totals[x] == 0;
      if (!Float.isFinite(value)) {
        blended[x] = first ? Float.NaN : blended[x];
      } else if (!first && blend == Blend.LINEAR) {
        totals[x] += weight;
        blended[x] += weight / totals[x] * (value - blended[x]);
      } else if (first || (blend == Blend.MAX ? value > blended[x] : weight > totals[x])) {
        blended[x] = value;
        totals[x] = weight;
      }
    }
  }

  private static boolean allFinite(float[] values, int width) {
    for (int x = 0; x < width; x++) {
      if (!Float.isFinite(values[x])) {
        return false;
      }
    }
    return true;
  }

  /** Integers are rounded to the nearest, with halves upwards, and clipped. NaN becomes 0. */
  private void store(float[] values, Block row) {
    switch (row.type()) {
      case UINT8:
        round(clipped(values, row), row.bytes(), row.offset(), row.length());
        break;
      case UINT16:
        round(clipped(values, row), row.shorts(), row.offset(), row.length());
        break;
      case FLOAT32:
        System.arraycopy(values, 0, row.floats(), row.offset(), row.length());
        break;
      default:
        for (int x = 0; x < row.length(); x++) {
          double whole = Math.min(row.type().max(), Math.floor(values[x] + 0.5));
          row.set(x, row.type().isInteger() ? Math.max(row.type().min(), whole) : values[x]);
        }
    }
  }

  private float[] clipped(float[] values, Block row) {
    if (inRange) {
      return values;
    }
    float[] result = blended;
    float most = (float) row.type().max();
    for (int x = 0, width = row.length(); x < width; x++) {
      result[x] = Math.max(0, Math.min(most, values[x]));
    }
    return result;
  }

  private static void round(float[] values, byte[] into, int at, int count) {
    for (int x = 0; x < count; x++) {
      into[at + x] = (byte) (int) (values[x] + 0.5f);
    }
  }

  private static void round(float[] values, short[] into, int at, int count) {
    for (int x = 0; x < count; x++) {
      into[at + x] = (short) (int) (values[x] + 0.5f);
    }
  }
}
