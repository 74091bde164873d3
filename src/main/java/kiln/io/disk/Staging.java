package kiln.io.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.UsageException;

/**
 * The files and folders that one command writes. Each is written under a hidden name beside its
 * target, and all take their names together at the end, so a failure leaves no partial file and
 * spoils no old one.
 */
@Internal
public final class Staging implements AutoCloseable {
  private static final Pattern PREFIX = Pattern.compile("^(\\.kiln-[0-9a-f]+-)+");

  /** As many as Linux follows. */
  private static final int MAX_LINKS = 40;

  private static final long LARGE_BYTES = 4 << 20;

  /** What to delete if the process is told to stop. */
  private static final Set<Path> UNFINISHED = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Staging::deleteUnfinished, "kiln-cleanup"));
  }

  private final List<Path> inputs = new ArrayList<>();
  private final List<Path> images = new ArrayList<>();
  private final Map<Path, Path> partials = new LinkedHashMap<>();

  /** For each target that is a folder, what refuses to replace the wrong one. */
  private final Map<Path, Runnable> folders = new LinkedHashMap<>();

  private final List<Path> scratch = new ArrayList<>();
  private final Guard guard;

  /** Commands get their staging from {@code kiln.io.Formats}, which knows what to guard. */
  public Staging(Guard guard) {
    this.guard = guard;
  }

  /** Names a file that no output may replace, whether it is staged before or after. */
  public void protect(Path input) {
    inputs.add(input);
    partials.keySet().forEach(target -> checkNotInput(input, target));
  }

  /** As {@link #protect}, and no output may change how the image reads. Call it before staging. */
  public void protectImage(Path input) {
    protect(input);
    images.add(inRealFolder(input.toAbsolutePath()));
  }

  /** Creates the hidden file to write in place of a target. It has the same extension. */
  public Path stage(Path target) {
    return stageTogether(target).get(0);
  }

  /** As {@link #stage} for files that belong together, such as a binary and its header. */
  public List<Path> stageTogether(Path... targets) {
    List<Path> staged =
        Stream.of(targets).map(target -> add(target, false)).collect(Collectors.toList());
    guard.check(
        partials.keySet().stream().map(Staging::inRealFolder).collect(Collectors.toList()), images);
    return staged;
  }

  /**
   * Creates the hidden folder to fill in place of a target. It replaces a folder only if that is
   * empty or of the same kind.
   *
   * @param kind what such a folder is, as in "a Zarr store"
   */
  public Path stageFolder(Path target, String kind, Predicate<Path> isOfKind) {
    Path absolute = target.toAbsolutePath().normalize();
    Runnable check =
        () -> {
          String[] names = absolute.toFile().list();
          boolean empty = names != null && names.length == 0;
          if (Files.isDirectory(absolute) && !empty && !isOfKind.test(absolute)) {
            throw new KilnException(
                "Cannot write " + target + ": it is a folder, and not " + kind + " to replace.");
          }
        };
    check.run();
    Path partial = add(target, true);
    folders.put(absolute, check);
    return partial;
  }

  /**
   * The file that an absolute path leads to through all links, even if the file or some of its
   * folders are still to be made.
   */
  public static Path resolved(Path file) {
    Path real = inRealFolder(file);
    try {
      for (int i = 0; i < MAX_LINKS && Files.isSymbolicLink(real); i++) {
        real = inRealFolder(real.resolveSibling(Files.readSymbolicLink(real)));
      }
      return real;
    } catch (IOException e) {
      throw FileErrors.reading(real, e);
    }
  }

  /** Creates a hidden file on a target's disk, which is deleted at the end. */
  public Path scratchBeside(Path target) {
    Path file = createBeside(target.toAbsolutePath().normalize(), false);
    scratch.add(file);
    return file;
  }

  /** Gives every staged file its name, and returns those names. If one fails, none gets it. */
  public List<Path> commit() {
    folders.values().forEach(Runnable::run);
    if (!partials.isEmpty() && !replacesInOneStep()) {
      swap(partials, folders.keySet()).forEach(Staging::delete);
    }
    return new ArrayList<>(partials.keySet());
  }

  /** Deletes whatever was not committed. */
  @Override
  public void close() {
    partials.values().forEach(Staging::delete);
    scratch.forEach(Staging::delete);
  }

  /** The file that a hidden one stands for. Any other file stands for itself. */
  public static Path targetOf(Path file) {
    return file.resolveSibling(PREFIX.matcher(file.getFileName().toString()).replaceFirst(""));
  }

  /** Deletes the hidden files that a killed process left in a folder for some targets. */
  public static void deleteLeftovers(Path folder, Set<Path> targets) {
    String[] names = folder.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      if (PREFIX.matcher(name).lookingAt() && targets.contains(targetOf(folder.resolve(name)))) {
        delete(folder.resolve(name));
      }
    }
  }

  private Path add(Path target, boolean folder) {
    Path absolute = target.toAbsolutePath().normalize();
    UsageException.require(
        !partials.containsKey(absolute), "Two results would be saved as " + target + ".");
    for (Path other : partials.keySet()) {
      UsageException.require(
          !isSameTarget(other, absolute),
          "Two results would be saved in one file: " + other + " is also " + target + ".");
      UsageException.require(
          !isInside(other, absolute) && !isInside(absolute, other),
          "One result would be saved inside another: " + other + " and " + target + ".");
    }
    if (!folder && Files.isDirectory(absolute)) {
      throw isAFolder(target);
    }
    UsageException.require(
        !Windows.isReserved(absolute),
        "Cannot write " + target + ": Windows keeps that name for a device. Choose another.");
    inputs.forEach(input -> checkNotInput(input, absolute));
    Path partial = createBeside(absolute, folder);
    partials.put(absolute, partial);
    return partial;
  }

  private boolean isSameTarget(Path staged, Path target) {
    // Where the file system ignores letter case, the hidden file has the other name too.
    String hidden = partials.get(staged).getFileName().toString();
    String prefix = hidden.substring(0, hidden.length() - staged.getFileName().toString().length());
    return isSameFile(partials.get(staged), target.resolveSibling(prefix + target.getFileName()))
        || isSameFile(staged, target)
        || resolved(staged).equals(resolved(target));
  }

  private static void checkNotInput(Path input, Path target) {
    UsageException.require(
        !isSameFile(input, target), target + " is an input, and Kiln does not overwrite those.");
    UsageException.require(
        !isInside(input, target),
        target + " holds the input " + input + ", and Kiln does not overwrite those.");
  }

  private static boolean isInside(Path file, Path folder) {
    return Files.isDirectory(folder)
        && resolved(file.toAbsolutePath()).startsWith(resolved(folder));
  }

  /**
   * A lone file replaces the old one at once, so that other processes always find one of them. A
   * large one does not, since ext4 would first write it all to the disk.
   */
  private boolean replacesInOneStep() {
    if (partials.size() > 1 || !folders.isEmpty()) {
      return false;
    }
    Map.Entry<Path, Path> only = partials.entrySet().iterator().next();
    if (only.getValue().toFile().length() > LARGE_BYTES) {
      return false;
    }
    try {
      Files.move(only.getValue(), only.getKey(), StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (IOException e) {
      // Windows replaces no open file, but may let it be moved aside. If not, that tells the cause.
      return false;
    }
  }

  /**
   * Moves all the old files aside, and then gives the new ones their names. A failure, as when a
   * spreadsheet has one of them open, puts all back. Java does not end between the steps.
   *
   * @return where the old ones now are
   */
  private static synchronized List<Path> swap(Map<Path, Path> partials, Set<Path> folders) {
    Renames renames = new Renames();
    List<Path> old = new ArrayList<>();
    for (Path target : partials.keySet()) {
      try {
        if (!folders.contains(target) && Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS)) {
          throw renames.undo(isAFolder(target));
        } else if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
          Path aside = hiddenName(target);
          renames.move(target, aside);
          old.add(aside);
        }
      } catch (IOException e) {
        throw renames.undo(FileErrors.replacing(target, e));
      }
    }
    for (Map.Entry<Path, Path> entry : partials.entrySet()) {
      try {
        renames.move(entry.getValue(), entry.getKey());
      } catch (IOException e) {
        throw renames.undo(FileErrors.writing(entry.getKey(), e));
      }
    }
    UNFINISHED.addAll(old);
    return old;
  }

  private static KilnException isAFolder(Path target) {
    return new KilnException("Cannot write " + target + ": it is a folder.");
  }

  private static synchronized void deleteUnfinished() {
    for (Path file : UNFINISHED) {
      // Under another name, a folder gets no more files from threads that are still writing.
      Path away = hiddenName(file);
      delete(Files.isDirectory(file) && file.toFile().renameTo(away.toFile()) ? away : file);
    }
  }

  private static Path hiddenName(Path target) {
    String unique = Integer.toHexString(ThreadLocalRandom.current().nextInt());
    return target.resolveSibling(".kiln-" + unique + "-" + target.getFileName());
  }

  private static Path inRealFolder(Path file) {
    Path folder = file.getParent();
    if (folder == null) {
      return file;
    }
    try {
      return folder.toRealPath().resolve(file.getFileName());
    } catch (IOException notYetMade) {
      return inRealFolder(folder).resolve(file.getFileName());
    }
  }

  private static Path createBeside(Path target, boolean folder) {
    if (!Files.isDirectory(target.getParent())) {
      throw new KilnException(
          "Cannot write " + target + ": the folder " + target.getParent() + " does not exist.");
    }
    Path partial = hiddenName(target);
    try {
      UNFINISHED.add(folder ? Files.createDirectory(partial) : Files.createFile(partial));
      return partial;
    } catch (IOException e) {
      throw FileErrors.writing(target, e);
    }
  }

  public static boolean isSameFile(Path first, Path second) {
    try {
      return Files.exists(second) && Files.isSameFile(first, second);
    } catch (IOException gone) {
      return false;
    }
  }

  private static void delete(Path file) {
    if (Folders.delete(file)) {
      UNFINISHED.remove(file);
    }
  }

  /** Refuses new files that would change how others read, although they replace none of them. */
  @FunctionalInterface
  public interface Guard {
    /**
     * Throws a {@link UsageException} to refuse. All the paths are in real folders.
     *
     * @param targets every file that is staged so far
     * @param images the files of the command's input images
     */
    void check(Collection<Path> targets, Collection<Path> images);
  }
}
