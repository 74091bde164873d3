package kiln.label.connect;

import java.util.Arrays;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.core.Scratch;
import kiln.label.LabelOptions;
import kiln.label.grid.Slab;
import kiln.label.measure.PlaneRuns;

/**
 * A slab's runs, which are its stretches of foreground along x, numbered in order. When labelling
 * by value, a run also ends where the value changes.
 */
final class Runs {
  private static final int[] NONE = {};

  private final int[][] ends;
  private final double[][] values;
  private final int[] firsts;

  Runs(BlockSource image, Slab slab, LabelOptions options, Job job) {
    ends = new int[slab.rows()][];
    values = options.byValue() ? new double[slab.rows()][] : null;
    Foreground foreground = new Foreground(options, image.type());
    job.forRanges(slab.rows(), slab.grid.rowsPerTask(), () -> new Finder(image, slab, foreground));
    firsts = new int[ends.length + 1];
    for (int row = 0; row < ends.length; row++) {
      firsts[row + 1] = firsts[row] + ends[row].length / 2;
    }
  }

  int count() {
    return firsts[ends.length];
  }

  /** The number of a row's first run. */
  int first(int row) {
    return firsts[row];
  }

  /** For each run of a row, its first x and the x after its last. */
  int[] ends(int row) {
    return ends[row];
  }

  /** The runs of a plane, with each one's object and each object's label, for measuring. */
  PlaneRuns labelled(int[] objects, int[] finalLabels) {
    return new PlaneRuns(ends, firsts, objects, finalLabels);
  }

  /** Whether two runs, each counted within its row, join if they touch. */
  boolean match(int row, int run, int otherRow, int otherRun) {
    return values == null || values[row][run] == values[otherRow][otherRun];
  }

  /** One thread's search for the runs in its rows. */
  private final class Finder implements Job.RangeWorker {
    private final BlockSource image;
    private final Slab slab;
    private final Foreground foreground;
    private final Scratch scratch = new Scratch();
    private final int[] words;
    private int[] found = new int[256];
    private int size;

    Finder(BlockSource image, Slab slab, Foreground foreground) {
      this.image = image;
      this.slab = slab;
      this.foreground = foreground;
      // A word more than a full row needs, so that every run ends.
      words = new int[slab.grid.width / Integer.SIZE + 1];
    }

    @Override
    public void run(long first, int rows) {
      int width = slab.grid.width;
      Block block = scratch.read(image, slab.start(first), rows * width);
      for (int r = 0; r < rows; r++) {
        Block pixels = block.slice(r * width, width);
        foreground.pack(pixels, words, 0);
        findEnds();
        if (values != null) {
          values[(int) first + r] = splitByValue(pixels);
        }
        ends[(int) first + r] = size == 0 ? NONE : Arrays.copyOf(found, size);
      }
    }

    /** Lists each x at which the mask changes between background and foreground. */
    private void findEnds() {
      int count = 0;
      int carry = 0;
      for (int w = 0; w < words.length; w++) {
        if (found.length - count < Integer.SIZE) {
          found = Arrays.copyOf(found, 2 * found.length);
        }
        int changes = words[w] ^ (words[w] << 1 | carry);
        carry = words[w] >>> 31;
        int next = count;
        count += Integer.bitCount(changes);
        // Listing four at a time, of which the spare ones are overwritten later, mispredicts far
        // fewer branches than a loop that stops exactly.
        do {
          for (int i = 0; i < 4; i++) {
            found[next + i] = w * Integer.SIZE + Integer.numberOfTrailingZeros(changes);
            changes &= changes - 1;
          }
          next += 4;
        } while (changes != 0);
      }
      size = count;
    }

    /** Cuts the runs wherever the value changes, and returns the value of each. */
    private double[] splitByValue(Block pixels) {
      int[] whole = Arrays.copyOf(found, size);
      size = 0;
      for (int i = 0; i < whole.length; i += 2) {
        add(whole[i]);
        for (int x = whole[i] + 1; x < whole[i + 1]; x++) {
          if (pixels.get(x) != pixels.get(x - 1)) {
            add(x);
            add(x);
          }
        }
        add(whole[i + 1]);
      }
      double[] each = new double[size / 2];
      Arrays.setAll(each, run -> pixels.get(found[2 * run]));
      return each;
    }

    private void add(int x) {
      if (size == found.length) {
        found = Arrays.copyOf(found, 2 * size);
      }
      found[size++] = x;
    }
  }
}
