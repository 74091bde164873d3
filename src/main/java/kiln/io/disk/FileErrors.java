package kiln.io.disk;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import kiln.core.Internal;
import kiln.core.KilnException;

/** Turns the failures of file access into sentences. */
@Internal
public final class FileErrors {
  private FileErrors() {}

  public static KilnException reading(Path file, IOException e) {
    return new KilnException("Cannot read " + file + ": " + reason(e) + ".", e);
  }

  public static KilnException writing(Path file, IOException e) {
    return new KilnException("Cannot write " + Staging.targetOf(file) + ": " + reason(e) + ".", e);
  }

  /** For an old file or folder that could not make way for a new one. */
  static KilnException replacing(Path file, IOException e) {
    String advice =
        Windows.isHere() ? " If another program has it open, close it there and run again." : "";
    return new KilnException("Cannot replace " + file + ": " + reason(e) + "." + advice, e);
  }

  /**
   * Runs a parser, whose failures are clauses, and makes each a sentence that names the file. A
   * failure that ends in a full stop is a sentence already.
   */
  public static <T> T whileReading(Path file, Parser<T> parser) {
    try {
      return parser.parse();
    } catch (IOException e) {
      throw reading(file, e);
    } catch (KilnException e) {
      throw e.getMessage().endsWith(".") ? e : reading(file, new IOException(e.getMessage(), e));
    }
  }

  private static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "there is no such file";
    }
    if (e instanceof AccessDeniedException) {
      return "permission is denied";
    }
    String reason =
        e instanceof FileSystemException ? ((FileSystemException) e).getReason() : e.getMessage();
    return reason != null ? reason.trim().replaceFirst("\\.$", "") : e.getClass().getSimpleName();
  }

  /** Reads something from a file. */
  @FunctionalInterface
  public interface Parser<T> {
    T parse() throws IOException;
  }
}
