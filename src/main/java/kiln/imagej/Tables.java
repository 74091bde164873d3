package kiln.imagej;

import ij.measure.ResultsTable;
import java.util.List;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Table;

/** Kiln's tables as ImageJ's. */
@Internal
public final class Tables {
  /** Fewer take one thread a few milliseconds, and several much longer until they are compiled. */
  private static final int CELLS_PER_THREAD = 1 << 19;

  private Tables() {}

  public static ResultsTable toResults(Table table) {
    return toResults(table, Job.unwatched());
  }

  public static ResultsTable toResults(Table table, Job job) {
    ResultsTable results = new ResultsTable(table.rows());
    results.showRowNumbers(false);
    List<Table.Column> columns = table.columns();
    // Columns go by index, because ImageJ takes the name "Label" for its row labels.
    int[] indices = new int[columns.size()];
    for (int c = 0; c < indices.length; c++) {
      indices[c] = results.getFreeColumn(columns.get(c).name());
    }
    // Each column of numbers now has an array of its own, which one thread can fill. Those of text
    // share a table, so the first piece takes them all.
    int threads =
        (int) Math.min(Job.threads(), 1 + (long) table.rows() * indices.length / CELLS_PER_THREAD);
    Job.Worker filler =
        piece -> {
          for (int c = 0; c < indices.length; c++) {
            if (piece == (columns.get(c).isText() ? 0 : c + 1)) {
              fill(results, indices[c], columns.get(c), table.rows());
            }
          }
        };
    job.forEach(indices.length + 1, threads, () -> filler);
    return results;
  }

  private static void fill(ResultsTable results, int index, Table.Column column, int rows) {
    for (int row = 0; row < rows; row++) {
      if (column.isText()) {
        results.setValue(index, row, column.text(row));
      } else {
        results.setValue(index, row, column.number(row));
      }
    }
  }
}
