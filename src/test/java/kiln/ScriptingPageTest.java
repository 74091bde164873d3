package kiln;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Rule;
import org.junit.Test;

/** Runs the first examples of {@code docs/scripting.md} and {@code docs/java.md} as they stand. */
public class ScriptingPageTest {
  @Rule public final Folder folder = new Folder();

  @Test
  public void theMacroCountsNuclei() {
    String out = Session.macro(folder.path(), example("scripting.md", "ijm"), "").succeeded().out();
    assertTrue(
        out,
        out.matches("\\d+ nuclei in cells-labels\\RThe first covers [\\d.]+ square microns.\\R"));
  }

  @Test
  public void theProgramMeasuresTwoObjects() {
    // A runtime that was cut down has not even the interface.
    boolean whole = ClassLoader.getSystemResource("javax/tools/ToolProvider.class") != null;
    TestData.need(whole && ToolProvider.getSystemJavaCompiler() != null, "a Java compiler");
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    String source =
        EnviFiles.save(folder.path("Count.java"), example("java.md", "java")).toString();
    String classPath = System.getProperty("java.class.path") + File.pathSeparator + folder.path();
    assertEquals(0, compiler.run(null, null, null, "-proc:none", "-cp", classPath, source));
    Session run =
        Session.run(new ProcessBuilder(Session.java(Arrays.asList("-cp", classPath), "Count")));
    assertEquals(
        Arrays.asList("1: 2 pixels, mean 8.0", "2: 1 pixels, mean 5.0"),
        Arrays.asList(run.succeeded().out().split("\\R")));
  }

  private static String example(String name, String language) {
    Path page = Paths.get("docs", name);
    assumeTrue("This copy has no docs", Files.exists(page));
    Matcher block =
        Pattern.compile("(?s)```" + language + "\\R(.*?)```").matcher(EnviFiles.text(page));
    assertTrue("The page has no " + language, block.find());
    return block.group(1);
  }
}
