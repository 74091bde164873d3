package kiln.command;

import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import kiln.command.cubes.LibraryKey;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.command.samples.ExampleLibrary;
import kiln.core.BlockSink;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.io.table.LibraryTables;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.References;
import kiln.spectral.SpectralLibrary;
import kiln.spectral.Unmixing;
import kiln.spectral.Unmixing.Constraint;
import kiln.spectral.engine.Passes;
import kiln.spectral.library.Targets;
import kiln.spectral.preprocess.Recipe;
import kiln.spectral.unmix.Mixture;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Spectral Unmix: the abundances of a library's spectra, or of the cube's purest. */
@Plugin(
    type = Command.class,
    name = "unmix",
    label = "Kiln Spectral Unmix",
    description = "Finds how much of each of some materials every pixel of a cube holds",
    menuPath = "Plugins>Kiln>Spectral Models>Kiln Spectral Unmix",
    visible = false,
    headless = true)
public final class UnmixCommand extends CubeCommand {
  @Parameter(
      label = "Library",
      description = LibraryKey.HELP,
      style = Role.ROIS + Role.ON_DEVICE + Role.HINT + "a file of spectra or ROIs",
      persist = false,
      required = false)
  private String library;

  @Parameter(
      label = "Endmembers to find",
      description = "With no library, how many pure spectra to find in the cube",
      min = "2",
      max = "" + Mixture.MAX_SPECTRA,
      style = Role.ON_DEVICE,
      persist = false,
      required = false)
  private Integer endmembers;

  @Parameter(
      label = "Constraint",
      description =
          "full: not negative and summing to 1. scaled: not negative, then divided by their sum",
      choices = {"full", "nonnegative", "scaled", "none"},
      style = Role.ON_DEVICE,
      persist = false)
  private String constraint = "full";

  @Parameter(
      label = "Save as",
      description = "File for the abundances, with a channel of 32-bit floats for each spectrum",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Save residual as",
      description = "File for each pixel's root mean square error over the bands",
      style = Role.SAVES_IMAGE,
      persist = false,
      required = false)
  private File residual;

  @Parameter(
      label = "Save table as",
      description = "File for the spectra at the cube's bands, which serves as a library: .csv",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Override
  void execute(Run run) {
    checkSpectra();
    PreprocessOptions options = preprocessing();
    LibraryKey key = library == null ? null : LibraryKey.read(library, run, input());
    ImageOutput abundances = result(run, "abundances", output);
    ImageOutput errors = result(run, "residual", residual);
    Consumer<Table> rows = run.table(title("endmembers"), table);
    withCube(
        run,
        cube -> {
          SpectralLibrary given = key == null ? null : key.of(cube, options);
          List<String> names = given == null ? Unmixing.names(endmembers) : given.names();
          Mixture.checkCount(names.size());
          BlockSink shares = planes(abundances, cube, names);
          BlockSink misfit =
              run.wants(residual) ? planes(errors, cube, Arrays.asList("Residual")) : null;
          SpectralLibrary used =
              Passes.over(
                  cube,
                  run.execution(),
                  passes -> {
                    SpectralLibrary spectra =
                        given != null ? given : Unmixing.endmembers(passes, options, endmembers);
                    run.print(
                        "rmse",
                        Unmixing.write(passes, options, spectra, constraint(), shares, misfit));
                    return Targets.resampled(spectra, passes.info(), Recipe.of(cube, options));
                  });
          if (given == null || table != null) {
            rows.accept(LibraryTables.of(used, cube.axis().isInWavenumbers()));
          }
        });
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm(
                "unmix",
                "Gives the abundances in a cube whose bands are its slices.",
                this::onDevice)
            .inDimensions(3)
            .giving(inputs -> resultOf(inputs.get(0), countOnDevice())));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        ExampleLibrary.onBareCube(""),
        new Example("endmembers=3 constraint=scaled window=5")
            .image("input", ExampleImages::bareCube)
            .within(1e-3));
  }

  private void onDevice(DeviceCall call) {
    checkSpectra();
    Scope scope = call.scope();
    DeviceImage cube = call.input(0);
    References references = references();
    SpectralLibrary spectra;
    if (library != null) {
      spectra = LibraryKey.onDevice(library);
    } else {
      spectra =
          Unmixing.endmembers(Passes.over(scope, cube, references), preprocessing(), endmembers);
      call.show(LibraryTables.of(spectra, false));
    }
    call.store(
        Unmixing.onDevice(scope, cube, references, preprocessing(), spectra, constraint())
            .apply(scope, cube));
  }

  private int countOnDevice() {
    checkSpectra();
    return library == null ? endmembers : LibraryKey.onDevice(library).names().size();
  }

  private void checkSpectra() {
    UsageException.require(
        library == null != (endmembers == null),
        "Give either a 'library', or the number of 'endmembers' to find in the cube.");
  }

  private Constraint constraint() {
    return choice(Constraint.class, constraint);
  }
}
