package kiln.register.stack;

import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import kiln.core.BlockSource;
import kiln.core.Budget;
import kiln.core.Job;
import kiln.core.Shape;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.sift.Keypoints;
import kiln.sift.Matches;
import kiln.sift.SiftOptions;
import kiln.sift.SiftWorkspace;

/**
 * Runs searches for keypoints on several threads, called lanes, so that one lane's work on the host
 * overlaps another's on the device. The device is started only when a search first needs it.
 */
final class Lanes {
  private static final int MAX_LANES = 8;

  /**
   * The most lanes that detect keypoints on a device at once. If all did, they would finish
   * together and leave it idle during their work on the host.
   */
  private static final int DEVICE_SEARCHES = 3;

  /** The memory that a lane needs in order to search a frame without tiles, with room to spare. */
  private static final long LANE_BYTES_PER_PIXEL = 640;

  /** A lane's memory that does not depend on the frame's size. */
  private static final long LANE_BYTES = 64 * Budget.MIB;

  /** The most heap that a lane's frames take, for each sample of one frame. */
  private static final long HEAP_BYTES_PER_SAMPLE = 48;

  private final SiftOptions detector;
  private Execution execution;

  Lanes(Execution execution, SiftOptions detector) {
    this.execution = execution;
    this.detector = detector;
  }

  /**
   * Runs up to {@code useful} lanes at once, as many as fit the cores, the memory budget and the
   * heap. They start over if the device fails: see {@link Execution#run}.
   */
  void run(Shape stack, int useful, Consumer<Lane> body) {
    execution =
        execution.run(
            scope -> {
              onDevice(scope, fitting(stack, useful, scope.job()), body);
              return execution;
            },
            job -> {
              inJava(job, fitting(stack, useful, job), body);
              return execution.onJava();
            });
  }

  private void onDevice(Scope scope, int count, Consumer<Lane> body) {
    Semaphore permits = new Semaphore(DEVICE_SEARCHES, true);
    try (Scope quiet = scope.nested(scope.job().quiet())) {
      quiet.stream(
          count,
          count,
          own ->
              n ->
                  new Lane((int) n, count, SiftWorkspace.on(own, detector), null, permits)
                      .run(body));
    }
  }

  private void inJava(Job job, int count, Consumer<Lane> body) {
    Semaphore permits = new Semaphore(count);
    // With a limit on the octaves, the user has asked for the small features that an overview
    // lacks.
    boolean reduced = detector.octaves() == SiftOptions.defaults().octaves();
    job.quiet()
        .forEach(
            count,
            n -> {
              SiftWorkspace small =
                  reduced ? SiftWorkspace.on(job, detector.withUpscale(false)) : null;
              new Lane((int) n, count, SiftWorkspace.on(job, detector), small, permits).run(body);
            });
  }

  /** The number of lanes whose frames the heap has room for. */
  static long fittingHeap(Shape stack) {
    return Budget.spareHeap() / (HEAP_BYTES_PER_SAMPLE * stack.stride(Shape.SLICE));
  }

  private static int fitting(Shape stack, int useful, Job job) {
    long working = LANE_BYTES + LANE_BYTES_PER_PIXEL * stack.stride(Shape.CHANNEL);

    long fitting = Math.min(job.budget().available() / working, fittingHeap(stack));
    return (int)
        Math.max(1, Math.min(Math.min(MAX_LANES, Job.threads()), Math.min(useful, fitting)));
  }

  /** One lane's place among the others, and its detectors. */
  static final class Lane {
    final int number;
    final int count;
    private final SiftWorkspace whole;

    /** The detector for overviews, or null where it would save little, as on a device. */
    private final SiftWorkspace reduced;

    private final Semaphore permits;

    private Lane(
        int number, int count, SiftWorkspace whole, SiftWorkspace reduced, Semaphore permits) {
      this.number = number;
      this.count = count;
      this.whole = whole;
      this.reduced = reduced;
      this.permits = permits;
    }

    Keypoints detect(BlockSource plane) {
      permits.acquireUninterruptibly();
      try {
        return whole.detect(plane);
      } finally {
        permits.release();
      }
    }

    boolean searchesOverviews() {
      return reduced != null;
    }

    Keypoints detectInOverview(BlockSource overview) {
      // The memory is given back, so that a search of the whole plane has all of the budget.
      try {
        return reduced.detect(overview);
      } finally {
        reduced.close();
      }
    }

    Matches match(Keypoints input, Keypoints target, double ratio) {
      return whole.match(input, target, ratio);
    }

    private void run(Consumer<Lane> body) {
      try {
        body.accept(this);
      } finally {
        whole.close();
      }
    }
  }
}
