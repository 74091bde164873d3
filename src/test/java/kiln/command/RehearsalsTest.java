package kiln.command;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import ij.WindowManager;
import ij.plugin.filter.Analyzer;
import java.util.ArrayList;
import java.util.List;
import kiln.command.run.Outcome;
import kiln.command.run.Rehearsals;
import kiln.label.ColdLabelling;
import org.junit.Test;

/** Rehearsals hide their failures, so here they run on the test's own thread. */
public class RehearsalsTest {
  @Test
  public void everyStageRunsAndShowsNothing() {
    WindowManager.setTempCurrentImage(null);
    Object results = Analyzer.getResultsTable();
    int rows = Analyzer.getResultsTable().size();
    List<Runnable> stages = new ArrayList<>();
    new LabelCommand().rehearse(new Rehearsals(Outcome.Unsaved.DROP, stages::add));
    new LabelCommand().rehearse(new Rehearsals(Outcome.Unsaved.KEEP, stages::add));
    new AlignCommand().rehearse(new Rehearsals(Outcome.Unsaved.DROP, stages::add));
    assertEquals(9, stages.size());
    stages.forEach(Runnable::run);
    assertEquals(results, Analyzer.getResultsTable());
    assertEquals(rows, Analyzer.getResultsTable().size());
    assertNull(WindowManager.getTempCurrentImage());
  }

  @Test
  public void theSamplesHaveEnoughObjectsAndKeypoints() {
    int objects = ColdLabelling.rehearseVolume().size();
    assertTrue(objects + " objects", objects > 100);
    Rehearsals shown = new Rehearsals(Outcome.Unsaved.KEEP, Runnable::run);
    int keypoints = SiftCommand.rehearseShowing(shown).size();
    assertTrue(keypoints + " keypoints", keypoints > 50);
  }
}
