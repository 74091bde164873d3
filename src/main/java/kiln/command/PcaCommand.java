package kiln.command;

import java.io.File;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.Samples;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.imagej.Metadata;
import kiln.spectral.Cube;
import kiln.spectral.Model;
import kiln.spectral.Pca;
import kiln.spectral.References;
import kiln.spectral.Spectral;
import kiln.spectral.cube.BandAxis;
import kiln.spectral.preprocess.Recipe;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Spectral PCA: scores as an image, and loadings and explained variance as a table. */
@Plugin(
    type = Command.class,
    name = "pca",
    label = "Kiln Spectral PCA",
    description = "Finds the principal components of a cube's spectra, or applies a model's",
    menuPath = "Plugins>Kiln>Spectral Cubes>Kiln Spectral PCA",
    visible = false,
    headless = true)
public final class PcaCommand extends StageCommand {
  private static final int COMPONENTS = 30;

  @Parameter(
      label = "Components",
      description = "The most components to keep",
      min = "1",
      style = Role.ON_DEVICE,
      persist = false)
  private int components = COMPONENTS;

  @Parameter(
      label = "Save table as",
      description = "File for each component's explained variance and loadings: .csv",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Override
  void execute(Run run) {
    Optional<Model> trained = model(run);
    ImageOutput scores = result(run, "scores");
    Consumer<Table> loadings = run.table(title("components"), table);
    withCube(run, cube -> loadings.accept(project(run, cube, trained, scores)));
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm(
                "pca",
                "Gives the PCA scores of a cube, and puts the components in the Results table.",
                this::onDevice)
            .inDimensions(3)
            .giving(inputs -> resultOf(inputs.get(0))));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("window=5 components=2").image("input", ExampleImages::bareCube).within(1e-3),
        new Example("components=2 reference=frame")
            .image("input", ExampleImages::cube)
            .image("white", ExampleImages::white)
            .within(1e-3));
  }

  private void onDevice(DeviceCall call) {
    Scope scope = call.scope();
    DeviceImage cube = call.input(0);
    References references = references();
    Optional<Model> trained = model();
    Recipe recipe = recipe(cube, references, trained);
    Pca pca =
        trained.isPresent()
            ? pcaOf(trained.get())
            : Spectral.pca(scope, cube, references, recipe.options(), components);
    call.store(Spectral.scores(scope, cube, references, recipe, pca));
    // A device image has no wavelengths, but a model may.
    call.show(table(pca, recipe.kept(), new BandAxis(recipe.wavelengths(), false)));
    print(pca, call::print);
  }

  /** A PCA has no more components than kept bands, and fewer than pixels. */
  private Samples resultOf(Samples cube) {
    Optional<Model> trained = model();
    if (trained.isPresent()) {
      return planesOf(cube, pcaOf(trained.get()).components());
    }
    long bands = recipe(cube, references(), trained).kept().length;
    long pixels = cube.shape().size(Shape.X) * cube.shape().size(Shape.Y);
    return planesOf(cube, Math.min(components, Math.min(bands, pixels - 1)));
  }

  private Pca pcaOf(Model model) {
    Pca pca = model.requirePca();
    UsageException.require(
        components == COMPONENTS || components == pca.components(),
        "The model has " + pca.components() + " components: leave out 'components'.");
    return pca;
  }

  private static void print(Pca pca, ObjDoubleConsumer<String> values) {
    values.accept("components", pca.components());
    double share = Arrays.stream(pca.explainedVariance()).sum() / pca.totalVariance();
    if (!Double.isNaN(share)) {
      values.accept("explained", Math.min(1, share));
    }
  }

  /** Writes the scores, and returns the table of components. */
  private Table project(Run run, Cube cube, Optional<Model> trained, ImageOutput scores) {
    Recipe recipe = recipe(run, cube, trained);
    Pca pca =
        trained.isPresent()
            ? pcaOf(trained.get())
            : Spectral.pca(cube, recipe.options(), components, run.execution());
    if (!trained.isPresent() && components != COMPONENTS && pca.components() < components) {
      run.job()
          .notice(
              ("'components' is " + components + ", but the kept bands and the pixels")
                  + (" allow only " + pca.components() + "."));
    }
    scores.decorate(
        image -> {
          for (int k = 1; k <= pca.components(); k++) {
            Metadata.setLabel(image, k, "PC" + k);
          }
        });
    print(pca, run::print);
    run.print(UNBALANCED, Spectral.scores(cube, recipe, pca, scores, run.execution()));
    return table(pca, recipe.kept(), recipe.axis(cube));
  }

  private static Table table(Pca pca, int[] kept, BandAxis axis) {
    double[] variances = pca.explainedVariance();
    double[][] loadings = pca.loadings();
    Table rows =
        new Table(pca.components())
            .numbers("Component", k -> k + 1)
            .numbers("Variance", k -> variances[k])
            .numbers("Explained", k -> variances[k] / pca.totalVariance())
            .numbers(
                "Cumulative", k -> Arrays.stream(variances, 0, k + 1).sum() / pca.totalVariance());
    // Scripts may name the columns in nanometres, so those of wavenumbers come after them.
    Set<String> names = new LinkedHashSet<>(Arrays.asList(axis.inNanometres().columns(kept)));
    names.addAll(Arrays.asList(axis.columns(kept)));
    int column = 0;
    for (String name : names) {
      int band = column++ % kept.length;
      rows.numbers(name, k -> loadings[k][band]);
    }
    return rows;
  }
}
