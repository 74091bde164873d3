package kiln.command;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.io.FileSaver;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kiln.core.UsageException;
import kiln.imagej.file.ImageFiles;
import kiln.io.Formats;
import kiln.io.disk.Staging;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** Outputs whose names would harm an input, a neighbouring cube or each other. */
public class OutputNamesTest {
  private static final int[] SIZE = {2, 1, 1};

  @Rule public final Folder folder = new Folder();

  @Test
  public void noOutputChangesHowAnInputOrANeighbourReads() throws IOException {
    List<String> accepted = new ArrayList<>();
    String[] pairs = {
      "scan.HDR scan.raw", "scan.Hdr scan", "scan.HDR scan.img", "scan.hdr scan.bil",
      "scan.hdr scan.img", "scan.img.hdr scan.img", "scan.bil.HDR scan.bil", "scan.hdr scan.xyz"
    };
    String[] outputs = {
      "scan.hdr",
      "scan.HDR",
      "scan.img.hdr",
      "scan.bil.hdr",
      "scan.xyz.hdr",
      "scan2.hdr",
      "scan.tif"
    };
    Path elsewhere = EnviFiles.write(folder.path(), "other", SIZE, new double[] {1, 1});
    for (String pair : pairs) {
      for (String output : outputs) {
        for (boolean isInput : new boolean[] {true, false}) {
          Path place = folder.newFolder().toPath();
          Path header = place.resolve(pair.split(" ")[0]);
          Path binary = place.resolve(pair.split(" ")[1]);
          if (!isInput && header.endsWith(output)) {
            continue;
          }
          cube(header, binary);
          Session run = reciprocal(isInput ? header : elsewhere, place.resolve(output));
          String what = pair + " " + output;
          assertEquals(what, 4, firstValue(header), 0);
          assertEquals(what, 4, firstValue(binary), 0);
          if (run.status() == 0) {
            assertEquals(what, isInput ? 0.25 : 1, firstValue(place.resolve(output)), 0);
            accepted.add(what);
          } else {
            assertEquals(what + run.err(), 2, run.status());
            assertEquals(what, 2, place.toFile().list().length);
          }
        }
      }
      assertTrue(
          pair, accepted.containsAll(Arrays.asList(pair + " scan2.hdr", pair + " scan.tif")));
    }
    assertTrue(accepted.contains("scan.bil.HDR scan.bil scan.hdr"));
  }

  @Test
  public void theRefusalNamesTheCubeAlsoThroughALink() throws IOException {
    Path header = folder.path("in/scan.HDR");
    cube(header, folder.path("in/scan.raw"));
    Path link = Folder.link(folder.path("link"), header.getParent());
    Session.shell("convert", "input=" + header, "output=" + link.resolve("scan.hdr"))
        .failed(2, "would change how scan.HDR reads");
    try (Staging staging = Formats.staging()) {
      assertThrows(UsageException.class, () -> staging.stage(link.resolve("scan.dat")));
    }
  }

  @Test
  public void aHeaderBesideATiffLeavesItATiff() throws IOException {
    new FileSaver(IJ.createImage("", "8-bit ramp", 4, 4, 1)).saveAsTiff(folder.name("scan.tif"));
    reciprocal(folder.path("scan.tif"), folder.path("scan.hdr")).succeeded();
    Path slide = Files.move(folder.path("scan.tif"), folder.path("slide.svs"));
    reciprocal(slide, folder.path("slide.hdr")).succeeded();
    assertEquals("TIFF", Session.shell("info", "input=" + slide).succeeded().value("format"));
  }

  @Test
  public void twoOutputsThatAreOneFileAreRefused() throws IOException {
    Path input = EnviFiles.write(folder.path(), "cube", SIZE, new double[] {1, 0});
    Folder.link(folder.path("here"), folder.path());
    Folder.link(folder.path("dangling.csv"), Paths.get("here/a.csv"));
    Files.createLink(folder.path("hard.csv"), EnviFiles.save(folder.path("b.csv"), "old"));
    for (String names : Arrays.asList("a.csv here/a.csv", "dangling.csv a.csv", "b.csv hard.csv")) {
      Session.shell(
              "label",
              "input=" + input,
              "table=" + folder.path(names.split(" ")[0]),
              "summary=" + folder.path(names.split(" ")[1]))
          .failed(2, "Two results would be saved in one file");
    }
  }

  @Test
  public void anInputThatIsNamedAfterItsOutputIsSparedToo() {
    Path file = EnviFiles.save(folder.path("a.json"), "input");
    try (Staging staging = Formats.staging()) {
      staging.stage(file);
      assertThrows(UsageException.class, () -> staging.protect(file));
    }
  }

  private static void cube(Path header, Path binary) {
    EnviFiles.save(header, EnviFiles.header(SIZE, 4, "bsq"));
    double[] values = {4, 4};
    EnviFiles.save(binary, EnviFiles.encode(values, SIZE, 4, "bsq", ByteOrder.LITTLE_ENDIAN));
  }

  private static Session reciprocal(Path input, Path output) {
    return Session.shell("reciprocal", "input=" + input, "output=" + output, "device=cpu");
  }

  private static double firstValue(Path file) {
    return ImageFiles.open(file).getProcessor().getf(0);
  }
}
