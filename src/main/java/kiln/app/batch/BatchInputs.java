package kiln.app.batch;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import kiln.core.KilnException;
import kiln.io.Formats;
import kiln.io.ImageSearch;
import kiln.io.Sidecars;
import kiln.io.image.Selectors;

/** The images that a batch's folder or glob names, and notes on those that it leaves out. */
final class BatchInputs {
  /** Images that only a glob takes, and binaries, which are images only with their headers. */
  private static final Pattern OTHER_IMAGE =
      Pattern.compile(
          "(?is).*\\.(czi|nd2|lif|lsm|oi[bfr]|ims|svs|ndpi|vsi|stk|btf|tf[28]|ics|nii|nrrd|mrc|dm[34]"
              + "|jp2|avi|npy|zarr|raw|img|bi[lp]|bsq)");

  private final ImageSearch search;
  private final List<Path> otherImages = new ArrayList<>();
  private final List<Path> subfolders = new ArrayList<>();

  BatchInputs(String text) {
    search =
        ImageSearch.of(text)
            .orElseThrow(
                () -> new KilnException("There is no folder or file named '" + text + "'."));
  }

  /** The folder in which the search starts. */
  Path base() {
    return search.base();
  }

  /**
   * The images, in an order that is the same on every machine.
   *
   * @param outputs a subfolder that is not searched
   */
  List<Path> find(Path outputs) {
    List<Path> found =
        search.find(
            outputs,
            other -> {
              if (search.isWholeFolder() && !outputs.startsWith(other)) {
                passOver(other);
              }
            });
    found.sort(Comparator.comparing(file -> file.toString().replace(File.separatorChar, '/')));
    return found;
  }

  /**
   * Takes out of a folder's images the NumPy and MATLAB files that only accompany the others: those
   * that are named after one, and those that hold no image, such as settings.
   */
  void leaveOutSidecars(List<Path> found, Selectors selectors) {
    if (search.isWholeFolder() && !found.stream().allMatch(Sidecars::isArray)) {
      Set<Path> sidecars = Sidecars.among(found);
      for (Path file : found) {
        if (Sidecars.isArray(file) && !sidecars.contains(file) && !opens(selectors.on(file))) {
          sidecars.add(file);
        }
      }
      found.removeIf(sidecars::contains);
      otherImages.addAll(sidecars);
    }
  }

  /** A sentence on the folders that {@link #find} could not read, or none. */
  List<String> unreadable() {
    return search.notes();
  }

  /** What {@link #find} passed over in a folder that its owner may have taken for inputs. */
  List<String> notes() {
    List<String> notes = new ArrayList<>(unreadable());
    if (!otherImages.isEmpty()) {
      String first = Collections.min(otherImages).getFileName().toString();
      notes.add(
          ("Files such as " + first + " are left out, " + otherImages.size() + " in all.")
              + (" A pattern such as inputs=FOLDER/*" + first.substring(first.lastIndexOf('.')))
              + " takes them.");
    }
    if (!subfolders.isEmpty()) {
      notes.add(
          ("Images in subfolders such as " + Collections.min(subfolders).getFileName())
              + " are left out. A pattern such as inputs=FOLDER/**/*.tif takes them.");
    }
    return notes;
  }

  private static boolean opens(Selectors named) {
    try {
      Formats.open(named).close();
      return true;
    } catch (KilnException noImage) {
      return false;
    }
  }

  private static boolean holdsInputs(Path folder) {
    String[] images = folder.toFile().list((parent, name) -> Formats.hasImageExtension(name));
    return images != null && images.length > 0 && !Files.exists(BatchLedger.folder(folder));
  }

  private void passOver(Path file) {
    if (OTHER_IMAGE.matcher(file.toString()).matches() && Formats.mainFile(file).equals(file)) {
      otherImages.add(file);
    } else if (Files.isDirectory(file) && holdsInputs(file)) {
      subfolders.add(file);
    }
  }
}
