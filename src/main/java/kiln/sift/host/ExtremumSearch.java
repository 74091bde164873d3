package kiln.sift.host;

import static kiln.sift.engine.ScaleSpace.BORDER;
import static kiln.sift.engine.ScaleSpace.MAX_OFFSET;
import static kiln.sift.engine.ScaleSpace.MAX_STEPS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import kiln.core.Job;
import kiln.sift.engine.ScaleSpace;

/**
 * Searches one octave for the extrema of its differences of Gaussians, and refines them. {@code
 * extrema.cl} does the same on a device.
 */
final class ExtremumSearch {
  private static final int BAND = 16;

  private final ScaleSpace space;
  private final float[][][] levels;
  private final boolean finest;
  private final int width;
  private final int height;

  /**
   * For each level and row, a chain of the extrema whose refinement ends there, rightmost first.
   */
  private final Extremum[][] chains;

  /**
   * Takes an octave, indexed by level, row and column, and whether it is the image's first octave.
   */
  ExtremumSearch(ScaleSpace space, float[][][] levels, boolean finest) {
    this.finest = finest;
    this.space = space;
    this.levels = levels;
    height = levels[0].length;
    width = levels[0][0].length;
    chains = new Extremum[space.intervals + 1][height];
  }

  /** The extrema that pass every test, sorted by level, row and column. */
  List<Extremum> find(Job job) {
    job.forRanges(height - 2 * BORDER, BAND, Scanner::new);
    List<Extremum> found = new ArrayList<>();
    for (int level = chains.length - 1; level > 0; level--) {
      for (int y = height - 1; y >= 0; y--) {
        for (Extremum each = chains[level][y]; each != null; each = each.next) {
          found.add(each);
        }
      }
    }
    Collections.reverse(found);
    return found;
  }

  /** Adds an extremum to its chain, unless another has already moved to the same sample. */
  private synchronized void keep(Extremum extremum) {
    Extremum right = null;
    Extremum left = chains[extremum.level][extremum.y];
    while (left != null && left.x > extremum.x) {
      right = left;
      left = left.next;
    }
    if (left != null && left.x == extremum.x) {
      return;
    }
    extremum.next = left;
    if (right == null) {
      chains[extremum.level][extremum.y] = extremum;
    } else {
      right.next = extremum;
    }
  }

  /**
   * Scans bands of rows on one thread. Loops without branches, which the JIT vectorises, first rule
   * out nearly every sample. The rest are compared with all 26 neighbours.
   */
  private final class Scanner implements Job.RangeWorker {
    private final QuadraticFit fit = new QuadraticFit();
    private final float[][] differences = new float[3][width];
    private final float[] shifted = new float[width];

    /** Zero where a sample may be an extremum, else negative. */
    private final float[] penalty = new float[width];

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
      penaliseFaint(row, threshold);
      penalise(row, differences[(y + 2) % 3]);
      penalise(row, differences[(y + 1) % 3]);
      System.arraycopy(row, 1, shifted, 0, width - 1);
      penalise(row, shifted);
      System.arraycopy(row, 0, shifted, 1, width - 1);
      penalise(row, shifted);
      for (int x = nextCandidate(BORDER); x < width - BORDER; x = nextCandidate(x + 1)) {
        if (Math.abs(row[x]) > threshold) {
          examine(x, y, level);
        }
      }
    }

    private void penaliseFaint(float[] row, float threshold) {
      for (int x = 0; x < penalty.length; x++) {
        float excess = Math.abs(row[x]) - threshold;
        penalty[x] = excess - Math.abs(excess);
      }
    }

    /**
     * Makes the penalty negative wherever the neighbour has the same sign and a larger magnitude.
     */
    private void penalise(float[] row, float[] neighbours) {
      for (int x = 0; x < penalty.length; x++) {
        float lead = (row[x] - neighbours[x]) * row[x];
        penalty[x] += lead - Math.abs(lead);
      }
    }

    private int nextCandidate(int from) {
      for (int x = from; x < penalty.length; x++) {
        if (penalty[x] >= 0) {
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
      loadCube(x, y, level);
      float sign = Math.signum(value);
      for (int i = 0; i < QuadraticFit.CENTRE; i++) {
        // A tie goes to the earlier sample, so that a blob between two samples is found once.
        if (sign * fit.cube[i] >= sign * value || sign * fit.cube[26 - i] > sign * value) {
          return;
        }
      }
      refine(x, y, level);
    }

    /**
     * Moves to the sample nearest the fitted vertex until it settles, and keeps it if it passes.
     */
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
            fit.refitPosition();
            keep(new Extremum(x, y, level, fit, space));
          }
          return;
        }
        if (step == MAX_STEPS || !(largest <= MAX_STEPS)) {
          return;
        }
        x += (int) Math.rint(fit.offsetX);
        y += (int) Math.rint(fit.offsetY);
        // The level is clamped, since the neighbouring octave may not find this extremum. Only
        // below the image's first octave, where there is no such neighbour, is it dropped.
        level = Math.min(level + (int) Math.rint(fit.offsetLevel), space.intervals);
        level = finest ? level : Math.max(level, 1);
        if (Math.max(Math.abs(x - startX), Math.abs(y - startY)) > MAX_STEPS
            || !inside(x, y, level)) {
          return;
        }
        loadCube(x, y, level);
      }
    }

    private boolean inside(int x, int y, int level) {
      return level >= 1 && Math.min(x, y) >= BORDER && x < width - BORDER && y < height - BORDER;
    }

    private void loadCube(int x, int y, int level) {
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
