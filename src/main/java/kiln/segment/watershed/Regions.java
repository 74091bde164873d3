package kiln.segment.watershed;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.math.UnionFind;

/**
 * The parts of basins that the tiles found, called nodes, and the regions that they join into. A
 * region's floor and first pixel are kept at its root.
 */
final class Regions {
  /** The floor of a node that drains into another tile. */
  static final int NO_FLOOR = Integer.MAX_VALUE;

  private static final int MOST_NODES = Integer.MAX_VALUE - 8;

  private int count;
  private int[] parents = new int[0];
  private int[] floors = new int[0];
  private long[] firstPixels = new long[0];

  /** Adds a tile's nodes, and returns the number of the first. */
  synchronized int add(int[] newFloors, long[] newFirstPixels) {
    int first = count;
    if (newFloors.length > MOST_NODES - first) {
      throw new KilnException("The relief has over two billion basins. Smooth it first.");
    }
    count += newFloors.length;
    if (count > parents.length) {
      int capacity = (int) Math.min(MOST_NODES, count + count / 2L);
      parents = Arrays.copyOf(parents, capacity);
      floors = Arrays.copyOf(floors, capacity);
      firstPixels = Arrays.copyOf(firstPixels, capacity);
    }
    System.arraycopy(newFloors, 0, floors, first, newFloors.length);
    System.arraycopy(newFirstPixels, 0, firstPixels, first, newFloors.length);
    for (int node = first; node < count; node++) {
      parents[node] = node;
    }
    return first;
  }

  /** Joins the nodes of each pair, which follow one another. */
  synchronized void joinPairs(int[] pairs) {
    for (int i = 0; i < pairs.length; i += 2) {
      join(pairs[i], pairs[i + 1]);
    }
  }

  /** Each node's root. It holds until the next join. */
  int[] roots() {
    for (int node = 0; node < count; node++) {
      parents[node] = parents[parents[node]];
    }
    return parents;
  }

  int floor(int root) {
    return floors[root];
  }

  /** Joins every shallow region to the one behind its lowest pass, until none is left. */
  void spill(List<BasinPasses> all, Heights rule, Job job) {
    int[] heights = new int[count];
    long[] orders = new long[count];
    int[] targets = new int[count];
    for (boolean joined = true; joined; job.checkCancelled()) {
      int[] roots = roots();
      Arrays.fill(targets, -1);
      for (BasinPasses passes : all) {
        passes.retain(
            (a, b, height, order) -> {
              boolean useful = false;
              for (int side = 0; side < 2 && roots[a] != roots[b]; side++) {
                int region = roots[side == 0 ? a : b];
                if (rule.isShallow(floors[region], height)) {
                  useful = true;
                  if (targets[region] < 0
                      || BasinPasses.precedes(height, order, heights[region], orders[region])) {
                    heights[region] = height;
                    orders[region] = order;
                    targets[region] = side == 0 ? b : a;
                  }
                }
              }
              return useful;
            });
      }
      joined = false;
      for (int region = 0; region < count; region++) {
        if (targets[region] >= 0) {
          join(region, targets[region]);
          joined = true;
        }
      }
    }
  }

  /** The floor of each region. */
  int[] floors() {
    return IntStream.range(0, count).filter(n -> parents[n] == n).map(n -> floors[n]).toArray();
  }

  /**
   * Fills in each node's label. Regions with no seed count on from the highest seed.
   *
   * @param seeds the {@link #floors} before any spilled, if {@code seeded}, and otherwise none
   */
  Basins number(boolean seeded, int[] seeds, int highestOutside, int[] labels) {
    int[] roots = roots();
    long[] firsts =
        IntStream.range(0, count)
            .filter(node -> roots[node] == node && (!seeded || floors[node] == 0))
            .mapToLong(node -> firstPixels[node])
            .toArray();
    Arrays.sort(firsts);
    Basins found = new Basins(seeds, highestOutside, firsts.length);
    for (int node = 0; node < count; node++) {
      if (roots[node] != node) {
        labels[node] = labels[roots[node]];
      } else if (seeded && floors[node] < 0) {
        labels[node] = -floors[node];
      } else {
        labels[node] = found.highestSeed() + 1 + Arrays.binarySearch(firsts, firstPixels[node]);
      }
    }
    return found;
  }

  int count() {
    return count;
  }

  /** The lower root stays, so that a parent always comes before its child. */
  private void join(int a, int b) {
    int rootA = UnionFind.root(parents, a);
    int rootB = UnionFind.root(parents, b);
    int kept = Math.min(rootA, rootB);
    int other = Math.max(rootA, rootB);
    parents[other] = kept;
    floors[kept] = Math.min(floors[kept], floors[other]);
    firstPixels[kept] = Math.min(firstPixels[kept], firstPixels[other]);
  }
}
