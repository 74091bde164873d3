package kiln.spectral.engine;

import kiln.core.PixelType;
import kiln.device.Buffer;
import kiln.device.Kernel;
import kiln.device.Launches;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.device.Traits;
import kiln.spectral.math.Moments;

/**
 * Sums planes and their products on the device, in double precision, with {@code moments.cl},
 * {@code tensor_moments.cl} or {@code integer_moments.cl}. It keeps several partial sums, which
 * work-groups fill independently and which are added in order at the end.
 */
final class DeviceMoments implements Reduction.Launcher {
  private static final Program MOMENTS = Program.of("spectral/moments.cl");

  /** The side of the square of products that one work-group, or one warp of tensor cores, sums. */
  private static final int BLOCK = 32;

  /** The side of a work-group. */
  private static final int GROUP_SIDE = 8;

  private static final int GROUP = GROUP_SIDE * GROUP_SIDE;
  private static final int MAX_PARTIAL_SUMS = 32;

  /**
   * A large matrix keeps the device busy by itself, so its copies hold this many doubles in all.
   */
  private static final int MAX_DOUBLES = 1 << 22;

  /** What one entry of the matrix costs for a pixel. Half are summed, but doubles can be slow. */
  private static final double PRODUCT_PICOS = 8 * PixelStep.MULTIPLY_ADD_PICOS;

  /** The same on an H100's tensor cores. */
  private static final double TENSOR_PRODUCT_PICOS = 0.025;

  /** What a pixel costs there however few its bands are. */
  private static final double TENSOR_LEAST_PICOS = 400;

  /** The blocks that a work-group sums on tensor cores. */
  private static final int TENSOR_BLOCKS = 16;

  private static final int TENSOR_GROUP = DeviceSpectra.HOPPER_GROUP;
  private static final int TENSOR_MAX_BANDS = 256;
  private static final int INTEGER_MAX_BANDS = 224;

  private final Scope scope;
  private final Moments total;
  private final int planes;
  private final int side;
  private final int entries;
  private final int partialSums;
  private final Buffer sums;
  private final Buffer triangle;

  /** The work-groups that share the blocks of one partial sum on tensor cores, or 0 for none. */
  private final int tensorGroups;

  /** Sums of nothing, which live as long as the scope, and are added to a total at the end. */
  DeviceMoments(Scope scope, Plan plan, Moments total) {
    this.scope = scope;
    this.total = total;
    planes = plan.planes();
    side = side(planes);
    entries = Math.multiplyExact(side, side);
    Traits traits = scope.traits();
    boolean tensor =
        DeviceSpectra.suitsHopper(traits)
            && planes <= TENSOR_MAX_BANDS
            && plan.projection == null
            && plan.step == null;
    int blocks = Launches.groups(planes, BLOCK);
    tensorGroups = tensor ? Launches.groups(blocks * (blocks + 1) / 2, TENSOR_BLOCKS) : 0;
    long wanted =
        tensor
            ? traits.computeUnits() / tensorGroups
            : Math.min(MAX_PARTIAL_SUMS, MAX_DOUBLES / entries);
    partialSums = (int) Math.max(1, Math.min(wanted, fittingMatrices(scope, planes)));
    sums = scope.allocate((long) partialSums * entries * Double.BYTES);
    triangle = scope.allocate(Moments.bytes(planes));
    scope.fill(sums, 0);
  }

  /**
   * Whether a device has doubles and room for the sums. In floats, rounding errors would drown the
   * weak components of a PCA.
   */
  static boolean canRun(Scope scope, int planes) {
    Traits traits = scope.traits();
    return traits.hasFp64() && traits.group(GROUP) == GROUP && fittingMatrices(scope, planes) > 0;
  }

  @Override
  public double pixelPicos() {
    return tensorGroups > 0
        ? Math.max(TENSOR_LEAST_PICOS, entries * TENSOR_PRODUCT_PICOS)
        : entries * PRODUCT_PICOS;
  }

  @Override
  public boolean readsSpectraAlone() {
    return tensorGroups > 0;
  }

  /** The portable kernels change the planes, which have room for one more. */
  @Override
  public void add(DeviceSpectra spectra, Buffer values, long first) {
    if (tensorGroups > 0) {
      tensorKernel(spectra)
          .arg(side)
          .arg(sums)
          .run(tensorGroups * TENSOR_GROUP, partialSums, TENSOR_GROUP, 1);
      return;
    }
    int pixels = spectra.pixels();
    scope.kernel(MOMENTS, "mask").arg(values).arg(pixels).arg(planes).run(pixels, GROUP);
    int items = side / BLOCK * GROUP_SIDE;
    scope
        .kernel(MOMENTS, "products")
        .arg(values)
        .arg(pixels)
        .arg(planes + 1)
        .arg(side)
        .arg(sums)
        .run(new long[] {items, items, partialSums}, new long[] {GROUP_SIDE, GROUP_SIDE, 1});
  }

  @Override
  public void finish() {
    scope
        .kernel(MOMENTS, "addParts")
        .arg(sums)
        .arg(side)
        .arg(partialSums)
        .arg(triangle)
        .run(planes + 1, planes + 1, GROUP, 1);
    // The host makes room while the device works.
    total.flush();
    int count = (int) (Moments.bytes(planes) / Double.BYTES);
    total.addProducts(scope.transfers().download(triangle, 0, PixelType.FLOAT64, count).doubles());
  }

  private Kernel tensorKernel(DeviceSpectra spectra) {
    boolean signed = spectra.areStoredPieces(PixelType.INT16);
    if (planes <= INTEGER_MAX_BANDS && (signed || spectra.areStoredPieces(PixelType.UINT16))) {
      Program program =
          spectra
              .hopperProgram("integer_moments.cl")
              .define("HIGH", signed ? "\"s8\"" : "\"u8\"")
              .define("WORD", signed ? "int" : "uint");
      return spectra.kernel(scope, program, "integerProducts");
    }
    return spectra.kernel(scope, spectra.hopperProgram("tensor_moments.cl"), "tensorProducts");
  }

  /** The side of the matrix: the planes and a plane of ones, padded to whole blocks. */
  private static int side(int planes) {
    return Launches.groups(planes + 1, BLOCK) * BLOCK;
  }

  /**
   * How many matrices fit in half of the memory, beside their total. The other half is left for the
   * cube.
   */
  private static long fittingMatrices(Scope scope, int planes) {
    long side = side(planes);
    return (scope.largestBuffer() / 2 - Moments.bytes(planes)) / (side * side * Double.BYTES);
  }
}
