package kiln.stitch;

import java.util.ArrayList;
import java.util.List;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.stitch.fuse.Mosaic;

/**
 * Stitches a small sample on the calling thread, so that the real work finds its loops compiled.
 */
@Internal
public final class ColdStitching {
  /** At this size, the search bins its pixels as it does those of real tiles. */
  private static final int SIDE = 512;

  private static final int ROUNDS = 3;

  private static final double[][] GRID = TileOrder.ROWS.positions(2, 2, 420, 420);

  private ColdStitching() {}

  public static Layout register() {
    List<BlockSource> tiles = tiles();
    Stitcher stitcher = new Stitcher(null, Job.unwatched().alone());
    Layout layout = null;
    for (int round = 0; round < ROUNDS; round++) {
      layout = stitcher.register(tiles, GRID, null, 1);
    }
    return layout;
  }

  public static void fuse() {
    double[][] places = {{0, 0, 0}, {420.3, 2.4, 0}, {1.7, 420.6, 0}, {421.6, 421.3, 0}};
    Mosaic mosaic = new Mosaic(tiles(), places, Blend.LINEAR, null);
    Planes result = Planes.allocate(mosaic.shape(), PixelType.UINT16);
    for (int round = 0; round < 2 * ROUNDS; round++) {
      mosaic.fuse(result, Job.unwatched().alone());
    }
  }

  /** Tiles of one image of noise. */
  private static List<BlockSource> tiles() {
    List<BlockSource> tiles = new ArrayList<>();
    for (double[] place : GRID) {
      short[] pixels = new short[SIDE * SIDE];
      for (int i = 0; i < pixels.length; i++) {
        int mixed = (((int) place[1] + i / SIDE) * 1009 + (int) place[0] + i % SIDE) * 0x9E3779B9;
        mixed = (mixed ^ mixed >>> 15) * 0x85EBCA6B;
        pixels[i] = (short) ((mixed ^ mixed >>> 13) * 0xC2B2AE35 >>> 20);
      }
      tiles.add(Planes.wrap(Shape.of(SIDE, SIDE, 1, 1, 1), PixelType.UINT16, pixels));
    }
    return tiles;
  }
}
