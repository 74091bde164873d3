package kiln.stitch;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.UsageException;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.sift.SiftWorkspace;
import kiln.stitch.fit.ScanSearch;
import kiln.stitch.fit.TilePlacement;
import kiln.stitch.fit.UnknownPositions;
import kiln.stitch.fuse.Mosaic;
import kiln.stitch.match.Correlator;
import kiln.stitch.match.KeypointSearch;
import kiln.stitch.match.OffsetSearch;
import kiln.stitch.match.OpenClCorrelator;
import kiln.stitch.match.TileDetail;

/** Registers and fuses on one engine. Tiles have the five axes of {@link kiln.core.Shape}. */
@Internal
public final class Stitcher {
  /** The largest coordinate in pixels. It leaves room for a tile in the range of an int. */
  private static final double MAX_POSITION = 1e9;

  /** Null on the Java engine. */
  private final Scope scope;

  private final Job job;

  Stitcher(Scope scope, Job job) {
    this.scope = scope;
    this.job = job;
  }

  /** Runs work that must be able to start over: see {@link Execution#run}. */
  public static <R> R run(Execution execution, Function<Stitcher, R> work) {
    return execution.run(
        scope -> work.apply(new Stitcher(scope, scope.job())),
        job -> work.apply(new Stitcher(null, job)));
  }

  /**
   * Registers tiles by the sum of their channels in the first frame.
   *
   * @param positions the rough x, y and perhaps z of each, or null if they are unknown
   * @param grid the columns and rows from which those come, whose order may be wrong, or null
   * @param end the share of the whole work that is done afterwards
   */
  public Layout register(List<BlockSource> tiles, double[][] positions, int[] grid, double end) {
    Job part = job.part(0, end);
    double[][] given = positions == null ? null : checked(positions, tiles.size());
    TileDetail detail = new TileDetail(tiles, part.part(0, 0.1));
    Correlator correlator = scope == null ? new Correlator(job) : new OpenClCorrelator(scope);
    OffsetSearch search = new OffsetSearch(detail, correlator);
    double[][] rough = given != null ? given : roughPositions(detail, search, part.part(0.1, 0.6));
    Job rest = part.part(given != null ? 0.1 : 0.6, 1);
    TilePlacement first = new TilePlacement(detail.shapes(), rough, given != null, search, rest);
    ScanSearch scans = new ScanSearch(first, detail.shapes(), search, rest);
    return new Layout(
        given == null ? scans.ofAnyGrid() : grid == null ? first : scans.ofGrid(grid[0], grid[1]));
  }

  /**
   * Fills a sink with a mosaic, and returns it.
   *
   * @param start the share of the whole work that was done before
   */
  public BlockSink fuse(Mosaic mosaic, BlockSink sink, double start) {
    if (scope == null) {
      mosaic.fuse(sink, job.part(start, 1));
    } else {
      try (Scope part = scope.nested(job.part(start, 1))) {
        mosaic.fuse(sink, part);
      }
    }
    return sink;
  }

  private double[][] roughPositions(TileDetail detail, OffsetSearch search, Job part) {
    try (SiftWorkspace workspace =
        scope == null
            ? SiftWorkspace.on(job, KeypointSearch.DETECTOR)
            : SiftWorkspace.on(scope, KeypointSearch.DETECTOR)) {
      KeypointSearch keypoints = new KeypointSearch(detail, workspace, part);
      return UnknownPositions.find(detail.shapes(), keypoints, search, part);
    }
  }

  private static double[][] checked(double[][] positions, int tiles) {
    UsageException.require(
        positions.length == tiles,
        "There are " + positions.length + " positions for " + tiles + " tiles.");
    double[][] copies = new double[tiles][];
    for (int tile = 0; tile < tiles; tile++) {
      double[] position = positions[tile];
      UsageException.require(
          (position.length == 2 || position.length == 3)
              && Arrays.stream(position).allMatch(value -> Math.abs(value) <= MAX_POSITION),
          ("Tile " + (tile + 1) + " is at " + Arrays.toString(position))
              + ", but a position is two or three numbers of pixels, up to a billion.");
      copies[tile] = Arrays.copyOf(position, 3);
    }
    return copies;
  }
}
