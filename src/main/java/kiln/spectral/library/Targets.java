package kiln.spectral.library;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Numbers;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.math.Matrices;
import kiln.device.Execution;
import kiln.spectral.Cube;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.SpectralLibrary;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.cube.Interleave;
import kiln.spectral.engine.PlanRunner;
import kiln.spectral.engine.Planner;
import kiln.spectral.preprocess.Recipe;

/** Converts between a library and spectra as a cube's recipe gives them. */
@Internal
public final class Targets {
  /** Reflectances exceed 1 where a surface glints, but hardly this. */
  private static final double BRIGHTEST = 2;

  private Targets() {}

  /**
   * A row for each spectrum over the kept bands, resampled and preprocessed as the cube is.
   *
   * @throws KilnException if the library does not cover the kept bands
   */
  public static double[][] of(
      SpectralLibrary library, CubeInfo cube, Recipe recipe, Consumer<String> notes) {
    double[][] spectra = Resampling.onto(cube, recipe.kept(), library, notes);
    double white = white(cube, recipe);
    double peak = Arrays.stream(spectra).flatMapToDouble(Arrays::stream).max().getAsDouble();
    boolean stored = white > BRIGHTEST && peak > Math.max(BRIGHTEST, Math.sqrt(white));
    if (stored) {
      notes.accept(
          ("The library's values reach " + Numbers.format(Math.rint(peak)) + ", so they are taken")
              + (" to be on the cube's scale, where white is " + Numbers.format(white) + "."));
    }
    for (int k = 0; k < spectra.length; k++) {
      spectra[k] = preprocess(Matrices.scaled(spectra[k], stored ? 1 : white), cube, recipe);
      if (!Arrays.stream(spectra[k]).allMatch(Double::isFinite)) {
        throw new KilnException(
            ("The spectrum '" + library.names().get(k) + "' has no value after preprocessing: ")
                + "it is flat, or not above 0 in some band.");
      }
    }
    return spectra;
  }

  /** The library's reflectances at the kept bands, as a library with all the cube's bands. */
  public static SpectralLibrary resampled(SpectralLibrary library, CubeInfo cube, Recipe recipe) {
    double[][] spectra = Resampling.onto(cube, recipe.kept(), library, note -> {});
    return spread(library.names(), spectra, 1, cube, recipe);
  }

  /** The recipe that stops after the white balance, and so gives what a library holds. */
  public static Recipe balancing(CubeInfo cube, PreprocessOptions options) {
    return Recipe.of(
        cube,
        options
            .withFilter(0, options.order(), 0)
            .withSnv(false)
            .withContinuum(false)
            .withAbsorbance(false));
  }

  /** A library of spectra that a {@link #balancing} recipe gave. */
  public static SpectralLibrary library(
      List<String> names, double[][] spectra, CubeInfo cube, Recipe recipe) {
    return spread(names, spectra, white(cube, recipe), cube, recipe);
  }

  /** What preprocessed values are divided by to undo a cube's reflectance scale factor. */
  public static double storedScale(CubeInfo cube, Recipe recipe) {
    return cube.references().hasWhite() || !recipe.options().isLinear() ? 1 : white(cube, recipe);
  }

  /** What a reflectance of 1 is after the white balance. */
  private static double white(CubeInfo cube, Recipe recipe) {
    if (cube.references().hasWhite()) {
      return recipe.options().gain();
    }
    return Double.isNaN(cube.scaleFactor()) ? 1 : cube.scaleFactor();
  }

  private static SpectralLibrary spread(
      List<String> names, double[][] spectra, double divisor, CubeInfo cube, Recipe recipe) {
    int[] kept = recipe.kept();
    double[][] rows = new double[spectra.length][cube.bands()];
    for (int k = 0; k < rows.length; k++) {
      Arrays.fill(rows[k], Double.NaN);
      for (int j = 0; j < kept.length; j++) {
        rows[k][kept[j]] = spectra[k][j] / divisor;
      }
    }
    return SpectralLibrary.of(names, cube.wavelengths(), rows);
  }

  /** Runs the stages after the white balance on one spectrum, as a cube of a single pixel. */
  private static double[] preprocess(double[] spectrum, CubeInfo cube, Recipe recipe) {
    int[] kept = recipe.kept();
    double[] samples = new double[cube.bands()];
    for (int j = 0; j < kept.length; j++) {
      samples[kept[j]] = spectrum[j];
    }
    Cube pixel =
        Cube.of(
                Planes.wrap(Shape.of(1, 1, samples.length), PixelType.FLOAT64, samples),
                Interleave.BSQ)
            .withScaleFactor(white(cube, recipe));
    float[] result = new float[kept.length];
    PlanRunner.transform(
        new Planner(recipe, new CubeInfo(pixel), "the library").preprocess(),
        pixel,
        (shape, type) -> Planes.wrap(shape, type, result),
        Execution.cpu());
    return Matrices.toDoubles(result);
  }
}
