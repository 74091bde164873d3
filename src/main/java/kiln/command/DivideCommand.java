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
import kiln.command.run.Run;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.View;
import kiln.divide.DivideOptions;
import kiln.divide.Division;
import kiln.imagej.Pixels;
import kiln.imagej.roi.Selections;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Divide: {@code scale * input / divisor}. */
@Plugin(
    type = Command.class,
    name = "divide",
    label = "Kiln Divide",
    description = "Divides one image by another",
    menuPath = "Plugins>Kiln>Shading and Division>Kiln Divide",
    visible = false,
    headless = true)
public final class DivideCommand extends DivisionCommand {
  @Parameter(
      label = "Image",
      description = "The image to divide",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Divisor",
      description = "The image or number to divide by. One plane, channel or row is repeated",
      style = Role.OR_NUMBER,
      persist = false)
  private ImagePlus divisor;

  @Parameter(
      label = "Scale",
      description = "Multiplies the input before the division",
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

  @Parameter(
      label = "Region",
      description = "Divide everywhere, or only in the input's selection and copy the other pixels",
      choices = {"all", "selection"},
      persist = false)
  private String region = "all";

  @Override
  @Internal
  public BlockWork blockWork(Job job) {
    BlockSource top = Pixels.values(input);
    BlockSource bottom = Pixels.values(divisor);
    // This refuses a divisor that does not fit.
    Division.repeated(bottom, top.shape());
    DivideOptions options = options().withScale(scale);
    return BlockWork.dividing(
        resultOf(Pixels.of(input), type),
        (box, result, execution) ->
            Division.divide(
                View.of(top).crop(box), Division.partFor(box, bottom), result, options, execution));
  }

  @Override
  void execute(Run run) {
    if (cluster != null) {
      cluster.divide(declare(run, input, "divided", type));
      return;
    }
    BlockSource top = Pixels.values(input);
    BlockSource bottom = Pixels.values(divisor);
    BlockSink result = result(run, input, "divided", type);
    DivideOptions options = options().withScale(scale);
    if (region.equals("all")) {
      Division.divide(top, bottom, result, options, run.execution());
      return;
    }
    BlockSink confined = Selections.confine(result, top, input);
    // A quotient outside the selection is not kept, so it must not count as clipped. A missing
    // pixel there does become 0, and must count.
    boolean blank = result.type().isInteger() && Double.isNaN(Pixels.ignoreValue(input));
    Division.divide(
        top,
        blank ? Selections.zeroOutside(Division.repeated(bottom, top.shape()), input) : bottom,
        confined,
        options,
        run.execution());
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm("divide", "Divides one image by another.", this::onDevice)
            .taking("input", "divisor")
            .giving(inputs -> resultOf(inputs.get(0), type)));
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.showIf("region", form -> form.inputMay(image -> image.getRoi() != null));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("").image("input", noise(3, 1)).image("divisor", noise(3, 2)),
        new Example("scale=2.5 zero=imagej")
            .image("input", noise(3, 1))
            .image("divisor", noise(1, 3)));
  }

  private void onDevice(DeviceCall call) {
    Division.divide(
        call.scope(), call.input(0), call.input(1), call.destination(), options().withScale(scale));
  }
}
