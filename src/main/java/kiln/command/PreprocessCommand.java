package kiln.command;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.Example;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.Samples;
import kiln.imagej.Metadata;
import kiln.spectral.Cube;
import kiln.spectral.Model;
import kiln.spectral.References;
import kiln.spectral.Spectral;
import kiln.spectral.cube.BandAxis;
import kiln.spectral.preprocess.Recipe;
import org.scijava.command.Command;
import org.scijava.plugin.Plugin;

/** Kiln Spectral Preprocess: white balance, band choice, and the stages that shape a spectrum. */
@Plugin(
    type = Command.class,
    name = "preprocess",
    label = "Kiln Spectral Preprocess",
    description = "Balances, selects, smooths and normalises the spectra of a cube",
    menuPath = "Plugins>Kiln>Spectral Cubes>Kiln Spectral Preprocess",
    visible = false,
    headless = true)
public final class PreprocessCommand extends StageCommand {
  @Override
  void execute(Run run) {
    Optional<Model> trained = model(run);
    ImageOutput result = result(run, "preprocessed");
    withCube(run, cube -> preprocess(run, cube, recipe(run, cube, trained), result));
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm(
                "preprocess",
                "Balances, selects, smooths and normalises a cube whose bands are its slices.",
                this::onDevice)
            .inDimensions(3)
            .giving(inputs -> resultOf(inputs.get(0))));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("window=5 snv").image("input", ExampleImages::cube).within(1e-4),
        new Example("continuum absorbance repair saturated=60000")
            .image("input", ExampleImages::cube)
            .within(1e-4),
        new Example("bands=410.5nm-500nm window=5 edges=interp reference=frame")
            .image("input", ExampleImages::cube)
            .image("white", ExampleImages::white)
            .within(1e-4));
  }

  private void onDevice(DeviceCall call) {
    References references = references();
    Recipe recipe = recipe(call.input(0), references, model());
    call.store(Spectral.preprocess(call.scope(), call.input(0), references, recipe));
    call.print("bands", recipe.kept().length);
  }

  private Samples resultOf(Samples cube) {
    return planesOf(cube, recipe(cube, references(), model()).kept().length);
  }

  private static void preprocess(Run run, Cube cube, Recipe recipe, ImageOutput result) {
    BandAxis axis = recipe.axis(cube);
    int[] kept = recipe.kept();
    result.decorate(
        image -> {
          for (int j = 0; j < kept.length; j++) {
            String own = axis.isKnown() ? null : image.getStack().getSliceLabel(j + 1);
            Metadata.setLabel(image, j + 1, own != null ? own : axis.label(kept[j]));
          }
        });
    run.print("bands", kept.length);
    run.print(UNBALANCED, Spectral.preprocess(cube, recipe, result, run.execution()));
  }
}
