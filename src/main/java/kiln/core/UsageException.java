package kiln.core;

/** An option that is unknown, missing, or wrong whatever the data. The shell exits 2 on it. */
public final class UsageException extends KilnException {
  private static final long serialVersionUID = 1L;

  @Internal
  public UsageException(String message) {
    super(message);
  }

  /** Throws one with the message unless the condition holds. */
  @Internal
  public static void require(boolean condition, String message) {
    if (!condition) {
      throw new UsageException(message);
    }
  }
}
