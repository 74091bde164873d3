package kiln.spectral.classify;

import java.util.Arrays;
import kiln.core.math.Matrices;
import kiln.device.Buffer;
import kiln.device.Launches;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.spectral.engine.DeviceTables;
import kiln.spectral.engine.Loops;
import kiln.spectral.engine.PixelStep;

/**
 * The scores of SVMs with a Gaussian kernel. For each class, that is {@code bias + sum of weight *
 * exp(-|input - vector|^2)} over the support vectors, so gamma must be in the inputs and vectors.
 */
final class RbfStep implements PixelStep {
  private static final Program PROGRAM = Program.of("spectral/rbf.cl");

  /** The OpenCL kernel takes support vectors, and classes, this many at a time. */
  private static final int TILE = 16;

  private static final int GROUP = 128;

  /** A strip is short enough for this many tiles of vectors. Further ones take more launches. */
  private static final int TILES_PER_LAUNCH = 8;

  /** Fewer pixels than this leave part of a GPU idle, and take no less time. */
  private static final int BUSY_PIXELS = 1 << 14;

  /** From this squared distance on, Java takes the Gaussian as 0, because denormals are slow. */
  private static final float FAR = 60;

  private final int inputs;
  private final float[][] vectors;
  private final float[][] weights;
  private final float[] bias;

  /**
   * A step on some planes of scaled PCA scores.
   *
   * @param weights a row for each class, with an entry for each vector
   */
  RbfStep(int inputs, double[][] vectors, double[][] weights, double[] bias) {
    this.inputs = inputs;
    this.vectors = Matrices.toFloats(vectors);
    this.weights = Matrices.toFloats(weights);
    this.bias = Matrices.toFloats(bias);
  }

  @Override
  public int outputs() {
    return bias.length;
  }

  @Override
  public Loop onJava(int length) {
    float[] gaussians = new float[length];
    return (points, scores, pixels) -> {
      for (int k = 0; k < bias.length; k++) {
        Arrays.fill(scores[k], 0, pixels, bias[k]);
      }
      for (int v = 0; v < vectors.length; v++) {
        fillGaussians(points, vectors[v], gaussians, pixels);
        for (int k = 0; k < bias.length; k++) {
          // Weights of 0 are skipped, but not the first class's: a NaN there marks a missing pixel.
          if (k == 0 || weights[k][v] != 0) {
            Loops.add(scores[k], weights[k][v], gaussians, pixels);
          }
        }
      }
    };
  }

  @Override
  public Launcher onDevice(Scope scope) {
    return new OnDevice(scope);
  }

  private static void fillGaussians(float[][] points, float[] vector, float[] into, int pixels) {
    Arrays.fill(into, 0, pixels, 0);
    for (int c = 0; c < points.length; c++) {
      Loops.addSquaredDistance(into, points[c], vector[c], pixels);
    }
    for (int i = 0; i < pixels; i++) {
      if (into[i] < FAR) {
        into[i] = (float) Math.exp(-into[i]);
      } else {
        into[i] = Float.isFinite(into[i]) ? 0 : Float.NaN;
      }
    }
  }

  private final class OnDevice implements Launcher {
    private final int vectorTiles = Launches.groups(vectors.length, TILE);
    private final int classTiles = Launches.groups(bias.length, TILE);

    /** What one tile of vectors costs for a pixel. */
    private final double tilePicos = MULTIPLY_ADD_PICOS * 2 * TILE * (inputs + TILE) * classTiles;

    private final Buffer vectorTable;
    private final Buffer weightTable;
    private final Buffer biasTable;

    OnDevice(Scope scope) {
      vectorTable = DeviceTables.upload(scope, vectors, TILE, inputs);
      weightTable = DeviceTables.upload(scope, weights, TILE, vectorTiles * TILE);
      biasTable = DeviceTables.upload(scope, bias, TILE);
    }

    @Override
    public double pixelPicos() {
      return tilePicos * Math.min(vectorTiles, TILES_PER_LAUNCH);
    }

    @Override
    public void launch(Scope scope, Buffer points, Buffer scores, int pixels) {
      Launches.Launch launch =
          (first, count) ->
              scope
                  .kernel(PROGRAM, "rbf")
                  .arg(points)
                  .arg(pixels)
                  .arg(inputs)
                  .arg(vectorTable)
                  .arg(vectorTiles)
                  .arg(new int[] {(int) first, (int) first + count})
                  .arg(weightTable)
                  .arg(biasTable)
                  .arg(bias.length)
                  .arg(scores)
                  .run(pixels, classTiles, scope.traits().group(GROUP), 1);
      scope.launches().split(vectorTiles, tilePicos * Math.max(pixels, BUSY_PIXELS), launch);
    }
  }
}
