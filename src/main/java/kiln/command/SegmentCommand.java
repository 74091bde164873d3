package kiln.command;

import ij.ImagePlus;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.forms.ImageSpec;
import kiln.command.keys.Role;
import kiln.command.objects.ObjectFinder;
import kiln.command.objects.PixelScale;
import kiln.command.objects.SegmentFinder;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.Job;
import kiln.core.Numbers;
import kiln.core.PixelType;
import kiln.device.DeviceImage;
import kiln.imagej.Pixels;
import kiln.label.LabelOptions;
import kiln.label.Labelling;
import kiln.segment.Appearance;
import kiln.segment.SegmentOptions;
import kiln.segment.Segmentation;
import kiln.segment.Segments;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Segment: finds, separates and measures touching objects in a raw image. */
@Plugin(
    type = Command.class,
    name = "segment",
    label = "Kiln Segment",
    description = "Finds nuclei, spots or cells in a raw image, cuts them apart and measures them",
    menuPath = "Plugins>Kiln>Objects>Kiln Segment",
    visible = false,
    headless = true)
public final class SegmentCommand extends LabellingCommand {
  private static final String WALLS = "walls";

  @Parameter(
      label = "Image",
      description = "The image to segment",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Channel",
      description = "The one channel to segment. By default each is segmented alone",
      min = "1",
      style = Role.CHANNEL + Role.HINT + "each",
      persist = false,
      required = false)
  private Integer channel;

  @Parameter(
      label = "Diameter",
      description = "A typical object's, in pixels or with a unit, as 8um. By default an estimate",
      style = Role.ON_DEVICE + Role.ESTIMATED + Role.HINT + "automatic",
      persist = false,
      required = false)
  private String diameter;

  @Parameter(
      label = "Objects",
      description = "Bright or dark objects, or cells between bright walls",
      choices = {"bright", "dark", WALLS},
      style = Role.ON_DEVICE,
      persist = false)
  private String objects = choiceFor(SegmentOptions.defaults().appearance());

  @Parameter(
      label = "Sensitivity",
      description = "From 0 to 1. Higher values find dimmer objects",
      min = "0",
      max = "1",
      style = Role.SLIDER + Role.ON_DEVICE,
      persist = false)
  private double sensitivity = SegmentOptions.defaults().sensitivity();

  @Parameter(
      label = "Splitting",
      description = "From 0 to 1. Higher values cut more objects apart, and 0 cuts none",
      min = "0",
      max = "1",
      style = Role.SLIDER + Role.ON_DEVICE,
      persist = false)
  private double splitting = SegmentOptions.defaults().splitting();

  @Parameter(
      label = "Fill holes",
      description = "Makes holes up to about half an object's size part of the objects",
      style = Role.ON_DEVICE,
      persist = false)
  private boolean fill_holes = SegmentOptions.defaults().fillsHoles();

  @Override
  ImagePlus input() {
    return input;
  }

  @Override
  Integer channel() {
    return channel;
  }

  @Override
  ObjectFinder finder(LabelOptions filters, PixelScale scale, Run run) {
    SegmentOptions options = options(filters, scale, !slices && input.getNSlices() > 1, run.job());
    return new SegmentFinder(chosenChannels(Pixels.values(input)), options);
  }

  @Override
  List<DeviceForm> deviceForms() {
    String help =
        "Finds and separates touching objects, and numbers them from 1, as a float image.";
    return Arrays.asList(
        new DeviceForm("segment", help, this::onDevice)
            .giving(inputs -> new ImageSpec(inputs.get(0).shape(), PixelType.FLOAT32)));
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.showIf("sensitivity", state -> !state.text("objects").equals(WALLS));
    rules.showIf("fill_holes", state -> !state.text("objects").equals(WALLS));
    rules.previewVisibleStack(
        (values, sliceAlone) ->
            countSentence(values, sliceAlone)
                + " Diameter: "
                + inTenths(values.get("diameter"))
                + " pixels.");
  }

  /** Rounds the printed diameters, of which there is one for each slice that has its own. */
  private static String inTenths(String diameters) {
    return Arrays.stream(diameters.split(","))
        .map(each -> Numbers.format(Math.rint(10 * Double.parseDouble(each)) / 10))
        .collect(Collectors.joining(","));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("").image("input", () -> balls(37, 21, 1)).within(1e-9),
        new Example("diameter=7 measure=false").image("input", SegmentCommand::ballsWithGap),
        new Example("objects=walls diameter=7 pixel_size=1,1,2um measure=false")
            .image("input", () -> balls(17, 11, 5)));
  }

  private void onDevice(DeviceCall call) {
    PixelScale scale = PixelScale.choose(pixel_size, call);
    boolean volume = call.input(0).shape().size(2) > 1;
    SegmentOptions options =
        options(labelOptions(call.input(0), scale), scale, volume, call.scope().job());
    Segments<DeviceImage> found = Segmentation.segment(call.scope(), call.input(0), options);
    Labelling.checkFits(found.count(), call.destination().type());
    call.store(found.image());
    call.print("components", found.count());
    call.print("diameter", found.diameter());
  }

  private SegmentOptions options(LabelOptions filters, PixelScale scale, boolean volume, Job job) {
    double[] sizes = scale.sizes();
    SegmentOptions usual = SegmentOptions.defaults();
    if (objects.equals(WALLS) && (sensitivity != usual.sensitivity() || !fill_holes)) {
      job.notice(
          "'sensitivity' and 'fill_holes' are ignored: between walls, cells fill the image.");
    }
    SegmentOptions options =
        usual
            .withAppearance(choice(Appearance.class, objects))
            .withSensitivity(sensitivity)
            .withSplitting(splitting)
            .withFillHoles(fill_holes)
            .withSpacing(sizes[0], sizes[1], sizes[volume ? 2 : 0])
            .withFilters(filters);
    boolean estimated = diameter == null || diameter.trim().isEmpty();
    return estimated ? options : options.withDiameter(scale.inPixels("diameter", diameter));
  }

  /** Noisy balls that touch along x. */
  private static ImagePlus balls(int width, int height, int slices) {
    SplittableRandom random = new SplittableRandom(7);
    return ExampleImages.of(
        "balls",
        width,
        height,
        slices,
        (x, y, z) -> {
          double distance = Math.hypot(Math.hypot(x % 8 - 3.5, y % 12 - 5), z - slices / 2);
          return random.nextInt(40) + (distance < 4 && x < 24 ? 1000 - 60 * distance : 100);
        });
  }

  private static ImagePlus ballsWithGap() {
    ImagePlus image = balls(21, 13, 1);
    image.setProcessor(image.getProcessor().convertToFloat());
    image.getProcessor().setf(4, 5, Float.NaN);
    return image;
  }
}
