package kiln.command;

import java.io.File;
import java.util.Arrays;
import java.util.List;
import kiln.command.cubes.LibraryKey;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleLibrary;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.spectral.Detection;
import kiln.spectral.Detection.Detector;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.SpectralLibrary;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Spectral Detect: a score for each spectrum of a library, or for anomalies. */
@Plugin(
    type = Command.class,
    name = "detect",
    label = "Kiln Spectral Detect",
    description = "Scores each pixel of a cube for known spectra, or for being unlike the rest",
    menuPath = "Plugins>Kiln>Spectral Models>Kiln Spectral Detect",
    visible = false,
    headless = true)
public final class DetectCommand extends CubeCommand {
  @Parameter(
      label = "Library",
      description = LibraryKey.HELP,
      style = Role.ROIS + Role.ON_DEVICE + Role.HINT + "a file of spectra or ROIs",
      persist = false,
      required = false)
  private String library;

  @Parameter(
      label = "Method",
      description =
          "Adaptive cosine estimator, matched filter, spectral angle, or RX for anomalies",
      choices = {"ace", "matched", "angle", "rx"},
      style = Role.ON_DEVICE,
      persist = false)
  private String method = "ace";

  @Parameter(
      label = "Save as",
      description = "File for the scores, with a channel of 32-bit floats for each spectrum",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Override
  void execute(Run run) {
    Detector detector = detector();
    PreprocessOptions options = preprocessing();
    LibraryKey key = library == null ? null : LibraryKey.read(library, run, input());
    ImageOutput scores = result(run, method, output);
    withCube(
        run,
        cube -> {
          SpectralLibrary targets = key == null ? null : key.of(cube, options);
          List<String> names = key == null ? Arrays.asList("RX") : targets.names();
          Detection.write(
              cube, options, targets, detector, planes(scores, cube, names), run.execution());
        });
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm(
                "detect",
                "Scores the pixels of a cube, whose bands are its slices.",
                this::onDevice)
            .inDimensions(3)
            .giving(
                inputs ->
                    resultOf(
                        inputs.get(0),
                        library == null ? 1 : LibraryKey.onDevice(library).names().size())));
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.showIf("library", form -> !form.text("method").equals("rx"));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        ExampleLibrary.onBareCube(""), ExampleLibrary.onBareCube("method=angle window=5"));
  }

  private void onDevice(DeviceCall call) {
    Scope scope = call.scope();
    DeviceImage cube = call.input(0);
    SpectralLibrary targets = library == null ? null : LibraryKey.onDevice(library);
    call.store(
        Detection.onDevice(scope, cube, references(), preprocessing(), targets, detector())
            .apply(scope, cube));
  }

  private Detector detector() {
    Detector detector = choice(Detector.class, method);
    Detection.checkLibrary(library != null, detector);
    return detector;
  }
}
