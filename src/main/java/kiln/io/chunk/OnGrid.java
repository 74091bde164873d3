package kiln.io.chunk;

import kiln.core.PixelType;
import kiln.core.Samples;
import kiln.core.Shape;

/** An image whose shape, type and chunks are those of a grid. */
abstract class OnGrid implements Samples {
  final ChunkGrid grid;

  OnGrid(ChunkGrid grid) {
    this.grid = grid;
  }

  @Override
  public Shape shape() {
    return grid.image();
  }

  @Override
  public PixelType type() {
    return grid.type();
  }

  @Override
  public Shape chunk() {
    return grid.chunkInImage();
  }
}
