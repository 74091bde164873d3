package kiln.register.stack;

import java.util.function.Supplier;
import kiln.register.camera.CameraMarks;

/** A camera's marks, which the first thread to ask finds while any others wait. */
final class PendingMarks {
  private final Supplier<CameraMarks> check;
  private CameraMarks marks;

  PendingMarks(Supplier<CameraMarks> check) {
    this.check = check;
  }

  PendingMarks(CameraMarks known) {
    this(() -> known);
    marks = known;
  }

  synchronized CameraMarks get() {
    if (marks == null) {
      marks = check.get();
    }
    return marks;
  }
}
