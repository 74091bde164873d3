package kiln.spectral;

import kiln.core.BlockSink;
import kiln.core.Internal;
import kiln.core.UsageException;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.spectral.classify.ClassMapper;
import kiln.spectral.classify.ClassifierPlans;
import kiln.spectral.cluster.KMeans;
import kiln.spectral.engine.Passes;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.Planner;
import kiln.spectral.preprocess.Recipe;

/**
 * Groups a cube's pixels by k-means on their preprocessed spectra, from fixed seeds. The result is
 * a model, with which {@link Spectral#classify} maps this cube or any other with its bands.
 */
public final class Clustering {
  private Clustering() {}

  /** Finds from 2 to 255 classes, or fewer if the cube has fewer different spectra. */
  public static Model fit(Cube cube, PreprocessOptions options, int classes, Execution execution) {
    return Passes.over(cube, execution, passes -> fit(passes, options, classes));
  }

  /**
   * Clusters a cube that is on the device, and waits for the result. The first four arguments are
   * as for {@link Spectral#preprocess(Scope, DeviceImage, References, PreprocessOptions)}.
   */
  public static Model fit(
      Scope scope,
      DeviceImage cube,
      References references,
      PreprocessOptions options,
      int classes) {
    return fit(Passes.over(scope, cube, references), options, classes);
  }

  @Internal
  public static Model fit(Passes cube, PreprocessOptions options, int classes) {
    UsageException.require(
        classes >= 2 && classes <= Model.MAX_CLASSES,
        "'classes' must be from 2 to " + Model.MAX_CLASSES + ".");
    Recipe recipe = Recipe.of(cube.info(), options);
    Planner planner = new Planner(recipe, cube.info(), "the model");
    long unbalanced = cube.warn(planner.preprocess());
    KMeans found = KMeans.fit(cube, planner, recipe.kept().length, classes);
    long lacking = (long) cube.info().width() * cube.info().height() - found.pixels() - unbalanced;
    if (lacking > 0) {
      cube.job()
          .notice(
              lacking
                  + " pixels lack a value in some kept band"
                  + recipe.losses()
                  + ". They get no class.");
    }
    Model model = found.model(recipe);
    if (model.classes().size() < classes) {
      cube.job()
          .notice(
              "'classes' is "
                  + classes
                  + ", but the spectra fall into only "
                  + model.classes().size()
                  + ".");
    }
    return model;
  }

  /** Writes the map of a model that was just fitted, as the last pass, to a sink of bytes. */
  @Internal
  public static ClassAreas write(Passes passes, Cube cube, Model model, BlockSink map) {
    Plan plan = ClassifierPlans.of(model, passes.info(), ClassifyOptions.defaults());
    ClassMapper mapper = new ClassMapper(cube, model.values(), 0, map, null);
    return new ClassAreas(model, passes.last(plan, mapper::run), 0);
  }
}
