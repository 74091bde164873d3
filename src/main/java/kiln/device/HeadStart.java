package kiln.device;

import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import kiln.core.Internal;
import kiln.device.system.Installation;
import kiln.device.system.Loader;

/**
 * Starts the GPU on a thread of its own, while a file is read, a dialog is open or the Java engine
 * works. That takes about half a second, which a small job would otherwise spend waiting.
 *
 * <p>An instance stands for one operation that gives the same bytes on both engines. It knows
 * whether the GPU is ready for that operation, and makes it ready with a small rehearsal, which
 * also loads the kernels. See {@link Execution#unlessCold}.
 */
@Internal
public final class HeadStart {
  /** What a process loses by starting a GPU, loading its kernels and closing it at the end. */
  private static final double START_SECONDS = 0.6;

  /** The same for a process that goes on, whose later calls would wait for that start anyway. */
  private static final double LASTING_START_SECONDS = 0.3;

  /** What is left of that once other work has started the GPU: loading the kernels. */
  private static final double LOADING_SECONDS = 0.06;

  /** A program that makes one call and ends within this time never starts the GPU. */
  private static final long GRACE_MILLIS = 1000;

  /** A process does not wait longer than this for a driver that hangs. */
  private static final long EXIT_MILLIS = 10_000;

  private static final AtomicBoolean DEVICE_BEGUN = new AtomicBoolean();
  private static final Set<Thread> BESIDE = ConcurrentHashMap.newKeySet();
  private static volatile boolean lastJob;
  private static volatile boolean gpuStarted;

  private final Consumer<Execution> rehearsal;
  private Starter starter;

  /** The seconds that the Java engine has been given in place of the GPU. */
  private double lent;

  private volatile boolean ready;

  /** Takes a small job, which it will run on the GPU. */
  public HeadStart(Consumer<Execution> rehearsal) {
    this.rehearsal = rehearsal;
  }

  /** Begins to start the GPU that {@code auto} will take, and returns at once. */
  public static void startDevice() {
    if (!DEVICE_BEGUN.getAndSet(true) && isSafe()) {
      new Starter(null, 0).start();
      Thread digest =
          new Thread("kiln-start") {
            @Override
            public void run() {
              CacheEntry.prepare();
            }
          };
      digest.setDaemon(true);
      digest.start();
    }
  }

  /**
   * Starts a thread of short Java work, which is waited for before a driver that could crash it.
   */
  public static void startBeside(Thread work) {
    work.start();
    BESIDE.add(work);
  }

  /** Waits for that work, unless it is safe to call the drivers meanwhile. */
  static void awaitQuiet() {
    if (BESIDE.isEmpty()) {
      return;
    }
    boolean waits = !isSafe() && !Loader.isAbsent();
    for (Thread work : BESIDE) {
      try {
        if (waits && work != Thread.currentThread()) {
          work.join();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("Cancelled.");
      }
      BESIDE.remove(work);
    }
  }

  /** Says that the process ends after its next job, so that nothing is prepared for later ones. */
  public static void expectOneJob() {
    lastJob = true;
  }

  /** Says that a GPU has its context, for whatever work. */
  static void noteStartedGpu() {
    gpuStarted = true;
  }

  /** Whether a job that takes the Java engine so many seconds is done before a cold GPU is. */
  synchronized boolean leavesToJava(double seconds) {
    if (ready) {
      return false;
    }
    if (starter != null) {
      starter.go.countDown();
    } else {
      lent += seconds;
    }
    double wait = lastJob ? START_SECONDS : gpuStarted ? LOADING_SECONDS : LASTING_START_SECONDS;
    // Without a start in the background, many small jobs count as one large one.
    if (Math.max(lent, seconds) > wait) {
      ready = true;
      startDevice();
      return false;
    }
    if (starter == null && !lastJob && isSafe()) {
      starter = new Starter(this, GRACE_MILLIS);
      starter.start();
    }
    return true;
  }

  /** Whether Java code can run while the drivers start. See {@link Signals}. */
  public static boolean isSafe() {
    return !Installation.mayTakeSignals();
  }

  /**
   * The thread. A driver crashes if the process ends while a call into it is under way, so an exit
   * cancels this thread and waits for it to come out.
   */
  private static final class Starter extends Thread {
    private final HeadStart operation;
    private final long delay;
    private final CountDownLatch go = new CountDownLatch(1);
    private volatile boolean exiting;

    Starter(HeadStart operation, long delay) {
      super("kiln-start");
      this.operation = operation;
      this.delay = delay;
      setDaemon(true);
    }

    @Override
    public void run() {
      try {
        go.await(delay, TimeUnit.MILLISECONDS);
        Thread hook =
            new Thread("kiln-exit") {
              @Override
              public void run() {
                stopForExit();
              }
            };
        // This throws if the process is ending already.
        Runtime.getRuntime().addShutdownHook(hook);
        try {
          prepare();
        } finally {
          if (!exiting) {
            Runtime.getRuntime().removeShutdownHook(hook);
          }
        }
      } catch (InterruptedException | RuntimeException | LinkageError | OutOfMemoryError e) {
        // The job that needs the device meets the same failure, and reports it.
        return;
      } finally {
        if (operation != null) {
          operation.ready = true;
        }
      }
    }

    private void prepare() {
      Device gpu = Devices.bestGpu().orElse(null);
      if (gpu != null && !exiting) {
        Execution execution = Execution.on(gpu);
        execution.open().close();
        if (operation != null && !exiting) {
          operation.rehearsal.accept(execution);
        }
      }
    }

    private void stopForExit() {
      exiting = true;
      interrupt();
      try {
        join(EXIT_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
