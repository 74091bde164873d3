package kiln.app.dialog;

import ij.ImagePlus;
import ij.gui.ImageCanvas;
import ij.gui.ImageRoi;
import ij.gui.Overlay;
import ij.process.ImageProcessor;
import java.awt.EventQueue;
import java.awt.image.BufferedImage;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import kiln.command.run.Failure;
import kiln.core.UsageException;

/**
 * Keeps a {@link PreviewRun} of a dialog's values drawn over its input. The picture goes on the
 * image's window and not into its overlay, so the image never holds it. It runs on the event
 * thread.
 */
final class Preview {
  private static final int SAMPLES = 10_007;

  private final Form form;

  /** One run at a time, on a thread that ends when it is idle. */
  private final ExecutorService worker =
      new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>());

  private PreviewRun current;
  private int slice;
  private int sampledPlane;
  private int sampledHash;
  private AtomicBoolean stale = new AtomicBoolean();
  private String status = "";
  private Runnable erase = () -> {};

  Preview(Form form) {
    this.form = form;
  }

  /** What the preview found, or why there is none. */
  String status() {
    return status;
  }

  /** What the command printed for the preview, or nothing while there is none. */
  Map<String, String> values() {
    return current == null ? Collections.emptyMap() : current.values();
  }

  /** Starts over if the values, the visible plane or its pixels have changed. */
  void update() {
    ImagePlus image = form.input().filter(input -> input.getCanvas() != null).orElse(null);
    try {
      UsageException.require(image != null, "It needs an open image.");
      form.check();
    } catch (UsageException e) {
      stop();
      status = "No preview. " + e.getMessage();
      return;
    }
    PreviewRun wanted = new PreviewRun(form, image);
    int wantedSlice = wanted.visibleSlice();
    boolean same = !wasEdited(image) && wanted.isSameAs(current);
    if (same && slice == wantedSlice) {
      return;
    }
    if (!same) {
      cancel();
      current = wanted;
      status = "Working on the preview...";
    }
    slice = wantedSlice;
    stale.set(true);
    stale = new AtomicBoolean();
    worker.execute(task(current, slice, stale, image.getCanvas()));
  }

  /** Cancels the work and takes the picture away. */
  void stop() {
    cancel();
    current = null;
    status = "";
    draw(null, null);
  }

  /**
   * Waits, on any thread, for a cancelled run to end. As it ends it closes the input's files, which
   * the real run may then open again.
   */
  void awaitIdle() {
    CompletableFuture.runAsync(() -> {}, worker).join();
  }

  /** Whether the visible plane has been edited since the last call, going by a sample of it. */
  private boolean wasEdited(ImagePlus image) {
    ImageProcessor pixels = image.getProcessor();
    int hash = 0;
    for (long i = 0; i < pixels.getPixelCount(); i += pixels.getPixelCount() / SAMPLES + 1) {
      hash = 31 * hash + pixels.get((int) i);
    }
    boolean edited = image.getCurrentSlice() == sampledPlane && hash != sampledHash;
    sampledPlane = image.getCurrentSlice();
    sampledHash = hash;
    return edited;
  }

  private void cancel() {
    stale.set(true);
    if (current != null) {
      current.cancel();
    }
  }

  private Runnable task(PreviewRun work, int plane, AtomicBoolean outdated, ImageCanvas canvas) {
    return () -> {
      if (outdated.get()) {
        return;
      }
      try {
        BufferedImage picture = work.picture(plane);
        publish(outdated, work.summary(), canvas, picture);
      } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
        publish(outdated, "No preview. " + new Failure(e).message(), canvas, null);
      }
    };
  }

  private void publish(
      AtomicBoolean outdated, String text, ImageCanvas canvas, BufferedImage picture) {
    EventQueue.invokeLater(
        () -> {
          if (!outdated.get()) {
            status = text;
            draw(canvas, picture);
          }
        });
  }

  private void draw(ImageCanvas canvas, BufferedImage picture) {
    erase.run();
    erase = () -> {};
    if (picture == null) {
      return;
    }
    Overlay own = canvas.getImage().getOverlay();
    boolean labelled = own != null && own.getDrawLabels();
    Overlay before = canvas.getShowAllList();
    Overlay drawn = new Overlay(new ImageRoi(0, 0, picture));
    drawn.selectable(false);
    canvas.setShowAllList(drawn);
    canvas.repaint();
    erase =
        () -> {
          if (canvas.getShowAllList() == drawn) {
            canvas.setShowAllList(before);
          }
          if (labelled) {
            // ImageJ turns these off when it draws a second list.
            own.drawLabels(true);
          }
          canvas.repaint();
        };
  }
}
