package kiln.app.dialog;

import java.awt.BorderLayout;
import java.awt.Dimension;
import java.awt.FontMetrics;
import java.util.List;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTable;
import javax.swing.JTextArea;
import javax.swing.table.DefaultTableCellRenderer;
import javax.swing.table.DefaultTableModel;
import kiln.app.batch.Batch;
import kiln.app.batch.BatchOutline;
import kiln.core.Table;

/** Kiln Batch's last window, which lists what the batch will read and write. */
final class OutlineDialog {
  private static final int WIDTH = 900;
  private static final int ROWS = 14;
  private static final int PADDING = 16;

  private OutlineDialog() {}

  static Answer ask(BatchOutline outline) {
    return Answer.ask(Batch.TITLE + " Plan", prompt -> fill(prompt, outline));
  }

  private static void fill(Prompt prompt, BatchOutline outline) {
    JTextArea summary = Prompt.wrappedText();
    summary.setName("summary");
    summary.setText(String.join("\n", outline.sentences()) + "\nOK starts the batch.");
    JTable files = table(outline.table());
    JPanel content = new JPanel(new BorderLayout(0, PADDING / 2));
    content.add(summary, BorderLayout.NORTH);
    content.add(new JScrollPane(files));
    prompt.setContent(content);
    // The font, and so the text's size, is known only once the window opens.
    prompt.onOpen(
        () -> {
          fitToText(files);
          prompt.fit();
          prompt.focusOk();
        });
  }

  private static JTable table(Table rows) {
    List<Table.Column> columns = rows.columns();
    DefaultTableModel model =
        new DefaultTableModel(columns.stream().map(Table.Column::name).toArray(), 0);
    for (int i = 0; i < rows.rows(); i++) {
      int row = i;
      model.addRow(columns.stream().map(column -> column.text(row)).toArray());
    }
    JTable table = new JTable(model);
    table.setName("files");
    table.setDefaultEditor(Object.class, null);
    // Enter and Escape stay the window's keys.
    table.setFocusable(false);
    table.setAutoCreateRowSorter(true);
    table.setAutoResizeMode(JTable.AUTO_RESIZE_OFF);
    table.setPreferredScrollableViewportSize(new Dimension(WIDTH, ROWS * table.getRowHeight()));
    DefaultTableCellRenderer plain = new DefaultTableCellRenderer();
    // Swing would take a file's name that begins with <html> for markup.
    plain.putClientProperty("html.disable", true);
    table.setDefaultRenderer(Object.class, plain);
    return table;
  }

  private static void fitToText(JTable table) {
    FontMetrics font = table.getFontMetrics(table.getFont());
    table.setRowHeight(font.getHeight() + PADDING / 4);
    for (int column = 0; column < table.getColumnCount(); column++) {
      int width = font.stringWidth(table.getColumnName(column));
      for (int row = 0; row < table.getRowCount(); row++) {
        width = Math.max(width, font.stringWidth((String) table.getValueAt(row, column)));
      }
      table.getColumnModel().getColumn(column).setPreferredWidth(width + PADDING);
    }
  }
}
