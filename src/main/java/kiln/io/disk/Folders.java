package kiln.io.disk;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import kiln.core.Internal;

/** Removes folders that Kiln wrote, or that it replaces. */
@Internal
public final class Folders {
  private Folders() {}

  /** Deletes as much as it can of what is in a folder. It follows no link. */
  public static void empty(Path folder) {
    boolean real = Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS);
    String[] names = real ? folder.toFile().list() : null;
    for (String name : names == null ? new String[0] : names) {
      delete(folder.resolve(name));
    }
  }

  /** Deletes a file, or a folder with all that is in it, and tells whether it is gone. */
  public static boolean delete(Path path) {
    if (path.toFile().delete()) {
      return true;
    }
    empty(path);
    return path.toFile().delete() || !Files.exists(path);
  }
}
