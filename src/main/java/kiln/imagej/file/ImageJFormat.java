package kiln.imagej.file;

import ij.io.Opener;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import kiln.core.Internal;
import kiln.io.image.FileProbe;
import kiln.io.image.ForeignFormat;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageFormat;
import kiln.io.image.OutputFormat;
import kiln.io.image.Selectors;

/** Whatever ImageJ and its plugins open, which is tried last, and the PNG that it writes. */
@Internal
public final class ImageJFormat implements ImageFormat {
  @Override
  public String name() {
    return "ImageJ";
  }

  @Override
  public String nameOf(FileProbe file) {
    int type = new Opener().getFileType(file.path().toAbsolutePath().toString());
    return type == Opener.UNKNOWN || type == Opener.TEXT
        ? ForeignFormat.of(file).map(ForeignFormat::toString).orElse(name())
        : type == Opener.DICOM ? "DICOM" : Opener.types[type].toUpperCase(Locale.ROOT);
  }

  @Override
  public List<String> extensions() {
    return Arrays.asList(
        ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".pbm", ".pgm", ".ppm", ".fit", ".fits", ".fts",
        ".dcm");
  }

  @Override
  public boolean recognises(FileProbe file) {
    return file.isFile();
  }

  @Override
  public ImageFile open(Selectors named) {
    return new ImageJFile(named.file());
  }

  @Override
  public List<OutputFormat> outputs() {
    return Arrays.<OutputFormat>asList(ImageJOutput.values());
  }
}
