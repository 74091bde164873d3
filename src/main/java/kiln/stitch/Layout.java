package kiln.stitch;

import java.util.List;
import kiln.core.Internal;
import kiln.stitch.fit.Pair;
import kiln.stitch.fit.Scan;
import kiln.stitch.fit.TilePlacement;

/** Where tiles lie, and how well their overlaps agree on that. It is immutable. */
public final class Layout {
  private final TilePlacement placement;

  Layout(TilePlacement placement) {
    this.placement = placement;
  }

  /** The number of tiles. */
  public int tiles() {
    return placement.positions().length;
  }

  /** The x, y and z of a tile's first pixel. The first tile is where it was said to be. */
  public double[] position(int tile) {
    return placement.positions()[tile].clone();
  }

  /**
   * Whether matching overlaps join a tile to the largest group of tiles. If not, as for an empty
   * tile, it was placed by the stage's regular steps.
   */
  @Internal
  public boolean isMatched(int tile) {
    return placement.isMatched(tile);
  }

  /** The number of pairs of neighbours. */
  public int pairs() {
    return placement.pairs().size();
  }

  /** The number of pairs that had no match, or whose match disagreed with the others. */
  public int rejected() {
    return (int) placement.pairs().stream().filter(pair -> !pair.isUsed()).count();
  }

  /** The root mean square distance in pixels by which the positions miss the other pairs. */
  public double residual() {
    return Math.sqrt(
        placement.pairs().stream()
            .filter(Pair::isUsed)
            .mapToDouble(pair -> Math.pow(pair.residual(positions()), 2))
            .average()
            .orElse(0));
  }

  /** The pairs of neighbours. */
  @Internal
  public List<Pair> pairList() {
    return placement.pairs();
  }

  /** Every tile's position, which the caller must not change. */
  @Internal
  public double[][] positions() {
    return placement.positions();
  }

  /** The order of the grid if it was worked out from the matches, or else null. */
  @Internal
  public Scan scan() {
    return placement.scan();
  }

  /** Whether the stage's steps turned out far from the given ones. */
  @Internal
  public boolean stepsCorrected() {
    return placement.stepsCorrected();
  }
}
