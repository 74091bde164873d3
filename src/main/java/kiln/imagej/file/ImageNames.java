package kiln.imagej.file;

import ij.ImagePlus;
import ij.WindowManager;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Shape;
import kiln.io.Formats;
import kiln.io.ImageList;
import kiln.io.image.ImageFile;
import kiln.io.image.Selectors;

/**
 * What an image key's text means: an open image's title, else a file, folder or glob with any
 * {@link Selectors}.
 */
@Internal
public final class ImageNames {
  /** The property that keeps the text by which an image was opened. It is not saved. */
  private static final String OPENED_AS = "kiln.openedAs";

  /** Loading the first plane of an image of so many samples costs next to nothing. */
  private static final long FEW_SAMPLES = 1 << 20;

  private ImageNames() {}

  public static ImagePlus find(String name) {
    return find(name, true);
  }

  /** As {@link #find(String)}. Without {@code preload}, even a small file's pixels stay unread. */
  public static ImagePlus find(String name, boolean preload) {
    ImagePlus open = titled(name);
    if (open != null) {
      return open;
    }
    Selectors named = Selectors.of(name);
    if (!new File(named.path()).exists() && !isImage(named)) {
      if (titled(named.path()) == null && named.path().matches("(?s).*[*?].*")) {
        throw new KilnException("No file matches '" + named.path() + "'.");
      }
      throw new KilnException(
          titled(named.path()) == null
              ? "There is no file or open image named '" + named.path() + "'."
              : "'" + named.suffix() + "' must follow a file's path, not an open image's title.");
    }
    ImagePlus image = ImageFiles.open(named, file -> preload && isWorthLoading(file));
    image.setProperty(OPENED_AS, name);
    return image;
  }

  /** The images in a list that {@link #split} takes. */
  public static ImagePlus[] list(String names) {
    return split(names).stream().map(ImageNames::find).toArray(ImagePlus[]::new);
  }

  /** The items of a list separated by commas. A comma that is part of a name stays in it. */
  public static List<String> split(String names) {
    List<String> items = new ArrayList<>();
    String rest = names;
    while (!rest.isEmpty()) {
      int end = rest.length();
      while (!exists(rest.substring(0, end).trim()) && rest.lastIndexOf(',', end - 1) >= 0) {
        end = rest.lastIndexOf(',', end - 1);
      }
      items.add(rest.substring(0, end).trim());
      rest = rest.substring(Math.min(end + 1, rest.length()));
    }
    return items;
  }

  /** Whether there is an open image or a file of that name, or a folder or glob of images. */
  public static boolean exists(String name) {
    Selectors named = Selectors.of(name);
    return titled(name) != null || new File(named.path()).isFile() || isImage(named);
  }

  /** Text that finds the images again. */
  public static String of(List<ImagePlus> images) {
    return images.stream().map(ImageNames::of).collect(Collectors.joining(","));
  }

  /**
   * Commands read uncompressed samples from their file sooner than the heap takes them. Channels
   * need their pixels for their display ranges.
   */
  private static boolean isWorthLoading(ImageFile file) {
    Shape shape = file.info().shape();
    return shape.count() <= FEW_SAMPLES
        || shape.size(Shape.CHANNEL) > 1
        || file.samples().chunk().count() > 1;
  }

  private static String of(ImagePlus image) {
    Object path = image.getProperty(OPENED_AS);
    return path != null && titled(image.getTitle()) != image ? path.toString() : image.getTitle();
  }

  /** Whether a path, which need not be a file's, names images. Any text may be asked about. */
  private static boolean isImage(Selectors named) {
    try {
      return !named.path().isEmpty()
          && (ImageList.isList(named.path()) || Formats.of(named.file()).isPresent());
    } catch (KilnException notAPath) {
      return false;
    }
  }

  /** The active image if it has the title, else any that has. ImageJ's own search ignores case. */
  private static ImagePlus titled(String title) {
    ImagePlus active = WindowManager.getCurrentImage();
    if (active != null && active.getTitle().equals(title)) {
      return active;
    }
    int[] ids = WindowManager.getIDList();
    for (int i = 0; ids != null && i < ids.length; i++) {
      ImagePlus image = WindowManager.getImage(ids[i]);
      if (image != null && image.getTitle().equals(title)) {
        return image;
      }
    }
    return null;
  }
}
