package kiln.register.refine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.register.MatchOptions;
import kiln.register.Transform;

/**
 * Finds the transform between two planes from coarse to fine, in a small fraction of the time that
 * their keypoints take. It correlates their thumbnails, and refines the best shift up to the full
 * resolution. It answers only where the whole specimen clearly moves as one. Any doubt is left to
 * the keypoints.
 */
@Internal
public final class CoarseSearch {
  /** A plane with a shorter side has too few patches to rule out doubt, and few keypoints. */
  private static final int MIN_SIDE = 256;

  /** A shift within this many pixels of the thumbnail from a fit is not its rival. */
  private static final double SAME_PIXELS = 1.5;

  /** The thumbnail's patches cannot tell shifts apart that differ by fewer of its pixels. */
  private static final double RESOLVED_PIXELS = 0.3;

  /**
   * The fine result may differ from the coarse one by this many of the latter's standard errors.
   */
  private static final double MAX_DEVIATIONS = 5;

  /** It may also differ by this many pixels of the plane. */
  private static final double NEGLIGIBLE_PIXELS = 0.1;

  private final Pyramid moving;
  private final Pyramid reference;
  private final Refinement refinement;
  private final double tolerance;
  private final Job job;

  public CoarseSearch(MatchOptions options, Pyramid moving, Pyramid reference, Job job) {
    this.moving = moving;
    this.reference = reference;
    this.job = job;
    refinement = new Refinement(options.model(), moving, reference, job);
    tolerance = options.tolerance();
  }

  /** Whether planes of a size are worth searching in this way. */
  public static boolean suits(long width, long height) {
    return Math.min(width, height) >= MIN_SIDE;
  }

  /** The transform from the moving plane to the reference, if it is beyond doubt. */
  public Optional<Transform> find() {
    int bin = reference.thumbnail().bin;
    List<Transform> shifts = PhaseCorrelation.layerShifts(moving.detail(), reference.detail(), job);
    Refinement.Estimate coarse = shifts.isEmpty() ? null : refinement.upTo(bin, shifts.get(0));
    if (coarse == null || !isUndisputed(coarse, shifts)) {
      return Optional.empty();
    }
    return refinement
        .finish(coarse)
        .filter(fine -> confirms(fine, coarse))
        .map(fine -> fine.transform);
  }

  /** Whether the thumbnail's patches vote for a fit, and hardly any for another shift or none. */
  private boolean isUndisputed(Refinement.Estimate fit, List<Transform> shifts) {
    PatchVotes votes = new PatchVotes(refinement.compare(fit.transform, fit.bin));
    if (!votes.carry(Math.max(RESOLVED_PIXELS, tolerance / 2 / fit.bin))) {
      return false;
    }
    List<Transform> rivals = new ArrayList<>(shifts);
    rivals.add(Transform.IDENTITY);
    for (Transform rival : rivals) {
      if (reference.plane.centreDistance(fit.transform, rival) > SAME_PIXELS * fit.bin
          && !votes.outnumber(refinement.compare(rival, fit.bin))) {
        return false;
      }
    }
    return true;
  }

  /** Fine detail that disagrees with the coarse belongs to something else, such as the camera. */
  private boolean confirms(Refinement.Estimate fine, Refinement.Estimate coarse) {
    double apart = reference.plane.centreDistance(fine.transform, coarse.transform);
    return apart < NEGLIGIBLE_PIXELS + MAX_DEVIATIONS * coarse.error;
  }
}
