package kiln.command.run;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Table;
import kiln.device.HeadStart;
import kiln.imagej.Tables;
import kiln.io.table.TableFiles;

/**
 * Lets idle cores run the stages of a command on samples, while its first call still reads its keys
 * and images. The real work then finds their classes loaded and their loops compiled, which would
 * otherwise take most of its time, one stage after another.
 *
 * <p>Two threads that initialise ImageJ's classes can deadlock. So a rehearsal touches them only if
 * the results will be shown, which means that ImageJ is running already.
 */
@Internal
public final class Rehearsals {
  /** With fewer cores, the compilers take those that the command leaves idle. */
  private static final int LEAST_CORES = 4;

  private static final Set<Class<?>> REHEARSED = ConcurrentHashMap.newKeySet();

  private final boolean shown;

  private final Executor threads;

  public Rehearsals(Outcome.Unsaved unsaved, Executor threads) {
    shown = unsaved == Outcome.Unsaved.KEEP;
    this.threads = threads;
  }

  /** Whether a command is to be rehearsed now. That is so at most once. */
  public static boolean areDue(Class<?> command) {
    return Job.threads() >= LEAST_CORES && REHEARSED.add(command);
  }

  /** Whether the results will be shown in ImageJ. */
  public boolean areShown() {
    return shown;
  }

  /** Begins one stage. */
  public void start(Runnable stage) {
    threads.execute(stage);
  }

  /** Runs a stage on a thread of its own, which does not keep the process from ending. */
  public static void inBackground(Runnable stage) {
    Thread thread = new Thread(stage, "kiln-rehearsal");
    thread.setDaemon(true);
    // It can fail only for lack of heap, and nothing depends on it.
    thread.setUncaughtExceptionHandler((failed, cause) -> {});
    HeadStart.startBeside(thread);
  }

  /** Treats a table as the real one will be treated, so many times, and drops the result. */
  public void deliver(Table table, int times) {
    Job job = Job.unwatched().alone();
    for (int i = 0; i < times; i++) {
      if (shown) {
        Tables.toResults(table, job);
      } else {
        TableFiles.rehearse(table, job);
      }
    }
  }
}
