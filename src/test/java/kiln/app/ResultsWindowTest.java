package kiln.app;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;

import ij.IJ;
import ij.ImageJ;
import ij.Macro;
import ij.WindowManager;
import ij.io.FileSaver;
import ij.measure.ResultsTable;
import java.util.Arrays;
import kiln.command.run.Outcome;
import kiln.core.Table;
import kiln.testing.Folder;
import kiln.testing.Session;
import org.junit.Rule;
import org.junit.Test;

/** The Results window keeps what nobody has saved. */
public class ResultsWindowTest {
  @Rule public final Folder folder = new Folder();

  @Test
  public void measurementsSurviveABatchAndAnotherCommand() {
    new FileSaver(IJ.createImage("", "8-bit white", 5, 4, 1)).saveAsTiff(folder.name("a.tif"));
    Session.inWindow(InWindow.class, folder.path()).succeeded();
  }

  /** Runs with a display, in the folder of the image. */
  public static final class InWindow {
    private InWindow() {}

    public static void main(String[] none) {
      try {
        new ImageJ(ImageJ.EMBEDDED);
        check();
        System.exit(0);
      } catch (RuntimeException | AssertionError e) {
        e.printStackTrace();
        System.exit(1);
      }
    }

    private static void check() {
      for (int round = 0; round < 2; round++) {
        run("label", "input=a.tif device=cpu output=labels.npy");
        // ImageJ saves the table in front, which must not be the summary.
        IJ.saveAs("Results", "saved.csv");
        assertEquals(20, ResultsTable.open2("saved.csv").getValue("Area", 0), 0);
        assertEquals(1, ResultsTable.getResultsTable("a-summary").getValue("Count", 0), 0);
      }
      for (int round = 0; round < 2; round++) {
        run("batch", "command=label inputs=a.tif outputs=out device=cpu");
      }
      assertEquals("done", ResultsTable.getResultsTable().getStringValue("Status", 0));
      assertEquals(20, ResultsTable.getResultsTable("Results-1").getValue("Area", 0), 0);
      assertNull(WindowManager.getWindow("Results-2"));
      for (String title : Arrays.asList("One", "Two")) {
        Outcome outcome = new Outcome();
        outcome.tables().put(title, new Table(1).numbers(title, row -> 7));
        Display.present(title, outcome, new LogWindow());
      }
      assertEquals(7, ResultsTable.getResultsTable("Results-3").getValue("One", 0), 0);
    }

    private static void run(String verb, String options) {
      Thread.currentThread().setName("Run$_test");
      Macro.setOptions(options);
      new Bridge().run(verb);
    }
  }
}
