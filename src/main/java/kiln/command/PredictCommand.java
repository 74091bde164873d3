package kiln.command;

import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import kiln.command.cubes.CubeObjects;
import kiln.command.cubes.MeanSpectra;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.forms.ImageSpec;
import kiln.command.keys.Key;
import kiln.command.keys.Keys;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Table;
import kiln.imagej.Metadata;
import kiln.io.ModelFile;
import kiln.io.disk.SampleStore;
import kiln.spectral.Cube;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.Regression;
import kiln.spectral.RegressionModel;
import kiln.spectral.cube.ClassSpectra;
import kiln.spectral.preprocess.Recipe;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Spectral Predict: a map of a model's value, and a row for each object. */
@Plugin(
    type = Command.class,
    name = "predict",
    label = "Kiln Spectral Predict",
    description =
        "Predicts a value for each pixel and each object of a cube, by a regression model",
    menuPath = "Plugins>Kiln>Spectral Models>Kiln Spectral Predict",
    visible = false,
    headless = true)
public final class PredictCommand extends CubeObjectCommand {
  @Parameter(
      label = "Model",
      description = "A model from Kiln Spectral Regress, which also sets the preprocessing: .json",
      style = Role.REGRESSION_MODEL + Role.ON_DEVICE,
      persist = false)
  private File model;

  @Parameter(
      label = "Table layout",
      description = "Each object's value alone, or also its mean spectrum, a column for each band",
      choices = {"values", "wide"},
      persist = false)
  private String layout = "values";

  @Parameter(
      label = "Save map as",
      description = "File for each pixel's value, in 32-bit floats: .tif or .hdr",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Save table as",
      description = "File for a row per object: .csv",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Override
  void execute(Run run) {
    run.load(model);
    RegressionModel trained = trained(run.job());
    CubeObjects objects = run.wants(table) || hasObjectKeys() ? objects(run) : null;
    String name = trained.name().isEmpty() ? "Predicted" : trained.name();
    ImageOutput map =
        run.image(title("predicted"), output)
            .like(input())
            .decorate(image -> Metadata.setLabel(image, 1, name));
    Consumer<Table> rows = run.table(title("predictions"), table);
    withCube(
        run,
        cube -> {
          try (SampleStore unsaved = new SampleStore()) {
            boolean kept = run.wants(output) || !run.wants(table);
            long unbalanced =
                Regression.predict(cube, trained, kept ? map : unsaved, run.execution());
            run.print(UNBALANCED, unbalanced);
            if (run.wants(table)) {
              objects.find(cube);
              BlockSource values = kept ? map.written() : unsaved.written();
              rows.accept(tabulate(run, cube, trained, objects, values));
            }
          }
        });
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm(
                "predict",
                "Predicts a value for a cube whose bands are its slices.",
                this::onDevice)
            .inDimensions(3)
            .giving(inputs -> ImageSpec.planeOf(inputs.get(0), PixelType.FLOAT32)));
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    for (String name : MODEL_KEYS) {
      rules.showIf(name, form -> false);
    }
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        example("").image("input", ExampleImages::cube),
        example("labels=overlay layout=wide").image("input", ExampleImages::labelledCube));
  }

  @Override
  int[] keptBands(Cube cube) {
    return ModelFile.readRegression(model.toPath()).recipe().kept();
  }

  private static Example example(String keys) {
    return new Example(keys)
        .file(
            "model",
            ".json",
            file -> {
              RegressCommand.example().writeFiles(file.getParent());
              new RegressCommand().save(RegressCommand.example(), "model", file);
            })
        .within(1e-3);
  }

  private void onDevice(DeviceCall call) {
    call.store(
        Regression.predict(call.scope(), call.input(0), trained(call.scope().job()), references()));
  }

  private RegressionModel trained(Job job) {
    RegressionModel stored = ModelFile.readRegression(model.toPath());
    // A key may repeat what the model says, so that one set of keys serves Regress and Predict.
    PreprocessOptions options = stored.recipe().options();
    forgetIf("window", options.window());
    forgetIf("order", options.order());
    forgetIf("derivative", options.derivative());
    forgetIf("edges", choiceFor(options.edges()));
    forgetIf("snv", options.snv());
    forgetIf("continuum", options.continuum());
    forgetIf("absorbance", options.absorbance());
    return stored.withRecipe(recipeOf(stored.recipe(), job));
  }

  private void forgetIf(String name, Object value) {
    Key key = Keys.of(this).get(name);
    if (value.equals(key.get())) {
      key.parse(key.defaultText());
    }
  }

  private Table tabulate(
      Run run, Cube cube, RegressionModel trained, CubeObjects objects, BlockSource values) {
    SortedMap<Integer, ClassSpectra> byLabel =
        ClassSpectra.measure(Cube.ofPlanes(values), objects.labels(), run.job());
    int[] labels = byLabel.keySet().stream().mapToInt(Integer::intValue).toArray();
    ClassSpectra[] predictions = byLabel.values().toArray(new ClassSpectra[0]);
    IntUnaryOperator label = row -> labels[row];
    String image = input().getTitle();
    Table rows = new Table(labels.length).text("Image", row -> image);
    objects.addNames(rows, label);
    objects.addPlaces(rows, label);
    rows.numbers("Predicted", row -> predictions[row].mean(0))
        .numbers("StdDev", row -> predictions[row].deviation(0))
        .numbers("PredictedCount", row -> predictions[row].count(0));
    objects.addParents(rows, label);
    run.print("objects", labels.length);
    long lacking = objects.pixels() - Arrays.stream(predictions).mapToLong(p -> p.count(0)).sum();
    if (lacking > 0) {
      run.job()
          .notice(
              lacking + " pixels lack a value in some kept band, and are left out of the table.");
    }
    if (layout.equals("wide")) {
      PreprocessOptions balance =
          PreprocessOptions.defaults().withGain(trained.recipe().options().gain());
      MeanSpectra.prepared(run, cube, Recipe.of(cube, balance), objects.labels()).addWide(rows);
    }
    return rows;
  }
}
