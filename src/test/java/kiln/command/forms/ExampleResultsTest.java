package kiln.command.forms;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

/** The comparison behind the self-test and the tests of the engines. */
public class ExampleResultsTest {
  private static final double NAN = Double.NaN;
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  @Test
  public void valuesMayDifferByAShareOfTheLargestFiniteOne() {
    assertEquals("", difference(0, -100, 2, NAN, INFINITY));
    assertEquals("", difference(0.01, -100, 3, NAN, INFINITY));
    assertEquals("Value 1 of 'x' is 3.5, not 2.0.", difference(0.01, -100, 3.5, NAN, INFINITY));
    assertEquals("Value 1 of 'x' is NaN, not 2.0.", difference(1, -100, NAN, NAN, INFINITY));
    assertEquals("Value 2 of 'x' is 0.0, not NaN.", difference(1, -100, 2, 0, INFINITY));
    assertEquals("Value 3 of 'x' is 9.0, not Infinity.", difference(1, -100, 2, NAN, 9));
    assertEquals("'x' has 1 values, not 4.", difference(1, -100));
  }

  private static String difference(double share, double... found) {
    double[] expected = {-100, 2, NAN, INFINITY};
    return ExampleResults.difference("x", expected, found, share).orElse("");
  }
}
