package kiln.spectral;

import kiln.core.BlockSink;
import kiln.core.Imgs;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.spectral.engine.Passes;
import kiln.spectral.engine.Plan;
import kiln.spectral.index.BandFormula;
import kiln.spectral.index.IndexPlans;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.real.FloatType;

/**
 * Arithmetic on a cube's preprocessed bands. A formula is a name such as {@code ndvi}, or holds
 * {@code R800} for the band nearest 800 nm and {@code B12} for band 12, as in {@code
 * (R800-B12)/sqrt(R670)}.
 */
public final class SpectralIndex {
  private SpectralIndex() {}

  /** The formula's value at each pixel, or NaN where one of its bands has none. */
  public static Img<FloatType> of(
      Cube cube, PreprocessOptions options, String formula, Execution execution) {
    Planes values = Planes.allocate(Shape.of(cube.width(), cube.height()), PixelType.FLOAT32);
    write(cube, options, BandFormula.parse(formula), values, execution);
    return Imgs.wrap(values, new FloatType());
  }

  /** Writes the values to a sink of floats. */
  @Internal
  public static void write(
      Cube cube,
      PreprocessOptions options,
      BandFormula formula,
      BlockSink values,
      Execution execution) {
    Passes.write(cube, values, execution, passes -> plan(passes, options, formula));
  }

  /**
   * Prepares a formula on the device, where bands go by number. The first four arguments are as for
   * {@link Spectral#preprocess(Scope, DeviceImage, References, PreprocessOptions)}.
   */
  public static DeviceTransform onDevice(
      Scope scope,
      DeviceImage cube,
      References references,
      PreprocessOptions options,
      String formula) {
    Passes passes = Passes.over(scope, cube, references);
    return new DeviceTransform(scope, passes, plan(passes, options, BandFormula.parse(formula)));
  }

  private static Plan plan(Passes cube, PreprocessOptions options, BandFormula formula) {
    return IndexPlans.of(formula, cube.info(), options, cube.job()::notice);
  }
}
