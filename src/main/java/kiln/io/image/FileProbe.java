package kiln.io.image;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import kiln.core.Internal;
import kiln.io.disk.FileErrors;

/** A path whose format is being sought. Its first bytes are read once, when a format asks. */
@Internal
public final class FileProbe {
  private static final int START_BYTES = 512;

  private final Path path;
  private byte[] start;

  public FileProbe(Path path) {
    this.path = path;
  }

  /** The path, which may be a folder, or may not exist. */
  public Path path() {
    return path;
  }

  /** Whether it is a regular file that can be read. */
  public boolean isFile() {
    return Files.isRegularFile(path) && Files.isReadable(path);
  }

  /**
   * Whether a signature stands at an offset within the file's first 512 bytes.
   *
   * @param signature a character from 0 to 255 for each byte
   */
  public boolean has(int offset, String signature) {
    if (start == null) {
      start = isFile() ? readStart() : new byte[0];
    }
    return new String(start, StandardCharsets.ISO_8859_1).startsWith(signature, offset);
  }

  private byte[] readStart() {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      byte[] bytes = new byte[(int) Math.min(START_BYTES, file.length())];
      file.readFully(bytes);
      return bytes;
    } catch (IOException e) {
      throw FileErrors.reading(path, e);
    }
  }
}
