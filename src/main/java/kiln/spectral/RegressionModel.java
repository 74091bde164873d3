package kiln.spectral;

import kiln.core.Internal;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.Planner;
import kiln.spectral.preprocess.Recipe;

/**
 * All that turns a cube into a map of one value: its preprocessing, and then {@code intercept +
 * coefficients . (spectrum - mean)}. It is immutable. {@link Regression#fit} makes one, and {@code
 * kiln.io.ModelFile} reads and writes them.
 */
public final class RegressionModel {
  private final Recipe recipe;
  private final double[] mean;
  private final double[] coefficients;
  private final double intercept;
  private final int components;
  private final double error;
  private final String name;

  /** Joins parts that agree in their sizes, and takes over their arrays. */
  @Internal
  public RegressionModel(
      Recipe recipe,
      double[] mean,
      double[] coefficients,
      double intercept,
      int components,
      double error,
      String name) {
    this.recipe = recipe;
    this.mean = mean;
    this.coefficients = coefficients;
    this.intercept = intercept;
    this.components = components;
    this.error = error;
    this.name = name;
  }

  /** The mean preprocessed spectrum of the samples, over the kept bands. */
  @Internal
  public double[] mean() {
    return mean.clone();
  }

  /** A coefficient for each kept band. */
  @Internal
  public double[] coefficients() {
    return coefficients.clone();
  }

  /** The value of the {@link #mean} spectrum. */
  @Internal
  public double intercept() {
    return intercept;
  }

  /** The number of components, or 0 for a model that does not say. */
  public int components() {
    return components;
  }

  /** The root mean square error of cross-validation, or NaN for a model that does not say. */
  public double crossValidatedError() {
    return error;
  }

  /** What the value is, such as "Protein (%)". It may be empty. */
  @Internal
  public String name() {
    return name;
  }

  @Internal
  public RegressionModel withName(String other) {
    return new RegressionModel(recipe, mean, coefficients, intercept, components, error, other);
  }

  @Internal
  public Recipe recipe() {
    return recipe;
  }

  /** This model with a recipe that keeps the same bands. */
  @Internal
  public RegressionModel withRecipe(Recipe other) {
    return new RegressionModel(other, mean, coefficients, intercept, components, error, name);
  }

  /** The plan whose one plane is the prediction. It refuses a cube that does not fit. */
  Plan plan(CubeInfo cube) {
    return new Planner(recipe, cube, "the model")
        .project(new double[][] {coefficients}, mean, new double[] {intercept});
  }
}
