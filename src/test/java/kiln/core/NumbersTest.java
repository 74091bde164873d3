package kiln.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.Test;

/** Numbers as text, against exact decimal arithmetic. */
public class NumbersTest {
  @Test
  public void specialValuesAndTheEndsOfEachForm() {
    String[] texts = {
      "0",
      "-7",
      "10",
      "999999999999999",
      "1.0E15",
      "0.001",
      "9.0E-4",
      "-0.5",
      "0.001953125",
      "0.30000000000000004",
      "9999999.999999998",
      "1.00000005E7",
      "NaN",
      "-Infinity",
      "4.9E-324",
      "-1.7976931348623157E308",
      "0.9999999999999999",
      "-0.0010000000000000002"
    };
    for (String text : texts) {
      assertEquals(text, Numbers.format(Double.parseDouble(text)));
    }
    assertEquals("0", Numbers.format(-0.0));
  }

  @Test
  public void aFractionGetsTheFewestDigitsThatReadBackAndOfThoseTheNearest() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      double any = Math.pow(10, 9.9 * random.nextDouble() - 2.95);
      double[] kinds = {
        any, (float) any, Math.ceil(any * 1000) / 1000, Math.scalb(1.0, i % 31 - 8)
      };
      double near = kinds[i % kinds.length];
      double value = i % 7 == 0 ? Math.nextDown(near) : i % 7 == 1 ? Math.nextUp(near) : near;
      BigDecimal written = new BigDecimal(Numbers.format(value)).stripTrailingZeros();
      BigDecimal exact = new BigDecimal(value);
      int digits = written.precision();
      assertEquals(value, Double.parseDouble(Numbers.format(value)), 0);
      assertEquals(0, round(exact, digits).compareTo(written));
      assertTrue(digits == 1 || Double.parseDouble(round(exact, digits - 1).toString()) != value);
    }
  }

  private static BigDecimal round(BigDecimal value, int digits) {
    return value.round(new MathContext(digits, RoundingMode.HALF_EVEN));
  }
}
