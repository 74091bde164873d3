package kiln.spectral.engine;

import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.device.Kernel;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.device.Traits;

/**
 * The spectra of a strip on the device, as {@link Planner#projectSpectra} describes them. A kernel
 * reads them where they lie, with {@code spectra.cl}.
 */
@Internal
public final class DeviceSpectra {
  /** The largest work-group of a kernel on {@code hopper.cl}. */
  static final int HOPPER_GROUP = 256;

  private final DeviceRows rows;
  private final DeviceScaling scaling;

  DeviceSpectra(DeviceRows rows, DeviceScaling scaling) {
    this.rows = rows;
    this.scaling = scaling;
  }

  public int width() {
    return rows.layout.width;
  }

  public int rows() {
    return rows.layout.rows;
  }

  public int pixels() {
    return rows.layout.pixels();
  }

  /** Whether four neighbouring samples can be read as one aligned vector. */
  public boolean hasQuads() {
    return rows.layout.hasVectorsOf(4);
  }

  /** Whether some value of a stored sample means that it has none. */
  public boolean hasIgnoreValue() {
    return scaling.hasIgnoreValue();
  }

  /** The program for a file in {@code kernels/spectral} that reads these spectra. */
  public Program program(String file) {
    return Program.of("spectral/samples.cl", "spectral/spectra.cl", "spectral/" + file)
        .define("SAMPLE", rows.type.openClName());
  }

  /** Whether a device has the tensor cores that the kernels on {@code hopper.cl} are made for. */
  public static boolean suitsHopper(Traits traits) {
    return traits.computeCapability() == 90 && traits.group(HOPPER_GROUP) == HOPPER_GROUP;
  }

  /** As {@link #program}, for a file that builds on {@code hopper.cl} and {@code columns.cl}. */
  public Program hopperProgram(String file) {
    return Program.of(
            "spectral/samples.cl",
            "spectral/spectra.cl",
            "spectral/hopper.cl",
            "spectral/columns.cl",
            "spectral/" + file)
        .define("SAMPLE", rows.type.openClName())
        .define("PACKED", rows.packedFour())
        .define("COLUMNS", hasQuads() ? 4 : 1)
        .define("IGNORE", hasIgnoreValue());
  }

  /** Whether the spectra are the cube's own samples of some type, in aligned pieces of 16 bytes. */
  boolean areStoredPieces(PixelType type) {
    return rows.type == type
        && scaling.changesNothing()
        && rows.layout.hasVectorsOf(16 / type.bytes());
  }

  /** Begins the launch of a kernel whose first arguments are CUBE, and gives those. */
  public Kernel kernel(Scope scope, Program program, String name) {
    return scaling.addArguments(scope.kernel(program, name), rows);
  }
}
