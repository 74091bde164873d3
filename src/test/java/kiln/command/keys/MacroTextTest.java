package kiln.command.keys;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.macro.Interpreter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import kiln.core.UsageException;
import org.junit.Test;

/** Reading and writing macro options. */
public class MacroTextTest {
  private static final String AWKWARD = "ab =[]'\"\\&,;{}\n\t\u00e9\u2003";

  @Test
  public void readsEveryForm() {
    assertEquals(
        "{min_size=2, input=my [1] cells.tif, slices=null, table=it's ]odd, size=, path=a=b}",
        MacroText.parse(
                " MIN_size=2  input=[my [1] cells.tif] slices table='it''s ]odd' size= path=a=b")
            .toString());
  }

  @Test
  public void refusesWhatIsAmbiguous() {
    for (String text : new String[] {"a=[open", "a=1 a=2", "a=[x]y", "a='open"}) {
      assertTrue(
          assertThrows(UsageException.class, () -> MacroText.parse(text))
              .getMessage()
              .contains("'a'"));
    }
  }

  @Test
  public void anyValueSurvivesARecordedLine() {
    Random random = new Random(1);
    for (int round = 0; round < 1000; round++) {
      Map<String, String> options = new LinkedHashMap<>();
      options.put("first", text(random, 8));
      options.put("second", text(random, 8));
      String literal = MacroText.literal(MacroText.format(options));
      String evaluated = new Interpreter().run("return " + literal + ";", "");
      assertEquals(literal, options, MacroText.parse(evaluated));
    }
    Interpreter.batchMode = false;
  }

  @Test
  public void anyTextGivesOptionsOrAClearError() {
    Random random = new Random(2);
    int refused = 0;
    for (int round = 0; round < 20_000; round++) {
      try {
        Map<String, String> options = MacroText.parse(text(random, 24));
        assertTrue(
            options.keySet().stream().noneMatch(key -> key.contains("=") || key.contains(" ")));
      } catch (UsageException e) {
        refused++;
      }
    }
    assertTrue(refused > 0 && refused < 10_000);
  }

  private static String text(Random random, int most) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(most); i > 0; i--) {
      text.append(AWKWARD.charAt(random.nextInt(AWKWARD.length())));
    }
    return text.toString();
  }
}
