package kiln.spectral.index;

import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Numbers;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.Planner;
import kiln.spectral.library.Targets;
import kiln.spectral.preprocess.Recipe;

/** Finds a formula's bands in a cube, and makes the plan that computes it. */
@Internal
public final class IndexPlans {
  /** A band that is off by more than this share of the wavelength is worth a note. */
  private static final double NEAR = 0.02;

  /** One that is off by more than this share does not stand for the wavelength at all. */
  private static final double FAR = 0.1;

  private IndexPlans() {}

  /** The plan with one plane. Without a filter or the like, it reads only the formula's bands. */
  public static Plan of(
      BandFormula formula, CubeInfo cube, PreprocessOptions options, Consumer<String> notes) {
    Recipe recipe = Recipe.of(cube, options);
    int[] kept = recipe.kept();
    int[] named = formula.bands.stream().mapToInt(name -> find(name, cube, kept, notes)).toArray();
    int[] used = Arrays.stream(named).distinct().sorted().toArray();
    if (used.length < named.length) {
      notes.accept(
          "Several of " + String.join(", ", formula.bands) + " are the same band of this cube.");
    }
    if (new Planner(recipe, cube, "the formula").isPlain()) {
      String list =
          Arrays.stream(used).mapToObj(band -> "" + (band + 1)).collect(Collectors.joining(","));
      recipe = Recipe.of(cube, options.withBands(list));
    }
    int[] read = recipe.kept();
    int[] planes = Arrays.stream(named).map(band -> Arrays.binarySearch(read, band)).toArray();
    FormulaStep step = new FormulaStep(formula, planes, Targets.storedScale(cube, recipe));
    return new Planner(recipe, cube, "the formula").preprocess().then(step);
  }

  /** The band, counted from 0, that a name such as R800 or B12 stands for. */
  private static int find(String name, CubeInfo cube, int[] kept, Consumer<String> notes) {
    double number = Double.parseDouble(name.substring(1));
    if (name.startsWith("B")) {
      if (number < 1 || number > cube.bands()) {
        throw new KilnException(
            "The formula names " + name + ", but the cube has bands 1 to " + cube.bands() + ".");
      }
      if (Arrays.binarySearch(kept, (int) number - 1) < 0) {
        throw new KilnException(
            "The formula names " + name + ", which is marked as bad or is not among 'bands'.");
      }
      return (int) number - 1;
    }
    double[] wavelengths = cube.wavelengths();
    if (wavelengths.length == 0) {
      throw new KilnException(
          "The formula needs "
              + name
              + ", but the cube has no wavelengths. Name bands by number, as in B12.");
    }
    int band =
        Arrays.stream(kept)
            .boxed()
            .min(Comparator.comparingDouble(b -> Math.abs(wavelengths[b] - number)))
            .get();
    double off = Math.abs(wavelengths[band] - number);
    String nearest =
        "band "
            + (band + 1)
            + ", at "
            + Numbers.format(Math.rint(10 * wavelengths[band]) / 10)
            + " nm.";
    if (off > FAR * number) {
      throw new KilnException(
          "No kept band is near the wavelength of " + name + ". The nearest is " + nearest);
    }
    if (off > NEAR * number) {
      notes.accept("The nearest kept band to " + name + " is " + nearest);
    }
    return band;
  }
}
