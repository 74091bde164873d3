package kiln.imagej;

import ij.ImagePlus;
import ij.ImageStack;
import ij.WindowManager;
import java.lang.ref.WeakReference;
import java.util.Timer;
import java.util.TimerTask;
import kiln.core.Internal;
import kiln.io.image.ImageFile;

/**
 * Lets go of a virtual image's files soon after it is closed. Files that it was read from are
 * closed, since Windows lets no other program replace them until then. Java is made to collect it,
 * which frees its temporary files.
 *
 * <p>Those cannot simply be deleted on closing: ImageJ passes a stack on to another image, as in
 * making a composite, and a script may go on reading it. Batch mode does not even report that an
 * image was closed. So only the collector can tell that the stack is unused.
 */
@Internal
public final class ClosedImages {
  private static final long PERIOD_MILLIS = 250;
  private static final Object LOCK = new Object();

  /** How many readers are at work, and how many have ever finished. */
  private static int readers;

  private static long finished;

  private ClosedImages() {}

  /** Watches an image until its stack has been collected. */
  public static void watch(ImagePlus image) {
    Watch.TIMER.schedule(new Watch(image), PERIOD_MILLIS, PERIOD_MILLIS);
  }

  /** Keeps all files open until {@link #endReading}, since even a closed image may be read. */
  public static void startReading() {
    synchronized (LOCK) {
      readers++;
    }
  }

  public static void endReading() {
    synchronized (LOCK) {
      readers--;
      finished++;
    }
  }

  private static final class Watch extends TimerTask {
    static final Timer TIMER = new Timer("kiln-closed-images", true);

    private final WeakReference<ImageStack> stack;

    /** Null for a result. A cache may keep a file open after its stack has been collected. */
    private final ImageFile file;

    private int id;
    private long periodsClosed;
    private long nextCollection = 1;
    private long finishedBefore = -1;
    private boolean released;

    Watch(ImagePlus image) {
      id = image.getID();
      stack = new WeakReference<>(image.getStack());
      file = FileStack.fileOf(image).orElse(null);
    }

    @Override
    public void run() {
      boolean open = isOpen();
      releaseIfIdle(open);
      if (stack.get() == null) {
        if (file == null || released) {
          cancel();
        }
      } else if (open) {
        periodsClosed = 0;
        nextCollection = 1;
      } else if (++periodsClosed == nextCollection) {
        // Ever more rarely, as a script may hold an image that it never shows.
        nextCollection *= 4;
        System.gc();
      }
    }

    /** Closing drops what was decoded, so it waits for a whole period in which nothing was read. */
    private void releaseIfIdle(boolean open) {
      synchronized (LOCK) {
        boolean idle = readers == 0 && finished == finishedBefore;
        finishedBefore = finished;
        if (file != null && idle && !open && !released) {
          release();
        }
        released = idle && !open;
      }
    }

    private void release() {
      FileStack known = (FileStack) stack.get();
      try {
        if (known != null) {
          known.release();
        } else {
          file.close();
        }
      } catch (RuntimeException diskIsGone) {
        // Nobody is waiting for this file, and the timer must go on for the other images.
      }
    }

    /** Whether ImageJ has the image, or another to which it has passed the stack. */
    private boolean isOpen() {
      try {
        if (WindowManager.getImage(id) != null) {
          return true;
        }
        int[] ids = WindowManager.getIDList();
        for (int other : ids == null ? new int[0] : ids) {
          ImagePlus image = WindowManager.getImage(other);
          if (image.hasImageStack() && image.getImageStack() == stack.get()) {
            id = other;
            return true;
          }
        }
        return false;
      } catch (RuntimeException listChangedMeanwhile) {
        return true;
      }
    }
  }
}
