package kiln.label.connect;

import java.util.Arrays;
import java.util.BitSet;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.math.UnionFind;
import kiln.label.LabelOptions;

/**
 * Records which objects of different slabs are one object. Each slab's objects get provisional
 * labels, which count on from 0 through all slabs, and a union-find forest joins them. It also
 * applies the filters, which need an object's whole size.
 */
@Internal
public final class Equivalences {
  private static final int MAX_LABELS = Integer.MAX_VALUE - 8;

  private final LabelOptions options;
  private final BitSet onEdge = new BitSet();
  private int[] parents = {};
  private long[] sizes = {};
  private int size;
  private int kept;

  public Equivalences(LabelOptions options) {
    this.options = options;
  }

  /** The number of provisional labels so far. */
  int size() {
    return size;
  }

  /** Gives a slab's objects the next provisional labels. */
  public void add(LabelEngine.Forest forest) {
    int count = forest.count();
    add(count, options.filters() ? forest.tally() : null);
  }

  /** The same for objects with a {@link LabelEngine.Forest#tally}, which only filters need. */
  public void add(int count, int[] tallies) {
    long end = (long) size + count;
    if (end > MAX_LABELS) {
      throw new KilnException("The image has more objects than 32-bit labels can number.");
    }
    if (end > parents.length) {
      parents = Arrays.copyOf(parents, (int) Math.min(MAX_LABELS, end + size / 2));
      sizes = Arrays.copyOf(sizes, options.filters() ? parents.length : 0);
    }
    for (int i = 0; size < end; i++, size++) {
      parents[size] = size;
      if (options.filters()) {
        sizes[size] = Integer.toUnsignedLong(tallies[2 * i]);
        onEdge.set(size, tallies[2 * i + 1] != 0);
      }
    }
  }

  /** Records that two provisional labels belong to one object. */
  public void join(int first, int second) {
    int a = UnionFind.root(parents, first);
    int b = UnionFind.root(parents, second);
    if (a != b) {
      int root = Math.min(a, b);
      int other = Math.max(a, b);
      parents[other] = root;
      if (options.filters()) {
        sizes[root] += sizes[other];
        onEdge.set(root, onEdge.get(a) || onEdge.get(b));
      }
    }
  }

  /**
   * The final label for each provisional one, or 0 if its object is dropped. Call it once, after
   * the last join.
   */
  public int[] finalLabels() {
    // Final labels overwrite the parents. A parent comes before its children, so its entry is
    // already final when they read it.
    for (int label = 0; label < size; label++) {
      if (parents[label] != label) {
        parents[label] = parents[parents[label]];
      } else {
        boolean keep = !options.filters() || options.keeps(sizes[label], onEdge.get(label));
        parents[label] = keep ? ++kept : 0;
      }
    }
    return parents;
  }

  /** The highest label that {@link #finalLabels} gave. */
  public int kept() {
    return kept;
  }
}
