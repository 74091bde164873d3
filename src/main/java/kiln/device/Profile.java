package kiln.device;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import kiln.core.Internal;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_event;

/** The device's own time for each kernel, gathered when {@code -Dkiln.profile=true} is set. */
@Internal
public final class Profile {
  public static final boolean ENABLED = Boolean.getBoolean("kiln.profile");

  private static final Map<String, List<cl_event>> EVENTS = new LinkedHashMap<>();

  private Profile() {}

  static synchronized void add(String name, cl_event event) {
    EVENTS.computeIfAbsent(name, key -> new ArrayList<>()).add(event);
  }

  /**
   * A line per kernel launched since the last call: its count and time per repeat, and its longest
   * launch.
   */
  public static synchronized String drain(int repeats) {
    StringBuilder report = new StringBuilder();
    EVENTS.forEach(
        (name, events) -> {
          LongSummaryStatistics times = times(events);
          report.append(
              String.format(
                  Locale.ROOT,
                  "    %-28s %7.1f launches %10.1f us, longest %9.1f us%n",
                  name,
                  times.getCount() / (double) repeats,
                  times.getSum() / 1e3 / repeats,
                  times.getMax() / 1e3));
        });
    EVENTS.clear();
    return report.toString();
  }

  /** Each kernel's longest launch since the last call, in milliseconds. */
  public static synchronized Map<String, Double> drainLongest() {
    Map<String, Double> longest = new LinkedHashMap<>();
    EVENTS.forEach((name, events) -> longest.put(name, times(events).getMax() / 1e6));
    EVENTS.clear();
    return longest;
  }

  private static LongSummaryStatistics times(List<cl_event> events) {
    return events.stream().mapToLong(Profile::nanos).summaryStatistics();
  }

  private static long nanos(cl_event event) {
    Cl.call("wait for a kernel", () -> CL.clWaitForEvents(1, new cl_event[] {event}));
    long nanos =
        clock(event, CL.CL_PROFILING_COMMAND_END) - clock(event, CL.CL_PROFILING_COMMAND_START);
    Cl.call("release an event", () -> CL.clReleaseEvent(event));
    return nanos;
  }

  private static long clock(cl_event event, int key) {
    long[] time = new long[1];
    Cl.call(
        "time a kernel",
        () -> CL.clGetEventProfilingInfo(event, key, Sizeof.cl_ulong, Pointer.to(time), null));
    return time[0];
  }
}
