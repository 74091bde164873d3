package kiln.core;

/** A failure whose message names the cause in a sentence that a user can act on. */
public class KilnException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  @Internal
  public KilnException(String message) {
    super(message);
  }

  @Internal
  public KilnException(String message, Throwable cause) {
    super(message, cause);
  }
}
