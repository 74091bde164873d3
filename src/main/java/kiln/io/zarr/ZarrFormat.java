package kiln.io.zarr;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.io.disk.Staging;
import kiln.io.image.Axes;
import kiln.io.image.FileProbe;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageFormat;
import kiln.io.image.ImageWriter;
import kiln.io.image.OutputFormat;
import kiln.io.image.Selectors;

/**
 * Zarr, which is opened by its folder and written as OME-Zarr. A metadata file stands for its
 * folder, since most dialogs can choose only files.
 */
@Internal
public final class ZarrFormat implements ImageFormat {
  private static final String EXTENSION = ".zarr";

  @Override
  public String name() {
    return "Zarr";
  }

  @Override
  public List<String> extensions() {
    return Arrays.asList(EXTENSION, ".ome" + EXTENSION);
  }

  @Override
  public boolean recognises(FileProbe file) {
    Path path = file.path();
    return Files.isDirectory(path)
        ? path.toString().toLowerCase(Locale.ROOT).endsWith(EXTENSION) || Node.isAt(path)
        : Node.METADATA.contains(String.valueOf(path.getFileName())) && file.isFile();
  }

  @Override
  public ImageFile open(Selectors named) {
    Path path = named.file().toAbsolutePath();
    return ZarrFile.open(Files.isDirectory(path) ? path : path.getParent(), named);
  }

  @Override
  public List<String> selectors() {
    return Arrays.asList(Selectors.SERIES, Selectors.LEVEL, Axes.SELECTOR);
  }

  @Override
  public List<OutputFormat> outputs() {
    return Collections.singletonList(new Output());
  }

  /** OME-Zarr as Kiln writes it. */
  private final class Output implements OutputFormat {
    @Override
    public String name() {
      return "OME-Zarr";
    }

    @Override
    public List<String> extensions() {
      return ZarrFormat.this.extensions();
    }

    @Override
    public boolean holds(PixelType type) {
      return true;
    }

    @Override
    public boolean keeps(Detail detail) {
      return detail != Detail.VALUE_CALIBRATION && detail != Detail.OVERLAY;
    }

    @Override
    public ImageWriter create(Selectors target, Staging staging) {
      return new ZarrWriter(target, staging);
    }

    @Override
    public List<String> selectors() {
      return Arrays.asList(ZarrStore.VERSION, ZarrStore.COMPRESSION);
    }
  }
}
