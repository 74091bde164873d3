package kiln.stitch.match;

import java.util.function.BiFunction;
import java.util.function.Predicate;
import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.Shape;

/**
 * Finds the offset between two tiles. It tries every offset in a range on binned pixels, and {@link
 * OffsetRefinement} takes the best to a fraction of a pixel. Threads may share one.
 */
@Internal
public final class OffsetSearch {
  /** A search holds about this much memory. */
  public static final long BYTES = 8 << 20;

  private static final int PLANE_SAMPLES = 1 << 15;
  private static final int VOLUME_SAMPLES = 1 << 17;

  /** Bins grow only while the expected overlap keeps this many samples along x, y and z. */
  private static final int[] OVERLAP_SAMPLES = {12, 12, 4};

  /** Offsets that leave fewer samples of overlap are not tried. */
  private static final int[] MIN_OVERLAP = {2, 2, 1};

  /** Where any overlap is possible, this share of a tile is as convincing as a larger one. */
  private static final double AMPLE_SHARE = 0.2;

  private final TileDetail tiles;
  private final Correlator correlator;

  public OffsetSearch(TileDetail tiles, Correlator correlator) {
    this.tiles = tiles;
    this.correlator = correlator;
  }

  /** The offset of b from a within a radius of the expected one, or null if none stands out. */
  public Offset near(int a, int b, double[] expected, double[] radius) {
    long[] least = new long[3];
    long[] count = new long[3];
    double[] overlap = new double[3];
    for (int d = 0; d < 3; d++) {
      least[d] = (long) Math.floor(expected[d] - radius[d]);
      count[d] = (long) Math.ceil(expected[d] + radius[d]) - least[d] + 1;
      overlap[d] =
          Math.min(tiles.shape(a).size(d), expected[d] + tiles.shape(b).size(d))
              - Math.max(0, expected[d]);
    }
    return search(a, b, Box.of(least, count), overlap, false);
  }

  /**
   * The offset of b from a wherever they overlap, or null. It is never close to 0, where all that
   * is left of the camera's pattern matches.
   */
  public Offset anywhere(int a, int b) {
    long[] least = new long[3];
    long[] count = new long[3];
    double[] overlap = new double[3];
    for (int d = 0; d < 3; d++) {
      least[d] = -tiles.shape(b).size(d);
      count[d] = tiles.shape(a).size(d) - least[d];
      overlap[d] = tiles.shape(a).size(d);
    }
    return search(a, b, Box.of(least, count), overlap, true);
  }

  /**
   * Fine detail is tried first, and broader detail if that gives no firm match. The last try is
   * without spikes, such as those of cosmic rays, which can hide the specimen.
   */
  private Offset search(int a, int b, Box offsets, double[] overlap, boolean anywhere) {
    Box inA = reach(tiles.shape(a), tiles.shape(b), offsets, 1);
    Box inB = reach(tiles.shape(b), tiles.shape(a), offsets, -1);
    if (inA.isEmpty() || inB.isEmpty()) {
      return null;
    }
    int[] bin = bins(inA.count() > inB.count() ? inA : inB, overlap);
    Box shifts = shifts(inA, inB, bin, offsets);
    if (shifts.isEmpty()) {
      return null;
    }
    double ample = (anywhere ? AMPLE_SHARE : 1) * samples(overlap, bin);
    Predicate<int[]> allowed =
        shift -> !anywhere || Math.abs(shift[0]) + Math.abs(shift[1]) + Math.abs(shift[2]) > 3;
    Volume rawA = tiles.binned(a, inA, bin);
    Volume rawB = tiles.binned(b, inB, bin);
    BiFunction<Integer, Boolean, Match> matcher =
        (radius, clean) -> {
          Volume first = tiles.detail(a, rawA, radius, clean);
          Volume second = tiles.detail(b, rawB, radius, clean);
          return Match.of(
              first, second, new CorrelationMap(first, second, shifts, ample, correlator, allowed));
        };
    Match best = matcher.apply(Volume.FINE, false);
    if (best == null || !best.isFirm()) {
      Match match = matcher.apply(Volume.BROAD, false);
      best = match != null && (best == null || match.lead > best.lead) ? match : best;
    }
    boolean despiked = false;
    if (!anywhere && (best == null || !best.isFirm())) {
      Match match = matcher.apply(Volume.FINE, true);
      despiked = match != null && match.isCertain();
      best = despiked ? match : best;
    }
    return best == null ? null : new OffsetRefinement(tiles, a, b, best, despiked).refine(bin);
  }

  private static double samples(double[] overlap, int[] bin) {
    double samples = 1;
    for (int d = 0; d < 3; d++) {
      samples *= Math.max(MIN_OVERLAP[d], overlap[d] / bin[d]);
    }
    return samples;
  }

  /** The part of a tile that another covers at any of some offsets, taken with a sign. */
  private static Box reach(Shape tile, Shape other, Box offsets, int sign) {
    long[] min = new long[3];
    long[] size = new long[3];
    for (int d = 0; d < 3; d++) {
      min[d] = sign > 0 ? offsets.min(d) : 1 - offsets.end(d);
      size[d] = offsets.size(d) - 1 + other.size(d);
    }
    return Box.of(min, size).intersect(Box.of(tile));
  }

  /** Bins that leave few enough samples. They are as nearly cubes as the overlap allows. */
  private static int[] bins(Box region, double[] overlap) {
    int[] bin = {1, 1, 1};
    int most = region.size(2) > 1 ? VOLUME_SAMPLES : PLANE_SAMPLES;
    while (region.count() / bin[0] / bin[1] / bin[2] > most) {
      int roomy = -1;
      int longest = 0;
      for (int d = 0; d < 3; d++) {
        if (overlap[d] / (bin[d] + 1) >= OVERLAP_SAMPLES[d] && (roomy < 0 || bin[d] < bin[roomy])) {
          roomy = d;
        }
        longest = region.size(d) / bin[d] > region.size(longest) / bin[longest] ? d : longest;
      }
      bin[roomy >= 0 ? roomy : longest]++;
    }
    return bin;
  }

  /** The shifts of binned samples that cover some offsets, with one to spare on each side. */
  private static Box shifts(Box inA, Box inB, int[] bin, Box offsets) {
    long[] min = new long[3];
    long[] size = new long[3];
    for (int d = 0; d < 3; d++) {
      long origin = inA.min(d) - inB.min(d);
      long aSize = inA.size(d) / bin[d];
      long bSize = inB.size(d) / bin[d];
      min[d] = Math.max(MIN_OVERLAP[d] - aSize, Math.floorDiv(origin - offsets.end(d), bin[d]));
      long max =
          Math.min(bSize - MIN_OVERLAP[d], Math.floorDiv(origin - offsets.min(d), bin[d]) + 1);
      size[d] = Math.min(aSize, bSize) < MIN_OVERLAP[d] ? 0 : Math.max(0, max - min[d] + 1);
    }
    return Box.of(min, size);
  }
}
