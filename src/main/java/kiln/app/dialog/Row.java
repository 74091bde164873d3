package kiln.app.dialog;

import java.awt.Component;
import java.awt.GridBagConstraints;
import java.awt.Insets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.swing.DefaultComboBoxModel;
import javax.swing.JButton;
import javax.swing.JCheckBox;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTextField;
import javax.swing.event.PopupMenuEvent;
import javax.swing.event.PopupMenuListener;
import kiln.command.keys.Key;
import kiln.command.keys.Role;

/** One key in a dialog: its label, its widget, and a Browse button if it can name a file. */
final class Row {
  private static final int COLUMNS = 20;

  private final Form form;
  private final Key key;
  private final JComponent widget;
  private final Slider slider;
  private final List<JComponent> parts = new ArrayList<>();

  /** Adds the row to the end of a panel that has a {@code GridBagLayout}. */
  Row(Form form, Key key, JPanel panel) {
    this.form = form;
    this.key = key;
    widget = widget();
    widget.setName(key.name());
    slider = key.has(Role.SLIDER) ? new Slider(key, widget, field()) : null;
    if (field() != null) {
      Hint.add(field(), form.hint(key));
    }
    GridBagConstraints cell = new GridBagConstraints();
    cell.gridy = panel.getComponentCount();
    cell.insets = new Insets(2, 4, 2, 4);
    if (key.kind() != Key.Kind.FLAG) {
      JLabel label = new JLabel(key.label());
      label.setLabelFor(widget);
      cell.gridx = 0;
      cell.anchor = GridBagConstraints.LINE_END;
      add(panel, label, cell);
    }
    cell.gridx = 1;
    cell.weightx = 1;
    cell.fill = GridBagConstraints.HORIZONTAL;
    add(panel, slider == null ? widget : slider.panel(), cell);
    if (key.isRead() || key.isSaved()) {
      JButton browse = new JButton("Browse...");
      browse.addActionListener(event -> FilePicker.browse(browse, form, key, this::takeFiles));
      FilePicker.acceptDrops(field(), this::takeFiles);
      cell.gridx = 2;
      cell.weightx = 0;
      add(panel, browse, cell);
    }
    show(form.get(key));
  }

  Key key() {
    return key;
  }

  String text() {
    if (widget instanceof JCheckBox) {
      return String.valueOf(((JCheckBox) widget).isSelected());
    }
    return key.kind() == Key.Kind.CHOICE
        ? String.valueOf(((JComboBox<?>) widget).getSelectedItem())
        : field().getText();
  }

  void show(String text) {
    if (text.equals(text())) {
      return;
    }
    if (widget instanceof JCheckBox) {
      ((JCheckBox) widget).setSelected(Boolean.parseBoolean(text));
    } else if (widget instanceof JComboBox) {
      ((JComboBox<?>) widget).setSelectedItem(text);
    }
    if (!text.equals(text())) {
      field().setText(text);
    }
  }

  /** Moves any slider to the key's number, or to the one that a preview printed for it. */
  void slide(Map<String, String> previewed) {
    if (slider != null) {
      slider.follow(form.input().orElse(null), previewed.getOrDefault(key.name(), ""));
    }
  }

  /** Shows or hides the row, and returns whether that changed it. */
  boolean setVisible(boolean visible) {
    boolean changed = parts.get(0).isVisible() != visible;
    parts.forEach(part -> part.setVisible(visible));
    return changed;
  }

  void focus() {
    widget.requestFocusInWindow();
    if (field() != null) {
      field().selectAll();
    }
  }

  private JComponent widget() {
    if (key.kind() == Key.Kind.FLAG) {
      return new JCheckBox(key.label());
    }
    if (key.kind() == Key.Kind.CHOICE) {
      return new JComboBox<>(key.choices().toArray(new String[0]));
    }
    return form.hasSuggestions(key) ? suggesting() : new JTextField(COLUMNS);
  }

  /** A text field with a list, which is filled as it opens: images come and go. */
  private JComboBox<String> suggesting() {
    JComboBox<String> box = new JComboBox<>();
    box.setEditable(true);
    box.setPrototypeDisplayValue("Otsu");
    box.setMaximumRowCount(20);
    box.addPopupMenuListener(
        new PopupMenuListener() {
          @Override
          public void popupMenuWillBecomeVisible(PopupMenuEvent event) {
            DefaultComboBoxModel<String> list =
                new DefaultComboBoxModel<>(form.suggestions(key).toArray(new String[0]));
            list.setSelectedItem(text());
            box.setModel(list);
          }

          @Override
          public void popupMenuWillBecomeInvisible(PopupMenuEvent event) {}

          @Override
          public void popupMenuCanceled(PopupMenuEvent event) {}
        });
    return box;
  }

  /** Where the row takes typing, or null. */
  private JTextField field() {
    boolean editable = widget instanceof JComboBox && ((JComboBox<?>) widget).isEditable();
    Component field = editable ? ((JComboBox<?>) widget).getEditor().getEditorComponent() : widget;
    return field instanceof JTextField ? (JTextField) field : null;
  }

  private void takeFiles(List<String> paths) {
    show(key.kind() == Key.Kind.IMAGES ? String.join(",", paths) : paths.get(0));
  }

  private void add(JPanel panel, JComponent part, GridBagConstraints cell) {
    part.setToolTipText(HelpPage.tooltip(key));
    parts.add(part);
    panel.add(part, cell);
  }
}
