package kiln.io;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import kiln.core.Blocks;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.io.disk.RawFile;
import kiln.io.disk.SampleType;
import kiln.io.disk.Staging;
import kiln.io.table.TableFiles;
import kiln.io.table.TableJoin;
import kiln.testing.EnviFiles;
import kiln.testing.Folder;
import kiln.testing.Images;
import org.junit.Rule;
import org.junit.Test;

/** Staged files, raw samples and tables. */
public class WrittenFilesTest {
  @Rule public final Folder folder = new Folder();

  @Test
  public void stagedFilesAppearOnlyOnCommit() {
    Path target = EnviFiles.save(folder.path("a.txt"), "old");
    for (boolean commit : new boolean[] {false, true}) {
      try (Staging staging = Formats.staging()) {
        EnviFiles.save(staging.stage(target), "new");
        staging.scratchBeside(target);
        assertEquals("old", EnviFiles.text(target));
        if (commit) {
          staging.commit();
        }
      }
      assertEquals(commit ? "new" : "old", EnviFiles.text(target));
      assertArrayEquals(new String[] {"a.txt"}, folder.getRoot().list());
    }
  }

  @Test
  public void stagingRefusesInputsTwinsAndMissingFolders() throws IOException {
    Path input = EnviFiles.save(folder.path("in/a.txt"), "input");
    Path link = Folder.link(folder.path("link"), input.getParent());
    try (Staging staging = Formats.staging()) {
      staging.protect(input);
      staging.stage(folder.path("b.txt"));
      assertThrows(UsageException.class, () -> staging.stage(link.resolve("a.txt")));
      assertThrows(UsageException.class, () -> staging.stage(folder.path("in/../b.txt")));
      assertThrows(KilnException.class, () -> staging.stage(folder.path("no/c.txt")));
      assertThrows(KilnException.class, () -> staging.stage(folder.path("in")));
    }
  }

  @Test
  public void onlyTheNamedTargetsLeftoversAreDeleted() {
    for (String name : Arrays.asList("a", ".kiln-1f-a", ".kiln-2-.kiln-3-a", ".kiln-4-b")) {
      EnviFiles.save(folder.path(name), "");
    }
    Staging.deleteLeftovers(folder.path(), Collections.singleton(folder.path("a")));
    assertEquals(
        "[.kiln-4-b, a]", new TreeSet<>(Arrays.asList(folder.getRoot().list())).toString());
  }

  @Test
  public void rawSamplesReadBackAfterClosingAndNotPastTheEnd() {
    Path file = folder.path("a.raw");
    for (PixelType type : PixelType.values()) {
      Planes samples = Images.random(type, Shape.of(301, 997), 4);
      RawFile raw = RawFile.create(file, samples.shape(), type);
      Blocks.copy(samples, raw, Job.unwatched());
      raw.close();
      assertArrayEquals(Images.values(samples), Images.values(raw), 0);
      raw.close();
      try (RawFile late =
          RawFile.open(file, 1, ByteOrder.BIG_ENDIAN, samples.shape(), SampleType.of(type))) {
        assertThrows(KilnException.class, () -> Images.values(late));
      }
    }
  }

  @Test
  public void tablesKeepTextAsTextInAnyLocale() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      String[] names = {"=1+1", "a,\"b\"\nc", "\u00e9"};
      double[] numbers = {-1.5, 1e6, Double.NaN};
      Table table = new Table(3).text("Name", row -> names[row]).numbers("X", row -> numbers[row]);
      assertEquals(
          "Name,X\n'=1+1,-1.5\n\"a,\"\"b\"\"\nc\",1000000\n\u00e9,NaN\n",
          EnviFiles.text(write(table, "a.csv")));
      JsonArray rows =
          JsonParser.parseString(EnviFiles.text(write(table, "a.json"))).getAsJsonArray();
      assertEquals("{\"Name\":\"=1+1\",\"X\":-1.5}", rows.get(0).toString());
      assertTrue(rows.get(2).getAsJsonObject().get("X").isJsonNull());
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  public void aLongTableKeepsItsOrder() throws IOException {
    List<String> lines =
        Files.readAllLines(write(new Table(50_000).numbers("N", row -> row), "a.csv"));
    assertEquals(50_001, lines.size());
    IntStream.range(0, 50_000).forEach(row -> assertEquals("" + row, lines.get(row + 1)));
  }

  @Test
  public void joinedTablesTakeTheUnionOfTheColumns() {
    Table first = new Table(1).text("Name", row -> "a,\r\n\"b\"").numbers("Area", row -> 2);
    Table second = new Table(2).numbers("Volume", row -> row).text("Name", row -> "c");
    List<String> joined = new ArrayList<>();
    for (String extension : Arrays.asList(".csv", ".json")) {
      Map<String, Path> parts = new LinkedHashMap<>();
      parts.put("=x", write(first, "1" + extension));
      parts.put("empty", write(new Table(0).text("Name", row -> ""), "2" + extension));
      parts.put("y", write(second, "3" + extension));
      TableJoin.write("File", parts, folder.path("all" + extension), Job.unwatched());
      joined.add(EnviFiles.text(folder.path("all" + extension)));
    }
    assertEquals(
        "File,Name,Area,Volume\n'=x,\"a,\n\"\"b\"\"\",2,\ny,c,,0\ny,c,,1\n", joined.get(0));
    JsonArray rows = JsonParser.parseString(joined.get(1)).getAsJsonArray();
    assertEquals("{\"File\":\"y\",\"Volume\":1,\"Name\":\"c\"}", rows.get(2).toString());
  }

  @Test
  public void aLaterColumnIsEmptyInOlderPartsAndTheUnitStaysLast() {
    assertEquals("File,Area,Unit\n0,1,\n1,2,nm\n", join("Area\n1\n", "Area,Unit\n2,nm\n"));
    assertEquals(
        "File,Area,Volume,Unit\n0,1,,um\n1,,2,nm\n",
        join("Area,Unit\n1,um\n", "Volume,Unit\n2,nm\n"));
  }

  private String join(String... texts) {
    Map<String, Path> parts = new LinkedHashMap<>();
    for (int i = 0; i < texts.length; i++) {
      parts.put("" + i, EnviFiles.save(folder.path(i + ".csv"), texts[i]));
    }
    TableJoin.write("File", parts, folder.path("all.csv"), Job.unwatched());
    return EnviFiles.text(folder.path("all.csv"));
  }

  private Path write(Table table, String name) {
    TableFiles.write(table, folder.path(name), Job.unwatched());
    return folder.path(name);
  }
}
