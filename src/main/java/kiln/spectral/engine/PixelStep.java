package kiln.spectral.engine;

import kiln.core.Internal;
import kiln.device.Buffer;
import kiln.device.Scope;

/**
 * Work on each pixel that follows the preprocessing or the projection of a {@link Plan}. It takes
 * one plane of floats for each result of the earlier stage, and fills {@link #outputs} planes. The
 * engines own the planes, and cut the cube into pieces.
 *
 * <p>A step is immutable, and a pixel's outputs depend on that pixel's inputs alone. A pixel that
 * has no value arrives as NaN or an infinity, at least in the first plane of a projection, and must
 * leave with outputs that are not finite.
 */
@Internal
public interface PixelStep {
  /**
   * What one multiply-add in floats costs a kernel, in picoseconds on an H100. It is generous, so
   * that it covers the loads of the operands too.
   */
  double MULTIPLY_ADD_PICOS = 0.2328;

  /** The number of planes that this step fills. */
  int outputs();

  /** As {@link kiln.spectral.preprocess.Recipe#losses}, for this step. */
  default String losses() {
    return "";
  }

  /** Makes the loop for one thread of the Java engine, for up to {@code length} pixels a call. */
  Loop onJava(int length);

  /** Uploads this step's tables, which live as long as the scope. */
  Launcher onDevice(Scope scope);

  /** The Java form of a step. One thread uses it, so it may keep scratch arrays. */
  @FunctionalInterface
  interface Loop {
    /**
     * Fills the first {@code pixels} entries of each output, which start with any contents. Both
     * arrays are indexed by plane, and then by pixel.
     */
    void run(float[][] inputs, float[][] outputs, int pixels);

    /** What the engine calls. A step that reads the {@link Planner#projectSpectra} overrides it. */
    default void run(float[][] spectra, float[][] inputs, float[][] outputs, int pixels) {
      run(inputs, outputs, pixels);
    }
  }

  /** The OpenCL form of a step. Several threads use it at once, each with its own scope. */
  interface Launcher {
    /**
     * What one pixel adds to a launch at worst, in picoseconds on an H100. The engine passes no
     * more pixels at a time than {@link Launches} allows for this cost, but at least one row.
     */
    double pixelPicos();

    /**
     * Whether the kernel does the plan's projection too. The engine then leaves that stage out, and
     * passes the spectra that it would have read, and no inputs.
     */
    default boolean projects() {
      return false;
    }

    /**
     * Queues the kernel, without waiting for it. In both buffers, plane k starts at float number
     * {@code k * pixels}. The outputs start with any contents.
     */
    void launch(Scope scope, Buffer inputs, Buffer outputs, int pixels);

    /** What the engine calls. A step that reads the {@link Planner#projectSpectra} overrides it. */
    default void launch(Scope scope, DeviceSpectra spectra, Buffer inputs, Buffer outputs) {
      launch(scope, inputs, outputs, spectra.pixels());
    }
  }

  /** A loop that cannot do without the spectra. */
  @FunctionalInterface
  interface SpectraLoop extends Loop {
    @Override
    void run(float[][] spectra, float[][] inputs, float[][] outputs, int pixels);

    @Override
    default void run(float[][] inputs, float[][] outputs, int pixels) {
      throw new IllegalStateException("This step reads the spectra.");
    }
  }

  /** A launcher that cannot do without the spectra. */
  interface SpectraLauncher extends Launcher {
    @Override
    void launch(Scope scope, DeviceSpectra spectra, Buffer inputs, Buffer outputs);

    @Override
    default void launch(Scope scope, Buffer inputs, Buffer outputs, int pixels) {
      throw new IllegalStateException("This step reads the spectra.");
    }
  }
}
