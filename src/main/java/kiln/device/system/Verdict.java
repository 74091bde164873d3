package kiln.device.system;

import kiln.core.Internal;

/** How one step of a {@link Trial} ended. */
@Internal
public final class Verdict {
  /** The ways to end, from the best to the worst. */
  public enum Kind {
    PASSED,
    /** It could not be tried, for a reason that says nothing about the driver. */
    UNTESTED,
    /** It gave an error or a wrong result. */
    FAILED,
    CRASHED,
    HUNG
  }

  private final String step;
  private final Kind kind;
  private final String reason;

  public Verdict(String step, Kind kind, String reason) {
    this.step = inOneField(step);
    this.kind = kind;
    this.reason = inOneField(reason);
  }

  public String step() {
    return step;
  }

  public Kind kind() {
    return kind;
  }

  /** A sentence, which is empty if the step passed. */
  public String reason() {
    return reason;
  }

  public boolean isFailure() {
    return kind == Kind.FAILED || isFatal();
  }

  /** Whether the step cost its process. */
  public boolean isFatal() {
    return kind == Kind.CRASHED || kind == Kind.HUNG;
  }

  String line() {
    return step + "\t" + kind + "\t" + reason;
  }

  /**
   * Reads a {@link #line}.
   *
   * @throws IllegalArgumentException if it is not one
   */
  static Verdict parse(String line) {
    String[] fields = line.split("\t", -1);
    if (fields.length != 3) {
      throw new IllegalArgumentException("Not a verdict: " + line);
    }
    return new Verdict(fields[0], Kind.valueOf(fields[1]), fields[2]);
  }

  static String inOneField(String text) {
    return text.replace('\t', ' ').replace('\n', ' ').replace('\r', ' ');
  }
}
