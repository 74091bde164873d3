package kiln.spectral.engine;

import java.util.Arrays;
import java.util.function.IntFunction;
import kiln.core.Block;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.Buffer;
import kiln.device.DeviceImage;
import kiln.device.Kernel;
import kiln.device.Scope;
import kiln.spectral.cube.SampleLayout;

/**
 * An {@link InputScaling} on the device. With some {@link DeviceRows}, it gives the kernel
 * arguments that {@code samples.cl} calls CUBE.
 */
final class DeviceScaling {
  /** A table whose columns are all alike is stored as wide as the vectors that kernels read. */
  private static final int LEAST_COLUMNS = 4;

  private final Buffer slots;
  private final DeviceImage scales;
  private final DeviceImage offsets;
  private final int bands;
  private final float ignore;
  private final boolean identity;

  /**
   * Uploads the tables.
   *
   * @param slots for each band that is read, its place among the bands in the buffers of rows
   */
  DeviceScaling(Scope scope, InputScaling scaling, int[] slots) {
    bands = slots.length;
    ignore = scaling.ignore();
    identity = scaling.changesNothing();
    this.slots = scope.bufferOf(Block.wrap(PixelType.INT32, slots));
    scales = table(scope, scaling::scale);
    offsets = table(scope, scaling::offset);
  }

  /** The number of bands that are read. */
  int bands() {
    return bands;
  }

  /** As {@link InputScaling#changesNothing}. */
  boolean changesNothing() {
    return identity;
  }

  boolean hasIgnoreValue() {
    return !Float.isNaN(ignore);
  }

  /** Adds the arguments CUBE to a launch. */
  Kernel addArguments(Kernel kernel, DeviceRows cube) {
    SampleLayout layout = cube.layout;
    return kernel
        .arg(cube.buffer)
        .arg(layout.origin)
        .arg(layout.bandStride)
        .arg(layout.rowStride)
        .arg(layout.pixelStride)
        .arg(layout.width)
        .arg(layout.rows)
        .arg(slots)
        .arg(bands)
        .arg(scales.buffer())
        .arg((int) scales.shape().size(Shape.X))
        .arg(offsets.buffer())
        .arg((int) offsets.shape().size(Shape.X))
        .arg(ignore);
  }

  private DeviceImage table(Scope scope, IntFunction<float[]> rows) {
    int columns = rows.apply(0).length;
    if (columns > 1) {
      return scope.upload(Planes.over(Shape.of(columns, 1, bands), PixelType.FLOAT32, rows::apply));
    }
    float[] table = new float[LEAST_COLUMNS * bands];
    for (int j = 0; j < bands; j++) {
      Arrays.fill(table, LEAST_COLUMNS * j, LEAST_COLUMNS * (j + 1), rows.apply(j)[0]);
    }
    return scope.upload(Planes.wrap(Shape.of(LEAST_COLUMNS, 1, bands), PixelType.FLOAT32, table));
  }
}
