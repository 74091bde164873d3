package kiln.app.batch;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImagePlus;
import ij.io.FileSaver;
import ij.process.ShortProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import kiln.app.Headless;
import kiln.app.Shell;
import kiln.command.keys.MacroText;
import kiln.core.Table;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Kiln Batch on a plate with a file per channel: partners, macros and the plan that it shows. */
public class PlateTest {
  private static final String PARTNER = "{dir}/{name:_dapi=_gfp}.tif";

  @Rule public final Folder folder = new Folder();

  /** Well n has n nuclei of 4 pixels, and a GFP level of 10 n. */
  @Before
  public void makePlate() throws IOException {
    Files.createDirectory(folder.path("plate"));
    for (int n = 1; n <= 3; n++) {
      save("A" + n + "_dapi", n, 0);
      save("A" + n + "_gfp", 0, 10 * n);
    }
  }

  @Test
  public void eachInputIsMeasuredWithItsPartner() throws IOException {
    Session run = label("intensity=" + PARTNER, "output={name:_dapi=}-nuclei.tif").succeeded();
    assertEquals("3", run.value("files"));
    assertTrue(run.err(), run.err().contains("A1_gfp.tif are partners and not inputs, 3 in all"));
    assertEquals("10 20 20 30 30 30", column("out/table.csv", "Mean"));
    assertTrue(folder.file("out/A2-nuclei.tif").exists());
    save("A2_gfp", 0, 25);
    assertTrue(folder.file("plate/A2_gfp.tif").setLastModified(1_000_000));
    assertEquals(
        "1", label("intensity=" + PARTNER, "output={name:_dapi=}-nuclei.tif").value("done"));
    assertEquals("10 25 25 30 30 30", column("out/table.csv", "Mean"));
  }

  @Test
  public void wellsWithDiametersOfTheirOwnArePointedOut() throws IOException {
    Files.createDirectory(folder.path("discs"));
    for (int size : new int[] {6, 16}) {
      ShortProcessor plane = new ShortProcessor(64, 64);
      plane.setValue(1000);
      plane.fillOval(20, 20, size, size);
      new FileSaver(new ImagePlus("", plane))
          .saveAsTiff(folder.name("discs/" + (10 + size) + ".tif"));
    }
    List<String> keys = words("segment", "discs", "device=cpu");
    assertTrue(Batch.outline(Shell.options(keys)).sentences().toString().contains("estimated"));
    String note = batch(keys).succeeded().err();
    String range = column("out/manifest.csv", "diameter").replace(" ", " to ");
    assertTrue(note, note.contains(range) && note.contains("diameter="));

    keys.add("diameter=10");
    assertFalse(Batch.outline(Shell.options(keys)).sentences().toString().contains("estimated"));
    assertEquals("", batch(keys).succeeded().err());
  }

  @Test
  public void aCleanScanCountsNoDeadElements() throws IOException {
    Files.createDirectory(folder.path("scans"));
    for (String name : Arrays.asList("a", "a-white", "b", "b-white")) {
      ImagePlus cube = IJ.createImage("", "16-bit black", 12, 4, 6);
      for (int band = 1; band <= 6; band++) {
        cube.getStack().getProcessor(band).add(name.length() * 100 + band);
      }
      for (int y = 0; y < 4 && name.equals("b-white"); y++) {
        cube.getStack().getProcessor(2).set(5, y, 0);
      }
      new FileSaver(cube).saveAsTiff(folder.name("scans/" + name + ".tif"));
    }
    batch(words("preprocess", "scans", "white={dir}/{name}-white.tif", "window=0", "device=cpu"))
        .succeeded();
    assertEquals("0 1", column("out/manifest.csv", "dead"));
  }

  @Test
  public void theMainColumnsAreAPartOfTheWholeTable() throws IOException {
    label("intensity=" + PARTNER, "columns=main").succeeded();
    assertEquals(
        "File,Image,Channel,Frame,Label,Area,Centroid.X,Centroid.Y,Perimeter,Circularity,Mean,"
            + "StdDev,Min,Max,Sum,Unit",
        Files.readAllLines(folder.path("out/table.csv")).get(0));
    assertEquals("10 20 20 30 30 30", column("out/table.csv", "Mean"));
  }

  @Test
  public void aFileWithoutItsPartnerFailsAlone() throws IOException {
    save("A0_dapi", 1, 0);
    save("B$1_gfp", 0, 5);
    String[] keys = {"intensity=" + PARTNER, "output={name:_dapi=}.tif"};
    Table plan = Batch.outline(Shell.options(labelling(keys))).table();
    assertFalse(folder.file("out").exists());
    assertEquals("A1_dapi.tif | A1_gfp.tif | A1.tif | To run", row(plan, 1));
    assertTrue(row(plan, 0), row(plan, 0).contains("Will fail. There is no partner"));
    Session run = label(keys);
    assertEquals(1, run.status());
    assertTrue(run.err(), run.err().matches("(?s).*A0_dapi.tif: .*partner .*A0_gfp.tif.*"));
    assertTrue(run.err(), run.err().contains("'B$1_gfp' does not hold '_dapi'"));
    assertEquals("failed done done done failed", column("out/manifest.csv", "Status"));
    save("A0_gfp", 0, 7);
    assertTrue(row(Batch.outline(Shell.options(labelling(keys))).table(), 1).endsWith("skipped"));
    assertEquals("1", label(keys).value("done"));
    assertEquals("7 10 20 20 30 30 30", column("out/table.csv", "Mean"));
  }

  @Test
  public void mistakesInAPairAreNamed() {
    label("intensity={dir}/{name:_dapi}.tif").failed(2, "{name:OLD=NEW}");
    label("output={name:=x}.tif").failed(2, "{name:OLD=NEW}");
    assertTrue(label("intensity={name:_dapi=_gfp}.tif").err().contains("Put {dir}/ in front"));
  }

  @Test
  public void aMacroRunsOnEachInputFromTheShell() throws IOException {
    save("A0_dapi", 1, 0);
    write("plate/A0_gfp.tif", "This is no image.");
    for (String well : Arrays.asList("A2a", "A2b", "A2c", "A2d")) {
      save(well + "_dapi", 1, 0);
      save(well + "_gfp", 0, 1);
    }
    write(
        "count.ijm",
        "if (nImages != 1 || nResults != 0 || getValue('color.foreground') == 7) exit('leftovers');",
        "well = replace(getTitle(), '_dapi.tif', ''); nuclei = getImageID(); // exit('no')",
        "open(getArgument());",
        "rename('gfp'); selectImage(nuclei); run('Kiln Label', 'threshold=500 intensity=gfp device=cpu');",
        "for (i = 0; i < nResults; i++) setResult('File', i, '=' + well);",
        "setForegroundColor(0, 0, 7);",
        "if (well == 'A2a') run('Kiln Label', 'nonsense=1');",
        "if (well == 'A2b') x = unknown + 1;",
        "if (well == 'A2c') exit('too dim: ' + well);",
        "if (well == 'A2d') run('No Such Command');",
        "run('Add...', 'value=100');");
    List<String> words = macro("count.ijm", "plate", "argument=" + PARTNER);
    words.add(0, "batch");
    List<String> java =
        Arrays.asList("--add-opens=java.base/java.lang=ALL-UNNAMED", "-XX:TieredStopAtLevel=1");
    Session run =
        Session.run(
            new ProcessBuilder(Session.java(java, Headless.class, words.toArray(new String[0]))));
    assertEquals(run.err(), 1, run.status());
    for (String failure :
        Arrays.asList(
            "A0_dapi.tif: count.ijm stopped in line 3: ",
            "A2a_dapi.tif: count.ijm stopped in line 7: .*'nonsense'",
            "A2b_dapi.tif: count.ijm stopped in line 8: Undefined",
            "A2c_dapi.tif: count.ijm stopped: too dim: A2c",
            "A2d_dapi.tif: count.ijm stopped in line 10: .*No Such Command")) {
      assertTrue(run.err(), run.err().matches("(?s).*" + failure + ".*"));
    }
    assertEquals("3", run.value("done"));
    assertEquals("10 20 20 30 30 30", column("out/table.csv", "Mean"));
    assertEquals("'=A1 '=A2 '=A2 '=A3 '=A3 '=A3", column("out/table.csv", "File-1"));
    ImagePlus last = IJ.openImage(folder.name("out/A3_dapi-macro.tif"));
    assertEquals(103, last.getProcessor().getStats().max, 0);
    assertFalse(folder.file("out/A2a_dapi-macro.tif").exists());
  }

  @Test
  public void aCallingMacroKeepsItsImagesAndResultsOverRerunsAndShards() throws IOException {
    write(
        "own.ijm", "run('Multiply...', 'value=2'); run('Measure'); run('Measure'); run('8-bit');");
    write(
        "new.ijm", "run('Multiply...', 'value=3'); run('Measure'); run('Measure'); close('*');  ");
    FileTime date = Files.getLastModifiedTime(folder.path("own.ijm"));
    Files.setLastModifiedTime(folder.path("new.ijm"), date);
    String keys = MacroText.format(Shell.options(macro("own.ijm", "plate/*_gfp.tif")));
    Session run =
        Session.macro(
                folder.path(),
                String.join(
                    "\n",
                    "keys = " + MacroText.literal(keys) + "; dir = getArgument();",
                    "function batch(name, more) { run('Kiln Batch', keys + more);",
                    "  print(name + '=' + call('kiln.app.Kiln.value', 'done')); }",
                    "newImage('mine', '8-bit ramp', 8, 8, 1); newImage('other', '8-bit black', 4, 4, 1);",
                    "selectImage('mine');",
                    "batch('first', ' shard=1/2'); batch('second', ' shard=2/2'); batch('merged', ' merge');",
                    "File.copy(dir + '/out/table.csv', dir + '/doubled.csv'); batch('again', '');",
                    "File.delete(dir + '/own.ijm'); File.rename(dir + '/new.ijm', dir + '/own.ijm');",
                    "batch('changed', '');",
                    "print('open=' + nImages + ' ' + getTitle() + ' ' + getPixel(4, 0));",
                    "scale = 256; run('Kiln Reciprocal', 'scale=&scale'); print('on=' + getPixel(4, 0));"),
                folder.path().toString())
            .succeeded();
    assertEquals(
        "2 1 0 0 3",
        Arrays.asList("first", "second", "merged", "again", "changed").stream()
            .map(run::value)
            .collect(Collectors.joining(" ")));
    assertEquals("2 mine 128", run.value("open"));
    assertEquals("2", run.value("on"));
    assertEquals("20 20 40 40 60 60", column("doubled.csv", "Mean"));
    assertEquals("30 30 60 60 90 90", column("out/table.csv", "Mean"));
    assertFalse(folder.file("out/A1_gfp-macro.tif").exists());
    assertTrue(folder.file("out/A1_gfp-macro.tif.1.bak").exists());
    assertEquals("  ", column("out/manifest.csv", "Outputs"));
  }

  @Test
  public void aMacrosKeysAreCheckedBeforeAnyWork() throws IOException {
    batch(macro("absent.ijm", "plate")).failed(1, "absent.ijm");
    write("a.ijm", "");
    batch(macro("a.ijm", "plate", "device=cpu")).failed(2, "commands in the macro");
    batch(macro("a.ijm", "plate").subList(0, 3)).failed(2, "'macro' is missing");
    assertFalse(folder.file("out").exists());
  }

  private List<String> macro(String file, String inputs, String... keys) {
    List<String> words = words("macro", inputs, "macro=" + folder.name(file));
    words.addAll(Arrays.asList(keys));
    return words;
  }

  private List<String> labelling(String... keys) {
    List<String> words = words("label", "plate", "threshold=500", "device=cpu");
    words.addAll(Arrays.asList(keys));
    return words;
  }

  private List<String> words(String verb, String inputs, String... keys) {
    List<String> words = new ArrayList<>();
    words.add("command=" + verb);
    words.add("inputs=" + folder.name(inputs));
    words.add("outputs=" + folder.name("out"));
    words.addAll(Arrays.asList(keys));
    return words;
  }

  private Session label(String... keys) {
    return batch(labelling(keys));
  }

  private static Session batch(List<String> keys) {
    List<String> words = new ArrayList<>(keys);
    words.add(0, "batch");
    return Session.shell(words.toArray(new String[0]));
  }

  private void save(String name, int nuclei, int level) {
    ShortProcessor plane = new ShortProcessor(16, 16);
    plane.add(level);
    plane.setValue(1000);
    for (int i = 0; i < nuclei; i++) {
      plane.fillRect(2, 2 + 4 * i, 2, 2);
    }
    new FileSaver(new ImagePlus(name, plane)).saveAsTiff(folder.name("plate/" + name + ".tif"));
  }

  private void write(String name, String... lines) throws IOException {
    Files.write(folder.path(name), Arrays.asList(lines));
  }

  private String column(String file, String name) throws IOException {
    List<String> lines = Files.readAllLines(folder.path(file));
    int index = Arrays.asList(lines.get(0).split(",")).indexOf(name);
    return lines.stream()
        .skip(1)
        .map(line -> line.replaceAll("\"[^\"]*\"", "").split(",", -1)[index])
        .collect(Collectors.joining(" "));
  }

  private static String row(Table table, int row) {
    return table.columns().stream()
        .map(cells -> cells.text(row))
        .collect(Collectors.joining(" | "));
  }
}
