package kiln.spectral;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.core.BlockSink;
import kiln.core.Imgs;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.engine.Passes;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.Planner;
import kiln.spectral.library.Targets;
import kiln.spectral.preprocess.Recipe;
import kiln.spectral.unmix.Endmembers;
import kiln.spectral.unmix.Mixture;
import kiln.spectral.unmix.ResidualSums;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.real.FloatType;

/**
 * How much of each of some materials every pixel of a cube holds, by least squares.
 *
 * <pre>{@code
 * SpectralLibrary library = Unmixing.endmembers(cube, options, 3, Execution.auto());
 * Unmixing result = Unmixing.of(cube, options, library, Constraint.FULL, Execution.auto());
 * }</pre>
 */
public final class Unmixing {
  /** A residual above this share of the spectra suggests that the library has another scale. */
  private static final double POOR_FIT = 0.9;

  /** What the abundances of a pixel must satisfy. */
  public enum Constraint {
    /** None is negative, and they sum to 1. */
    FULL,
    /** None is negative. */
    NONNEGATIVE,
    /** As {@link #NONNEGATIVE}, and then divided by their sum, which takes out the lighting. */
    SCALED,
    /** They are free. */
    NONE
  }

  private final Planes abundances;
  private final Planes residual;
  private final double rmse;

  private Unmixing(Planes abundances, Planes residual, double rmse) {
    this.abundances = abundances;
    this.residual = residual;
    this.rmse = rmse;
  }

  /**
   * Unmixes a cube into up to 32 spectra.
   *
   * @throws kiln.core.KilnException if they are dependent, or do not cover the kept bands
   */
  public static Unmixing of(
      Cube cube,
      PreprocessOptions options,
      SpectralLibrary library,
      Constraint constraint,
      Execution execution) {
    Shape shape = Shape.of(cube.width(), cube.height());
    Mixture.checkCount(library.names().size());
    Planes abundances =
        Planes.allocate(shape.with(Shape.CHANNEL, library.names().size()), PixelType.FLOAT32);
    Planes residual = Planes.allocate(shape, PixelType.FLOAT32);
    double rmse =
        Passes.over(
            cube,
            execution,
            passes -> write(passes, options, library, constraint, abundances, residual));
    return new Unmixing(abundances, residual, rmse);
  }

  /**
   * Unmixes into sinks of floats, as the last pass over a cube, and returns the {@link #rmse}.
   *
   * @param residual may be null
   */
  @Internal
  public static double write(
      Passes cube,
      PreprocessOptions options,
      SpectralLibrary library,
      Constraint constraint,
      BlockSink abundances,
      BlockSink residual) {
    CubeInfo info = cube.info();
    Recipe recipe = Recipe.of(info, options);
    Planner planner = new Planner(recipe, info, "the library");
    Plan plan =
        mixture(cube, recipe, library, constraint)
            .withResiduals(planner, Targets.storedScale(info, recipe));
    long unbalanced = cube.warn(plan);
    ResidualSums sums = new ResidualSums(abundances, residual);
    cube.write(plan, sums.sink());
    Job job = cube.job();
    if (sums.missing() > unbalanced) {
      job.notice(
          (sums.missing() - unbalanced)
              + (" pixels lack a value in some kept band"
                  + recipe.losses()
                  + ". They get no abundances."));
    }
    if (sums.empty() > 0) {
      job.notice(sums.empty() + " pixels hold none of the spectra, so their shares are NaN.");
    }
    if (constraint == Constraint.FULL && sums.rmse() > POOR_FIT * sums.level()) {
      job.notice(
          String.format(
              Locale.ROOT,
              "The residual, %.3g, is as large as the spectra, %.3g. Abundances that sum to 1 need"
                  + " a library on the cube's scale, and constraint=scaled does not.",
              sums.rmse(),
              sums.level()));
    }
    // A float has fewer digits to print.
    return Double.parseDouble(Float.toString(sums.rmse()));
  }

  /**
   * Prepares unmixing on the device, with a plane of abundances for each spectrum. The first four
   * arguments are as for {@link Spectral#preprocess(Scope, DeviceImage, References,
   * PreprocessOptions)}, and the library pairs with the cube's bands by number.
   */
  public static DeviceTransform onDevice(
      Scope scope,
      DeviceImage cube,
      References references,
      PreprocessOptions options,
      SpectralLibrary library,
      Constraint constraint) {
    Passes passes = Passes.over(scope, cube, references);
    Recipe recipe = Recipe.of(passes.info(), options);
    Planner planner = new Planner(recipe, passes.info(), "the library");
    return new DeviceTransform(
        scope, passes, mixture(passes, recipe, library, constraint).abundances(planner));
  }

  /**
   * Finds from 2 to 32 spectra of which the cube's are mixtures, from the darkest to the brightest.
   * It looks at the kept bands after the white balance, since that is where light mixes linearly.
   */
  public static SpectralLibrary endmembers(
      Cube cube, PreprocessOptions options, int count, Execution execution) {
    return Passes.over(cube, execution, passes -> endmembers(passes, options, count));
  }

  @Internal
  public static SpectralLibrary endmembers(Passes cube, PreprocessOptions options, int count) {
    UsageException.require(
        count >= 2 && count <= Mixture.MAX_SPECTRA,
        "'endmembers' must be from 2 to " + Mixture.MAX_SPECTRA + ".");
    Recipe recipe = Targets.balancing(cube.info(), options);
    double[][] spectra =
        Endmembers.find(cube, new Planner(recipe, cube.info(), "the library"), count);
    return Targets.library(names(count), spectra, cube.info(), recipe);
  }

  /** The names of so many endmembers that are found. */
  @Internal
  public static List<String> names(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(k -> "Endmember " + k)
        .collect(Collectors.toList());
  }

  /** The abundances along x, y and spectrum. They are NaN where a pixel has no spectrum. */
  public Img<FloatType> abundances() {
    return Imgs.wrap(abundances, new FloatType());
  }

  /** For each pixel, the root mean square over the kept bands of what its mixture leaves. */
  public Img<FloatType> residual() {
    return Imgs.wrap(residual, new FloatType());
  }

  /** The root mean square of the {@link #residual}. */
  public double rmse() {
    return rmse;
  }

  private static Mixture mixture(
      Passes cube, Recipe recipe, SpectralLibrary library, Constraint constraint) {
    Mixture.checkCount(library.names().size());
    double[][] spectra = Targets.of(library, cube.info(), recipe, cube.job()::notice);
    return new Mixture(library.names(), spectra, constraint, cube.job()::notice);
  }
}
