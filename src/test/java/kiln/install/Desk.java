package kiln.install;

import ij.IJ;
import ij.ImagePlus;
import ij.Menus;
import ij.WindowManager;
import ij.text.TextWindow;
import java.awt.AWTException;
import java.awt.Component;
import java.awt.Container;
import java.awt.Dialog;
import java.awt.EventQueue;
import java.awt.Menu;
import java.awt.MenuItem;
import java.awt.Rectangle;
import java.awt.Robot;
import java.awt.Toolkit;
import java.awt.Window;
import java.awt.event.ActionEvent;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.swing.AbstractButton;
import javax.swing.JComboBox;
import javax.swing.JList;
import javax.swing.text.JTextComponent;

/** A person's hands and eyes at a running ImageJ. It knows no class of Kiln's. */
final class Desk {
  private Desk() {}

  static List<MenuItem> kilnMenu() {
    return entriesOf(Menus.getImageJMenu("Plugins>Kiln"));
  }

  private static List<MenuItem> entriesOf(Menu menu) {
    return IntStream.range(0, menu.getItemCount())
        .mapToObj(menu::getItem)
        .filter(item -> !item.getLabel().equals("-"))
        .flatMap(item -> item instanceof Menu ? entriesOf((Menu) item).stream() : Stream.of(item))
        .collect(Collectors.toList());
  }

  static void choose(String title) {
    MenuItem item = kilnMenu().stream().filter(i -> i.getLabel().equals(title)).findFirst().get();
    onEventThread(
        () -> item.dispatchEvent(new ActionEvent(item, ActionEvent.ACTION_PERFORMED, title)));
  }

  /** Waits for a dialog whose title starts with the words. */
  static Dialog dialog(String title) {
    await("the dialog " + title, () -> showing(title).isPresent());
    return showing(title).get();
  }

  static Optional<Dialog> showing(String title) {
    return Arrays.stream(Window.getWindows())
        .filter(window -> window instanceof Dialog && window.isShowing())
        .map(Dialog.class::cast)
        .filter(dialog -> dialog.getTitle().startsWith(title))
        .findFirst();
  }

  /** Waits until a menu command has ended. ImageJ names its thread after it. */
  static void awaitEnd(String title) {
    await(
        "the end of " + title,
        () ->
            Thread.getAllStackTraces().keySet().stream().noneMatch(t -> t.getName().equals(title)));
  }

  static void type(Dialog dialog, String name, String text) {
    Component widget = widget(dialog, name);
    onEventThread(
        () -> {
          if (widget instanceof JComboBox) {
            ((JComboBox<?>) widget).setSelectedItem(text);
          } else if (widget instanceof JList) {
            ((JList<?>) widget).setSelectedValue(text, true);
          } else if (widget instanceof AbstractButton) {
            ((AbstractButton) widget).setSelected(Boolean.parseBoolean(text));
          } else {
            ((JTextComponent) widget).setText(text);
          }
        });
  }

  static String read(Dialog dialog, String name) {
    Component widget = widget(dialog, name);
    return widget instanceof JComboBox
        ? String.valueOf(((JComboBox<?>) widget).getSelectedItem())
        : ((JTextComponent) widget).getText();
  }

  static void click(Dialog dialog, String name) {
    onEventThread(() -> ((AbstractButton) widget(dialog, name)).doClick(0));
  }

  static Component widget(Dialog dialog, String name) {
    return partsOf(dialog).stream()
        .filter(part -> name.equals(part.getName()))
        .findFirst()
        .orElseThrow(() -> new AssertionError(dialog.getTitle() + " has no " + name));
  }

  static List<Component> partsOf(Component whole) {
    List<Component> parts = new ArrayList<>();
    parts.add(whole);
    if (whole instanceof Container) {
      Arrays.stream(((Container) whole).getComponents()).forEach(c -> parts.addAll(partsOf(c)));
    }
    return parts;
  }

  /** The open images and tables, as text that is equal only for equal results. */
  static List<String> contents() {
    List<String> contents = new ArrayList<>();
    for (String title : WindowManager.getImageTitles()) {
      ImagePlus image = WindowManager.getImage(title);
      Object[] planes =
          IntStream.rangeClosed(1, image.getStackSize())
              .mapToObj(image.getStack()::getPixels)
              .toArray();
      int drawn = image.getOverlay() == null ? 0 : image.getOverlay().size();
      contents.add(title + " " + Arrays.deepHashCode(planes) + " " + drawn);
    }
    for (Window window : WindowManager.getAllNonImageWindows()) {
      if (window instanceof TextWindow && ((TextWindow) window).getResultsTable() != null) {
        TextWindow table = (TextWindow) window;
        contents.add(table.getTitle() + " " + table.getTextPanel().getText().hashCode());
      }
    }
    return contents;
  }

  /** Closes every image, table and the log. */
  static void clear() {
    for (String title : WindowManager.getImageTitles()) {
      ImagePlus image = WindowManager.getImage(title);
      image.changes = false;
      image.close();
    }
    for (Window window : WindowManager.getAllNonImageWindows()) {
      if (window instanceof TextWindow) {
        ((TextWindow) window).close(false);
      }
    }
  }

  /** Saves the screen in the folder that the property {@code kiln.screenshots} names, if any. */
  static void photograph(String name) {
    String folder = System.getProperty("kiln.screenshots", "");
    if (folder.isEmpty()) {
      return;
    }
    IJ.wait(700);
    try {
      Rectangle screen = new Rectangle(Toolkit.getDefaultToolkit().getScreenSize());
      ImageIO.write(
          new Robot().createScreenCapture(screen), "png", new File(folder, name + ".png"));
    } catch (AWTException | IOException e) {
      throw new AssertionError(e);
    }
  }

  static void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(4);
    while (!condition.getAsBoolean()) {
      require(System.nanoTime() < deadline, "Waited in vain for " + what);
      IJ.wait(20);
    }
  }

  static void require(boolean condition, String problem) {
    if (!condition) {
      photograph("failure");
      throw new AssertionError(problem);
    }
  }

  static void onEventThread(Runnable action) {
    try {
      EventQueue.invokeAndWait(action);
    } catch (InterruptedException | InvocationTargetException e) {
      throw new AssertionError(e);
    }
  }
}
