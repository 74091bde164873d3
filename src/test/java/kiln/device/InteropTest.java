package kiln.device;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertNotSame;
import static org.junit.Assert.assertSame;

import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.testing.Engine;
import kiln.testing.Images;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.junit.Test;

/** Kiln's hold on another library's context. */
public class InteropTest {
  @Test
  public void aContextIsLetGoOnceItIsIdleAndCanBeUsedAgain() throws InterruptedException {
    Device owner = Engine.OPENCL.device().limitedTo(Limits.NONE);
    Queue queue = owner.takeQueue();
    int[] before = references(owner);
    Device borrowed = null;
    for (int round = 0; round < 2; round++) {
      try (Scope scope = Interop.open(queue.handle())) {
        assertNotSame(borrowed, scope.device());
        borrowed = scope.device();
        Interop.releaseIdle();
        Interop.releaseIdle();
        Planes image = Images.random(PixelType.UINT8, Shape.of(700, 500), round);
        assertArrayEquals(
            Images.values(image), Images.values(scope.download(scope.upload(image))), 0);
        Probe.test(borrowed);
      }
      Interop.releaseIdle();
      try (Scope scope = Interop.open(queue.handle())) {
        assertSame(borrowed, scope.device());
      }
      Interop.releaseIdle();
      Interop.releaseIdle();
      // A driver's own threads let go of their last commands a little later.
      for (int wait = 0; wait < 1000 && references(owner)[0] != before[0]; wait++) {
        Thread.sleep(10);
      }
      assertArrayEquals(before, references(owner));
    }
    owner.give(queue);
    owner.release();
  }

  private static int[] references(Device device) {
    int[] count = new int[1];
    int key = CL.CL_CONTEXT_REFERENCE_COUNT;
    Cl.call(
        "count references",
        () -> CL.clGetContextInfo(device.context(), key, Sizeof.cl_uint, Pointer.to(count), null));
    return count;
  }
}
