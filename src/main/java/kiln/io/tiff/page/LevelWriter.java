package kiln.io.tiff.page;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.LongStream;
import kiln.core.Block;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.io.chunk.ChunkLayout;
import kiln.io.chunk.ChunkStore;
import kiln.io.disk.SampleType;

/**
 * The samples of a new file at one size, as strips or tiles. Those that are not compressed have
 * their places beforehand. The others go to the file's end as they become complete.
 */
@Internal
public final class LevelWriter implements ChunkStore {
  private final Shape shape;
  private final Shape segment;
  private final boolean tiled;
  private final SampleType type;
  private final Compression compression;
  private final Output output;
  private final int perPage;
  private final long[] offsets;
  private final long[] lengths;

  /** The number of planes on a page. */
  private int joined = 1;

  /** The segment's shape is along x, y and the samples of a pixel. */
  public LevelWriter(
      Shape shape,
      Shape segment,
      boolean tiled,
      SampleType type,
      Compression compression,
      Output output) {
    this.shape = shape;
    this.segment = segment;
    this.tiled = tiled;
    this.type = type;
    this.compression = compression;
    this.output = output;
    Tiler grid = Tiler.grid(shape, segment.sizes());
    perPage = Math.toIntExact(grid.count(Shape.X) * grid.count(Shape.Y));
    offsets = new long[Math.toIntExact(grid.count())];
    lengths = new long[offsets.length];
    for (int i = 0; compression == Compression.NONE && i < offsets.length; i++) {
      lengths[i] = bytesOf(i);
      offsets[i] = output.reserve(lengths[i]);
    }
  }

  public Shape segment() {
    return segment;
  }

  int pages() {
    return offsets.length / perPage / joined;
  }

  /** Makes all planes, which must be grey and in strips, the samples of one page. */
  public void joinPlanes() {
    joined = pages();
  }

  @Override
  public void write(long index, Block chunk) {
    int i = (int) index;
    byte[] raw = layout().encode(chunk);
    byte[] packed =
        compression
            .codec()
            .compress(bytesOf(i) == raw.length ? raw : Arrays.copyOf(raw, (int) bytesOf(i)));
    if (compression != Compression.NONE) {
      lengths[i] = packed.length;
      offsets[i] = output.reserve(packed.length);
    }
    output.write(offsets[i], packed);
  }

  @Override
  public void read(long index, Block into) throws IOException {
    byte[] raw = new byte[layout().bytes()];
    compression.expand(output.read(offsets[(int) index], (int) lengths[(int) index]), raw);
    layout().decode(raw, into);
  }

  /** Copies the segments to the end of another file, in their order. */
  public void moveTo(Output other, Job job) {
    long[] from = offsets.clone();
    Arrays.setAll(offsets, i -> other.reserve(lengths[i]));
    job.forEach(
        from.length, i -> output.copy(from[(int) i], lengths[(int) i], other, offsets[(int) i]));
  }

  /** Notes that all of the file's samples have moved. */
  void shift(long bytes) {
    Arrays.setAll(offsets, i -> offsets[i] + bytes);
  }

  /** The fields that say how a page is stored. */
  Fields fieldsOf(int page, FieldType word) {
    int samples = (int) segment.size(Shape.CHANNEL) * joined;
    int count = perPage * joined;
    long[] starts = Arrays.copyOfRange(offsets, page * count, (page + 1) * count);
    long[] bytes = Arrays.copyOfRange(lengths, page * count, (page + 1) * count);
    Fields fields =
        new Fields(output.order())
            .put(Tag.WIDTH, FieldType.LONG, shape.size(Shape.X))
            .put(Tag.HEIGHT, FieldType.LONG, shape.size(Shape.Y))
            .put(
                Tag.BITS,
                FieldType.SHORT,
                LongStream.range(0, samples).map(i -> type.bytes() * Byte.SIZE).toArray())
            .put(Tag.COMPRESSION, FieldType.SHORT, compression.code)
            .put(Tag.SAMPLES, FieldType.SHORT, samples);
    if (Encoding.formatOf(type) != Tag.UNSIGNED) {
      fields.put(
          Tag.SAMPLE_FORMAT,
          FieldType.SHORT,
          LongStream.range(0, samples).map(i -> Encoding.formatOf(type)).toArray());
    }
    if (joined > 1) {
      fields
          .put(Tag.PLANAR, FieldType.SHORT, 2)
          .put(Tag.EXTRA_SAMPLES, FieldType.SHORT, new long[joined - 1]);
    }
    if (tiled) {
      return fields
          .put(Tag.TILE_WIDTH, FieldType.LONG, segment.size(Shape.X))
          .put(Tag.TILE_HEIGHT, FieldType.LONG, segment.size(Shape.Y))
          .put(Tag.TILE_OFFSETS, word, starts)
          .put(Tag.TILE_BYTES, word, bytes);
    }
    // Rows that are not compressed lie back to back, and so make one strip.
    boolean one = compression == Compression.NONE && joined == 1;
    return fields
        .put(Tag.STRIP_ROWS, FieldType.LONG, (one ? shape : segment).size(Shape.Y))
        .put(Tag.STRIP_OFFSETS, word, one ? new long[] {starts[0]} : starts)
        .put(Tag.STRIP_BYTES, word, one ? new long[] {Arrays.stream(bytes).sum()} : bytes);
  }

  private ChunkLayout layout() {
    return new ChunkLayout(segment, type, output.order(), Shape.CHANNEL, Shape.X, Shape.Y);
  }

  /** A segment's size before compression. Unlike a tile, a page's last strip is not padded. */
  private long bytesOf(int index) {
    long height = segment.size(Shape.Y);
    long rows = tiled ? height : Math.min(height, shape.size(Shape.Y) - index % perPage * height);
    return segment.count() / height * rows * type.bytes();
  }
}
