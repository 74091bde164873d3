package kiln.io.disk;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import kiln.core.KilnException;

/** Renames of files and folders that can be taken back. */
final class Renames {
  /** On Windows, virus scanners and indexers hold a new file for a moment. The waits double. */
  private static final long LONGEST_WAIT_MILLIS = 512;

  private final Deque<Path[]> done = new ArrayDeque<>();

  void move(Path from, Path to) throws IOException {
    patiently(from, to);
    done.push(new Path[] {from, to});
  }

  /**
   * Takes the renames back, the latest first.
   *
   * @return the failure that was the reason, which also tells of any file that could not go back
   */
  KilnException undo(KilnException reason) {
    StringBuilder stuck = new StringBuilder();
    for (Path[] rename : done) {
      try {
        patiently(rename[1], rename[0]);
      } catch (IOException e) {
        stuck.append(" " + rename[1] + " could not be renamed back to " + rename[0] + ".");
      }
    }
    return stuck.length() == 0 ? reason : new KilnException(reason.getMessage() + stuck, reason);
  }

  private static void patiently(Path from, Path to) throws IOException {
    for (long wait = 8; ; wait *= 2) {
      try {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        return;
      } catch (FileSystemException e) {
        if (!Windows.isHere() || e instanceof NoSuchFileException || wait > LONGEST_WAIT_MILLIS) {
          throw e;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(wait));
      }
    }
  }
}
