package kiln.app.batch;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import ij.IJ;
import ij.ImageJ;
import ij.ImagePlus;
import ij.WindowManager;
import ij.io.FileSaver;
import ij.macro.Interpreter;
import ij.measure.ResultsTable;
import ij.plugin.frame.RoiManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import kiln.command.keys.MacroText;
import kiln.core.Monitor;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** A batch's macro beside a user's windows. An error's dialog would hang this test. */
public class MacroInWindowTest {
  @Rule public final Folder folder = new Folder();

  @Test
  public void theUsersImagesTablesAndRoisAreLeftAsTheyWere() throws IOException {
    for (int i = 1; i <= 5; i++) {
      new FileSaver(IJ.createImage("", "8-bit white", i, 4, 1)).saveAsTiff(folder.name(i + ".tif"));
    }
    Files.write(
        folder.path("work.ijm"),
        Arrays.asList(
            "if (nImages != 1 || nResults != 0 || roiManager('count') != 0 || isOpen('Notes')) exit('leftovers');",
            "run('Select All'); roiManager('add'); run('Measure'); run('Measure'); Table.create('Notes');",
            "w = getWidth(); if (w == 2) x = unknown; if (w == 3) open('absent.tif'); if (w == 4) exit('four');",
            "setBatchMode(false); run('Duplicate...', 'title=copy'); close('\\\\Others');"));
    Files.write(folder.path("stop.ijm"), Arrays.asList("call('ij.macro.Interpreter.abort');"));
    Session.inWindow(InWindow.class, folder.path()).succeeded();
  }

  /** Runs with a display, in the folder of the images. */
  public static final class InWindow {
    private InWindow() {}

    public static void main(String[] none) {
      try {
        new ImageJ(ImageJ.EMBEDDED);
        check();
        System.exit(0);
      } catch (IOException | RuntimeException | AssertionError e) {
        e.printStackTrace();
        System.exit(1);
      }
    }

    private static void check() throws IOException {
      ResultsTable notes = new ResultsTable();
      notes.setValue("x", 0, 42);
      notes.show("Notes");
      IJ.runMacro(
          "newImage('other', '8-bit black', 9, 9, 1); newImage('mine', '8-bit black', 9, 9, 1);"
              + "makeRectangle(1, 1, 2, 3); Roi.setName('cell'); roiManager('add'); run('Measure');"
              + "selectImage('mine');");
      ImagePlus mine = WindowManager.getImage("mine");
      List<String> failures = new ArrayList<>();
      String keys = "command=macro inputs=*.tif outputs=out macro=";
      Batch.run(MacroText.parse(keys + "work.ijm"), Monitor.NONE, failures::add);
      assertTrue(
          failures.toString(),
          failures.toString().matches(".2.tif.*Undefined.*3.tif.*absent.tif.*4.tif.*four."));
      List<String> rows = Files.readAllLines(Paths.get("out/table.csv"));
      assertEquals(rows.toString(), 5, rows.size());
      assertTrue(rows.get(4), rows.get(4).startsWith("5.tif,20,255"));
      assertEquals(5, IJ.openImage("out/5-macro.tif").getWidth());
      assertThrows(
          CancellationException.class,
          () -> Batch.run(MacroText.parse(keys + "stop.ijm"), Monitor.NONE, failures::add));
      assertEquals("[other, mine]", Arrays.toString(WindowManager.getImageTitles()));
      assertTrue(mine.getWindow().isVisible() && !Interpreter.isBatchMode());
      assertSame(mine, WindowManager.getCurrentImage());
      assertEquals(42, ResultsTable.getResultsTable("Notes").getValue("x", 0), 0);
      assertEquals(1, RoiManager.getInstance().getCount());
      assertEquals("cell", RoiManager.getInstance().getName(0));
      IJ.run(mine, "Measure", "");
      assertEquals("[6.0, 6.0]", Arrays.toString(ResultsTable.getResultsTable().getColumn("Area")));
      assertEquals(2, IJ.getTextPanel().getLineCount());
    }
  }
}
