package kiln.spectral.engine;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import kiln.device.Buffer;
import kiln.device.Kernel;
import kiln.device.Launches;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.device.Traits;
import kiln.spectral.cube.SampleLayout;

/**
 * The projection stage of a plan on the device: its tables, and the launch of {@code project.cl} or
 * {@code tensor.cl}. Outputs are computed a tile at a time, and each tile reads the cube once.
 */
final class DeviceProjection {
  /** The most outputs in a tile. */
  static final int MAX_TILE = 16;

  /** Tables of weights are padded to a multiple of this many bands. */
  private static final int BAND_MULTIPLE = 8;

  /** The columns that a work-item of the portable kernel reads as one vector, if it can. */
  private static final int VECTOR_COLUMNS = 4;

  private static final int GROUP = 256;
  private static final int WARP = 32;

  /**
   * The local memory of the portable kernel. It leaves room for several groups on a compute unit.
   */
  private static final long LOCAL_BYTES = 15 << 10;

  /** The tensor kernel copies the cube in aligned pieces of this many bytes. */
  private static final int TENSOR_PIECE_BYTES = 16;

  /**
   * The size of the tensor kernel's work-group. A wider one reads longer runs of samples, but has
   * fewer rows that share a column's white balance.
   */
  private static final int TENSOR_ACROSS = 64;

  private static final int TENSOR_DOWN = 2;

  /**
   * How many steps ahead the tensor kernel copies. With the step that is in use, they fill the 48
   * KB of local memory that a work-group may have.
   */
  private static final int TENSOR_AHEAD = 2;

  private final DeviceScaling input;
  private final int outputs;
  private final int lag;
  private final int tile;
  private final int paddedBands;
  private final Buffer weights;

  /** Programs are kept, because putting their macros together takes a good part of a launch. */
  private final Map<List<Object>, Program> programs = new ConcurrentHashMap<>();

  /**
   * Uploads the tables.
   *
   * @param slots as for {@link DeviceScaling}
   * @param beforeStep whether a {@link PixelStep} follows, for which it is enough that a missing
   *     sample spoils the first plane
   */
  DeviceProjection(Scope scope, Plan.Projection stage, int[] slots, boolean beforeStep) {
    input = new DeviceScaling(scope, stage.input, slots);
    outputs = stage.bias.length;
    lag = beforeStep ? lag(stage.weights) : outputs;
    tile = outputs <= MAX_TILE / 2 ? MAX_TILE / 2 : MAX_TILE;
    paddedBands = DeviceTables.padded(slots.length, BAND_MULTIPLE);
    weights = DeviceTables.upload(scope, stage.weights, tile, paddedBands, stage.bias);
  }

  DeviceScaling input() {
    return input;
  }

  /** What one pixel adds to a launch, in picoseconds on an H100. */
  double pixelPicos() {
    return PixelStep.MULTIPLY_ADD_PICOS * input.bands() * Math.max(MAX_TILE, outputs);
  }

  /**
   * Queues the projection of some rows into planes of floats. If {@code planes} is null, the
   * outputs must fit one tile, and the kernel makes the decision on them instead.
   */
  void launch(
      Scope scope, DeviceRows cube, Buffer planes, DecisionOutputs decided, Decision decision) {
    Traits traits = scope.traits();
    SampleLayout layout = cube.layout;
    boolean tensor = suitsTensorCores(cube, traits);
    boolean fitsVectors = tile < MAX_TILE || !hasFewRegisters(traits);
    int columns = fitsVectors && layout.hasVectorsOf(VECTOR_COLUMNS) ? VECTOR_COLUMNS : 1;
    int rows = rowsPerItem(cube, traits, tensor, columns);
    Program program =
        programs.computeIfAbsent(
            Arrays.asList(cube.type, tensor, columns),
            key -> program(cube, traits, tensor, columns, rows));
    Kernel kernel = input.addArguments(scope.kernel(program, "project"), cube);
    decided.addArguments(kernel.arg(weights).arg(outputs).arg(lag).arg(planes), decision);
    int itemsDown = Launches.groups(layout.rows, rows);
    int tiles = Launches.groups(outputs, tile);
    if (tensor) {
      kernel.run(
          new long[] {layout.width, itemsDown, tiles}, new long[] {TENSOR_ACROSS, TENSOR_DOWN, 1});
      return;
    }
    int weightBytes = tile * Float.BYTES;
    long fittingBands = Math.min(LOCAL_BYTES, traits.localBytes()) / (weightBytes + Integer.BYTES);
    int chunk = (int) Math.min(paddedBands, fittingBands / BAND_MULTIPLE * BAND_MULTIPLE);
    kernel.local(chunk * weightBytes).local(chunk * Integer.BYTES).arg(chunk);
    // The rows of a work-group share their white balance, so it is tall if the strip has the rows.
    int group = traits.group(GROUP);
    int down = Math.min(Math.max(1, group / WARP), Integer.highestOneBit(itemsDown));
    kernel.run(
        new long[] {layout.width / columns, itemsDown, tiles}, new long[] {group / down, down, 1});
  }

  /** How far before the diagonal the weights reach, or 0. The last band always counts. */
  private static int lag(float[][] rows) {
    int lag = 0;
    for (int k = 0; k < rows.length; k++) {
      int first = 0;
      while (first < rows[k].length - 1 && rows[k][first] == 0) {
        first++;
      }
      lag = Math.max(lag, k - first);
    }
    return lag;
  }

  /**
   * Only the A100 and H100 gain. On a GeForce card, the tensor cores take longer over their three
   * products than the plain cores take over one.
   */
  private static boolean suitsTensorCores(DeviceRows cube, Traits traits) {
    boolean dataCentre = traits.computeCapability() == 80 || traits.computeCapability() == 90;
    int bytes = cube.type.bytes();
    return dataCentre
        && bytes <= Float.BYTES
        && cube.layout.hasVectorsOf(TENSOR_PIECE_BYTES / bytes);
  }

  /** Intel's GPUs have 128 registers for a work-item, and keep what does not fit in memory. */
  private static boolean hasFewRegisters(Traits traits) {
    return traits.isGpu() && traits.name().contains("Intel");
  }

  private static int rowsPerItem(DeviceRows cube, Traits traits, boolean tensor, int columns) {
    if (tensor) {
      return cube.type.bytes() == Float.BYTES ? 2 : 4;
    }
    // Only NVIDIA is known to give a work-item the registers for several rows.
    if (!traits.isNvidia()) {
      return 1;
    }
    return columns == 1 ? 4 : 2;
  }

  private Program program(DeviceRows cube, Traits traits, boolean tensor, int columns, int rows) {
    Program program =
        cube.program(tensor ? "tensor.cl" : "project.cl")
            .define("COLUMNS", columns)
            .define("ROWS", rows)
            .define("PACKED", columns == 1 ? cube.type.openClName() : cube.packedFour())
            .define("TILE", tile)
            .define("IGNORE", input.hasIgnoreValue());
    if (tensor) {
      return program
          .define("ACROSS", TENSOR_ACROSS)
          .define("DOWN", TENSOR_DOWN)
          .define("AHEAD", TENSOR_AHEAD);
    }
    // A CPU prefetches by itself, so it need not load bands ahead of their use.
    return program.define(
        "AHEAD", !traits.isGpu() ? 1 : columns > 1 && hasFewRegisters(traits) ? 2 : 4);
  }
}
