package kiln.io;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import kiln.core.Internal;

/**
 * Tells the NumPy and MATLAB files that other programs save beside an image, such as Cellpose's
 * {@code cells_seg.npy} beside {@code cells.tif}, from those that are images in their own right.
 */
@Internal
public final class Sidecars {
  private Sidecars() {}

  public static boolean isArray(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return name.endsWith(".npy") || name.endsWith(".mat");
  }

  /** The arrays among a folder's files whose names begin with that of an image of another kind. */
  public static Set<Path> among(Collection<Path> files) {
    Set<Path> arrays = new HashSet<>();
    for (Path file : files) {
      if (isArray(file)) {
        arrays.add(file);
      }
    }
    if (!arrays.isEmpty()) {
      Set<String> images = new HashSet<>();
      files.stream()
          .filter(file -> !arrays.contains(file))
          .forEach(image -> images.add(Formats.baseName(image).toLowerCase(Locale.ROOT)));
      arrays.removeIf(array -> !isNamedAfter(array, images));
    }
    return arrays;
  }

  private static boolean isNamedAfter(Path array, Set<String> images) {
    String name = array.getFileName().toString().toLowerCase(Locale.ROOT);
    for (int end = 1; end < name.length(); end++) {
      if (!Character.isLetterOrDigit(name.charAt(end)) && images.contains(name.substring(0, end))) {
        return true;
      }
    }
    return false;
  }
}
