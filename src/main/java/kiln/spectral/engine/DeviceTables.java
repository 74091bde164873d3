package kiln.spectral.engine;

import java.util.Arrays;
import kiln.core.Block;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.device.Buffer;
import kiln.device.Launches;
import kiln.device.Scope;

/** Uploads tables of floats in tiles, so that a kernel loads a tile's entries as one vector. */
@Internal
public final class DeviceTables {
  private DeviceTables() {}

  /**
   * Uploads a matrix as [tile][column][row within the tile], padded with zeros to whole tiles and
   * to the given number of columns. With tiles of one row, that is row after row.
   */
  public static Buffer upload(Scope scope, float[][] rows, int tile, int columns) {
    return upload(scope, rows, tile, columns, new float[0]);
  }

  /** As the other form, with a vector after the matrix, which saves a transfer. */
  static Buffer upload(Scope scope, float[][] rows, int tile, int columns, float[] after) {
    int length = Math.multiplyExact(padded(rows.length, tile), columns);
    float[] table = new float[length + padded(after.length, tile)];
    System.arraycopy(after, 0, table, length, after.length);
    for (int row = 0; row < rows.length; row++) {
      int first = row / tile * columns * tile + row % tile;
      for (int column = 0; column < rows[row].length; column++) {
        table[first + column * tile] = rows[row][column];
      }
    }
    return scope.bufferOf(Block.wrap(PixelType.FLOAT32, table));
  }

  /** Uploads a vector, padded with zeros to whole tiles. */
  public static Buffer upload(Scope scope, float[] values, int tile) {
    float[] table = Arrays.copyOf(values, padded(values.length, tile));
    return scope.bufferOf(Block.wrap(PixelType.FLOAT32, table));
  }

  /** A count, rounded up to whole tiles. */
  static int padded(int count, int tile) {
    return Launches.groups(count, tile) * tile;
  }
}
