package kiln.stitch.fit;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Shape;
import kiln.stitch.match.OffsetSearch;

/**
 * Works out from the matches in which order a grid was scanned, where a placement left tiles loose.
 * That mends a wrong order, and places the empty tiles of a grid that came with no positions.
 */
@Internal
public final class ScanSearch {
  /** The number of pairs whose whole tiles are compared, to try out a scan. */
  private static final int PROBES = 8;

  /** A scan must explain this share of the firm matches. */
  private static final double MIN_SHARE = 0.75;

  /** Of the scans that explain the matches equally well, this many are measured in full. */
  private static final int MAX_TRIALS = 3;

  private final TilePlacement first;
  private final Shape[] shapes;
  private final OffsetSearch search;
  private final Job job;
  private final List<Link> links;

  public ScanSearch(TilePlacement first, Shape[] shapes, OffsetSearch search, Job job) {
    this.first = first;
    this.shapes = shapes;
    this.search = search;
    this.job = job.quiet();
    links =
        first.pairs().stream()
            .filter(Pair::isUsed)
            .map(pair -> new Link(pair.a, pair.b, pair.measured))
            .filter(Link::isFirm)
            .collect(Collectors.toList());
  }

  /** The best placement for tiles that came with no positions. It may be the first. */
  public TilePlacement ofAnyGrid() {
    boolean whole = IntStream.range(0, shapes.length).allMatch(first::isMatched);
    return whole ? first : best(Scan.all(shapes.length), first.used());
  }

  /** The best placement for a grid that was given, in any order and with its sides swapped. */
  public TilePlacement ofGrid(int columns, int rows) {
    BitSet detailed = new BitSet();
    for (Link link : links) {
      detailed.set(link.a);
      detailed.set(link.b);
    }
    if (Math.min(columns, rows) < 2 || links.isEmpty() || isSound(detailed)) {
      return first;
    }
    List<Scan> scans = Scan.all(shapes.length);
    scans.removeIf(scan -> scan.length != columns && scan.length != rows);
    List<Link> probes = new ArrayList<>();
    scans.forEach(scan -> probes.addAll(probes(scan, detailed)));
    TilePlacement.forEach(probes, job, link -> link.offset = search.anywhere(link.a, link.b));
    probes.stream().filter(Link::isFirm).forEach(links::add);
    return best(scans, first.used() + Math.max(1, first.used() / 10));
  }

  /** In a wrong order, the matches close no loop, or else fall apart into groups. */
  private boolean isSound(BitSet detailed) {
    long tiles = detailed.stream().filter(first::isMatched).count();
    long pairs = links.stream().filter(link -> first.isMatched(link.a)).count();
    return pairs >= tiles && tiles >= MIN_SHARE * detailed.cardinality();
  }

  /** Some of a scan's neighbours in different lines, of which one is known not to be empty. */
  private List<Link> probes(Scan scan, BitSet detailed) {
    List<Link> across = new ArrayList<>();
    for (int a = 0; a < shapes.length - scan.length; a++) {
      Link probe = new Link(a, scan.beside(a), null);
      if ((detailed.get(probe.a) || detailed.get(probe.b))
          && links.stream().noneMatch(link -> link.a == probe.a && link.b == probe.b)) {
        across.add(probe);
      }
    }
    return TilePlacement.spread(across, PROBES);
  }

  /** The placement by a scan that uses the most pairs, or the first if none uses enough. */
  private TilePlacement best(List<Scan> scans, int enough) {
    double[] radius = TilePlacement.radius(shapes[0]);
    int[] explained = scans.stream().mapToInt(scan -> scan.learn(links, radius)).toArray();
    int most = IntStream.of(explained).max().orElse(0);
    TilePlacement best = first;
    for (int i = 0, trials = 0; i < scans.size() && trials < MAX_TRIALS; i++) {
      if (most > 0 && explained[i] == most && most >= MIN_SHARE * links.size()) {
        trials++;
        TilePlacement trial =
            new TilePlacement(shapes, scans.get(i), first.positions()[0], search, job);
        best = trial.used() >= (best == first ? enough : best.used() + 1) ? trial : best;
      }
    }
    return best;
  }
}
