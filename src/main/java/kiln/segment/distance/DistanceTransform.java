package kiln.segment.distance;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Samples;
import kiln.core.ScratchImages;
import kiln.core.Shape;
import kiln.core.View;
import kiln.device.Conversion;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.label.grid.Grid;

/**
 * The ways into both engines. Images have up to three axes and any type, and their background is 0
 * and NaN. A spacing is the pixel's three sides, in the unit of the distances.
 */
@Internal
public final class DistanceTransform {
  private final Search search;
  private final BlockSource image;
  private final BlockSource mask;
  private final BlockSink result;

  private DistanceTransform(Search search, BlockSource image, BlockSource mask, BlockSink result) {
    requireSameSize(image, mask, result);
    this.search = search;
    this.image = image;
    this.mask = mask;
    this.result = result;
  }

  /** Each pixel's distance to the background, or infinity if there is none, on the device. */
  public static void distances(Scope scope, DeviceImage mask, double[] spacing, DeviceImage into) {
    Search search = Search.forDistances(mask.shape(), spacing);
    resident(scope, search, mask, null, into, PixelType.FLOAT32);
  }

  /** The distances as FLOAT32, on the Java engine. */
  public static void distances(
      BlockSource mask, double[] spacing, BlockSink into, ScratchImages scratch, Job job) {
    distances(mask, spacing, into).run(scratch, job);
  }

  /**
   * The same for a mask whose objects are about so many pixels wide. Narrow ones in a plane take a
   * quicker way. If the width was misleading, parts of the result are written twice.
   */
  public static void distancesWithin(
      double width,
      BlockSource mask,
      double[] spacing,
      BlockSink into,
      ScratchImages scratch,
      Job job) {
    DistanceTransform work = distances(mask, spacing, into);
    if (width > NearDistances.REACH || !NearDistances.run(work.search.metric, mask, into, job)) {
      work.run(scratch, job);
    }
  }

  /** The work of writing the distances as FLOAT32, for either engine to run. */
  public static DistanceTransform distances(BlockSource mask, double[] spacing, BlockSink into) {
    return new DistanceTransform(Search.forDistances(mask.shape(), spacing), mask, null, into);
  }

  /**
   * Gives background pixels within a distance the nearest label, on the device.
   *
   * @param mask where labels may be added, or null for anywhere
   * @param ring whether the pixels that had a label become 0
   */
  public static void expand(
      Scope scope,
      DeviceImage labels,
      DeviceImage mask,
      double[] spacing,
      double distance,
      boolean ring,
      DeviceImage into) {
    Search search = Search.forLabels(labels.shape(), spacing, distance, ring);
    resident(scope, search, labels, mask, into, labels.type());
  }

  /** The work of {@link #expand} into a sink of the labels' type, for either engine to run. */
  public static DistanceTransform expansion(
      BlockSource labels,
      BlockSource mask,
      double[] spacing,
      double distance,
      boolean ring,
      BlockSink into) {
    Search search = Search.forLabels(labels.shape(), spacing, distance, ring);
    return new DistanceTransform(search, labels, mask, into);
  }

  /** Does the work of several images in turn, and clears the scratch images after each. */
  public static void run(List<DistanceTransform> all, ScratchImages scratch, Execution execution) {
    execution.run(
        scope -> {
          for (int i = 0; i < all.size(); i++) {
            try (Scope part = scope.nested(scope.job().step(i, all.size()))) {
              all.get(i).run(scratch, part);
            }
            scratch.clear();
          }
          return null;
        },
        job -> {
          for (int i = 0; i < all.size(); i++) {
            all.get(i).run(scratch, job.step(i, all.size()));
            scratch.clear();
          }
          return null;
        });
  }

  /** Does the work on the Java engine, one axis at a time. */
  private void run(ScratchImages scratch, Job job) {
    inStages(axis -> axis, JavaLines::run, scratch, job);
  }

  /** Does the work on the device. The first stage takes as many axes as fit there whole. */
  private void run(ScratchImages scratch, Scope scope) {
    long most = DeviceLines.mostPixels(scope, search, image, mask);
    Shape shape = search.metric.shape;
    int whole = shape.count() <= most ? search.metric.lastAxis() : shape.stride(2) <= most ? 1 : 0;
    inStages(
        axis -> Math.max(axis, whole),
        (stage, job) -> DeviceLines.run(scope, stage, most, job),
        scratch,
        scope.job());
  }

  private void inStages(
      IntUnaryOperator lastAxis, BiConsumer<Stage, Job> engine, ScratchImages scratch, Job job) {
    Shape shape = search.metric.shape;
    double axes = search.metric.lastAxis() + 1;
    View costs = null;
    View labels = null;
    for (int axis = 0; axis < axes; axis = lastAxis.applyAsInt(axis) + 1) {
      Stage stage = new Stage(search, axis, lastAxis.applyAsInt(axis));
      stage.image = axis == 0 ? inSpace(image) : labels;
      stage.costs = costs;
      if (stage.isLast()) {
        stage.result = inSpace(result);
        stage.mask = mask == null ? null : inSpace(mask);
      } else {
        if (axis == 0) {
          costs = scratch.create(shape, search.metric.costType());
          labels = search.expands ? scratch.create(shape, image.type()) : null;
        }
        stage.nextCosts = costs;
        stage.result = labels;
      }
      engine.accept(stage, job.part(axis / axes, (stage.lastAxis + 1) / axes));
    }
  }

  private static View inSpace(Samples samples) {
    return View.of(samples).axes(0, 1, 2);
  }

  private static void resident(
      Scope scope,
      Search search,
      DeviceImage image,
      DeviceImage mask,
      DeviceImage into,
      PixelType type) {
    requireSameSize(image, mask, into);
    try (Scope work = scope.nested()) {
      boolean direct = into.type() == type && into.buffer() != image.buffer();
      DeviceImage result = direct ? into : work.create(into.shape(), type);
      new DeviceLines(work, search, search.metric.shape).transform(image, mask, result);
      if (!direct) {
        Conversion.convert(work, result, into);
      }
    }
  }

  private static void requireSameSize(Samples image, Samples mask, Samples result) {
    Grid.requireSameSize(image.shape(), result.shape(), "result");
    if (mask != null) {
      Grid.requireSameSize(image.shape(), mask.shape(), "mask");
    }
  }
}
