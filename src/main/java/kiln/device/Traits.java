package kiln.device;

import static org.jocl.CL.CL_DEVICE_DOUBLE_FP_CONFIG;
import static org.jocl.CL.CL_DEVICE_ENDIAN_LITTLE;
import static org.jocl.CL.CL_DEVICE_GLOBAL_MEM_SIZE;
import static org.jocl.CL.CL_DEVICE_LOCAL_MEM_SIZE;
import static org.jocl.CL.CL_DEVICE_MAX_COMPUTE_UNITS;
import static org.jocl.CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE;
import static org.jocl.CL.CL_DEVICE_MAX_WORK_GROUP_SIZE;
import static org.jocl.CL.CL_DEVICE_NAME;
import static org.jocl.CL.CL_DEVICE_SINGLE_FP_CONFIG;
import static org.jocl.CL.CL_DEVICE_TYPE;
import static org.jocl.CL.CL_DEVICE_TYPE_GPU;
import static org.jocl.CL.CL_DEVICE_VENDOR;
import static org.jocl.CL.CL_DEVICE_VERSION;
import static org.jocl.CL.CL_DRIVER_VERSION;
import static org.jocl.CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
import static org.jocl.CL.CL_FP_DENORM;
import static org.jocl.CL.clGetDeviceInfo;

import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import kiln.core.Internal;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** What an OpenCL device is and can do, within the {@link Limits} that it was opened with. */
@Internal
public final class Traits {
  private static final int COMPUTE_CAPABILITY_MAJOR_NV = 0x4000;
  private static final int COMPUTE_CAPABILITY_MINOR_NV = 0x4001;

  /** Windows' renderer on the processor, which OpenCLOn12 may list as a GPU. */
  private static final String SOFTWARE_RENDERER = "Microsoft Basic Render Driver";

  private final String name;
  private final String platform;
  private final String driver;
  private final boolean gpu;
  private final boolean integrated;
  private final boolean fp64;
  private final long floatConfig;
  private final ByteOrder byteOrder;
  private final int computeCapability;
  private final int computeUnits;
  private final int maxGroup;
  private final long localBytes;
  private final long memoryBytes;
  private final long maxBufferBytes;

  @SuppressWarnings("deprecation") // OpenCL 1.2 has no other way to tell an integrated GPU.
  Traits(cl_device_id id, Limits limits) {
    name = text(id, CL_DEVICE_NAME);
    cl_platform_id owner = new cl_platform_id();
    Cl.call(
        "describe a device",
        () -> clGetDeviceInfo(id, CL.CL_DEVICE_PLATFORM, Sizeof.POINTER, Pointer.to(owner), null));
    platform = nameOf(owner);
    String vendor = text(id, CL_DEVICE_VENDOR);
    driver = text(id, CL_DEVICE_VERSION) + ", driver " + text(id, CL_DRIVER_VERSION);
    gpu =
        (wide(id, CL_DEVICE_TYPE, Sizeof.cl_long) & CL_DEVICE_TYPE_GPU) != 0
            && !name.equals(SOFTWARE_RENDERER);
    integrated = narrow(id, CL.CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    fp64 = limits.fp64() && wide(id, CL_DEVICE_DOUBLE_FP_CONFIG, Sizeof.cl_long) != 0;
    floatConfig = wide(id, CL_DEVICE_SINGLE_FP_CONFIG, Sizeof.cl_long);
    byteOrder =
        narrow(id, CL_DEVICE_ENDIAN_LITTLE) != 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    boolean nvidia = gpu && vendor.startsWith("NVIDIA") && driver.contains("CUDA");
    computeCapability = nvidia ? Math.min(capabilityOf(id), limits.maxComputeCapability()) : 0;
    computeUnits = narrow(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    maxGroup =
        (int) Math.min(limits.maxGroup(), wide(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, Sizeof.size_t));
    localBytes = Math.min(limits.localBytes(), wide(id, CL_DEVICE_LOCAL_MEM_SIZE, Sizeof.cl_long));
    memoryBytes =
        Math.min(limits.memoryBytes(), wide(id, CL_DEVICE_GLOBAL_MEM_SIZE, Sizeof.cl_long));
    maxBufferBytes =
        Math.min(limits.maxBufferBytes(), wide(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, Sizeof.cl_long));
  }

  public String name() {
    return name;
  }

  /** The name of the driver's platform, such as {@code NVIDIA CUDA}. */
  public String platform() {
    return platform;
  }

  /** The OpenCL version and the driver's. */
  public String driver() {
    return driver;
  }

  public boolean isGpu() {
    return gpu;
  }

  /** Whether inline PTX and warps of 32 can be used: {@code KILN_NVIDIA} in kernels. */
  public boolean isNvidia() {
    return computeCapability > 0;
  }

  /** NVIDIA's compute capability times ten, such as 86 for 8.6. It is 0 on other devices. */
  public int computeCapability() {
    return computeCapability;
  }

  /** Whether the device shares the host's memory. */
  public boolean isIntegrated() {
    return integrated;
  }

  /** Whether kernels can use {@code double}: {@code KILN_FP64} in kernels. */
  public boolean hasFp64() {
    return fp64;
  }

  /** Whether floats have denormals and, with {@link Program#exactDivision}, IEEE division. */
  public boolean hasIeeeFloats() {
    long needed = CL_FP_DENORM | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    return (floatConfig & needed) == needed;
  }

  public boolean hasFloatDenormals() {
    return (floatConfig & CL_FP_DENORM) != 0;
  }

  public int computeUnits() {
    return computeUnits;
  }

  /** The largest work-group that is a power of two, fits the device and is at most as wanted. */
  public int group(int wanted) {
    return Integer.highestOneBit(Math.min(wanted, maxGroup));
  }

  /** The local memory of a work-group. */
  public long localBytes() {
    return localBytes;
  }

  public long memoryBytes() {
    return memoryBytes;
  }

  public long maxBufferBytes() {
    return maxBufferBytes;
  }

  ByteOrder byteOrder() {
    return byteOrder;
  }

  static String nameOf(cl_platform_id platform) {
    byte[] bytes = new byte[1024];
    Cl.status(
        () ->
            CL.clGetPlatformInfo(
                platform, CL.CL_PLATFORM_NAME, bytes.length, Pointer.to(bytes), null));
    return new String(bytes, StandardCharsets.UTF_8).trim();
  }

  private static int capabilityOf(cl_device_id id) {
    return 10 * narrow(id, COMPUTE_CAPABILITY_MAJOR_NV) + narrow(id, COMPUTE_CAPABILITY_MINOR_NV);
  }

  private static String text(cl_device_id id, int key) {
    long[] size = new long[1];
    Cl.call("describe a device", () -> clGetDeviceInfo(id, key, 0, null, size));
    byte[] bytes = new byte[(int) size[0]];
    Cl.call("describe a device", () -> clGetDeviceInfo(id, key, size[0], Pointer.to(bytes), null));
    return new String(bytes, StandardCharsets.UTF_8).trim();
  }

  /** A 32-bit property, or 0 if the driver does not know it. */
  private static int narrow(cl_device_id id, int key) {
    int[] value = new int[1];
    Cl.status(() -> clGetDeviceInfo(id, key, Sizeof.cl_uint, Pointer.to(value), null));
    return value[0];
  }

  /** A property of up to 64 bits, or 0 if the driver does not know it. */
  private static long wide(cl_device_id id, int key, int bytes) {
    long[] value = new long[1];
    Cl.status(() -> clGetDeviceInfo(id, key, bytes, Pointer.to(value), null));
    return value[0];
  }
}
