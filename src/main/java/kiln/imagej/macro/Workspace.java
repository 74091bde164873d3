package kiln.imagej.macro;

import ij.IJ;
import ij.ImagePlus;
import ij.Prefs;
import ij.WindowManager;
import ij.gui.ImageWindow;
import ij.gui.Roi;
import ij.gui.Toolbar;
import ij.macro.Interpreter;
import ij.measure.Calibration;
import ij.measure.ResultsTable;
import ij.plugin.filter.Analyzer;
import ij.plugin.frame.RoiManager;
import ij.process.ImageConverter;
import ij.text.TextPanel;
import ij.text.TextWindow;
import java.awt.Color;
import java.awt.EventQueue;
import java.awt.HeadlessException;
import java.awt.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import kiln.core.Internal;
import kiln.core.KilnException;

/**
 * An empty ImageJ for macros to run in. The user's images, tables and ROIs are put away until it is
 * closed, so that a macro cannot count, change or close them. ImageJ keeps all these in static
 * fields, so only one thread can have a workspace.
 */
@Internal
public final class Workspace implements AutoCloseable {
  private static final ReentrantLock IN_USE = new ReentrantLock();

  private final boolean batchMode = Interpreter.batchMode;
  private final ImagePlus active = WindowManager.getCurrentImage();
  private final ResultsTable results = Analyzer.getResultsTable();
  private final TextPanel resultsPanel = IJ.isResultsWindow() ? IJ.getTextPanel() : null;
  private final Runnable restoreSettings = saveSettings();
  private final List<Window> windows = new ArrayList<>();
  private final List<ImagePlus> hiddenImages = new ArrayList<>();
  private final RoiManager manager = RoiManager.getRawInstance();
  private final Roi[] rois = manager == null ? new Roi[0] : manager.getRoisAsArray();

  private Workspace() {
    for (int id : Interpreter.getBatchModeImageIDs()) {
      hiddenImages.add(Interpreter.getBatchModeImage(id));
    }
    hiddenImages.forEach(Interpreter::removeBatchModeImage);
    int[] ids = WindowManager.getIDList();
    for (int id : ids == null ? new int[0] : ids) {
      windows.add(WindowManager.getImage(id).getWindow());
    }
    windows.addAll(tables());
    // A window that gets the focus becomes ImageJ's front one, on which a macro's functions act.
    windows.forEach(window -> window.setFocusableWindowState(false));
    windows.forEach(window -> window.setVisible(false));
    if (!windows.isEmpty() && !EventQueue.isDispatchThread()) {
      CompletableFuture.runAsync(() -> {}, EventQueue::invokeLater).join();
    }
    windows.forEach(WindowManager::removeWindow);
    IJ.setTextPanel(null);
  }

  public static Workspace open() {
    if (!IN_USE.tryLock()) {
      throw new KilnException("Another batch is running a macro, and ImageJ can run only one.");
    }
    Workspace workspace = new Workspace();
    try {
      workspace.clear();
    } catch (HeadlessException e) {
      IN_USE.unlock();
      throw new KilnException(
          "With no display, a macro needs the launcher kiln or kiln.cmd, or headless Fiji.", e);
    }
    return workspace;
  }

  /** Drops all that a macro has left. Images that are shown from now on get no window. */
  public void clear() {
    Interpreter.batchMode = true;
    WindowManager.setTempCurrentImage(null);
    WindowManager.setWindow(null);
    // Running a command also makes ImageJ forget that a macro failed, and which one called last.
    IJ.run("Close All");
    Analyzer.setResultsTable(new WindowlessResults(0));
    for (TextWindow table : tables()) {
      if (IJ.isResultsWindow() && table.getTextPanel() == IJ.getTextPanel()) {
        // The window stays, or it would open anew for each input.
        table.getTextPanel().setResultsTable(Analyzer.getResultsTable());
      } else {
        table.close(false);
      }
    }
    if (RoiManager.getRawInstance() != null) {
      RoiManager.getRawInstance().reset();
    }
    Analyzer.setRedirectImage(null);
    restoreSettings.run();
  }

  /** Brings back what the user had. */
  @Override
  public void close() {
    try {
      clear();
      tables().forEach(table -> table.close(false));
    } finally {
      IN_USE.unlock();
      restore();
    }
  }

  private void restore() {
    Interpreter.batchMode = batchMode;
    if (rois.length > 0) {
      RoiManager now =
          RoiManager.getRawInstance() == null ? new RoiManager() : RoiManager.getRawInstance();
      Arrays.stream(rois).forEach(roi -> now.add(roi, -1));
    }
    Analyzer.setResultsTable(results);
    IJ.setTextPanel(resultsPanel);
    // ImageJ does not tell whether they were saved, and asking once too often loses nothing.
    Analyzer.setUnsavedMeasurements(results.size() > 0);
    ImageWindow front = active == null ? null : active.getWindow();
    for (Window window : windows) {
      WindowManager.addWindow(window);
      window.setFocusableWindowState(true);
      // The focus arrives later, and would then make another image the active one.
      window.setAutoRequestFocus(window == front);
      window.setVisible(true);
      window.setAutoRequestFocus(true);
    }
    hiddenImages.forEach(Interpreter::addBatchModeImage);
    if (front != null) {
      front.toFront();
      WindowManager.setCurrentWindow(front);
    }
    WindowManager.setTempCurrentImage(front == null || batchMode ? active : null);
  }

  /** The text windows, apart from the log. */
  private static List<TextWindow> tables() {
    List<TextWindow> tables = new ArrayList<>();
    for (Window window : WindowManager.getAllNonImageWindows()) {
      if (window instanceof TextWindow && !((TextWindow) window).getTitle().equals("Log")) {
        tables.add((TextWindow) window);
      }
    }
    return tables;
  }

  /** Returns what brings back the settings that macros commonly change and results depend on. */
  private static Runnable saveSettings() {
    int measurements = Analyzer.getMeasurements();
    int precision = Analyzer.getPrecision();
    boolean blackBackground = Prefs.blackBackground;
    boolean scaling = ImageConverter.getDoScaling();
    Color foreground = Toolbar.getForegroundColor();
    Color background = Toolbar.getBackgroundColor();
    Calibration global = ImagePlus.getStaticGlobalCalibration();
    return () -> {
      Analyzer.setMeasurements(measurements);
      Analyzer.setPrecision(precision);
      Prefs.blackBackground = blackBackground;
      ImageConverter.setDoScaling(scaling);
      Toolbar.setForegroundColor(foreground);
      Toolbar.setBackgroundColor(background);
      new ImagePlus().setGlobalCalibration(global);
    };
  }
}
