package kiln.spectral.classify;

import java.util.Arrays;
import java.util.function.BiFunction;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.UsageException;
import kiln.core.math.Matrices;
import kiln.spectral.ClassifyOptions;
import kiln.spectral.Method;
import kiln.spectral.Model;
import kiln.spectral.Pca;
import kiln.spectral.References;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.engine.Decision;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.Planner;
import kiln.spectral.preprocess.Recipe;

/** Turns a model into the plan that classifies a cube with it. */
@Internal
public final class ClassifierPlans {
  private ClassifierPlans() {}

  /**
   * The plan for a cube of spectra, or of the model's PCA scores if the options say so.
   *
   * @throws KilnException if the cube does not fit the model
   */
  public static Plan of(Model model, CubeInfo cube, ClassifyOptions options) {
    return options.fromScores() ? onScores(model, cube, options) : onSpectra(model, cube, options);
  }

  private static Plan onSpectra(Model model, CubeInfo cube, ClassifyOptions options) {
    Recipe trained = model.recipe();
    double gain = options.gain().orElse(trained.options().gain());
    Planner planner = new Planner(trained.withGain(gain), cube, "the model");
    Classifier classifier = model.classifier();
    Plan plan;
    if (classifier.method() == Method.ANGLE) {
      plan = planner.cosinesLessOne(classifier.weights()).then(Decision.byAngle(options.reject()));
    } else {
      Pca pca = model.requirePca();
      plan =
          svm(
              classifier,
              options,
              (weights, bias) ->
                  planner.project(Matrices.multiply(weights, pca.loadings()), pca.mean(), bias));
    }
    return trained.gainWarning(gain).map(plan::withNote).orElse(plan);
  }

  private static Plan onScores(Model model, CubeInfo cube, ClassifyOptions options) {
    UsageException.require(
        cube.references().kind() == References.Kind.NONE,
        "With stage=scores the input is balanced already: leave out 'white' and 'dark'.");
    int components = model.requirePca().components();
    if (cube.bands() != components) {
      throw new KilnException(
          ("With stage=scores the input must be the model's " + components + " scores, ")
              + ("but it has " + cube.bands() + " bands."));
    }
    Plan plan =
        svm(
            model.classifier(),
            options,
            (weights, bias) -> Planner.projectStored(cube, weights, bias));
    return options.gain().isPresent()
        ? plan.withNote("'gain' has no effect with stage=scores, which are balanced already.")
        : plan;
  }

  /**
   * The plan for a linear or RBF classifier.
   *
   * @param projectScores makes the plan for {@code weights . PCA scores + bias}
   */
  private static Plan svm(
      Classifier classifier,
      ClassifyOptions options,
      BiFunction<double[][], double[], Plan> projectScores) {
    Decision decision = Decision.byMargin(options.reject());
    if (classifier.method() == Method.LINEAR) {
      return projectScores.apply(classifier.weights(), classifier.bias()).then(decision);
    }
    // Scores and vectors are both multiplied by the root of gamma, which the step then leaves out.
    double root = Math.sqrt(classifier.gamma());
    double[][] vectors = classifier.vectors();
    Arrays.setAll(vectors, v -> Matrices.scaled(vectors[v], root));
    double[] factors = Arrays.stream(classifier.scale()).map(scale -> root / scale).toArray();
    return projectScores
        .apply(Matrices.diagonal(factors), new double[factors.length])
        .then(new RbfStep(factors.length, vectors, classifier.weights(), classifier.bias()))
        .then(decision);
  }
}
