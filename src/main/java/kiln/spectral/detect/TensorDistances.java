package kiln.spectral.detect;

import kiln.device.Buffer;
import kiln.device.Launches;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.spectral.engine.DeviceSpectra;
import kiln.spectral.engine.DeviceTables;
import kiln.spectral.engine.PixelStep;
import kiln.spectral.engine.Plan;

/**
 * The tables and the launch of {@code tensor_detect.cl}, which whitens and scores in one kernel.
 * The kernel multiplies halves, so bands and weights are scaled by powers of two into their range.
 */
final class TensorDistances {
  /** The side of a block of weights, and the most targets. */
  private static final int BLOCK = 16;

  /** The weights of so many bands fill a compute unit's registers. */
  private static final int MAX_BANDS = 224;

  private static final int WARP = 32;

  /** The warps whose registers fit a compute unit, at worst. */
  private static final int UNIT_WARPS = 8;

  /**
   * A band's standard deviation becomes about 2 to this power. The two halves of a value then
   * resolve it as finely as a float would, and reach to 2^28 standard deviations from the mean. A
   * pixel beyond that, which can only be of another cube than the background, gets no score.
   */
  private static final int BAND_EXPONENT = -13;

  /** The largest weight becomes about 2 to this power. */
  private static final int WEIGHT_EXPONENT = 14;

  /** What a pixel costs for each entry of the whole matrix, in picoseconds on an H100. */
  private static final double WEIGHT_PICOS = 0.016;

  private final Plan plan;
  private final int targets;
  private final double[] scales;
  private final int pairs;

  /**
   * Takes over a plan's projection, whose rows are the targets' and then upper triangular.
   *
   * @param scales one over each band's standard deviation, or 0 for a band whose weights are 0
   */
  TensorDistances(Plan plan, int targets, double[] scales) {
    this.plan = plan;
    this.targets = targets;
    this.scales = scales;
    pairs = Launches.groups(scales.length, 2 * BLOCK);
  }

  static boolean takes(int bands, int targets) {
    return bands <= MAX_BANDS && targets <= BLOCK;
  }

  PixelStep.Launcher onDevice(Scope tables) {
    return new DeviceLauncher(tables);
  }

  private final class DeviceLauncher implements PixelStep.SpectraLauncher {
    private final int side = 2 * BLOCK * pairs;
    private final Buffer factors;
    private final Buffer weights;
    private final Buffer bias;

    /** Undoes the scaling in a squared length. */
    private final float unit;

    DeviceLauncher(Scope scope) {
      float[][] rows = plan.weights();
      float[] ofBands = new float[side];
      double[] undone = new double[scales.length];
      double largest = 0;
      for (int j = 0; j < scales.length; j++) {
        if (scales[j] > 0) {
          ofBands[j] = Math.scalb(1f, Math.getExponent(scales[j]) + BAND_EXPONENT);
          undone[j] = 1.0 / ofBands[j];
        }
        for (float[] row : rows) {
          largest = Math.max(largest, Math.abs(row[j] * undone[j]));
        }
      }
      double gain = Math.scalb(1.0, WEIGHT_EXPONENT - Math.getExponent(largest));
      float[][] table = new float[side + BLOCK][side];
      float[] biases = new float[side + BLOCK];
      for (int k = 0; k < rows.length; k++) {
        int place = k < targets ? side + k : k - targets;
        biases[place] = (float) (plan.bias()[k] * gain);
        for (int j = 0; j < scales.length; j++) {
          table[place][j] = (float) (rows[k][j] * undone[j] * gain);
        }
      }
      factors = DeviceTables.upload(scope, ofBands, 1);
      weights = DeviceTables.upload(scope, table, 1, side);
      bias = DeviceTables.upload(scope, biases, 1);
      unit = (float) (1 / (gain * gain));
    }

    @Override
    public boolean projects() {
      return true;
    }

    /** With few bands, a pixel still costs its reading. */
    @Override
    public double pixelPicos() {
      return WEIGHT_PICOS * side * MAX_BANDS;
    }

    @Override
    public void launch(Scope scope, DeviceSpectra spectra, Buffer inputs, Buffer outputs) {
      Program program = spectra.hopperProgram("tensor_detect.cl").define("STEPS", 2 * pairs);
      int warps = pairs + 1;
      int parts = scope.traits().computeUnits() * (UNIT_WARPS / warps);
      spectra
          .kernel(scope, program, "tensorDistances")
          .arg(weights)
          .arg(bias)
          .arg(factors)
          .arg(unit)
          .arg(targets)
          .arg(outputs)
          .run(WARP * warps, parts, WARP * warps, 1);
    }
  }
}
