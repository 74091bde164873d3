package kiln.imagej;

import ij.measure.ResultsTable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Numbers;
import kiln.core.Table;
import kiln.imagej.macro.WindowlessResults;

/** Kiln's tables as ImageJ's, and back. */
@Internal
public final class Tables {
  /** Fewer take one thread a few milliseconds, and several much longer until they are compiled. */
  private static final int CELLS_PER_THREAD = 1 << 19;

  private Tables() {}

  public static ResultsTable toResults(Table table) {
    return toResults(table, Job.unwatched());
  }

  public static ResultsTable toResults(Table table, Job job) {
    ResultsTable results = new WindowlessResults(table.rows());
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

  /**
   * ImageJ's table as Kiln's, with all the digits of its numbers. A column with any text is one of
   * text. One whose name is taken, by another or by the caller, gets a number after it.
   */
  public static Table fromResults(ResultsTable results, String... taken) {
    int rows = results.size();
    Table table = new Table(rows);
    Set<String> names = new HashSet<>(Arrays.asList(taken));
    if (IntStream.range(0, rows).anyMatch(row -> results.getLabel(row) != null)) {
      table.text(unused("Label", names), row -> Objects.toString(results.getLabel(row), ""));
    }
    for (int c = 0; rows > 0 && c <= results.getLastColumn(); c++) {
      int index = c;
      if (results.columnExists(index)) {
        String name = unused(Objects.toString(results.getColumnHeading(c), "C" + (c + 1)), names);
        IntToDoubleFunction number = row -> results.getValueAsDouble(index, row);
        IntFunction<String> text =
            row ->
                Double.isNaN(number.applyAsDouble(row))
                    ? Objects.toString(results.getStringValue(index, row), "")
                    : Numbers.format(number.applyAsDouble(row));
        if (IntStream.range(0, rows)
            .anyMatch(
                row -> Double.isNaN(number.applyAsDouble(row)) && !text.apply(row).equals("NaN"))) {
          table.text(name, text);
        } else {
          table.numbers(name, number);
        }
      }
    }
    return table;
  }

  private static String unused(String wanted, Set<String> names) {
    String name = wanted;
    for (int number = 1; !names.add(name); number++) {
      name = wanted + "-" + number;
    }
    return name;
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
