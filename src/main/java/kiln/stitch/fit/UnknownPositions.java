package kiln.stitch.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Shape;
import kiln.stitch.match.KeypointSearch;
import kiln.stitch.match.Offset;
import kiln.stitch.match.OffsetSearch;

/** Finds rough positions for tiles that come with none, by joining them one match at a time. */
@Internal
public final class UnknownPositions {
  /** Correlation of whole tiles is slow, so it gets only this many tries for each tile. */
  private static final int CORRELATIONS_PER_TILE = 16;

  /** Groups that nothing joins are set this many tiles apart. */
  private static final double GAP = 0.25;

  private final double[][] positions;
  private final Groups groups;
  private final List<Link> firm = new ArrayList<>();
  private final double[] radius;
  private final Job job;

  private UnknownPositions(Shape[] shapes, Job job) {
    int tiles = shapes.length;
    radius = TilePlacement.radius(shapes[0]);
    this.job = job;
    positions = new double[tiles][3];
    groups = new Groups(tiles);
  }

  /** Joins tiles by their keypoints, and what is left by correlation. */
  public static double[][] find(
      Shape[] shapes, KeypointSearch keypoints, OffsetSearch search, Job job) {
    UnknownPositions found = new UnknownPositions(shapes, job);
    found.join(
        round -> round.forEach(link -> link.offset = confirmed(link, shapes, keypoints, search)),
        Long.MAX_VALUE);
    found.join(
        round -> {
          TilePlacement.forEach(
              round, job.quiet(), link -> link.offset = search.anywhere(link.a, link.b));
          round.removeIf(link -> !link.isFirm());
        },
        (long) CORRELATIONS_PER_TILE * shapes.length);
    found.setSideBySide(shapes);
    return found.positions;
  }

  /** Correlation confirms the keypoints' offset, and finds z. */
  private static Offset confirmed(
      Link link, Shape[] shapes, KeypointSearch keypoints, OffsetSearch search) {
    double[] rough = keypoints.offset(link.a, link.b);
    double[] radius = TilePlacement.radius(shapes[link.a]);
    radius[2] = Math.max(shapes[link.a].size(2), shapes[link.b].size(2));
    return rough == null ? null : search.near(link.a, link.b, rough, radius);
  }

  /**
   * Tiles that were taken one after the other are likely to overlap, so those are tried first. A
   * round has the tiles that are one gap apart. Matches that are not certain wait until the end,
   * and then the closest go first.
   */
  private void join(Consumer<List<Link>> measure, long tries) {
    long left = tries;
    List<Link> doubtful = new ArrayList<>();
    for (int gap = 1; gap < positions.length && left > 0 && !showsGrid(); gap++) {
      job.checkCancelled();
      List<Link> round = new ArrayList<>();
      for (int a = 0, b = gap; b < positions.length && round.size() < left; a++, b++) {
        if (!groups.together(a, b)) {
          round.add(new Link(a, b, null));
        }
      }
      left -= round.size();
      measure.accept(round);
      round.removeIf(link -> link.offset == null);
      round.stream().filter(Link::isFirm).forEach(firm::add);
      round.stream().filter(link -> !link.offset.certain).forEach(doubtful::add);
      round.removeIf(link -> !link.offset.certain);
      joinAll(round);
    }
    joinAll(doubtful);
  }

  /** Once all matches fit one grid, that tells which tiles to compare: see {@link ScanSearch}. */
  private boolean showsGrid() {
    return 2 * firm.size() >= positions.length
        && Scan.all(positions.length).stream()
            .anyMatch(scan -> scan.learn(firm, radius) == firm.size());
  }

  private void joinAll(List<Link> links) {
    links.sort(Comparator.comparingDouble(link -> -link.offset.correlation));
    for (Link link : links) {
      if (!groups.together(link.a, link.b)) {
        double[] shift = new double[3];
        Arrays.setAll(
            shift, d -> positions[link.a][d] + link.offset.pixels[d] - positions[link.b][d]);
        move(groups.of(link.b), shift);
        groups.join(link.a, link.b);
      }
    }
  }

  private void setSideBySide(Shape[] shapes) {
    double free = 0;
    for (int group = 0; group < positions.length; group++) {
      double left = Double.POSITIVE_INFINITY;
      double right = Double.NEGATIVE_INFINITY;
      for (int tile = group; tile < positions.length; tile++) {
        if (groups.of(tile) == group) {
          left = Math.min(left, positions[tile][0]);
          right = Math.max(right, positions[tile][0] + shapes[tile].size(0));
        }
      }
      if (left < right) {
        double shift = group == 0 ? 0 : Math.rint(free - left);
        move(group, new double[] {shift, 0, 0});
        free = right + shift + GAP * shapes[group].size(0);
      }
    }
  }

  private void move(int group, double[] shift) {
    for (int tile = 0; tile < positions.length; tile++) {
      if (groups.of(tile) == group) {
        double[] position = positions[tile];
        Arrays.setAll(position, d -> position[d] + shift[d]);
      }
    }
  }
}
