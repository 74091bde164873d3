package kiln.app.batch;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import kiln.core.UsageException;
import kiln.io.Formats;
import kiln.io.disk.FileErrors;

/**
 * Keeps a batch from replacing files that no batch wrote, or that were changed since. It never does
 * so under a name of its own choosing. Under a name that the user gave it does, with a note.
 */
final class UserFiles {
  private static final String MANIFEST_START = "File,Status,Message,Outputs";
  private static final String TABLE_START = "(?s)(File[,\n]|\\[(]$|\n \\{\n  \"File\": )).*";

  private final BatchOptions batch;
  private final BatchLedger ledger;

  UserFiles(BatchOptions batch, BatchLedger ledger) {
    this.batch = batch;
    this.ledger = ledger;
  }

  /** Refuses an input whose result would, by default, replace a file that no batch wrote. */
  void check(BatchFile file) {
    for (Path target : file.written()) {
      if (file.isDefault(target)
          && isTaken(target)
          && ledger.stampsOf(file.id(), target).isEmpty()) {
        throw refusal(target, "was not written by Kiln Batch");
      }
    }
  }

  /** Refuses a manifest or joined table whose default name a user's file has. */
  void check(Summary summary) {
    if (summary.isDefault() && isTaken(summary.path()) && !isOwn(summary)) {
      boolean known = !ledger.stampsOf(summary.id(), summary.path()).isEmpty();
      throw refusal(
          summary.path(),
          known ? "was changed after Kiln Batch wrote it" : "was not written by Kiln Batch");
    }
  }

  /** Just before an input is run, moves aside each default result that was changed since. */
  void makeRoom(BatchFile file, Consumer<String> notes) {
    check(file);
    for (Path target : file.written()) {
      boolean replaceable =
          Files.isRegularFile(target) || !file.isDefault(target) && Footprint.isImageFolder(target);
      if (!replaceable || ledger.contains(target) || isOwn(file.id(), target)) {
        continue;
      }
      if (file.isDefault(target)) {
        notes.accept(
            (batch.shorten(target) + " is not as Kiln Batch left it, so it is kept as ")
                + (moveAside(target).getFileName() + "."));
      } else {
        notes.accept(replacement(target));
      }
    }
  }

  /** Moves aside what would pass for a result that this run of an input has not made. */
  void setAside(Path result, Consumer<String> notes) {
    for (Path file : Formats.filesToWrite(result)) {
      if (Files.isRegularFile(file) || Footprint.isImageFolder(file)) {
        notes.accept("An earlier file is kept as " + moveAside(file).getFileName() + ".");
      }
    }
  }

  /** Checks a summary again just before it is written, which may be hours after the start. */
  void makeRoom(Summary summary, Consumer<String> notes) {
    check(summary);
    if (!summary.isDefault() && Files.exists(summary.path()) && !isOwn(summary)) {
      notes.accept(replacement(summary.path()));
    }
  }

  private boolean isOwn(String id, Path file) {
    return ledger.stampsOf(id, file).stream().anyMatch(stamps -> Stamps.fit(stamps, file));
  }

  /**
   * Release 0.1 recorded a whole table without a stamp, and a manifest or a shard's table not at
   * all. Those are known by how they begin.
   */
  private boolean isOwn(Summary summary) {
    Path file = summary.path();
    List<String> stamps = ledger.stampsOf(summary.id(), file);
    if (stamps.contains(Stamps.ANY)) {
      return startOf(file).matches(TABLE_START);
    }
    if (!stamps.isEmpty()) {
      return Files.isRegularFile(file) && isOwn(summary.id(), file);
    }
    Summary manifest = Summary.manifest(batch, summary.shard());
    boolean oldManifest =
        !ledger.records().isEmpty()
            && ledger.stampsOf(manifest.id(), manifest.path()).isEmpty()
            && startOf(manifest.path()).startsWith(MANIFEST_START);
    return oldManifest
        && (file.equals(manifest.path())
            || !summary.shard().isWhole() && startOf(file).matches(TABLE_START));
  }

  private String replacement(Path target) {
    return "The result replaces a file " + batch.shorten(target) + " that is not Kiln Batch's own.";
  }

  /** A link counts even if what it leads to is away, as on a disk that is not mounted. */
  private static boolean isTaken(Path name) {
    return Files.exists(name, LinkOption.NOFOLLOW_LINKS);
  }

  private static String startOf(Path file) {
    char[] start = new char[MANIFEST_START.length()];
    try (BufferedReader in = Files.newBufferedReader(file, StandardCharsets.ISO_8859_1)) {
      return new String(start, 0, Math.max(0, in.read(start)));
    } catch (IOException missingOrUnreadable) {
      return "";
    }
  }

  /** The new name has no image's extension, so that the file does not become an input. */
  private static Path moveAside(Path file) {
    Path kept = file;
    for (int number = 1; isTaken(kept); number++) {
      kept = file.resolveSibling(file.getFileName() + "." + number + ".bak");
    }
    try {
      return Files.move(file, kept);
    } catch (IOException e) {
      throw FileErrors.writing(kept, e);
    }
  }

  private static UsageException refusal(Path target, String reason) {
    return new UsageException(
        (target + " " + reason + ", and would be replaced.")
            + " Rename, move or delete it, or choose other 'outputs'.");
  }
}
