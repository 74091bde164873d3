package kiln.shading.estimate;

import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.core.Shape;

/** The coarse grid on which shading is fitted. Its cells are whole pixels and cover a field. */
@Internal
public final class CoarseGrid {
  private static final int MOST_CELLS = 128;

  public final int width;
  public final int height;
  final int columns;
  final int rows;

  public CoarseGrid(Shape field) {
    width = Math.toIntExact(field.size(Shape.X));
    height = Math.toIntExact(field.size(Shape.Y));
    columns = Math.min(width, MOST_CELLS);
    rows = Math.min(height, MOST_CELLS);
  }

  int cells() {
    return columns * rows;
  }

  /** The first pixel of a column of cells. */
  int left(int column) {
    return (int) (((long) column * width + columns / 2) / columns);
  }

  /** The first pixel of a row of cells. */
  int top(int row) {
    return (int) (((long) row * height + rows / 2) / rows);
  }

  /** Maps of cells as the channels of an image of a field's size, interpolated linearly. */
  public BlockSource enlarge(double[][] maps) {
    return Blocks.source(
        Shape.of(width, height, maps.length),
        PixelType.FLOAT32,
        (start, into) -> {
          for (int done = 0; done < into.length(); ) {
            long line = (start + done) / width;
            int x = (int) ((start + done) % width);
            int count = Math.min(width - x, into.length() - done);
            double[] map = maps[(int) (line / height)];
            double[] row = new double[columns];
            double down = (line % height + 0.5) * rows / height - 0.5;
            for (int column = 0; column < columns; column++) {
              row[column] = between(map, column, columns, rows, down);
            }
            float[] values = into.floats();
            double perPixel = (double) columns / width;
            for (int i = 0; i < count; i++) {
              values[into.offset() + done + i] =
                  (float) between(row, 0, 1, columns, (x + i + 0.5) * perPixel - 0.5);
            }
            done += count;
          }
        });
  }

  /** A line's value at a position. Beyond its ends it goes on straight. */
  private static double between(double[] values, int first, int step, int count, double position) {
    int before = Math.max(0, Math.min(count - 2, (int) position));
    double near = values[first + before * step];
    double far = values[first + Math.min(before + 1, count - 1) * step];
    return near + (position - before) * (far - near);
  }
}
