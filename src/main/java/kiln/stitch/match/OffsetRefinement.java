package kiln.stitch.match;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import kiln.core.Box;
import kiln.core.Shape;
import kiln.core.Tiler;

/**
 * Climbs from a rough offset to the peak of the correlation, on ever smaller bins down to single
 * pixels. It reads only the few patches of the overlap where the tiles agree most. Both tiles are
 * filtered on the same patch, so that the filter's edges treat them alike.
 */
final class OffsetRefinement {
  private static final int PATCHES = 6;
  private static final int[] PLANE_PATCH = {96, 96, 1};
  private static final int[] VOLUME_PATCH = {64, 64, 8};

  /** Each level's bins are this many times smaller than the last one's. */
  private static final int ZOOM = 6;

  /** From this many samples on, no more patches are read once noise hardly matters. */
  private static final int ENOUGH_SAMPLES = 15_000;

  private static final int MAX_MOVES = 4;

  /** A peak this close to the shift at which it was measured needs no further move. */
  private static final double SETTLED = 0.7;

  private final TileDetail tiles;
  private final int a;
  private final int b;
  private final Match match;
  private final boolean despiked;

  OffsetRefinement(TileDetail tiles, int a, int b, Match match, boolean despiked) {
    this.tiles = tiles;
    this.a = a;
    this.b = b;
    this.match = match;
    this.despiked = despiked;
  }

  /**
   * Refines a match that was found on some bins. Where noise makes a finer level the worse one, the
   * coarser level's offset stays.
   */
  Offset refine(int[] roughBin) {
    double[] offset = match.offset;
    double error = match.error;
    int[] bin = roughBin.clone();
    do {
      Arrays.setAll(bin, d -> (bin[d] + ZOOM - 1) / ZOOM);
      double[] finer = offset.clone();
      double finerError = climb(finer, bin);
      if (!(finerError <= 2 * error)) {
        break;
      }
      offset = finer;
      error = finerError;
    } while (bin[0] * bin[1] * bin[2] > 1);
    return new Offset(offset, error, match.correlation, match.isFirm(), match.isCertain());
  }

  /** Moves an offset to the nearby peak and returns its error, or NaN if there is no such peak. */
  private double climb(double[] offset, int[] bin) {
    long[] whole = new long[3];
    Arrays.setAll(whole, d -> Math.round(offset[d]));
    for (int move = 0; move < MAX_MOVES; move++) {
      Sums sums = new Sums();
      for (Box patch : patches(whole, bin)) {
        add(patch, whole, bin, sums);
        if (sums.samples >= ENOUGH_SAMPLES && new Peak(sums.correlations()).isExact(sums.samples)) {
          break;
        }
      }
      Peak peak = new Peak(sums.correlations());
      if (!(peak.correlation() > 0)) {
        break;
      }
      double farthest = Arrays.stream(peak.step).map(Math::abs).max().getAsDouble();
      if (farthest <= (move < MAX_MOVES - 1 ? SETTLED : 1)) {
        Arrays.setAll(offset, d -> whole[d] - peak.step[d] * bin[d]);
        return peak.error(sums.samples, bin);
      }
      Arrays.setAll(
          whole, d -> whole[d] - Math.round(Math.max(-2, Math.min(2, peak.step[d])) * bin[d]));
    }
    return Double.NaN;
  }

  /** The best patches of the overlap at an offset, in the first tile's pixels. */
  private List<Box> patches(long[] offset, int[] bin) {
    Box overlap = Box.of(offset, tiles.shape(b).sizes()).intersect(Box.of(tiles.shape(a)));
    List<Box> patches = new ArrayList<>();
    if (overlap.isEmpty()) {
      return patches;
    }
    int[] samples = overlap.size(2) > 1 ? VOLUME_PATCH : PLANE_PATCH;
    long[] counts = new long[3];
    Arrays.setAll(counts, d -> (overlap.size(d) - 1) / ((long) samples[d] * bin[d]) + 1);
    Tiler tiler = Tiler.grid(Shape.of(counts), 1, 1, 1);
    for (long i = 0; i < tiler.count(); i++) {
      Box place = tiler.core(i);
      long[] min = new long[3];
      long[] size = new long[3];
      Arrays.setAll(size, d -> overlap.size(d) / counts[d]);
      Arrays.setAll(min, d -> overlap.min(d) + place.min(d) * overlap.size(d) / counts[d]);
      if (size[0] >= bin[0] && size[1] >= bin[1] && size[2] >= bin[2]) {
        patches.add(Box.of(min, size));
      }
    }
    patches.sort(Comparator.comparingDouble(patch -> -match.agreement.within(patch)));
    return patches.subList(0, Math.min(PATCHES, patches.size()));
  }

  private void add(Box patch, long[] offset, int[] bin, Sums sums) {
    Box inB = patch.relativeTo(Box.of(offset, new long[3]));
    // The background filter narrows with the overlap, or most of its windows would meet an edge.
    long thickness = Math.min(patch.size(0) / bin[0], patch.size(1) / bin[1]);
    int radius = (int) Math.max(Volume.FINE, Math.min(Volume.BROAD, thickness / 5));
    Volume first = read(a, patch, bin, radius);
    Volume second = read(b, inB, bin, radius);
    int slices = (int) (first.box.min(2) - offset[2] - second.box.min(2)) / bin[2];
    for (int place = 0; place < 27; place++) {
      int[] shift = {Peak.shift(place, 0), Peak.shift(place, 1), Peak.shift(place, 2) + slices};
      sums.add(place, first, second, shift);
    }
    sums.samples += first.values.length;
  }

  private Volume read(int tile, Box patch, int[] bin, int radius) {
    Volume binned = tiles.binned(tile, deepened(patch, tile, bin[2]), bin);
    return tiles.detail(tile, binned, radius, despiked);
  }

  /** A patch with one more bin above and below where the tile has it, for thin overlaps along z. */
  private Box deepened(Box patch, int tile, int bin) {
    long from = patch.min(2) >= bin ? patch.min(2) - bin : patch.min(2);
    long to = Math.min(tiles.shape(tile).size(2), patch.end(2) + bin);
    return patch.with(2, from, to - from);
  }

  /** The sums that make the correlation at each of 3 x 3 x 3 shifts. */
  private static final class Sums {
    private final double[] products = new double[27];
    private final double[] firstSquares = new double[27];
    private final double[] secondSquares = new double[27];
    private long samples;

    void add(int place, Volume a, Volume b, int[] shift) {
      int fromX = Math.max(0, -shift[0]);
      int toX = Math.min(a.size[0], b.size[0] - shift[0]);
      for (int z = Math.max(0, -shift[2]); z < Math.min(a.size[2], b.size[2] - shift[2]); z++) {
        for (int y = Math.max(0, -shift[1]); y < Math.min(a.size[1], b.size[1] - shift[1]); y++) {
          int inA = a.index(0, y, z);
          int inB = b.index(shift[0], y + shift[1], z + shift[2]);
          addRow(place, a.values, inA + fromX, b.values, inB + fromX, toX - fromX);
        }
      }
    }

    private void addRow(int place, float[] a, int inA, float[] b, int inB, int count) {
      double ab = 0;
      double aa = 0;
      double bb = 0;
      for (int x = 0; x < count; x++) {
        double first = a[inA + x];
        double second = b[inB + x];
        ab += first * second;
        aa += first * first;
        bb += second * second;
      }
      products[place] += ab;
      firstSquares[place] += aa;
      secondSquares[place] += bb;
    }

    double[] correlations() {
      double[] correlations = new double[27];
      Arrays.setAll(correlations, i -> products[i] / Math.sqrt(firstSquares[i] * secondSquares[i]));
      return correlations;
    }
  }
}
