package kiln.label;

import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.Random;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.Execution;
import kiln.device.HeadStart;
import kiln.label.connect.LabelEngine;
import kiln.label.connect.SlabLabelling;
import kiln.label.measure.DenseLabels;
import kiln.label.measure.HostMeasuring;
import kiln.label.measure.MeasuredObjects;

/**
 * Chooses the engine for labelling and measuring, which give the same bytes on both. A job need
 * therefore not wait for a GPU that has yet to start.
 */
@Internal
public final class ColdLabelling {
  /** What a pixel takes the Java engine on one core, with its share of measuring. */
  private static final double PIXEL_SECONDS = 10e-9;

  private static final int SIDE = 256;
  private static final int RADIUS = 10;

  /** A few blobs are so many times as large. */
  private static final int LARGE = 6;

  private static final int VOLUME_SIDE = 16;
  private static final int VOLUME_OBJECTS = 200;

  /** So many runs get the fit of the ellipsoids to the optimising compiler. */
  private static final int VOLUME_RUNS = 150;

  private static final HeadStart GPU =
      new HeadStart(
          gpu ->
              LabelEngine.run(
                  gpu, (engine, job) -> rehearse(engine, PixelType.UINT16, SIDE, 1, job)));

  private ColdLabelling() {}

  /** The execution for an image, which is read so many times: once more for each intensity. */
  public static Execution choose(Execution execution, Shape image, long passes) {
    return execution.unlessCold(GPU, PIXEL_SECONDS * image.count() * passes);
  }

  /**
   * Labels a square sample with the Java engine on this thread, and measures it so many times.
   *
   * @return the last measurements, or null if there are none
   */
  public static Measurements rehearse(int side, int measurings) {
    Job job = Job.unwatched().alone();
    return rehearse(LabelEngine.inJava(job), PixelType.UINT8, side, measurings, job);
  }

  /** Measures the shapes in a small volume repeatedly, with the Java engine on this thread. */
  public static Measurements rehearseVolume() {
    Job job = Job.unwatched().alone();
    // Short runs of each label lie at random, so each object has moments of its own.
    byte[] labels = new byte[VOLUME_SIDE * VOLUME_SIDE * VOLUME_SIDE];
    Random random = new Random(1);
    for (int at = 0, end; at < labels.length; at = end + random.nextInt(RADIUS)) {
      end = Math.min(labels.length, at + random.nextInt(RADIUS));
      Arrays.fill(labels, at, end, (byte) (1 + random.nextInt(VOLUME_OBJECTS)));
    }
    Shape shape = Shape.of(VOLUME_SIDE, VOLUME_SIDE, VOLUME_SIDE);
    DenseLabels volume =
        DenseLabels.upTo(VOLUME_OBJECTS, Planes.wrap(shape, PixelType.UINT8, labels));
    MeasureOptions shapes = MeasureOptions.defaults().withShape(true);
    MeasuredObjects found = null;
    for (int i = 0; i < VOLUME_RUNS; i++) {
      found = HostMeasuring.inJava(job, volume, Collections.emptyList(), shapes);
    }
    return new Measurements(found);
  }

  private static Measurements rehearse(
      LabelEngine engine, PixelType type, int side, int measurings, Job job) {
    BlockSource image = Blocks.as(type, blobs(side));
    try (SlabLabelling labelling = new SlabLabelling(engine, image, LabelOptions.defaults(), job)) {
      labelling.count();
      MeasureOptions shapes = MeasureOptions.defaults().withShape(true);
      Optional<MeasuredObjects> found = Optional.empty();
      for (int i = 0; i < measurings; i++) {
        found = labelling.measure(Collections.emptyList(), shapes);
      }
      labelling.paint(Planes.allocate(image.shape(), PixelType.UINT16), true);
      return found.map(Measurements::new).orElse(null);
    }
  }

  /**
   * Diamonds of many sizes, some of which overlap. The JIT leaves out branches that it never saw.
   */
  private static Planes blobs(int side) {
    byte[] pixels = new byte[side * side];
    byte[] ones = new byte[2 * LARGE * RADIUS + 1];
    Arrays.fill(ones, (byte) 1);
    Random random = new Random(1);
    for (int blob = 0; blob < pixels.length / (5 * RADIUS * RADIUS); blob++) {
      int radius = random.nextInt(blob % 256 == 0 ? LARGE * RADIUS : RADIUS);
      int centre = random.nextInt(pixels.length);
      for (int y = -radius; y <= radius; y++) {
        int reach = Math.min(radius, 3 * (radius - Math.abs(y)) / 2);
        int from = centre + y * side - reach;
        if (from >= 0 && from + ones.length <= pixels.length) {
          System.arraycopy(ones, 0, pixels, from, 2 * reach + 1);
        }
      }
    }
    return Planes.wrap(Shape.of(side, side), PixelType.UINT8, pixels);
  }
}
