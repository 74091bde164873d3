package kiln.spectral.detect;

import java.util.Arrays;
import java.util.List;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.math.Matrices;
import kiln.device.Buffer;
import kiln.device.Launches;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.spectral.engine.DeviceSpectra;
import kiln.spectral.engine.DeviceTables;
import kiln.spectral.engine.PixelStep;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.Planner;

/**
 * The angle in radians between each spectrum and some targets, as {@code angles.cl} describes. The
 * Java engine takes the length along each target from the projection, and sums what lies across it.
 */
@Internal
public final class AngleStep implements PixelStep {
  private static final int GROUP = 256;
  private static final int GROUP_COLUMNS = 32;
  private static final int TILE = 4;

  private final float[][] units;
  private final float[][] rotations;

  private AngleStep(double[][] units) {
    this.units = Matrices.toFloats(units);
    rotations = Arrays.stream(units).map(AngleStep::rotationsOf).toArray(float[][]::new);
  }

  /** The plan for the angle to each target. A spectrum of zeros has none. */
  public static Plan plan(Planner planner, List<String> names, double[][] targets) {
    double[][] units = new double[targets.length][];
    for (int k = 0; k < targets.length; k++) {
      if (Matrices.length(targets[k]) == 0) {
        throw new KilnException("'" + names.get(k) + "' is all zeros, so it has no angle.");
      }
      units[k] = Matrices.scaled(targets[k], 1 / Matrices.length(targets[k]));
    }
    return planner
        .projectSpectra(units, new double[units[0].length], new double[units.length])
        .then(new AngleStep(units));
  }

  @Override
  public String losses() {
    return ", or are 0 in all and so have no angle";
  }

  @Override
  public int outputs() {
    return units.length;
  }

  @Override
  public Loop onJava(int length) {
    return (SpectraLoop)
        (spectra, inputs, outputs, pixels) -> {
          for (int k = 0; k < units.length; k++) {
            float[] along = inputs[k];
            float[] across = outputs[k];
            Arrays.fill(across, 0, pixels, 0);
            for (int j = 0; j < spectra.length; j++) {
              addAcross(across, spectra[j], along, units[k][j], pixels);
            }
            for (int i = 0; i < pixels; i++) {
              boolean valid = Float.isFinite(inputs[0][i]) && (along[i] != 0 || across[i] != 0);
              across[i] = valid ? (float) Math.atan2(Math.sqrt(across[i]), along[i]) : Float.NaN;
            }
          }
        };
  }

  @Override
  public Launcher onDevice(Scope tables) {
    int tile = units.length == 1 ? 1 : TILE;
    int bands = units[0].length;
    Buffer table = DeviceTables.upload(tables, rotations, tile, 2 * bands);
    return new SpectraLauncher() {
      @Override
      public boolean projects() {
        return true;
      }

      @Override
      public double pixelPicos() {
        return MULTIPLY_ADD_PICOS * bands * (8 + 5 * units.length);
      }

      @Override
      public void launch(Scope scope, DeviceSpectra spectra, Buffer inputs, Buffer outputs) {
        int columns = spectra.hasQuads() ? 4 : 1;
        Program program =
            spectra
                .program("angles.cl")
                .define("COLUMNS", columns)
                .define("TILE", tile)
                .define("IGNORE", spectra.hasIgnoreValue());
        int group = scope.traits().group(GROUP);
        int across = Math.min(group, GROUP_COLUMNS);
        spectra
            .kernel(scope, program, "spectralAngles")
            .arg(table)
            .arg(units.length)
            .arg(outputs)
            .run(
                new long[] {
                  spectra.width() / columns, spectra.rows(), Launches.groups(units.length, tile)
                },
                new long[] {across, group / across, 1});
      }
    };
  }

  /** For each band, the cosine and sine that turn it onto the axis of the bands before it. */
  private static float[] rotationsOf(double[] target) {
    float[] rotations = new float[2 * target.length];
    double before = 0;
    for (int j = 0; j < target.length; j++) {
      double length = Math.hypot(before, target[j]);
      rotations[2 * j] = length == 0 ? 1 : (float) (before / length);
      rotations[2 * j + 1] = length == 0 ? 0 : (float) (target[j] / length);
      before = length;
    }
    return rotations;
  }

  private static void addAcross(float[] sum, float[] band, float[] along, float unit, int n) {
    for (int i = 0; i < n; i++) {
      float rest = band[i] - along[i] * unit;
      sum[i] += rest * rest;
    }
  }
}
