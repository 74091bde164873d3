package kiln.spectral.detect;

import java.util.Arrays;
import kiln.device.Buffer;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.spectral.engine.DeviceSpectra;
import kiln.spectral.engine.Loops;
import kiln.spectral.engine.PixelStep;

/**
 * The end of RX and ACE, as {@code detect.cl} describes it. The inputs are a plane for each target,
 * if there are any, and then the whitened spectrum.
 */
final class DistanceStep implements PixelStep {
  private static final Program DETECT = Program.of("spectral/detect.cl");
  private static final int GROUP = 128;

  private final int targets;
  private final int directions;

  /** The same step together with its projection, or null if that does not suit tensor cores. */
  private final TensorDistances whole;

  DistanceStep(int targets, int directions, TensorDistances whole) {
    this.whole = whole;
    this.targets = targets;
    this.directions = directions;
  }

  @Override
  public int outputs() {
    return Math.max(1, targets);
  }

  @Override
  public Loop onJava(int length) {
    float[] ownSquares = new float[length];
    return (inputs, outputs, pixels) -> {
      float[] squares = targets == 0 ? outputs[0] : ownSquares;
      Arrays.fill(squares, 0, pixels, 0);
      for (int j = 0; j < directions; j++) {
        Loops.addSquaredDistance(squares, inputs[targets + j], 0, pixels);
      }
      for (int i = 0; i < pixels; i++) {
        squares[i] = Float.isFinite(inputs[0][i]) ? squares[i] : Float.NaN;
      }
      for (int k = 0; k < targets; k++) {
        for (int i = 0; i < pixels; i++) {
          float along = inputs[k][i];
          outputs[k][i] = squares[i] == 0 ? 0 : Math.min(1, along * along / squares[i]);
        }
      }
    };
  }

  @Override
  public Launcher onDevice(Scope tables) {
    if (whole != null && DeviceSpectra.suitsHopper(tables.traits())) {
      return whole.onDevice(tables);
    }
    return new Launcher() {
      @Override
      public double pixelPicos() {
        return 8 * MULTIPLY_ADD_PICOS * (targets + directions);
      }

      @Override
      public void launch(Scope scope, Buffer inputs, Buffer outputs, int pixels) {
        scope
            .kernel(DETECT, "whitenedDistances")
            .arg(inputs)
            .arg(pixels)
            .arg(targets)
            .arg(directions)
            .arg(outputs)
            .run(pixels, scope.traits().group(GROUP));
      }
    };
  }
}
