package kiln.command.objects;

import ij.ImagePlus;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.imagej.ClassMaps;
import kiln.io.image.Classes;
import kiln.label.Measurements;
import kiln.label.Region;
import kiln.label.hyperstack.ChannelFrame;
import kiln.label.values.Medians;
import kiln.label.values.Parents;

/**
 * The columns that take a further pass over the finished labels, on the host: the median, each
 * object's parent, and its number of children.
 */
@Internal
public final class FurtherColumns {
  private final BlockSource labels;
  private final ObjectTable objects;
  private final List<Measurements> measured;
  private final Job job;

  /** Takes the labels of all sites, and a table that holds their measurements. */
  public FurtherColumns(
      BlockSource labels, ObjectTable objects, List<Measurements> measured, Job job) {
    this.labels = labels;
    this.objects = objects;
    this.measured = measured;
    this.job = job;
  }

  /** Refuses an image of parents or children that does not fit the labels. */
  public static void checkFit(String key, ImagePlus image, Shape labels) {
    Shape given = ClassMaps.of(image).shape();
    Shape fitting = labels;
    for (int axis : new int[] {Shape.CHANNEL, Shape.FRAME}) {
      fitting = given.size(axis) == 1 ? fitting.with(axis, 1) : fitting;
    }
    if (!given.equals(fitting)) {
      throw new KilnException(
          ("The " + key + " '" + image.getTitle() + "' are " + given + ", but the labels are ")
              + (labels + " (width, height, channels, slices, frames)."));
    }
  }

  /** Adds {@code Median}. */
  public void addMedians(Table table, BlockSource intensities, boolean skipNaN) {
    double[][][] medians = new double[measured.size()][][];
    for (int site = 0; site < medians.length; site++) {
      ChannelFrame place = objects.sites().get(site);
      int[] present = measured.get(site).stream().mapToInt(Region::label).toArray();
      long[] pixels = measured.get(site).stream().mapToLong(Region::pixelCount).toArray();
      medians[site] =
          objects.valuesAt(place, intensities).stream()
              .map(values -> new Medians(place.in(labels), values, present, skipNaN, job))
              .map(search -> search.find(pixels))
              .toArray(double[][]::new);
    }
    table.numbers(
        "Median",
        row -> medians[objects.siteIndexOf(row)][objects.imageOf(row)][objects.objectOf(row)]);
  }

  /** Adds {@code Parent} and {@code ParentFraction}, and {@code ParentName} for a class map. */
  public void addParents(Table table, ImagePlus image) {
    BlockSource values = ClassMaps.of(image);
    List<Parents> parents =
        objects.sites().stream()
            .map(site -> Parents.find(labelsAt(site), partOf(values, site), job))
            .collect(Collectors.toList());
    Classes classes = ClassMaps.classesOf(image);
    ParentColumns.add(table, this::labelOf, row -> parents.get(objects.siteIndexOf(row)), classes);
  }

  /** Adds {@code ChildCount}. */
  public void addChildren(Table table, ImagePlus image) {
    BlockSource children = ClassMaps.of(image);
    List<Map<Integer, Long>> counts =
        objects.sites().stream()
            .map(site -> Parents.find(partOf(children, site), labelsAt(site), job).childCounts())
            .collect(Collectors.toList());
    table.numbers(
        "ChildCount", row -> counts.get(objects.siteIndexOf(row)).getOrDefault(labelOf(row), 0L));
  }

  private int labelOf(int row) {
    return measured.get(objects.siteIndexOf(row)).get(objects.objectOf(row)).label();
  }

  private BlockSource labelsAt(ChannelFrame site) {
    return Blocks.as(PixelType.INT32, site.in(labels));
  }

  /** An image's part for a site. A single channel or frame serves every site. */
  private static BlockSource partOf(BlockSource image, ChannelFrame site) {
    Shape shape = image.shape();
    return site.inChannel(shape.size(Shape.CHANNEL) == 1 ? 0 : site.channel())
        .inFrame(shape.size(Shape.FRAME) == 1 ? 0 : site.frame())
        .in(image);
  }
}
