package kiln.command;

import ij.ImagePlus;
import ij.process.AutoThresholder;
import ij.process.ImageProcessor;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import kiln.command.cluster.BlockWork;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.forms.ImageSpec;
import kiln.command.keys.Role;
import kiln.command.objects.ObjectFinder;
import kiln.command.objects.ObjectTable;
import kiln.command.objects.PixelScale;
import kiln.command.objects.ThresholdRule;
import kiln.command.run.Rehearsals;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Numbers;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.core.units.Length;
import kiln.device.Execution;
import kiln.imagej.Pixels;
import kiln.imagej.Thresholds;
import kiln.label.ColdLabelling;
import kiln.label.LabelOptions;
import kiln.label.Labelling;
import kiln.label.Measurements;
import kiln.label.hyperstack.ChannelFrame;
import kiln.threshold.ImageValues;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Label: thresholds an image, numbers its connected components and measures them. */
@Plugin(
    type = Command.class,
    name = "label",
    label = "Kiln Label",
    description = "Thresholds an image, then numbers and measures its connected objects",
    menuPath = "Plugins>Kiln>Objects>Kiln Label",
    visible = false,
    headless = true)
public final class LabelCommand extends LabellingCommand {
  private static final String BRIGHT = "bright";
  private static final String IMAGEJ = "imagej";
  private static final String FULL = "full";

  @Parameter(
      label = "Image",
      description = "The image to label",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Channel",
      description = "The one channel to label. By default each is labelled alone",
      min = "1",
      style = Role.CHANNEL + Role.HINT + "each",
      persist = false,
      required = false)
  private Integer channel;

  @Parameter(
      label = "Threshold",
      description =
          "A number, or one of ImageJ's methods such as Otsu. By default the image's own, else 0",
      style = Role.ON_DEVICE + Role.PIXEL_VALUE + Role.HINT + "the image's",
      persist = false,
      required = false)
  private String threshold;

  @Parameter(
      label = "Histogram",
      description = "What a method sees: ImageJ's 256 bins, or every level but those of outliers",
      choices = {IMAGEJ, FULL},
      style = Role.ON_DEVICE + Role.ADVANCED + Role.SUGGEST + FULL,
      persist = false)
  private String histogram = IMAGEJ;

  @Parameter(
      label = "Upper threshold",
      description = "The highest value of bright objects",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false,
      required = false)
  private Double threshold_max;

  @Parameter(
      label = "Objects",
      description = "Bright objects are above the threshold, and dark ones at or below it",
      choices = {BRIGHT, "dark"},
      style = Role.ON_DEVICE,
      persist = false)
  private String objects = BRIGHT;

  @Parameter(
      label = "Join equal values only",
      description = "Keeps neighbours of different values apart, as for class maps",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false)
  private boolean by_value;

  @Override
  ImagePlus input() {
    return input;
  }

  @Override
  Integer channel() {
    return channel;
  }

  @Override
  void rehearse(Rehearsals rehearsals) {
    // Labelling, measuring and the table, each with enough work for the optimising compiler.
    rehearsals.start(() -> ColdLabelling.rehearse(1536, 0));
    rehearsals.start(() -> ColdLabelling.rehearse(256, 40));
    rehearsals.start(() -> rehearsals.deliver(sampleTable(), 200));
  }

  private static Table sampleTable() {
    int side = 128;
    String unit = new Length(1, Length.PIXEL).unit();
    Measurements found = ColdLabelling.rehearse(side, 1);
    return new ObjectTable("sample", Shape.of(side, side), 0, false, null)
        .table(Collections.singletonList(found), unit, true, rows -> {});
  }

  @Override
  Execution executionFor(Run run, Shape image) {
    return quickest(run, image);
  }

  @Override
  ObjectFinder finder(LabelOptions filters, PixelScale scale, Run run) {
    BlockSource stored = chosenChannels(Pixels.of(input));
    takeOwnThreshold(stored.type(), run.job());
    ThresholdRule rule = thresholdRule();
    BlockSource values = chosenChannels(Pixels.values(input));
    Function<ChannelFrame, ImageValues> sites =
        site ->
            cluster == null
                ? ImageValues.of(site.in(values), run.job())
                : ImageValues.of(site.in(values), cluster.parts(site), run.job());
    rule.fit(values.shape(), sites, stored.type(), histogram.equals(FULL), run.job());
    return rule.finder(pixelsFor(rule), filters.withByValue(by_value));
  }

  @Override
  @Internal
  public BlockWork blockWork(Job job) {
    takeOwnThreshold(Pixels.of(input).type(), job);
    ThresholdRule rule = thresholdRule();
    BlockSource pixels = rule.isNumber() ? pixelsFor(rule) : chosenChannels(Pixels.values(input));
    LabelOptions filters = labelOptions(scale(input, note -> {}), input.getNSlices());
    return measuring(input, pixels, table != null)
        .labelling(found -> rule.apply(filters.withByValue(by_value), found));
  }

  /** The stored samples are quicker to read, and serve if the ignore value is background anyway. */
  private BlockSource pixelsFor(ThresholdRule rule) {
    boolean taken = rule.takes(Pixels.ignoreValue(input));
    return chosenChannels(taken ? Pixels.values(input) : Pixels.of(input));
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm(
                "label", "Numbers the connected objects from 1, as a float image.", this::onDevice)
            .giving(inputs -> new ImageSpec(inputs.get(0).shape(), PixelType.FLOAT32)));
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.suggest("threshold", AutoThresholder.getMethods());
    rules.fitToInput(
        "threshold", (image, text) -> isSegmented(image) ? "" : text.isEmpty() ? "Otsu" : text);
    rules.previewVisibleStack(
        (values, sliceAlone) ->
            countSentence(values, sliceAlone) + " Threshold: " + values.get("threshold") + ".");
  }

  @Override
  List<Example> examples() {
    Supplier<ImagePlus> plane = () -> ExampleImages.noise(150, 70, 1, 4, 4);
    Supplier<ImagePlus> volume = () -> ExampleImages.noise(40, 19, 11, 4, 4);
    Supplier<ImagePlus> ripples = ExampleImages::ripples;
    return Arrays.asList(
        new Example("threshold=Otsu").image("input", ripples).within(1e-9),
        new Example("threshold=1 measure=false").image("input", plane),
        new Example("threshold=1 connectivity=6 by_value min_size=2 max_size=50 measure=false")
            .image("input", volume));
  }

  private void onDevice(DeviceCall call) {
    ThresholdRule rule = thresholdRule();
    rule.fit(call.scope(), call.input(0), histogram.equals(FULL));
    LabelOptions filters = labelOptions(call.input(0), PixelScale.choose(pixel_size, call));
    LabelOptions options = rule.apply(filters.withByValue(by_value));
    call.print(
        "components", Labelling.label(call.scope(), call.input(0), call.destination(), options));
    call.print("threshold", rule.text());
  }

  /** Whether an image is binary or has a threshold of its own. */
  private static boolean isSegmented(ImagePlus image) {
    ImageProcessor plane = image.getProcessor();
    return plane.getMinThreshold() != ImageProcessor.NO_THRESHOLD || plane.isBinary();
  }

  /**
   * Takes the image's own range into the keys if they give no threshold, so that it is recorded.
   */
  private void takeOwnThreshold(PixelType type, Job job) {
    double[] own = threshold == null ? Thresholds.setOn(input, type).orElse(null) : null;
    if (own != null) {
      threshold = Numbers.format(own[0]);
      threshold_max = threshold_max == null ? own[1] : threshold_max;
      if (!objects.equals(BRIGHT)) {
        job.notice(
            "objects=dark is ignored: the range that is set on the image is the foreground.");
      }
      objects = BRIGHT;
    }
  }

  private ThresholdRule thresholdRule() {
    String given = threshold == null ? "0" : threshold.trim();
    return new ThresholdRule(given, threshold_max, !objects.equals(BRIGHT));
  }
}
