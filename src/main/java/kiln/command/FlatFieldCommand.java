package kiln.command;

import ij.ImagePlus;
import java.util.Arrays;
import java.util.List;
import kiln.command.cluster.BlockWork;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.command.shading.FlatReferences;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Samples;
import kiln.core.View;
import kiln.device.Scope;
import kiln.divide.FlatField;
import kiln.imagej.Pixels;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Flat Field: {@code (input - dark) / (flat - dark)}. */
@Plugin(
    type = Command.class,
    name = "flat-field",
    label = "Kiln Flat Field",
    description = "Corrects uneven illumination with a flat and a dark image",
    menuPath = "Plugins>Kiln>Shading and Division>Kiln Flat Field",
    visible = false,
    headless = true)
public final class FlatFieldCommand extends DivisionCommand {
  @Parameter(
      label = "Image",
      description = "The image to correct",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Flat",
      description = "An image of the illumination alone, or a number. A stack is averaged",
      style = Role.OR_NUMBER + Role.NAMED,
      persist = false)
  private ImagePlus flat;

  @Parameter(
      label = "Dark",
      description =
          "An image with no light, or a number such as the camera's offset. A stack is averaged",
      style = Role.OR_NUMBER,
      persist = false,
      required = false)
  private ImagePlus dark;

  @Parameter(
      label = "The flat includes the dark signal",
      description = FlatReferences.HAS_DARK_HELP,
      persist = false)
  private boolean flat_has_dark = true;

  @Parameter(
      label = "Normalize",
      description = "Keep the brightness, by multiplying with each channel's mean of flat - dark",
      choices = {"mean", "none"},
      style = Role.ON_DEVICE,
      persist = false)
  private String normalize = "mean";

  @Parameter(
      label = "Result type",
      description = TYPE_HELP,
      choices = {FLOAT, SAME},
      style = Role.ON_DEVICE,
      persist = false)
  private String type = FLOAT;

  @Override
  void execute(Run run) {
    ImageOutput image = declare(run, input, "corrected", type);
    FlatField field = field(run.job());
    if (cluster != null) {
      cluster.divide(image);
    } else {
      Samples result = resultOf(Pixels.of(input), type);
      BlockSink sink = image.create(result.shape(), result.type());
      field.apply(Pixels.values(input), sink, options(), run.execution());
    }
    run.print("zero_divisors", field.zeroDivisors());
  }

  @Override
  @Internal
  public BlockWork blockWork(Job job) {
    BlockSource pixels = Pixels.values(input);
    FlatField field = field(job);
    return BlockWork.dividing(
        resultOf(Pixels.of(input), type),
        (box, result, execution) ->
            field.within(box).apply(View.of(pixels).crop(box), result, options(), execution));
  }

  private FlatField field(Job job) {
    return normalizedAsAsked(FlatReferences.of(Pixels.of(input), flat, dark, flat_has_dark, job));
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm("flatField", "Corrects uneven illumination.", this::onDevice)
            .taking("input", "flat", "dark")
            .giving(inputs -> resultOf(inputs.get(0), type)));
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.showIf("flat_has_dark", form -> !form.text("dark").isEmpty());
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("")
            .image("input", noise(3, 1))
            .image("flat", noise(1, 2))
            .image("dark", () -> ExampleImages.noise(37, 11, 1, 4, 3)));
  }

  /** The references visit the host, which takes their mean. */
  private void onDevice(DeviceCall call) {
    Scope scope = call.scope();
    FlatField field =
        FlatField.of(scope.download(call.input(1)), scope.download(call.input(2)), scope.job());
    normalizedAsAsked(field).apply(scope, call.input(0), call.destination(), options());
    call.print("zero_divisors", field.zeroDivisors());
  }

  private FlatField normalizedAsAsked(FlatField field) {
    return normalize.equals("mean") ? field : field.withoutNormalizing();
  }
}
