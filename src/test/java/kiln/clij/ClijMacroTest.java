package kiln.clij;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import ij.macro.ExtensionDescriptor;
import ij.macro.Functions;
import ij.macro.MacroExtension;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kiln.testing.Engine;
import kiln.testing.Folder;
import kiln.testing.Session;
import net.haesleinhuepf.clij.CLIJ;
import net.haesleinhuepf.clij.converters.CLIJConverterService;
import net.haesleinhuepf.clij.macro.CLIJHandler;
import net.haesleinhuepf.clij.macro.CLIJMacroPluginService;
import org.junit.Rule;
import org.junit.Test;
import org.scijava.Context;

/** The Ext functions in real macros, through CLIJ2's own handler. */
public class ClijMacroTest {
  @Rule public final Folder folder = new Folder();

  /**
   * What "CLIJ2 Macro Extensions" does in Fiji, for the functions whose classes load without Fiji.
   */
  public static String install() {
    Context context =
        new Context(
            FunctionService.class, CLIJMacroPluginService.class, CLIJConverterService.class);
    CLIJMacroPluginService functions = context.service(CLIJMacroPluginService.class);
    CLIJ.getInstance(Engine.OPENCL.device().name());
    CLIJHandler.automaticOutputVariableNaming = true;
    Functions.registerExtensions(
        new MacroExtension() {
          @Override
          public ExtensionDescriptor[] getExtensionFunctions() {
            return functions.getCLIJMethodNames().stream()
                .filter(name -> name.matches("Kiln_.*|CLIJ2_(push|pull)"))
                .map(functions::getPluginExtensionDescriptor)
                .toArray(ExtensionDescriptor[]::new);
          }

          @Override
          public String handleExtension(String name, Object[] arguments) {
            return CLIJHandler.getInstance().handleExtension(name, arguments);
          }
        });
    return "";
  }

  @Test
  public void everyFunctionGivesWhatItsCommandGives() {
    Session session =
        run(
            "function value(name) { return call('kiln.app.Kiln.value', name); }",
            "function sample(name) { run('Close All'); run('Kiln Sample Images', 'sample=' + name); }",
            "function same(name, buffer, command, options) {",
            "  Ext.CLIJ2_pull(buffer); found = getImageID(); run(command, options);",
            "  imageCalculator('Difference create 32-bit stack', found, getImageID());",
            "  most = getValue('Max'); if (nSlices > 1) Stack.getStatistics(voxels, average, least, most);",
            "  print(name + '=' + most); }",
            "sample('uneven'); Ext.CLIJ2_push('uneven'); Ext.CLIJ2_push('flat'); Ext.CLIJ2_push('dark');",
            "Ext.Kiln_divide('uneven', 'flat', a, 'type=float');",
            "same('divide', a, 'Kiln Divide', 'input=uneven divisor=flat type=float');",
            "Ext.Kiln_reciprocal('flat', b, 'scale=1000000');",
            "same('reciprocal', b, 'Kiln Reciprocal', 'input=flat scale=1000000');",
            "Ext.Kiln_flatField('uneven', 'flat', 'dark', c, '');",
            "same('flatField', c, 'Kiln Flat Field', 'input=uneven flat=flat dark=dark');",
            "sample('cells'); Ext.CLIJ2_push('cells'); keys = 'threshold=' + getValue('Mean') + ' min_size=20';",
            "Ext.Kiln_label('cells', d, keys); print('components=' + value('components'));",
            "Ext.Kiln_measureIntensity(d, 'cells', ''); mean = getResult('Mean', 5);",
            "Ext.Kiln_measure(d, ''); print('rows=' + nResults);",
            "same('label', d, 'Kiln Label', 'input=cells intensity=cells ' + keys);",
            "print('measureIntensity=' + (mean - getResult('Mean', 5)));",
            "print('measure=' + (nResults - parseInt(value('components'))));",
            "Ext.Kiln_label('cells', o, 'threshold=Otsu'); level = value('threshold');",
            "same('otsu', o, 'Kiln Label', 'input=cells threshold=Otsu');",
            "print('level=' + (parseFloat(level) - parseFloat(value('threshold'))));",
            "sample('pair'); Ext.CLIJ2_push('moving'); Ext.CLIJ2_push('fixed');",
            "on = ' device=["
                + Engine.OPENCL.key()
                + "]'; file = '[' + getArgument() + '/t.json]';",
            "Ext.Kiln_sift('moving', e, 'contrast=0.05');",
            "same('sift', e, 'Kiln SIFT Detect', 'input=moving contrast=0.05' + on);",
            "Ext.Kiln_match('moving', 'fixed', f, 'model=rigid');",
            "same('match', f, 'Kiln SIFT Match', 'input=moving target=fixed model=rigid points=false transform=' + file + on);",
            "Ext.Kiln_applyTransforms('moving', g, 'transforms=' + file);",
            "same('applyTransforms', g, 'Kiln Apply Transforms', 'input=moving transforms=' + file + on);",
            "sample('cube'); run('Kiln Spectral Train', 'components=8 device=cpu model=' + file);",
            "selectImage('cube'); Stack.getDimensions(w, h, n, z, t); Stack.setDimensions(1, n * z, 1);",
            "Ext.CLIJ2_push('cube'); Ext.Kiln_classify('cube', i, 'model=' + file);",
            "Ext.Kiln_preprocess('cube', j, 'bands=3-40 window=5 snv');",
            "same('preprocess', j, 'Kiln Spectral Preprocess', 'input=cube bands=3-40 window=5 snv' + on);",
            "Ext.Kiln_pca('cube', k, 'model=' + file); print('loadings=' + (nResults - 8));",
            "same('pca', k, 'Kiln Spectral PCA', 'input=cube model=' + file + on);",
            "same('classify', i, 'Kiln Spectral Classify', 'input=cube model=' + file + on);");
    session.succeeded();
    for (String difference :
        ("divide reciprocal flatField label otsu level measure measureIntensity sift match"
                + " applyTransforms classify preprocess pca loadings")
            .split(" ")) {
      assertEquals(difference, "0", session.value(difference));
    }
    assertTrue(Integer.parseInt(session.value("components")) > 50);
    assertEquals(session.value("components"), session.value("rows"));
  }

  @Test
  public void predictGivesTheValueOfItsModel() {
    String model = Paths.get("src/test/resources/models/pls-2.json").toAbsolutePath().toString();
    Session session =
        run(
            "newImage('a', '8-bit black', 4, 4, 4); run('Set...', 'value=3 stack');",
            "Ext.CLIJ2_push('a'); Ext.Kiln_predict('a', map, 'model=["
                + model.replace('\\', '/')
                + "]');",
            "Ext.CLIJ2_pull(map); print('value=' + getPixel(3, 2));");
    assertEquals("13", session.succeeded().value("value"));
  }

  @Test
  public void aNoteIsPassedOnAndAWrongKeyStopsTheMacro() {
    Session session =
        run(
            "newImage('a', '32-bit ramp', 128, 128, 1); setPixel(1, 1, 1e6); Ext.CLIJ2_push('a');",
            "Ext.Kiln_label('a', cells, 'threshold=Otsu');",
            "Ext.Kiln_label('a', labels, 'output=x.tif'); print('after');");
    assertEquals(2, session.status());
    assertTrue(session.err(), session.err().contains("note: Because of 1 outlying pixel"));
    assertTrue(session.err(), session.err().contains("kiln: There is no key 'output'"));
    assertFalse(session.out(), session.out().contains("after"));
  }

  @Test
  public void withoutAllOfClijNothingIsPrintedAtStart() throws IOException {
    for (String missing : new String[] {"clij", "clij-clearcl", "clij-core-"}) {
      String classPath = classPathWithout(missing);
      Session session =
          Session.run(
                  new ProcessBuilder(Session.java(Arrays.asList("-cp", classPath), Start.class)))
              .succeeded();
      assertEquals(missing, "0", session.value("functions"));
      assertTrue(session.err(), !missing.equals("clij") || session.err().isEmpty());
    }
  }

  /** CLIJ2's jars are copied, because their manifests name the jars beside them. */
  private String classPathWithout(String missing) throws IOException {
    List<String> entries = new ArrayList<>();
    Path copies = folder.newFolder().toPath();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      String name = new File(entry).getName();
      if (!name.startsWith("clij")) {
        entries.add(entry);
      } else if (!name.startsWith(missing) && !name.startsWith("clij2")) {
        entries.add(Files.copy(Paths.get(entry), copies.resolve(name)).toString());
      }
    }
    return String.join(File.pathSeparator, entries);
  }

  private Session run(String... lines) {
    Engine.OPENCL.device();
    String macro = "call('" + getClass().getName() + ".install');\n" + String.join("\n", lines);
    return Session.macro(folder.path(), macro, folder.getRoot().toString());
  }
}
