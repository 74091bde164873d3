package kiln.command;

import ij.ImagePlus;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.objects.PixelScale;
import kiln.command.run.Run;
import kiln.command.run.SpilledImages;
import kiln.command.samples.ExampleImages;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.device.DeviceImage;
import kiln.segment.ExpandOptions;
import kiln.segment.Expansion;
import kiln.segment.distance.DistanceTransform;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Expand Labels: grows objects into the background, without letting them overlap. */
@Plugin(
    type = Command.class,
    name = "expand",
    label = "Kiln Expand Labels",
    description = "Gives each background pixel within a distance the nearest label",
    menuPath = "Plugins>Kiln>Objects>Kiln Expand Labels",
    visible = false,
    headless = true)
public final class ExpandCommand extends ShapeCommand {
  @Parameter(
      label = "Labels",
      description = "The label image, whose background is 0",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Distance",
      description = "How far labels grow: in pixels along x, or with a unit, as in 2um",
      style = Role.ON_DEVICE + Role.SUGGEST + "5",
      persist = false)
  private String distance;

  @Parameter(
      label = "Ring only",
      description = "Keeps only the added pixels",
      style = Role.ON_DEVICE,
      persist = false)
  private boolean ring;

  @Parameter(
      label = "Mask",
      description = "An image outside whose non-zero pixels no label is added",
      persist = false,
      required = false)
  private ImagePlus mask;

  @Override
  void execute(Run run) {
    BlockSource labels = labels(input);
    BlockSource within = mask == null ? null : beside(labels, "mask", objects(mask));
    PixelScale scale = scale(input, run, true);
    ExpandOptions options = options(scale);
    BlockSink grown =
        result(run, input, ring ? "ring" : "expanded", scale)
            .looksLike(input)
            .labels()
            .create(labels.shape(), labels.type());
    List<DistanceTransform> work =
        parts(labels).stream()
            .map(
                part ->
                    Expansion.work(
                        part.in(labels),
                        within == null ? null : part.in(within),
                        part.in(grown),
                        options))
            .collect(Collectors.toList());
    try (SpilledImages scratch = new SpilledImages()) {
      DistanceTransform.run(work, scratch, run.execution());
    }
  }

  @Override
  List<DeviceForm> deviceForms() {
    String help = "Gives each background pixel within a distance the nearest label";
    return Arrays.asList(
        new DeviceForm("expand", help + ".", this::onDevice).giving(inputs -> inputs.get(0)),
        new DeviceForm("expandWithin", help + ", inside a mask.", this::onDevice)
            .taking("input", "mask")
            .giving(inputs -> inputs.get(0)));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("distance=2.5").image("input", () -> blobs(37, 19, 1)),
        new Example("distance=1.5um ring pixel_size=0.5,0.5,1.3um")
            .image("input", () -> blobs(11, 7, 5))
            .image("mask", () -> ExampleImages.noise(11, 7, 5, 4, 4)));
  }

  private void onDevice(DeviceCall call) {
    DeviceImage within = call.inputs().size() > 1 ? call.input(1) : null;
    Expansion.expand(call.scope(), call.input(0), within, call.destination(), options(scale(call)));
  }

  private ExpandOptions options(PixelScale scale) {
    double[] sizes = scale.sizes();
    return ExpandOptions.by(scale.inPixels("distance", distance))
        .withRing(ring)
        .withSpacing(sizes[0], sizes[1], sizes[2]);
  }
}
