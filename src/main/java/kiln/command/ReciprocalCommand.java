package kiln.command;

import ij.ImagePlus;
import java.util.Arrays;
import java.util.List;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.Run;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.divide.DivideOptions;
import kiln.divide.Division;
import kiln.imagej.Pixels;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Reciprocal: {@code scale / input}. */
@Plugin(
    type = Command.class,
    name = "reciprocal",
    label = "Kiln Reciprocal",
    description = "Divides a number by each pixel",
    menuPath = "Plugins>Kiln>Shading and Division>Kiln Reciprocal",
    visible = false,
    headless = true)
public final class ReciprocalCommand extends DivisionCommand {
  @Parameter(
      label = "Image",
      description = "The image to divide by",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Scale",
      description = "The number to divide",
      style = Role.ON_DEVICE,
      persist = false)
  private double scale = DivideOptions.defaults().scale();

  @Parameter(
      label = "Result type",
      description = TYPE_HELP,
      choices = {SAME, FLOAT},
      style = Role.ON_DEVICE + Role.SUGGEST + FLOAT,
      persist = false)
  private String type = SAME;

  @Override
  void execute(Run run) {
    BlockSource pixels = Pixels.values(input);
    BlockSink result = result(run, input, "reciprocal", type);
    Division.divide(null, pixels, result, options().withScale(scale), run.execution());
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm("reciprocal", "Divides a number by each pixel.", this::onDevice)
            .giving(inputs -> resultOf(inputs.get(0), type)));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(new Example("scale=0.5 type=float").image("input", noise(1, 1)));
  }

  private void onDevice(DeviceCall call) {
    Division.reciprocal(
        call.scope(), call.input(0), call.destination(), options().withScale(scale));
  }
}
