package kiln.device;

import java.nio.ByteBuffer;
import kiln.core.KilnException;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_mem;

/**
 * A stretch of page-locked host memory, which the device copies from and to at the speed of the
 * link. It stays mapped for the life of its device.
 */
final class Pinned {
  private final cl_mem memory;
  private final ByteBuffer bytes;
  private final Pointer pointer;

  Pinned(Device device, Queue queue, int size) {
    device.limits().before(Limits.Step.ALLOCATE);
    memory =
        Cl.create(
            "allocate pinned memory",
            code ->
                CL.clCreateBuffer(device.context(), CL.CL_MEM_ALLOC_HOST_PTR, size, null, code));
    long access = CL.CL_MAP_READ | CL.CL_MAP_WRITE;
    try {
      bytes =
          Cl.create(
              "map pinned memory",
              code ->
                  CL.clEnqueueMapBuffer(
                      queue.handle(), memory, true, access, 0, size, 0, null, null, code));
    } catch (KilnException e) {
      Cl.status(() -> CL.clReleaseMemObject(memory));
      throw e;
    }
    bytes.order(device.traits().byteOrder());
    pointer = Pointer.to(bytes);
  }

  /** Gives the memory back to the driver, once the queue has finished. */
  void release(Queue queue) {
    Cl.status(() -> CL.clEnqueueUnmapMemObject(queue.handle(), memory, bytes, 0, null, null));
    Cl.status(() -> CL.clReleaseMemObject(memory));
  }

  int size() {
    return bytes.capacity();
  }

  /** A buffer of its own over some of the bytes, in the device's byte order. */
  ByteBuffer window(int offset, int length) {
    ByteBuffer window = bytes.duplicate();
    window.position(offset);
    window.limit(offset + length);
    return window.slice().order(bytes.order());
  }

  Pointer pointer(long offset) {
    return pointer.withByteOffset(offset);
  }
}
