package kiln.app.batch;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import ij.ImagePlus;
import ij.io.FileSaver;
import ij.macro.Interpreter;
import ij.process.ByteProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Session;
import kiln.testing.TestData;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** What Kiln Batch does with the files that it finds, and what it says about them. */
public class UserFilesTest {
  private static final String MINE = "File,Well\na.tif,B2\n";

  @Rule public final Folder folder = new Folder();
  private Path in;
  private Path out;

  @Before
  public void makeInputs() {
    in = folder.path("in");
    out = folder.path("out");
    square("a.tif", 1, "pixel");
    square("b.tif", 1, "pixel");
  }

  @Test
  public void aUsersFileUnderADefaultNameStopsTheBatchBeforeItStarts() throws IOException {
    String[][] cases = {
      {"b-label.tif"},
      {"b-label.tif", "shard=1/2"},
      {"b-label.tif", "output={sub}/{name}-label.tif"},
      {"table.csv"},
      {"table.csv", "table={name}.csv"},
      {"table.json", "table={name}.json"},
      {"table.csv", "shard=1/2"},
      {"table-1-of-2.csv", "shard=1/2"},
      {"all-1-of-2.csv", "table=all.csv", "shard=1/2"},
      {"manifest.csv"},
      {"manifest.csv", "merge"},
      {"manifest-2-of-2.csv", "shard=2/2"}
    };
    for (String[] words : cases) {
      Path mine = EnviFiles.save(out.resolve(words[0]), MINE);
      words[0] = "redo";
      label(words).failed(2, mine + " was not written by Kiln Batch");
      assertEquals(MINE, EnviFiles.text(mine));
      assertEquals(1, out.toFile().list().length);
      Files.delete(mine);
    }
    Folder.link(out.resolve("table.csv"), folder.path("unmounted/table.csv"));
    label().failed(2, "was not written by Kiln Batch");
  }

  @Test
  public void aFileThatAppearsAfterAFailedOrPartialRunIsSpared() throws IOException {
    EnviFiles.save(in.resolve("b.tif"), "damaged");
    assertEquals(1, label("table=", "output={name}-label.tif").status());
    for (String name : Arrays.asList("b-label.tif", "table.csv")) {
      Path mine = EnviFiles.save(out.resolve(name), MINE);
      label().failed(2, name + " was not written");
      Files.delete(mine);
    }
  }

  @Test
  public void anEditedTableIsRefusedAndAnEditedResultIsKept() throws IOException {
    label().succeeded();
    for (String name : Arrays.asList("table.csv", "manifest.csv")) {
      String text = EnviFiles.text(out.resolve(name));
      EnviFiles.save(out.resolve(name), text.replace("a.tif", "A.tif"));
      label("redo").failed(2, name + " was changed after");
      EnviFiles.save(out.resolve(name), text);
    }
    byte[] painted = Files.readAllBytes(out.resolve("a-label.tif"));
    painted[painted.length - 1]++;
    EnviFiles.save(out.resolve("a-label.tif"), painted);
    assertEquals("2", label().succeeded().value("skipped"));
    assertTrue(label("redo").succeeded().err().contains("kept as a-label.tif.1.bak"));
    assertTrue(Arrays.equals(painted, Files.readAllBytes(out.resolve("a-label.tif.1.bak"))));
    assertFalse(Files.exists(out.resolve("b-label.tif.1.bak")));
  }

  @Test
  public void aNameThatTheUserGaveIsReplacedWithANote() {
    EnviFiles.save(out.resolve("all.csv"), MINE);
    EnviFiles.save(out.resolve("a.tif"), MINE);
    String notes = label("table=all.csv", "output={name}.tif").succeeded().err();
    assertTrue(notes, notes.matches("(?s).*replaces a file a.tif.*replaces a file all.csv.*"));
    assertEquals("", label("table=all.csv", "output={name}.tif", "redo").succeeded().err());
  }

  @Test
  public void aBatchKnowsItsOwnFilesThroughChangesOfKeysAndShards() {
    String[][] runs = {
      {},
      {"table=all.csv"},
      {"shard=1/2"},
      {"shard=2/2"},
      {"merge"},
      {"shard=1/2", "min_size=2"},
      {"table=", "output={name}.hdr"},
      {"redo"}
    };
    for (String[] keys : runs) {
      assertEquals(Arrays.toString(keys), "", label(keys).succeeded().err());
    }
  }

  @Test
  public void theSummariesOfTheFirstReleaseAreKnownByHowTheyBegin() throws IOException {
    for (String table : Arrays.asList("table={name}.csv", "table={name}.json")) {
      out = folder.newFolder().toPath();
      label(table, "shard=1/2").succeeded();
      label(table).succeeded();
      try (Stream<Path> records = Files.list(BatchLedger.folder(out))) {
        for (Path record : records.collect(Collectors.toList())) {
          if (record.getFileName().toString().startsWith(Batch.VERB)) {
            Files.delete(record);
          } else {
            EnviFiles.save(record, EnviFiles.text(record).replaceFirst(",\"stamps\":.*}}", "}"));
          }
        }
      }
      assertEquals("", label(table, "redo").succeeded().err());
      assertEquals("", label(table, "redo", "shard=1/2").succeeded().err());
    }
  }

  @Test
  public void aRecordWithStampsReadsBack() {
    String text = TestData.fixture("/kiln/app/batch/format-1-stamps.record");
    assertEquals(text, BatchRecord.parse(text).get().toJson());
    assertEquals("{a-label.tif=120:9ae0daaf}", BatchRecord.parse(text).get().stamps().toString());
  }

  @Test
  public void resultsThatAreOneFileThroughALinkAreRefused() throws IOException {
    square("x/a.tif", 1, "pixel");
    Folder.link(Files.createDirectory(out).resolve("x"), out);
    run("command=label", "inputs=" + in + "/**/*.tif").failed(2, "would both be");
  }

  @Test
  public void notesReachTheManifestAsTextOnRerunsAndAcrossShards() throws IOException {
    square("=a,b.tif", 0.5, "um");
    String png = "output={name}.png";
    String note = "=a,b.png is saved without its calibration.";
    String[][] runs = {{png, "shard=1/2"}, {png, "shard=1/2"}, {png, "shard=2/2"}};
    Stream.of(runs).forEach(keys -> label(keys).succeeded());
    for (String[] keys : new String[][] {{png, "merge"}, {png}}) {
      String printed = label(keys).succeeded().err();
      assertTrue(printed, printed.startsWith("note: =a,b.tif: " + note));
      List<String> rows = Files.readAllLines(out.resolve("manifest.csv"));
      assertTrue(rows.get(1), rows.get(1).startsWith("\"'=a,b.tif\",done,\"'" + note));
      assertTrue(rows.get(2), rows.get(2).startsWith("a.tif,done,,"));
    }
    label(png, "min_size=2", "merge").failed(1, "unfinished");
    assertTrue(EnviFiles.text(out.resolve("manifest.csv")).contains("run with other keys"));
  }

  @Test
  public void imagesThatAFolderLeavesOutAreNamed() {
    EnviFiles.save(in.resolve("notes.txt"), MINE);
    EnviFiles.write(in, "cube", new int[] {1, 1, 1}, new double[] {0});
    out = in.resolve("results");
    assertEquals("", label().succeeded().err());
    assertEquals("", label().succeeded().err());
    EnviFiles.save(in.resolve("c.czi"), MINE);
    square("day2/a.tif", 1, "pixel");
    String notes = label().succeeded().err();
    assertTrue(notes, notes.contains("c.czi") && notes.contains("day2"));
  }

  @Test
  public void jobsThatCannotRunTogetherAreNoted() {
    Interpreter.batchMode = true;
    ImagePlus open = new ImagePlus("open", new ByteProcessor(12, 12));
    try {
      open.show();
      assertTrue(label("intensity=open", "jobs=2").succeeded().err().contains("'jobs' is ignored"));
    } finally {
      open.close();
      Interpreter.batchMode = false;
    }
  }

  @Test
  public void eachRowOfAJoinedTableSaysItsUnit() throws IOException {
    square("a.tif", 0.5, "um");
    square("b.tif", 500, "nm");
    square("c.tif", 1 / 300.0, "inch");
    label().succeeded();
    List<String> rows = Files.readAllLines(out.resolve("table.csv"));
    assertTrue(rows.get(0), rows.get(0).endsWith(",Unit"));
    int area = Arrays.asList(rows.get(0).split(",")).indexOf("Area");
    String[] units = {"\u00b5m", "nm", "inch"};
    double[] areas = {25, 2.5e7, 1 / 900.0};
    for (int i = 0; i < units.length; i++) {
      String[] fields = rows.get(i + 1).split(",");
      assertEquals(units[i], fields[fields.length - 1]);
      assertEquals(areas[i], Double.parseDouble(fields[area]), 1e-4 * areas[i]);
    }
    assertTrue(Files.readAllLines(out.resolve("manifest.csv")).get(3).contains("pixel_size"));
  }

  private void square(String name, double size, String unit) {
    ByteProcessor plane = new ByteProcessor(12, 12);
    plane.setValue(255);
    plane.setRoi(1, 1, 10, 10);
    plane.fill();
    ImagePlus image = new ImagePlus(name, plane);
    image.getCalibration().pixelWidth = size;
    image.getCalibration().pixelHeight = size;
    image.getCalibration().setUnit(unit);
    new FileSaver(image).saveAsTiff(EnviFiles.save(in.resolve(name), "").toString());
  }

  private Session label(String... keys) {
    return run(
        Stream.concat(Stream.of("command=label", "inputs=" + in), Stream.of(keys))
            .toArray(String[]::new));
  }

  private Session run(String... keys) {
    return Session.shell(
        Stream.concat(Stream.of("batch", "outputs=" + out, "device=cpu"), Stream.of(keys))
            .toArray(String[]::new));
  }
}
