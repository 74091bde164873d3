package kiln.stitch.match;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;

/**
 * Reads the specimen's detail from tiles, without the shading and the camera's fixed pattern.
 *
 * <p>Dust, hot pixels and the stripes of a sensor are in the same place in every tile, so they
 * match where the specimen does not. The median of several tiles keeps them and loses the specimen.
 * There is one median of the odd tiles and one of the even tiles, and each tile is cleaned with the
 * one that it has no part in. So where the camera has no pattern, nothing is subtracted.
 */
@Internal
public final class TileDetail {
  private static final int MEDIAN_PLANES = 7;

  /** Larger tiles are not cleaned of a pattern, which would take too much memory. */
  private static final long MAX_PATTERN_PIXELS = 1 << 25;

  private static final int BAND_PIXELS = 1 << 15;
  private static final int MAX_STRIPS = 32;

  private final List<BlockSource> tiles;
  private final Shape[] shapes;
  private final BlockSource[] patterns = new BlockSource[2];
  private final Map<List<Object>, Volume> strips = new ConcurrentHashMap<>();

  /** The readers that no thread is using. */
  private final Queue<BinReader> readers = new ConcurrentLinkedQueue<>();

  /** Takes tiles with {@link Shape}'s axes. It reads the sum of the first frame's channels. */
  public TileDetail(List<BlockSource> tiles, Job job) {
    this.tiles = tiles;
    shapes =
        tiles.stream()
            .map(BlockSource::shape)
            .map(tile -> Shape.of(tile.size(Shape.X), tile.size(Shape.Y), tile.size(Shape.SLICE)))
            .toArray(Shape[]::new);
    Shape plane = shapes[0].with(2, 1);
    if (tiles.size() > 1
        && plane.count() <= MAX_PATTERN_PIXELS
        && Arrays.stream(shapes).allMatch(shape -> shape.with(2, 1).equals(plane))) {
      patterns[0] = median(1, plane, job.step(0, 2));
      patterns[1] = median(0, plane, job.step(1, 2));
    }
  }

  /** The width, height and depth of each tile. */
  public Shape[] shapes() {
    return shapes.clone();
  }

  Shape shape(int tile) {
    return shapes[tile];
  }

  /** A box of a tile in bins, as it is. */
  Volume binned(int tile, Box box, int[] bin) {
    return binned(tiles.get(tile), box, bin);
  }

  /**
   * The detail in what {@link #binned} gave, which stays as it is.
   *
   * @param radius that of the background which is removed, in bins
   * @param despiked whether to remove single samples that stand out
   */
  Volume detail(int tile, Volume binned, int radius, boolean despiked) {
    Volume detail = binned.bandPass(radius, despiked);
    if (patterns[tile % 2] != null) {
      detail.subtract(pattern(tile % 2, binned, radius, despiked));
    }
    return detail;
  }

  private Volume binned(BlockSource source, Box box, int[] bin) {
    BinReader idle = readers.poll();
    BinReader reader = idle == null ? new BinReader() : idle;
    Volume volume = reader.binned(source, box, bin);
    readers.add(reader);
    return volume;
  }

  /** The pairs of a grid ask for the same few strips, so the last of those are kept. */
  private Volume pattern(int which, Volume like, int radius, boolean despiked) {
    Box box = like.box.with(2, 0, 1);
    int[] bin = {like.bin[0], like.bin[1], 1};
    List<Object> key = Arrays.asList(which, box, bin[0], bin[1], radius, despiked);
    Volume pattern = strips.get(key);
    if (pattern == null) {
      pattern = binned(patterns[which], box, bin).bandPass(radius, despiked);
      if (box.size(0) == shapes[0].size(0) || box.size(1) == shapes[0].size(1)) {
        if (strips.size() >= MAX_STRIPS) {
          strips.clear();
        }
        strips.put(key, pattern);
      }
    }
    return pattern;
  }

  /** The median of planes that are spread over every second tile, and over their depth. */
  private BlockSource median(int firstTile, Shape plane, Job job) {
    int members = (tiles.size() - firstTile + 1) / 2;
    int count = (int) Math.min(MEDIAN_PLANES, members * shapes[firstTile].size(2));
    int width = (int) plane.size(0);
    int height = Math.max(1, BAND_PIXELS / width);
    float[] median = new float[(int) plane.count()];
    job.forRanges(
        plane.size(1),
        height,
        () -> {
          float[][] bands = new float[count][height * width];
          BinReader reader = new BinReader();
          return (firstRow, rows) -> {
            for (int k = 0; k < count; k++) {
              int tile = firstTile + 2 * ((2 * k + 1) * members / (2 * count));
              long z = (2 * k + 1) * shapes[tile].size(2) / (2 * count);
              Box band = Box.of(new long[] {0, firstRow, z}, new long[] {width, rows, 1});
              reader.pixels(tiles.get(tile), band, bands[k]);
            }
            System.arraycopy(middle(bands), 0, median, (int) firstRow * width, rows * width);
          };
        });
    return Planes.wrap(plane, PixelType.FLOAT32, median);
  }

  /** Sorts the arrays' values at each index as far as the median, and returns its array. */
  private static float[] middle(float[][] values) {
    int middle = (values.length - 1) / 2;
    for (int k = 0; k <= middle; k++) {
      for (int j = k + 1; j < values.length; j++) {
        order(values[k], values[j]);
      }
    }
    return values[middle];
  }

  private static void order(float[] low, float[] high) {
    for (int i = 0; i < low.length; i++) {
      float first = low[i];
      float second = high[i];
      low[i] = Math.min(first, second);
      high[i] = Math.max(first, second);
    }
  }
}
