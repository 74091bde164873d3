package kiln.shading.estimate;

import java.util.List;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Conversions;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.device.Buffer;
import kiln.device.Program;
import kiln.device.Scope;

/**
 * Reduces fields to the mean of the finite pixels in each cell of a grid, or NaN where there is
 * none. Both engines add in the same order, and so give the same values.
 */
@Internal
public final class Binning {
  private static final int GROUP = 64;
  private static final double PICOS_PER_PIXEL = 100;
  private static final int MOST_PIXELS = 1 << 22;

  private Binning() {}

  public static float[][] onHost(List<BlockSource> fields, CoarseGrid grid, Job job) {
    float[][] means = new float[fields.size()][];
    long bytesEach = 12L * grid.width * (grid.height / grid.rows + 1);
    int threads = (int) Math.max(1, Math.min(Job.threads(), job.budget().available() / bytesEach));
    job.forEach(
        means.length,
        threads,
        () -> {
          Scratch scratch = new Scratch();
          return field -> means[(int) field] = means(sums(fields.get((int) field), grid, scratch));
        });
    return means;
  }

  public static float[][] onDevice(List<BlockSource> fields, CoarseGrid grid, Scope scope) {
    PixelType stored = fields.get(0).type();
    PixelType type = stored == PixelType.FLOAT64 ? PixelType.FLOAT32 : stored;
    Program program = Program.of("shading/bin.cl").define("PIXEL", type.openClName());
    Buffer sums = scope.allocate(2L * Float.BYTES * grid.cells());
    long rowPixels = (long) grid.width * ((grid.height + grid.rows - 1) / grid.rows);
    long mostPixels =
        Math.min(
            Math.min(MOST_PIXELS, scope.launches().mostItems(PICOS_PER_PIXEL)),
            scope.largestBuffer() / 2 / type.bytes());
    int band = (int) Math.max(1, Math.min(grid.rows, mostPixels / rowPixels));
    Buffer pixels = scope.allocate(band * rowPixels * type.bytes());
    float[][] means = new float[fields.size()][];
    for (int field = 0; field < means.length; field++) {
      BlockSource source = Blocks.as(type, fields.get(field));
      for (int row = 0; row < grid.rows; row += band) {
        scope.job().checkCancelled();
        int end = Math.min(grid.rows, row + band);
        long top = grid.top(row);
        int cells = (end - row) * grid.columns;
        long count = (grid.top(end) - top) * grid.width;
        scope.transfers().upload(source, top * grid.width, count, pixels, 0);
        scope
            .kernel(program, "shading_bin")
            .arg(pixels)
            .arg(new int[] {grid.width, grid.height, grid.columns, grid.rows})
            .arg((int) top)
            .arg(row * grid.columns)
            .arg(cells)
            .arg(sums)
            .run(cells, scope.traits().group(GROUP));
      }
      means[field] =
          means(scope.transfers().download(sums, 0, PixelType.FLOAT32, 2 * grid.cells()).floats());
      scope.job().progress((field + 1.0) / means.length);
    }
    return means;
  }

  /** Each cell's sum, then its number of pixels. */
  private static float[] sums(BlockSource field, CoarseGrid grid, Scratch scratch) {
    float[] sums = new float[2 * grid.cells()];
    float[] values = new float[grid.width];
    for (int row = 0; row < grid.rows; row++) {
      int lines = grid.top(row + 1) - grid.top(row);
      Block band =
          scratch.read(
              field, (long) grid.top(row) * grid.width, Math.multiplyExact(lines, grid.width));
      for (int y = 0; y < lines; y++) {
        Conversions.toFloats(band.slice(y * grid.width, grid.width), values, 0);
        for (int column = 0, x = 0; column < grid.columns; column++) {
          float line = 0;
          int finite = 0;
          for (int right = grid.left(column + 1); x < right; x++) {
            if (Float.isFinite(values[x])) {
              line += values[x];
              finite++;
            }
          }
          sums[2 * (row * grid.columns + column)] += line;
          sums[2 * (row * grid.columns + column) + 1] += finite;
        }
      }
    }
    return sums;
  }

  private static float[] means(float[] sums) {
    float[] means = new float[sums.length / 2];
    for (int cell = 0; cell < means.length; cell++) {
      float mean = sums[2 * cell] / sums[2 * cell + 1];
      means[cell] = Float.isFinite(mean) ? mean : Float.NaN;
    }
    return means;
  }
}
