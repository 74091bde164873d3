package kiln.label.connect;

import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Shape;

/**
 * A label image that is yet to be written. Its file takes longer than its table, and keeps few
 * threads busy, so the two are made at once.
 */
@Internal
public final class PendingLabels {
  private final Runnable painting;

  /** Gives whole rows without the image, or is null. */
  private final BlockSource rows;

  private volatile boolean done;

  PendingLabels(Runnable painting, BlockSource rows) {
    this.painting = painting;
    this.rows = rows;
  }

  /** Labels that are written already. */
  public static PendingLabels none() {
    PendingLabels none = new PendingLabels(null, null);
    none.done = true;
    return none;
  }

  /** Does some work on the calling thread, and writes the labels meanwhile. */
  public void finishDuring(Runnable work, Job job) {
    if (done) {
      work.run();
    } else {
      job.both(work, this::finish);
    }
  }

  /** The labels, for work that may come too early for their written image, and then waits. */
  public BlockSource ahead(BlockSource written) {
    return done ? written : new Early(written);
  }

  private void finish() {
    if (!done) {
      synchronized (this) {
        if (!done) {
          painting.run();
          done = true;
        }
      }
    }
  }

  private final class Early implements BlockSource {
    private final BlockSource written;

    Early(BlockSource written) {
      this.written = written;
    }

    @Override
    public Shape shape() {
      return written.shape();
    }

    @Override
    public PixelType type() {
      return written.type();
    }

    @Override
    public void read(long start, Block into) {
      long width = shape().size(Shape.X);
      if (rows != null && start % width == 0 && into.length() % width == 0 && into.length() > 0) {
        rows.read(start, into);
      } else {
        finish();
        written.read(start, into);
      }
    }

    @Override
    public void read(Box box, Block into) {
      finish();
      written.read(box, into);
    }
  }
}
