package kiln.sift;

import static kiln.sift.ScaleSpace.BORDER;
import static kiln.sift.ScaleSpace.MAX_OFFSET;
import static kiln.sift.ScaleSpace.MAX_STEPS;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import kiln.core.Job;

/** The Java engine's search of one octave for the extrema of its differences of Gaussians. */
final class Extrema {
  private static final int BAND = 16;

  private final ScaleSpace space;
  private final float[][][] levels;
  private final boolean finest;
  private final int width;
  private final int height;

  /** By final sample, since several extrema can move to the same one. */
  private final Map<Long, Extremum> found = new ConcurrentSkipListMap<>();

  /** Takes an octave's levels, by level, row and column, and whether it is the image's first. */
  Extrema(ScaleSpace space, float[][][] levels, boolean finest) {
    this.finest = finest;
    this.space = space;
    this.levels = levels;
    height = levels[0].length;
    width = levels[0][0].length;
  }

  /** The extrema that pass every test, by level, row and column. */
  List<Extremum> find(Job job) {
    job.forRanges(height - 2 * BORDER, BAND, Scanner::new);
    return new ArrayList<>(found.values());
  }

  /** One thread's scan. Loops that vectorise rule out nearly every sample first. */
  private final class Scanner implements Job.RangeWorker {
    private final QuadraticFit fit = new QuadraticFit();
    private final float[][] differences = new float[3][width];
    private final float[] shifted = new float[width];

    /** Zero where a sample may be an extremum, else negative. */
    private final float[] doubt = new float[width];

    @Override
    public void run(long start, int count) {
      int top = BORDER + (int) start;
      for (int level = 1; level <= space.intervals; level++) {
        subtract(level, top - 1);
        subtract(level, top);
        for (int y = top; y < top + count; y++) {
          subtract(level, y + 1);
          scan(level, y, differences[y % 3]);
        }
      }
    }

    private void subtract(int level, int y) {
      float[] upper = levels[level + 1][y];
      float[] lower = levels[level][y];
      float[] out = differences[y % 3];
      for (int x = 0; x < out.length; x++) {
        out[x] = upper[x] - lower[x];
      }
    }

    private void scan(int level, int y, float[] row) {
      float threshold = 0.5f * space.contrast;
      for (int x = 0; x < doubt.length; x++) {
        float excess = Math.abs(row[x]) - threshold;
        doubt[x] = excess - Math.abs(excess);
      }
      compare(row, differences[(y + 2) % 3]);
      compare(row, differences[(y + 1) % 3]);
      System.arraycopy(row, 1, shifted, 0, width - 1);
      compare(row, shifted);
      System.arraycopy(row, 0, shifted, 1, width - 1);
      compare(row, shifted);
      for (int x = next(BORDER); x < width - BORDER; x = next(x + 1)) {
        if (Math.abs(row[x]) > threshold) {
          examine(x, y, level);
        }
      }
    }

    /** Adds doubt where a neighbour lies further from zero, on the same side. */
    private void compare(float[] row, float[] neighbours) {
      for (int x = 0; x < doubt.length; x++) {
        float lead = (row[x] - neighbours[x]) * row[x];
        doubt[x] += lead - Math.abs(lead);
      }
    }

    private int next(int from) {
      for (int x = from; x < doubt.length; x++) {
        if (doubt[x] >= 0) {
          return x;
        }
      }
      return width;
    }

    private void examine(int x, int y, int level) {
      float value = difference(x, y, level);
      if ((value - difference(x, y, level - 1)) * value < 0
          || (value - difference(x, y, level + 1)) * value < 0) {
        return;
      }
      load(x, y, level);
      float sign = Math.signum(value);
      for (int i = 0; i < QuadraticFit.CENTRE; i++) {
        // Of equal neighbours the first counts, so that a blob between two samples is found once.
        if (sign * fit.cube[i] >= sign * value || sign * fit.cube[26 - i] > sign * value) {
          return;
        }
      }
      refine(x, y, level);
    }

    private void refine(int startX, int startY, int startLevel) {
      int x = startX;
      int y = startY;
      int level = startLevel;
      for (int step = 1; ; step++) {
        fit.solve();
        float largest =
            Math.max(
                Math.max(Math.abs(fit.offsetX), Math.abs(fit.offsetY)), Math.abs(fit.offsetLevel));
        if (largest <= (step < MAX_STEPS ? 0.5f : MAX_OFFSET)) {
          if (fit.passes(space)) {
            fit.centre();
            Extremum extremum = new Extremum(x, y, level, fit, space);
            found.put(extremum.rank(), extremum);
          }
          return;
        }
        if (step == MAX_STEPS || !(largest <= MAX_STEPS)) {
          return;
        }
        x += (int) Math.rint(fit.offsetX);
        y += (int) Math.rint(fit.offsetY);
        // It stays in this octave, since a neighbouring one may not find it.
        level = Math.min(level + (int) Math.rint(fit.offsetLevel), space.intervals);
        level = finest ? level : Math.max(level, 1);
        if (Math.max(Math.abs(x - startX), Math.abs(y - startY)) > MAX_STEPS
            || !inside(x, y, level)) {
          return;
        }
        load(x, y, level);
      }
    }

    private boolean inside(int x, int y, int level) {
      return level >= 1 && Math.min(x, y) >= BORDER && x < width - BORDER && y < height - BORDER;
    }

    private void load(int x, int y, int level) {
      for (int i = 0, z = level - 1; z <= level + 1; z++) {
        for (int row = y - 1; row <= y + 1; row++, i += 3) {
          float[] upper = levels[z + 1][row];
          float[] lower = levels[z][row];
          fit.cube[i] = upper[x - 1] - lower[x - 1];
          fit.cube[i + 1] = upper[x] - lower[x];
          fit.cube[i + 2] = upper[x + 1] - lower[x + 1];
        }
      }
    }

    private float difference(int x, int y, int level) {
      return levels[level + 1][y][x] - levels[level][y][x];
    }
  }
}
