package kiln.register.stack;

import java.util.List;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.register.Transform;
import kiln.register.camera.CameraMarks;
import kiln.register.camera.Projection;
import kiln.register.refine.PhaseCorrelation;
import kiln.register.refine.Pyramid;

/** A stack whose frames are read without the camera's marks. Threads can share it. */
final class CleanedStack {
  /** The side of the central square in which a pattern too fine for the overview is looked for. */
  private static final int WINDOW = 256;

  private final BlockSource stack;
  private final PendingMarks camera;
  private final Job job;
  private List<Transform> repeats;

  CleanedStack(BlockSource stack, PendingMarks camera, Job job) {
    this.stack = stack;
    this.camera = camera;
    this.job = job;
  }

  Frame frame(int index, Job lane) {
    return new Frame(stack, index, camera, lane);
  }

  Shape shape() {
    return stack.shape();
  }

  /** A frame without its keypoints. It is valid until the scratch space is used again. */
  Pyramid pyramid(int index, Scratch scratch, Job lane) {
    Block grey = Projection.grey(stack, index, scratch, lane);
    CameraMarks marks = camera.get();
    return marks.pyramidOf(marks.withoutDeepShadows(marks.clean(grey)), lane);
  }

  /** The shifts under which the middle plane resembles itself. Most specimens have none. */
  synchronized List<Transform> repeats() {
    if (repeats == null) {
      Pyramid middle =
          camera.get().cleanPyramid(stack, (int) stack.shape().size(Shape.FRAME) / 2, job);
      repeats = PhaseCorrelation.repeats(middle.overview(), job);
      if (repeats.isEmpty() && middle.overview().bin > 1) {
        repeats = PhaseCorrelation.repeats(middle.plane.middle(WINDOW), job);
      }
    }
    return repeats;
  }
}
