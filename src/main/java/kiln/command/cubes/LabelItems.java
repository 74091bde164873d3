package kiln.command.cubes;

import ij.ImagePlus;
import ij.gui.Roi;
import java.io.File;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import kiln.command.run.Run;
import kiln.core.KilnException;
import kiln.core.UsageException;
import kiln.imagej.file.ImageNames;
import kiln.imagej.roi.NamedRois;

/** The text of a {@code labels} key: for each cube an image, a file of ROIs, or a place of ROIs. */
final class LabelItems {
  private static final List<String> PLACES = Arrays.asList("manager", "overlay", "selection");

  private final List<String> items;

  /**
   * Splits the text.
   *
   * @param text null for the default, else an item for each cube, separated by commas
   */
  LabelItems(String text, int cubes) {
    String whole = text == null ? "" : text.trim();
    boolean shared = cubes == 1 || whole.isEmpty() || PLACES.contains(whole);
    items = shared ? Collections.nCopies(cubes, whole) : ImageNames.split(whole);
    UsageException.require(
        items.size() == cubes,
        ("'labels' needs an item for each of the " + cubes + " cubes,")
            + (" but has " + items.size() + "."));
  }

  /** The ROIs that a cube's item names, or none if it names an {@link #image}. */
  List<Roi> rois(int index, ImagePlus cube, Run run) {
    String item = items.get(index);
    if (!item.isEmpty() && (!PLACES.contains(item) || ImageNames.exists(item))) {
      File file = new File(item);
      return file.isFile() ? NamedRois.ofFile(run.load(file)) : Collections.emptyList();
    }
    List<Roi> rois = drawn(item, cube, items.size() == 1);
    if (rois.isEmpty()) {
      throw new KilnException(
          ("There are no ROIs for '" + cube.getTitle() + "'")
              + (item.isEmpty() ? "" : " in the " + item)
              + ". Draw some areas of each class, add them to the ROI Manager (press T) and rename"
              + " each after its class. Or give a label image or a file of ROIs.");
    }
    return rois;
  }

  ImagePlus image(int index) {
    return ImageNames.find(items.get(index));
  }

  /** Whether the default would find ROIs for a single cube. */
  static boolean anyDrawn(ImagePlus cube) {
    return !drawn("", cube, true).isEmpty();
  }

  /** The ROIs of a place, or of the first that has any. By default the manager serves one cube. */
  private static List<Roi> drawn(String place, ImagePlus cube, boolean alone) {
    List<Roi> rois = Collections.emptyList();
    if (place.equals("manager") || place.isEmpty() && alone) {
      rois = NamedRois.ofManager();
    }
    if (place.equals("overlay") || place.isEmpty() && rois.isEmpty()) {
      rois = NamedRois.ofOverlay(cube);
    }
    if (place.equals("selection") || place.isEmpty() && rois.isEmpty()) {
      rois = NamedRois.ofSelection(cube);
    }
    return rois;
  }
}
