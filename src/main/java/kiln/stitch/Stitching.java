package kiln.stitch;

import java.util.List;
import java.util.stream.Collectors;
import kiln.core.BlockSource;
import kiln.core.Imgs;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.core.View;
import kiln.device.Execution;
import kiln.divide.FlatField;
import kiln.stitch.fuse.Mosaic;
import kiln.stitch.fuse.Shading;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.RealType;

/**
 * Finds where overlapping tiles lie, and fuses them into one image.
 *
 * <pre>{@code
 * double[][] grid = TileOrder.SNAKE.positions(4, 3, 0.9 * width, 0.9 * height);
 * Layout layout = Stitching.register(tiles, grid, Execution.auto());
 * Img<T> mosaic = Stitching.fuse(tiles, layout, Blend.LINEAR, null, Execution.auto());
 * }</pre>
 *
 * <p>Tiles have the axes x and y, or x, y and z. An interval's minimum is its origin. For several
 * channels, register one and fuse each with that layout. Any number of threads can call these
 * methods.
 */
public final class Stitching {
  private Stitching() {}

  /**
   * Finds each tile's position to a fraction of a pixel.
   *
   * @param positions each tile's rough x, y and perhaps z in pixels, or null if they are unknown
   */
  public static Layout register(
      List<? extends RandomAccessibleInterval<? extends RealType<?>>> tiles,
      double[][] positions,
      Execution execution) {
    List<BlockSource> sources = sources(tiles);
    return Stitcher.run(execution, stitcher -> stitcher.register(sources, positions, null, 1));
  }

  /**
   * Fuses tiles into a new image of their type. What no tile covers is 0.
   *
   * @param shading the correction of each x-y plane of each tile, or null
   */
  public static <T extends RealType<T>> Img<T> fuse(
      List<? extends RandomAccessibleInterval<T>> tiles,
      Layout layout,
      Blend blend,
      FlatField shading,
      Execution execution) {
    UsageException.require(
        tiles.size() == layout.tiles(),
        "The layout is of " + layout.tiles() + " tiles, but there are " + tiles.size() + ".");
    List<BlockSource> sources = sources(tiles);
    PixelType type = Imgs.exactTypeOf(tiles.get(0));
    Mosaic mosaic = new Mosaic(sources, layout.positions(), blend, Shading.of(shading, sources));
    Shape shape = mosaic.shape();
    long[] sizes = {shape.size(Shape.X), shape.size(Shape.Y), shape.size(Shape.SLICE)};
    Planes result =
        Planes.allocate(
            tiles.get(0).numDimensions() > 2 || sizes[2] > 1
                ? Shape.of(sizes)
                : Shape.of(sizes[0], sizes[1]),
            type);
    Stitcher.run(execution, stitcher -> stitcher.fuse(mosaic, View.reshape(result, shape), 0));
    return Imgs.wrap(result, tiles.get(0).getType());
  }

  private static List<BlockSource> sources(
      List<? extends RandomAccessibleInterval<? extends RealType<?>>> tiles) {
    UsageException.require(!tiles.isEmpty(), "There are no tiles.");
    return tiles.stream().map(Imgs::source).map(Stitching::withAxes).collect(Collectors.toList());
  }

  private static BlockSource withAxes(BlockSource tile) {
    Shape shape = tile.shape();
    UsageException.require(
        shape.count() == shape.stride(3),
        "A tile has the axes x, y and perhaps z, so it cannot be " + shape + ".");
    return View.reshape(tile, Shape.of(shape.size(0), shape.size(1), 1, shape.size(2), 1));
  }
}
