package kiln.imagej.file;

import ij.ImagePlus;
import ij.io.FileInfo;
import java.io.File;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import kiln.core.Internal;
import kiln.imagej.FileStack;
import kiln.imagej.SourceStack;
import kiln.io.Formats;
import kiln.io.disk.Glob;
import kiln.io.image.ImageFile;
import kiln.io.image.Selectors;

/** Opens image files of any format as ImageJ's images, without a dialog. */
@Internal
public final class ImageFiles {
  /** The property that keeps the file from which Kiln opened an image. It is not saved. */
  private static final String FIRST_FILE = "kiln.firstFile";

  private ImageFiles() {}

  /**
   * Opens a file. It becomes a virtual stack, unless ImageJ itself reads it and it fits the heap.
   */
  public static ImagePlus open(Path file) {
    return open(Selectors.none(file));
  }

  /** Opens a file by a path that {@link Selectors} may follow. */
  public static ImagePlus open(Selectors named) {
    return open(named, file -> true);
  }

  /** A small image gets the pixels of its first plane, if its file passes a test. */
  static ImagePlus open(Selectors named, Predicate<ImageFile> preload) {
    try (ImageFile file = Formats.open(named)) {
      Path path = Glob.of(named.path()).map(Glob::base).orElseGet(named::file);
      if (file.files().contains(path.toAbsolutePath().getParent())) {
        // A Zarr store that was chosen by its metadata file bears its folder's name.
        path = path.toAbsolutePath().getParent();
      }
      ImagePlus stored =
          file instanceof ImageJFile
              ? ((ImageJFile) file).image()
              : FileStack.imageOf(file, path, preload.test(file));
      stored.setProperty(FIRST_FILE, file.files().get(0));
      if (file.seriesCount() > 1 && !named.value(Selectors.SERIES).isPresent()) {
        ReadingNotes.add(
            stored,
            ("has " + file.seriesCount() + " series, and only the first is taken.")
                + " To choose, add #series=N to its path. Kiln Batch takes them all.");
      }
      try {
        return named.isPhysical() ? PhysicalValues.of(stored) : stored;
      } finally {
        release(stored);
      }
    }
  }

  /** The files that an image was read from. */
  public static List<Path> filesOf(ImagePlus image) {
    if (image.getStack() instanceof FileStack) {
      return ((FileStack) image.getStack()).file().files();
    }
    FileInfo info = image.getOriginalFileInfo();
    if (info == null
        || info.directory == null
        || !new File(info.directory, String.valueOf(info.fileName)).isFile()) {
      return Collections.emptyList();
    }
    return Collections.singletonList(Paths.get(info.directory, info.fileName));
  }

  /** The name of the format from which Kiln opened an image, or "ImageJ" for any other. */
  public static String formatOf(ImagePlus image) {
    Object file =
        FileStack.fileOf(image)
            .<Object>map(own -> own.files().get(0))
            .orElse(image.getProperty(FIRST_FILE));
    return file == null ? "ImageJ" : Formats.nameOf((Path) file);
  }

  /** Whether ImageJ read an image from 32-bit integers, and it has them only as floats. */
  public static boolean wasRounded(ImagePlus image) {
    FileInfo info = image.getOriginalFileInfo();
    return info != null
        && image.getBitDepth() == 32
        && !(image.getStack() instanceof SourceStack)
        && (info.fileType == FileInfo.GRAY32_INT || info.fileType == FileInfo.GRAY32_UNSIGNED);
  }

  /** What was wrong with an image's file, but did not keep it from opening. */
  public static List<String> warningsOf(ImagePlus image) {
    List<String> warnings = new ArrayList<>();
    if (image.getStack() instanceof FileStack) {
      warnings.addAll(((FileStack) image.getStack()).file().notes());
    }
    warnings.addAll(ReadingNotes.of(image));
    return warnings;
  }

  /** Closes the files behind a virtual stack of Kiln's. It opens them again if it is read. */
  public static void release(ImagePlus image) {
    if (image.getStack() instanceof SourceStack) {
      ((SourceStack) image.getStack()).release();
    }
  }
}
