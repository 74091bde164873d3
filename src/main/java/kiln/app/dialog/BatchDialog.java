package kiln.app.dialog;

import ij.io.OpenDialog;
import java.awt.BorderLayout;
import java.awt.GridBagConstraints;
import java.awt.GridBagLayout;
import java.awt.Insets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.swing.JButton;
import javax.swing.JCheckBox;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import kiln.app.batch.Batch;
import kiln.app.batch.BatchKey;
import kiln.command.Catalogue;
import kiln.core.Internal;
import kiln.core.KilnException;

/**
 * Asks a person for a batch in three steps: the command and the folders, the command's keys, and a
 * list of what it will do. The folders are offered again until ImageJ quits.
 */
@Internal
public final class BatchDialog {
  private static final int COLUMNS = 28;
  private static final Map<String, String> TYPED = new ConcurrentHashMap<>();

  private final JPanel grid = new JPanel(new GridBagLayout());

  /** Fills the first window. Its OK puts the command and the folders into the options. */
  private BatchDialog(Prompt prompt, Map<String, String> options, String problem) {
    List<String> verbs = new ArrayList<>(Batch.verbs());
    JComboBox<String> command =
        new JComboBox<>(
            verbs.stream()
                .map(verb -> Catalogue.titles().getOrDefault(verb, "A macro of your own"))
                .toArray(String[]::new));
    command.setSelectedIndex(verbs.indexOf(TYPED.getOrDefault("command", verbs.get(0))));
    addRow(
        "command", "Command", command, "The command to run on each file. Its settings come next");
    JTextField inputs = addFolder("folder", "Input folder", "The folder that holds the images");
    JTextField pattern = new JTextField(TYPED.get("pattern"), COLUMNS);
    Hint.add(pattern, "all images; or as *_dapi.tif");
    addRow(
        "pattern",
        "Only files like",
        pattern,
        "With no pattern, every image in the folder is taken. *.tif takes the TIFF files, and"
            + " **/*.tif searches the subfolders too");
    JTextField outputs =
        addFolder(
            "outputs",
            "Output folder",
            "Where the results, one table for all files and a manifest are saved");
    JCheckBox redo = new JCheckBox("Run finished files again");
    addRow("redo", "", redo, BatchKey.REDO.description());
    JTextArea message = Prompt.wrappedText();
    message.setName("message");
    message.setText("The command's own settings come next, and then a list of the files.");
    JPanel content = new JPanel(new BorderLayout());
    content.add(grid);
    content.add(message, BorderLayout.SOUTH);
    prompt.setContent(content);
    Consumer<String> complain =
        text -> {
          message.setText(text);
          message.setForeground(Dialog.ERROR);
          prompt.fit();
        };
    if (!problem.isEmpty()) {
      prompt.onOpen(() -> complain.accept(problem));
    }
    prompt.onAccept(
        () -> {
          String folder = remember(inputs);
          String glob = remember(pattern);
          if (folder.isEmpty() || remember(outputs).isEmpty()) {
            complain.accept("Choose an input folder and an output folder.");
            return false;
          }
          TYPED.put("command", verbs.get(command.getSelectedIndex()));
          options.put(BatchKey.COMMAND.key(), TYPED.get("command"));
          options.put(
              BatchKey.INPUTS.key(),
              glob.isEmpty() ? folder : folder.replaceFirst("[/\\\\]?$", "/") + glob);
          options.put(BatchKey.OUTPUTS.key(), TYPED.get("outputs"));
          if (redo.isSelected()) {
            options.put(BatchKey.REDO.key(), "true");
          }
          return true;
        });
  }

  /** The keys, which are valid, or nothing if the person cancelled. */
  public static Optional<Map<String, String>> ask() {
    Map<String, String> files = new LinkedHashMap<>();
    Map<String, Form> forms = new HashMap<>();
    String problem = "";
    while (askFiles(files, problem)) {
      Form form = forms.computeIfAbsent(files.get(BatchKey.COMMAND.key()), Form::forBatch);
      try {
        Answer answer = askKeys(files, form);
        if (answer != Answer.BACK) {
          return answer == Answer.OK ? Optional.of(joined(files, form)) : Optional.empty();
        }
        problem = "";
      } catch (KilnException e) {
        problem = e.getMessage();
      }
      files.clear();
    }
    return Optional.empty();
  }

  /** The second and the third window. Back leads from the third to the second. */
  private static Answer askKeys(Map<String, String> files, Form form) {
    while (true) {
      Answer toKeys = Dialog.askInBatch(form);
      if (toKeys != Answer.OK) {
        return toKeys;
      }
      Answer toPlan = OutlineDialog.ask(Batch.outline(joined(files, form)));
      if (toPlan != Answer.BACK) {
        return toPlan;
      }
    }
  }

  private static Map<String, String> joined(Map<String, String> files, Form form) {
    Map<String, String> options = new LinkedHashMap<>(files);
    options.putAll(form.options());
    return options;
  }

  private static boolean askFiles(Map<String, String> options, String problem) {
    return Prompt.ask(Batch.TITLE, prompt -> new BatchDialog(prompt, options, problem));
  }

  private JTextField addFolder(String name, String label, String tooltip) {
    JTextField field = new JTextField(TYPED.get(name), COLUMNS);
    FilePicker.acceptDrops(field, paths -> field.setText(paths.get(0)));
    GridBagConstraints cell = addRow(name, label, field, tooltip);
    JButton browse = new JButton("Browse...");
    browse.setToolTipText(field.getToolTipText());
    browse.addActionListener(
        event -> {
          String start =
              field.getText().isEmpty() ? OpenDialog.getDefaultDirectory() : field.getText();
          FilePicker.folder(grid, label, start).ifPresent(file -> field.setText(file.getPath()));
        });
    cell.gridx = 2;
    cell.weightx = 0;
    grid.add(browse, cell);
    return field;
  }

  /** Returns the widget's cell. */
  private GridBagConstraints addRow(String name, String label, JComponent widget, String tooltip) {
    widget.setName(name);
    widget.setToolTipText(HelpPage.tooltip(tooltip));
    JLabel caption = new JLabel(label);
    caption.setLabelFor(widget);
    caption.setToolTipText(widget.getToolTipText());
    GridBagConstraints cell = new GridBagConstraints();
    cell.gridy = grid.getComponentCount();
    cell.insets = new Insets(2, 4, 2, 4);
    cell.gridx = 0;
    cell.anchor = GridBagConstraints.LINE_END;
    grid.add(caption, cell);
    cell.gridx = 1;
    cell.weightx = 1;
    cell.fill = GridBagConstraints.HORIZONTAL;
    grid.add(widget, cell);
    return cell;
  }

  private static String remember(JTextField field) {
    String text = field.getText().trim();
    TYPED.put(field.getName(), text);
    return text;
  }
}
