package kiln.device.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import kiln.core.Internal;

/**
 * The folder for what is kept between starts. Files appear by renaming, so processes can share it.
 * A folder that cannot be written only costs time.
 */
@Internal
public final class CacheFolder {
  private CacheFolder() {}

  /** A file's bytes, or none if it cannot be read. */
  public static byte[] read(String name) {
    try {
      return Files.readAllBytes(path().resolve(name));
    } catch (IOException | InvalidPathException absent) {
      return new byte[0];
    }
  }

  /** Returns the file, or null if it cannot be written. */
  public static Path write(String name, byte[] bytes) {
    try {
      return replace(Files.createDirectories(path()).resolve(name), bytes);
    } catch (IOException | InvalidPathException unwritable) {
      return null;
    }
  }

  /** Writes any file so that no other process sees a part of it. */
  static Path replace(Path file, byte[] bytes) throws IOException {
    Path partial = Files.createTempFile(file.getParent(), "new", ".part");
    try {
      Files.write(partial, bytes);
      return Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  /** The folder's name, which need not be a valid one. */
  static String name() {
    String chosen = System.getProperty("kiln.cache", System.getenv("KILN_CACHE"));
    return chosen != null ? chosen : System.getProperty("user.home") + "/.cache/kiln";
  }

  private static Path path() {
    return Paths.get(name());
  }
}
