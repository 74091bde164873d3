package kiln.io.tiff;

import java.io.UnsupportedEncodingException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.io.bioformats.BioFormats;
import kiln.io.image.Axes;
import kiln.io.image.Companions;
import kiln.io.image.FileProbe;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageFormat;
import kiln.io.image.OutputFormat;
import kiln.io.image.Selectors;
import kiln.io.tiff.page.TiffFile;

/** Classic TIFF and BigTIFF, with the metadata of ImageJ, OME, tifffile, microscopes and GDAL. */
@Internal
public final class TiffFormat implements ImageFormat {
  static final String NAME = "TIFF";

  private static final List<String> VENDORS =
      Arrays.asList(
          "vsi", "ndpi", "scn", "qptiff", "bif", "flex", "ims", "gel", "nef", "cr2", "dng");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> extensions() {
    return Arrays.asList(".tif", ".tiff", ".btf", ".tf8", ".lsm", ".stk", ".svs");
  }

  @Override
  public boolean recognises(FileProbe file) {
    return TiffFile.hasSignature(file)
        ? !(isVendors(file.path()) && BioFormats.isPresent())
        : file.isFile() && OmeXml.isCompanion(file.path());
  }

  /**
   * Whether a file is of a vendor's format that is built on TIFF, and that Bio-Formats knows
   * better.
   */
  static boolean isVendors(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return VENDORS.contains(name.substring(name.lastIndexOf('.') + 1));
  }

  @Override
  public ImageFile open(Selectors named) {
    try {
      return TiffImage.open(named);
    } catch (KilnException e) {
      // Bio-Formats has further codecs, such as the JPEG 2000 of many slides.
      if (e.getCause() instanceof UnsupportedEncodingException && BioFormats.isPresent()) {
        return new BioFormats().open(named);
      }
      throw e;
    }
  }

  @Override
  public List<String> selectors() {
    return Arrays.asList(Selectors.SERIES, Selectors.LEVEL, Axes.SELECTOR);
  }

  @Override
  public List<OutputFormat> outputs() {
    return Arrays.asList(TiffOutput.IMAGEJ, TiffOutput.OME);
  }

  @Override
  public Optional<Companions> companions() {
    return Optional.of(new OmeCompanions());
  }
}
