package kiln.io.array;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.io.disk.FileErrors;
import kiln.io.disk.RawFile;
import kiln.io.disk.Staging;
import kiln.io.image.Axes;
import kiln.io.image.FileProbe;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageFormat;
import kiln.io.image.ImageWriter;
import kiln.io.image.OutputFormat;
import kiln.io.image.Selectors;

/** NumPy's .npy files, which hold one array and nothing that describes it. */
@Internal
public final class NpyFormat implements ImageFormat {
  private static final String NAME = "NumPy";
  private static final List<String> EXTENSIONS = Collections.singletonList(".npy");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> extensions() {
    return EXTENSIONS;
  }

  @Override
  public boolean recognises(FileProbe file) {
    return file.has(0, NpyHeader.SIGNATURE);
  }

  @Override
  public ImageFile open(Selectors named) {
    Path file = named.file().toAbsolutePath();
    return FileErrors.whileReading(file, () -> open(file, named));
  }

  @Override
  public List<String> selectors() {
    return Collections.singletonList(Axes.SELECTOR);
  }

  @Override
  public List<OutputFormat> outputs() {
    return Collections.singletonList(new Output());
  }

  private static ImageFile open(Path file, Selectors named) throws IOException {
    NpyHeader header = new NpyHeader(file);
    Axes axes = Axes.choose(named, header.sizes, "", Axes.USUAL);
    ArrayFile.checkLength(header.sizes, header.type, Files.size(file) - header.offset);
    return new ArrayFile(
        file,
        axes,
        header.sizes.length,
        header.fortran,
        header.type,
        shape -> RawFile.open(file, header.offset, header.order, shape, header.type));
  }

  private static final class Output implements OutputFormat {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public List<String> extensions() {
      return EXTENSIONS;
    }

    @Override
    public boolean holds(PixelType type) {
      return true;
    }

    @Override
    public boolean keeps(Detail detail) {
      return false;
    }

    @Override
    public ImageWriter create(Selectors target, Staging staging) {
      return new NpyWriter(staging.stage(target.file()));
    }
  }
}
