package kiln.device;

import java.util.HashMap;
import java.util.Map;
import java.util.TimerTask;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Monitor;
import kiln.core.PixelType;
import kiln.core.Shape;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;

/** Runs Kiln inside another library's OpenCL context, on that library's buffers, with no copy. */
public final class Interop {
  /**
   * By context and device. Each context is retained, so its address cannot come back as another's.
   */
  private static final Map<String, Loan> SHARED = new HashMap<>();

  private static final long IDLE_MILLIS = 30_000;

  static {
    TimerTask sweep =
        new TimerTask() {
          @Override
          public void run() {
            releaseIdle();
          }
        };
    BufferPool.SWEEPER.schedule(sweep, IDLE_MILLIS, IDLE_MILLIS);
  }

  private Interop() {}

  /**
   * Waits for a queue's work, then opens a scope in its context and on its device. Kiln uses queues
   * of its own there, so finish or close the scope before the other library reads a result. Kiln
   * lets go of the context within a minute of its last scope.
   */
  public static Scope open(cl_command_queue queue) {
    return open(queue, Monitor.NONE);
  }

  private static Scope open(cl_command_queue queue, Monitor monitor) {
    Signals.prepare();
    Cl.call("finish a shared queue", () -> CL.clFinish(queue));
    cl_context context = new cl_context();
    cl_device_id id = new cl_device_id();
    describe(queue, CL.CL_QUEUE_CONTEXT, Pointer.to(context));
    describe(queue, CL.CL_QUEUE_DEVICE, Pointer.to(id));
    synchronized (SHARED) {
      return SHARED
          .computeIfAbsent(context + " " + id, key -> new Loan(Device.sharing(context, id)))
          .device
          .open(monitor, Long.MAX_VALUE);
    }
  }

  /** Lets go of each context in which no scope has been open since the last call. */
  static void releaseIdle() {
    synchronized (SHARED) {
      SHARED.values().removeIf(Loan::endIfIdle);
    }
  }

  /**
   * A buffer of the scope's context as an image, first axis fastest. It stays its owner's to free.
   */
  public static DeviceImage wrap(Scope scope, cl_mem buffer, PixelType type, long... dimensions) {
    checkContext(scope, buffer);
    Shape shape = Shape.of(dimensions);
    long[] bytes = new long[1];
    describe(buffer, CL.CL_MEM_SIZE, Sizeof.size_t, Pointer.to(bytes));
    if (bytes[0] < shape.count() * type.bytes()) {
      throw new KilnException(
          "A buffer of " + bytes[0] + " bytes cannot hold " + shape + " pixels of " + type + ".");
    }
    return new DeviceImage(new Buffer(scope.device(), buffer, bytes[0], bytes[0]), shape, type);
  }

  /** As {@link #open}, for a package that does not name JOCL's types. */
  @Internal
  public static Scope openPeer(Object queue, Monitor monitor) {
    return open(peer(cl_command_queue.class, queue), monitor);
  }

  /** As {@link #wrap}, for a package that does not name JOCL's types. */
  @Internal
  public static DeviceImage wrapPeer(Scope scope, Object buffer, PixelType type, long... sizes) {
    return wrap(scope, peer(cl_mem.class, buffer), type, sizes);
  }

  /** As {@link ImageObject#wrap}, for a package that does not name JOCL's types. */
  @Internal
  public static ImageObject wrapImagePeer(Scope scope, Object image, int bands) {
    return ImageObject.wrap(scope, peer(cl_mem.class, image), bands);
  }

  static void checkContext(Scope scope, cl_mem memory) {
    cl_context context = new cl_context();
    describe(memory, CL.CL_MEM_CONTEXT, Sizeof.cl_context, Pointer.to(context));
    if (!context.equals(scope.device().context())) {
      throw new KilnException("The image belongs to another OpenCL context than the scope.");
    }
  }

  private static <T> T peer(Class<T> type, Object pointer) {
    if (!type.isInstance(pointer)) {
      throw new KilnException("The other library does not use the same JOCL as Kiln.");
    }
    return type.cast(pointer);
  }

  private static void describe(cl_command_queue queue, int key, Pointer into) {
    Cl.call(
        "describe a shared queue",
        () -> CL.clGetCommandQueueInfo(queue, key, Sizeof.POINTER, into, null));
  }

  private static void describe(cl_mem memory, int key, int bytes, Pointer into) {
    Cl.call("describe a shared image", () -> CL.clGetMemObjectInfo(memory, key, bytes, into, null));
  }

  /** Kiln's hold on a context. OpenCL cannot tell when its owner has released it. */
  private static final class Loan {
    private final Device device;
    private long scopesSeen = -1;

    Loan(Device device) {
      this.device = device;
    }

    boolean endIfIdle() {
      long before = scopesSeen;
      scopesSeen = device.scopesEnded();
      boolean idle = scopesSeen >= 0 && scopesSeen == before;
      if (idle) {
        device.release();
      }
      return idle;
    }
  }
}
