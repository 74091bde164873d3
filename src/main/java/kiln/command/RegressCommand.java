package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import kiln.command.cubes.CubeObjects;
import kiln.command.cubes.ObjectValues;
import kiln.command.forms.Example;
import kiln.command.keys.Key;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.BlockSource;
import kiln.core.KilnException;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.imagej.Pixels;
import kiln.imagej.draw.Fonts;
import kiln.imagej.draw.RegressionPlot;
import kiln.imagej.file.ImageFiles;
import kiln.imagej.file.ImageNames;
import kiln.io.ModelFile;
import kiln.spectral.Cube;
import kiln.spectral.preprocess.Recipe;
import kiln.spectral.regress.Calibration;
import kiln.spectral.regress.KnownSpectra;
import kiln.spectral.regress.Sample;
import org.scijava.command.Command;
import org.scijava.plugin.Attr;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Spectral Regress: a model that predicts a value from a spectrum, and how well it does. */
@Plugin(
    type = Command.class,
    name = "regress",
    label = "Kiln Spectral Regress",
    description = "Learns to predict a value, such as a concentration, by partial least squares",
    menuPath = "Plugins>Kiln>Spectral Models>Kiln Spectral Regress",
    visible = false,
    headless = true)
public final class RegressCommand extends CubeObjectCommand {
  @Parameter(
      label = "Known values",
      description = "An image with NaN where nothing is known, or a .csv with a row per object",
      attrs = @Attr(name = Key.NAME, value = "values"),
      style = Role.IMAGE_OR_TABLE,
      persist = false)
  private String known;

  @Parameter(
      label = "Column of values",
      description = "The heading of the values, if the .csv has several columns of numbers",
      persist = false,
      required = false)
  private String column;

  @Parameter(
      label = "Components",
      description = "The number of components. By default cross-validation chooses it",
      min = "1",
      max = "200",
      style = Role.HINT + "automatic",
      persist = false,
      required = false)
  private Integer components;

  @Parameter(
      label = "Save model as",
      description = "File for the model, which Kiln Spectral Predict applies: .json",
      style = Role.SAVES_AS + ".json" + Role.MAIN + Role.REGRESSION_MODEL + Role.NEEDED_IN_DIALOG,
      persist = false,
      required = false)
  private File model;

  @Parameter(
      label = "Save table as",
      description = "File for the known and the predicted value of each object or pixel: .csv",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Parameter(
      label = "Save plot as",
      description = "File for the plot of predicted against known values: .png or .tif",
      style = Role.SAVES_IMAGE + Role.USUALLY + ".png" + Role.ADVANCED,
      persist = false,
      required = false)
  private File output;

  @Override
  void execute(Run run) {
    if (output != null && !Fonts.available()) {
      throw new KilnException("The plot needs fonts, and this Java has none. Leave out 'output'.");
    }
    if (known.trim().toLowerCase(Locale.ROOT).matches(".*\\.(csv|tsv|txt)")) {
      fitObjects(run);
    } else {
      fitPixels(run);
    }
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(example());
  }

  /** A fit to the three stripes of the example cube, each cut into its rows. */
  static Example example() {
    return new Example("labels=overlay components=2 window=5")
        .image("input", ExampleImages::cubeOfObjects)
        .file("values", ".csv", ExampleImages::writeObjectValues)
        .within(1e-3);
  }

  private void fitObjects(Run run) {
    UsageException.require(
        hasObjects(), "A table of 'values' needs its objects: give 'labels', or draw ROIs.");
    ObjectValues sheet = new ObjectValues(run.load(new File(known.trim())), column);
    CubeObjects objects = objects(run);
    Results results = new Results(run, sheet.name());
    withCube(
        run,
        cube -> {
          Recipe recipe = Recipe.of(cube, preprocessing());
          objects.find(cube);
          Map<Integer, Double> values = sheet.match(objects.present(), objects.names(), run.job());
          List<Sample> samples =
              KnownSpectra.ofObjects(
                  cube, recipe, objects.labels(), values, run.execution(), run.job());
          IntUnaryOperator label = row -> (int) samples.get(row).id;
          Table rows = new Table(samples.size());
          objects.addNames(rows, label);
          objects.addParents(rows, label);
          results.fit(samples, recipe, rows);
        });
  }

  private void fitPixels(Run run) {
    UsageException.require(
        !hasObjectKeys() && column == null,
        "An image of 'values' is fitted pixel by pixel. Objects and 'column' need a .csv file.");
    UsageException.require(
        !known.trim().toLowerCase(Locale.ROOT).matches(".*\\.(xlsx?|ods)"),
        "'values' cannot be a workbook. Save its sheet as .csv.");
    ImagePlus image = ImageNames.find(known);
    try {
      ImageFiles.filesOf(image).forEach(file -> run.load(file.toFile()));
      ImageFiles.warningsOf(image).forEach(run.job()::notice);
      BlockSource values = Pixels.values(image);
      Results results = new Results(run, "");
      withCube(run, cube -> fitPixels(run, cube, values, results));
    } finally {
      ImageFiles.release(image);
    }
  }

  private void fitPixels(Run run, Cube cube, BlockSource values, Results results) {
    Recipe recipe = Recipe.of(cube, preprocessing());
    List<Sample> samples = KnownSpectra.ofPixels(cube, recipe, values, run.execution(), run.job());
    long zeros = samples.stream().filter(sample -> sample.known == 0).count();
    if (zeros > samples.size() / 4 && samples.size() == values.shape().count()) {
      run.job()
          .notice(
              zeros + " pixels of 'values' are 0, which counts as known. Only NaN means unknown.");
    }
    int width = cube.width();
    Table rows =
        new Table(samples.size())
            .numbers("X", row -> samples.get(row).id % width)
            .numbers("Y", row -> samples.get(row).id / width);
    results.fit(samples, recipe, rows);
  }

  /** The outputs, which are declared before the work. */
  private final class Results {
    private final Run run;
    private final String name;
    private final String title = title("regression");
    private final Path file;
    private final Consumer<Table> validation;
    private final ImageOutput plot;

    Results(Run run, String name) {
      this.run = run;
      this.name = name;
      file = model == null ? null : run.save(model);
      validation = run.table(title, table);
      plot = run.image(title, output);
    }

    /** Fits and reports. The table comes with the columns that say what each sample is. */
    void fit(List<Sample> samples, Recipe recipe, Table rows) {
      int wanted = components == null ? Calibration.CHOOSE : components;
      Calibration fit = new Calibration(samples, recipe, wanted, run.job());
      run.print("rmsecv", fit.model().crossValidatedError());
      run.print("r2", fit.r2());
      run.print("components", fit.model().components());
      double[] given = samples.stream().mapToDouble(sample -> sample.known).toArray();
      double[] predicted = samples.stream().mapToDouble(fit::crossValidated).toArray();
      validation.accept(
          rows.numbers("Known", row -> given[row])
              .numbers("CrossValidated", row -> predicted[row])
              .numbers("Fitted", row -> fit.fitted(samples.get(row))));
      if (run.wantsPicture(output) && Fonts.available()) {
        plot.setPlot(RegressionPlot.of(title, name, given, predicted));
      }
      if (file == null) {
        run.job().notice("The model was not saved: give 'model' a .json file to keep it.");
      } else {
        ModelFile.writeRegression(fit.model().withName(name), file);
      }
    }
  }
}
