package kiln.install;

import ij.IJ;
import ij.ImagePlus;
import ij.WindowManager;
import ij.gui.ImageCanvas;
import ij.gui.Line;
import ij.gui.OvalRoi;
import ij.gui.PlotWindow;
import ij.gui.PointRoi;
import ij.gui.Roi;
import java.awt.Point;
import java.awt.Toolkit;
import java.awt.event.MouseEvent;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** The visit of {@link MenuWalk} to Kiln Live Spectrum, which opens a plot and no dialog. */
final class LiveSpectrumVisit {
  static final String TITLE = "Kiln Live Spectrum";

  private LiveSpectrumVisit() {}

  /** Starts with the sample cube as the active image. */
  static void run() {
    ImagePlus cube = IJ.getImage();
    int listeners = Toolkit.getDefaultToolkit().getAWTEventListeners().length;
    Desk.choose(TITLE);
    Desk.awaitEnd(TITLE);
    PlotWindow window = (PlotWindow) WindowManager.getImage("Live spectrum of cube").getWindow();
    moveTo(cube, 10, 20);
    awaitMean(window, cube, new Roi(10, 20, 1, 1));
    for (Roi selection :
        new Roi[] {
          new OvalRoi(-10, 30, 70, 50),
          new PointRoi(new int[] {5, 90}, new int[] {7, 60}, 2),
          new Line(3, 40, 80, 40)
        }) {
      cube.setRoi(selection);
      awaitMean(window, cube, selection);
    }
    cube.deleteRoi();
    IJ.runMacro("run('Kiln False Colour', 'input=cube');");
    ImagePlus picture = WindowManager.getImage("cube-colour");
    moveTo(picture, 100, 90);
    awaitMean(window, cube, new Roi(100, 90, 1, 1));
    picture.setRoi(20, 20, 60, 60);
    awaitMean(window, cube, picture.getRoi());
    window.toFront();
    Desk.photograph(TITLE + " result");
    window.close();
    closeInMidDraw(cube);
    Desk.await(
        "the end of listening",
        () -> Toolkit.getDefaultToolkit().getAWTEventListeners().length == listeners);
  }

  /** A macro may close the plot from its own thread while the event thread draws it. */
  private static void closeInMidDraw(ImagePlus cube) {
    List<Throwable> thrown = new CopyOnWriteArrayList<>();
    UncaughtExceptionHandler usual = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler((thread, e) -> thrown.add(e));
    for (int delay = 0; delay < 12; delay++) {
      WindowManager.setTempCurrentImage(cube);
      IJ.run(TITLE);
      cube.setRoi(delay, delay, 9, 9);
      IJ.wait(2 * delay);
      WindowManager.getImage("Live spectrum of cube").close();
      Desk.onEventThread(() -> {});
    }
    WindowManager.setTempCurrentImage(null);
    Thread.setDefaultUncaughtExceptionHandler(usual);
    Desk.require(thrown.isEmpty(), "Closing the plot threw " + thrown);
  }

  private static void moveTo(ImagePlus image, int x, int y) {
    ImageCanvas canvas = image.getCanvas();
    Desk.onEventThread(
        () ->
            canvas.dispatchEvent(
                new MouseEvent(
                    canvas,
                    MouseEvent.MOUSE_MOVED,
                    0,
                    0,
                    canvas.screenX(x),
                    canvas.screenY(y),
                    0,
                    false)));
  }

  private static void awaitMean(PlotWindow window, ImagePlus cube, Roi selection) {
    Point[] points =
        Arrays.stream(selection.getContainedPoints())
            .filter(point -> point.x >= 0)
            .toArray(Point[]::new);
    double[] means = new double[cube.getStackSize()];
    Arrays.setAll(
        means,
        band ->
            Arrays.stream(points)
                .mapToDouble(point -> cube.getStack().getVoxel(point.x, point.y, band))
                .average()
                .getAsDouble());
    Desk.await(
        "the spectrum of " + selection,
        () -> {
          // The mean is drawn after the two lines of its spread.
          float[] drawn = window.getPlot().getDataObjectArrays(2)[1];
          return IntStream.range(0, means.length)
              .allMatch(band -> Math.abs(drawn[band] - means[band]) <= 1e-5 * means[band]);
        });
  }
}
