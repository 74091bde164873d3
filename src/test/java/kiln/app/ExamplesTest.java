package kiln.app;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Runs every macro in {@code macros/} with no display, but those that need CLIJ2. */
@RunWith(Parameterized.class)
public final class ExamplesTest {
  @Rule public final Folder folder = new Folder();
  @Parameterized.Parameter public String name;

  @Parameterized.Parameters(name = "{0}")
  public static List<String> names() {
    return Arrays.stream(new File("macros").list())
        .filter(file -> file.endsWith(".ijm") && !file.startsWith("clij2-"))
        .sorted()
        .collect(Collectors.toList());
  }

  @Test
  public void saysWhatItDoesAndSavesItsResults() throws IOException {
    Path macro = Paths.get("macros", name);
    String text = new String(Files.readAllBytes(macro), StandardCharsets.UTF_8);
    assertTrue("The menu lists a first sentence", Examples.summary(text).endsWith("."));
    File results = folder.file("with a space");
    Session run = Session.macroFile(macro, results.getPath()).succeeded();
    assertEquals("", run.err().replaceAll("(?m)^note: .*\\R", ""));
    assertTrue(results.list().length > 0);
  }
}
