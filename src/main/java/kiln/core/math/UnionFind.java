package kiln.core.math;

import kiln.core.Internal;

/** The search in a union-find forest that is an array of parents, where a root is its own. */
@Internal
public final class UnionFind {
  private UnionFind() {}

  /** The root of a node's tree. It halves the path on the way, so only one thread may call it. */
  public static int root(int[] parents, int start) {
    int node = start;
    while (parents[node] != node) {
      parents[node] = parents[parents[node]];
      node = parents[node];
    }
    return node;
  }
}
