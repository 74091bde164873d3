package kiln.app;

import ij.IJ;
import ij.ImageListener;
import ij.ImagePlus;
import ij.WindowManager;
import ij.gui.ImageCanvas;
import ij.gui.Plot;
import ij.gui.PlotWindow;
import ij.gui.Roi;
import ij.gui.RoiListener;
import ij.plugin.PlugIn;
import java.awt.AWTEvent;
import java.awt.EventQueue;
import java.awt.Point;
import java.awt.Toolkit;
import java.awt.event.AWTEventListener;
import java.awt.event.MouseEvent;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import kiln.command.run.Failure;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.UsageException;
import kiln.imagej.cube.Cubes;
import kiln.imagej.cube.SelectedSpectrum;

/**
 * Kiln Live Spectrum: a plot that follows the selection on a cube, or else the cursor. It also
 * follows them on the cube's false-colour pictures. Spectra are read on a thread of their own, so
 * that a cube on disk never holds up the mouse.
 */
@Internal
public final class LiveSpectrum implements PlugIn {
  private static final String TITLE = "Kiln Live Spectrum";

  @Override
  public void run(String unused) {
    Bridge.guarded(
        (options, scripted, recording) -> {
          UsageException.require(
              Display.exists(), TITLE + " needs a screen. Use Kiln Plot Spectra.");
          ImagePlus active = WindowManager.getCurrentImage();
          UsageException.require(active != null, "Open a cube first.");
          ImagePlus cube = Cubes.pictured(active).map(WindowManager::getImage).orElse(active);
          UsageException.require(
              Cubes.of(cube).bands() > 1,
              "'" + cube.getTitle() + "' has only one band. Choose a cube.");
          ImagePlus open = WindowManager.getImage(titleFor(cube));
          if (open != null && open.getWindow() instanceof PlotWindow) {
            open.getWindow().toFront();
          } else {
            new Follower(cube).start(active);
          }
        });
  }

  private static String titleFor(ImagePlus cube) {
    return "Live spectrum of " + cube.getTitle();
  }

  /** Keeps one plot window up to date until it or its cube is closed. */
  private static final class Follower implements AWTEventListener, RoiListener, ImageListener {
    private final ImagePlus cube;
    private final String title;

    /** It has at most one task waiting, which is the newest. */
    private final ExecutorService reader =
        new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(1),
            new ThreadPoolExecutor.DiscardOldestPolicy());

    private volatile Point cursor;
    private PlotWindow window;

    Follower(ImagePlus cube) {
      this.cube = cube;
      title = titleFor(cube);
      cursor = new Point(cube.getWidth() / 2, cube.getHeight() / 2);
    }

    void start(ImagePlus active) {
      window = plot(active.getRoi()).orElseGet(() -> plot(null).get()).show();
      if (window == null) {
        throw new KilnException(TITLE + " shows no plot in batch mode. Use Kiln Plot Spectra.");
      }
      Toolkit.getDefaultToolkit().addAWTEventListener(this, AWTEvent.MOUSE_MOTION_EVENT_MASK);
      Roi.addRoiListener(this);
      ImagePlus.addImageListener(this);
    }

    @Override
    public void eventDispatched(AWTEvent event) {
      if (event.getSource() instanceof ImageCanvas) {
        ImageCanvas canvas = (ImageCanvas) event.getSource();
        MouseEvent mouse = (MouseEvent) event;
        if (follows(canvas.getImage())) {
          cursor = new Point(canvas.offScreenX(mouse.getX()), canvas.offScreenY(mouse.getY()));
          if (canvas.getImage().getRoi() == null) {
            update(null);
          }
        }
      }
    }

    @Override
    public void roiModified(ImagePlus image, int change) {
      if (image != null && follows(image)) {
        // ImageJ tells of a selection before it has finished changing it.
        EventQueue.invokeLater(() -> update(image.getRoi()));
      }
    }

    @Override
    public void imageClosed(ImagePlus image) {
      if (image == cube || window.isClosed() || image == window.getImagePlus()) {
        Toolkit.getDefaultToolkit().removeAWTEventListener(this);
        Roi.removeRoiListener(this);
        // ImageJ is still going through its listeners.
        EventQueue.invokeLater(() -> ImagePlus.removeImageListener(this));
        reader.shutdown();
      }
    }

    @Override
    public void imageOpened(ImagePlus image) {}

    @Override
    public void imageUpdated(ImagePlus image) {}

    private boolean follows(ImagePlus image) {
      return image == cube || Cubes.pictured(image).filter(cube.getTitle()::equals).isPresent();
    }

    private void update(Roi selection) {
      Roi copy = selection == null ? null : (Roi) selection.clone();
      reader.execute(
          () -> {
            try {
              plot(copy).ifPresent(plot -> EventQueue.invokeLater(() -> draw(plot)));
            } catch (RuntimeException e) {
              // The cube may be changed or closed while it is read.
              IJ.showStatus(TITLE + ": " + new Failure(e).message());
            }
          });
    }

    private void draw(Plot plot) {
      try {
        if (!window.isClosed()) {
          plot.useTemplate(window.getPlot(), Plot.COPY_SIZE);
          window.drawPlot(plot);
        }
      } catch (RuntimeException e) {
        // A macro closes the window from its own thread, which frees the plot as it is drawn.
        if (!window.isClosed()) {
          throw e;
        }
      }
    }

    /** The plot of a selection, or of the pixel under the cursor if that is null. */
    private Optional<Plot> plot(Roi selection) {
      Point at = cursor;
      Roi area = selection != null ? selection : new Roi(at.x, at.y, 1, 1);
      String name = selection != null ? "Selection" : "x=" + at.x + ", y=" + at.y;
      return SelectedSpectrum.plot(title, Cubes.of(cube), area, name, Job.unwatched());
    }
  }
}
