package kiln.command;

import java.io.File;
import java.nio.file.Path;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import kiln.command.cubes.ClassReport;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.Example;
import kiln.command.forms.ImageSpec;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.BlockSink;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.io.ModelFile;
import kiln.spectral.ClassAreas;
import kiln.spectral.ClassifyOptions;
import kiln.spectral.Clustering;
import kiln.spectral.Model;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.References;
import kiln.spectral.Spectral;
import kiln.spectral.engine.Passes;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Spectral Cluster: a class map with no labels, and the model that makes it. */
@Plugin(
    type = Command.class,
    name = "cluster",
    label = "Kiln Spectral Cluster",
    description = "Groups the pixels of a cube by their spectra, with k-means",
    menuPath = "Plugins>Kiln>Spectral Models>Kiln Spectral Cluster",
    visible = false,
    headless = true)
public final class ClusterCommand extends CubeCommand {
  @Parameter(
      label = "Classes",
      description = "How many groups to find",
      min = "2",
      max = "" + Model.MAX_CLASSES,
      style = Role.ON_DEVICE,
      persist = false)
  private int classes = 8;

  @Parameter(
      label = "Save model as",
      description = "File for a model with which Kiln Spectral Classify maps other cubes: .json",
      style = Role.SAVES_AS + ".json" + Role.HANDED_ON,
      persist = false,
      required = false)
  private File model;

  @Parameter(
      label = "Save map as",
      description = "File for the class map",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Save table as",
      description = "File for the area of each class: .csv",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Override
  void execute(Run run) {
    PreprocessOptions options = preprocessing();
    Path file = model == null ? null : run.save(model);
    ImageOutput image = run.image(title("clusters"), output).like(input()).labels();
    Consumer<Table> rows = run.table(title("areas"), table);
    withCube(
        run,
        cube -> {
          BlockSink map = image.create(Shape.of(cube.width(), cube.height()), PixelType.UINT8);
          Map.Entry<Model, ClassAreas> found =
              Passes.over(
                  cube,
                  run.execution(),
                  passes -> {
                    Model fitted = Clustering.fit(passes, options, classes);
                    return new SimpleImmutableEntry<>(
                        fitted, Clustering.write(passes, cube, fitted, map));
                  });
          ClassReport report = new ClassReport(found.getKey(), input());
          image.decorate(report::colour);
          rows.accept(report.table(found.getValue()));
          run.print("classes", found.getKey().classes().size());
          if (file != null) {
            ModelFile.write(found.getKey(), file);
          }
        });
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm(
                "cluster",
                "Groups the pixels of a cube whose bands are its slices.",
                this::onDevice)
            .inDimensions(3)
            .giving(inputs -> ImageSpec.planeOf(inputs.get(0), PixelType.FLOAT32)));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(new Example("classes=3").image("input", ExampleImages::bareCube));
  }

  private void onDevice(DeviceCall call) {
    References references = references();
    Model fitted =
        Clustering.fit(call.scope(), call.input(0), references, preprocessing(), classes);
    call.store(
        Spectral.classify(
            call.scope(), call.input(0), fitted, references, ClassifyOptions.defaults()));
    call.print("classes", fitted.classes().size());
  }
}
