package kiln.testing;

import java.io.File;
import java.nio.file.Path;
import org.junit.rules.TemporaryFolder;

/** A temporary folder that names the files in it, without creating them. */
public final class Folder extends TemporaryFolder {
  /** The folder itself. */
  public Path path() {
    return getRoot().toPath();
  }

  public Path path(String name) {
    return path().resolve(name);
  }

  public File file(String name) {
    return new File(getRoot(), name);
  }

  /** The file's whole name, as the value of a key. */
  public String name(String name) {
    return file(name).getPath();
  }
}
