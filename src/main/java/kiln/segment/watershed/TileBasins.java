package kiln.segment.watershed;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Finds the parts of basins in one tile, how they go on in others, and the passes between them. */
final class TileBasins {
  /** The node of a background pixel. */
  static final int NONE = -1;

  private static final int RECENT_PASSES = 1 << 12;

  /** Each pixel's node. */
  final int[] nodes;

  private final PaddedTile window;
  private final Drainage drainage;
  private final Regions regions;
  private final int[] offsets;
  private final int[] stack;
  private final int[] recent = new int[RECENT_PASSES];

  /** The number of the neighbour that lies opposite each. */
  private final int[] opposites;

  /** The offsets of the later neighbours, filled up with zeros to a multiple of four. */
  private final int[] fours;

  /** The tile's nodes so far. */
  private int count;

  private int[] floors = new int[0];
  private long[] firstPixels = new long[0];

  /** The pairs of nodes to join, and the number of ints that they fill. */
  private int[] links = new int[0];

  private int linked;

  /** Takes two arrays of the window's layout: for the nodes, and for a stack. */
  TileBasins(PaddedTile window, Drainage drainage, Regions regions, int[] nodes, int[] stack) {
    this.window = window;
    this.drainage = drainage;
    this.regions = regions;
    this.nodes = nodes;
    this.stack = stack;
    offsets = window.offsets;
    opposites = new int[offsets.length];
    fours = new int[offsets.length / 2 + 3 & -4];
    for (int n = 0, later = 0; n < offsets.length; n++) {
      while (offsets[opposites[n]] != -offsets[n]) {
        opposites[n]++;
      }
      if (offsets[n] > 0) {
        fours[later++] = offsets[n];
      }
    }
  }

  /**
   * Makes a node of the pixels that end in each minimum or seed, or leave the core at one place.
   *
   * @param values the seeds' labels if {@code seeded}, and otherwise the heights
   */
  void findNodes(int[] values, boolean seeded) {
    Arrays.fill(nodes, NONE);
    count = 0;
    for (int row : window.rows) {
      findNodes(row, values, seeded);
    }
    int first = regions.add(Arrays.copyOf(floors, count), Arrays.copyOf(firstPixels, count));
    for (int row : window.rows) {
      renumber(row, first);
    }
  }

  /** Joins the core's nodes to those of the margin that they drain to or share a bottom with. */
  void joinAcrossSides(int[] seeds) {
    linked = 0;
    for (int row : window.rows) {
      for (int pixel = row, step = window.borderStep(row);
          pixel < row + window.width;
          pixel += step) {
        if (nodes[pixel] != NONE) {
          addLinks(pixel, seeds);
        }
      }
    }
    regions.joinPairs(Arrays.copyOf(links, linked));
  }

  /** The passes to later pixels that a basin could spill over. */
  BasinPasses findPasses(int[] roots, IntUnaryOperator heights, Heights rule) {
    BasinPasses passes = new BasinPasses();
    for (int row : window.rows) {
      int end = row + window.width;
      for (int pixel = nextBorder(row, end); pixel < end; pixel = nextBorder(pixel + 1, end)) {
        offer(passes, roots, heights, rule, pixel);
      }
    }
    return passes;
  }

  private void findNodes(int row, int[] values, boolean seeded) {
    int[] states = drainage.states;
    for (int pixel = row, end = row + window.width; pixel < end; pixel++) {
      if (states[pixel] != Drainage.OUTSIDE && nodes[pixel] == NONE) {
        int last = follow(pixel, count);
        if (last >= 0) {
          addNode(pixel, last, values, seeded);
        }
      }
    }
  }

  /** Records the node whose first pixel's path ends at another. */
  private void addNode(int pixel, int last, int[] values, boolean seeded) {
    if (count == floors.length) {
      floors = Arrays.copyOf(floors, 64 + 2 * count);
      firstPixels = Arrays.copyOf(firstPixels, floors.length);
    }
    boolean leaves = drainage.downhill(last) >= 0;
    floors[count] = leaves ? Regions.NO_FLOOR : seeded ? -values[last] : values[last];
    firstPixels[count++] = window.pixelAt(pixel);
    if (!leaves) {
      fill(last, seeded ? values : null);
    }
  }

  private void renumber(int row, int first) {
    for (int i = row, end = row + window.width; i < end; i++) {
      nodes[i] += first & ~(nodes[i] >> 31);
    }
  }

  private void addLinks(int pixel, int[] seeds) {
    int state = drainage.states[pixel];
    if (state == Drainage.MINIMUM || state == Drainage.SEED) {
      int joined = nodes[pixel];
      for (int offset : offsets) {
        if (sameBottom(pixel, pixel + offset, seeds) && nodes[pixel + offset] != joined) {
          joined = nodes[pixel + offset];
          link(nodes[pixel], joined);
        }
      }
    } else {
      int below = drainage.downhill(pixel);
      if (!window.inCore[below]) {
        link(nodes[pixel], nodes[below]);
      }
    }
  }

  private void link(int node, int other) {
    if (linked == links.length) {
      links = Arrays.copyOf(links, 64 + 2 * linked);
    }
    links[linked++] = node;
    links[linked++] = other;
  }

  /** The next pixel that has a later neighbour in another node, or the end. */
  private int nextBorder(int from, int end) {
    int pixel = from;
    while (pixel < end && (nodes[pixel] == NONE || !touchesAnother(pixel))) {
      pixel++;
    }
    return pixel;
  }

  /** Few pixels do, and this finds them without a branch for each neighbour. */
  private boolean touchesAnother(int pixel) {
    int own = nodes[pixel];
    int differences = 0;
    for (int n = 0; n < fours.length; n += 4) {
      differences |= differs(own, pixel + fours[n]) | differs(own, pixel + fours[n + 1]);
      differences |= differs(own, pixel + fours[n + 2]) | differs(own, pixel + fours[n + 3]);
    }
    return differences != 0;
  }

  private int differs(int node, int pixel) {
    return (nodes[pixel] ^ node) & ~(nodes[pixel] >> 31);
  }

  private void offer(
      BasinPasses passes, int[] roots, IntUnaryOperator heights, Heights rule, int pixel) {
    int own = roots[nodes[pixel]];
    int ownHeight = Heights.OUTSIDE;
    for (int n = 0; n < offsets.length; n++) {
      int next = pixel + offsets[n];
      if (next > pixel && nodes[next] != NONE && roots[nodes[next]] != own) {
        int other = roots[nodes[next]];
        ownHeight = ownHeight == Heights.OUTSIDE ? heights.applyAsInt(pixel) : ownHeight;
        int nextHeight = heights.applyAsInt(next);
        int height = Math.max(ownHeight, nextHeight);
        if (rule.isShallow(Math.max(regions.floor(own), regions.floor(other)), height)) {
          long order =
              ownHeight > nextHeight
                  ? window.pixelAt(pixel) * offsets.length + n
                  : window.pixelAt(next) * offsets.length + opposites[n];
          passes.add(own, other, height, order, recent);
        }
      }
    }
  }

  /**
   * Follows a pixel's path, and gives it the node that it meets. If it meets none, it gets a new
   * one, and the path's last pixel is returned. Otherwise this returns -1.
   */
  private int follow(int from, int newNode) {
    int length = 0;
    int pixel = from;
    while (pixel >= 0 && nodes[pixel] == NONE && window.inCore[pixel]) {
      stack[length++] = pixel;
      pixel = drainage.downhill(pixel);
    }
    boolean met = pixel >= 0 && nodes[pixel] != NONE;
    int node = met ? nodes[pixel] : newNode;
    for (int i = 0; i < length; i++) {
      nodes[stack[i]] = node;
    }
    return met ? -1 : stack[length - 1];
  }

  /** Gives a pixel's node to the rest of its minimum or seed in the core. Seeds may be null. */
  private void fill(int from, int[] seeds) {
    int size = 0;
    stack[size++] = from;
    while (size > 0) {
      int pixel = stack[--size];
      for (int offset : offsets) {
        int other = pixel + offset;
        if (sameBottom(from, other, seeds) && nodes[other] == NONE && window.inCore[other]) {
          nodes[other] = nodes[from];
          stack[size++] = other;
        }
      }
    }
  }

  /** Whether a neighbour is in the same minimum or seed as a pixel that is in one. */
  private boolean sameBottom(int pixel, int other, int[] seeds) {
    return drainage.states[other] == drainage.states[pixel]
        && (seeds == null || seeds[other] == seeds[pixel]);
  }
}
