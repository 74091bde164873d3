package kiln.stitch.fuse;

import java.util.Arrays;
import java.util.List;
import kiln.core.Block;
import kiln.core.Blocks;
import kiln.core.Box;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.device.Buffer;
import kiln.device.Program;
import kiln.device.Scope;

/** Blends on a device: it adds one tile after another to sums that stay there. */
final class OpenClBlender implements Mosaic.Blender {
  /** At most the sums and weights, the result, and two slices of a window with its neighbours. */
  static final int PIXEL_BYTES = 8 + 4 + 2 * 4 * 3;

  private static final int GROUP = 64;
  private static final double PICOS_PER_PIXEL = 40;

  private final Mosaic mosaic;
  private final Scope scope;
  private final References references;
  private final Scratch scratch = new Scratch();
  private Buffer sums;
  private Buffer pixels;

  OpenClBlender(Mosaic mosaic, Scope scope, References references) {
    this.mosaic = mosaic;
    this.scope = scope;
    this.references = references;
  }

  @Override
  public void blend(Box plane, List<PlacedTile> tiles, Block result) {
    Program program =
        Program.of("stitch/blend.cl")
            .define("TILE", mosaic.type().openClName())
            .define("RESULT", result.type().openClName())
            .define("INTEGER_RESULT", result.type().isInteger())
            .exactDivision();
    sums = atLeast(sums, 2L * Float.BYTES * result.length());
    scope.fill(sums, 0);
    tiles.forEach(tile -> add(program, tile, plane));
    pixels = atLeast(pixels, (long) result.type().bytes() * result.length());
    scope
        .launches()
        .split(
            result.length(),
            PICOS_PER_PIXEL,
            (first, count) ->
                scope
                    .kernel(program, "blend_finish")
                    .arg(sums)
                    .arg(pixels)
                    .arg((int) first)
                    .arg(count)
                    .run(count, scope.traits().group(GROUP)));
    Blocks.Access into = (start, from) -> from.copyTo(result.slice((int) start, from.length()));
    scope
        .transfers()
        .download(
            pixels,
            0,
            Blocks.sink(Shape.of(result.length()), result.type(), into),
            0,
            result.length());
  }

  private void add(Program program, PlacedTile tile, Box plane) {
    Box part = plane.intersect(tile.box).relativeTo(tile.box);
    Box window = tile.withNeighbours(part);
    Block samples = scratch.read(tile.pixels, window);
    pixels = atLeast(pixels, (long) samples.type().bytes() * samples.length());
    scope.transfers().upload(samples, pixels, 0);
    long z = part.min(Shape.SLICE);
    Box target = plane.relativeTo(tile.box);
    scope
        .launches()
        .split(
            part.size(1),
            PICOS_PER_PIXEL * part.size(0),
            (first, count) ->
                scope
                    .kernel(program, "blend_tile")
                    .arg(pixels)
                    .arg(rectangle(window))
                    .arg(rectangle(part.with(1, part.min(1) + first, count)))
                    .arg(new int[] {tile.size[0], tile.size[1], tile.side[0], tile.side[1]})
                    .arg(Arrays.copyOf(tile.share, 4))
                    .arg(slices(window, z, tile.neighbour(2, z)))
                    .arg(tile.weight(2, z))
                    .arg(references.gains)
                    .arg(references.biases)
                    .arg(sums)
                    .arg(rectangle(target))
                    .arg(mosaic.blend.ordinal())
                    .run(part.size(0), count, scope.traits().group(GROUP), 1));
  }

  /** Two slices' places in the window, and their planes of the shading, or -1 if there is none. */
  private int[] slices(Box window, long... z) {
    int[] places = new int[4];
    for (int i = 0; i < 2; i++) {
      places[i] = (int) (z[i] - window.min(Shape.SLICE));
      places[2 + i] =
          mosaic.shading == null ? -1 : mosaic.shading.plane(window.with(Shape.SLICE, z[i], 1));
    }
    return places;
  }

  private static int[] rectangle(Box box) {
    return new int[] {(int) box.min(0), (int) box.min(1), (int) box.size(0), (int) box.size(1)};
  }

  private Buffer atLeast(Buffer buffer, long bytes) {
    if (buffer != null && buffer.bytes() >= bytes) {
      return buffer;
    }
    if (buffer != null) {
      buffer.close();
    }
    return scope.allocate(bytes);
  }

  /** The shading correction on the device, which all lanes read. Its buffers may be null. */
  static final class References {
    private final Buffer gains;
    private final Buffer biases;

    References(Scope scope, Shading shading) {
      gains = shading == null ? null : scope.upload(shading.gains).buffer();
      biases = shading == null ? null : scope.upload(shading.biases).buffer();
    }
  }
}
