package kiln.imagej.macro;

import ij.IJ;
import ij.measure.ResultsTable;
import kiln.core.Internal;

/**
 * A Results table that keeps its rows in a batch with no display. After each Measure, ImageJ
 * deletes the rows that the Results window lacks, which without a window are all but the last. It
 * leaves a table alone that says it has lost a column.
 */
@Internal
public final class WindowlessResults extends ResultsTable {
  public WindowlessResults(int rows) {
    super(rows);
  }

  @Override
  public boolean columnDeleted() {
    return IJ.getInstance() == null && MacroRun.current().isPresent() || super.columnDeleted();
  }
}
