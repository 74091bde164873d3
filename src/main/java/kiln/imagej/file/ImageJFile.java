package kiln.imagej.file;

import ij.CompositeImage;
import ij.IJ;
import ij.ImagePlus;
import ij.io.FileInfo;
import ij.io.Opener;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import kiln.core.BlockSource;
import kiln.core.KilnException;
import kiln.imagej.ImageInfos;
import kiln.imagej.Pixels;
import kiln.io.Formats;
import kiln.io.bioformats.BioFormats;
import kiln.io.image.FileProbe;
import kiln.io.image.ForeignFormat;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageInfo;

/** A file that ImageJ has read. Unlike Kiln's own readers it reads the pixels on opening. */
final class ImageJFile implements ImageFile {
  private static final AtomicInteger OPENING = new AtomicInteger();

  private final Path file;
  private final ImagePlus image;

  ImageJFile(Path file) {
    this.file = file;
    image = read(file);
  }

  /** The image as ImageJ made it, with its overlay and all else that no info holds. */
  ImagePlus image() {
    return image;
  }

  @Override
  public ImageInfo info() {
    return ImageInfos.of(image);
  }

  @Override
  public BlockSource samples() {
    return Pixels.of(image);
  }

  @Override
  public List<Path> files() {
    return Collections.singletonList(file);
  }

  @Override
  public List<String> notes() {
    return ReadingNotes.of(image);
  }

  @Override
  public boolean holdsPixels() {
    return !image.getStack().isVirtual();
  }

  @Override
  public void close() {
    ImageFiles.release(image);
  }

  private static ImagePlus read(Path file) {
    int type = new Opener().getFileType(file.toAbsolutePath().toString());
    Endings.check(file, type);
    ImagePlus image = withColoursAsChannels(openWithImageJ(file, type));
    if (type == Opener.PNG) {
      ReadingNotes.examineAlpha(image, file);
    }
    return image;
  }

  /**
   * Makes channels of the colours of a 16-bit RGB stack, which ImageJ's opener leaves as slices.
   */
  private static ImagePlus withColoursAsChannels(ImagePlus image) {
    FileInfo info = image.getOriginalFileInfo();
    if (info == null || info.fileType != FileInfo.RGB48 || image.getNChannels() > 1) {
      return image;
    }
    image.setDimensions(Pixels.RGB_CHANNELS, image.getStackSize() / Pixels.RGB_CHANNELS, 1);
    image.setOpenAsHyperStack(true);
    ImagePlus composite = new CompositeImage(image, IJ.COMPOSITE);
    composite.setFileInfo(info);
    return composite;
  }

  private static ImagePlus openWithImageJ(Path file, int type) {
    String unreadable = "Cannot read " + file + ": " + whyUnreadable(file, type);
    String path = file.toAbsolutePath().toString();
    Opener opener = new Opener();
    opener.setSilentMode(true);
    ImagePlus image;
    redirectErrors(1);
    try {
      boolean foreign = type == Opener.UNKNOWN || type == Opener.TEXT;
      image = foreign ? openWithPlugins(opener, path) : opener.openImage(path);
    } catch (RuntimeException e) {
      throw new KilnException(unreadable, e);
    } finally {
      redirectErrors(-1);
    }
    if (image == null || image.getWidth() == 0) {
      throw new KilnException(unreadable);
    }
    if ((type == Opener.FITS || type == Opener.DICOM) && image.getOriginalFileInfo() != null) {
      Endings.checkRaw(file, image.getOriginalFileInfo());
    }
    return image;
  }

  private static String whyUnreadable(Path file, int type) {
    Optional<ForeignFormat> foreign = ForeignFormat.of(new FileProbe(file));
    if (foreign.isPresent() && (type == Opener.UNKNOWN || type == Opener.TEXT)) {
      return ("it is in the "
              + foreign.get()
              + " format, which Kiln reads only through Bio-Formats. ")
          + (BioFormats.isPresent() ? "Give the file its usual extension." : BioFormats.ADVICE);
    }
    return "it is damaged, or not an image that ImageJ opens." + hint(file);
  }

  /** What a file that ImageJ does not open may be instead, by its name. */
  private static String hint(Path file) {
    return Formats.adviceOn(file).map(advice -> " " + advice).orElse("");
  }

  /**
   * What ImageJ does with a format that is not its own, without the error that would stop a macro.
   * Such plugins are not written for several threads.
   */
  private static synchronized ImagePlus openWithPlugins(Opener opener, String path) {
    return opener.openWithHandleExtraFileTypes(path, new int[1]);
  }

  /** Sends ImageJ's errors to its log in place of a dialog, while any thread is opening a file. */
  private static void redirectErrors(int change) {
    synchronized (OPENING) {
      IJ.redirectErrorMessages(OPENING.addAndGet(change) > 0);
    }
  }
}
