package kiln.io.tiff;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.View;
import kiln.core.units.Length;
import kiln.io.disk.SampleType;
import kiln.io.image.Aspect;
import kiln.io.image.Axes;
import kiln.io.image.Georeference;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageInfo;
import kiln.io.image.ImageJParts;
import kiln.io.image.OwnFields;
import kiln.io.image.Selectors;
import kiln.io.image.Spacing;
import kiln.io.tiff.page.Directory;
import kiln.io.tiff.page.Page;
import kiln.spectral.Cube;

/** One series of a TIFF file at one size, opened and checked. */
final class TiffImage implements ImageFile {
  private final FileSet files;
  private final List<String> notes = new ArrayList<>();
  private final int seriesCount;
  private final int levelCount;
  private final Stack stack;
  private final ImageInfo info;
  private final BlockSource samples;
  private final Cube cube;

  private TiffImage(Selectors named, FileSet files) {
    this.files = files;
    Path path = named.file();
    Contents contents =
        OmeXml.isCompanion(path)
            ? Contents.of(OmeXml.in(path, files))
            : Contents.of(files.tiff(path), files);
    int chosen = named.index(Selectors.SERIES, contents.countWithExtras());
    seriesCount = Math.max(contents.count(), chosen + 1);
    Series series = contents.get(chosen);
    notes.addAll(series.notes);
    if (TiffFormat.isVendors(path)) {
      notes.add(
          "is read as a plain TIFF, which may be only a part of it. Bio-Formats reads all of this format");
    }
    levelCount = series.levelCount();
    int level = named.index(Selectors.LEVEL, levelCount);
    stack = new Stack(files, series.level(level), series.axes.pages());
    PageAxes axes = axesOf(named, series.axes.on(stack.first()));
    ImageInfo described =
        describe(series, level == 0 ? stack.first() : new Page(series.first(), 0), axes);
    info = level == 0 ? described : scaled(described, series.first());
    Optional<Cube> byPixel =
        series.shifted ? Optional.empty() : stack.interleaved(axes, info.noData());
    BlockSource stored =
        byPixel.isPresent()
            ? View.reshape(byPixel.get().planar(), info.shape())
            : stack.planes(axes, info.noData());
    samples = series.shifted ? Blocks.map(stored, PixelType.INT16, TiffImage::unshift) : stored;
    cube = byPixel.orElseGet(() -> Cube.ofPlanes(samples));
    notes.replaceAll(clause -> "'" + path.getFileName() + "' " + clause + ".");
  }

  static TiffImage open(Selectors named) {
    // The first read opens the files again.
    try (FileSet files = new FileSet(named.file())) {
      return new TiffImage(named, files);
    }
  }

  @Override
  public ImageInfo info() {
    return info;
  }

  @Override
  public BlockSource samples() {
    return samples;
  }

  @Override
  public Cube cube() {
    return cube;
  }

  @Override
  public List<Path> files() {
    return files.paths();
  }

  @Override
  public List<String> notes() {
    return Collections.unmodifiableList(notes);
  }

  @Override
  public int seriesCount() {
    return seriesCount;
  }

  @Override
  public int levelCount() {
    return levelCount;
  }

  @Override
  public void close() {
    stack.close();
    files.close();
  }

  /** The axes that the selector names, or else the file's. */
  private PageAxes axesOf(Selectors named, PageAxes stored) {
    if (named.value(Axes.SELECTOR).isPresent()) {
      Axes given = Axes.choose(named, stored.array(), "", Axes.USUAL);
      char[] names = new char[stored.array().length];
      for (int axis = Shape.X; axis <= Shape.FRAME; axis++) {
        if (given.positionOf(axis) >= 0) {
          names[given.positionOf(axis)] = Axes.LETTERS.charAt(axis);
        }
      }
      return stored.named(new String(names));
    }
    PageAxes axes = stored.guessed();
    if (stored.names().indexOf(PageAxes.UNNAMED) >= 0 && !axes.names().matches("zyxc?")) {
      notes.add(
          "does not name its axes ("
              + Axes.describe(stored.array())
              + "), so they are taken as "
              + axes.names()
              + ". '#axes' chooses others");
    }
    return axes;
  }

  /** What the metadata of the full size says. */
  private ImageInfo describe(Series series, Page full, PageAxes axes) {
    ImageInfo plain =
        ImageInfo.of(
            axes.shape(), series.shifted ? SampleType.INT16 : stack.first().encoding().type());
    Directory page = full.directory();
    plain = MetaMorph.describe(PageInfo.describe(plain, full, axes.hasSamplesAsChannels()), page);
    ImageInfo all =
        Gdal.describe(GeoTiff.describe(series.description.apply(plain), page), page, notes);
    // ImageJ's RGB images have no place for what describes the values of a band.
    boolean measured = all.describes(Aspect.VALUES) || all.bands().hasWavelengths();
    return all.colours().isRgb() && measured
        ? all.withColours(PageInfo.composite(all.shape().size(Shape.CHANNEL)))
        : all;
  }

  /** The description of the full size, for a smaller level. */
  private ImageInfo scaled(ImageInfo full, Directory page) {
    double[] factors = {
      (double) page.width() / stack.first().width(), (double) page.height() / stack.first().height()
    };
    long[] sizes = {stack.first().width(), stack.first().height()};
    ImageInfo level =
        full.withFields(full.georeference().isPresent() ? full.fields() : OwnFields.NONE);
    if (full.georeference().isPresent()) {
      double[] t = full.georeference().get().transform();
      double[] wider = {
        t[0], t[1] * factors[0], t[2] * factors[1], t[3], t[4] * factors[0], t[5] * factors[1]
      };
      level = level.withGeoreference(new Georeference(wider, full.georeference().get().crs()));
    }
    for (int axis = Shape.X; axis <= Shape.Y; axis++) {
      // A microscope's levels step by a power of two, and their sizes are rounded.
      double power = Math.pow(2, Math.rint(Math.log(factors[axis]) / Math.log(2)));
      boolean rounded =
          Math.abs(factors[axis] / power - 1) * sizes[axis] < 1 && !full.georeference().isPresent();
      double factor = rounded ? power : factors[axis];
      Spacing own = full.spacing(axis);
      if (!own.unit().equals(Length.PIXEL)) {
        level =
            level.withSpacing(
                axis, new Spacing(own.step() * factor, own.unit(), own.origin() / factor));
      }
    }
    return level.withImageJ(
        new ImageJParts(
            full.imageJ().settings(), full.imageJ().labels(), null, Collections.emptyList()));
  }

  private static void unshift(Block stored, Block into) {
    short[] from = stored.shorts();
    short[] to = into.shorts();
    for (int i = 0; i < into.length(); i++) {
      to[into.offset() + i] = (short) (from[stored.offset() + i] + Short.MIN_VALUE);
    }
  }
}
