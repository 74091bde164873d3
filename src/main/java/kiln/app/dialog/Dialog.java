package kiln.app.dialog;

import ij.Prefs;
import ij.gui.HTMLDialog;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.GridBagConstraints;
import java.awt.GridBagLayout;
import java.awt.Insets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javax.swing.BorderFactory;
import javax.swing.JCheckBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;
import javax.swing.Timer;
import javax.swing.UIManager;
import kiln.command.keys.Key;
import kiln.command.keys.Role;
import kiln.core.Internal;
import kiln.core.UsageException;

/**
 * Asks a person to fill in a {@link Form}. ImageJ stays usable meanwhile, so that they can zoom,
 * draw and open images. The dialog keeps up with all that, and with typing, by polling.
 */
@Internal
public final class Dialog {
  private static final int POLL_MILLISECONDS = 150;
  static final Color ERROR = new Color(0xD0_30_20);
  private static final String PREVIEW = "kiln.preview";

  private final Form form;
  private final Prompt prompt;
  private final List<Row> rows = new ArrayList<>();
  private final JCheckBox more = new JCheckBox("More options");
  private final JCheckBox previewing = new JCheckBox("Preview", Prefs.get(PREVIEW, true));
  private final JTextArea message = Prompt.wrappedText();
  private final Preview preview;
  private String problem = "";

  private Dialog(Form form, Prompt prompt, Preview preview, String problem) {
    this.form = form;
    this.prompt = prompt;
    this.preview = preview;
    JPanel grid = new JPanel(new GridBagLayout());
    addWide(grid, new JLabel(HelpPage.paragraph(form.introduction(), 300)), 8);
    addRows(grid, false);
    if (form.hasPreview()) {
      previewing.setName("preview");
      previewing.setToolTipText("Draws the result over the image while you choose.");
      addWide(grid, previewing, 0);
      form.input().ifPresent(prompt::openBeside);
    }
    addWide(grid, more, 0);
    addRows(grid, true);
    more.setName("more");
    more.setSelected(rows.stream().map(Row::key).anyMatch(k -> isRare(k) && form.isChanged(k)));
    more.addActionListener(event -> refresh());

    prompt.addButton("Help", this::help);
    prompt.addButton("Defaults", this::reset);
    prompt.setContent(content(grid));
    prompt.onAccept(this::accept);
    Timer timer = new Timer(POLL_MILLISECONDS, event -> refresh());
    prompt.onClose(
        () -> {
          timer.stop();
          preview.stop();
        });
    prompt.onOpen(() -> complain(problem));
    refresh();
    timer.start();
  }

  /**
   * Shows the dialog and waits. Returns false if it was cancelled.
   *
   * @param problem what went wrong with these values the last time, or ""
   */
  public static boolean ask(Form form, String problem) {
    Preview preview = new Preview(form);
    boolean accepted =
        Prompt.ask(form.title(), prompt -> new Dialog(form, prompt, preview, problem));
    preview.awaitIdle();
    return accepted;
  }

  /** Shows a batch's form, which has a Back button and no preview, and waits. */
  static Answer askInBatch(Form form) {
    return Answer.ask(form.title(), prompt -> new Dialog(form, prompt, new Preview(form), ""));
  }

  /** The input comes first, and files to save last. */
  private void addRows(JPanel grid, boolean rare) {
    form.keys().all().stream()
        .filter(key -> isRare(key) == rare)
        .sorted(Comparator.comparing((Key key) -> !key.isInput()).thenComparing(Key::isSaved))
        .forEachOrdered(key -> rows.add(new Row(form, key, grid)));
  }

  private JComponent content(JPanel grid) {
    JPanel top = new JPanel(new BorderLayout());
    top.add(grid, BorderLayout.NORTH);
    JScrollPane scroll = new JScrollPane(top);
    scroll.setBorder(BorderFactory.createEmptyBorder());
    scroll.setHorizontalScrollBarPolicy(JScrollPane.HORIZONTAL_SCROLLBAR_NEVER);
    scroll.getVerticalScrollBar().setUnitIncrement(16);
    message.setName("message");
    JPanel content = new JPanel(new BorderLayout());
    content.add(scroll);
    content.add(message, BorderLayout.SOUTH);
    return content;
  }

  /** Brings the form, the widgets and the preview into step. */
  private void refresh() {
    List<Row> edited = new ArrayList<>(rows);
    edited.removeIf(row -> row.text().equals(form.get(row.key())));
    if (!edited.isEmpty()) {
      problem = "";
    }
    edited.forEach(row -> form.set(row.key(), row.text()));
    if (form.takeNewImage()) {
      problem = "";
    }
    boolean hasMore = rows.stream().map(Row::key).anyMatch(k -> isRare(k) && form.applies(k));
    boolean resized = more.isVisible() != hasMore;
    more.setVisible(hasMore);
    for (Row row : rows) {
      row.show(form.get(row.key()));
      row.slide(preview.values());
      resized |=
          row.setVisible(form.applies(row.key()) && (more.isSelected() || !isRare(row.key())));
    }
    if (previewing.isShowing() && previewing.isSelected()) {
      preview.update();
    } else {
      preview.stop();
    }
    String text = form.inDialogWords(problem.isEmpty() ? preview.status() : problem);
    if (!text.equals(message.getText())) {
      message.setText(text);
      message.setForeground(problem.isEmpty() ? UIManager.getColor("Label.foreground") : ERROR);
      resized |= message.getPreferredSize().height > message.getHeight();
    }
    if (resized) {
      prompt.fit();
    }
  }

  private boolean accept() {
    refresh();
    try {
      form.completeFileNames();
      form.check();
    } catch (UsageException e) {
      rows.forEach(row -> row.show(form.get(row.key())));
      complain(e.getMessage());
      return false;
    }
    form.remember();
    Prefs.set(PREVIEW, previewing.isSelected());
    return true;
  }

  /** Shows a problem, and takes the person to the first key that it names. */
  private void complain(String text) {
    problem = text;
    Row blamed =
        rows.stream()
            .filter(row -> !text.isEmpty() && isNamedIn(text, row))
            .findFirst()
            .orElse(null);
    if (blamed != null && isRare(blamed.key())) {
      more.setSelected(true);
    }
    refresh();
    if (blamed != null) {
      blamed.focus();
    }
  }

  private static boolean isNamedIn(String text, Row row) {
    return text.contains("'" + row.key().name() + "'")
        || text.contains("'" + row.text() + "'") && !row.key().isInput();
  }

  private void reset() {
    form.reset();
    problem = "";
    rows.forEach(row -> row.show(form.get(row.key())));
    refresh();
  }

  private void help() {
    refresh();
    new HTMLDialog(form.keys().title() + " Help", HelpPage.of(form.keys(), form.options()), false);
  }

  private static boolean isRare(Key key) {
    return key.has(Role.ADVANCED);
  }

  private static void addWide(JPanel grid, JComponent part, int gapBelow) {
    GridBagConstraints cell = new GridBagConstraints();
    cell.gridy = grid.getComponentCount();
    cell.gridx = part instanceof JLabel ? 0 : 1;
    cell.gridwidth = GridBagConstraints.REMAINDER;
    cell.anchor = GridBagConstraints.LINE_START;
    cell.insets = new Insets(2, 4, 2 + gapBelow, 4);
    grid.add(part, cell);
  }
}
