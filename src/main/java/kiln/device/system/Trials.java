package kiln.device.system;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CancellationException;
import kiln.core.Internal;
import kiln.device.system.Verdict.Kind;

/**
 * Runs a {@link Trial} in a child process. If a step crashes or hangs, a new child goes on without
 * it. Where no child can be started, the trial runs in this process.
 */
@Internal
public final class Trials {
  private static final long POLL_MILLIS = 100;

  /** A busy machine is slow to start Java, and that says nothing about a driver. */
  private static final long LEAST_START_SECONDS = 60;

  /** HotSpot's report of a crash names the library in the line after this one. */
  private static final String FRAME_FOLLOWS = "# Problematic frame:";

  private final Trial trial;
  private final String argument;
  private final long seconds;
  private final Watcher watcher;
  private final Steps steps;
  private boolean childWorks;

  private Trials(Trial trial, String argument, Steps steps, long seconds, Watcher watcher) {
    this.trial = trial;
    this.argument = argument;
    this.steps = steps;
    this.seconds = seconds;
    this.watcher = watcher;
  }

  /** How long a driver may take to answer. */
  public static long patienceSeconds() {
    return Long.getLong("kiln.driverTimeout", 30);
  }

  /** The sentence for a driver that has had its time. */
  public static String noAnswerIn(long seconds) {
    return "It gave no answer in " + seconds + " s.";
  }

  /**
   * The verdict on each step, after the earlier ones.
   *
   * @param seconds how long one step may take
   */
  public static List<Verdict> run(
      Trial trial, String argument, Collection<Verdict> earlier, long seconds, Watcher watcher) {
    Trials trials = new Trials(trial, argument, new Steps(earlier), seconds, watcher);
    try {
      boolean again = true;
      while (again) {
        again = trials.runChild();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Cancelled.");
    }
    if (!trials.childWorks) {
      trial.run(argument, trials.steps);
    }
    return trials.steps.verdicts();
  }

  /** Returns whether a step ended the child. */
  private boolean runChild() throws InterruptedException {
    try (ChildProcess child = new ChildProcess()) {
      child.ask(trial.getClass(), argument, steps.verdicts());
      return follow(child);
    } catch (IOException | SecurityException cannotStart) {
      return false;
    }
  }

  private boolean follow(ChildProcess child) throws InterruptedException {
    String step = null;
    String previous = "";
    String frame = "";
    long deadline = after(Math.max(seconds, LEAST_START_SECONDS));
    while (true) {
      // A process that a driver has started may hold the output open after the child's end.
      boolean alive = child.isAlive();
      String line = child.nextLine(POLL_MILLIS);
      if (line == null ? !alive : line.equals(ChildProcess.END)) {
        return blame(step, Kind.CRASHED, "It crashed" + frame + ".");
      } else if (System.nanoTime() - deadline > 0 && (line == null || !line.contains(Child.MARK))) {
        return blame(step, Kind.HUNG, noAnswerIn(seconds));
      } else if (line == null) {
        watcher.at(step == null ? "" : step, steps.verdicts());
      } else if (line.contains(Child.DONE)) {
        childWorks = true;
        return false;
      } else if (line.contains(Child.BEGINS)) {
        childWorks = true;
        step = rest(line, Child.BEGINS);
        deadline = after(seconds);
        watcher.at(step, steps.verdicts());
      } else if (line.contains(Child.ENDS)) {
        steps.end(Verdict.parse(rest(line, Child.ENDS)));
      } else {
        if (previous.equals(FRAME_FOLLOWS) && line.contains("[")) {
          frame = " in " + rest(line, "[").split("[+\\]]")[0];
        }
        previous = line;
      }
    }
  }

  /** A driver works on after a call returns, so the latest step takes the blame, ended or not. */
  private boolean blame(String step, Kind kind, String reason) {
    if (step != null) {
      steps.end(new Verdict(step, kind, reason));
    }
    return step != null;
  }

  private static long after(long seconds) {
    return System.nanoTime() + seconds * 1_000_000_000;
  }

  private static String rest(String line, String mark) {
    return line.substring(line.indexOf(mark) + mark.length());
  }

  /** Follows a trial. */
  @Internal
  public interface Watcher {
    /** Called when a step begins, and about ten times a second. It may throw to cancel. */
    void at(String step, List<Verdict> soFar);
  }
}
