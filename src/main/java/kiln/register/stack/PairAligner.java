package kiln.register.stack;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import kiln.core.Job;
import kiln.register.AlignOptions;
import kiln.register.Correspondence;
import kiln.register.MatchOptions;
import kiln.register.Transform;
import kiln.register.refine.CandidateSelection;
import kiln.register.refine.Level;
import kiln.register.refine.PhaseCorrelation;
import kiln.register.refine.Refinement;
import kiln.sift.Keypoints;
import kiln.sift.Matches;

/**
 * Finds the transform between two frames of a stack, on one thread. It fits their keypoints,
 * refines that on the intensities, and weighs it against rivals where there is doubt. {@code
 * docs/alignment.md} lists the steps.
 */
final class PairAligner {
  /**
   * A fit to a smaller fraction of the matches follows only a detail, or its model is too simple.
   */
  private static final double MIN_INLIER_FRACTION = 0.1;

  /** A fit with this many inliers is kept even if the intensities disagree. */
  private static final int STRONG_FIT = 20;

  /**
   * A fit to this fraction of the keypoints has no rivals, since those of a repeating pattern
   * mostly fail the ratio test.
   */
  private static final double UNIQUE_FRACTION = 0.3;

  /** With this many inliers, a fit needs only a slight lead over its rivals. */
  private static final int MANY_INLIERS = 50;

  /** The tolerance is not scaled below this many pixels of an overview, as keypoints scatter. */
  private static final double LEAST_TOLERANCE = 0.75;

  /** Refining a fit to the overviews must keep this fraction of its inliers. */
  private static final double KEPT_INLIERS = 0.8;

  private final CleanedStack stack;
  private final AlignOptions options;
  private final Lanes.Lane lane;
  private final Job job;
  private final Map<Integer, Frame> recent = new LinkedHashMap<>(8, 0.75f, true);
  private final int cacheSize;

  /** Takes the number of recently used frames to keep. */
  PairAligner(CleanedStack stack, AlignOptions options, Lanes.Lane lane, int cacheSize, Job job) {
    this.stack = stack;
    this.options = options;
    this.lane = lane;
    this.cacheSize = cacheSize;
    this.job = job;
  }

  /** Reads a frame, unless it was used recently. */
  Frame frame(int index) {
    if (!recent.containsKey(index) && recent.size() == cacheSize) {
      recent.remove(recent.keySet().iterator().next());
    }
    return recent.computeIfAbsent(index, i -> stack.frame(i, job));
  }

  /** The transform from a frame to a reference, unless there is no evidence for one. */
  Optional<Transform> link(Frame moving, Frame reference) {
    boolean reduced =
        lane.searchesOverviews()
            && CoarseAligner.suits(stack.shape(), options)
            && stack.repeats().isEmpty();
    Optional<Transform> sure = reduced ? linkOverviews(moving, reference) : Optional.empty();
    return sure.isPresent() ? sure : linkWhole(moving, reference);
  }

  /** A refined fit to the overviews' keypoints, if most of many matches agree with it. */
  private Optional<Transform> linkOverviews(Frame moving, Frame reference) {
    Level level = reference.pyramid.overview();
    MatchOptions matching = options.matching();
    double tolerance =
        Math.max(matching.tolerance() / level.bin, Math.min(matching.tolerance(), LEAST_TOLERANCE));
    Keypoints from = moving.overviewKeypoints(lane::detectInOverview);
    Keypoints to = reference.overviewKeypoints(lane::detectInOverview);
    Matches matches = lane.match(from, to, matching.ratio());
    Correspondence found =
        new Correspondence(from, to, matches, matching.withTolerance(tolerance), job);
    if (found.inliers() < MANY_INLIERS
        || 2 * found.inliers() <= matches.size()
        || found.rivalInliers(job) > 0) {
      return Optional.empty();
    }
    Transform start = level.toPlane().inverse().then(found.transform().get()).then(level.toPlane());
    return new Refinement(matching.model(), moving.pyramid, reference.pyramid, job)
        .refine(start)
        .filter(
            refined -> {
              Transform inLevel = level.inverseOf(refined).inverse();
              return !found.isHeldBack(inLevel)
                  && found.inliersOf(inLevel) >= KEPT_INLIERS * found.inliers();
            });
  }

  private Optional<Transform> linkWhole(Frame moving, Frame reference) {
    MatchOptions matching = options.matching();
    Keypoints from = moving.keypoints(lane::detect);
    Keypoints to = reference.keypoints(lane::detect);
    Matches matches = lane.match(from, to, matching.ratio());
    Correspondence found = new Correspondence(from, to, matches, matching, job);
    Optional<Transform> fitted =
        found.transform().filter(any -> found.inliers() >= MIN_INLIER_FRACTION * matches.size());
    if (!options.refine() && !fitted.isPresent()) {
      return fitted;
    }
    boolean strong = fitted.isPresent() && found.inliers() >= STRONG_FIT;
    int keypoints = Math.min(from.size(), to.size());
    boolean unique = strong && found.inliers() >= UNIQUE_FRACTION * keypoints;
    boolean sufficient = strong || !options.refine();
    boolean sure = unique || (sufficient && stack.repeats().isEmpty());
    if (sure && !options.refine()) {
      return fitted;
    }
    Optional<Refinement.Estimate> refined =
        fitted.flatMap(
            new Refinement(matching.model(), moving.pyramid, reference.pyramid, job)::estimate);
    boolean heldBack = refined.isPresent() && found.isHeldBack(refined.get().transform);
    Optional<Transform> kept =
        refined
            .map(estimate -> estimate.transform)
            .filter(transform -> !heldBack && found.inliersOf(transform) >= found.inliers() / 2);
    boolean supported = kept.isPresent() && 2 * found.inliers() > matches.size();
    boolean decided = heldBack || supported;
    if (sure || (decided && stack.repeats().isEmpty())) {
      return kept.isPresent() ? kept : fitted;
    }
    if (reference.pyramid.retouched
        && 3 * found.inliers() <= 2 * matches.size()
        && !stack.repeats().isEmpty()) {
      // What is left of the camera's marks favours the shortest of a pattern's equal shifts.
      return Optional.empty();
    }
    // The keypoints leave doubt, so their fit must beat the shifts from phase correlation.
    CandidateSelection candidates =
        new CandidateSelection(matching.model(), moving.pyramid, reference.pyramid, job);
    refined.ifPresent(
        estimate -> candidates.add(estimate, supported && found.inliers() >= MANY_INLIERS));
    suggestShifts(candidates, moving.pyramid.overview(), reference.pyramid.overview());
    if (candidates.isEmpty()) {
      return fitted.filter(any -> stack.repeats().isEmpty());
    }
    Optional<Transform> winner = candidates.winner(stack.repeats());
    boolean confirmed = winner.map(found::inliersOf).orElse(0) > found.inliers() / 2;
    return options.refine() ? winner : fitted.filter(any -> confirmed);
  }

  private void suggestShifts(CandidateSelection candidates, Level moving, Level reference) {
    candidates.suggest(PhaseCorrelation.shifts(moving, reference, job));
    if (!stack.repeats().isEmpty()) {
      candidates.suggest(PhaseCorrelation.faintShifts(moving, reference, job));
    }
  }
}
