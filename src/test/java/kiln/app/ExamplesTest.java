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
    if (name.equals("count-nuclei.ijm")) {
      assertCounted(run, results.toPath());
    } else if (name.equals("correct-drift.ijm")) {
      assertSteadied(run, results.toPath());
    }
  }

  private static void assertCounted(Session run, Path results) throws IOException {
    assertEquals("160", run.value("nuclei"));
    assertEquals("1.5", run.value("spots_per_nucleus"));
    // The rings take in a little of the nuclei's soft edges.
    assertEquals(1100 / 600.0, Double.parseDouble(run.value("nucleus_to_ring")), 0.2);
    assertEquals(161, Files.readAllLines(results.resolve("nuclei.csv")).size());
    assertTrue(Files.exists(results.resolve("nuclei.png")));
  }

  private static void assertSteadied(Session run, Path results) {
    assertEquals("0", run.value("failed"));
    assertTrue(
        Double.parseDouble(run.value("flicker_after")) * 3
            < Double.parseDouble(run.value("flicker_before")));
    assertTrue(Files.exists(results.resolve("drift.png")));
    assertTrue(Files.exists(results.resolve("transforms.json")));
  }
}
