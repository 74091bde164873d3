package kiln.command.objects;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.label.Intensity;
import kiln.label.MeasureOptions;
import kiln.label.Measurements;
import kiln.label.Region;
import kiln.label.hyperstack.ChannelFrame;
import kiln.label.hyperstack.HyperstackMeasuring;

/** Pairs a hyperstack's labels with intensities, and lays their measurements out as tables. */
@Internal
public final class ObjectTable {
  private static final String[] AXES = {"X", "Y", "Z"};
  private static final String UNIT = "Unit";
  private static final int KEPT_REGIONS = 1 << 16;

  private final String title;
  private final Shape shape;
  private final int firstChannel;
  private final boolean slices;
  private final Shape intensity;
  private final List<ChannelFrame> sites;
  private List<Measurements> measured;

  /** The frames of the intensity image that each site measures: all, if the labels have one. */
  private final int frames;

  /** Each row's section, and each section's first row. A section is a site in one such frame. */
  private int[] sectionOfRow;

  private int[] firstRows;
  private Table table;

  /** The first rows' objects, each looked up once and not for every column. */
  private Region[] regions;

  /**
   * Checks that the intensity image fits the labels.
   *
   * @param firstChannel the channel of the titled image, from 0, that the labels' first stands for
   * @param intensity the shape of the intensity image, or null
   */
  public ObjectTable(
      String title, Shape labels, int firstChannel, boolean slices, Shape intensity) {
    this.title = title;
    this.firstChannel = firstChannel;
    this.slices = slices;
    shape = labels;
    sites = ChannelFrame.of(labels, slices);
    this.intensity = intensity;
    boolean still = intensity != null && labels.size(Shape.FRAME) == 1;
    frames = still ? (int) intensity.size(Shape.FRAME) : 1;
    if (intensity != null) {
      long channels = intensity.size(Shape.CHANNEL);
      boolean spread = channels == 1 || labels.size(Shape.CHANNEL) == 1;
      Shape fitting = still ? labels.with(Shape.FRAME, frames) : labels;
      if (!intensity.equals(spread ? fitting.with(Shape.CHANNEL, channels) : fitting)) {
        throw new KilnException(
            "The intensity image is "
                + intensity
                + ", but the labels are "
                + labels
                + " (width, height, channels, slices, frames).");
      }
    }
  }

  public List<ChannelFrame> sites() {
    return sites;
  }

  /** What measures each site's labels, and the intensities, which may be null, within them. */
  public HyperstackMeasuring measuring(BlockSource values, MeasureOptions options) {
    return new HyperstackMeasuring(sites, place -> valuesAt(place, values), options);
  }

  /**
   * The table of each site's measurements: by frame, site, object, then intensity channel.
   *
   * @param all whether to add the columns that few people need to the main ones
   * @param further adds any further columns, which come before the unit
   */
  public Table table(List<Measurements> found, String unit, boolean all, Consumer<Table> further) {
    measured = found;
    int sections = sites.size() * frames;
    firstRows = new int[sections + 1];
    for (int section = 0; section < sections; section++) {
      long objects = measured.get(section % sites.size()).size();
      long end = firstRows[section] + objects * rowsPerObject();
      if (end > Integer.MAX_VALUE - 8) {
        throw new KilnException("The table would have more than 2^31 rows. Filter by size.");
      }
      firstRows[section + 1] = (int) end;
    }
    sectionOfRow = sections == 1 ? null : new int[firstRows[sections]];
    for (int section = 0; sectionOfRow != null && section < sections; section++) {
      Arrays.fill(sectionOfRow, firstRows[section], firstRows[section + 1], section);
    }
    table = new Table(firstRows[sections]);
    regions = new Region[Math.min(table.rows(), KEPT_REGIONS)];
    addPlace(table, row -> siteOf(sectionOf(row)), this::channelOf);
    int rank = measured.get(0).dimensions();
    add("Label", Region::label);
    if (all) {
      add("PixelCount", Region::pixelCount);
    }
    add(rank == 2 ? "Area" : "Volume", Region::size);
    IntStream.range(0, rank).forEach(a -> add("Centroid." + AXES[a], region -> region.centroid(a)));
    if (all) {
      IntStream.range(0, rank).forEach(this::addBox);
    }
    add(rank == 2 ? "Perimeter" : "SurfaceArea", Region::boundary);
    add(rank == 2 ? "Circularity" : "Sphericity", Region::compactness);
    if (all) {
      addShape(rank);
    }
    if (intensity != null) {
      addIntensity(rank, all);
    }
    further.accept(table);
    return table.text(UNIT, row -> unit);
  }

  /** A row for each site, with its number of objects, their sizes and the finder's setting. */
  public Table summary(List<Measurements> found, ObjectFinder finder, String unit) {
    Table summary = new Table(sites.size());
    addPlace(summary, sites::get, row -> firstChannel + sites.get(row).channel());
    String size = found.get(0).dimensions() == 2 ? "Area" : "Volume";
    double[] pixels = found.stream().mapToDouble(Measurements::totalPixels).toArray();
    double each = found.get(0).pixelSize();
    long all = shape.count() / sites.size();
    return summary
        .numbers(finder.setting(), row -> finder.at(sites.get(row)))
        .numbers("Count", row -> found.get(row).size())
        .numbers("PixelCount", row -> pixels[row])
        .numbers("Total" + size, row -> pixels[row] * each)
        .numbers("Mean" + size, row -> pixels[row] * each / found.get(row).size())
        .numbers(size + "Fraction", row -> pixels[row] / all)
        .text(UNIT, row -> unit);
  }

  private void addPlace(Table to, IntFunction<ChannelFrame> siteOf, IntUnaryOperator channelOf) {

    to.text("Image", row -> title)
        .numbers("Channel", row -> channelOf.applyAsInt(row) + 1)
        .numbers("Frame", row -> siteOf.apply(row).frame() + 1);
    if (slices) {
      to.numbers("Slice", row -> siteOf.apply(row).slice() + 1);
    }
  }

  private void addBox(int axis) {
    add("Box." + AXES[axis] + ".Min", region -> region.boxMin(axis));
    add("Box." + AXES[axis] + ".Max", region -> region.boxMax(axis));
  }

  private void addShape(int rank) {
    add("EulerNumber", Region::eulerNumber);
    String fit = rank == 2 ? "Ellipse." : "Elli.";
    IntStream.range(0, rank).forEach(a -> add(fit + "Center." + AXES[a], r -> r.centroid(a)));
    IntStream.range(0, rank).forEach(i -> add(fit + "Radius" + (i + 1), r -> r.radius(i)));
    String[] angles =
        rank == 2 ? new String[] {"Orientation"} : new String[] {"Azim", "Elev", "Roll"};
    IntStream.range(0, angles.length).forEach(i -> add(fit + angles[i], r -> r.angle(i)));
    if (rank == 2) {
      add("MaxFeretDiam", Region::maxFeretDiameter);
      add("MaxFeretDiamAngle", Region::maxFeretAngle);
      add("ConvexArea", Region::convexArea);
      add("Convexity", Region::convexity);
    }
  }

  private void addIntensity(int rank, boolean all) {
    addValue("Mean", Intensity::mean);
    addValue("StdDev", Intensity::stdDev);
    addValue("Min", Intensity::min);
    addValue("Max", Intensity::max);
    addValue("Sum", Intensity::sum);
    if (all) {
      IntStream.range(0, rank)
          .forEach(a -> addValue("CenterOfMass." + AXES[a], i -> i.centerOfMass(a)));
    }
  }

  private void add(String name, ToDoubleFunction<Region> value) {
    table.numbers(name, row -> value.applyAsDouble(regionOf(row)));
  }

  private void addValue(String name, ToDoubleFunction<Intensity> value) {
    table.numbers(name, row -> value.applyAsDouble(regionOf(row).intensity(imageOf(row))));
  }

  /** A table of one section needs no memory for each row. */
  private int sectionOf(int row) {
    return sectionOfRow == null ? 0 : sectionOfRow[row];
  }

  private ChannelFrame siteOf(int section) {
    ChannelFrame site = sites.get(section % sites.size());
    return frames == 1 ? site : site.inFrame(section / sites.size());
  }

  private Region regionOf(int row) {
    // A region is immutable, so threads may race to keep one.
    Region region = row < regions.length ? regions[row] : null;
    if (region == null) {
      region = measured.get(siteIndexOf(row)).get(objectOf(row));
      if (row < regions.length) {
        regions[row] = region;
      }
    }
    return region;
  }

  /** Which of the {@link #sites} a row of the table belongs to. */
  int siteIndexOf(int row) {
    return sectionOf(row) % sites.size();
  }

  /** Which of its site's objects a row describes. */
  int objectOf(int row) {
    return (row - firstRows[sectionOf(row)]) / rowsPerObject();
  }

  /** Which of {@link #valuesAt} its site a row measures. */
  int imageOf(int row) {
    return sectionOf(row) / sites.size() * rowsPerObject() + row % rowsPerObject();
  }

  private int channelOf(int row) {
    int perObject = rowsPerObject();
    return perObject > 1 ? row % perObject : firstChannel + siteOf(sectionOf(row)).channel();
  }

  /** One channel of labels measures every channel of the intensity image. */
  private int rowsPerObject() {
    boolean every = intensity != null && shape.size(Shape.CHANNEL) == 1;
    return every ? (int) intensity.size(Shape.CHANNEL) : 1;
  }

  /** The intensity images that a site measures. */
  public List<BlockSource> valuesAt(ChannelFrame site, BlockSource values) {
    if (intensity == null) {
      return Collections.emptyList();
    }
    int first = intensity.size(Shape.CHANNEL) == 1 ? 0 : site.channel();
    int channels = rowsPerObject();
    return IntStream.range(0, frames * channels)
        .mapToObj(i -> site.inChannel(first + i % channels).inFrame(site.frame() + i / channels))
        .map(place -> place.in(values))
        .collect(Collectors.toList());
  }
}
