package kiln.spectral;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Imgs;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.engine.Passes;
import kiln.spectral.engine.PlanRunner;
import kiln.spectral.preprocess.Recipe;
import kiln.spectral.regress.Calibration;
import kiln.spectral.regress.KnownSpectra;
import kiln.spectral.regress.Sample;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.IntegerType;
import net.imglib2.type.numeric.RealType;
import net.imglib2.type.numeric.real.FloatType;

/**
 * Predicts a value, such as a concentration, from spectra by partial least squares.
 *
 * <pre>{@code
 * PreprocessOptions snv = PreprocessOptions.defaults().withSnv(true);
 * RegressionModel model = Regression.fit(known, values, snv, 0, Execution.auto());
 * Img<FloatType> map = Regression.predict(cube, model, Execution.auto());
 * }</pre>
 *
 * <p>The spectra are centred and not scaled. Any number of threads may call these methods at once.
 */
public final class Regression {
  private Regression() {}

  /**
   * Fits a model to pixels, and cross-validates it.
   *
   * @param values a plane of the cube's size, with NaN where nothing is known
   * @param components how many to fit, or 0 to let cross-validation choose
   */
  public static RegressionModel fit(
      Cube cube,
      RandomAccessibleInterval<? extends RealType<?>> values,
      PreprocessOptions options,
      int components,
      Execution execution) {
    Recipe recipe = Recipe.of(cube, options);
    BlockSource known = Imgs.source(values);
    return calibrate(
        recipe,
        components,
        execution,
        job -> KnownSpectra.ofPixels(cube, recipe, known, execution, job));
  }

  /**
   * As the other form, for the mean spectra of objects.
   *
   * @param values by label. Objects with no value, or with NaN, are left out.
   */
  public static RegressionModel fit(
      Cube cube,
      RandomAccessibleInterval<? extends IntegerType<?>> labels,
      Map<Integer, Double> values,
      PreprocessOptions options,
      int components,
      Execution execution) {
    Recipe recipe = Recipe.of(cube, options);
    Map<Integer, Double> known = new TreeMap<>(values);
    known.values().removeIf(value -> !Double.isFinite(value));
    BlockSource objects = Imgs.source(labels);
    return calibrate(
        recipe,
        components,
        execution,
        job -> KnownSpectra.ofObjects(cube, recipe, objects, known, execution, job));
  }

  /**
   * Each pixel's value, along x and y. One that lacks a value in some kept band gets NaN.
   *
   * @throws kiln.core.KilnException if the cube's bands or wavelengths are not the model's
   */
  public static Img<FloatType> predict(Cube cube, RegressionModel model, Execution execution) {
    Planes map = Planes.allocate(Shape.of(cube.width(), cube.height()), PixelType.FLOAT32);
    predict(cube, model, (shape, type) -> map, execution);
    return Imgs.wrap(map, new FloatType());
  }

  /** Predicts into a sink, and returns the number of pixels whose white is not above dark. */
  @Internal
  public static long predict(
      Cube cube, RegressionModel model, BlockSink.Factory sinks, Execution execution) {
    return PlanRunner.transform(model.plan(new CubeInfo(cube)), cube, sinks, execution);
  }

  /**
   * Predicts for one cube that is on the device, and returns the map there as floats. For several
   * cubes, make a {@link #predictor} once.
   *
   * @param scope owns the result
   * @param cube with the axes x, y and band, of any pixel type
   * @param references averaged over their lines, or {@link References#NONE}
   */
  @Internal
  public static DeviceImage predict(
      Scope scope, DeviceImage cube, RegressionModel model, References references) {
    try (Scope tables = scope.nested()) {
      return predictor(tables, cube, model, references).apply(scope, cube);
    }
  }

  /** Prepares a model for cubes like one, and keeps it on the device until the scope closes. */
  public static DeviceTransform predictor(
      Scope scope, DeviceImage like, RegressionModel model, References references) {
    Passes cube = Passes.over(scope, like, references);
    return new DeviceTransform(scope, cube, model.plan(cube.info()));
  }

  private static RegressionModel calibrate(
      Recipe recipe, int components, Execution execution, Function<Job, List<Sample>> reader) {
    return execution
        .onJava()
        .run(null, job -> new Calibration(reader.apply(job), recipe, components, job).model());
  }
}
