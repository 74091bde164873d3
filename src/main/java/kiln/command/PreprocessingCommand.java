package kiln.command;

import java.util.Arrays;
import java.util.List;
import kiln.command.cubes.Capture;
import kiln.command.forms.DialogRules;
import kiln.command.keys.Keys;
import kiln.command.keys.Role;
import kiln.core.Job;
import kiln.core.UsageException;
import kiln.spectral.Cube;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.preprocess.BandRanges;
import kiln.spectral.preprocess.Recipe;
import org.scijava.plugin.Parameter;

/**
 * The keys that describe a capture and prepare its spectra, which the spectral commands share. Each
 * has its own {@code window}, as their defaults differ.
 */
abstract class PreprocessingCommand extends KilnCommand {
  private static final PreprocessOptions DEFAULTS = PreprocessOptions.defaults();

  /** The keys that a model sets. */
  static final List<String> MODEL_KEYS =
      Arrays.asList(
          "bands", "window", "order", "derivative", "edges", "snv", "continuum", "absorbance");

  static final String WHITE_HELP = "White reference: lines, a whole frame, or one spectrum";
  static final String DARK_HELP = "Dark reference, likewise";
  static final String REFERENCE_HELP =
      "Lines of a line scanner, which are averaged, or a frame with a value for each pixel";
  static final String REPAIR_HELP = "Fill dead detector elements from the neighbouring columns";
  static final String SATURATED_HELP = "The stored value from which samples are missing, as 4095";
  static final String WINDOW_HELP = "Savitzky-Golay window: an odd number of bands, or 0 for none";

  @Parameter(
      label = "References hold",
      description = REFERENCE_HELP,
      choices = {"lines", "frame"},
      persist = false)
  private String reference = "lines";

  @Parameter(
      label = "Bands",
      description =
          "Bands to keep, as 5-100,120-200, 450nm-900nm or 8000-9000cm-1. By default all that are not bad",
      style = Role.ON_DEVICE + Role.HINT + "all; or as 450nm-900nm",
      persist = false,
      required = false)
  private String bands;

  @Parameter(
      label = "Derivative",
      description = "Which derivative the filter takes, per band. 0 smooths",
      min = "0",
      style = Role.ON_DEVICE,
      persist = false)
  private int derivative = DEFAULTS.derivative();

  @Parameter(
      label = "Standard normal variate",
      description = "Scale each spectrum to mean 0 and standard deviation 1",
      style = Role.ON_DEVICE,
      persist = false)
  private boolean snv = DEFAULTS.snv();

  @Parameter(
      label = "Absorbance",
      description = "Take -log10 of the reflectance, before the filter",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false)
  private boolean absorbance = DEFAULTS.absorbance();

  @Parameter(
      label = "Remove continuum",
      description =
          "Divide each spectrum by its upper convex hull, before absorbance and the filter",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false)
  private boolean continuum = DEFAULTS.continuum();

  @Parameter(
      label = "Repair dead elements",
      description = REPAIR_HELP,
      style = Role.ADVANCED,
      persist = false)
  private boolean repair;

  @Parameter(
      label = "Saturated from",
      description = SATURATED_HELP,
      style = Role.ADVANCED,
      persist = false,
      required = false)
  private Double saturated;

  @Parameter(
      label = "Gain",
      description = "The value of the white reference after balancing: 1, or 255 for 8-bit rigs",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false,
      required = false)
  private Double gain;

  @Parameter(
      label = "Polynomial order",
      description = "Order of the Savitzky-Golay polynomial",
      min = "0",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false)
  private int order = DEFAULTS.order();

  @Parameter(
      label = "Edges",
      description = "At the ends, repeat the last band, or use the last whole window's polynomial",
      choices = {"nearest", "interp"},
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false)
  private String edges = choiceFor(DEFAULTS.edges());

  Capture capture() {
    return new Capture(reference, repair, saturated);
  }

  /** The bands of a cube that the command uses. */
  int[] keptBands(Cube cube) {
    return BandRanges.parse(bands == null ? DEFAULTS.bands() : bands).select(new CubeInfo(cube));
  }

  PreprocessOptions preprocessing(int window) {
    return DEFAULTS
        .withGain(gain == null ? DEFAULTS.gain() : gain)
        .withBands(bands == null ? DEFAULTS.bands() : bands)
        .withFilter(window, order, derivative)
        .withEdges(choice(PreprocessOptions.Edges.class, edges))
        .withSnv(snv)
        .withContinuum(continuum)
        .withAbsorbance(absorbance);
  }

  /** A model's stages, which only {@code gain} may change. */
  Recipe recipeOf(Recipe stored, Job job) {
    Keys keys = Keys.of(this);
    for (String name : MODEL_KEYS) {
      UsageException.require(
          keys.get(name).isDefault(), "'model' sets the preprocessing: leave out '" + name + "'.");
    }
    if (gain == null) {
      return stored;
    }
    stored.gainWarning(gain).ifPresent(job::notice);
    return stored.withGain(gain);
  }

  /** The dialog rules of every command that takes a cube with its references. */
  static void addCubeRules(DialogRules rules) {
    rules.preferInput(image -> image.getStackSize() > 1);
    rules.showIf("reference", form -> !(form.text("white") + form.text("dark")).isEmpty());
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    addCubeRules(rules);
  }
}
