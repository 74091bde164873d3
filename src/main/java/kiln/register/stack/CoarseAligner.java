package kiln.register.stack;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.ObjIntConsumer;
import kiln.core.Budget;
import kiln.core.Job;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.register.AlignOptions;
import kiln.register.Transform;
import kiln.register.refine.CoarseSearch;
import kiln.register.refine.Pyramid;

/**
 * Links the frames that a {@link CoarseSearch} is sure of, on the host's cores. Each thread takes a
 * run of frames, and holds two at a time.
 */
final class CoarseAligner {
  /** The most memory that a thread's frames take, for each sample of one frame. */
  private static final long BYTES_PER_SAMPLE = 32;

  /** The memory of their pyramids, which does not depend on their size. */
  private static final long PYRAMID_BYTES = 32 * Budget.MIB;

  /** Runs are this long while there are enough frames left, since each reads one more. */
  private static final int RUN = 8;

  private final CleanedStack stack;
  private final AlignOptions options;
  private final Job job;

  CoarseAligner(CleanedStack stack, AlignOptions options, Job job) {
    this.stack = stack;
    this.options = options;
    this.job = job;
  }

  /** Whether a stack is searched in this way first. Without refining, only keypoints count. */
  static boolean suits(Shape shape, AlignOptions options) {
    return options.refine() && CoarseSearch.suits(shape.size(Shape.X), shape.size(Shape.Y));
  }

  /** Hands on each link that is beyond doubt, with its frame's number, from any thread. */
  void link(ObjIntConsumer<Transform> found) {
    Shape shape = stack.shape();
    OptionalInt reference = options.reference();
    int pairs = (int) shape.size(Shape.FRAME) - 1;
    long bytes = PYRAMID_BYTES + BYTES_PER_SAMPLE * shape.stride(Shape.SLICE);
    int threads = (int) Math.max(1, Math.min(Job.threads(), job.budget().available() / bytes));
    List<Integer> starts = starts(pairs, threads);
    Pyramid fixed =
        reference.isPresent() ? stack.pyramid(reference.getAsInt(), new Scratch(), job) : null;
    job.forEach(
        starts.size() - 1,
        threads,
        () -> {
          Scratch[] planes = {new Scratch(), new Scratch()};
          return run -> {
            int first = starts.get((int) run);
            int end = starts.get((int) run + 1);
            // No core is free to help with the loops inside a run, until the pairs give out.
            Job own = threads == Job.threads() && pairs - first >= threads ? job.alone() : job;
            Pyramid partner = fixed != null ? fixed : stack.pyramid(first, planes[first % 2], own);
            for (int pair = first; pair < end; pair++) {
              int frame = pair < reference.orElse(0) ? pair : pair + 1;
              Pyramid moving = stack.pyramid(frame, planes[frame % 2], own);
              new CoarseSearch(options.matching(), moving, partner, own)
                  .find()
                  .ifPresent(link -> found.accept(link, frame));
              partner = fixed != null ? fixed : moving;
            }
          };
        });
  }

  /**
   * The first pair of each run, and then the number of pairs. Later runs are shorter, so that the
   * threads finish together even if some began late.
   */
  private static List<Integer> starts(int pairs, int threads) {
    List<Integer> starts = new ArrayList<>();
    for (int pair = 0; pair < pairs; pair += Math.min(RUN, (pairs - pair - 1) / threads + 1)) {
      starts.add(pair);
    }
    starts.add(pairs);
    return starts;
  }
}
