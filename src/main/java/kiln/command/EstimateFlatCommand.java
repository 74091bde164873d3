package kiln.command;

import ij.ImagePlus;
import ij.measure.Calibration;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.imagej.Pixels;
import kiln.shading.FlatEstimate;
import kiln.shading.FlatOptions;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Estimate Flat: a flat and a dark field from the fields of a specimen. */
@Plugin(
    type = Command.class,
    name = "estimate-flat",
    label = "Kiln Estimate Flat",
    description = "Estimates a flat field, and a dark field, from many fields of a specimen",
    menuPath = "Plugins>Kiln>Shading and Division>Kiln Estimate Flat",
    visible = false,
    headless = true)
public final class EstimateFlatCommand extends KilnCommand {
  @Parameter(
      label = "Fields",
      description = "A stack, folder or glob of raw fields. Each slice and frame is one field",
      style = Role.INPUT + Role.HANDED_ON + Role.HINT + "a stack or a folder of images",
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Estimate a dark field too",
      description = "Also estimate what is added to every field. It needs bright and dim fields",
      persist = false)
  private boolean dark_field = FlatOptions.defaults().darkField();

  @Parameter(
      label = "Smoothness (%)",
      description = "Smoothing length in percent of a field's side. By default the fields decide",
      min = "0",
      max = "25",
      style = Role.HINT + "automatic",
      persist = false,
      required = false)
  private Double smoothness;

  @Parameter(
      label = "Save flat as",
      description = "File for the flat field, in 32-bit floats",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Save dark as",
      description = "File for the dark field, in 32-bit floats. It turns dark_field on",
      style = Role.SAVES_IMAGE,
      persist = false,
      required = false)
  private File dark_output;

  @Override
  void execute(Run run) {
    dark_field |= dark_output != null;
    ImageOutput flat = result(run, "flat", output);
    ImageOutput dark = dark_field ? result(run, "dark", dark_output) : null;
    if (dark_field && !run.wants(dark_output) && output != null) {
      run.job().notice("The flat includes the dark field, which is lost without 'dark_output'.");
    }
    BlockSource fields = Pixels.values(input);
    int channels = (int) fields.shape().size(Shape.CHANNEL);
    FlatEstimate estimate = FlatEstimate.of(fields, channels, options(), run.execution());
    write(estimate.flatSource(), flat, run);
    if (dark_field) {
      write(estimate.darkSource(), dark, run);
    }
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.preferInput(image -> image.getStackSize() > image.getNChannels());
    rules.showIf("dark_output", form -> Boolean.parseBoolean(form.text("dark_field")));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("").image("input", () -> fields(131, 5)),
        new Example("dark_field smoothness=5").image("input", () -> fields(13, 9)));
  }

  private FlatOptions options() {
    FlatOptions options = FlatOptions.defaults().withDarkField(dark_field);
    return smoothness == null ? options : options.withSmoothness(smoothness);
  }

  private ImageOutput result(Run run, String suffix, File file) {
    return run.image(ImageOutput.title(input, suffix), file)
        .decorate(
            image -> {
              Calibration scale = image.getLocalCalibration();
              scale.pixelWidth = input.getCalibration().pixelWidth;
              scale.pixelHeight = input.getCalibration().pixelHeight;
              scale.setUnit(input.getCalibration().getUnit());
            });
  }

  private static void write(BlockSource planes, ImageOutput image, Run run) {
    Shape shape = planes.shape().with(Shape.FRAME, 1);
    Blocks.copy(planes, image.create(shape, PixelType.FLOAT32), run.job());
  }

  private static ImagePlus fields(int width, int height) {
    return ExampleImages.of(
        "fields",
        width,
        height,
        10,
        (x, y, z) -> 100 + (z + 1) * (200 + x + 3 * y) + (x * 7 + y * 3 + z * z) % 11);
  }
}
