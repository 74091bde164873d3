package kiln.app;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import ij.ImagePlus;
import ij.process.ByteProcessor;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kiln.command.samples.ExampleImages;
import kiln.imagej.file.Tiffs;
import kiln.testing.Engine;
import kiln.testing.Folder;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** The shell on machines that lack something: a driver, disk space, heap, or an English locale. */
public class LesserMachineTest {
  private static final byte[] OLD = {1, 2, 3};

  @Rule public final Folder folder = new Folder();
  private Path input;
  private Path output;

  @Before
  public void makeFiles() throws IOException {
    input = folder.path("INPUT.TIF");
    output = Files.write(input.resolveSibling("output.tif"), OLD);
    ByteProcessor dots = new ByteProcessor(2048, 1024);
    IntStream.range(0, 7).forEach(i -> dots.set(3 * i, 5, 200));
    ImagePlus image = new ImagePlus("dots", dots);
    image.getCalibration().pixelWidth = 0.25;
    image.getCalibration().setUnit("mm");
    Tiffs.write(image, input);
  }

  @Test
  public void withNoDriverOrNoNativeLibraryTheJavaEngineRuns() throws IOException {
    // Kiln Label would not look for a device for so small an image.
    Tiffs.write(ExampleImages.spots(1), input);
    String[] sift = {"sift", "input=" + input};
    String expected =
        Session.shell("sift", "input=" + input, "device=cpu").succeeded().value("keypoints");
    assertTrue(Integer.parseInt(expected) > 0);
    ProcessBuilder noDriver =
        new ProcessBuilder(Session.java(Collections.emptyList(), Kiln.class, sift));
    noDriver.environment().put("OCL_ICD_VENDORS", folder.newFolder() + "/");
    noDriver.environment().remove("OCL_ICD_FILENAMES");
    List<String> noLibrary = Collections.singletonList("-Dos.arch=unheard-of");
    for (Session session : Arrays.asList(Session.run(noDriver), Session.process(noLibrary, sift))) {
      assertEquals(expected, session.succeeded().value("keypoints"));
      assertEquals("cpu", session.value("device"));
      assertTrue(session.err(), session.err().matches("note: .*Java engine.*driver.*\\R"));
    }
  }

  @Test
  public void aMissingDeviceIsAnError() {
    Session.shell(label("device=no such card")).failed(1, "no such card");
  }

  @Test
  public void aFullDiskLeavesTheOldFile() throws IOException {
    TestData.need(new File("/bin/sh").exists(), "a Unix shell");
    List<String> line =
        new ArrayList<>(Arrays.asList("/bin/sh", "-c", "ulimit -f 512; exec \"$@\"", "sh"));
    line.addAll(
        Session.java(Collections.emptyList(), Kiln.class, label("device=cpu", "output=" + output)));
    Session.run(new ProcessBuilder(line)).failed(1, "Cannot write " + output);
    assertUntouchedAndUsable();
  }

  @Test
  public void runningOutOfHeapLeavesTheOldFile() throws IOException {
    // Unlike a TIFF, a PGM file is read whole.
    byte[] header = "P5 8192 8192 255\n".getBytes(StandardCharsets.US_ASCII);
    Files.write(input, Arrays.copyOf(header, header.length + 8192 * 8192));
    Session.process(Collections.singletonList("-Xmx64m"), label("device=cpu", "output=" + output))
        .failed(1, "memory");
    assertUntouchedAndUsable();
  }

  @Test
  public void numbersAreTheSameInEveryLocale() throws IOException {
    List<List<String>> tables = new ArrayList<>();
    for (String language : new String[] {"en", "de", "tr"}) {
      Path table = input.resolveSibling(language + ".CSV");
      Session session =
          Session.process(
              Collections.singletonList("-Duser.language=" + language),
              label(
                  "DEVICE=CPU",
                  "THRESHOLD=99.5",
                  "OBJECTS=BRIGHT",
                  "table=" + table,
                  "output=" + output));
      assertEquals("99.5", session.succeeded().value("threshold"));
      tables.add(Files.readAllLines(table));
    }
    assertTrue(tables.get(0).get(1), tables.get(0).get(1).contains(",0.25,"));
    assertEquals(Collections.nCopies(3, tables.get(0)), tables);
  }

  @Test
  public void processesShareAProgramCache() throws IOException {
    List<String> cache = Collections.singletonList("-Dkiln.cache=" + folder.newFolder());
    String[] words = label("device=" + Engine.OPENCL.key());
    List<String> counts =
        IntStream.range(0, 2)
            .parallel()
            .mapToObj(i -> Session.process(cache, words).succeeded().value("components"))
            .collect(Collectors.toList());
    assertEquals(Arrays.asList("7", "7"), counts);
    assertEquals("7", Session.process(cache, words).succeeded().value("components"));
  }

  @Test
  public void devicesAreListedAndTested() {
    String name = Engine.OPENCL.device().name();
    Session session = Session.shell("devices").succeeded();
    assertEquals("0", session.value("failed"));
    assertTrue(
        session.out(), session.out().contains(name + ": ") && session.out().contains("auto takes"));
  }

  private String[] label(String... keys) {
    return Stream.concat(Stream.of("label", "input=" + input), Stream.of(keys))
        .toArray(String[]::new);
  }

  private void assertUntouchedAndUsable() throws IOException {
    assertArrayEquals(OLD, Files.readAllBytes(output));
    assertEquals(2, folder.getRoot().list().length);
    Session.shell(label("device=cpu", "output=" + output)).succeeded();
    assertTrue(Files.size(output) > 2048 * 1024);
  }
}
