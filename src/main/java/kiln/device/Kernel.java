package kiln.device;

import kiln.core.Internal;
import kiln.core.KilnException;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/**
 * One launch in the making: give every argument in order, then run it. Launches return at once and
 * execute in order. The range is rounded up to whole work-groups, so kernels check their bounds.
 */
@Internal
public final class Kernel {
  private final Queue queue;
  private final String name;
  private final cl_kernel handle;
  private final int maxGroup;

  /** Arguments as last set. A call into the driver costs more than a comparison. */
  private final Object[] values;

  private int next;

  Kernel(Device device, Queue queue, Program program, String name) {
    this.queue = queue;
    this.name = name;
    cl_program built = device.programs().get(program);
    try {
      handle = Cl.create("build the kernel " + name, code -> CL.clCreateKernel(built, name, code));
    } catch (KilnException e) {
      // Apple's driver compiles a kernel only now.
      throw new DeviceUnusableException(e.getMessage());
    }
    int[] count = new int[1];
    Cl.call(
        "describe " + name,
        () ->
            CL.clGetKernelInfo(
                handle, CL.CL_KERNEL_NUM_ARGS, Sizeof.cl_uint, Pointer.to(count), null));
    values = new Object[count[0]];
    maxGroup = device.traits().group(Integer.MAX_VALUE);
  }

  void release() {
    Cl.status(() -> CL.clReleaseKernel(handle));
  }

  Kernel begin() {
    next = 0;
    return this;
  }

  /** A buffer, or a null pointer for null. */
  public Kernel arg(Buffer buffer) {
    // Never skipped: a freed buffer's address can come back as another buffer.
    return set(null, Sizeof.cl_mem, buffer == null ? null : Pointer.to(buffer.memoryFor(queue)));
  }

  public Kernel arg(int value) {
    return skip(value) ? this : set(value, Sizeof.cl_int, Pointer.to(new int[] {value}));
  }

  public Kernel arg(long value) {
    return skip(value) ? this : set(value, Sizeof.cl_long, Pointer.to(new long[] {value}));
  }

  public Kernel arg(float value) {
    return skip(value) ? this : set(value, Sizeof.cl_float, Pointer.to(new float[] {value}));
  }

  public Kernel arg(double value) {
    return skip(value) ? this : set(value, Sizeof.cl_double, Pointer.to(new double[] {value}));
  }

  /** A vector or a struct of ints, by value. */
  public Kernel arg(int[] vector) {
    return set(null, (long) Sizeof.cl_int * vector.length, Pointer.to(vector));
  }

  /** A vector or a struct of floats, by value. */
  public Kernel arg(float[] vector) {
    return set(null, (long) Sizeof.cl_float * vector.length, Pointer.to(vector));
  }

  /** Local memory for a {@code local} pointer. */
  public Kernel local(long bytes) {
    return set(null, bytes, null);
  }

  public void run(long items, int group) {
    run(new long[] {items}, new long[] {group});
  }

  public void run(long itemsX, long itemsY, int groupX, int groupY) {
    run(new long[] {itemsX, itemsY}, new long[] {groupX, groupY});
  }

  /** Launches over one to three dimensions. An empty range launches nothing. */
  public void run(long[] items, long[] group) {
    if (next != values.length) {
      throw new IllegalStateException(name + " takes " + values.length + " arguments, not " + next);
    }
    long[] range = new long[items.length];
    long groupSize = 1;
    for (int d = 0; d < range.length; d++) {
      if (items[d] == 0) {
        return;
      }
      range[d] = (items[d] + group[d] - 1) / group[d] * group[d];
      groupSize *= group[d];
    }
    if (groupSize > maxGroup) {
      throw refused();
    }
    queue.submit(name, event -> enqueue(range, group, event));
  }

  private int enqueue(long[] range, long[] group, cl_event event) {
    int code =
        Cl.status(
            () ->
                CL.clEnqueueNDRangeKernel(
                    queue.handle(), handle, range.length, null, range, group, 0, null, event));
    if (code == CL.CL_INVALID_WORK_GROUP_SIZE || code == CL.CL_INVALID_WORK_ITEM_SIZE) {
      throw refused();
    }
    return code;
  }

  private DeviceUnusableException refused() {
    return new DeviceUnusableException("The device refuses the work-groups of " + name + ".");
  }

  private boolean skip(Object value) {
    boolean same = next < values.length && value.equals(values[next]);
    if (same) {
      next++;
    }
    return same;
  }

  private Kernel set(Object value, long bytes, Pointer pointer) {
    int index = next++;
    int code = Cl.status(() -> CL.clSetKernelArg(handle, index, bytes, pointer));
    if (code != CL.CL_SUCCESS) {
      Cl.check("set argument " + index + " of " + name, code);
    }
    values[index] = value;
    return this;
  }
}
