package kiln.label.hyperstack;

import java.util.List;
import java.util.function.IntConsumer;
import kiln.core.BlockSink;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.device.Execution;
import kiln.label.connect.LabelEngine;
import kiln.label.connect.PendingLabels;
import kiln.label.connect.SlabLabelling;

/** Labels every {@link ChannelFrame} of a five-axis image into one result of the narrowest type. */
@Internal
public final class HyperstackLabelling {
  private static final int FEW_THREADS = 6;

  /** Allocating or writing so few pixels takes less time than handing that to another thread. */
  private static final int FEW_PIXELS = 1 << 17;

  private final Shape shape;
  private final List<ChannelFrame> parts;
  private final Search search;
  private PendingLabels pending = PendingLabels.none();

  public HyperstackLabelling(Shape shape, List<ChannelFrame> parts, Search search) {
    this.shape = shape;
    this.parts = parts;
    this.search = search;
  }

  /** What {@link #label} has left to write. */
  public PendingLabels pending() {
    return pending;
  }

  /** Each part's number of objects, without making the labels. */
  public int[] count(Execution execution) {
    return LabelEngine.run(
        execution,
        (engine, job) -> {
          int[] counts = new int[parts.size()];
          for (int i = 0; i < counts.length; i++) {
            try (SlabLabelling labelling = labelling(engine, i, job)) {
              counts[i] = labelling.count();
            }
          }
          return counts;
        });
  }

  /**
   * Writes the labels, and returns each part's number of objects. The caller must then finish what
   * is {@link #pending}.
   *
   * @param output asked for a sink of UINT16, and for another of INT32 if that proves too narrow.
   *     Arrays behind its sinks must start as zeros.
   * @param check sees each number of objects before they are written, and may throw
   * @param measuring gets the chance to measure each part while it is on the device. It may be
   *     null.
   */
  public int[] label(
      BlockSink.Factory output,
      IntConsumer check,
      HyperstackMeasuring measuring,
      Execution execution) {
    return LabelEngine.run(
        execution, (engine, job) -> label(engine, output, check, measuring, job));
  }

  private int[] label(
      LabelEngine engine,
      BlockSink.Factory output,
      IntConsumer check,
      HyperstackMeasuring measuring,
      Job job) {
    int[] counts = new int[parts.size()];
    BlockSink sink = output.create(shape, PixelType.UINT16);
    boolean large = shape.count() > FEW_PIXELS;
    int firstWide = 0;
    for (int i = 0; i < counts.length; i++) {
      int part = i;
      try (SlabLabelling labelling = labelling(engine, part, job)) {
        Runnable countAndMeasure =
            () -> {
              counts[part] = labelling.count();
              check.accept(counts[part]);
              if (measuring != null) {
                measuring.offer(part, labelling);
              }
              labelling.prepare();
            };
        if (part == 0 && large && !labelling.grid().hasManyPlanes()) {
          whileAllocating(sink, countAndMeasure, job);
        } else {
          countAndMeasure.run();
        }
        if (counts[part] > sink.type().max()) {
          sink = output.create(shape, PixelType.INT32);
          firstWide = part;
        }
        if (parts.size() == 1 && large) {
          pending = labelling.paintLater(parts.get(part).in(sink));
        } else {
          labelling.paint(parts.get(part).in(sink), true);
        }
      }
    }
    // The parts that went into a sink that proved too narrow are labelled again.
    for (int part = 0; part < firstWide; part++) {
      try (SlabLabelling labelling = labelling(engine, part, job)) {
        labelling.count();
        labelling.paint(parts.get(part).in(sink), true);
      }
    }
    return counts;
  }

  /**
   * Does some work while the sink is allocated, with the slower of the two on the calling thread,
   * which starts at once. With many threads to find the objects that is allocating, and with few it
   * is the work.
   */
  private static void whileAllocating(BlockSink sink, Runnable work, Job job) {
    if (Job.threads() > FEW_THREADS) {
      job.both(sink::prepare, work);
    } else {
      job.both(work, sink::prepare);
    }
  }

  private SlabLabelling labelling(LabelEngine engine, int index, Job job) {
    return search.start(parts.get(index), engine, job.step(index, parts.size()));
  }

  /** Says what the objects of each part are. A part may be asked for more than once. */
  @FunctionalInterface
  public interface Search {
    SlabLabelling start(ChannelFrame part, LabelEngine engine, Job job);
  }
}
