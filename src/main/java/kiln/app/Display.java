package kiln.app;

import ij.IJ;
import ij.ImagePlus;
import ij.WindowManager;
import ij.measure.ResultsTable;
import ij.plugin.filter.Analyzer;
import ij.plugin.frame.Recorder;
import ij.text.TextWindow;
import java.awt.Frame;
import java.awt.GraphicsEnvironment;
import java.awt.Window;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.app.batch.Batch;
import kiln.command.run.Outcome;
import kiln.core.Job;
import kiln.core.Table;
import kiln.imagej.Tables;
import kiln.imagej.cube.CubeViewing;

/** Shows results in ImageJ, so that macros find them the same way with a display and without. */
final class Display {
  private static final String RESULTS = "Results";

  /** The Results table if Kiln made it, its size and columns then, and the command. */
  private static WeakReference<ResultsTable> ownResults = new WeakReference<>(null);

  private static String ownLayout;
  private static String ownCommand;

  private Display() {}

  /** Whether there is an ImageJ window, and so a person to see dialogs. */
  static boolean exists() {
    return IJ.getInstance() != null && !GraphicsEnvironment.isHeadless();
  }

  /**
   * Shows the tables and images, and leaves the main image active. The main table becomes the
   * Results table, which is the only one that a macro can read with no display.
   */
  static void show(String title, Outcome outcome) {
    show(title, outcome, false);
  }

  private static void show(String title, Outcome outcome, boolean clicked) {
    Iterator<Map.Entry<String, Table>> tables = outcome.tables().entrySet().iterator();
    Table main = tables.hasNext() ? tables.next().getValue() : null;
    ResultsTable[] results = new ResultsTable[1];
    // Drawing an overlay takes about as long as filling its table.
    Job.unwatched()
        .both(
            () -> outcome.effects().forEach(Runnable::run),
            () -> results[0] = main == null ? null : Tables.toResults(main));
    outcome.lines().forEach(IJ::log);
    if (main != null) {
      showAsResults(title, results[0], clicked);
    }
    while (exists() && tables.hasNext()) {
      Map.Entry<String, Table> table = tables.next();
      showBehindResults(table.getKey(), Tables.toResults(table.getValue()), clicked);
    }
    List<ImagePlus> images = outcome.images();
    for (int i = images.size() - 1; i >= 0; i--) {
      ImagePlus image = images.get(i);
      image.setTitle(unusedImageTitle(image.getTitle()));
      image.show();
    }
    IJ.showStatus(values(title, outcome));
  }

  /**
   * As {@link #show} for a person who clicked: it spreads the windows, and logs what none shows.
   */
  static void present(String title, Outcome outcome, LogWindow log) {
    Placement placement = new Placement();
    boolean recording = Recorder.record;
    // Each new window would record a selectImage line, which ties a macro to these titles.
    Recorder.record = false;
    try {
      if (Stream.of(outcome.images(), outcome.tables().keySet(), outcome.lines(), outcome.effects())
          .allMatch(Collection::isEmpty)) {
        IJ.log(values(title, outcome));
      }
      outcome.files().forEach(file -> IJ.log(title + " saved " + file));
      show(title, outcome, true);
      outcome.images().forEach(CubeViewing::leaveDarkBand);
      placement.fitLog(log);
      outcome.images().forEach(Placement::magnifyIfTiny);
      placement.spreadNewWindows();
      if ((recording || log.newLines() > 0) && !outcome.images().isEmpty()) {
        outcome.images().get(0).waitTillActivated();
      }
      log.raise();
    } finally {
      Recorder.record = recording && Recorder.getInstance() != null;
    }
  }

  static void error(String message) {
    IJ.showMessage("Kiln", message.replaceAll("(.{50,80}) (?=.{10})", "$1\n"));
  }

  /** The device comes last, as the status bar is short. */
  private static String values(String title, Outcome outcome) {
    return outcome.values().entrySet().stream()
        .filter(value -> !value.getValue().isEmpty())
        .sorted(Comparator.comparing(value -> value.getKey().equals("device")))
        .map(value -> value.getKey() + "=" + shortened(value.getValue()))
        .collect(Collectors.joining(", ", title + ": ", ""));
  }

  private static String shortened(String value) {
    return value.matches("-?\\d{1,5}\\.\\d{6,}")
        ? new BigDecimal(value).round(new MathContext(6)).toPlainString()
        : value;
  }

  /**
   * Keeps the old Results under another title if they are someone's measurements, or another
   * command's. A macro's commands replace each other's, or a loop would open a window on each
   * round, but a manifest never takes the place of measurements.
   */
  private static synchronized void showAsResults(
      String command, ResultsTable table, boolean clicked) {
    ResultsTable old = Analyzer.getResultsTable();
    boolean foreign = old != ownResults.get() || !layoutOf(old).equals(ownLayout);
    boolean another = !command.equals(ownCommand) && (clicked || command.equals(Batch.TITLE));
    if (exists() && (foreign || another) && old.size() > 0 && IJ.isResultsWindow()) {
      IJ.renameResults(RESULTS, unusedTitle());
    }
    Analyzer.setResultsTable(table);
    if (exists()) {
      showTable(RESULTS, table, clicked || command.equals(Batch.TITLE));
    }
    ownResults = new WeakReference<>(table);
    ownLayout = layoutOf(table);
    ownCommand = command;
  }

  /** A window that is already open keeps its size, unless a person waits to read it. */
  private static void showTable(String title, ResultsTable table, boolean awaited) {
    Window before = WindowManager.getWindow(title);
    table.show(title);
    Window window = WindowManager.getWindow(title);
    if (window instanceof TextWindow && (awaited || window != before)) {
      Placement.fitTable((TextWindow) window);
    }
  }

  private static void showBehindResults(String title, ResultsTable table, boolean awaited) {
    Frame open = WindowManager.getFrame(title);
    TextWindow window = open instanceof TextWindow ? (TextWindow) open : new SideTable(title);
    window.setAutoRequestFocus(false);
    showTable(title, table, awaited || window != open);
    window.setAutoRequestFocus(true);
    WindowManager.setWindow(WindowManager.getFrame(RESULTS));
  }

  private static String layoutOf(ResultsTable table) {
    return table.size() + " " + table.getColumnHeadings();
  }

  /** ImageJ's own search for a free title overlooks the images of batch mode. */
  private static String unusedImageTitle(String wanted) {
    List<String> taken = Arrays.asList(WindowManager.getImageTitles());
    String title = wanted;
    for (int number = 1; taken.contains(title); number++) {
      title = wanted + "-" + number;
    }
    return title;
  }

  private static String unusedTitle() {
    int number = 1;
    while (WindowManager.getWindow(RESULTS + "-" + number) != null) {
      number++;
    }
    return RESULTS + "-" + number;
  }
}
