package kiln.register;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.sift.Keypoints;
import kiln.sift.Matches;
import kiln.sift.SiftWorkspace;

/** Finds the transform between two frames of a stack, on one thread's workspace. */
final class Linker {
  /** A fit to a smaller share of the matches follows a detail, or the model is too simple. */
  private static final double MIN_INLIER_SHARE = 0.1;

  /** A fit with this many inliers is kept if the intensities say otherwise. */
  private static final int STRONG_FIT = 20;

  private final BlockSource stack;
  private final AlignOptions options;
  private final SiftWorkspace workspace;
  private final Semaphore turns;
  private final Job job;
  private final int remembered;
  private final Map<Integer, Frame> recent = new LinkedHashMap<>(8, 0.75f, true);

  /**
   * A linker that holds the last {@code remembered} frames that it was asked for, and takes one of
   * the {@code turns} to search each.
   */
  Linker(
      BlockSource stack,
      AlignOptions options,
      SiftWorkspace workspace,
      Semaphore turns,
      int remembered,
      Job job) {
    this.stack = stack;
    this.options = options;
    this.workspace = workspace;
    this.turns = turns;
    this.remembered = remembered;
    this.job = job;
  }

  Frame frame(int index) {
    if (!recent.containsKey(index) && recent.size() == remembered) {
      recent.remove(recent.keySet().iterator().next());
    }
    return recent.computeIfAbsent(index, i -> new Frame(stack, i, this::detect, job));
  }

  private Keypoints detect(BlockSource plane) {
    turns.acquireUninterruptibly();
    try {
      return workspace.detect(plane);
    } finally {
      turns.release();
    }
  }

  /** The transform from a frame to a reference, unless there is no evidence for one. */
  Optional<Transform> link(Frame moving, Frame reference) {
    MatchOptions matching = options.matching();
    Matches matches = workspace.match(moving.keypoints, reference.keypoints, matching.ratio());
    Correspondence found =
        new Correspondence(moving.keypoints, reference.keypoints, matches, matching, job);
    Optional<Transform> fitted =
        found.transform().filter(any -> found.inliers() >= MIN_INLIER_SHARE * matches.size());
    if (!options.refine()) {
      return fitted;
    }
    Refinement refinement =
        new Refinement(matching.model(), moving.pyramid, reference.pyramid, job);
    Optional<Transform> refined = fitted.flatMap(refinement::refine);
    if (fitted.isPresent() && found.inliers() >= STRONG_FIT) {
      boolean consistent = refined.map(found::inliersOf).orElse(0) >= found.inliers() / 2;
      return consistent ? refined : fitted;
    }
    if (!refined.isPresent()) {
      refined = correlate(moving.pyramid, reference.pyramid);
    }
    return refined.isPresent() ? refined : fitted;
  }

  /** Starts from phase correlation. A lone round spot shows a shift, whatever the model. */
  private Optional<Transform> correlate(Pyramid moving, Pyramid reference) {
    List<Transform> shifts = PhaseCorrelation.shifts(moving.overview(), reference.overview(), job);
    for (TransformModel model :
        new LinkedHashSet<>(
            Arrays.asList(options.matching().model(), TransformModel.TRANSLATION))) {
      for (Transform shift : shifts) {
        Optional<Transform> refined = new Refinement(model, moving, reference, job).refine(shift);
        if (refined.isPresent()) {
          return refined;
        }
      }
    }
    return Optional.empty();
  }
}
