package kiln.device.system;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.device.system.Verdict.Kind;

/** Runs the steps of a {@link Trial} in this process, except those that ended an earlier one. */
@Internal
public class Steps {
  private final Map<String, Verdict> verdicts = new LinkedHashMap<>();

  public Steps(Collection<Verdict> earlier) {
    for (Verdict verdict : earlier) {
      verdicts.put(verdict.step(), verdict);
    }
  }

  /** Returns whether a step passed. It fails by throwing. */
  public final boolean attempt(String name, Runnable work) {
    String step = Verdict.inOneField(name);
    if (isDecided(step) && verdicts.get(step).isFatal()) {
      return false;
    }
    begin(step);
    Verdict verdict;
    try {
      work.run();
      verdict = new Verdict(step, Kind.PASSED, "");
    } catch (CancellationException e) {
      throw e;
    } catch (Untested e) {
      verdict = new Verdict(step, Kind.UNTESTED, e.getMessage());
    } catch (KilnException e) {
      verdict = new Verdict(step, Kind.FAILED, e.getMessage());
    } catch (RuntimeException e) {
      verdict = new Verdict(step, Kind.FAILED, e + ".");
    } catch (LinkageError | OutOfMemoryError e) {
      verdict = new Verdict(step, Kind.UNTESTED, e + ".");
    }
    end(verdict);
    return verdict.kind() == Kind.PASSED;
  }

  /** Whether a step has a verdict, of this process or an earlier one. */
  public final boolean isDecided(String step) {
    return verdicts.containsKey(step);
  }

  public final List<Verdict> verdicts() {
    return new ArrayList<>(verdicts.values());
  }

  void begin(String step) {}

  void end(Verdict verdict) {
    verdicts.put(verdict.step(), verdict);
  }

  /** Ends a step as {@link Kind#UNTESTED}. */
  @Internal
  public static final class Untested extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Untested(String reason) {
      super(reason);
    }
  }
}
