package kiln.segment.distance;

import java.util.Arrays;
import kiln.core.Block;
import kiln.core.Box;
import kiln.core.Conversions;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.core.Tiler;

/** One thread of the Java engine, for a stage of one axis. It works on one box at a time. */
final class JavaLines implements Job.Worker {
  /** A box of this many pixels stays in the processor's cache. */
  private static final int CACHED_PIXELS = 1 << 16;

  /** A box across rows has up to this many, so that its rows are not too short to copy quickly. */
  private static final int MOST_PIXELS = 1 << 19;

  /** A cost, an index, and a sample of each image that a stage reads or writes. */
  private static final int BYTES_PER_PIXEL = 44;

  /** Samples are converted this many at a time. */
  private static final int RUN = 2048;

  private final Stage stage;
  private final Metric metric;
  private final Tiler boxes;
  private final long[] costs;
  private final int[] nearest;
  private final Envelope envelope;
  private final double[] values = new double[RUN];
  private final Scratch images = new Scratch();
  private final Scratch masks = new Scratch();
  private final Scratch storedCosts = new Scratch();
  private final Scratch results = new Scratch();

  private JavaLines(Stage stage, Tiler boxes) {
    this.stage = stage;
    this.boxes = boxes;
    metric = stage.search.metric;
    Shape largest = boxes.largestWindow();
    costs = new long[Math.toIntExact(largest.count())];
    nearest = stage.search.expands ? new int[costs.length] : null;
    envelope = new Envelope(stage.search, stage.firstAxis, costs, nearest);
  }

  static void run(Stage stage, Job job) {
    long most = job.budget().available() / BYTES_PER_PIXEL;
    long shared = stage.search.metric.shape.count() / Job.threads();
    long wanted = stage.firstAxis == 0 ? 0 : Math.min(MOST_PIXELS, shared);
    Tiler boxes = stage.boxes(Math.min(Math.max(CACHED_PIXELS, wanted), most / Job.threads()));
    long threads = Math.max(1, Math.min(Job.threads(), most / boxes.largestWindow().count()));
    job.forEach(boxes.count(), (int) threads, () -> new JavaLines(stage, boxes));
  }

  @Override
  public void run(long piece) {
    Box box = boxes.core(piece);
    int count = (int) box.count();
    Block image = stage.image == null ? null : images.read(stage.image, box);
    Block stored = stage.costs == null ? null : storedCosts.read(stage.costs, box);
    for (int done = 0; done < count; done += RUN) {
      int length = Math.min(RUN, count - done);
      if (stored == null) {
        findSites(image.slice(done, length), done);
      } else {
        loadCosts(stored.slice(done, length), done);
      }
    }
    sweep(count, (int) box.shape().stride(stage.firstAxis));
    if (stage.nextCosts != null) {
      Block next = storedCosts.spare(metric.costType(), count);
      for (int done = 0; done < count; done += RUN) {
        storeCosts(next, done, Math.min(count, done + RUN));
      }
      stage.nextCosts.write(box, next);
    }
    if (stage.result != null) {
      Block result = results.spare(stage.result.type(), count);
      if (stage.search.expands) {
        chooseLabels(count, stage.mask == null ? null : masks.read(stage.mask, box));
        gather(image, result);
      } else {
        for (int done = 0; done < count; done += RUN) {
          storeDistances(result.floats(), done, Math.min(count, done + RUN));
        }
      }
      stage.result.write(box, result);
    }
  }

  private void findSites(Block image, int at) {
    long object = stage.search.expands ? 0 : metric.none;
    long background = metric.none - object;
    int count = image.length();
    if (image.type() == PixelType.UINT16) {
      short[] levels = image.shorts();
      for (int i = 0, from = image.offset(); i < count; i++) {
        costs[at + i] = levels[from + i] != 0 ? object : background;
      }
    } else {
      Conversions.toDoubles(image, values, 0);
      for (int i = 0; i < count; i++) {
        costs[at + i] = Math.abs(values[i]) > 0 ? object : background;
      }
    }
  }

  private void sweep(int count, int stride) {
    int sheet = (int) metric.shape.size(stage.firstAxis) * stride;
    for (int first = 0; first < count; first += sheet) {
      if (stage.firstAxis == 0) {
        envelope.solveRow(first);
      } else {
        envelope.solveAbreast(first, stride);
      }
    }
  }

  private void loadCosts(Block stored, int at) {
    int from = stored.offset();
    int count = stored.length();
    if (metric.wide) {
      double[] bits = stored.doubles();
      for (int i = 0; i < count; i++) {
        costs[at + i] = Double.doubleToRawLongBits(bits[from + i]);
      }
    } else {
      int[] ints = stored.ints();
      for (int i = 0; i < count; i++) {
        costs[at + i] = ints[from + i];
      }
    }
  }

  private void storeCosts(Block stored, int from, int to) {
    if (metric.wide) {
      double[] bits = stored.doubles();
      for (int i = from; i < to; i++) {
        bits[i] = Double.longBitsToDouble(costs[i]);
      }
    } else {
      int[] ints = stored.ints();
      for (int i = from; i < to; i++) {
        ints[i] = (int) costs[i];
      }
    }
  }

  private void storeDistances(float[] distances, int from, int to) {
    for (int i = from; i < to; i++) {
      distances[i] = metric.distance(costs[i]);
    }
  }

  /** Leaves in {@code nearest} the index of the label that each pixel gets, or -1 for none. */
  private void chooseLabels(int pixels, Block mask) {
    boolean ring = stage.search.ring && stage.isLast();
    Arrays.fill(values, 1);
    for (int done = 0; done < pixels; done += RUN) {
      int count = Math.min(RUN, pixels - done);
      if (mask != null) {
        Conversions.toDoubles(mask.slice(done, count), values, 0);
      }
      for (int i = done; i < done + count; i++) {
        if (costs[i] == 0) {
          nearest[i] = ring ? -1 : i;
        } else if (costs[i] == metric.none || !(Math.abs(values[i - done]) > 0)) {
          nearest[i] = -1;
        }
      }
    }
  }

  private void gather(Block labels, Block result) {
    for (int i = 0; i < result.length(); i++) {
      result.set(i, nearest[i] < 0 ? 0 : labels.get(nearest[i]));
    }
  }
}
