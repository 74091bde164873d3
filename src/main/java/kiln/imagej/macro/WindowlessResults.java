package kiln.imagej.macro;

import ij.IJ;
import ij.measure.ResultsTable;
import kiln.core.Internal;

/**
 * A Results table that keeps its rows with no display. After each Measure, ImageJ deletes the rows
 * that the Results window lacks, which without a window are all but the last. It leaves a table
 * alone that says it has lost a column.
 */
@Internal
public final class WindowlessResults extends ResultsTable {
  public WindowlessResults(int rows) {
    super(rows);
  }

  @Override
  public boolean columnDeleted() {
    boolean windowless = IJ.getInstance() == null && !IJ.isResultsWindow();
    if (super.columnDeleted() || windowless && MacroRun.current().isPresent()) {
      return true;
    }
    if (windowless && size() > 1) {
      // Outside a batch ImageJ prints each new row, which it now skips too.
      System.out.println(getRowAsString(size() - 1));
      return true;
    }
    return false;
  }
}
