package kiln.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.stream.Stream;

/** A temporary folder, which closing deletes with all that is in it. */
final class Folder implements AutoCloseable {
  final Path path;

  Folder() throws IOException {
    path = Files.createTempDirectory("kiln-bench");
  }

  Path resolve(String name) {
    return path.resolve(name);
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> all = Files.walk(path)) {
      all.sorted(Collections.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }
}
