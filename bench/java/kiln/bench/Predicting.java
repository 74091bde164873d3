package kiln.bench;

import java.util.Arrays;
import java.util.stream.IntStream;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.imagej.cube.Cubes;
import kiln.spectral.DeviceTransform;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.Regression;
import kiln.spectral.RegressionModel;
import net.imglib2.img.array.ArrayImgs;

/** The row of {@link ExploreSuite} that predicts a value for a resident {@link Capture}. */
final class Predicting {
  private static final String RESIDENT = "predict, resident";
  private static final int KNOWN_PIXELS = 4096;
  private static final int CHECKED_EVERY = 97;

  private Predicting() {}

  /** Times and checks the row, and sets it against the milliseconds that classifying takes. */
  static void run(Bench bench, Capture work, Scope scope, DeviceImage cube, double classifying) {
    int side = work.cube.getWidth();
    RegressionModel model = fit(work, side);
    DeviceTransform predictor = Regression.predictor(scope, cube, model, work.references);
    double predicting = bench.time(RESIDENT, Bench.KILN, applying(predictor, scope, cube));
    DeviceImage map = predictor.apply(scope, cube);
    bench.check(RESIDENT, check(work, model, (float[]) scope.download(map).array(0), side));
    bench.bandwidths.resident(RESIDENT, Bandwidths.bytes(cube), Bandwidths.bytes(map));
    bench.report.goals.add(
        Limit.atMost(RESIDENT, 2, "x", "the time to classify", predicting / classifying));
  }

  /** Applies a transform, waits for it, and frees its result. */
  static Runnable applying(DeviceTransform transform, Scope scope, DeviceImage cube) {
    return () -> {
      try (Scope result = scope.nested()) {
        transform.apply(result, cube);
      }
    };
  }

  /** The value to learn is the number of a pixel's patch along its line, in turns of 16. */
  private static RegressionModel fit(Capture work, int side) {
    double[] values = new double[side * side];
    Arrays.setAll(values, i -> i < KNOWN_PIXELS && i / side < 16 ? i % side / 16 % 16 : Double.NaN);
    return Regression.fit(
        Cubes.of(work.cube).withReferences(work.references),
        ArrayImgs.doubles(values, side, side),
        PreprocessOptions.defaults(),
        8,
        Execution.cpu());
  }

  private static Check check(Capture work, RegressionModel model, float[] found, int side) {
    Object[] planes = work.cube.getStack().getImageArray();
    Object[] whites = work.white.getStack().getImageArray();
    double[] mean = model.mean();
    double[] coefficients = model.coefficients();
    double worst =
        IntStream.range(0, found.length)
            .filter(i -> i % CHECKED_EVERY == 0)
            .mapToDouble(
                i -> {
                  double value = model.intercept();
                  for (int b = 0; b < mean.length; b++) {
                    double white = ((short[]) whites[b])[i % side];
                    value += coefficients[b] * (((short[]) planes[b])[i] / white - mean[b]);
                  }
                  return Math.abs(value - found[i]);
                })
            .max()
            .getAsDouble();
    return new Check(worst < 1e-4, "at most " + (float) worst + " from the formula in doubles");
  }
}
