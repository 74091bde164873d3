package kiln.stitch.fit;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.core.Job;

/**
 * Fits all positions to the measured offsets at once, and drops the pairs that disagree with the
 * rest. Tiles, and groups of tiles, that no pair joins to the rest are placed by the stage's steps.
 */
final class GlobalFit {
  /** A pair disagrees if it misses by more than this, in pixels and in median residuals. */
  private static final double MIN_DISAGREEMENT = 1.5;

  private static final double MEDIANS = 5;

  /** Rounds of reweighting, which bring least squares close to the least sum of distances. */
  private static final int REWEIGHTINGS = 12;

  /** Residuals and errors below this many pixels keep most of their weight. */
  private static final double SMALL_RESIDUAL = 0.25;

  /** A match is never taken to be less exact than this, in pixels. */
  private static final double MAX_ERROR = 5;

  private final List<Pair> pairs;
  private final StageModel stage;
  private final double[][] expected;
  private final double[][] positions;
  private final Job job;

  private GlobalFit(double[][] nominal, List<Pair> pairs, StageModel stage, Job job) {
    this.pairs = pairs;
    this.stage = stage;
    this.job = job;
    expected = stage.predict(nominal);
    positions = stage.predict(nominal);
  }

  /** The positions, of which the first is as given. It marks the pairs that it used. */
  static double[][] positions(double[][] nominal, List<Pair> pairs, StageModel stage, Job job) {
    return new GlobalFit(nominal, pairs, stage, job).fit();
  }

  private double[][] fit() {
    // An overlap that holds a single object can match the wrong one by chance. So a weak match
    // counts only if it lies where the stage could have gone.
    for (Pair pair : pairs) {
      pair.used = pair.measured != null && (pair.measured.firm || stage.surprise(pair) <= 1);
    }
    double limit;
    do {
      for (int round = 0; round < REWEIGHTINGS; round++) {
        relax(round > 0);
      }
      double typical = StageModel.median(used().stream().mapToDouble(this::residual));
      limit = Math.max(MIN_DISAGREEMENT, MEDIANS * typical);
    } while (dropWorst(limit));
    dropUnconfirmed();
    relax(false);
    Groups groups = groups();
    for (Pair pair : pairs) {
      pair.used |= groups.together(pair.a, pair.b) && residual(pair) <= limit;
    }
    relax(false);
    placeGroups(groups);
    return positions;
  }

  private void relax(boolean robust) {
    job.checkCancelled();
    Springs springs = new Springs();
    for (Pair pair : used()) {
      double error = pair.measured.error < MAX_ERROR ? pair.measured.error : MAX_ERROR;
      double weight = pair.measured.correlation / (1 + Math.pow(error / SMALL_RESIDUAL, 2));
      if (robust) {
        // Where a loop does not close, this puts the blame on its least plausible pair.
        double surprise = 2 * stage.surprise(pair);
        weight *= (pair.measured.firm ? 1 : 0.5) / (1 + surprise * surprise);
        weight /= Math.max(1, residual(pair) / SMALL_RESIDUAL);
      }
      springs.add(pair.a, pair.b, pair.measured.pixels, weight);
    }
    springs.relax(positions);
  }

  /** Drops the worst pair of each neighbourhood, since it also strains the pairs around it. */
  private boolean dropWorst(double limit) {
    List<Pair> used = used();
    used.sort(Comparator.comparingDouble(pair -> -residual(pair)));
    BitSet strained = new BitSet();
    for (Pair pair : used) {
      if (residual(pair) <= limit) {
        break;
      }
      if (!strained.get(pair.a) && !strained.get(pair.b)) {
        pair.used = false;
        for (Pair near : used) {
          if (near.a == pair.a || near.a == pair.b || near.b == pair.a || near.b == pair.b) {
            strained.set(near.a);
            strained.set(near.b);
          }
        }
      }
    }
    return !strained.isEmpty();
  }

  /** A match that is far from the stage's step must be certain, or else part of a loop. */
  private void dropUnconfirmed() {
    for (Pair pair : used()) {
      if (!pair.measured.certain && stage.surprise(pair) > 1) {
        Groups others = new Groups(positions.length);
        used().stream()
            .filter(other -> other != pair)
            .forEach(other -> others.join(other.a, other.b));
        pair.used = others.together(pair.a, pair.b);
      }
    }
  }

  /** Moves each group as a whole, so that it is a regular step from its neighbours. */
  private void placeGroups(Groups groups) {
    Springs springs = new Springs();
    Groups islands = groups();
    double[] weights = IntStream.range(-1, 3).mapToDouble(this::regularity).toArray();
    for (Pair pair : pairs) {
      if (!groups.together(pair.a, pair.b)) {
        double[] move = stage.predict(pair.nominal);
        Arrays.setAll(move, d -> move[d] - (positions[pair.b][d] - positions[pair.a][d]));
        springs.add(groups.of(pair.a), groups.of(pair.b), move, weights[pair.axis + 1]);
        islands.join(pair.a, pair.b);
      }
    }
    double[][] moves = new double[positions.length][3];
    springs.relax(moves);
    for (int d = 0; d < 3; d++) {
      // Backwards, so that an island's first tile, which goes where it is expected, moves last.
      for (int tile = positions.length - 1; tile >= 0; tile--) {
        int first = islands.of(tile);
        double fromFirst = positions[tile][d] - positions[first][d];
        positions[tile][d] =
            expected[first][d] + fromFirst + (moves[groups.of(tile)][d] - moves[first][d]);
      }
    }
  }

  /**
   * The weight of a step along an axis, which falls with the variance of the measured ones. A stage
   * with backlash shifts whole rows, so an empty tile is best placed by the tiles in its own row.
   */
  private double regularity(int axis) {
    List<Pair> along = used();
    along.removeIf(pair -> pair.axis != axis);
    List<Pair> known = along.isEmpty() ? used() : along;
    return 1 / (1 + known.stream().mapToDouble(stage::squaredMiss).average().orElse(0));
  }

  private Groups groups() {
    Groups groups = new Groups(positions.length);
    used().forEach(pair -> groups.join(pair.a, pair.b));
    return groups;
  }

  private List<Pair> used() {
    return pairs.stream().filter(Pair::isUsed).collect(Collectors.toList());
  }

  private double residual(Pair pair) {
    return pair.residual(positions);
  }
}
