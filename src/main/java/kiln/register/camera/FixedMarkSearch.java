package kiln.register.camera;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Shape;
import kiln.register.Alignment;
import kiln.register.Transform;
import kiln.register.TransformModel;
import kiln.register.refine.Level;
import kiln.register.refine.PatchScores;
import kiln.register.refine.PhaseCorrelation;
import kiln.register.refine.Pyramid;
import kiln.register.refine.Raster;
import kiln.register.refine.Refinement;

/**
 * Searches a finished alignment for the marks of the camera that show only once the specimen has
 * moved: shadows and fixed-pattern noise. It compares frames that are far apart, so that even a
 * slow drift is large between them.
 */
@Internal
public final class FixedMarkSearch {
  private static final int MAX_PAIRS = 3;

  /**
   * The levels to try, from the overview to coarser ones, which a faint and smooth specimen needs.
   */
  private static final int LEVELS = 3;

  /** A motion of fewer pixels cannot be told from none. */
  private static final double MIN_MOTION = 0.5;

  /** From this many pixels on, a few hundred patches show whether anything stayed behind. */
  private static final double CLEAR_MOTION = 3;

  /** Blurring shows more motion if it adds this many pixels, and this many standard errors. */
  private static final double MIN_GAIN = 0.05;

  private static final double GAIN_DEVIATIONS = 3;

  /** The side of the central square in which fixed-pattern noise is looked for. */
  private static final int WINDOW = 256;

  /**
   * Fixed-pattern noise makes the signs of two planes' finest detail correlate by at least this.
   */
  private static final double MIN_PATTERN_CORRELATION = 0.08;

  /** The binning by which white noise is told from structure. */
  private static final int BIN = 4;

  /** Resampled noise survives binning at most this many times better than white noise does. */
  private static final double MAX_BINNED_NOISE = 1.6;

  private final BlockSource stack;
  private final CameraMarks camera;
  private final TransformModel model;
  private final int from;
  private final int to;
  private final Pyramid first;
  private final Pyramid second;
  private final boolean fixedPattern;
  private final Job job;

  /** The marks with those that were found here, or null if none were. */
  private CameraMarks updated;

  /** The patches' scores with no motion, or null until they are needed. */
  private PatchScores resting;

  /** Reads the first and the last frame. Like {@link #prepared}, this needs no alignment yet. */
  public FixedMarkSearch(BlockSource stack, CameraMarks camera, TransformModel model, Job job) {
    this(stack, camera, model, 0, (int) stack.shape().size(Shape.FRAME) - 1, job);
  }

  private FixedMarkSearch(
      BlockSource stack, CameraMarks camera, TransformModel model, int from, int to, Job job) {
    this.stack = stack;
    this.camera = camera;
    this.model = model;
    this.job = job;
    this.from = from;
    this.to = to;
    first = camera.cleanPyramid(stack, from, job);
    second = camera.cleanPyramid(stack, to, job);
    fixedPattern = hasFixedPattern();
  }

  /** Does ahead of time what most searches need, for a caller that has a core to spare. */
  public FixedMarkSearch prepared() {
    resting();
    return this;
  }

  /** Returns the marks with which to align again, if it finds any that were not known. */
  public Optional<CameraMarks> in(Alignment found) {
    List<Transform> transforms = found.transforms();
    int last = transforms.size() - 1;
    for (int n = 0, gap = last; n < MAX_PAIRS && gap > 0; n++, gap = (int) Math.sqrt(gap - 0.5)) {
      int start = (last - gap) / 2;
      FixedMarkSearch search =
          n == 0 ? this : new FixedMarkSearch(stack, camera, model, start, start + gap, job);
      if (search.examine(transforms.get(start + gap).then(transforms.get(start).inverse()))) {
        return Optional.ofNullable(search.updated);
      }
    }
    return Optional.empty();
  }

  /**
   * Examines the two planes, given the transform from the second to the first. Returns false if
   * they cannot show whether there are marks, so that another pair should be tried.
   */
  private boolean examine(Transform link) {

    double motion = first.plane.cornerDistance(link, Transform.IDENTITY);
    if (motion > CLEAR_MOTION && !fixedPattern && nothingStayed(link)) {
      return true;
    }
    if (!fixedPattern && leavesOnlyNoise(link)) {
      return true;
    }
    int overview = first.levels().indexOf(first.overview());
    for (int i = overview; i >= 0 && i > overview - LEVELS; i--) {
      Level from = first.levels().get(i);
      Raster a = MotionLayers.prepared(from);
      Raster b = MotionLayers.prepared(second.levels().get(i));
      Level[] changed = MotionLayers.whatChanged(a, b, from.bin);
      List<Transform> links = new ArrayList<>();
      links.add(link);
      for (Transform shift : PhaseCorrelation.movingShifts(changed[1], changed[0], job)) {
        // For a short shift, the peak of the odd part lies too far out, so half of it is tried too.
        links.add(shift);
        links.add(Transform.translation(shift.x(0, 0) / 2, shift.y(0, 0) / 2));
        new Refinement(model, second, first, job).refine(shift).ifPresent(links::add);
      }
      links.removeIf(each -> first.plane.cornerDistance(each, Transform.IDENTITY) < MIN_MOTION);
      MotionLayers layers = links.isEmpty() ? null : separate(a, b, from, links);
      if (layers != null) {
        boolean marked = layers.hasFixedMarks();
        if (marked && !layers.specimenMoved()) {
          return false;
        }
        if (marked || fixedPattern) {
          updated =
              camera.with(marked ? new Shadows(layers.shadowMask(), from.bin) : null, fixedPattern);
        }
        return true;
      }
    }
    if (fixedPattern && (motion > CLEAR_MOTION || movesFartherBlurred(link))) {
      updated = camera.with(null, true);
    }
    return updated != null;
  }

  /**
   * Whether the planes clearly move farther without their finest detail. That is then the camera's
   * and has held the alignment back, where a resting specimen's would have made no difference.
   */
  private boolean movesFartherBlurred(Transform link) {
    CameraMarks blurring = camera.with(null, true);
    Pyramid moving = blurring.cleanPyramid(stack, to, job);
    Pyramid reference = blurring.cleanPyramid(stack, from, job);
    return new Refinement(model, moving, reference, job)
        .estimate(link)
        .filter(
            found -> {
              double gain =
                  first.plane.centreDistance(found.transform, Transform.IDENTITY)
                      - first.plane.centreDistance(link, Transform.IDENTITY);
              return gain > MIN_GAIN + GAIN_DEVIATIONS * found.error;
            })
        .isPresent();
  }

  /** Segments the planes by the transform that explains most changes. It is null if none does. */
  private MotionLayers separate(Raster a, Raster b, Level from, List<Transform> links) {
    MotionLayers[] all = new MotionLayers[links.size()];
    job.forEach(
        all.length, i -> all[(int) i] = new MotionLayers(a, b, from.inverseOf(links.get((int) i))));
    MotionLayers best = all[0];
    for (MotionLayers layers : all) {
      best = layers.explained() > best.explained() ? layers : best;
    }
    return best.explained() > 0 ? best : null;
  }

  /**
   * Whether the patches fit under the transform, and hardly any fits clearly better with no motion.
   */
  private boolean nothingStayed(Transform link) {
    return new Refinement(model, second, first, job).score(link, 1).beatsEverywhere(resting());
  }

  private PatchScores resting() {
    if (resting == null) {
      resting = new Refinement(model, second, first, job).score(Transform.IDENTITY, 1);
    }
    return resting;
  }

  /**
   * Whether the planes differ only by white noise under the transform. Binning averages that away.
   */
  private boolean leavesOnlyNoise(Transform link) {
    Level level = first.overview();
    if (Math.min(level.width, level.height) < BIN * BIN) {
      return true;
    }
    Raster a = Raster.of(level);
    Raster b = Raster.of(second.overview()).sampledAt(level.inverseOf(link));
    Raster inView = a.map(i -> a.pixels[i] + 0 * b.pixels[i]);
    double gain = Math.sqrt(binned(inView).meanSquaredGradient() / binned(b).meanSquaredGradient());
    Raster difference = a.map(i -> a.pixels[i] - gain * b.pixels[i]);
    return BIN * BIN * binned(difference).meanSquaredGradient()
        <= MAX_BINNED_NOISE * difference.meanSquaredGradient();
  }

  private static Raster binned(Raster raster) {
    return Raster.of(raster.asLevel(1).coarser(BIN));
  }

  /** Whether the planes' finest detail is the same with no motion, and is as white as noise is. */
  private boolean hasFixedPattern() {
    Raster a = finestDetail(first.plane);
    Raster b = finestDetail(second.plane);
    double same = 0;
    double apart = 0;
    int count = a.pixels.length - 3 * a.width - 3;
    for (int i = 0; i < count; i++) {
      same += a.pixels[i] * b.pixels[i];
      apart += a.pixels[i] * (b.pixels[i + 3] + b.pixels[i + 3 * a.width]) / 2;
    }
    return count > 0
        && same > Math.max(MIN_PATTERN_CORRELATION * count, 8 * Math.sqrt(count))
        && Math.abs(apart) < same / 4;
  }

  /** The sign of the second difference along both axes, in the middle of a plane. */
  private static Raster finestDetail(Level plane) {
    Raster middle = Raster.of(plane.middle(WINDOW));
    float[] p = middle.pixels;
    int w = middle.width;
    float[] q = middle.map(i -> i < 2 ? 0 : p[i] - 2 * p[i - 1] + p[i - 2]).pixels;
    return middle.map(
        i -> {
          float bend = i < 2 * w ? 0 : q[i] - 2 * q[i - w] + q[i - 2 * w];
          return bend > 0 ? 1 : bend < 0 ? -1 : 0;
        });
  }
}
