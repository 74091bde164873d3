package kiln.app;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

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
    for (String wrong : new String[] {"noSuchFunction();", "selectWindow('absent');"}) {
      Session session = run("print('before');", wrong, "print('after');");
      assertEquals(1, session.status());
      assertTrue(session.err(), session.err().contains(".ijm stopped: "));
      assertFalse(session.out(), session.out().contains("after"));
    }
  }

  private Session run(String... lines) {
    return Session.macro(folder.path(), String.join("\n", lines), "an argument");
  }
}
