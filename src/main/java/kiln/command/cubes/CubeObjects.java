package kiln.command.cubes;

import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.command.objects.ParentColumns;
import kiln.command.run.Run;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Imgs;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.io.ModelFile;
import kiln.io.image.Classes;
import kiln.label.LabelOptions;
import kiln.label.Labelling;
import kiln.label.values.Parents;
import kiln.spectral.ClassifyOptions;
import kiln.spectral.Cube;
import kiln.spectral.Model;
import kiln.spectral.Spectral;

/**
 * The objects of a cube, and their classes. The objects are given as labels or ROIs, or else they
 * are the connected regions that are left of the classes once the background is taken away. The
 * classes come from a class map, from named ROIs, or from a classifier that is run on the cube.
 */
@Internal
public final class CubeObjects {
  private final Run run;
  private Classes names = new Classes();
  private BlockSource labels;
  private Map<Integer, Extent> extents;

  private Model classifier;
  private Classes classes;
  private BlockSource classMap;

  private int[] background;
  private long minSize;

  /**
   * Reads the keys, any of which may be null. Call it before declaring outputs, so that none
   * replaces a file that it reads.
   */
  public CubeObjects(
      Run run, ImagePlus cube, String given, String parents, String leftOut, Long smallest) {
    this.run = run;
    UsageException.require(
        leftOut == null || parents != null,
        "'background' names a class of 'parents': give that too.");
    UsageException.require(
        leftOut == null || given == null,
        "The objects come from 'labels' or from 'background': give only one of the two.");
    UsageException.require(
        smallest == null || leftOut != null,
        "'min_size' is for the objects that 'background' finds.");
    if (parents != null && parents.trim().toLowerCase(Locale.ROOT).endsWith(".json")) {
      classifier = ModelFile.read(run.load(new File(parents.trim())));
      classes = new Classes();
      classifier.classes().forEach(type -> classes.add(type.value(), type.name(), 0));
    } else if (parents != null) {
      ClassLabels drawn = ClassLabels.read(parents, run, cube);
      classes = drawn.classes();
      classMap = drawn.of(0);
    }
    if (leftOut != null) {
      background = valuesOf(leftOut);
      minSize = smallest == null ? 1 : smallest;
      return;
    }
    if (parents != null && given == null && !LabelItems.anyDrawn(cube)) {
      run.job()
          .notice("The whole image is one object. Give 'labels', or 'background' to find them.");
    }
    ClassLabels drawn = ClassLabels.readOrAll(given, run, cube);
    names = drawn.classes();
    labels = drawn.of(0);
  }

  /** Whether a cube has ROIs that stand for its objects if no key gives any. */
  public static boolean anyDrawn(ImagePlus cube) {
    return LabelItems.anyDrawn(cube);
  }

  /** Finds whatever the keys left to be found in the cube. Call it once, before all below. */
  public void find(Cube cube) {
    if (classifier != null) {
      Planes map = Planes.allocate(Shape.of(cube.width(), cube.height()), classifier.mapType());
      Spectral.classify(
          cube,
          classifier,
          ClassifyOptions.defaults(),
          (shape, type) -> map,
          null,
          run.execution());
      classMap = Blocks.as(PixelType.INT32, map);
    }
    if (background != null) {
      labels = connect();
    }
  }

  /** Whether the objects are found and not given, so that a cube may well have none. */
  public boolean areFound() {
    return background != null;
  }

  /** The objects, as an INT32 plane. */
  public BlockSource labels() {
    return labels;
  }

  /** The objects' own names and colours. Only ROIs and class maps have any. */
  public Classes names() {
    return names;
  }

  /** The labels that some pixel has, in ascending order. */
  public int[] present() {
    return extents().keySet().stream().mapToInt(Integer::intValue).sorted().toArray();
  }

  /** The number of pixels in all the objects. */
  public long pixels() {
    return extents().values().stream().mapToLong(extent -> extent.pixels).sum();
  }

  /** Adds the label of each row's object, and its name if the objects have names. */
  public void addNames(Table table, IntUnaryOperator label) {
    table.numbers("Label", label::applyAsInt);
    if (!names.isEmpty()) {
      table.text("Name", row -> names.name(label.applyAsInt(row)));
    }
  }

  /** Adds the size and the centre, in pixels, of each row's object. */
  public void addPlaces(Table table, IntUnaryOperator label) {
    Map<Integer, Extent> all = extents();
    table
        .numbers("PixelCount", row -> all.get(label.applyAsInt(row)).pixels)
        .numbers("X", row -> all.get(label.applyAsInt(row)).centreX())
        .numbers("Y", row -> all.get(label.applyAsInt(row)).centreY());
  }

  /** Adds the class of each row's object, if there are classes. */
  public void addParents(Table table, IntUnaryOperator label) {
    if (classMap != null) {
      Parents parents = Parents.find(labels, classMap, run.job());
      ParentColumns.add(table, label, row -> parents, classes);
    }
  }

  /** The values of a list of classes. A name that holds a comma counts if it stands alone. */
  private int[] valuesOf(String list) {
    int[] whole = named(list);
    return whole.length > 0
        ? whole
        : Arrays.stream(list.split(",")).mapToInt(this::valueOf).toArray();
  }

  private int valueOf(String item) {
    int[] named = named(item);
    if (named.length > 0) {
      return named[0];
    }
    if (item.trim().matches("\\d{1,9}")) {
      int value = Integer.parseInt(item.trim());
      if (classifier == null || value == 0 || classes.has(value)) {
        return value;
      }
    }
    String known =
        Arrays.stream(classes.values()).mapToObj(classes::name).collect(Collectors.joining(", "));
    throw new UsageException(
        ("'background' names the class '" + item.trim() + "', which 'parents' does not have. ")
            + (known.isEmpty() ? "Give its value." : "Its classes are " + known + "."));
  }

  private int[] named(String name) {
    return Arrays.stream(classes.values())
        .filter(value -> classes.name(value).equalsIgnoreCase(name.trim()))
        .toArray();
  }

  private BlockSource connect() {
    int[] sorted = IntStream.concat(IntStream.of(0), IntStream.of(background)).sorted().toArray();
    BlockSource foreground =
        Blocks.map(
            classMap,
            PixelType.UINT8,
            (from, to) -> {
              for (int i = 0; i < from.length(); i++) {
                to.set(i, Arrays.binarySearch(sorted, (int) from.get(i)) < 0 ? 1 : 0);
              }
            });
    Planes mask = Planes.allocate(classMap.shape(), PixelType.UINT8);
    Blocks.copy(foreground, mask, run.job());
    Planes found = Planes.allocate(classMap.shape(), PixelType.INT32);
    LabelOptions options = LabelOptions.defaults().withSizes(minSize, Long.MAX_VALUE);
    if (Labelling.label(Imgs.wrap(mask), Imgs.wrap(found), options, run.execution()) == 0) {
      run.job().notice("There is no object: all is background, unclassified or below 'min_size'.");
    }
    return found;
  }

  private Map<Integer, Extent> extents() {
    if (extents != null) {
      return extents;
    }
    extents = new HashMap<>();
    Job job = run.job();
    Scratch scratch = new Scratch();
    int width = (int) labels.shape().size(Shape.X);
    for (long y = 0; y < labels.shape().size(Shape.Y); y++) {
      job.checkCancelled();
      Block row = scratch.read(labels, y * width, width);
      for (int from = 0, to; from < width; from = to) {
        int label = (int) row.get(from);
        to = from + 1;
        while (to < width && row.get(to) == label) {
          to++;
        }
        if (label != 0) {
          extents.computeIfAbsent(label, absent -> new Extent()).addRun(from, to, y);
        }
      }
    }
    return extents;
  }

  /** The sums that give an object's centre. As in ImageJ, the first pixel's is at 0.5. */
  private static final class Extent {
    private long pixels;
    private double sumX;
    private double sumY;

    void addRun(int from, int to, long y) {
      pixels += to - from;
      sumX += (to - from) * (from / 2.0 + to / 2.0);
      sumY += (to - from) * (y + 0.5);
    }

    double centreX() {
      return sumX / pixels;
    }

    double centreY() {
      return sumY / pixels;
    }
  }
}
