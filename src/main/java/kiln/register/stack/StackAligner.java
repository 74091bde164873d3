package kiln.register.stack;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Shape;
import kiln.device.Execution;
import kiln.register.AlignOptions;
import kiln.register.Alignment;
import kiln.register.Transform;
import kiln.register.camera.CameraMarks;
import kiln.register.camera.FixedMarkSearch;

/**
 * Aligns the frames of a stack. It first finds each frame's <em>link</em>: the transform to its
 * partner, which is the frame before or a fixed one. {@link TransformChain} then joins the links.
 *
 * <p>A {@link CoarseAligner} finds the links that are beyond doubt. The others need keypoints.
 * Links are independent, so each of several {@link Lanes} takes a run of those. A lane holds two
 * frames at a time. It also keeps its first frame for the lane before, whose run may end there. The
 * result does not depend on the number of lanes.
 */
@Internal
public final class StackAligner {
  /** The fewest links for a lane, since each lane may have to search one more frame. */
  private static final int MIN_RUN = 2;

  private final BlockSource stack;
  private final AlignOptions options;
  private final Job job;
  private final Lanes lanes;

  /** For each frame, the transform to its partner, or null if none was found. */
  private final Transform[] links;

  private final AtomicInteger linked = new AtomicInteger();
  private CleanedStack cleaned;

  /** The reference frame, or null if each frame's partner is the one before. */
  private Frame fixed;

  private FixedMarkSearch search;
  private Alignment result;

  private StackAligner(BlockSource stack, AlignOptions options, Job job, Lanes lanes) {
    this.stack = stack;
    this.options = options;
    this.job = job;
    this.lanes = lanes;
    links = new Transform[Math.toIntExact(stack.shape().size(Shape.FRAME))];
  }

  /**
   * Aligns a stack with {@link Shape}'s axes: its frames, which have 1 or 3 colours, or the
   * channels of its first frame.
   */
  public static Alignment align(BlockSource stack, AlignOptions options, Execution execution) {
    BlockSource series = options.channels() ? ChannelAligner.asFrames(stack) : stack;
    long frames = series.shape().size(Shape.FRAME);
    if (options.reference().orElse(0) >= frames) {
      throw new KilnException("The reference is beyond the last of the " + frames + " planes.");
    }
    if (options.z()) {
      DepthAligner.requireSlices(series.shape());
    }
    Lanes lanes = new Lanes(execution, options.matching().detector());
    SeriesAligner aligner =
        new SeriesAligner(
            options,
            (part, settings, step, notes) ->
                new StackAligner(part, settings, step, lanes).run(notes));
    return execution.onJava().run(null, job -> aligner.align(series, job));
  }

  /** Aligns the stack, and aligns it again if the result reveals more marks of the camera. */
  private Alignment run(Consumer<String> notes) {
    PendingMarks known = new PendingMarks(() -> CameraMarks.of(stack, job.quiet()));
    if (CoarseAligner.suits(stack.shape(), options)) {
      // That search begins with cleaned frames, so its threads would only wait where they can help.
      known.get();
    }
    // Channels differ in so much that what seems to stay in place is no sign of the camera.
    alignWithout(known, options.channels() ? known::get : () -> prepareSearch(known.get()));
    Optional<CameraMarks> more = search == null ? Optional.empty() : search.in(result);
    search = null;
    more.ifPresent(marks -> alignWithout(new PendingMarks(marks), () -> {}));
    more.orElse(known.get()).note().ifPresent(notes);
    return result;
  }

  private void prepareSearch(CameraMarks marks) {
    search = new FixedMarkSearch(stack, marks, options.matching().model(), job.quiet()).prepared();
  }

  /** Aligns the stack once. The checks of the camera run beside that where a core is free. */
  private void alignWithout(PendingMarks marks, Runnable checks) {
    cleaned = new CleanedStack(stack, marks, job.quiet());
    Arrays.fill(links, null);
    linked.set(0);
    sideBySide(this::findLinks, checks);
    OptionalInt reference = options.reference();
    if (missingLinks().length == 0) {
      result = new TransformChain(links, reference, (from, to) -> Optional.empty()).resolve();
      return;
    }
    lanes.run(
        stack.shape(),
        1,
        lane -> {
          PairAligner pairAligner = pairAligner(lane, TransformChain.ANCHORS + 2);
          result =
              new TransformChain(
                      links,
                      reference,
                      (from, to) ->
                          pairAligner.link(pairAligner.frame(from), pairAligner.frame(to)))
                  .resolve();
        });
  }

  private void findLinks() {
    if (CoarseAligner.suits(stack.shape(), options)) {
      CoarseAligner coarse = new CoarseAligner(cleaned, options, job.quiet());
      sideBySide(() -> coarse.link(this::setLink), cleaned::repeats);
      if (!cleaned.repeats().isEmpty()) {
        // A thumbnail may not show a pattern that repeats, or may show a false one.
        Arrays.fill(links, null);
        linked.set(0);
      }
    }
    int[] frames = missingLinks();
    if (frames.length == 0) {
      return;
    }
    OptionalInt reference = options.reference();
    fixed = reference.isPresent() ? cleaned.frame(reference.getAsInt(), job.quiet()) : null;
    Map<Integer, Frame> firsts = new ConcurrentHashMap<>();
    lanes.run(
        stack.shape(),
        (frames.length + 1) / MIN_RUN,
        lane -> {
          int first = (int) ((long) lane.number * frames.length / lane.count);
          int end = (int) ((lane.number + 1L) * frames.length / lane.count);
          boolean shared = fixed == null && first > 0 && frames[first - 1] == frames[first] - 1;
          link(pairAligner(lane, 1), Arrays.copyOfRange(frames, first, end), firsts, shared);
        });
  }

  /** Runs two tasks at once, unless their frames would crowd the heap. */
  private void sideBySide(Runnable first, Runnable second) {
    if (Lanes.fittingHeap(stack.shape()) > 1) {
      job.both(first, second);
    } else {
      first.run();
      second.run();
    }
  }

  /** The frames that have a partner and no link to it. */
  private int[] missingLinks() {
    int reference = options.reference().orElse(0);
    return IntStream.range(0, links.length)
        .filter(i -> i != reference && links[i] == null)
        .toArray();
  }

  /** Links a lane's frames by their keypoints, and shares its first partner if told to. */
  private void link(
      PairAligner pairAligner, int[] frames, Map<Integer, Frame> firsts, boolean shared) {
    Frame partner = fixed;
    for (int n = 0; n < frames.length; n++) {
      int frame = frames[n];
      if (fixed == null && (n == 0 || frames[n - 1] != frame - 1)) {
        partner = pairAligner.frame(frame - 1);
        if (n == 0 && shared) {
          firsts.put(frame - 1, partner);
        }
      }
      Frame ready = firsts.remove(frame);
      Frame moving = ready != null ? ready : pairAligner.frame(frame);
      setLink(pairAligner.link(moving, partner).orElse(null), frame);
      partner = fixed != null ? fixed : moving;
    }
  }

  private void setLink(Transform link, int frame) {
    links[frame] = link;
    job.progress(Math.min(1, linked.incrementAndGet() / (links.length - 1.0)));
  }

  private PairAligner pairAligner(Lanes.Lane lane, int cacheSize) {
    return new PairAligner(cleaned, options, lane, cacheSize, job.quiet());
  }
}
