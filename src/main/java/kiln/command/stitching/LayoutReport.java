package kiln.command.stitching;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.command.run.Run;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Table;
import kiln.io.TileConfiguration;
import kiln.stitch.Layout;
import kiln.stitch.fit.Pair;
import kiln.stitch.fit.Scan;

/** What Kiln Stitch prints, tabulates and notes about a layout. */
@Internal
public final class LayoutReport {
  private static final int MOST_NAMES = 8;

  private final Layout layout;
  private final TileConfiguration list;

  public LayoutReport(Layout layout, TileConfiguration list) {
    this.layout = layout;
    this.list = list;
  }

  /** A row for each pair, with offsets along so many axes. */
  public Table table(int dimensions) {
    List<Pair> pairs = layout.pairList();
    Table table =
        new Table(pairs.size())
            .text("TileA", row -> name(pairs.get(row).a))
            .text("TileB", row -> name(pairs.get(row).b));
    for (int d = 0; d < dimensions; d++) {
      int axis = d;
      table.numbers(
          "Offset" + "XYZ".charAt(d),
          row -> isMissing(pairs.get(row)) ? Double.NaN : pairs.get(row).measured().pixels[axis]);
    }
    return table
        .numbers(
            "Correlation",
            row -> isMissing(pairs.get(row)) ? Double.NaN : pairs.get(row).measured().correlation)
        .numbers("Residual", row -> pairs.get(row).residual(layout.positions()))
        .text("Status", row -> status(pairs.get(row)));
  }

  /** Prints the counts, and notes what was guessed or dropped. */
  public void tell(Run run, boolean hadPositions) {
    run.print("tiles", layout.tiles());
    run.print("pairs", layout.pairs());
    run.print("rejected", layout.rejected());
    run.print("residual", Math.round(layout.residual() * 1000) / 1000.0);
    Job job = run.job();
    if (layout.scan() != null) {
      job.notice(
          (hadPositions ? "The tiles do not match in the given 'grid' and 'order'. " : "")
              + ("Their matches show " + keys(layout.scan()) + ", so they were placed that way."));
    } else if (layout.stepsCorrected()) {
      Pair pair = layout.pairList().get(0);
      double[] a = layout.position(pair.a);
      double[] b = layout.position(pair.b);
      job.notice(
          String.format(
              Locale.ROOT,
              "The tiles are far from where they were said to be, so the stage's steps were"
                  + " measured: %s lies (%.0f, %.0f) pixels from %s.",
              name(pair.b),
              b[0] - a[0],
              b[1] - a[1],
              name(pair.a)));
    }
    List<String> disagreeing =
        layout.pairList().stream()
            .filter(pair -> !pair.isUsed() && !isMissing(pair))
            .map(pair -> name(pair.a) + " with " + name(pair.b))
            .collect(Collectors.toList());
    if (!disagreeing.isEmpty()) {
      job.notice("Matches that disagree with the others were dropped: " + some(disagreeing) + ".");
    }
    noteUnmatched(job, hadPositions || layout.scan() != null);
  }

  /** The first few names, and how many more there are. */
  static String some(List<String> names) {
    int more = names.size() - MOST_NAMES;
    return String.join(", ", names.subList(0, Math.min(MOST_NAMES, names.size())))
        + (more > 0 ? " and " + more + " more" : "");
  }

  /** The keys that describe a scan, as a user would type them. */
  private String keys(Scan scan) {
    int lines = layout.tiles() / scan.length;
    return scan.isByRows()
        ? "grid=" + scan.length + "x" + lines + " order=" + (scan.snake ? "snake" : "rows")
        : "grid="
            + lines
            + "x"
            + scan.length
            + " order="
            + (scan.snake ? "column-snake" : "columns");
  }

  private void noteUnmatched(Job job, boolean hadPositions) {
    List<String> loose =
        IntStream.range(0, layout.tiles())
            .filter(tile -> !layout.isMatched(tile))
            .mapToObj(this::name)
            .collect(Collectors.toList());
    if (hadPositions && layout.pairs() == 0 && !loose.isEmpty()) {
      job.notice(
          "The tiles do not overlap at their given positions, so they were left there. If they"
              + " should, give an 'overlap' above 0, or a list with positions in pixels.");
    } else if (!loose.isEmpty()) {
      job.notice(
          ("No match joins "
                  + loose.size()
                  + " of the "
                  + layout.tiles()
                  + " tiles to the rest, so")
              + (loose.size() == 1 ? " it was " : " they were ")
              + (hadPositions
                  ? "placed by the stage's regular steps: "
                  : "set aside to the right: ")
              + (some(loose) + "."));
    }
    if (2 * layout.rejected() >= layout.pairs() && layout.pairs() > 0) {
      job.notice(
          ("Only "
                  + (layout.pairs() - layout.rejected())
                  + " of "
                  + layout.pairs()
                  + " pairs match.")
              + " Unless the overlaps are empty, check 'grid', 'order', 'overlap' and 'channel'.");
    }
  }

  private String name(int tile) {
    return list.tiles.get(tile).label();
  }

  private static boolean isMissing(Pair pair) {
    return pair.measured() == null;
  }

  private static String status(Pair pair) {
    return pair.isUsed() ? "used" : isMissing(pair) ? "no match" : "disagrees";
  }
}
