package kiln.device;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import kiln.core.Budget;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Monitor;
import kiln.core.UsageException;

/**
 * Where and how an operation runs: its device, its memory cap and its monitor. It is immutable, and
 * any number of threads can share one.
 */
public final class Execution {
  private static final String AUTO = "auto";
  private static final String JAVA = "cpu";
  private static final AtomicBoolean TOLD_NO_GPU = new AtomicBoolean();

  private final boolean automatic;
  private final Device chosen;
  private final long memory;
  private final Monitor monitor;

  private Execution(boolean automatic, Device chosen, long memory, Monitor monitor) {
    this.automatic = automatic;
    this.chosen = chosen;
    this.memory = memory;
    this.monitor = monitor;
  }

  /** The best GPU, or the Java engine if there is none or it cannot do the work. */
  public static Execution auto() {
    return new Execution(true, null, Long.MAX_VALUE, Monitor.NONE);
  }

  /** The multi-threaded Java engine. It never loads OpenCL. */
  public static Execution cpu() {
    return new Execution(false, null, Long.MAX_VALUE, Monitor.NONE);
  }

  /**
   * A device by name: {@code auto}, {@code cpu}, or part of an OpenCL device's name.
   *
   * @throws KilnException if there is no such device
   */
  public static Execution on(String device) {
    String name = device.trim();
    UsageException.require(!name.isEmpty(), "'device' is empty: give auto, cpu or a name.");
    if (AUTO.equalsIgnoreCase(name)) {
      return auto();
    }
    if (JAVA.equalsIgnoreCase(name)) {
      return cpu();
    }
    HeadStart.awaitQuiet();
    return on(Devices.named(name));
  }

  @Internal
  public static Execution on(Device device) {
    return new Execution(false, device, Long.MAX_VALUE, Monitor.NONE);
  }

  /** As {@link #auto} on a machine whose best GPU is the given device. */
  @Internal
  public static Execution preferring(Device device) {
    return new Execution(true, device, Long.MAX_VALUE, Monitor.NONE);
  }

  /** Caps the device memory, or the Java engine's working memory. Larger images go in pieces. */
  public Execution withMemory(long bytes) {
    UsageException.require(bytes > 0, "'memory' must be above 0.");
    return new Execution(automatic, chosen, bytes, monitor);
  }

  /** Reports progress and notices to a monitor, which can also cancel. */
  public Execution withMonitor(Monitor observer) {
    return new Execution(automatic, chosen, memory, Objects.requireNonNull(observer));
  }

  /**
   * Opens a scope on the OpenCL device, to keep images there between operations.
   *
   * @throws KilnException if this execution has no OpenCL device
   */
  public Scope open() {
    Device device = device();
    if (device == null) {
      throw new KilnException(
          "Device images need an OpenCL device. "
              + (automatic ? Devices.whyNoGpu() : "'cpu' is the Java engine."));
    }
    monitor.started(device.name());
    return device.open(monitor, memory);
  }

  /** The OpenCL device that will be tried, or null for the Java engine. */
  @Internal
  public Device device() {
    if (!automatic || chosen != null) {
      return chosen;
    }
    HeadStart.awaitQuiet();
    return Devices.bestGpu().orElse(null);
  }

  /**
   * This execution for work that only some devices can do exactly, such as those with doubles. On
   * any other, chosen by name or not, the Java engine does it.
   */
  @Internal
  public Execution requiring(Predicate<Traits> able) {
    Device device = device();
    return device == null || able.test(device.traits()) ? this : onJava();
  }

  /**
   * This execution for work that the Java engine may finish first, with the same result. If it
   * does, {@code auto} takes that engine and never starts OpenCL. A named device still does it.
   */
  @Internal
  public Execution unlessJavaIsQuicker(boolean quicker) {
    return automatic && quicker ? onJava() : this;
  }

  /**
   * This execution for an operation whose engines give the same bytes. Until the GPU is ready for
   * it, {@code auto} gives the Java engine each job that it finishes before the GPU could start.
   *
   * @param coreSeconds about how long the job takes the Java engine on one core
   */
  @Internal
  public Execution unlessCold(HeadStart operation, double coreSeconds) {
    boolean open = automatic && chosen == null;
    return open && operation.leavesToJava(coreSeconds / Job.threads()) ? onJava() : this;
  }

  /** The Java engine with this cap and monitor, for work that the device cannot or need not do. */
  @Internal
  public Execution onJava() {
    return new Execution(false, null, memory, monitor);
  }

  /**
   * Runs an operation on one of its two engines. If {@code auto}'s device turns out unusable, the
   * Java engine starts over. So does the device, if other operations left too little of its memory.
   * So {@code openCl} must leave nothing behind that it cannot overwrite.
   */
  @Internal
  public <R> R run(Function<Scope, R> openCl, Function<Job, R> java) {
    if (device() != null) {
      try {
        return device().turns().run(monitor, () -> inScope(openCl));
      } catch (DeviceUnusableException e) {
        if (!automatic) {
          throw e;
        }
        monitor.notice(e.getMessage() + " The Java engine runs instead.");
      }
    } else if (automatic && monitor != Monitor.NONE && !TOLD_NO_GPU.getAndSet(true)) {
      monitor.notice("Kiln runs on its Java engine. " + Devices.whyNoGpu());
    }
    monitor.started(JAVA);
    return java.apply(new Job(monitor, new Budget(Math.min(memory, Budget.spareHeap()))));
  }

  private <R> R inScope(Function<Scope, R> work) {
    try (Scope scope = open()) {
      R result = work.apply(scope);
      scope.finish();
      return result;
    }
  }

  @Override
  public String toString() {
    return automatic ? AUTO : chosen == null ? JAVA : chosen.name();
  }
}
