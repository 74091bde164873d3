package kiln.io.tiff;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Conversions;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.io.chunk.ChunkSink;
import kiln.io.chunk.PyramidLevels;
import kiln.io.disk.FileErrors;
import kiln.io.disk.RawFile;
import kiln.io.disk.SampleType;
import kiln.io.disk.Staging;
import kiln.io.image.ImageInfo;
import kiln.io.image.ImageWriter;
import kiln.io.tiff.page.Compression;
import kiln.io.tiff.page.Directories;
import kiln.io.tiff.page.FieldType;
import kiln.io.tiff.page.Fields;
import kiln.io.tiff.page.LevelWriter;
import kiln.io.tiff.page.Output;
import kiln.io.tiff.page.Page;

/** Writes a TIFF file's samples as they come, and its directories at the end. */
final class TiffWriter implements ImageWriter {
  /** An OME-TIFF whose planes are wider or higher than this has tiles and a pyramid. */
  private static final int LARGE_SIDE = 2048;

  private static final int TILE_SIDE = 512;

  /** A tile's sizes must be multiples of this. */
  private static final int TILE_STEP = 16;

  private static final int STRIP_BYTES = 1 << 18;

  /** The samples start on a boundary of the disk's blocks. */
  private static final int FRONT = 4096;

  /**
   * In a file whose samples come near the limit of its offsets, this share of the limit stays free
   * before them, for the first directory.
   */
  private static final int FRONT_SHARE = 1024;

  private final TiffOutput format;
  private final Optional<Compression> asked;
  private final Path file;
  private final Staging staging;
  private final long limit;
  private final List<LevelWriter> levels = new ArrayList<>();
  private Output output;
  private long front;
  private Compression compression;
  private SampleType type;
  private ChunkSink chunks;
  private BlockSource written;

  /**
   * A writer to a staged file.
   *
   * @param limit what the offsets of a classic TIFF lie below
   */
  TiffWriter(
      TiffOutput format, Optional<Compression> asked, Path file, Staging staging, long limit) {
    this.format = format;
    this.asked = asked;
    this.file = file;
    this.staging = staging;
    this.limit = limit;
  }

  @Override
  public BlockSink create(ImageInfo plan) {
    close();
    levels.clear();
    chunks = null;
    Shape shape = plan.shape();
    if (Math.max(plan.width(), plan.height()) > Integer.MAX_VALUE
        || plan.planes()
            > (format == TiffOutput.BANDS ? Page.MOST_SAMPLES : PageAxes.MOST_PLANES)) {
      throw FileErrors.writing(
          file, new IOException("an image of " + shape + " is too large for a TIFF file"));
    }
    type = format.stored(plan.type());
    boolean tiled = format == TiffOutput.OME && Math.max(plan.width(), plan.height()) > LARGE_SIDE;
    // Labels shrink so much that packing them takes less time than writing them whole.
    compression = asked.orElse(tiled && plan.isLabels() ? Compression.DEFLATE : Compression.NONE);
    boolean nearLimit =
        format == TiffOutput.IMAGEJ
            && compression == Compression.NONE
            && shape.count() * type.bytes() > limit - limit / 16;
    front = nearLimit ? Math.max(FRONT, limit / FRONT_SHARE) : FRONT;
    output = new Output(isReordered() ? staging.scratchBeside(file) : file, format.order, front);
    boolean rgb =
        plan.colours().isRgb()
            && type == SampleType.UINT8
            && shape.size(Shape.CHANNEL) % 3 == 0
            && (format != TiffOutput.BANDS || plan.planes() == 3);
    BlockSink sink =
        tiled || rgb || compression != Compression.NONE
            ? inSegments(plan, tiled, rgb ? 3 : 1)
            : inPlace(shape);
    PixelType given = plan.type().pixels();
    return given == sink.type() ? sink : Blocks.mapInto(sink, given, Conversions::convert);
  }

  @Override
  public BlockSource written() {
    return written;
  }

  @Override
  public void finish(ImageInfo info, Job job) {
    if (chunks != null) {
      chunks.finish();
    }
    if (isReordered()) {
      try (Output unordered = output) {
        output = new Output(file, unordered.order(), front);
        levels.get(0).moveTo(output, job.quiet());
      }
    }
    int samples = (int) levels.get(0).segment().size(Shape.CHANNEL);
    Fields shared = new Fields(format.order);
    Fields first = new Fields(format.order);
    ImageJFields imageJ = new ImageJFields(info, type, samples);
    imageJ.writeShared(
        shared,
        format == TiffOutput.IMAGEJ
            || format == TiffOutput.BANDS && info.planes() == 1 && type == SampleType.UINT8);
    GeoTiff.write(info, shared);
    Gdal.write(info, type, shared);
    if (format == TiffOutput.BANDS) {
      levels.get(0).joinPlanes();
      Gdal.writeBands(info, first);
      imageJ.writeFirst(first, "Written by Kiln.");
    } else {
      imageJ.writeFirst(
          first,
          format == TiffOutput.OME
              ? OmeDescription.of(info, type, samples, imageJ.labels(), Staging.targetOf(file))
              : "");
    }
    Directories directories = new Directories(output, front, levels, shared, first);
    if (format != TiffOutput.OME && directories.fit(limit)) {
      directories.writeAll(FieldType.LONG);
    } else if (format == TiffOutput.IMAGEJ
        && compression == Compression.NONE
        && info.width() * info.height() * samples * type.bytes() < limit - front) {
      directories.writeFirst();
    } else {
      directories.writeAll(FieldType.LONG8);
    }
    close();
  }

  @Override
  public void close() {
    if (chunks != null) {
      chunks.close();
    }
    if (output != null) {
      output.close();
    }
  }

  /** ImageJ finds compressed strips only if they lie in order, but they are finished in any. */
  private boolean isReordered() {
    return format == TiffOutput.IMAGEJ && compression == Compression.DEFLATE;
  }

  private BlockSink inPlace(Shape shape) {
    levels.add(
        new LevelWriter(
            shape,
            Shape.of(shape.size(Shape.X), shape.size(Shape.Y)),
            false,
            type,
            compression,
            output));
    output.allocate();
    RawFile samples = output.samples(front, shape, type);
    written = samples;
    return samples;
  }

  private BlockSink inSegments(ImageInfo plan, boolean tiled, int samples) {
    long rows = Math.max(1, STRIP_BYTES / (plan.width() * samples * type.bytes()));
    Shape segment =
        tiled
            ? Shape.of(tileSide(plan.width()), tileSide(plan.height()), samples)
            : Shape.of(plan.width(), Math.min(rows, plan.height()), samples);
    ChunkSink larger = null;
    for (Shape shape :
        tiled
            ? PyramidLevels.levels(plan.shape(), TILE_SIDE)
            : Collections.singletonList(plan.shape())) {
      LevelWriter level = new LevelWriter(shape, segment, tiled, type, compression, output);
      levels.add(level);
      ChunkSink sink = new ChunkSink(file, shape, segment, type.pixels(), level);
      if (larger == null) {
        chunks = sink;
      } else {
        larger.feed(sink, plan.isLabels(), plan.noData());
      }
      larger = sink;
    }
    written = chunks.written();
    return chunks;
  }

  private static long tileSide(long side) {
    return Math.min(TILE_SIDE, (side + TILE_STEP - 1) / TILE_STEP * TILE_STEP);
  }
}
