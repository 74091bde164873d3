package kiln.device;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_mem;

/**
 * An in-order command queue, with kernel objects of its own because their arguments are state. One
 * scope uses it at a time; that scope's transfers may come from several threads.
 */
final class Queue {
  /** What filling or copying a byte costs. A watchdog times those commands as it does kernels. */
  private static final double PICOS_PER_BYTE = 2;

  private final Device device;
  private final cl_command_queue handle;
  private final Map<Program, Map<String, Kernel>> kernels = new HashMap<>();
  private volatile boolean pending;

  @SuppressWarnings("deprecation") // Its replacement needs OpenCL 2.0.
  Queue(Device device) {
    this.device = device;
    long properties = Profile.ENABLED ? CL.CL_QUEUE_PROFILING_ENABLE : 0;
    handle =
        Cl.create(
            "open a queue",
            code -> CL.clCreateCommandQueue(device.context(), device.id(), properties, code));
  }

  Device device() {
    return device;
  }

  cl_command_queue handle() {
    return handle;
  }

  Kernel kernel(Program program, String name) {
    return kernels
        .computeIfAbsent(program, key -> new HashMap<>())
        .computeIfAbsent(name, key -> new Kernel(device, this, program, name));
  }

  /** Enqueues a command and does not wait. The function takes its event, which may be null. */
  void submit(String name, Function<cl_event, Integer> command) {
    device.limits().before(Limits.Step.LAUNCH);
    cl_event event = Profile.ENABLED ? new cl_event() : null;
    pending = true;
    int code = Cl.status(() -> command.apply(event));
    if (code != CL.CL_SUCCESS) {
      Cl.check("run " + name, code);
    }
    if (event != null) {
      Profile.add(name, event);
    }
  }

  void fill(cl_mem memory, long bytes, int word) {
    Pointer pattern = Pointer.to(new int[] {word});
    device
        .launches()
        .split(
            bytes / Integer.BYTES,
            Integer.BYTES * PICOS_PER_BYTE,
            (first, words) ->
                submit(
                    "fill",
                    event ->
                        CL.clEnqueueFillBuffer(
                            handle, memory, pattern, 4, 4 * first, 4L * words, 0, null, event)));
  }

  void copy(cl_mem from, long fromOffset, cl_mem to, long toOffset, long bytes) {
    device
        .launches()
        .split(
            bytes,
            PICOS_PER_BYTE,
            (first, count) ->
                submit(
                    "copy",
                    event ->
                        CL.clEnqueueCopyBuffer(
                            handle,
                            from,
                            to,
                            fromOffset + first,
                            toOffset + first,
                            count,
                            0,
                            null,
                            event)));
  }

  // Transfers block, so host memory is never in use after a call returns. JOCL would also spend a
  // thread on each non-blocking one. The overlap comes from other threads: see Ring.

  void write(cl_mem memory, long offset, long bytes, Pointer from) {
    device.limits().before(Limits.Step.TRANSFER);
    // A blocking write frees the host's memory, but need not have reached the device.
    pending = true;
    Cl.call(
        "copy to the device",
        () -> CL.clEnqueueWriteBuffer(handle, memory, true, offset, bytes, from, 0, null, null));
  }

  void read(cl_mem memory, long offset, long bytes, Pointer into) {
    device.limits().before(Limits.Step.TRANSFER);
    Cl.call(
        "copy from the device",
        () -> CL.clEnqueueReadBuffer(handle, memory, true, offset, bytes, into, 0, null, null));
  }

  /** Gives the queue and its kernels back to the driver. */
  void release() {
    Cl.status(() -> CL.clFinish(handle));
    kernels.values().forEach(ofProgram -> ofProgram.values().forEach(Kernel::release));
    Cl.status(() -> CL.clReleaseCommandQueue(handle));
  }

  /** Waits for every command. */
  void finish() {
    if (pending) {
      pending = false;
      Cl.call("finish its work", () -> CL.clFinish(handle));
    }
  }
}
