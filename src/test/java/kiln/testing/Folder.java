package kiln.testing;

import static org.junit.Assume.assumeFalse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.io.disk.Windows;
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

  /** A digest of every file in the folder and below it, hidden ones too, by its relative path. */
  public Map<String, Integer> contents() {
    Map<String, Integer> digests = new TreeMap<>();
    try (Stream<Path> all = Files.walk(path())) {
      for (Path file : all.filter(Files::isRegularFile).collect(Collectors.toList())) {
        String name = path().relativize(file).toString().replace(File.separatorChar, '/');
        digests.put(name, Arrays.hashCode(Files.readAllBytes(file)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return digests;
  }

  /**
   * Makes a symbolic link. On Windows, where that is a privilege, the test ends here as skipped.
   */
  public static Path link(Path link, Path target) throws IOException {
    assumeFalse(Windows.isHere());
    return Files.createSymbolicLink(link, target);
  }
}
