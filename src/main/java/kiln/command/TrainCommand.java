package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import kiln.command.cubes.ClassLabels;
import kiln.command.cubes.CubeReader;
import kiln.command.cubes.LibraryKey;
import kiln.command.cubes.ValidationReport;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.Numbers;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.io.ModelFile;
import kiln.spectral.Cube;
import kiln.spectral.LabelledCube;
import kiln.spectral.Method;
import kiln.spectral.Model;
import kiln.spectral.Spectral;
import kiln.spectral.SpectralClass;
import kiln.spectral.TrainOptions;
import kiln.spectral.train.Trainer;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Spectral Train: a model file from labelled pixels. */
@Plugin(
    type = Command.class,
    name = "train",
    label = "Kiln Spectral Train",
    description = "Trains a spectral classifier on label images or named ROIs",
    menuPath = "Plugins>Kiln>Spectral Models>Kiln Spectral Train",
    visible = false,
    headless = true)
public final class TrainCommand extends PreprocessingCommand {
  private static final TrainOptions DEFAULTS = TrainOptions.defaults();

  @Parameter(
      label = "Cubes",
      description = "The cube, or several with the same bands",
      style = Role.INPUT,
      persist = false)
  private ImagePlus[] input;

  @Parameter(
      label = "Labels",
      description = ClassLabels.HELP,
      style = Role.ROIS_OR_LABELS + Role.HINT + "the ROIs that are drawn",
      persist = false,
      required = false)
  private String labels;

  @Parameter(
      label = "Library",
      description = "In place of labels, for classifier=angle. " + LibraryKey.HELP,
      style = Role.ROIS + Role.ADVANCED,
      persist = false,
      required = false)
  private String library;

  @Parameter(
      label = "White reference",
      description = "White reference: one for all the cubes, or one for each",
      style = Role.ANY_HEIGHT,
      persist = false,
      required = false)
  private ImagePlus[] white;

  @Parameter(
      label = "Dark reference",
      description = DARK_HELP,
      style = Role.ANY_HEIGHT,
      persist = false,
      required = false)
  private ImagePlus[] dark;

  @Parameter(
      label = "Classifier",
      description = "Linear SVM, SVM with a Gaussian kernel, or spectral angle to the class means",
      choices = {"linear", "rbf", "angle"},
      persist = false)
  private String classifier = choiceFor(DEFAULTS.method());

  @Parameter(
      label = "Components",
      description = "The most principal components that an SVM works on",
      min = "1",
      persist = false)
  private int components = DEFAULTS.components();

  @Parameter(label = "Smoothing window", description = WINDOW_HELP, min = "0", persist = false)
  private int window = DEFAULTS.preprocessing().window();

  @Parameter(
      label = "Class weights",
      description =
          "Every pixel counts alike, or balanced: every class does, which helps rare ones",
      choices = {"none", "balanced"},
      persist = false)
  private String weights = "none";

  @Parameter(
      label = "Cost (C)",
      description =
          "The SVM's cost of a misclassified pixel, or auto. Lower values regularise more",
      style = Role.ADVANCED,
      persist = false)
  private String c = Numbers.format(DEFAULTS.cost());

  @Parameter(
      label = "Gamma",
      description = "The rbf kernel's gamma, or auto. By default 1 / components",
      style = Role.ADVANCED,
      persist = false,
      required = false)
  private String gamma;

  @Parameter(
      label = "Pixels per class",
      description = "A class with more pixels is thinned evenly. By default 10000, or 1000 for rbf",
      min = "1",
      style = Role.ADVANCED,
      persist = false,
      required = false)
  private Integer samples;

  @Parameter(
      label = "Save model as",
      description = "File for the model: .json",
      style = Role.SAVES_AS + ".json" + Role.MAIN + Role.HANDED_ON + Role.NEEDED_IN_DIALOG,
      persist = false,
      required = false)
  private File model;

  @Parameter(
      label = "Save table as",
      description = "Save each class's cross-validated recall and precision as .csv or .json",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Override
  void execute(Run run) {
    TrainOptions options = options();
    UsageException.require(input.length > 0, "'input' names no cube.");
    if (library != null) {
      fromLibrary(run, options);
      return;
    }
    ClassLabels drawn = ClassLabels.read(labels, run, input);
    Path file = model == null ? null : run.save(model);
    Consumer<Table> rows = run.tableIfSaved("validation", table);
    drawn.doubts().forEach(run.job()::notice);
    Model trained;
    try (CubeReader reader = new CubeReader(run)) {
      List<LabelledCube> cubes = new ArrayList<>();
      for (int i = 0; i < input.length; i++) {
        Cube cube = read(reader, i);
        cubes.add(new LabelledCube(cube, drawn.of(i), drawn.regionsOf(i).orElse(null)));
      }
      trained = Spectral.train(cubes, options, run.execution());
    }
    for (SpectralClass type : trained.classes()) {
      int value = type.value();
      trained =
          trained.withClass(value, drawn.classes().name(value), drawn.classes().colour(value));
    }
    ValidationReport validation = new ValidationReport(trained);
    validation.report(run);
    rows.accept(validation.table());
    TrainOptions chosen = trained.validation().options();
    if (options.choosesCost() && options.method() != Method.ANGLE) {
      run.print("c", chosen.cost());
    }
    if (options.choosesGamma()) {
      run.print("gamma", trained.classifier().gamma());
    }
    store(run, trained, file);
  }

  private void fromLibrary(Run run, TrainOptions options) {
    UsageException.require(options.method() == Method.ANGLE, "'library' needs classifier=angle.");
    UsageException.require(labels == null, "Give 'labels' or 'library', but not both.");
    UsageException.require(input.length == 1, "With 'library', give one cube, for its bands.");
    UsageException.require(
        table == null && samples == null,
        "A 'library' has no pixels to thin or cross-validate: leave out 'samples' and 'table'.");
    LibraryKey key = LibraryKey.read(library, run, input[0]);
    Path file = model == null ? null : run.save(model);
    try (CubeReader reader = new CubeReader(run)) {
      Cube cube = read(reader, 0);
      Model trained =
          Trainer.ofLibrary(cube, key.of(cube, options.preprocessing()), options, run.job());
      run.print("classes", trained.classes().size());
      store(run, trained, file);
    }
  }

  private Cube read(CubeReader reader, int index) {
    return reader.read(
        input[index],
        pick("white", white, index),
        pick("dark", dark, index),
        capture(),
        this::keptBands);
  }

  private static void store(Run run, Model trained, Path file) {
    if (file == null) {
      run.job().notice("The model was not saved: give 'model' a .json file to keep it.");
    } else {
      ModelFile.write(trained, file);
    }
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.fitToInput("labels", ClassLabels::orActiveImage);
    rules.showIf("c", form -> !form.text("classifier").equals("angle"));
    rules.showIf("components", form -> !form.text("classifier").equals("angle"));
    rules.showIf("weights", form -> !form.text("classifier").equals("angle"));
    rules.showIf("library", form -> form.text("classifier").equals("angle"));
    rules.showIf("gamma", form -> form.text("classifier").equals("rbf"));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(example("classifier=linear c=0.5 samples=12"));
  }

  /** Training on the example cube, with some further keys. */
  static Example example(String keys) {
    return new Example("labels=overlay window=5 components=4 " + keys)
        .image("input", ExampleImages::labelledCube);
  }

  private TrainOptions options() {
    Method method = choice(Method.class, classifier);
    UsageException.require(gamma == null || method == Method.RBF, "'gamma' needs classifier=rbf.");
    TrainOptions options =
        DEFAULTS
            .withPreprocessing(preprocessing(window))
            .withMethod(method)
            .withComponents(components)
            .withBalancedClasses(weights.equals("balanced"));
    options = isAuto(c) ? options.withAutoC() : options.withC(number("c", c));
    if (gamma != null) {
      options = isAuto(gamma) ? options.withAutoGamma() : options.withGamma(number("gamma", gamma));
    }
    return samples == null ? options : options.withSamples(samples);
  }

  private static boolean isAuto(String text) {
    return text.trim().equalsIgnoreCase("auto");
  }

  private static double number(String key, String text) {
    UsageException.require(
        Numbers.isDecimal(text.trim()),
        "'" + key + "' must be a number, with a point for decimals, or auto, not '" + text + "'.");
    return Double.parseDouble(text);
  }

  private ImagePlus pick(String key, ImagePlus[] references, int cube) {
    if (references == null || references.length == 0) {
      return null;
    }
    UsageException.require(
        references.length == 1 || references.length == input.length,
        ("'" + key + "' needs one image, or one for each of the " + input.length + " cubes, ")
            + ("but has " + references.length + "."));
    return references[references.length == 1 ? 0 : cube];
  }
}
