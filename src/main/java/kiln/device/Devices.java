package kiln.device;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.core.KilnException;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** The OpenCL devices of this machine, looked up once, on first use. */
@Internal
public final class Devices {
  private static final String NO_LIBRARY = "The OpenCL library is missing or does not load.";
  private static final String ADVICE =
      " Install your graphics card's driver, with its OpenCL part.";

  /** JOCL's constant is -1, which Mesa refuses. */
  private static final long ALL_TYPES = 0xFFFFFFFFL;

  private final List<Device> found = new ArrayList<>();
  private String problem = "No OpenCL driver lists a GPU.";

  private Devices() {
    if (Loader.isAbsent()) {
      problem = NO_LIBRARY;
      return;
    }
    try {
      Signals.prepare();
      for (cl_platform_id platform : platforms()) {
        addDevicesOf(platform);
        Signals.restore();
      }
    } catch (LinkageError e) {
      problem = NO_LIBRARY;
    }
  }

  public static List<Device> all() {
    return Collections.unmodifiableList(Holder.INSTANCE.found);
  }

  /**
   * The device that {@code auto} takes: a discrete GPU before an integrated one, then by memory.
   */
  public static Optional<Device> bestGpu() {
    return all().stream()
        .filter(device -> device.traits().isGpu())
        .max(
            Comparator.comparing((Device device) -> !device.traits().isIntegrated())
                .thenComparingLong(device -> device.traits().memoryBytes()));
  }

  /** Why there is no GPU, and how to get one. */
  public static String whyNoGpu() {
    return Holder.INSTANCE.problem + ADVICE;
  }

  /** The device whose name holds the text, in any case. A whole name wins, then a GPU. */
  static Device named(String part) {
    String wanted = part.toLowerCase(Locale.ROOT);
    return all().stream()
        .filter(device -> device.name().toLowerCase(Locale.ROOT).contains(wanted))
        .max(
            Comparator.comparing((Device device) -> device.name().equalsIgnoreCase(part))
                .thenComparing(device -> device.traits().isGpu()))
        .orElseThrow(() -> missing(part));
  }

  private static KilnException missing(String part) {
    String names = all().stream().map(d -> ", '" + d.name() + "'").collect(Collectors.joining());
    return new KilnException(
        "No OpenCL device has '"
            + part
            + "' in its name. The choices are auto, cpu"
            + names
            + "."
            + (bestGpu().isPresent() ? "" : " " + whyNoGpu()));
  }

  private static cl_platform_id[] platforms() {
    int[] count = new int[1];
    if (Cl.status(() -> CL.clGetPlatformIDs(0, null, count)) != CL.CL_SUCCESS || count[0] == 0) {
      return new cl_platform_id[0];
    }
    cl_platform_id[] platforms = new cl_platform_id[count[0]];
    int code = Cl.status(() -> CL.clGetPlatformIDs(platforms.length, platforms, null));
    return code == CL.CL_SUCCESS ? platforms : new cl_platform_id[0];
  }

  /** One broken driver must not hide the devices of the others. */
  private void addDevicesOf(cl_platform_id platform) {
    int[] count = new int[1];
    Cl.status(() -> CL.clGetDeviceIDs(platform, ALL_TYPES, 0, null, count));
    if (count[0] == 0) {
      return;
    }
    cl_device_id[] ids = new cl_device_id[count[0]];
    try {
      Cl.call(
          "list a driver's devices",
          () -> CL.clGetDeviceIDs(platform, ALL_TYPES, ids.length, ids, null));
      for (cl_device_id id : ids) {
        found.add(new Device(platform, id, Limits.NONE));
      }
    } catch (KilnException e) {
      problem = e.getMessage();
    }
  }

  private static final class Holder {
    static final Devices INSTANCE = new Devices();
  }
}
