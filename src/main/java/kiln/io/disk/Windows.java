package kiln.io.disk;

import java.io.File;
import java.nio.file.Path;
import java.util.Locale;
import kiln.core.Internal;

/** The ways in which the names of files differ on Windows. */
@Internal
public final class Windows {
  private static final String DEVICE = "(?is)(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\\..*)?";

  private Windows() {}

  /** Whether Kiln runs on Windows. */
  public static boolean isHere() {
    return File.separatorChar == '\\';
  }

  /** A text that is the same for all the ways in which this system lets a path be typed. */
  public static String fold(String path) {
    return isHere() ? path.replace('/', '\\').toLowerCase(Locale.ROOT) : path;
  }

  /** Whether this system takes a file's name for that of a device, as Windows does aux.tif. */
  static boolean isReserved(Path file) {
    return isHere() && String.valueOf(file.getFileName()).matches(DEVICE);
  }
}
