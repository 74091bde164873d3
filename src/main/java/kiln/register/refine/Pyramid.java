package kiln.register.refine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kiln.core.Internal;
import kiln.core.Job;

/**
 * A plane at several resolutions, with the patches of each that are worth comparing. Only the
 * {@link #overview} and coarser levels are stored, and only when first asked for, so a pyramid
 * holds a few MiB beside its plane whatever the plane's size. Threads can share it.
 */
@Internal
public final class Pyramid {
  private static final long OVERVIEW_PIXELS = 512 * 512;
  private static final long THUMBNAIL_PIXELS = 256 * 256;
  private static final int MIN_SIDE = 40;

  /** The largest ratio between the bins of neighbouring levels that refinement can bridge. */
  private static final int MAX_STEP = 4;

  private static final int MAX_PATCHES = 512;

  /**
   * A level is cut into about this many regions that offer one patch each, which spreads them out.
   */
  private static final int REGIONS = 2048;

  private static final int PATCH_SIDE = Patch.MAX_SIDE;
  private static final int SMALL_PATCH_SIDE = 8;

  public final Level plane;

  /** Whether marks of the camera were painted over or blurred, which leaves fine traces of them. */
  public final boolean retouched;

  private final Job job;
  private final Map<Level, Patch[]> patches = new HashMap<>();
  private Level overview;
  private List<Level> levels;
  private Level detail;

  public Pyramid(Level plane, boolean retouched, Job job) {
    this.retouched = retouched;
    this.plane = plane;
    this.job = job;
  }

  /** The finest level that is small enough to process whole. */
  public synchronized Level overview() {
    if (overview == null) {
      Level level = plane;
      while ((long) level.width * level.height > OVERVIEW_PIXELS
          && Math.min(level.width, level.height) > 1) {
        level = level.coarser(2);
      }
      overview = level.stored(job);
    }
    return overview;
  }

  /** The levels, coarsest first. Planes of one size have the same ones. */
  public synchronized List<Level> levels() {
    if (levels == null) {
      levels = new ArrayList<>();
      for (Level level = overview(); ; level = level.coarser(2).stored(job)) {
        levels.add(level);
        if (Math.min(level.width, level.height) < 2 * MIN_SIDE) {
          break;
        }
      }
      Collections.reverse(levels);
      for (int bin = overview.bin / MAX_STEP; bin > 1; bin /= MAX_STEP) {
        levels.add(plane.coarser(bin));
      }
      if (overview != plane) {
        levels.add(plane);
      }
    }
    return levels;
  }

  /** The level that a {@link CoarseSearch} starts on. */
  Level thumbnail() {
    Level thumbnail = levels().get(0);
    for (Level level : levels()) {
      thumbnail = (long) level.width * level.height <= THUMBNAIL_PIXELS ? level : thumbnail;
    }
    return thumbnail;
  }

  /** The thumbnail's {@link Raster#evenDetail}, trimmed to a size that is quick to correlate. */
  synchronized Level detail() {
    if (detail == null) {
      Level middle = PhaseCorrelation.trimmed(thumbnail());
      detail = Raster.of(middle).evenDetail().asLevel(middle.bin);
    }
    return detail;
  }

  /** The level with the given bin, which must be among the {@link #levels}. */
  Level level(int bin) {
    return bin == 1 ? plane : levels().stream().filter(l -> l.bin == bin).findFirst().get();
  }

  /**
   * A level's patches: a whole grid of them, or the most textured if that would be too many. An
   * entry is null where the patch is unusable.
   */
  synchronized Patch[] patches(Level level) {
    return patches.computeIfAbsent(level, this::cut);
  }

  private Patch[] cut(Level level) {
    boolean small = Math.min(level.width, level.height) < 8 * PATCH_SIDE;
    int side = small ? SMALL_PATCH_SIDE : PATCH_SIDE;
    List<Candidate> chosen = choose(level, side);
    Patch[] cut = new Patch[chosen.size()];
    job.forRanges(
        cut.length,
        Patch.PER_TASK,
        () -> {
          SplineSampler sampler = new SplineSampler(level);
          return (start, count) -> {
            for (int i = (int) start; i < start + count; i++) {
              cut[i] = Patch.of(sampler, chosen.get(i).left, chosen.get(i).top, side);
            }
          };
        });
    return cut;
  }

  private List<Candidate> choose(Level level, int side) {
    int columns = Math.max(0, level.width - 2 * SplineSampler.MARGIN) / side;
    int rows = Math.max(0, level.height - 2 * SplineSampler.MARGIN) / side;
    int left = (level.width - columns * side) / 2;
    int top = (level.height - rows * side) / 2;
    int region = 1 + (int) Math.sqrt((double) columns * rows / REGIONS);
    float[] pixels = (long) columns * rows > MAX_PATCHES ? overview().readAll() : null;
    List<Candidate> candidates = new ArrayList<>();
    for (int row = 0; row < rows; row += region) {
      for (int column = 0; column < columns; column += region) {
        Candidate best = null;
        for (int j = row; j < Math.min(rows, row + region); j++) {
          for (int i = column; i < Math.min(columns, column + region); i++) {
            int x = left + i * side;
            int y = top + j * side;
            double texture = pixels == null ? 0 : texture(pixels, x, y, side, level.bin);
            best = best == null || texture > best.texture ? new Candidate(x, y, texture) : best;
          }
        }
        candidates.add(best);
      }
    }
    candidates.sort((a, b) -> Double.compare(b.texture, a.texture));
    List<Candidate> chosen = candidates.subList(0, Math.min(MAX_PATCHES, candidates.size()));
    // Patches are read quickest in the order of the plane's memory.
    chosen.sort((a, b) -> a.top != b.top ? a.top - b.top : a.left - b.left);
    return chosen;
  }

  /**
   * The overview's mean squared gradient under a patch of a level, or 0 if that is not a number.
   */
  private double texture(float[] pixels, int patchLeft, int patchTop, int patchSide, int bin) {
    int width = overview.width;
    int side = Math.max(1, patchSide * bin / overview.bin);
    int left = patchLeft * bin / overview.bin;
    int top = patchTop * bin / overview.bin;
    double sum = 0;
    for (int y = Math.max(1, top); y < Math.min(overview.height, top + side); y++) {
      for (int x = Math.max(1, left); x < Math.min(width, left + side); x++) {
        double dx = pixels[y * width + x] - pixels[y * width + x - 1];
        double dy = pixels[y * width + x] - pixels[(y - 1) * width + x];
        sum += dx * dx + dy * dy;
      }
    }
    return Double.isFinite(sum) ? sum / side / side : 0;
  }

  /** A place where a patch could be cut. */
  private static final class Candidate {
    final int left;
    final int top;
    final double texture;

    Candidate(int left, int top, double texture) {
      this.left = left;
      this.top = top;
      this.texture = texture;
    }
  }
}
