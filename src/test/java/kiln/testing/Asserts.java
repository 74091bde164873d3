package kiln.testing;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import kiln.core.KilnException;
import org.junit.function.ThrowingRunnable;

/** Assertions on what Kiln tells its user. */
public final class Asserts {
  private Asserts() {}

  /** Asserts that some work fails with a message that holds the words. */
  public static void refused(String words, ThrowingRunnable work) {
    String message = assertThrows(KilnException.class, work).getMessage();
    assertTrue(message, message.contains(words));
  }

  /** Asserts that a run succeeded with a note that holds the words. */
  public static void says(String words, Session session) {
    assertTrue(session.err(), session.succeeded().err().contains(words));
  }

  /** Asserts that a run succeeded with no note. */
  public static void quiet(Session session) {
    assertEquals("", session.succeeded().err());
  }
}
