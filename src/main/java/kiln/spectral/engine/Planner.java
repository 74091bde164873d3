package kiln.spectral.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.math.Matrices;
import kiln.spectral.Pca;
import kiln.spectral.References;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.preprocess.BandChecks;
import kiln.spectral.preprocess.Recipe;

/**
 * Makes plans that start with a recipe's preprocessing of one cube. It multiplies the linear stages
 * together in double precision, which is called folding, so that an engine applies one matrix.
 */
@Internal
public final class Planner {
  private final Recipe recipe;
  private final CubeInfo cube;
  private final List<String> notes = new ArrayList<>();

  /**
   * Refuses a cube that does not fit the recipe. What is only doubtful goes into the plans' notes.
   *
   * @param owner what the recipe belongs to, for messages, such as "the model"
   */
  public Planner(Recipe recipe, CubeInfo cube, String owner) {
    this.recipe = recipe;
    this.cube = cube;
    recipe.check(cube, owner);
    notes.addAll(recipe.notes());
    References references = cube.references();
    References.Kind given = references.kind();
    References.Kind expected = recipe.references().orElse(given);
    if (expected != given) {
      notes.add(
          ("This cube has " + given.words() + ", but " + owner + " was made with ")
              + (expected.words() + ". The result is right only if both come to the same scale."));
    } else if (recipe.options().gain() != 1 && !references.hasWhite()) {
      notes.add("'gain' has no effect without a white reference.");
    }
    references.compare(cube, recipe.kept(), notes::add);
    BandChecks.shiftWarning(cube.wavelengths(), recipe.wavelengths(), recipe.kept(), owner)
        .ifPresent(notes::add);
    if (cube.lacksWavelengths() && recipe.wavelengths().length > 0) {
      notes.add(
          "The cube has no wavelengths, so its bands are taken to be those of " + owner + ".");
    }
    if (!references.hasWhite()) {
      BandChecks.scaleWarning(cube.scaleFactor(), recipe.scaleFactor(), owner)
          .ifPresent(notes::add);
    }
  }

  /** The plan for {@code weights . samples + bias} on all of a cube's bands, with no recipe. */
  public static Plan projectStored(CubeInfo cube, double[][] weights, double[] bias) {
    int[] all = IntStream.range(0, cube.bands()).toArray();
    InputScaling input = new InputScaling(cube, all, 1, new double[all.length]);
    return new Plan(null, new Plan.Projection(input, weights, bias), Collections.emptyList());
  }

  /** The plan whose planes are the preprocessed spectrum, one for each kept band. */
  public Plan preprocess() {
    return new Plan(smoothing(false), null, notes);
  }

  /**
   * As {@link #preprocess}, for spectra that the user gets to see. It also notes a stored filter
   * that reaches across a break in the wavelengths, since that shows in them.
   */
  public Plan preprocessForOutput() {
    Plan plan = preprocess();
    return recipe.crossingWarning(cube.wavelengths()).map(plan::withNote).orElse(plan);
  }

  /** The plan whose planes are the scores on a PCA of the kept bands. */
  public Plan scores(Pca pca) {
    return project(pca.loadings(), pca.mean(), new double[pca.components()]);
  }

  /**
   * The plan whose planes are {@code weights . (preprocessed spectrum - mean) + bias}. Unless the
   * recipe has a stage that is not linear, the filter is folded into the weights, and the
   * preprocessed spectra are never formed.
   *
   * @param weights a row for each plane, with an entry for each kept band
   * @param mean a typical preprocessed spectrum. Subtracting it first keeps the sums precise.
   */
  public Plan project(double[][] weights, double[] mean, double[] bias) {
    boolean folds = recipe.options().isLinear();
    // A folded plan subtracts from unfiltered spectra, which the mean of a derivative is not near.
    boolean meanIsNearInput = !folds || recipe.keepsLevel();
    double[] centre = meanIsNearInput ? roundedToFloats(mean) : new double[mean.length];
    double[][] rows = new double[weights.length][];
    Arrays.setAll(rows, k -> folds ? recipe.filter().fold(weights[k]) : weights[k]);
    // The engine subtracts the centre in place of the mean, and the bias makes up the difference.
    double[] shifted = new double[bias.length];
    Arrays.setAll(
        shifted, k -> bias[k] + Matrices.dot(rows[k], centre) - Matrices.dot(weights[k], mean));
    InputScaling input = folds ? balanced(centre) : InputScaling.centred(centre);
    Plan.Projection projection = new Plan.Projection(input, rows, shifted);
    return new Plan(folds ? null : smoothing(false), projection, notes);
  }

  /**
   * As {@link #project}, for a step or a {@link Reduction} that also reads the spectra: the
   * preprocessed ones, less the mean as rounded to floats. So no filter is folded. Without any
   * stage but the white balance, the spectra are read from the cube itself.
   */
  public Plan projectSpectra(double[][] weights, double[] mean, double[] bias) {
    double[] centre = roundedToFloats(mean);
    double[] shifted = Matrices.times(weights, Matrices.minus(centre, mean));
    Matrices.add(shifted, 1, bias);
    InputScaling input = isPlain() ? balanced(centre) : InputScaling.centred(centre);
    Plan.Projection projection = new Plan.Projection(input, weights, shifted, true);
    return new Plan(isPlain() ? null : smoothing(false), projection, notes);
  }

  /** Whether {@link #project} changes the weights, by folding a filter into them. */
  public boolean foldsFilter() {
    return recipe.options().isLinear() && !isPlain();
  }

  /** Whether preprocessing is the white balance alone, so that each band stands by itself. */
  public boolean isPlain() {
    return recipe.options().window() == 0
        && !recipe.taps().isPresent()
        && recipe.options().isLinear();
  }

  /**
   * The plan with a plane for each target spectrum: the cosine of its angle to the preprocessed
   * spectrum, less 1. Floats resolve that finely where the angle is small.
   */
  public Plan cosinesLessOne(double[][] targets) {
    double[][] units = new double[targets.length][];
    double[] sum = new double[targets[0].length];
    for (int k = 0; k < units.length; k++) {
      units[k] = Matrices.scaled(targets[k], 1 / Math.sqrt(Matrices.dot(targets[k], targets[k])));
      Matrices.add(sum, 1, units[k]);
    }
    double[] centre = roundedToFloats(Matrices.scaled(sum, 1.0 / units.length));
    double[] bias = Arrays.stream(units).mapToDouble(u -> Matrices.dot(u, centre) - 1).toArray();
    Plan.Projection projection = new Plan.Projection(InputScaling.centred(centre), units, bias);
    return new Plan(smoothing(true), projection, notes);
  }

  private Plan.Smoothing smoothing(boolean toUnitLength) {
    int bands = recipe.filter().bands();
    boolean snv = recipe.options().snv();
    // A centred spectrum of this length has a sample standard deviation of 1.
    double snvLength = snv ? Math.sqrt(bands - 1) : 0;
    double length = toUnitLength ? 1 : snvLength;
    return new Plan.Smoothing(
        balanced(new double[bands]),
        shaping(),
        recipe.filter(),
        snv,
        length,
        isPlain() && !toUnitLength,
        recipe.losses());
  }

  private Shaping shaping() {
    if (!recipe.options().continuum() && !recipe.options().absorbance()) {
      return null;
    }
    if (cube.references().hasWhite()) {
      return new Shaping(recipe, recipe.options().gain());
    }
    double factor = Double.isNaN(cube.scaleFactor()) ? recipe.scaleFactor() : cube.scaleFactor();
    return new Shaping(recipe, Double.isNaN(factor) ? 1 : factor);
  }

  /** Reads the kept bands with their white balance, less a centre for each. */
  private InputScaling balanced(double[] centre) {
    return new InputScaling(cube, recipe.kept(), recipe.options().gain(), centre);
  }

  private static double[] roundedToFloats(double[] values) {
    return Arrays.stream(values).map(value -> (float) value).toArray();
  }
}
