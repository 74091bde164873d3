package kiln.io.tiff;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.BoxSource;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.io.chunk.ChunkReader;
import kiln.io.chunk.ChunkSource;
import kiln.io.disk.SampleType;
import kiln.io.image.NoData;
import kiln.io.tiff.page.Compression;
import kiln.io.tiff.page.Directory;
import kiln.io.tiff.page.Page;
import kiln.io.tiff.page.SegmentReader;
import kiln.io.tiff.page.Tag;
import kiln.spectral.Cube;
import kiln.spectral.cube.Interleave;

/** The pages of one series at one size, as a source: in place if they allow it, else by chunk. */
final class Stack implements AutoCloseable {
  /** Rows are decoded in chunks of about this size, where the file leaves a choice. */
  private static final int CHUNK_BYTES = 1 << 18;

  /** With more interleaved samples than this, a lone page is decoded in the file's own order. */
  private static final int FEW_SAMPLES = 4;

  private final FileSet files;
  private final List<Page> pages = new ArrayList<>();
  private final Page first;
  private final long count;
  private final List<Runnable> releases = new ArrayList<>();

  /** Checks a series' pages. See {@link Series#directories}. */
  Stack(FileSet files, List<Directory> directories, long count) {
    this.files = files;
    this.count = count;
    Page known = null;
    Page last = null;
    for (Directory directory : directories) {
      Page page = directory == null ? null : new Page(directory, Lsm.floorOf(directory, last));
      if (page != null) {
        known = known == null ? page : known;
        if (!page.isLike(known)) {
          throw page.file().damaged("the planes of one image differ in size or type");
        }
        done(page);
        last = page;
      }
      pages.add(page);
    }
    first = known;
    if (PageAxes.product(count, first.samples()) > PageAxes.MOST_PLANES) {
      throw first
          .file()
          .fault("it claims more than " + PageAxes.MOST_PLANES + " planes, which is Kiln's limit");
    }
    if (count > pages.size()) {
      checkFollowers();
    }
  }

  Page first() {
    return first;
  }

  /** The samples by pixel, if the image is one page that has many for each. */
  Optional<Cube> interleaved(PageAxes axes, double fill) {
    if (count > 1 || first.interleaved() <= FEW_SAMPLES || !axes.keepsPlanes()) {
      return Optional.empty();
    }
    Shape shape = Shape.of(first.samples(), first.width(), first.height());
    if (first.isInPlace()) {
      return Optional.of(
          Cube.of(first.file().samples(first.start(0), shape, type()), Interleave.BIP));
    }
    Shape chunk = Shape.of(first.samples(), chunkWidth(), chunkHeight());
    Tiler grid = Tiler.grid(Shape.of(first.width(), first.height()), chunkWidth(), chunkHeight());
    SegmentReader segments = segments(fill);
    return Optional.of(
        Cube.of(
            chunked(
                shape,
                chunk,
                (index, into) ->
                    segments.read(
                        first, 0, boxOf(grid.core(index), 0, first.samples()), true, into)),
            Interleave.BIP));
  }

  /**
   * The samples along some axes.
   *
   * @param fill the no-data value or NaN, for the segments that the file leaves out
   */
  BlockSource planes(PageAxes axes, double fill) {
    if (!axes.keepsPlanes()) {
      return axes.arrange(planes(PageAxes.of(first.directory(), "z", count), fill));
    }
    Shape shape = axes.shape();
    if (pages.stream()
        .allMatch(page -> page != null && page.isInPlace() && page.interleaved() == 1)) {
      return inPlace(axes, shape);
    }
    boolean together =
        axes.hasSamplesAsChannels()
            && pages.stream().allMatch(page -> page == null || page.interleaved() > 1);
    int depth = together ? first.samples() : 1;
    Shape chunk = Shape.of(chunkWidth(), chunkHeight(), depth);
    Tiler grid = Tiler.grid(shape, chunk.sizes());
    SegmentReader segments = segments(fill);
    return chunked(
        shape,
        chunk,
        (index, into) -> {
          Box core = grid.core(index);
          long stored = axes.storedIndex(core.start(shape) / shape.stride(Shape.CHANNEL), shape);
          Page page = pageOf(stored);
          if (page != null) {
            segments.read(
                page, shiftOf(stored), boxOf(core, stored % first.samples(), depth), false, into);
            done(page);
          }
        });
  }

  /** Gives up the decoded chunks. The sources can still be read. */
  @Override
  public void close() {
    releases.forEach(Runnable::run);
  }

  /** Checks the pages that have no directory, and lie back to back after the first. */
  private void checkFollowers() {
    boolean unbroken = first.compression() == Compression.NONE && first.isInPlace();
    for (int sample = first.interleaved(); unbroken && sample < first.samples(); sample++) {
      unbroken = first.start(sample) == first.start(0) + sample * (first.bytes() / first.samples());
    }
    if (!unbroken) {
      throw first.file().fault("it lists " + count + " planes, but has the directory of only one");
    }
    first
        .file()
        .requirePixels(
            first.start(0),
            count > first.file().length() / first.bytes() ? -1 : count * first.bytes());
  }

  private BlockSource inPlace(PageAxes axes, Shape shape) {
    long planeBytes = first.bytes() / first.samples();
    long start = startOf(0);
    boolean unbroken = true;
    for (long plane = 0; unbroken && plane < count * first.samples(); plane++) {
      long stored = axes.storedIndex(plane, shape);
      unbroken =
          pageOf(stored).file() == first.file() && startOf(stored) == start + plane * planeBytes;
    }
    return unbroken ? first.file().samples(start, shape, type()) : new Scattered(axes, shape);
  }

  private BlockSource chunked(Shape shape, Shape chunk, ChunkReader reader) {
    ChunkSource source = new ChunkSource(files.named(), shape, chunk, type().pixels(), reader);
    releases.add(source::close);
    return source;
  }

  private SegmentReader segments(double fill) {
    double held = new NoData(fill, type().pixels()).value();
    SegmentReader segments =
        new SegmentReader(
            Double.isNaN(held)
                    && (type().pixels().isInteger() || !first.directory().has(Tag.GDAL_NO_DATA))
                ? 0
                : held);
    releases.add(segments::close);
    return segments;
  }

  private long chunkWidth() {
    return Math.min(first.segmentWidth(), first.width());
  }

  /** A compressed tile's height, or else as many strips or rows as make a chunk. */
  private long chunkHeight() {
    long rowBytes = (long) first.segmentWidth() * first.interleaved() * type().bytes();
    long unit = SegmentReader.hasCheapRows(first) ? 1 : first.segmentHeight();
    long rows = unit * Math.max(1, CHUNK_BYTES / unit / rowBytes);
    boolean tiles = first.segmentWidth() < first.width();
    return Math.min(tiles ? Math.min(rows, first.segmentHeight()) : rows, first.height());
  }

  /** The box of a page for a chunk that starts where a core does. */
  private Box boxOf(Box core, long sample, long samples) {
    return Box.of(
        new long[] {core.min(Shape.X), core.min(Shape.Y), sample},
        new long[] {chunkWidth(), chunkHeight(), samples});
  }

  private SampleType type() {
    return first.encoding().type();
  }

  /** The page with the directory of a plane, for its {@link PageAxes#storedIndex}. */
  private Page pageOf(long stored) {
    return pages.size() == 1 ? first : pages.get((int) (stored / first.samples()));
  }

  private long shiftOf(long stored) {
    return pages.size() == 1 ? stored / first.samples() * first.bytes() : 0;
  }

  private long startOf(long stored) {
    return pageOf(stored).start((int) (stored % first.samples())) + shiftOf(stored);
  }

  private void done(Page page) {
    if (files.isLarge()) {
      page.file().close();
    }
  }

  /** Planes that are each read in place, but do not follow one another in one file. */
  private final class Scattered implements BoxSource {
    private final PageAxes axes;
    private final Shape shape;
    private final Shape plane;

    Scattered(PageAxes axes, Shape shape) {
      this.axes = axes;
      this.shape = shape;
      plane = Shape.of(first.width(), first.height());
    }

    @Override
    public Shape shape() {
      return shape;
    }

    @Override
    public PixelType type() {
      return Stack.this.type().pixels();
    }

    @Override
    public void read(Box box, Block into) {
      box.requireFits(shape, into);
      Box area =
          Box.of(
              new long[] {box.min(Shape.X), box.min(Shape.Y)},
              new long[] {box.size(Shape.X), box.size(Shape.Y)});
      int length = (int) area.count();
      for (int done = 0; done < into.length(); done += length) {
        long index = 0;
        long rest = done / length;
        for (int axis = Shape.CHANNEL; axis <= Shape.FRAME; axis++) {
          index += (box.min(axis) + rest % box.size(axis)) * (shape.stride(axis) / plane.count());
          rest /= box.size(axis);
        }
        long stored = axes.storedIndex(index, shape);
        Page page = pageOf(stored);
        page.file()
            .samples(startOf(stored), plane, Stack.this.type())
            .read(area, into.slice(done, length));
        done(page);
      }
    }
  }
}
