package kiln.io;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.DosFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import kiln.core.Internal;
import kiln.io.disk.FileErrors;
import kiln.io.disk.Glob;

/**
 * Finds the images that a folder or a glob names. A folder that is itself an image, as a Zarr store
 * is, counts as a file. Hidden files and folders, system files and recycle bins are passed over.
 */
@Internal
public final class ImageSearch {
  /** Windows and file servers keep these on every disk. Other systems do not see them as hidden. */
  private static final List<String> SYSTEM_FOLDERS =
      Arrays.asList("$recycle.bin", "system volume information", "#recycle", "@recycle");

  private final Path base;
  private final PathMatcher matcher;
  private final int depth;
  private final Kind kind;
  private final List<String> unreadable = new ArrayList<>();

  /** What the text named. */
  private enum Kind {
    FOLDER,
    GLOB,
    IMAGE
  }

  private ImageSearch(Path base, PathMatcher matcher, int depth, Kind kind) {
    this.base = base;
    this.matcher = matcher;
    this.depth = depth;
    this.kind = kind;
  }

  /** The search for a folder, a glob or a single image. Any other text has none. */
  public static Optional<ImageSearch> of(String text) {
    File named = new File(text).getAbsoluteFile();
    if (!named.exists()) {
      return Glob.of(text)
          .map(glob -> new ImageSearch(glob.base(), glob.matcher(), glob.depth(), Kind.GLOB));
    }
    Path path = named.toPath().normalize();
    return Optional.of(
        named.isDirectory() && !Formats.of(path).isPresent()
            ? new ImageSearch(
                path, file -> Formats.hasImageExtension(file.toString()), 1, Kind.FOLDER)
            : new ImageSearch(path.getParent(), path.getFileName()::equals, 1, Kind.IMAGE));
  }

  /** The folder in which the search starts. */
  public Path base() {
    return base;
  }

  /** Whether the images are told by their extensions, since only a folder was named. */
  public boolean isWholeFolder() {
    return kind == Kind.FOLDER;
  }

  /**
   * The images, in no order. One of several files counts once.
   *
   * @param skipped a subfolder that is not searched, or null
   * @param others takes each file or folder that was met and does not match
   */
  public List<Path> find(Path skipped, Consumer<Path> others) {
    List<Path> found = walk(new Collector(skipped, others, Integer.MAX_VALUE));
    Set<Path> all = new HashSet<>(found);
    found.removeIf(
        file -> {
          Path main = Formats.mainFile(file);
          return !main.equals(file) && all.contains(main);
        });
    return found;
  }

  /** A sentence on what {@link #find} could not read, and so left out, if there was any. */
  public List<String> notes() {
    if (unreadable.isEmpty()) {
      return Collections.emptyList();
    }
    int more = unreadable.size() - 1;
    return Collections.singletonList(
        Collections.min(unreadable)
            + (more == 0 ? " Any images in it" : " Any images in it and " + more + " more like it")
            + " are left out.");
  }

  /** Whether there is any image. The search ends at the first. */
  boolean findsAny() {
    return !walk(new Collector(null, other -> {}, 1)).isEmpty();
  }

  private List<Path> walk(Collector collector) {
    try {
      Files.walkFileTree(base, EnumSet.of(FileVisitOption.FOLLOW_LINKS), depth, collector);
    } catch (IOException e) {
      throw FileErrors.reading(base, e);
    }
    return collector.found;
  }

  /** An image that was itself named is never hidden. */
  private boolean isHidden(Path file, boolean byAttribute) {
    String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
    return (byAttribute || name.startsWith(".") || SYSTEM_FOLDERS.contains(name))
        && !(kind == Kind.IMAGE && matcher.matches(file.getFileName()));
  }

  /** On a folder, Windows' system attribute says only that it has an icon or view of its own. */
  private boolean isHidden(Path file, BasicFileAttributes attributes) {
    DosFileAttributes dos =
        attributes instanceof DosFileAttributes ? (DosFileAttributes) attributes : null;
    return isHidden(file, dos != null && (dos.isHidden() || dos.isSystem() && !dos.isDirectory()));
  }

  private final class Collector extends SimpleFileVisitor<Path> {
    private final List<Path> found = new ArrayList<>();
    private final Path skipped;
    private final Consumer<Path> others;
    private final int most;

    Collector(Path skipped, Consumer<Path> others, int most) {
      this.skipped = skipped;
      this.others = others;
      this.most = most;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      if (folder.equals(base)) {
        return FileVisitResult.CONTINUE;
      }
      boolean closed = isHidden(folder, attributes) || folder.equals(skipped) || take(folder, true);
      // The thousands of chunks in a store that does not match cannot hold an image either.
      boolean store =
          depth == Integer.MAX_VALUE
              && Formats.hasImageExtension(folder.toString())
              && Formats.of(folder).isPresent();
      return next(closed || store ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE);
    }

    /** Folders at the greatest depth come here too. */
    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      if (!isHidden(file, attributes) && !take(file, attributes.isDirectory())) {
        others.accept(file);
      }
      return next(FileVisitResult.CONTINUE);
    }

    /** Only the folder in which the search starts must be readable. */
    @Override
    public FileVisitResult visitFileFailed(Path file, IOException e) {
      if (file.equals(base)) {
        throw FileErrors.reading(file, e);
      }
      boolean unwanted =
          e instanceof FileSystemLoopException
              || isHidden(file, file.toFile().isHidden())
              || kind != Kind.GLOB && !matcher.matches(file.getFileName());
      if (!unwanted) {
        unreadable.add(FileErrors.reading(file, e).getMessage());
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult postVisitDirectory(Path folder, IOException e) {
      return e == null ? FileVisitResult.CONTINUE : visitFileFailed(folder, e);
    }

    private boolean take(Path path, boolean folder) {
      return matcher.matches(base.relativize(path))
          && (!folder || Formats.of(path).isPresent())
          && found.add(path);
    }

    private FileVisitResult next(FileVisitResult unlessDone) {
      return found.size() < most ? unlessDone : FileVisitResult.TERMINATE;
    }
  }
}
