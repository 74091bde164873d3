package kiln.spectral.unmix;

import java.util.Arrays;
import kiln.core.math.Matrices;
import kiln.device.Buffer;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.spectral.Unmixing.Constraint;
import kiln.spectral.engine.DeviceSpectra;
import kiln.spectral.engine.DeviceTables;
import kiln.spectral.engine.Loops;
import kiln.spectral.engine.PixelStep;

/**
 * Turns a pixel's coordinates in a {@link Mixture} into its abundances, and perhaps its residual.
 */
final class UnmixStep implements PixelStep {
  private static final int GROUP = 64;

  private final Mixture mixture;
  private final int count;
  private final float[][] endmembers;
  private final float[] centre;
  private final boolean divides;

  /** What turns the length of a spectrum into its root mean square, or 0 for no residuals. */
  private final float factor;

  UnmixStep(Mixture mixture, double factor) {
    this.mixture = mixture;
    this.factor = (float) factor;
    count = mixture.columns.length;
    endmembers = Matrices.toFloats(mixture.endmembers);
    centre = Matrices.toFloats(mixture.centre);
    divides = mixture.constraint == Constraint.FULL || mixture.constraint == Constraint.SCALED;
  }

  /** The search ends long before this. The bound only keeps rounding from making it cycle. */
  static int mostRounds(int count) {
    return 8 * count + 8;
  }

  @Override
  public int outputs() {
    return count + (factor > 0 ? 2 : 0);
  }

  @Override
  public Loop onJava(int length) {
    return new JavaLoop(length);
  }

  @Override
  public Launcher onDevice(Scope scope) {
    return new DeviceLauncher(scope);
  }

  private final class JavaLoop implements Loop {
    private final ActiveSet solver = new ActiveSet(mixture);
    private final double[] coordinates = new double[count];

    /** The negated weight of each endmember in the fitted spectrum. */
    private final float[][] amounts;

    private final float[][][] fours;
    private final float[][] byBand;
    private final float[] rest;

    JavaLoop(int length) {
      int padded = (count + 3) / 4 * 4;
      amounts = new float[padded][length];
      fours = new float[padded / 4][][];
      Arrays.setAll(fours, i -> Arrays.copyOfRange(amounts, 4 * i, 4 * i + 4));
      byBand = new float[centre.length][padded];
      for (int k = 0; k < count; k++) {
        for (int j = 0; j < centre.length; j++) {
          byBand[j][k] = endmembers[k][j];
        }
      }
      rest = new float[length];
    }

    @Override
    public void run(float[][] inputs, float[][] outputs, int pixels) {
      for (int i = 0; i < pixels; i++) {
        boolean valid = true;
        for (int k = 0; k < count; k++) {
          coordinates[k] = inputs[k][i];
          valid &= Float.isFinite(inputs[k][i]);
        }
        double[] solution = valid ? solver.solve(coordinates) : coordinates;
        double sum = valid ? 0 : Double.NaN;
        for (int k = 0; k < count; k++) {
          sum += solution[k];
        }
        double share = divides ? 1 / sum : valid ? 1 : Double.NaN;
        for (int k = 0; k < count; k++) {
          outputs[k][i] = (float) (solution[k] * share);
          boolean unscaled = valid && mixture.constraint == Constraint.SCALED;
          amounts[k][i] = unscaled ? (float) -solution[k] : -outputs[k][i];
        }
      }
    }

    @Override
    public void run(float[][] spectra, float[][] inputs, float[][] outputs, int pixels) {
      run(inputs, outputs, pixels);
      if (factor == 0) {
        return;
      }
      float[] misfit = outputs[count];
      float[] level = outputs[count + 1];
      Arrays.fill(misfit, 0, pixels, 0);
      Arrays.fill(level, 0, pixels, 0);
      for (int j = 0; j < spectra.length; j++) {
        System.arraycopy(spectra[j], 0, rest, 0, pixels);
        for (int i = 0; i < fours.length; i++) {
          Loops.addFour(rest, byBand[j], 4 * i, fours[i], pixels);
        }
        Loops.addSquaredDistance(misfit, rest, 0, pixels);
        Loops.addSquaredDistance(level, spectra[j], -centre[j], pixels);
      }
      for (int i = 0; i < pixels; i++) {
        misfit[i] = factor * (float) Math.sqrt(misfit[i]);
        level[i] = factor * (float) Math.sqrt(level[i]);
      }
    }
  }

  private final class DeviceLauncher implements Launcher {
    /** The room that the kernels have for endmembers. */
    private final int size = Math.max(4, Integer.highestOneBit(2 * count - 1));

    private final Program solving = Program.of("spectral/unmix.cl").define("SIZE", size);
    private final Buffer columns;
    private final Buffer table;
    private final Buffer centres;

    DeviceLauncher(Scope scope) {
      float[][] padded = Arrays.copyOf(Matrices.toFloats(mixture.columns), size);
      Arrays.fill(padded, count, size, new float[0]);
      columns = DeviceTables.upload(scope, padded, 1, size);
      table = factor > 0 ? DeviceTables.upload(scope, endmembers, size, centre.length) : null;
      centres = factor > 0 ? DeviceTables.upload(scope, centre, 1) : null;
    }

    @Override
    public double pixelPicos() {
      return MULTIPLY_ADD_PICOS * Math.max(8 * size * size * size, (size + 8) * centre.length);
    }

    @Override
    public void launch(Scope scope, Buffer inputs, Buffer outputs, int pixels) {
      scope
          .kernel(solving, "abundances")
          .arg(inputs)
          .arg(pixels)
          .arg(columns)
          .arg(count)
          .arg(mostRounds(count))
          .arg(mixture.constraint == Constraint.NONE ? 0 : 1)
          .arg(mixture.constraint == Constraint.FULL ? 1 : 0)
          .arg(divides ? 1 : 0)
          .arg(factor > 0 ? 1 : 0)
          .arg(outputs)
          .run(pixels, scope.traits().group(GROUP));
    }

    @Override
    public void launch(Scope scope, DeviceSpectra spectra, Buffer inputs, Buffer outputs) {
      launch(scope, inputs, outputs, spectra.pixels());
      if (factor > 0) {
        spectra
            .kernel(scope, spectra.program("residual.cl").define("SIZE", size), "residuals")
            .arg(table)
            .arg(centres)
            .arg(count)
            .arg(factor)
            .arg(outputs)
            .run(spectra.pixels(), scope.traits().group(GROUP));
      }
    }
  }
}
