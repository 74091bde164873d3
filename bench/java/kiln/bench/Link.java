package kiln.bench;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;

/**
 * The speed of the link between pinned host memory and a device, each way. It is measured with
 * plain OpenCL calls in a context of its own, so none of Kiln's code takes part.
 */
final class Link {
  private static final int RUNS = 15;

  private final double upMsPerByte;
  private final double downMsPerByte;

  @SuppressWarnings("deprecation") // The replacement of clCreateCommandQueue needs OpenCL 2.0.
  Link(String deviceName, int bytes) {
    cl_device_id[] device = {find(deviceName)};
    cl_context context = CL.clCreateContext(null, 1, device, null, null, null);
    cl_command_queue queue = CL.clCreateCommandQueue(context, device[0], 0, null);
    cl_mem far = CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, bytes, null, null);
    cl_mem pinned = CL.clCreateBuffer(context, CL.CL_MEM_ALLOC_HOST_PTR, bytes, null, null);
    long access = CL.CL_MAP_READ | CL.CL_MAP_WRITE;
    ByteBuffer mapped =
        CL.clEnqueueMapBuffer(queue, pinned, true, access, 0, bytes, 0, null, null, null);
    Pointer near = Pointer.to(mapped);
    IntSupplier up = () -> CL.clEnqueueWriteBuffer(queue, far, true, 0, bytes, near, 0, null, null);
    IntSupplier down =
        () -> CL.clEnqueueReadBuffer(queue, far, true, 0, bytes, near, 0, null, null);
    upMsPerByte = median(queue, up) / bytes;
    downMsPerByte = median(queue, down) / bytes;
    CL.clEnqueueUnmapMemObject(queue, pinned, mapped, 0, null, null);
    CL.clFinish(queue);
    CL.clReleaseMemObject(pinned);
    CL.clReleaseMemObject(far);
    CL.clReleaseCommandQueue(queue);
    CL.clReleaseContext(context);
  }

  /** The time to send some bytes up and then some down. */
  double milliseconds(long up, long down) {
    return up * upMsPerByte + down * downMsPerByte;
  }

  private static double median(cl_command_queue queue, IntSupplier transfer) {
    double[] times = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      if (transfer.getAsInt() != CL.CL_SUCCESS || CL.clFinish(queue) != CL.CL_SUCCESS) {
        throw new IllegalStateException("A transfer from or to pinned memory failed.");
      }
      times[run] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(times);
    return times[RUNS / 2];
  }

  private static cl_device_id find(String name) {
    int[] count = new int[1];
    CL.clGetPlatformIDs(0, null, count);
    cl_platform_id[] platforms = new cl_platform_id[count[0]];
    CL.clGetPlatformIDs(platforms.length, platforms, null);
    for (cl_platform_id platform : platforms) {
      if (CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, 0, null, count) == CL.CL_SUCCESS) {
        cl_device_id[] devices = new cl_device_id[count[0]];
        CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, devices.length, devices, null);
        for (cl_device_id device : devices) {
          byte[] text = new byte[1024];
          CL.clGetDeviceInfo(device, CL.CL_DEVICE_NAME, text.length, Pointer.to(text), null);
          if (new String(text, StandardCharsets.UTF_8).trim().equals(name)) {
            return device;
          }
        }
      }
    }
    throw new IllegalStateException("No OpenCL device is named " + name);
  }
}
