package kiln.io.zarr;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.Shape;
import kiln.io.chunk.ChunkSink;
import kiln.io.chunk.ChunkSource;
import kiln.io.chunk.ChunkStore;
import kiln.io.chunk.PyramidLevels;
import kiln.io.disk.FileErrors;
import kiln.io.disk.NumPyType;
import kiln.io.disk.Staging;
import kiln.io.image.Axes;
import kiln.io.image.ImageInfo;
import kiln.io.image.NoData;
import kiln.io.image.Selectors;

/**
 * An OME-Zarr image that is being written. One process {@linkplain #create creates} its arrays, any
 * number fill whole chunks of them through their own {@linkplain #sink sinks}, and one {@linkplain
 * #finish finishes} it. Only then does the folder have the metadata that makes it an image.
 *
 * <p>The arrays have the axes t, c, z, y and x, less those of the first three that have size 1.
 */
@Internal
public final class ZarrStore {
  static final String VERSION = "version";
  static final String COMPRESSION = "compression";

  /** A chunk's width and height. Chunks of smaller planes are several slices deep. */
  private static final long SIDE = 512;

  private static final long SMALLEST_LEVEL = 256;

  private final Path folder;
  private final ImageInfo plan;
  private final boolean v3;
  private final ChunkCompression compression;
  private final List<Shape> levels;

  /** The image's axes that the arrays have, slowest first. */
  private final int[] axes;

  /**
   * A store in an existing folder, which this does not touch.
   *
   * @param plan the shape, the type, any no-data value and whether the values are labels
   * @param target the output's name, for its selectors {@code version} and {@code compression}
   */
  public ZarrStore(Path folder, ImageInfo plan, Selectors target) {
    this.folder = folder;
    this.plan = plan;
    v3 = isVersion3(target);
    compression = compressionOf(target);
    levels = PyramidLevels.levels(plan.shape(), SMALLEST_LEVEL);
    axes =
        IntStream.of(Shape.FRAME, Shape.CHANNEL, Shape.SLICE, Shape.Y, Shape.X)
            .filter(axis -> axis <= Shape.Y || plan.shape().size(axis) > 1)
            .toArray();
  }

  static boolean isVersion3(Selectors target) {
    return target.choice(VERSION, "0.4", "0.5").equals("0.5");
  }

  static ChunkCompression compressionOf(Selectors target) {
    String word = target.choice(COMPRESSION, "blosc", "zstd", "deflate", "none");
    return ChunkCompression.valueOf(word.toUpperCase(Locale.ROOT));
  }

  /** The shape of each level, the full size first. */
  public List<Shape> levels() {
    return Collections.unmodifiableList(levels);
  }

  /** Makes an empty array for each level. */
  public void create() {
    for (int level = 0; level < levels.size(); level++) {
      Path array = folder.resolve(Integer.toString(level));
      try {
        Files.createDirectory(array);
      } catch (IOException e) {
        throw FileErrors.writing(folder, e);
      }
      Shape shape = levels.get(level);
      Json.write(
          array.resolve(v3 ? Node.V3 : Node.V2_ARRAY), v3 ? version3(shape) : version2(shape));
    }
  }

  /** A sink for one level alone. See {@link ChunkSink#feed} for a way to fill the next. */
  public ChunkSink sink(int level) {
    return sink(level, null);
  }

  /**
   * A sink whose chunk files appear whole, for a process that may die or run twice.
   *
   * @param drafts a folder on the store's disk where they are written first, or null to write them
   *     in place
   */
  public ChunkSink sink(int level, Path drafts) {
    ZarrArray array = array(level);
    return new ChunkSink(
        folder, levels.get(level), array.chunk, plan.type().pixels(), new Chunks(array, drafts));
  }

  /** Reads the chunks of one level that any process has stored. */
  public ChunkSource source(int level) {
    ZarrArray array = array(level);
    return new ChunkSource(folder, levels.get(level), array.chunk, plan.type().pixels(), array);
  }

  /** Describes the image, once the chunks of all levels are stored. */
  public void finish(ImageInfo described) {
    // The levels were made for what the plan said.
    ImageInfo info = described.withLabels(described.isLabels() || plan.isLabels());
    List<Object> datasets = new ArrayList<>();
    for (int level = 0; level < levels.size(); level++) {
      List<Object> steps = OmeAxes.transformations(info, axes, level);
      datasets.add(
          Json.object("path", Integer.toString(level), "coordinateTransformations", steps));
    }
    Map<String, Object> pyramid =
        Json.object(
            "name",
            Staging.targetOf(folder)
                .getFileName()
                .toString()
                .replaceFirst("(?i)(\\.ome)?\\.zarr$", ""),
            "type",
            plan.isLabels() ? "nearest" : "mean",
            "axes",
            Arrays.stream(axes).mapToObj(axis -> OmeAxes.describe(info, axis)).toArray(),
            "datasets",
            datasets);
    Map<String, Object> details =
        info.isLabels() ? Attributes.labels(info.classes()) : channels(info);
    Map<String, Object> ome =
        Json.object(
            "multiscales",
            Collections.singletonList(pyramid),
            info.isLabels() ? Attributes.LABELS : Attributes.CHANNELS,
            details);
    if (v3) {
      ome.put(VERSION, "0.5");
      Object attributes = Json.object("ome", ome, Attributes.OWN, Attributes.own(info));
      Json.write(
          folder.resolve(Node.V3),
          Json.object("zarr_format", 3, "node_type", "group", "attributes", attributes));
    } else {
      pyramid.put(VERSION, "0.4");
      details.put(VERSION, "0.4");
      ome.put(Attributes.OWN, Attributes.own(info));
      Json.write(folder.resolve(Node.V2_ATTRIBUTES), ome);
      Json.write(folder.resolve(Node.V2_GROUP), Json.object("zarr_format", 2));
    }
  }

  private Map<String, Object> version2(Shape shape) {
    return Json.object(
        "zarr_format",
        2,
        "shape",
        alongAxes(shape),
        "chunks",
        alongAxes(chunkOf(shape)),
        "dtype",
        NumPyType.code(plan.type()),
        "compressor",
        compression.describe(false, plan.type().bytes()),
        "fill_value",
        0,
        "order",
        "C",
        "filters",
        null,
        "dimension_separator",
        "/");
  }

  private Map<String, Object> version3(Shape shape) {
    List<Object> codecs = new ArrayList<>();
    codecs.add(extension("bytes", "endian", "little"));
    if (compression != ChunkCompression.NONE) {
      codecs.add(compression.describe(true, plan.type().bytes()));
    }
    return Json.object(
        "zarr_format", 3,
        "node_type", "array",
        "shape", alongAxes(shape),
        "data_type", plan.type().toString(),
        "chunk_grid", extension("regular", "chunk_shape", alongAxes(chunkOf(shape))),
        "chunk_key_encoding", extension("default", "separator", "/"),
        "fill_value", 0,
        "codecs", codecs,
        "dimension_names", letters().split(""));
  }

  private static Object extension(String name, String key, Object value) {
    return Json.object("name", name, "configuration", Json.object(key, value));
  }

  /** The chunks of a level of that shape. */
  public static Shape chunkOf(Shape level) {
    long width = Math.min(SIDE, level.size(Shape.X));
    long height = Math.min(SIDE, level.size(Shape.Y));
    long depth = Long.highestOneBit(SIDE * SIDE / (width * height));
    return Shape.of(width, height, 1, Math.min(depth, level.size(Shape.SLICE)));
  }

  private long[] alongAxes(Shape shape) {
    return Arrays.stream(axes).mapToLong(shape::size).toArray();
  }

  private String letters() {
    return Arrays.stream(axes)
        .mapToObj(axis -> Axes.LETTERS.substring(axis, axis + 1))
        .collect(Collectors.joining());
  }

  private ZarrArray array(int level) {
    try {
      Node node = new Node(folder).child(Integer.toString(level));
      ArraySpec spec = new ArraySpec(node);
      return new ZarrArray(node.folder, spec, Axes.of(letters(), spec.shape));
    } catch (IOException e) {
      throw FileErrors.writing(folder, e);
    }
  }

  /** The lowest and highest value in a channel's middle slice, at the smallest level. */
  private static double[] range(ImageInfo info, BlockSource smallest, int channel) {
    Shape shape = smallest.shape();
    Box plane =
        Box.of(Shape.of(shape.size(Shape.X), shape.size(Shape.Y)))
            .with(Shape.CHANNEL, channel, 1)
            .with(Shape.SLICE, shape.size(Shape.SLICE) / 2, 1);
    Block samples = Block.allocate(smallest.type(), (int) plane.count());
    smallest.read(plane, samples);
    NoData missing = new NoData(info.noData(), smallest.type());
    DoubleSummaryStatistics values =
        IntStream.range(0, samples.length())
            .mapToDouble(samples::get)
            .filter(value -> Double.isFinite(value) && !missing.marks(value))
            .summaryStatistics();
    double min = values.getCount() == 0 ? 0 : values.getMin();
    return new double[] {min, values.getMax() > min ? values.getMax() : min + 1};
  }

  private Map<String, Object> channels(ImageInfo info) {
    try (ChunkSource smallest = source(levels.size() - 1)) {
      return Attributes.channels(info, channel -> range(info, smallest, channel));
    }
  }

  /** Stores chunks as files. A chunk of zeros needs none, since that is the fill value. */
  private final class Chunks implements ChunkStore {
    private final ZarrArray array;
    private final Path drafts;

    Chunks(ZarrArray array, Path drafts) {
      this.drafts = drafts;
      this.array = array;
    }

    @Override
    public void read(long index, Block into) throws IOException {
      array.read(index, into);
    }

    @Override
    public void write(long index, Block chunk) throws IOException {
      Path file = array.fileOf(index);
      byte[] raw = array.layout.encode(chunk);
      int zeros = 0;
      while (zeros < raw.length && raw[zeros] == 0) {
        zeros++;
      }
      if (zeros == raw.length) {
        Files.deleteIfExists(file);
      } else {
        makeFolder(file.getParent());
        byte[] packed = compression.compress(raw, plan.type().bytes());
        Path draft = drafts == null ? file : drafts.resolve(UUID.randomUUID().toString());
        // Files.write would make a system call for every 8 KiB.
        try (OutputStream out = Files.newOutputStream(draft)) {
          out.write(packed);
        }
        if (drafts != null) {
          Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
      }
    }

    /** It never makes the array's own folder, which is gone if the command is being stopped. */
    private void makeFolder(Path inner) {
      if (!inner.equals(array.folder) && !inner.toFile().isDirectory()) {
        makeFolder(inner.getParent());
        // If this fails for another reason than that a second thread made it, so will the write.
        inner.toFile().mkdir();
      }
    }
  }
}
