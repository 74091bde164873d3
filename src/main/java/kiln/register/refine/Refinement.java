package kiln.register.refine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.register.Transform;
import kiln.register.TransformModel;

/**
 * Improves a transform between two planes of one size by comparing their intensities, from coarse
 * levels to fine ones. A smooth and noisy specimen is located best at a coarse level, so a finer
 * level's result is taken only if its standard error is not much larger. The method is Kiln's own:
 * see {@link Patch} and {@link NewtonStep}.
 */
@Internal
public final class Refinement {
  private static final int MAX_STEPS = 20;

  /** The longest step, in pixels of the level. */
  private static final double MAX_STEP = 1;

  /** A step shorter than this many pixels of the level ends the iteration. */
  private static final double CONVERGED = 0.003;

  /** So does a step shorter than this fraction of the standard error. */
  private static final double NEGLIGIBLE = 0.2;

  /** The largest standard error that is of any use, in pixels of the level. */
  private static final double MAX_ERROR = 0.5;

  /**
   * If the full resolution gives a standard error below this many pixels, no other level is tried.
   */
  private static final double PRECISE = 0.02;

  /** Coarse levels are aliased, so a finer one wins with up to this many times their error. */
  private static final double FINER_ALLOWANCE = 2;

  /** {@link #finish} samples one patch in this many, if that leaves it {@link #MIN_SAMPLE}. */
  private static final int SAMPLE_STEP = 8;

  private static final int MIN_SAMPLE = 32;

  /**
   * After the sample has converged, a step this short is the last. It mends only the sample's
   * noise, and the next would be some twenty times shorter.
   */
  private static final double LAST_STEP = 0.008;

  private final TransformModel model;
  private final Pyramid moving;
  private final Pyramid reference;
  private final Job job;

  public Refinement(TransformModel model, Pyramid moving, Pyramid reference, Job job) {
    this.model = model;
    this.moving = moving;
    this.reference = reference;
    this.job = job;
  }

  /** The refined transform, if the planes agree under it. The start can be a few pixels off. */
  public Optional<Transform> refine(Transform start) {
    return estimate(start).map(estimate -> estimate.transform);
  }

  /** Scores each patch of the level with the given bin under a transform. */
  public PatchScores score(Transform transform, int bin) {
    return new PatchScores(compare(transform, bin));
  }

  /** Compares each patch of the level with the given bin. An entry is null where that fails. */
  Patch.Comparison[] compare(Transform transform, int bin) {
    Level onto = reference.level(bin);
    return compare(reference.patches(onto), moving.level(bin), onto.inverseOf(transform));
  }

  /**
   * Refines on the level with the given bin, by way of the coarser ones if the start is too far off
   * for it. It returns null unless the planes agree there.
   */
  Estimate upTo(int bin, Transform start) {
    Estimate found = solve(moving.level(bin), reference.level(bin), start);
    if (found == null || !found.agrees) {
      Transform from = start;
      for (int i = 0; i < moving.levels().size() && moving.levels().get(i).bin >= bin; i++) {
        found = solve(moving.levels().get(i), reference.levels().get(i), from);
        from = found == null ? from : found.transform;
      }
    }
    return found != null && found.agrees ? found : null;
  }

  /**
   * As {@link #estimate}, from the result of a coarse level. A sample of the patches goes first,
   * which spares the others most of their steps if the planes are clear.
   */
  Optional<Estimate> finish(Estimate coarse) {
    Patch[] all = reference.patches(reference.plane);
    Patch[] sample = new Patch[all.length / SAMPLE_STEP];
    Arrays.setAll(sample, i -> all[i * SAMPLE_STEP]);
    if (sample.length >= MIN_SAMPLE) {
      Estimate near = solve(sample, moving.plane, reference.plane, coarse.transform, CONVERGED);
      Estimate fine =
          isPrecise(near)
              ? solve(all, moving.plane, reference.plane, near.transform, LAST_STEP)
              : null;
      if (isPrecise(fine)) {
        return Optional.of(fine);
      }
    }
    return estimate(coarse.transform);
  }

  private static boolean isPrecise(Estimate found) {
    return found != null && found.agrees && found.error < PRECISE;
  }

  /** As {@link #refine}, with the level that gave the result. */
  public Optional<Estimate> estimate(Transform start) {
    Estimate direct = solve(moving.plane, reference.plane, start);
    if (isPrecise(direct)) {
      return Optional.of(direct);
    }
    Estimate best = null;
    boolean agrees = false;
    List<Estimate> all = new ArrayList<>();
    for (int i = 0; i < moving.levels().size(); i++) {
      Transform from = best == null ? start : best.transform;
      Estimate next = solve(moving.levels().get(i), reference.levels().get(i), from);
      all.add(next);
      if (next != null && (!agrees || next.error <= FINER_ALLOWANCE * best.error)) {
        best = next;
        agrees |= next.agrees;
      }
    }
    if (agrees && reference.retouched) {
      return Optional.of(leastBiased(best, all));
    }
    // A coarse level with little detail can lead a good start astray. The direct result then holds.
    return agrees ? Optional.of(best) : Optional.ofNullable(direct).filter(each -> each.agrees);
  }

  /**
   * Chooses among the levels of retouched planes. Traces of the camera's marks bias fine levels
   * most, so this prefers a coarse level that is about as precise and gives about the same result.
   */
  private Estimate leastBiased(Estimate agreed, List<Estimate> all) {

    Estimate best = agreed;
    for (Estimate each : all) {
      if (each != null
          && each.error / each.bin < best.error / best.bin
          && each.error < FINER_ALLOWANCE * agreed.error
          && reference.plane.cornerDistance(each.transform, agreed.transform) < each.bin) {
        best = each;
      }
    }
    return best;
  }

  /**
   * Runs Newton's method on one level. It returns null if the level does not determine a transform.
   */
  private Estimate solve(Level from, Level onto, Transform start) {
    return solve(reference.patches(onto), from, onto, start, CONVERGED);
  }

  private Estimate solve(
      Patch[] patches, Level from, Level onto, Transform start, double lastStep) {
    Transform toPlane = onto.toPlane();
    Transform back = onto.inverseOf(start);
    NewtonStep step = null;
    PatchAgreement agreement = null;
    double damping = 1;
    for (int n = 0; n < MAX_STEPS; n++) {
      NewtonStep last = step;
      List<Patch.Comparison> comparisons =
          new ArrayList<>(Arrays.asList(compare(patches, from, back)));
      comparisons.removeIf(Objects::isNull);
      if (comparisons.size() < model.parameters()) {
        return null;
      }
      agreement = new PatchAgreement(comparisons);
      step = new NewtonStep(model, onto, comparisons, agreement);
      if (!Double.isFinite(step.length + step.error)) {
        return null;
      }
      damping = last != null && step.reverses(last) ? damping / 2 : Math.min(1, damping * 1.5);
      back = step.correction(damping * Math.min(1, MAX_STEP / step.length)).then(back);
      if (step.length < Math.max(lastStep, NEGLIGIBLE * Math.min(MAX_ERROR, step.error))) {
        break;
      }
    }
    double error = Math.hypot(step.error, Math.max(CONVERGED, step.length));
    boolean agrees = agreement.isConvincing(onto.bin == 1);
    Transform transform = toPlane.inverse().then(back.inverse()).then(toPlane);
    return error < MAX_ERROR && step.isConstrained()
        ? new Estimate(transform, error * onto.bin, agrees, onto.bin)
        : null;
  }

  private Patch.Comparison[] compare(Patch[] patches, Level level, Transform back) {
    Patch.Comparison[] all = new Patch.Comparison[patches.length];
    job.forRanges(
        all.length,
        Patch.PER_TASK,
        () -> {
          SplineSampler sampler = new SplineSampler(level);
          return (start, count) -> {
            for (int i = (int) start; i < start + count; i++) {
              all[i] = patches[i] == null ? null : patches[i].compare(sampler, back);
            }
          };
        });
    return all;
  }

  /** A refined transform, with what is known of its quality. */
  public static final class Estimate {
    public final Transform transform;

    /** The standard error, in pixels of the plane. */
    public final double error;

    /** Whether the patches show that the planes match under the transform. */
    final boolean agrees;

    /** The bin of the level that gave it. */
    final int bin;

    Estimate(Transform transform, double error, boolean agrees, int bin) {
      this.bin = bin;
      this.transform = transform;
      this.error = error;
      this.agrees = agrees;
    }
  }
}
