package kiln.app.dialog;

import ij.IJ;
import ij.ImagePlus;
import ij.Prefs;
import ij.WindowManager;
import ij.gui.GUI;
import ij.util.Java2;
import java.awt.BorderLayout;
import java.awt.Component;
import java.awt.Container;
import java.awt.Dimension;
import java.awt.EventQueue;
import java.awt.Font;
import java.awt.Rectangle;
import java.awt.Window;
import java.awt.event.KeyEvent;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import javax.swing.BorderFactory;
import javax.swing.Box;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JDialog;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import javax.swing.KeyStroke;
import javax.swing.MenuSelectionManager;
import javax.swing.UIManager;
import javax.swing.WindowConstants;

/**
 * A window with OK and Cancel that holds up the command that opened it, but not the rest of ImageJ.
 * All but {@link #ask} runs on the event thread.
 */
final class Prompt {
  private static final int GAP = 6;

  private final JDialog window;
  private final Box buttons = Box.createHorizontalBox();
  private final JButton ok = button("OK", this::accept);
  private final CompletableFuture<Boolean> answer;
  private BooleanSupplier acceptable = () -> true;
  private ImagePlus subject = WindowManager.getCurrentImage();
  private Runnable opening = () -> {};
  private Runnable closing = () -> {};

  private Prompt(String title, CompletableFuture<Boolean> answer) {
    this.answer = answer;
    if (UIManager.getLookAndFeel().getID().equals("Metal")) {
      // Nobody has chosen a look, as Fiji does.
      Java2.setSystemLookAndFeel();
    }
    // With ImageJ's window as its owner, it would open behind whatever covers that.
    window = new JDialog((Window) null, title);
    window.setIconImages(IJ.getInstance().getIconImages());
    window.setDefaultCloseOperation(WindowConstants.DO_NOTHING_ON_CLOSE);
    window.addWindowListener(
        new WindowAdapter() {
          @Override
          public void windowOpened(WindowEvent event) {
            opening.run();
          }

          @Override
          public void windowClosing(WindowEvent event) {
            close(false);
          }
        });
    window
        .getRootPane()
        .registerKeyboardAction(
            event -> escape(),
            KeyStroke.getKeyStroke(KeyEvent.VK_ESCAPE, 0),
            JComponent.WHEN_IN_FOCUSED_WINDOW);
  }

  /** Shows a window that {@code builder} fills, and waits. Returns whether OK was pressed. */
  static boolean ask(String title, Consumer<Prompt> builder) {
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    // The event thread can only wait inside a modal dialog.
    boolean modal = EventQueue.isDispatchThread();
    Runnable open =
        () -> {
          try {
            Prompt prompt = new Prompt(title, answer);
            builder.accept(prompt);
            prompt.open(modal);
          } catch (RuntimeException | LinkageError e) {
            answer.completeExceptionally(e);
          }
        };
    if (modal) {
      open.run();
    } else {
      EventQueue.invokeLater(open);
    }
    return answer.join();
  }

  /** A place for a few sentences, which looks like a label. */
  static JTextArea wrappedText() {
    JTextArea text = new JTextArea();
    text.setEditable(false);
    text.setFocusable(false);
    text.setOpaque(false);
    text.setLineWrap(true);
    text.setWrapStyleWord(true);
    text.setBorder(BorderFactory.createEmptyBorder(4, 4, 0, 4));
    return text;
  }

  void setContent(JComponent content) {
    JPanel page = new JPanel(new BorderLayout(0, GAP));
    page.setBorder(BorderFactory.createEmptyBorder(10, 10, 10, 10));
    page.add(content);
    page.add(buttons, BorderLayout.SOUTH);
    window.setContentPane(page);
  }

  /** Adds a button at the left. */
  void addButton(String label, Runnable action) {
    buttons.add(button(label, action));
    buttons.add(Box.createHorizontalStrut(GAP));
  }

  /** Sets what OK does. The window stays open if that returns false. */
  void onAccept(BooleanSupplier action) {
    acceptable = action;
  }

  /** Opens beside this image instead of the active one, and brings it to the front. */
  void openBeside(ImagePlus image) {
    if (image != subject && image.getWindow() != null) {
      subject = image;
      image.getWindow().toFront();
    }
  }

  void onOpen(Runnable action) {
    opening = action;
  }

  void onClose(Runnable action) {
    closing = action;
  }

  /** On Windows, Enter presses whichever button has the keyboard. */
  void focusOk() {
    ok.requestFocusInWindow();
  }

  void accept() {
    if (acceptable.getAsBoolean()) {
      close(true);
    }
  }

  /** Resizes the window to what it now shows, within the screen. It never gets narrower. */
  void fit() {
    if (!window.isDisplayable()) {
      return;
    }
    Rectangle screen = GUI.getMaxWindowBounds(window);
    Dimension wanted = window.getPreferredSize();
    int height = Math.min(wanted.height, screen.height);
    int scrollBar = height < wanted.height ? UIManager.getInt("ScrollBar.width") : 0;
    int width = Math.min(Math.max(wanted.width + scrollBar, window.getWidth()), screen.width);
    window.setSize(width, height);
    int x = Math.min(window.getX(), screen.x + screen.width - width);
    int y = Math.min(window.getY(), screen.y + screen.height - height);
    if (x != window.getX() || y != window.getY()) {
      window.setLocation(x, y);
    }
    window.validate();
  }

  private void open(boolean modal) {
    JButton cancel = button("Cancel", () -> close(false));
    boolean okFirst = IJ.isWindows() || Prefs.dialogCancelButtonOnRight;
    buttons.add(Box.createHorizontalStrut(4 * GAP));
    buttons.add(Box.createHorizontalGlue());
    buttons.add(okFirst ? ok : cancel);
    buttons.add(Box.createHorizontalStrut(GAP));
    buttons.add(okFirst ? cancel : ok);
    window.getRootPane().setDefaultButton(ok);
    Font font = UIManager.getFont("Label.font");
    float size = (float) (font.getSize2D() * Prefs.getGuiScale());
    setFont(window.getContentPane(), font.deriveFont(Font.PLAIN, size));
    window.pack();
    place();
    fit();
    window.setModal(modal);
    window.setVisible(true);
  }

  /** Beside its image if there is room, so that a preview can be seen. */
  private void place() {
    GUI.centerOnImageJScreen(window);
    if (subject == null || subject.getWindow() == null) {
      return;
    }
    Rectangle beside = subject.getWindow().getBounds();
    Rectangle screen = GUI.getMaxWindowBounds(subject.getWindow());
    int left = beside.x - GAP - window.getWidth();
    int right = beside.x + beside.width + GAP;
    if (right + window.getWidth() <= screen.x + screen.width) {
      window.setLocation(right, beside.y);
    } else if (left >= screen.x) {
      window.setLocation(left, beside.y);
    } else {
      window.setLocation(screen.x + screen.width - window.getWidth(), beside.y);
    }
  }

  /** Closes a Browse button's menu if that is open, and otherwise cancels. */
  private void escape() {
    MenuSelectionManager menus = MenuSelectionManager.defaultManager();
    if (menus.getSelectedPath().length > 0) {
      menus.clearSelectedPath();
    } else {
      close(false);
    }
  }

  /** Closes the window, without what OK does. */
  void close(boolean accepted) {
    closing.run();
    window.dispose();
    answer.complete(accepted);
  }

  private static JButton button(String label, Runnable action) {
    JButton button = new JButton(label);
    button.setName(label);
    button.addActionListener(event -> action.run());
    return button;
  }

  private static void setFont(Component component, Font font) {
    component.setFont(font);
    if (component instanceof Container) {
      for (Component child : ((Container) component).getComponents()) {
        setFont(child, font);
      }
    }
  }
}
