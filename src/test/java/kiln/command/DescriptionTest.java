package kiln.command;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.lang.reflect.Field;
import java.util.List;
import kiln.app.dialog.Form;
import kiln.command.forms.DeviceCall;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.command.keys.Role;
import kiln.testing.TestData;
import kiln.testing.Workloads;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.scijava.ItemIO;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** What each command must declare, for all that derives from its description to work. */
@RunWith(Parameterized.class)
public final class DescriptionTest {
  @Parameterized.Parameter public String verb;

  @Parameterized.Parameters(name = "{0}")
  public static Object[] verbs() {
    return Catalogue.titles().keySet().toArray();
  }

  @Test
  public void thePluginAgreesWithItsMenuEntry() {
    Plugin plugin = Catalogue.create(verb).getClass().getAnnotation(Plugin.class);
    assertEquals(verb, plugin.name());
    assertEquals(Catalogue.titles().get(verb), plugin.label());
    String entry = plugin.menuPath().replace(">" + plugin.label(), ", \"" + plugin.label() + '"');
    assertTrue(entry, TestData.fixture("/kiln/app/plugins.config").contains("\n" + entry));
    assertTrue("It must be headless and not visible", plugin.headless() && !plugin.visible());
  }

  @Test
  public void sciJavaRemembersNoKey() {
    for (Class<?> type = Catalogue.create(verb).getClass();
        type != null;
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        Parameter key = field.getAnnotation(Parameter.class);
        assertFalse(field.getName(), key != null && key.type() == ItemIO.INPUT && key.persist());
      }
    }
  }

  @Test
  public void theRolesFitTheirKeys() {
    Description command = Description.of(verb);
    for (Key key : command.keys().all()) {
      assertEquals(key.name(), key.name().equals("input"), key.isInput());
      assertTrue(key.name(), !key.isSaved() || key.kind() == Key.Kind.FILE);
      assertTrue(key.name(), !key.has(Role.MAIN) || key.isSaved());
      assertFalse(key.name(), key.has(Role.ON_DEVICE) && (key.isSaved() || key.isInput()));
    }
    List<Key> main = command.keys().with(Role.MAIN);
    long tables = main.stream().filter(key -> key.has(Role.SAVES_TABLE)).count();
    assertTrue(
        "There is at most one main table and one main file",
        tables <= 1 && main.size() - tables <= 1);
    assertTrue(
        "A batch must have something to save",
        !main.isEmpty() || !command.keys().inputImage().isPresent());
  }

  /** A rule that names a key which the command lacks throws. */
  @Test
  public void theDialogStartsWithValuesThatItsKeysTake() {
    Keys keys = Description.of(verb).keys();
    Form.of(verb)
        .options()
        .forEach(
            (name, text) -> {
              keys.set(name, text);
              assertEquals(text, keys.get(name).text());
            });
  }

  @Test
  public void theExamplesCoverEveryForm() {
    Description command = Description.of(verb);
    assertEquals(
        "A command with an input has examples",
        command.keys().with(Role.INPUT).isEmpty(),
        command.examples().isEmpty());
    for (DeviceCall call : command.deviceCalls()) {
      String name = call.form().name();
      assertTrue(
          "No example has only the images and keys of " + name,
          Workloads.deviceForms().stream().anyMatch(workload -> workload.form().equals(name)));
    }
  }
}
