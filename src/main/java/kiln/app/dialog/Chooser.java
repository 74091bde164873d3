package kiln.app.dialog;

import java.awt.BorderLayout;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;
import javax.swing.ListSelectionModel;
import kiln.core.Internal;

/** Lets a person pick one of some names, and shows a summary of the one that is selected. */
@Internal
public final class Chooser {
  private Chooser() {}

  /** Shows the list with {@code first} selected, and waits. Empty if the person cancels. */
  public static Optional<String> ask(
      String title, Collection<String> names, String first, UnaryOperator<String> summaries) {
    AtomicReference<String> chosen = new AtomicReference<>();
    boolean accepted = Prompt.ask(title, prompt -> fill(prompt, names, first, summaries, chosen));
    return accepted ? Optional.of(chosen.get()) : Optional.empty();
  }

  private static void fill(
      Prompt prompt,
      Collection<String> names,
      String first,
      UnaryOperator<String> summaries,
      AtomicReference<String> chosen) {
    JTextArea about = Prompt.wrappedText();
    about.setRows(4);
    about.setColumns(32);
    JList<String> list = new JList<>(names.toArray(new String[0]));
    list.setName("names");
    list.setSelectionMode(ListSelectionModel.SINGLE_SELECTION);
    list.setVisibleRowCount(names.size());
    list.addListSelectionListener(
        event -> {
          chosen.set(list.getSelectedValue());
          about.setText(chosen.get() == null ? "" : summaries.apply(chosen.get()));
        });
    list.setSelectedValue(first, true);
    list.addMouseListener(
        new MouseAdapter() {
          @Override
          public void mouseClicked(MouseEvent event) {
            if (event.getClickCount() == 2) {
              prompt.accept();
            }
          }
        });
    JPanel content = new JPanel(new BorderLayout());
    content.add(new JScrollPane(list));
    content.add(about, BorderLayout.SOUTH);
    prompt.setContent(content);
    prompt.onAccept(() -> chosen.get() != null);
  }
}
