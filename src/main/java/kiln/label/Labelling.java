package kiln.label;

import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Conversions;
import kiln.core.Imgs;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.OutOfBudgetException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.label.connect.DeviceForest;
import kiln.label.connect.Equivalences;
import kiln.label.connect.LabelEngine;
import kiln.label.connect.SlabLabelling;
import kiln.label.grid.Grid;
import kiln.label.grid.Slab;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.RealType;
import net.imglib2.type.numeric.integer.IntType;

/**
 * Connected-component labelling of a plane or a volume. Labels run from 1 without gaps, in the
 * order of each object's first pixel: x fastest, then y, then z. Every engine gives the same
 * labels.
 *
 * <pre>{@code
 * LabelOptions options = LabelOptions.defaults().withThreshold(120);
 * Labels<Img<IntType>> labels = Labelling.label(image, options, Execution.auto());
 * }</pre>
 */
public final class Labelling {
  /** Floats hold every whole number up to this one. */
  private static final int MAX_FLOAT_LABEL = 1 << 24;

  private Labelling() {}

  /** Labels an image into a new one. An image beyond the working memory goes in pieces. */
  public static Labels<Img<IntType>> label(
      RandomAccessibleInterval<? extends RealType<?>> image,
      LabelOptions options,
      Execution execution) {
    BlockSource source = Imgs.source(image);
    Planes planes = Planes.allocate(source.shape(), PixelType.INT32);
    int count = label(source, planes, Integer.MAX_VALUE, false, options, execution);
    return new Labels<>(Imgs.wrap(planes, new IntType()), count);
  }

  /**
   * Labels an image into another of the same size, and returns the number of objects.
   *
   * @throws KilnException if the type of {@code labels} cannot hold them; it is then unchanged
   */
  public static int label(
      RandomAccessibleInterval<? extends RealType<?>> image,
      RandomAccessibleInterval<? extends RealType<?>> labels,
      LabelOptions options,
      Execution execution) {
    BlockSink sink = Imgs.sink(labels);
    double most = Math.min(labels.getType().getMaxValue(), mostLabels(sink.type()));
    return label(Imgs.source(image), sink, (int) most, image == labels, options, execution);
  }

  /** Labels a device image into a new one of INT32, which lives as long as the scope. */
  public static Labels<DeviceImage> label(Scope scope, DeviceImage image, LabelOptions options) {
    DeviceImage labels = scope.create(image.shape(), PixelType.INT32);
    return new Labels<>(labels, label(scope, image, labels, options));
  }

  /**
   * Labels a device image into one of the same size, and returns the number of objects. The labels
   * are complete on return. The image must have fewer than 2^31 pixels, with each row rounded up to
   * a multiple of 32.
   *
   * @param labels of UINT16, INT32 or FLOAT32; it may be {@code image} itself
   * @throws KilnException if that type cannot hold the labels; its contents are then undefined
   */
  public static int label(
      Scope scope, DeviceImage image, DeviceImage labels, LabelOptions options) {
    Grid.requireSameSize(image.shape(), labels.shape(), "labels");
    PixelType type = labels.type();
    if (type != PixelType.UINT16 && type != PixelType.INT32 && type != PixelType.FLOAT32) {
      throw new KilnException("Labels on a device are UINT16, INT32 or FLOAT32, not " + type + ".");
    }
    Grid grid = Grid.of(image.shape(), options.connectivity());
    if (grid.rows() * grid.wordsPerRow() > DeviceForest.MAX_WORDS) {
      throw new KilnException(
          "An image of " + image.shape() + " is too large to label in one piece on the device.");
    }
    try (DeviceForest forest = new DeviceForest(scope, Slab.all(grid), options, image.type())) {
      forest.build(image.buffer());
      if (!options.filters()) {
        forest.paint(null, labels.buffer(), type);
        return checkFits(forest.count(), mostLabels(type));
      }
      Equivalences equivalences = new Equivalences(options);
      equivalences.add(forest);
      forest.paint(equivalences.finalLabels(), labels.buffer(), type);
      return checkFits(equivalences.kept(), mostLabels(type));
    }
  }

  /** Throws if a type cannot hold every label up to a count. */
  @Internal
  public static void checkFits(int count, PixelType type) {
    checkFits(count, mostLabels(type));
  }

  private static int label(
      BlockSource image,
      BlockSink sink,
      int most,
      boolean inPlace,
      LabelOptions options,
      Execution execution) {
    Grid.requireSameSize(image.shape(), sink.shape(), "labels");
    return LabelEngine.run(
        ColdLabelling.choose(execution, image.shape(), 1),
        (engine, job) -> {
          try (SlabLabelling labelling = new SlabLabelling(engine, image, options, job)) {
            int count = checkFits(labelling.count(), most);
            paint(labelling, sink, inPlace);
            return count;
          }
        });
  }

  private static void paint(SlabLabelling labelling, BlockSink sink, boolean inPlace) {
    try {
      labelling.paint(asLabelSink(sink), false);
    } catch (OutOfBudgetException e) {
      // This exception makes the work start over, which needs the image as it was.
      throw inPlace ? new KilnException(e.getMessage(), e) : e;
    }
  }

  /** The engines write only UINT16, INT32 and FLOAT32, so other types are converted on the way. */
  private static BlockSink asLabelSink(BlockSink sink) {
    if (sink.type() == PixelType.UINT16 || sink.type().bytes() == Integer.BYTES) {
      return sink;
    }
    return Blocks.mapInto(sink, PixelType.INT32, Conversions::convert);
  }

  private static int mostLabels(PixelType type) {
    return type == PixelType.FLOAT32 ? MAX_FLOAT_LABEL : (int) type.max();
  }

  private static int checkFits(int count, int most) {
    if (count > most) {
      throw new KilnException(
          "There are "
              + count
              + " objects, but the label image's type holds only "
              + most
              + ". Use 32-bit integers.");
    }
    return count;
  }
}
