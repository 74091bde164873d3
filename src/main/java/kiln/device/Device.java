package kiln.device;

import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import kiln.core.Budget;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Monitor;
import org.jocl.CL;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/**
 * One OpenCL device, with what is worth keeping between operations: its context, built programs,
 * idle queues, idle buffers and pinned memory. It is safe to use from several threads.
 */
@Internal
public final class Device {
  private final cl_platform_id platform;
  private final cl_device_id id;
  private final Limits limits;
  private final Traits traits;
  private final Budget budget;
  private final Turns turns;
  private final Launches launches;
  private final Programs programs = new Programs(this);
  private final BufferPool buffers = new BufferPool(this);
  private final Deque<Queue> idleQueues = new ConcurrentLinkedDeque<>();
  private final Map<Integer, Deque<Pinned>> idlePinned = new ConcurrentHashMap<>();
  private final AtomicLong pinnedBytes = new AtomicLong();
  private final AtomicLong queuesTaken = new AtomicLong();
  private final AtomicLong queuesGiven = new AtomicLong();
  private volatile cl_context context;

  /** What to tell the user when the next scope opens, or null. */
  private final AtomicReference<String> note = new AtomicReference<>();

  private volatile String name;

  Device(cl_platform_id platform, cl_device_id id, Limits limits) {
    this.platform = platform;
    this.id = id;
    this.limits = limits;
    traits = new Traits(id, limits);
    name = traits.name();
    // The rest is left to the display, the driver and other programs.
    budget = new Budget(traits.memoryBytes() / 4 * 3);
    turns = new Turns(budget);
    launches = new Launches(limits.longestLaunchPicos());
  }

  /** A device in a context that another library made. */
  static Device sharing(cl_context context, cl_device_id id) {
    Device device = new Device(null, id, Limits.NONE);
    Cl.call("retain a shared context", () -> CL.clRetainContext(context));
    device.context = context;
    return device;
  }

  /** The driver's name for it, with a number such as {@code #2} if an earlier device has it too. */
  public String name() {
    return name;
  }

  void number(int amongNamesakes) {
    name = traits.name() + " #" + amongNamesakes;
  }

  void noteOnNextUse(String message) {
    note.set(message);
  }

  public Traits traits() {
    return traits;
  }

  /** The same hardware as a separate device, with a context of its own. */
  public Device limitedTo(Limits lesser) {
    Device device = new Device(platform, id, lesser);
    device.name = name;
    return device;
  }

  /** The bytes that open scopes hold. */
  public long bytesInUse() {
    return buffers.bytesInUse();
  }

  /** The bytes of pinned host memory that this device holds, idle or not. */
  public long pinnedBytes() {
    return pinnedBytes.get();
  }

  /** Opens a scope that may hold {@code memory} bytes, within the budget that all scopes share. */
  Scope open(Monitor monitor, long memory) {
    String message = monitor == Monitor.NONE ? null : note.getAndSet(null);
    if (message != null) {
      monitor.notice(message);
    }
    return new Scope(this, new Job(monitor, budget.share(memory)));
  }

  Turns turns() {
    return turns;
  }

  Launches launches() {
    return launches;
  }

  cl_device_id id() {
    return id;
  }

  Limits limits() {
    return limits;
  }

  Programs programs() {
    return programs;
  }

  BufferPool buffers() {
    return buffers;
  }

  cl_context context() {
    if (context == null) {
      start();
    }
    return context;
  }

  Queue takeQueue() {
    Queue queue = idleQueues.poll();
    Queue taken = queue != null ? queue : new Queue(this);
    queuesTaken.incrementAndGet();
    return taken;
  }

  void give(Queue queue) {
    idleQueues.push(queue);
    queuesGiven.incrementAndGet();
  }

  /** A number that grows with every scope. It is -1 while one is open. */
  long scopesEnded() {
    long given = queuesGiven.get();
    return given == queuesTaken.get() ? given : -1;
  }

  /** Gives all back to the driver, the context too. No scope may be open, now or later. */
  void release() {
    for (Deque<Pinned> ofSize : idlePinned.values()) {
      ofSize.forEach(pinned -> pinned.release(idleQueues.getFirst()));
    }
    idleQueues.forEach(Queue::release);
    buffers.release();
    programs.release();
    Cl.status(() -> CL.clReleaseContext(context));
  }

  Pinned takePinned(Queue queue, int size) {
    Pinned pinned = idlePinned(size).poll();
    if (pinned == null) {
      pinned = new Pinned(this, queue, size);
      pinnedBytes.addAndGet(size);
    }
    return pinned;
  }

  void give(Pinned pinned) {
    idlePinned(pinned.size()).push(pinned);
  }

  private Deque<Pinned> idlePinned(int size) {
    return idlePinned.computeIfAbsent(size, key -> new ConcurrentLinkedDeque<>());
  }

  private synchronized void start() {
    if (context != null) {
      return;
    }
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, platform);
    try {
      context =
          Cl.create(
              "start " + name(),
              code -> CL.clCreateContext(properties, 1, new cl_device_id[] {id}, null, null, code));
    } catch (KilnException e) {
      throw new DeviceUnusableException(e.getMessage());
    } finally {
      Signals.restore();
    }
    if (traits().isGpu()) {
      HeadStart.noteStartedGpu();
    }
  }
}
