package kiln.app;

import ij.IJ;
import ij.ImagePlus;
import ij.Prefs;
import ij.gui.GUI;
import ij.gui.ImageCanvas;
import ij.text.TextPanel;
import ij.text.TextWindow;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.FontMetrics;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kiln.imagej.ImageInfos;

/**
 * Sizes new windows, and moves them to free parts of the screen. ImageJ would pile them up on their
 * input.
 */
final class Placement {
  private static final int STEP = 16;

  /** A tiny image is magnified to at most this many of the screen's pixels. */
  private static final int READABLE = 360;

  private static final int MOST_ZOOM = 32;

  /** The rows that decide a table's width, and the most that its window has room for at first. */
  private static final int ROWS = 8;

  /** A long table's window shows a row for so many pixels of the screen's height. */
  private static final int SCREEN_PER_ROW = 160;

  /** ImageJ's margin around a column's text, and the room for a scroll bar. */
  private static final int MARGIN = 16;

  /** ImageJ does not tell which font a table has. This is no smaller than its default. */
  private static final Font TABLE_FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 16);

  private final List<Window> earlier = showing();

  /** Moves each window that has opened since this was made, the largest first. */
  void spreadNewWindows() {
    Rectangle screen = GUI.getMaxWindowBounds(IJ.getInstance());
    // ImageJ's own window counts several times, as it must stay within reach.
    List<Rectangle> taken = new ArrayList<>(Collections.nCopies(4, IJ.getInstance().getBounds()));
    earlier.stream().filter(Window::isShowing).forEach(window -> taken.add(window.getBounds()));
    List<Window> opened = showing();
    opened.removeAll(earlier);
    opened.sort((a, b) -> Long.compare(area(b.getBounds()), area(a.getBounds())));
    List<Rectangle> places = opened.stream().map(Window::getBounds).collect(Collectors.toList());
    spread(places, taken, screen);
    for (int i = 0; i < opened.size(); i++) {
      opened.get(i).setLocation(places.get(i).getLocation());
    }
  }

  /** Moves each window to its freest place, and then again, when all the others have theirs. */
  static void spread(List<Rectangle> windows, List<Rectangle> fixed, Rectangle screen) {
    List<Rectangle> taken = new ArrayList<>(fixed);
    for (int round = 0; round < 2; round++) {
      for (Rectangle window : windows) {
        taken.removeIf(other -> other == window);
        window.setLocation(freest(window, taken, screen));
        taken.add(window);
      }
    }
  }

  /**
   * Makes room in the log for its new lines. One that is new or has grown is moved with the new
   * windows.
   */
  void fitLog(LogWindow log) {
    TextWindow window = log.ifWritten().orElse(null);
    if (window == null) {
      return;
    }
    TextPanel text = window.getTextPanel();
    FontMetrics font = fontOf(window);
    int rows = Math.min(2 * ROWS, log.newLines());
    int width = 0;
    for (int row = text.getLineCount() - rows; row < text.getLineCount(); row++) {
      width = Math.max(width, font.stringWidth(text.getLine(row)) + 3 * MARGIN);
    }
    Rectangle screen = GUI.getMaxWindowBounds(window);
    int height = heightFor(window, rows + 1);
    if (!log.ifNew().isPresent()) {
      width = Math.max(width, window.getWidth());
      height = Math.max(height, window.getHeight());
    }
    Dimension size = new Dimension(Math.min(width, screen.width), Math.min(height, screen.height));
    if (!size.equals(window.getSize())) {
      window.setSize(size);
      window.validate();
      earlier.remove(window);
    }
  }

  /** Zooms in on an image whose window would be too narrow to show its title. */
  static void magnifyIfTiny(ImagePlus image) {
    int times = READABLE / Math.max(image.getWidth(), image.getHeight());
    ImageCanvas canvas = image.getCanvas();
    if (times > 1 && canvas != null && !ImageInfos.isPlot(image)) {
      int zoom = Math.min(Integer.highestOneBit(times), MOST_ZOOM);
      canvas.setMagnification(zoom);
      canvas.setSize(zoom * image.getWidth(), zoom * image.getHeight());
      image.getWindow().pack();
    }
  }

  /** Sizes a table's window to its columns and its first rows, as far as the screen allows. */
  static void fitTable(TextWindow window) {
    TextPanel table = window.getTextPanel();
    FontMetrics font = fontOf(window);
    int rows = Math.min(ROWS, table.getLineCount());
    Map<Integer, Integer> widths = new HashMap<>();
    for (int row = -1; row < rows; row++) {
      String[] cells = (row < 0 ? table.getColumnHeadings() : table.getLine(row)).split("\t");
      for (int column = 0; column < cells.length; column++) {
        widths.merge(column, font.stringWidth(cells[column]) + MARGIN, Math::max);
      }
    }
    Rectangle screen = GUI.getMaxWindowBounds(window);
    int wanted = 3 * MARGIN + widths.values().stream().mapToInt(Integer::intValue).sum();
    int width = Math.min(screen.width, Math.max(wanted, 20 * MARGIN));
    // A table that needs scrolling anyway leaves a low screen's room to the other results.
    boolean whole = rows == table.getLineCount();
    int shown = whole ? rows : Math.min(rows, screen.height / SCREEN_PER_ROW);
    int height = heightFor(window, shown + 2);
    int x = Math.min(window.getX(), screen.x + screen.width - width);
    window.setBounds(x, window.getY(), width, height);
    window.validate();
  }

  private static FontMetrics fontOf(TextWindow window) {
    return window.getFontMetrics(
        TABLE_FONT.deriveFont((float) (TABLE_FONT.getSize() * Prefs.getGuiScale())));
  }

  /** The height at which a window shows so many lines above its scroll bar. */
  private static int heightFor(TextWindow window, int lines) {
    int frame = window.getHeight() - window.getTextPanel().getHeight();
    return frame + (lines + 1) * (fontOf(window).getHeight() + 2);
  }

  /** Where a window covers least of the others, and of such places the nearest to where it is. */
  static Point freest(Rectangle window, List<Rectangle> others, Rectangle screen) {
    Point best = window.getLocation();
    double least = Double.MAX_VALUE;
    for (int y = screen.y; y + window.height <= screen.y + screen.height; y += STEP) {
      for (int x = screen.x; x + window.width <= screen.x + screen.width; x += STEP) {
        Rectangle place = new Rectangle(x, y, window.width, window.height);
        double cost = window.getLocation().distance(x, y);
        for (Rectangle other : others) {
          // By share, so that a small window is not hidden to spare a corner of a large one.
          cost += 1e6 * area(place.intersection(other)) / Math.max(1, area(other));
        }
        if (cost < least) {
          least = cost;
          best = place.getLocation();
        }
      }
    }
    return best;
  }

  private static long area(Rectangle box) {
    return box.isEmpty() ? 0 : (long) box.width * box.height;
  }

  private static List<Window> showing() {
    return Arrays.stream(Window.getWindows())
        .filter(Window::isShowing)
        .collect(Collectors.toList());
  }
}
