package kiln.io.table;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import kiln.core.Numbers;
import kiln.core.Table;

/** Turns rows of a table into the bytes of CSV. Each thread needs its own instance. */
final class CsvRows {
  private final Table.Column[] columns;

  /** Each column's last text and its bytes, since text such as a unit repeats in every row. */
  private final String[] texts;

  private final byte[][] fields;
  private byte[] bytes = new byte[1 << 12];
  private int size;

  CsvRows(Table table) {
    columns = table.columns().toArray(new Table.Column[0]);
    texts = new String[columns.length];
    fields = new byte[columns.length][];
  }

  /** The rows {@code first} to {@code end - 1}, each with its line break. */
  byte[] format(int first, int end) {
    size = 0;
    for (int row = first; row < end; row++) {
      addRow(row);
    }
    return Arrays.copyOf(bytes, size);
  }

  private void addRow(int row) {
    for (int c = 0; c < columns.length; c++) {
      if (columns[c].isText()) {
        addText(c, columns[c].text(row));
      } else {
        reserve(Numbers.LONGEST + 1);
        size = Numbers.write(columns[c].number(row), bytes, size);
      }
      bytes[size++] = (byte) (c + 1 < columns.length ? ',' : '\n');
    }
  }

  private void addText(int column, String text) {
    if (!text.equals(texts[column])) {
      texts[column] = text;
      fields[column] = TableFiles.csvField(text).getBytes(StandardCharsets.UTF_8);
    }
    byte[] field = fields[column];
    reserve(field.length + 1);
    System.arraycopy(field, 0, bytes, size, field.length);
    size += field.length;
  }

  private void reserve(int more) {
    if (bytes.length - size < more) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
  }
}
