package kiln.testing;

import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The public test data: at {@code KILN_TEST_DATA}, else at {@code ../shared/data}. */
public final class TestData {
  private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

  private TestData() {}

  /** The data's folder, which may not exist. */
  public static Path root() {
    String chosen = System.getenv("KILN_TEST_DATA");
    return Paths.get(chosen != null ? chosen : "../shared/data").toAbsolutePath().normalize();
  }

  /** A file of the data. Without the data the test is skipped. */
  public static Path path(String relative) {
    need(Files.isDirectory(root()), "the test data at " + root());
    return root().resolve(relative);
  }

  public static JsonObject json(String relative) {
    try (Reader in = Files.newBufferedReader(path(relative))) {
      return JsonParser.parseReader(in).getAsJsonObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A text among the tests' own resources, with line feeds however it was checked out. */
  public static String fixture(String name) {
    try (Scanner in = new Scanner(TestData.class.getResourceAsStream(name), "UTF-8")) {
      return in.useDelimiter("\\A").next().replace("\r", "");
    }
  }

  /** Skips the test, visibly, if something is missing. With {@code CI=true} it fails instead. */
  public static void need(boolean present, String what) {
    if ("true".equals(System.getenv("CI"))) {
      assertTrue("CI=true needs " + what, present);
    }
    if (!present && REPORTED.add(what)) {
      System.err.println("SKIPPING the tests that need " + what);
    }
    assumeTrue("Needs " + what, present);
  }
}
