package kiln.io.bioformats;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import kiln.core.Internal;
import kiln.io.disk.FileErrors;
import kiln.io.image.FileProbe;
import kiln.io.image.ForeignFormat;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageFormat;
import kiln.io.image.Selectors;

/** Any file that Bio-Formats takes, other than those that ImageJ has a reader for. */
@Internal
public final class BioFormats implements ImageFormat {
  /** The sentence that tells how to get Bio-Formats. */
  public static final String ADVICE =
      "Use Fiji, put bioformats_package.jar in ImageJ's plugins folder, or for the shell set"
          + " KILN_CLASSPATH to that jar's path.";

  /** The formats that keep all their series in one file. Only a pattern takes the others. */
  private static final List<String> EXTENSIONS =
      Arrays.asList(".czi", ".nd2", ".lif", ".oib", ".oir", ".zvi", ".ims", ".dv");

  private static final String IMAGEJS_OWN =
      "(?is).*\\.(tiff?|png|jpe?g|gif|bmp|p[bgp]m|fits?|fts|dcm|zip|avi|txt|roi|lut)";

  /** Whether Bio-Formats is on the class path. */
  public static boolean isPresent() {
    return Library.PRESENT;
  }

  @Override
  public String name() {
    return "Bio-Formats";
  }

  @Override
  public String nameOf(FileProbe file) {
    try {
      return (String) Library.call(Library.create(Library.READER), "getFormat", idOf(file.path()));
    } catch (IOException e) {
      throw FileErrors.reading(file.path(), e);
    }
  }

  @Override
  public List<String> extensions() {
    return isPresent() ? EXTENSIONS : Collections.emptyList();
  }

  @Override
  public boolean recognises(FileProbe file) {
    if (!file.isFile() || file.path().toString().matches(IMAGEJS_OWN) || !isPresent()) {
      return false;
    }
    try {
      return ForeignFormat.of(file).isPresent()
          || !file.has(128, "DICM")
              && (Boolean)
                  Library.call(Library.create(Library.READER), "isThisType", idOf(file.path()));
    } catch (IOException e) {
      throw FileErrors.reading(file.path(), e);
    }
  }

  @Override
  public ImageFile open(Selectors named) {
    try {
      return new BioFormatsFile(named);
    } catch (IOException e) {
      throw FileErrors.reading(named.file(), e);
    }
  }

  @Override
  public List<String> selectors() {
    return Arrays.asList(Selectors.SERIES, Selectors.LEVEL);
  }

  /** The name under which Bio-Formats gets a file. An absolute path is never taken for a URL. */
  static String idOf(Path file) {
    return file.toAbsolutePath().normalize().toString();
  }
}
