package kiln.spectral.index;

import java.util.Arrays;
import kiln.core.Block;
import kiln.core.PixelType;
import kiln.device.Buffer;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.spectral.engine.PixelStep;

/** Computes a {@link BandFormula}. A pixel that lacks one of the formula's bands gets NaN. */
final class FormulaStep implements PixelStep {
  private static final Program FORMULA = Program.of("spectral/formula.cl");
  private static final int GROUP = 128;

  private final Operation[] operations;

  /** For each operation: a band's plane, or the bits of a number. */
  private final int[] arguments;

  private final float scale;

  /**
   * A step whose inputs are preprocessed bands.
   *
   * @param planes the input for each of the formula's bands
   * @param scale what the inputs are divided by
   */
  FormulaStep(BandFormula formula, int[] planes, double scale) {
    this.scale = (float) scale;
    operations = formula.operations.toArray(new Operation[0]);
    arguments = new int[operations.length];
    for (int i = 0; i < arguments.length; i++) {
      Double argument = formula.arguments.get(i);
      arguments[i] =
          operations[i] == Operation.BAND
              ? planes[argument.intValue()]
              : Float.floatToIntBits(argument.floatValue());
    }
  }

  @Override
  public String losses() {
    return ", or the formula has none there, as when it divides by 0";
  }

  @Override
  public int outputs() {
    return 1;
  }

  @Override
  public Loop onJava(int length) {
    float[][] stack = new float[BandFormula.MAX_DEPTH][length];
    return (inputs, outputs, pixels) -> {
      float[] result = outputs[0];
      Arrays.fill(result, 0, pixels, 0);
      int top = -1;
      for (int n = 0; n < operations.length; n++) {
        Operation operation = operations[n];
        top += 1 - operation.operands;
        if (operation == Operation.BAND) {
          load(inputs[arguments[n]], stack[top], result, pixels);
        } else if (operation == Operation.NUMBER) {
          Arrays.fill(stack[top], 0, pixels, Float.intBitsToFloat(arguments[n]));
        } else {
          apply(operation, stack[top], stack[top + operation.operands - 1], pixels);
        }
      }
      for (int i = 0; i < pixels; i++) {
        result[i] += stack[0][i];
      }
    };
  }

  @Override
  public Launcher onDevice(Scope tables) {
    int[] pairs = new int[2 * operations.length];
    Arrays.setAll(pairs, i -> i % 2 == 0 ? operations[i / 2].ordinal() : arguments[i / 2]);
    Buffer code = tables.bufferOf(Block.wrap(PixelType.INT32, pairs));
    return new Launcher() {
      @Override
      public double pixelPicos() {
        return 64 * MULTIPLY_ADD_PICOS * operations.length;
      }

      @Override
      public void launch(Scope scope, Buffer inputs, Buffer outputs, int pixels) {
        scope
            .kernel(FORMULA, "formula")
            .arg(inputs)
            .arg(pixels)
            .arg(code)
            .arg(operations.length)
            .arg(scale)
            .arg(outputs)
            .run(pixels, scope.traits().group(GROUP));
      }
    };
  }

  /** Copies a band, and puts NaN in the result where the band has no value. */
  private void load(float[] band, float[] into, float[] result, int pixels) {
    for (int i = 0; i < pixels; i++) {
      into[i] = band[i] / scale;
      result[i] += band[i] - band[i];
    }
  }

  private static void apply(Operation operation, float[] a, float[] b, int pixels) {
    for (int i = 0; i < pixels; i++) {
      a[i] = operation.apply(a[i], b[i]);
    }
  }
}
