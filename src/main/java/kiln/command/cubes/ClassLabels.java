package kiln.command.cubes;

import ij.ImagePlus;
import ij.WindowManager;
import ij.gui.Roi;
import ij.plugin.frame.RoiManager;
import java.awt.Color;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import kiln.command.run.Run;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.imagej.ClassMaps;
import kiln.imagej.file.ImageFiles;
import kiln.imagej.roi.NamedRois;
import kiln.imagej.roi.RoiRaster;
import kiln.io.image.Classes;

/**
 * What the text of a {@code labels} key means: a class for some pixels of each of several cubes. A
 * label image keeps its values. ROIs of one name are one class in all the cubes: a name that is a
 * whole number is its value, and the others take the free values in their order of appearance.
 */
@Internal
public final class ClassLabels {
  /** The description of a {@code labels} key. */
  public static final String HELP =
      "A label image (0 is unlabelled), a file of named ROIs, or manager, overlay or selection."
          + " By default the first of those three that has ROIs";

  private final Run run;
  private final Classes classes;
  private final BlockSource[] values;
  private final BlockSource[] regions;
  private final List<String> doubts = new ArrayList<>();

  private ClassLabels(Run run, Classes classes, int cubes) {
    this.run = run;
    this.classes = classes;
    values = new BlockSource[cubes];
    regions = new BlockSource[cubes];
  }

  /**
   * Reads the key. Call it before declaring outputs, so that none replaces a file of labels.
   *
   * @param text null for the default, else an item for each cube, separated by commas
   */
  public static ClassLabels read(String text, Run run, ImagePlus... cubes) {
    return readAs(new Classes(), text, run, cubes);
  }

  /** As {@link #read}, but with no text and no ROIs the whole cube is one class. */
  public static ClassLabels readOrAll(String text, Run run, ImagePlus cube) {
    if (text != null || LabelItems.anyDrawn(cube)) {
      return read(text, run, cube);
    }
    ClassLabels labels = new ClassLabels(run, new Classes(), 1);
    Roi all = new Roi(0, 0, cube.getWidth(), cube.getHeight());
    all.setName("Whole image");
    labels.takeRois(
        Collections.singletonList(Collections.singletonList(all)), new ImagePlus[] {cube});
    return labels;
  }

  /** As {@link #read}, adding to known classes. ROIs of their names take their values. */
  public static ClassLabels readAs(Classes known, String text, Run run, ImagePlus... cubes) {
    LabelItems items = new LabelItems(text, cubes.length);
    ClassLabels labels = new ClassLabels(run, known, cubes.length);
    List<List<Roi>> rois = new ArrayList<>();
    for (int i = 0; i < cubes.length; i++) {
      rois.add(items.rois(i, cubes[i], run));
      if (rois.get(i).isEmpty()) {
        labels.takeImage(i, items.image(i), cubes[i]);
      }
    }
    if (rois.stream().anyMatch(some -> !some.isEmpty())) {
      labels.takeRois(rois, cubes);
    }
    return labels;
  }

  /** The class value of each of a cube's pixels, as an INT32 plane. 0 is unlabelled. */
  public BlockSource of(int cube) {
    return values[cube];
  }

  /** Which ROI each of a cube's pixels came from, as a UINT16 plane, unless from a label image. */
  public Optional<BlockSource> regionsOf(int cube) {
    return Optional.ofNullable(regions[cube]);
  }

  /** Names and colours, which it makes up for values that have none. */
  public Classes classes() {
    return classes;
  }

  /** Notes on classes that may not be what was meant, for a command that learns from them. */
  public List<String> doubts() {
    return doubts;
  }

  private void takeImage(int index, ImagePlus image, ImagePlus cube) {
    ImageFiles.filesOf(image).forEach(file -> run.load(file.toFile()));
    ImageFiles.warningsOf(image).forEach(run.job()::notice);
    BlockSource map = ClassMaps.of(image);
    Shape plane = Shape.of(cube.getWidth(), cube.getHeight());
    if (!map.shape().equals(plane)) {
      throw new KilnException(
          ("The labels '" + image.getTitle() + "' are " + map.shape())
              + (", but must be one plane of " + plane + ", as '" + cube.getTitle() + "' is."));
    }
    try {
      values[index] =
          Planes.wrap(plane, PixelType.INT32, Blocks.readAll(map, PixelType.INT32).array());
    } finally {
      ImageFiles.release(image);
    }
    Classes named = ClassMaps.classesOf(image);
    for (int value : named.values()) {
      if (classes.has(value) && !classes.name(value).equals(named.name(value))) {
        run.job()
            .notice(
                ("The value " + value + " is '" + classes.name(value) + "' in one label image")
                    + (" and '" + named.name(value) + "' in another. Both count as one class."));
      } else {
        classes.add(value, named.name(value), named.colour(value));
      }
    }
  }

  private void takeRois(List<List<Roi>> rois, ImagePlus[] cubes) {
    List<Roi> all = new ArrayList<>();
    rois.forEach(all::addAll);
    List<String> names = NamedRois.classNames(all);
    int[] assigned = assign(all, names);
    doubtNames(all, names);
    Set<Integer> shown = new HashSet<>();
    for (int i = 0, first = 0; i < cubes.length; first += rois.get(i++).size()) {
      if (rois.get(i).isEmpty()) {
        continue;
      }
      int[] own = Arrays.copyOfRange(assigned, first, first + rois.get(i).size());
      RoiRaster raster = new RoiRaster(rois.get(i), own, cubes[i].getWidth(), cubes[i].getHeight());
      values[i] = raster.classes();
      regions[i] = raster.regions();
      shown.addAll(raster.shownValues());
      String title = "'" + cubes[i].getTitle() + "'";
      for (int k = 0; k < own.length; k++) {
        if (!raster.isInside(k)) {
          run.job().notice("An ROI of '" + names.get(first + k) + "' lies outside " + title + ".");
        }
      }
      if (raster.contested() > 0) {
        run.job().notice("ROIs of different classes overlap in " + title + ". The later counts.");
      }
    }
    for (int k = 0; k < assigned.length; k++) {
      if (shown.add(assigned[k])) {
        run.job()
            .notice(
                "The ROIs of '"
                    + names.get(k)
                    + "' are left out: they lie outside the image or under later ones.");
      }
    }
  }

  private void doubtNames(List<Roi> rois, List<String> names) {
    long unnamed = rois.stream().filter(r -> !NamedRois.isNamed(r) && r.getGroup() == 0).count();
    if (unnamed > 0) {
      doubts.add(
          ("Each ROI with no name is a class of its own: " + unnamed + " of the " + rois.size())
              + ". Give the ROIs of one class the same name.");
    }
    Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : new LinkedHashSet<>(names)) {
      String other = spellings.putIfAbsent(name, name);
      if (other != null) {
        doubts.add("'" + other + "' and '" + name + "' differ only in case, but are two classes.");
      }
    }
  }

  /** Gives each ROI its class value, and each new class the colour of its first ROI. */
  private int[] assign(List<Roi> rois, List<String> names) {
    Map<String, Integer> byName = new HashMap<>();
    Arrays.stream(classes.values()).forEach(value -> byName.put(classes.name(value), value));
    names.stream()
        .filter(name -> name.matches("[1-9]\\d{0,8}"))
        .forEach(name -> byName.putIfAbsent(name, Integer.parseInt(name)));
    int highest = byName.values().stream().reduce(0, Math::max);
    for (BlockSource image : values) {
      if (image != null) {
        int[] used = Blocks.readAll(image, PixelType.INT32).ints();
        highest = Arrays.stream(used).reduce(highest, Math::max);
      }
    }
    int[] assigned = new int[rois.size()];
    for (int k = 0; k < assigned.length; k++) {
      if (!byName.containsKey(names.get(k))) {
        byName.put(names.get(k), ++highest);
      }
      assigned[k] = byName.get(names.get(k));
      if (!classes.has(assigned[k])) {
        classes.add(assigned[k], names.get(k), colour(rois.get(k), assigned[k]));
      }
    }
    return assigned;
  }

  /** An ROI's own colour, unless that is ImageJ's default or another class has it. */
  private int colour(Roi roi, int value) {
    Color own = roi.getFillColor() != null ? roi.getFillColor() : roi.getStrokeColor();
    int rgb = own == null || own.equals(Roi.getColor()) ? 0 : own.getRGB() & 0xffffff;
    boolean taken = Arrays.stream(classes.values()).anyMatch(other -> classes.colour(other) == rgb);
    return rgb == 0 || taken ? Classes.defaultColour(value) : rgb;
  }

  /**
   * A dialog's text for the labels of an image. If it is empty and no ROIs are drawn, that is the
   * active image, provided that it is another plane of the same size.
   */
  public static String orActiveImage(ImagePlus image, String text) {
    ImagePlus active = WindowManager.getCurrentImage();
    boolean drawn =
        image.getRoi() != null || image.getOverlay() != null || RoiManager.getInstance() != null;
    if (!text.isEmpty() || drawn || active == null || active == image) {
      return text;
    }
    boolean plane = active.getStackSize() == 1 && active.getBitDepth() <= Short.SIZE;
    boolean fits = active.getWidth() == image.getWidth() && active.getHeight() == image.getHeight();
    return plane && fits ? active.getTitle() : text;
  }
}
