package kiln.command;

import ij.ImagePlus;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.Example;
import kiln.command.forms.ImageSpec;
import kiln.command.keys.Role;
import kiln.command.objects.PixelScale;
import kiln.command.run.Run;
import kiln.command.run.SpilledImages;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.PixelType;
import kiln.segment.DistanceMap;
import kiln.segment.distance.DistanceTransform;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Distance Map: each pixel's exact Euclidean distance to the background. */
@Plugin(
    type = Command.class,
    name = "distance",
    label = "Kiln Distance Map",
    description = "Gives each pixel its exact, calibrated distance to the nearest one that is 0",
    menuPath = "Plugins>Kiln>Objects>Kiln Distance Map",
    visible = false,
    headless = true)
public final class DistanceCommand extends ShapeCommand {
  @Parameter(
      label = "Image",
      description = "A mask or a label image, whose background is 0",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Override
  void execute(Run run) {
    BlockSource mask = objects(input);
    PixelScale scale = scale(input, run, true);
    BlockSink map =
        result(run, input, "distance", scale)
            .decorate(image -> image.getLocalCalibration().setValueUnit(scale.unit()))
            .create(mask.shape(), PixelType.FLOAT32);
    noteFull(mask, run, "the distances there are infinite. Threshold it first.");
    List<DistanceTransform> work =
        parts(mask).stream()
            .map(part -> DistanceTransform.distances(part.in(mask), scale.sizes(), part.in(map)))
            .collect(Collectors.toList());
    try (SpilledImages scratch = new SpilledImages()) {
      DistanceTransform.run(work, scratch, run.execution());
    }
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm(
                "distance",
                "Gives each pixel its distance to the nearest one that is 0, as a float image.",
                this::onDevice)
            .giving(inputs -> new ImageSpec(inputs.get(0).shape(), PixelType.FLOAT32)));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("pixel_size=0.5um").image("input", () -> blobs(37, 19, 1)),
        new Example("pixel_size=0.5,0.5,1.3um").image("input", () -> blobs(11, 7, 18)));
  }

  private void onDevice(DeviceCall call) {
    DistanceMap.of(call.scope(), call.input(0), call.destination(), scale(call).sizes());
  }
}
