package kiln.io.chunk;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Box;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.core.Tiler;
import kiln.io.disk.SampleType;
import kiln.testing.Images;
import org.junit.Test;

/** The source and the sink over chunks, their codecs, and the pyramid. */
public class ChunksTest {
  private static final Path NAME = Paths.get("image");

  @Test
  public void boxesInAnyOrderAreStoredOnceAndReadBack() {
    Random random = new Random(1);
    for (int trial = 0; trial < 60; trial++) {
      PixelType type = PixelType.values()[trial % PixelType.values().length];
      Shape shape = Shape.of(sizes(random, 30, 20, 3, 5));
      ChunkGrid grid = new ChunkGrid(shape, Shape.of(sizes(random, 16, 16, 2, 4)), type);
      Planes image = Images.random(type, shape, trial);
      Tiler tiles = Tiler.grid(shape, sizes(random, 40, 9, 2, 3));
      List<Box> boxes = new ArrayList<>();
      IntStream.range(0, (int) tiles.count()).forEach(i -> boxes.add(tiles.core(i)));
      Collections.shuffle(boxes, random);
      Memory store = new Memory();
      try (ChunkSink sink = new ChunkSink(NAME, grid, store, trial % 3 * 2 * grid.bytes())) {
        boxes.parallelStream().forEach(box -> sink.write(box, new Scratch().read(image, box)));
        assertEquals(grid.touching(Box.of(shape)).size(), store.writes.get());
        assertArrayEquals(Images.values(image), Images.values(sink.written()), 0);
      }
      try (ChunkSource source = new ChunkSource(NAME, grid, store, new ChunkCache(trial * 100))) {
        Planes copy = Planes.allocate(shape, type);
        boxes.parallelStream().forEach(box -> copy.write(box, new Scratch().read(source, box)));
        assertArrayEquals(Images.values(image), Images.values(copy), 0);
      }
    }
  }

  @Test
  public void samplesCanBeReadEarlyAndWrittenAgain() {
    ChunkGrid grid = new ChunkGrid(Shape.of(4, 2), Shape.of(2, 2), PixelType.UINT8);
    for (long heap : new long[] {0, 100}) {
      Memory store = new Memory();
      try (ChunkSink sink = new ChunkSink(NAME, grid, store, heap)) {
        BlockSource written = sink.written();
        sink.write(0, bytes(1, 2, 3, 4, 5, 6));
        assertArrayEquals(new double[] {1, 2, 3, 4, 5, 6, 0, 0}, Images.values(written), 0);
        sink.write(5, bytes(9, 7, 8));
        assertArrayEquals(new double[] {1, 2, 3, 4, 5, 9, 7, 8}, Images.values(written), 0);
        sink.finish();
        assertArrayEquals(new byte[] {1, 2, 5, 9}, store.chunks.get(0L).bytes());
      }
    }
  }

  @Test
  public void rowsFromManyThreadsDecodeEachChunkOnce() {
    assertEquals(16, decodesByRows(1 << 20, true));
  }

  @Test
  public void planesThroughDeepChunksDoNotThrashASmallCache() {
    int decodes = decodesByRows(1, false);
    assertTrue(decodes + " decodes", decodes <= 2 * 16);
  }

  @Test
  public void anInterruptedReadLeavesTheImageReadable() {
    ChunkGrid grid = new ChunkGrid(Shape.of(2, 8), Shape.of(1, 8), PixelType.UINT8);
    ChunkReader reader = (index, into) -> Arrays.fill(into.bytes(), (byte) index);
    try (ChunkSource source = new ChunkSource(NAME, grid, reader, new ChunkCache(1))) {
      Runnable sweep =
          () ->
              IntStream.range(0, 8)
                  .forEach(i -> assertEquals(i % 2, new Scratch().read(source, i, 1).get(0), 0));
      Thread.currentThread().interrupt();
      try {
        assertThrows(CancellationException.class, sweep::run);
      } finally {
        Thread.interrupted();
      }
      sweep.run();
    }
  }

  @Test
  public void levelsAreMeansWithoutMissingDataOrTheNearestLabels() {
    Shape shape = Shape.of(37, 21, 2);
    List<Shape> levels = PyramidLevels.levels(shape, 10);
    assertEquals(Arrays.asList(shape, Shape.of(19, 11, 2), Shape.of(10, 6, 2)), levels);
    for (PixelType type : PixelType.values()) {
      for (int mode = 0; mode < 3; mode++) {
        double noData = mode == 2 ? 3 : Double.NaN;
        Planes image = Images.of(type, shape, i -> i * 7919 % 251 % (i % 3 == 0 ? 4 : 251));
        ChunkSink full = new ChunkSink(NAME, shape, Shape.of(8, 6), type, new Memory());
        ChunkSink half = new ChunkSink(NAME, levels.get(1), Shape.of(8, 8, 2), type, new Memory());
        full.feed(half, mode == 1, noData);
        Blocks.copy(image, full, Job.unwatched());
        double[] large = Images.values(image);
        double[] small = Images.values(half.written());
        for (int i = 0; i < small.length; i++) {
          int x = i % 19 * 2;
          int y = i / 19 % 11 * 2;
          int first = (i / (19 * 11) * 21 + y) * 37 + x;
          double mean =
              IntStream.range(0, 4)
                  .filter(corner -> x + corner % 2 < 37 && y + corner / 2 < 21)
                  .mapToDouble(corner -> large[first + corner % 2 + corner / 2 * 37])
                  .filter(value -> value != noData)
                  .average()
                  .orElse(noData);
          double expected = mode == 1 ? large[first] : type.isInteger() ? Math.round(mean) : mean;
          assertEquals(expected, small[i], 1e-4);
        }
      }
    }
  }

  @Test
  public void aLayoutInterleavesAndSwapsBytes() {
    ChunkLayout layout =
        new ChunkLayout(Shape.of(2, 1, 3), SampleType.UINT16, ByteOrder.BIG_ENDIAN, 2, 0, 1);
    short[] planar = {1, 2, 3, 4, 5, 0x106};
    byte[] raw = layout.encode(Block.wrap(PixelType.UINT16, planar));
    assertArrayEquals(new byte[] {0, 1, 0, 3, 0, 5, 0, 2, 0, 4, 1, 6}, raw);
    Block back = Block.allocate(PixelType.UINT16, planar.length);
    layout.decode(raw, back);
    assertArrayEquals(planar, back.shorts());
  }

  @Test
  public void everyHalfFloatIsReadExactlyAndWrittenBack() {
    Block value = Block.allocate(PixelType.FLOAT32, 1);
    for (int bits = 0; bits < 1 << 16; bits++) {
      int exponent = bits >> 10 & 31;
      int fraction = bits & 1023;
      double size =
          exponent == 31
              ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
              : Math.scalb(fraction + (exponent > 0 ? 1024.0 : 0), Math.max(exponent, 1) - 25);
      SampleType.FLOAT16.decode(ByteBuffer.allocate(2).putShort(0, (short) bits), value);
      assertEquals(bits >> 15 == 0 ? size : -size, value.get(0), 0);
      ByteBuffer back = ByteBuffer.allocate(2);
      SampleType.FLOAT16.encode(value, back);
      assertEquals(Double.isNaN(size) ? 0x7e00 : bits, back.getChar(0));
    }
  }

  @Test
  public void codecsRefuseWhatIsCutOrExpandsTooFar() throws IOException {
    byte[] raw = new byte[50_000];
    IntStream.range(0, raw.length).forEach(i -> raw[i] = (byte) (i * i >> 12));
    for (Codec codec : Codec.values()) {
      byte[] packed = codec.compress(raw);
      byte[] back = new byte[raw.length];
      assertEquals(raw.length, codec.expand(packed, 0, packed.length, back));
      assertArrayEquals(raw, back);
      IOException tooLong =
          assertThrows(
              IOException.class, () -> codec.expand(packed, 0, packed.length, new byte[99]));
      assertEquals(Codec.tooLong().getMessage(), tooLong.getMessage());
      if (codec != Codec.NONE) {
        assertThrows(IOException.class, () -> codec.expand(packed, 0, packed.length - 2, back));
      }
    }
  }

  /** Reads 16 chunks of 8 slices row by row, and counts how often one is decoded. */
  private static int decodesByRows(long cacheBytes, boolean parallel) {
    ChunkGrid grid = new ChunkGrid(Shape.of(64, 64, 1, 8), Shape.of(16, 16, 1, 8), PixelType.UINT8);
    AtomicInteger decodes = new AtomicInteger();
    ChunkReader reader =
        (index, into) -> {
          decodes.incrementAndGet();
          Arrays.fill(into.bytes(), (byte) index);
        };
    try (ChunkSource source = new ChunkSource(NAME, grid, reader, new ChunkCache(cacheBytes))) {
      IntStream rows = IntStream.range(0, 64 * 8);
      (parallel ? rows.parallel() : rows)
          .forEach(
              y ->
                  assertEquals(
                      y % 64 / 16 * 4 + 3, new Scratch().read(source, y * 64L, 64).get(63), 0));
    }
    return decodes.get();
  }

  private static long[] sizes(Random random, int... most) {
    return Arrays.stream(most).mapToLong(limit -> 1 + random.nextInt(limit)).toArray();
  }

  private static Block bytes(int... values) {
    Block block = Block.allocate(PixelType.UINT8, values.length);
    IntStream.range(0, values.length).forEach(i -> block.set(i, values[i]));
    return block;
  }

  private static final class Memory implements ChunkStore {
    final Map<Long, Block> chunks = new ConcurrentHashMap<>();
    final AtomicInteger writes = new AtomicInteger();

    @Override
    public void read(long index, Block into) {
      chunks.get(index).copyTo(into);
    }

    @Override
    public void write(long index, Block chunk) {
      Block copy = Block.allocate(chunk.type(), chunk.length());
      chunk.copyTo(copy);
      chunks.put(index, copy);
      writes.incrementAndGet();
    }
  }
}
