package kiln.io.table;

import com.google.gson.stream.JsonWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.StringJoiner;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Numbers;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.io.disk.FileErrors;
import kiln.io.disk.TextFiles;

/** Writes tables as UTF-8: CSV by RFC 4180, or JSON as an array with an object per row. */
@Internal
public final class TableFiles {
  /** The cells that one thread formats at a time. Turning doubles into text is most of the cost. */
  private static final int CELLS = 1 << 13;

  /** So many such batches are held before they are written. */
  private static final int BATCHES = 64;

  private TableFiles() {}

  /** Refuses a file whose extension names no table format. */
  public static void checkFormat(Path file) {
    UsageException.require(
        endsWith(file, ".csv") || endsWith(file, ".json"),
        "A table is saved as .csv or .json, not as " + file.getFileName() + ".");
  }

  static boolean isJson(Path file) {
    return endsWith(file, ".json");
  }

  public static void write(Table table, Path file, Job job) {
    if (isJson(file)) {
      TextFiles.write(file, out -> writeJson(table, out, job));
      return;
    }
    try (OutputStream out = Files.newOutputStream(file)) {
      writeCsv(table, out, job);
    } catch (IOException e) {
      throw FileErrors.writing(file, e);
    }
  }

  /** Formats a table as CSV and drops the text, so that the JIT compiles that code. */
  public static void rehearse(Table table, Job job) {
    try {
      writeCsv(table, new ByteArrayOutputStream(), job);
    } catch (IOException impossible) {
      throw new AssertionError(impossible);
    }
  }

  /**
   * Text as one CSV field. A spreadsheet would run text that begins like a formula, so that gets an
   * apostrophe in front.
   */
  public static String csvField(String text) {
    boolean formula = !text.isEmpty() && "=+-@\t\r".indexOf(text.charAt(0)) >= 0;
    String safe = formula ? "'" + text : text;
    for (int i = 0; i < safe.length(); i++) {
      if (",;\"\r\n\t".indexOf(safe.charAt(i)) >= 0) {
        return '"' + safe.replace("\"", "\"\"") + '"';
      }
    }
    return safe;
  }

  private static void writeCsv(Table table, OutputStream out, Job job) throws IOException {
    StringJoiner header = new StringJoiner(",", "", "\n");
    for (Table.Column column : table.columns()) {
      header.add(csvField(column.name()));
    }
    out.write(header.toString().getBytes(StandardCharsets.UTF_8));
    int rows = Math.max(1, CELLS / Math.max(1, table.columns().size()));
    byte[][] batches = new byte[BATCHES][];
    for (long row = 0; row < table.rows(); row += (long) BATCHES * rows) {
      long first = row;
      int count = (int) Math.min(BATCHES, (table.rows() - first - 1) / rows + 1);
      job.quiet()
          .forEach(
              count,
              Job.threads(),
              () -> {
                CsvRows formatter = new CsvRows(table);
                return i -> {
                  int from = (int) (first + i * rows);
                  batches[(int) i] =
                      formatter.format(from, from + Math.min(rows, table.rows() - from));
                };
              });
      for (int i = 0; i < count; i++) {
        out.write(batches[i]);
      }
    }
  }

  private static void writeJson(Table table, Writer out, Job job) throws IOException {
    JsonWriter json = new JsonWriter(out);
    json.setIndent(" ");
    json.beginArray();
    for (int row = 0; row < table.rows(); row++) {
      job.checkCancelled();
      json.beginObject();
      for (Table.Column column : table.columns()) {
        json.name(column.name());
        if (column.isText()) {
          json.value(column.text(row));
        } else {
          double value = column.number(row);
          json.value(Double.isFinite(value) ? new BigDecimal(Numbers.format(value)) : null);
        }
      }
      json.endObject();
    }
    json.endArray();
    json.flush();
  }

  private static boolean endsWith(Path file, String extension) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(extension);
  }
}
