package kiln.app;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.util.Collections;
import java.util.List;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** Commands in real macros, with no display. */
public class MacroTest {
  @Rule public final Folder folder = new Folder();

  @Test
  public void resultsCanBeSelectedByTitle() {
    Session session =
        run(
            "newImage('my [1] image.tif', '16-bit black', 4, 4, 2); run('Set...', 'value=7 stack');",
            "newImage('two', '8-bit black', 4, 4, 1); run('Set...', 'value=2');",
            "run('Kiln Divide', 'input=[my [1] image.tif] divisor=two type=float device=cpu');",
            "print('active=' + getTitle());",
            "rename('float'); run('Kiln Divide', 'input=[my [1] image.tif] divisor=two');",
            "selectImage('two'); run('Kiln Reciprocal', 'scale=9');",
            "run('Kiln Flat Field', 'input=two flat=two');",
            "print('zeros=' + call('kiln.app.Kiln.value', 'zero_divisors'));",
            "selectImage('float'); print('float=' + getPixel(0, 0));",
            "selectWindow('my [1] image-divided'); print('default=' + getPixel(0, 0));",
            "selectImage('two-reciprocal'); print('reciprocal=' + getPixel(0, 0));",
            "selectImage('two-corrected'); print('corrected=' + getPixel(0, 0));",
            "run('Kiln Reciprocal'); print('bare=' + getPixel(0, 0));",
            "run('Kiln Reciprocal', 'input=two'); print('again=' + getTitle());",
            "name = 'my [1] image.tif'; scale = 21; run('Kiln Reciprocal', 'input=&name scale=[&scale]');",
            "print('variables=' + getPixel(0, 0));",
            "rename('&name'); run('Kiln Reciprocal', \"input='&name'\"); print('quoted=' + getTitle());",
            "run('Measure'); run('Measure'); run('Measure'); print('rows=' + nResults);",
            "print('argument=' + getArgument()); exit();");
    session.succeeded();
    assertEquals("my [1] image-divided", session.value("active"));
    assertEquals("3.5", session.value("float"));
    assertEquals("4", session.value("default"));
    assertEquals("5", session.value("reciprocal"));
    assertEquals("2", session.value("corrected"));
    assertEquals("0", session.value("zeros"));
    assertEquals("0.5", session.value("bare"));
    assertEquals("two-reciprocal-1", session.value("again"));
    assertEquals("3", session.value("variables"));
    assertEquals("&name-reciprocal", session.value("quoted"));
    assertEquals("3", session.value("rows"));
    assertEquals("an argument", session.value("argument"));
  }

  @Test
  public void aWrongKeyStopsTheMacroWithStatusTwo() {
    Session session =
        run(
            "newImage('a', '8-bit black', 4, 4, 1);",
            "function inner() { for (i = 0; i < 2; i++) { run('Kiln Reciprocal', 'cale=2'); print('after'); } }",
            "inner(); print('after');");
    session.failed(2, "'cale'");
    assertFalse(session.out(), session.out().contains("after"));
  }

  @Test
  public void aMissingFileStopsTheMacroWithStatusOne() {
    Session session = run("run('Kiln Reciprocal', 'input=absent.tif'); print('after');");
    session.failed(1, "absent.tif");
    assertFalse(session.out(), session.out().contains("after"));
  }

  @Test
  public void anErrorOfTheMacroItselfIsAFailure() {
    String[][] cases = {
      {"noSuchFunction();", "Undefined"},
      {"selectWindow('absent');", "absent"},
      {"run('Kiln Lable');", "Unrecognized command"},
      {"folder = getDirectory('Choose');", "no display"}
    };
    for (String[] wrong : cases) {
      Session session = run("print('before');", wrong[0], "print('after');");
      assertEquals(wrong[0], 1, session.status());
      assertTrue(session.err(), session.err().contains("in line 2"));
      assertTrue(session.err(), session.err().matches("(?s).*\\.ijm stopped.*" + wrong[1] + ".*"));
      assertFalse(session.out(), session.out().contains("after"));
    }
  }

  @Test
  public void exitOnErrorEndsAHostThatWouldGoOn() {
    for (int status = 0; status <= 1; status++) {
      List<String> option = Collections.singletonList("-Dkiln.exitOnError=" + (status == 1));
      Session.run(
              new ProcessBuilder(Session.java(option, Script.class, "label", "input=absent.tif")))
          .failed(status, "absent.tif");
    }
  }

  private Session run(String... lines) {
    return Session.macro(folder.path(), String.join("\n", lines), "an argument");
  }
}
