package kiln.register.warp;

import static kiln.register.warp.InverseMapping.FRACTION_BITS;
import static kiln.register.warp.Rectangles.height;
import static kiln.register.warp.Rectangles.left;
import static kiln.register.warp.Rectangles.top;
import static kiln.register.warp.Rectangles.width;

import java.util.List;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Conversions;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Scratch;
import kiln.core.View;
import kiln.register.Interpolation;

/**
 * Warps on all cores, in integers or double precision, with tiles that are small enough to stay in
 * the cache.
 */
@Internal
public final class JavaWarp implements WarpEngine {
  private static final int MAX_PIXELS = 1 << 17;
  private static final int ONE = 1 << FRACTION_BITS;

  private final Job job;

  public JavaWarp(Job job) {
    this.job = job;
  }

  @Override
  public void warp(WarpPlan plan, BlockSource input, BlockSink output) {
    // Window and tile are each held in their own type, and at worst also whole as doubles.
    long perPixel = 2L * (input.type().bytes() + Double.BYTES);
    long fitting = job.budget().available() / perPixel;
    int threads = (int) Math.max(1, Math.min(Job.threads(), fitting / WarpPlan.MIN_PIXELS));
    int pixels = (int) Math.max(WarpPlan.MIN_PIXELS, Math.min(MAX_PIXELS, fitting / threads));
    List<WarpPlan.Piece> pieces = plan.pieces(pixels);
    job.budget().reserve(threads * perPixel * pixels);
    try {
      job.forEach(
          pieces.size(),
          threads,
          () -> {
            TileWarper warper = new TileWarper(plan.interpolation, input, output);
            return index -> warper.warp(pieces.get((int) index));
          });
    } finally {
      job.budget().release(threads * perPixel * pixels);
    }
  }

  /** Warps tiles on one thread, and reuses its buffers. */
  private static final class TileWarper {
    private final Interpolation interpolation;
    private final BlockSource input;
    private final BlockSink output;
    private final Scratch reading = new Scratch();
    private final Scratch writing = new Scratch();

    /** The window's pixels. */
    private Block pixels;

    /** Those pixels as doubles, unless {@link IntegerBlend} does all but the ends of the rows. */
    private double[] values = new double[0];

    private boolean inIntegers;
    private double[] row = new double[0];
    private int windowWidth;
    private int windowHeight;

    TileWarper(Interpolation interpolation, BlockSource input, BlockSink output) {
      this.interpolation = interpolation;
      this.input = input;
      this.output = output;
    }

    void warp(WarpPlan.Piece piece) {
      Box window = piece.window();
      Box tile = piece.tile;
      windowWidth = width(window);
      windowHeight = height(window);
      int count = windowWidth * windowHeight;
      boolean stepped = interpolation == Interpolation.LINEAR && piece.mapping.shift >= 0;
      inIntegers = stepped && IntegerBlend.takes(input.type());
      row = row.length < width(tile) ? new double[width(tile)] : row;
      if (count > 0) {
        pixels = reading.read(Rectangles.view(input, piece.plane, window), 0, count);
      }
      if (count > 0 && !inIntegers) {
        values = values.length < count ? new double[count] : values;
        Conversions.toDoubles(pixels, values, 0);
      }
      View target = Rectangles.view(output, piece.plane, tile);
      Block block = writing.target(target, 0, (int) tile.count());
      for (int y = 0; y < height(tile); y++) {
        Block line = block.slice(y * width(tile), width(tile));
        if (stepped) {
          stepRow(piece.mapping, window, left(tile), top(tile) + y, line);
        } else {
          warpRow(piece.mapping, window, left(tile), top(tile) + y, line);
        }
      }
      writing.commit(target, 0, block);
    }

    /** Blends a row under an affine map, with no checks where all four pixels are in the window. */
    private void stepRow(InverseMapping mapping, Box window, int x, int y, Block line) {
      int[] run = {0, line.length()};
      mapping.keepBetweenCentres(0, x, y, left(window), windowWidth, run);
      mapping.keepBetweenCentres(1, x, y, top(window), windowHeight, run);
      int first = Math.min(run[0], line.length());
      int end = Math.max(first, run[1]);
      warpRow(mapping, window, x, y, line.slice(0, first));
      warpRow(mapping, window, x + end, y, line.slice(end, line.length() - end));
      if (first == end) {
        return;
      }
      long u = mapping.fromCentre(0, x + first, y, left(window));
      long v = mapping.fromCentre(1, x + first, y, top(window));
      long du = mapping.matrix[0];
      long dv = mapping.matrix[3];
      Block inner = line.slice(first, end - first);
      if (inIntegers) {
        IntegerBlend.run(pixels, windowWidth, u, v, du, dv, mapping.shift, inner);
      } else {
        blendRun(u, v, du, dv, mapping.shift, inner.length());
        store(row, inner);
      }
    }

    /** As {@link IntegerBlend#run}, in doubles. */
    private void blendRun(long u, long v, long du, long dv, int shift, int count) {
      for (int i = 0; i < count; i++, u += du, v += dv) {
        long x = u >> shift;
        long y = v >> shift;
        int at = (int) (y >> FRACTION_BITS) * windowWidth + (int) (x >> FRACTION_BITS);
        int tx = (int) x & ONE - 1;
        double upper = linear(values[at], values[at + 1], tx);
        double lower = linear(values[at + windowWidth], values[at + windowWidth + 1], tx);
        row[i] = linear(upper, lower, (int) y & ONE - 1);
      }
    }

    private void warpRow(InverseMapping mapping, Box window, int x, int y, Block line) {
      long sumX = mapping.sum(0, x, y);
      long sumY = mapping.sum(1, x, y);
      long w = mapping.sum(2, x, y);
      long originU = (long) left(window) * ONE;
      long originV = (long) top(window) * ONE;
      long endU = (long) windowWidth * ONE;
      long endV = (long) windowHeight * ONE;
      long[] matrix = mapping.matrix;
      for (int i = 0, count = line.length(); i < count; i++) {
        long u = mapping.position(sumX, w) - originU;
        long v = mapping.position(sumY, w) - originV;
        row[i] = u >= 0 && v >= 0 && u < endU && v < endV ? sample(u, v) : 0;
        sumX += matrix[0];
        sumY += matrix[3];
        w += matrix[6];
      }
      store(row, line);
    }

    /** Interpolates at a position in the window, which is in fixed point. */
    private double sample(long u, long v) {
      if (interpolation == Interpolation.NEAREST) {
        return values[(int) (v >> FRACTION_BITS) * windowWidth + (int) (u >> FRACTION_BITS)];
      }
      int x = (int) (u - ONE / 2 >> FRACTION_BITS);
      int y = (int) (v - ONE / 2 >> FRACTION_BITS);
      int tx = (int) (u - ONE / 2) & ONE - 1;
      int ty = (int) (v - ONE / 2) & ONE - 1;
      if (interpolation == Interpolation.LINEAR) {
        return linear(linearRow(x, y, tx), linearRow(x, y + 1, tx), ty);
      }
      return cubic(
          cubicRow(x, y - 1, tx),
          cubicRow(x, y, tx),
          cubicRow(x, y + 1, tx),
          cubicRow(x, y + 2, tx),
          ty);
    }

    private double linearRow(int x, int y, int t) {
      int start = Math.max(0, Math.min(windowHeight - 1, y)) * windowWidth;
      int left = start + Math.max(0, x);
      int right = start + Math.min(windowWidth - 1, x + 1);
      return inIntegers
          ? linear(pixels.get(left), pixels.get(right), t)
          : linear(values[left], values[right], t);
    }

    private double cubicRow(int x, int y, int t) {
      int start = Math.max(0, Math.min(windowHeight - 1, y)) * windowWidth;
      return cubic(
          values[start + Math.max(0, x - 1)],
          values[start + Math.max(0, x)],
          values[start + Math.min(windowWidth - 1, x + 1)],
          values[start + Math.min(windowWidth - 1, x + 2)],
          t);
    }
  }

  /** A position exactly on a pixel returns that pixel, so that a NaN beside it does not spread. */
  private static double linear(double a, double b, int fraction) {
    double t = fraction * (1.0 / ONE);
    return fraction == 0 ? a : (1 - t) * a + t * b;
  }

  private static double cubic(double a, double b, double c, double d, int fraction) {
    double t = fraction * (1.0 / ONE);
    double s = 1 - t;
    double bend = s * (a - 2 * b + c) + t * (b - 2 * c + d);
    return fraction == 0 ? b : s * b + t * c - 0.5 * s * t * bend;
  }

  /** Stores values, rounding integers half to even and saturating them. */
  private static void store(double[] values, Block block) {
    int at = block.offset();
    int min = (int) block.type().min();
    int max = (int) block.type().max();
    switch (block.type()) {
      case UINT8:
        byte[] bytes = block.bytes();
        for (int i = 0; i < block.length(); i++) {
          bytes[at + i] = (byte) Math.max(min, Math.min(max, (int) Math.rint(values[i])));
        }
        break;
      case UINT16:
      case INT16:
        short[] shorts = block.shorts();
        for (int i = 0; i < block.length(); i++) {
          shorts[at + i] = (short) Math.max(min, Math.min(max, (int) Math.rint(values[i])));
        }
        break;
      default:
        boolean whole = block.type().isInteger();
        for (int i = 0; i < block.length(); i++) {
          block.set(i, whole ? Math.rint(values[i]) : values[i]);
        }
    }
  }
}
