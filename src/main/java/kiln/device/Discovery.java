package kiln.device;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import kiln.device.system.Loader;
import kiln.device.system.Steps;
import kiln.device.system.Trials;
import kiln.device.system.Verdict;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** Asks the drivers for their devices. Each driver is a step, so a broken one hides no other. */
final class Discovery {
  static final String NO_LIBRARY = "The OpenCL library is missing or does not load.";

  /** The step that loads all drivers at once. The system's loader has no way to leave one out. */
  static final String LOADING = "OpenCL";

  /** JOCL's constant is -1, which Mesa refuses. */
  private static final long ALL_TYPES = 0xFFFFFFFFL;

  /** Microsoft's layer over Direct3D. It lists the vendors' cards again, with more memory. */
  private static final String ON_DIRECT3D = "OpenCLOn12";

  private Steps steps;
  private Thread thread;
  private volatile List<Device> listed;

  /**
   * Begins to {@link #list} in this process, unless that has begun. It takes a thread of its own,
   * since a driver that has passed its probe can still hang later.
   */
  void start(List<Verdict> fatal) {
    if (thread == null) {
      steps = new Steps(fatal);
      thread = new Thread(() -> listed = list(steps), "kiln-drivers");
      thread.setDaemon(true);
      thread.start();
    }
  }

  /**
   * Waits for a listing that has begun, and returns whether it has ended. An interrupt does not cut
   * this short, since a driver can crash if the process ends during a call.
   */
  boolean await() {
    boolean interrupted = Thread.interrupted();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(Trials.patienceSeconds());
    while (thread != null && thread.isAlive() && deadline - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return listed != null;
  }

  /** Adds the devices, and the steps that did not pass. Returns false if a driver hangs. */
  boolean finish(List<Device> found, List<Verdict> notPassed) {
    if (!await()) {
      String reason = Trials.noAnswerIn(Trials.patienceSeconds());
      notPassed.add(new Verdict(LOADING, Verdict.Kind.HUNG, reason));
      return false;
    }
    found.addAll(listed);
    for (Verdict verdict : steps.verdicts()) {
      if (verdict.kind() != Verdict.Kind.PASSED) {
        notPassed.add(verdict);
      }
    }
    return true;
  }

  /** The devices in the order in which {@code auto} prefers them, each with a name of its own. */
  static List<Device> list(Steps steps) {
    List<cl_platform_id> platforms = new ArrayList<>();
    List<String> names = new ArrayList<>();
    List<Device> found = new ArrayList<>();
    if (steps.attempt(LOADING, () -> load(platforms, names))) {
      for (int i = 0; i < platforms.size(); i++) {
        cl_platform_id platform = platforms.get(i);
        steps.attempt("The driver " + names.get(i), () -> addDevicesOf(platform, found));
      }
    }
    Map<String, Integer> namesakes = new HashMap<>();
    for (Device device : found) {
      int number = namesakes.getOrDefault(device.name(), 0) + 1;
      namesakes.put(device.name(), number);
      if (number > 1) {
        device.number(number);
      }
    }
    return found;
  }

  private static void load(List<cl_platform_id> platforms, List<String> names) {
    try {
      Loader.load();
    } catch (LinkageError e) {
      throw new Steps.Untested(NO_LIBRARY);
    }
    Signals.prepare();
    int[] count = new int[1];
    Cl.status(() -> CL.clGetPlatformIDs(0, null, count));
    Signals.restore();
    if (count[0] > 0) {
      cl_platform_id[] ids = new cl_platform_id[count[0]];
      Cl.call("list its drivers", () -> CL.clGetPlatformIDs(ids.length, ids, null));
      platforms.addAll(Arrays.asList(ids));
      for (cl_platform_id platform : ids) {
        names.add(Traits.nameOf(platform));
      }
    }
  }

  private static void addDevicesOf(cl_platform_id platform, List<Device> found) {
    int[] count = new int[1];
    int code = Cl.status(() -> CL.clGetDeviceIDs(platform, ALL_TYPES, 0, null, count));
    Signals.restore();
    if (code == CL.CL_DEVICE_NOT_FOUND || code == CL.CL_SUCCESS && count[0] == 0) {
      return;
    }
    Cl.check("list its devices", code);
    cl_device_id[] ids = new cl_device_id[count[0]];
    Cl.call(
        "list its devices", () -> CL.clGetDeviceIDs(platform, ALL_TYPES, ids.length, ids, null));
    for (cl_device_id id : ids) {
      Device device = new Device(platform, id, Limits.NONE);
      int place = 0;
      while (place < found.size() && !isBetter(device.traits(), found.get(place).traits())) {
        place++;
      }
      found.add(place, device);
    }
  }

  private static boolean isBetter(Traits one, Traits other) {
    return rank(one) != rank(other)
        ? rank(one) > rank(other)
        : one.isGpu() && one.memoryBytes() > other.memoryBytes();
  }

  private static int rank(Traits traits) {
    if (!traits.isGpu()) {
      return 0;
    }
    return (traits.platform().equals(ON_DIRECT3D) ? 1 : 3) + (traits.isIntegrated() ? 0 : 1);
  }
}
