package kiln.stitch.fit;

import java.util.stream.IntStream;
import kiln.core.math.UnionFind;

/** Tiles that are joined into groups. A group is known by its lowest tile. */
final class Groups {
  private final int[] parents;

  Groups(int tiles) {
    parents = IntStream.range(0, tiles).toArray();
  }

  int of(int tile) {
    return UnionFind.root(parents, tile);
  }

  boolean together(int a, int b) {
    return of(a) == of(b);
  }

  void join(int a, int b) {
    int first = of(a);
    int second = of(b);
    parents[Math.max(first, second)] = Math.min(first, second);
  }
}
