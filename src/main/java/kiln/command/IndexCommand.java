package kiln.command;

import java.io.File;
import java.util.Arrays;
import java.util.List;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.forms.ImageSpec;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.PixelType;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.SpectralIndex;
import kiln.spectral.index.BandFormula;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Spectral Index: a named index, or any arithmetic on bands. */
@Plugin(
    type = Command.class,
    name = "index",
    label = "Kiln Spectral Index",
    description = "Computes an index such as NDVI, or any arithmetic on the bands of a cube",
    menuPath = "Plugins>Kiln>Spectral Cubes>Kiln Spectral Index",
    visible = false,
    headless = true)
public final class IndexCommand extends CubeCommand {
  @Parameter(
      label = "Formula",
      description =
          "A name such as ndvi, or arithmetic on R800 (the band nearest 800 nm) and B12 (band 12)",
      style = Role.ON_DEVICE + Role.SUGGEST + "ndvi",
      persist = false)
  private String formula;

  @Parameter(
      label = "Save as",
      description = "File for the index, in 32-bit floats",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Override
  void execute(Run run) {
    BandFormula parsed = BandFormula.parse(formula);
    PreprocessOptions options = preprocessing();
    ImageOutput index = result(run, "index", output);
    withCube(
        run,
        cube ->
            SpectralIndex.write(
                cube,
                options,
                parsed,
                planes(index, cube, Arrays.asList(formula)),
                run.execution()));
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm(
                "index",
                "Computes a formula on the bands of a cube, which are its slices.",
                this::onDevice)
            .inDimensions(3)
            .giving(inputs -> ImageSpec.planeOf(inputs.get(0), PixelType.FLOAT32)));
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.suggest("formula", BandFormula.names().toArray(new String[0]));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("formula=(B9-B2)/sqrt(B9+B2)")
            .image("input", ExampleImages::bareCube)
            .within(1e-5),
        new Example("formula=max(B6,B13)^2 window=5 snv")
            .image("input", ExampleImages::cube)
            .within(1e-4));
  }

  private void onDevice(DeviceCall call) {
    Scope scope = call.scope();
    DeviceImage cube = call.input(0);
    call.store(
        SpectralIndex.onDevice(scope, cube, references(), preprocessing(), formula)
            .apply(scope, cube));
  }
}
