package kiln.app.batch;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeFalse;
import static org.junit.Assume.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.io.disk.Windows;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Which of a folder's files are a batch's inputs, or the planes of a stack. */
public class BatchInputsTest {
  @Rule public final Folder folder = new Folder();
  private Path source;

  @Before
  public void makeInput() {
    source =
        EnviFiles.write(folder.path(), "source", new int[] {2, 2, 1}, new double[] {0, 9, 0, 0});
    save("a.tif");
  }

  @Test
  public void recycleBinsAreNotSearched() {
    save("$RECYCLE.BIN/S-1-5-21/$R0A1B2C.tif", "System Volume Information/b.tif", "#recycle/c.tif");
    assertEquals("", batch("in/**/*.tif").succeeded().err());
    assertEquals("a.tif", taken());
    assertEquals("", batch("in").succeeded().err());
  }

  @Test
  public void whatWindowsHidesIsTakenOnlyByName() throws IOException {
    assumeTrue(Windows.isHere());
    save("hidden.tif", "system.tif", "secret/b.tif", "with icon/c.tif");
    Files.setAttribute(folder.path("in/hidden.tif"), "dos:hidden", true);
    Files.setAttribute(folder.path("in/system.tif"), "dos:system", true);
    Files.setAttribute(folder.path("in/secret"), "dos:hidden", true);
    Files.setAttribute(folder.path("in/with icon"), "dos:system", true);
    batch("in\\**\\*.TIF").succeeded();
    assertEquals("a.tif with icon/c.tif", taken());
    assertEquals("1", info("in").value("slices"));
    batch("in/hidden.tif").succeeded();
    assertEquals("hidden.tif", taken());
  }

  /** A path that is too long cannot be read even by the superuser. */
  @Test
  public void anUnreadableFolderIsLeftOutWithANote() throws IOException {
    assumeFalse(Windows.isHere());
    String name = String.join("", Collections.nCopies(100, "x"));
    String levels = String.join("/", Collections.nCopies(8, name));
    Path top = Files.createDirectories(folder.path("deep").resolve(levels));
    for (int i = 0; i < 5; i++) {
      Path outer = Files.createDirectories(folder.path("outer").resolve(levels));
      Files.move(folder.path("deep"), outer.resolve("deep"));
      Files.move(folder.path("outer"), folder.path("deep"));
    }
    save("z/b.tif");
    Files.move(folder.path("deep"), folder.path("in/deep"));
    try {
      for (Session run : new Session[] {batch("in/**/*.tif").succeeded(), info("in/**/*.tif")}) {
        assertTrue(run.err(), run.err().matches("note: .*Cannot read .*deep.* left out.\\R"));
      }
      assertEquals("a.tif z/b.tif", taken());
      batch("in/**/*.png").failed(1, "Cannot read");
    } finally {
      Files.move(folder.path("in/deep"), folder.path("deep"));
      for (int i = 0; i < 5; i++) {
        Files.move(folder.path("deep"), folder.path("part" + i));
        Files.move(folder.path("part" + i).resolve(levels).resolve("deep"), folder.path("deep"));
      }
      assertTrue(Files.isDirectory(top));
    }
  }

  @Test
  public void arraysThatAccompanyImagesAreNoInputs() {
    save("a.npy", "A_seg.npy", "ab.npy");
    EnviFiles.save(folder.path("in/settings.mat"), "no image");
    String note = batch("in").succeeded().err();
    assertEquals("a.tif ab.npy", taken());
    assertTrue(note, note.contains("are left out, 3 in all"));
    assertTrue(info("in").err().contains("Only the .tif files"));
    batch("in/*_seg.npy").succeeded();
    assertEquals("A_seg.npy", taken());
  }

  @Test
  public void arraysAloneAreAllInputsEvenBesideTheirResults() throws IOException {
    Files.delete(folder.path("in/a.tif"));
    save("b.npy", "b_2.npy");
    EnviFiles.save(folder.path("in/damaged.npy"), "no image");
    for (String count : new String[] {"done", "skipped"}) {
      Session run = batch("in", "output=" + folder.path("in") + "/{name}.tif");
      assertEquals("2", run.value(count));
      assertEquals("1", run.value("failed"));
    }
  }

  @Test
  public void anotherKeyMayBeAGlobForEachInput() {
    save("a/z1.tif");
    assertEquals("1", batch("in", "intensity={dir}/{name}/z*.tif").succeeded().value("done"));
  }

  @Test
  public void onWindowsAPathIsTheSameInAnyLetterCase() throws IOException {
    assumeTrue(Windows.isHere());
    String typed = folder.path() + "\\";
    String[] spellings = {
      typed.toLowerCase(Locale.ROOT), typed.toUpperCase(Locale.ROOT), typed.replace('\\', '/')
    };
    for (String root : spellings) {
      Session run =
          Session.shell(
              "batch",
              "command=divide",
              "device=cpu",
              "inputs=" + root + "in",
              "divisor=" + root + "source.hdr",
              "outputs=" + root + "out");
      assertEquals("1", run.succeeded().value(root.equals(spellings[0]) ? "done" : "skipped"));
    }
    batch("in", "output={dir}/A.TIF").failed(2, "is an input");
  }

  private void save(String... names) {
    for (String name : names) {
      Path file = EnviFiles.save(folder.path("in/" + name), "");
      Session.shell("convert", "input=" + source, "output=" + file).succeeded();
    }
  }

  private Session info(String input) {
    return Session.shell("info", "input=" + folder.path() + "/" + input).succeeded();
  }

  private Session batch(String inputs, String... keys) {
    Stream<String> words =
        Stream.of(
            "batch",
            "command=label",
            "device=cpu",
            "inputs=" + folder.path() + "/" + inputs,
            "outputs=" + folder.path("out"));
    return Session.shell(Stream.concat(words, Stream.of(keys)).toArray(String[]::new));
  }

  /** The inputs in the manifest. */
  private String taken() {
    return Stream.of(EnviFiles.text(folder.path("out/manifest.csv")).split("\n"))
        .skip(1)
        .map(row -> row.split(",")[0])
        .collect(Collectors.joining(" "));
  }
}
