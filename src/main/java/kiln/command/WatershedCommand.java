package kiln.command;

import ij.ImagePlus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.forms.ImageSpec;
import kiln.command.keys.Role;
import kiln.command.objects.PixelScale;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.run.SpilledImages;
import kiln.command.samples.ExampleImages;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Job;
import kiln.core.Numbers;
import kiln.core.PixelType;
import kiln.core.UsageException;
import kiln.core.View;
import kiln.device.DeviceImage;
import kiln.imagej.Pixels;
import kiln.imagej.draw.LabelColours;
import kiln.label.hyperstack.ChannelFrame;
import kiln.segment.Watershed;
import kiln.segment.WatershedOptions;
import kiln.segment.watershed.Basins;
import kiln.segment.watershed.HostWatershed;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Watershed: splits touching objects along the ridges of a relief. */
@Plugin(
    type = Command.class,
    name = "watershed",
    label = "Kiln Watershed",
    description = "Splits touching objects where they narrow, or along the ridges of a relief",
    menuPath = "Plugins>Kiln>Objects>Kiln Watershed",
    visible = false,
    headless = true)
public final class WatershedCommand extends ShapeCommand {
  private static final String RELIEF = "relief";
  private static final String SEEDS = "seeds";

  @Parameter(
      label = "Image",
      description = "A mask, whose non-zero pixels are split",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Relief",
      description = "An image that is high between objects. By default the inverted distance map",
      style = Role.HINT + "from the distance map",
      persist = false,
      required = false)
  private ImagePlus relief;

  @Parameter(
      label = "Seeds",
      description = "A label image to grow the objects from. By default the relief's minima",
      style = Role.HINT + "automatic",
      persist = false,
      required = false)
  private ImagePlus seeds;

  @Parameter(
      label = "Tolerance",
      description =
          "Only deeper minima are seeds. It is a length, by default 1 pixel; with a relief it is in"
              + " that image's values, by default 0",
      style = Role.ON_DEVICE + Role.HINT + "automatic",
      persist = false,
      required = false)
  private String tolerance;

  @Parameter(
      label = "Connectivity",
      description = "A pixel's neighbours: 4 or 8 in 2D, 6, 18 or 26 in 3D. By default 8 or 26",
      style = Role.CONNECTIVITY + Role.ON_DEVICE + Role.HINT + "8 in 2D and 26 in 3D",
      persist = false,
      required = false)
  private Integer connectivity;

  @Override
  void execute(Run run) {
    BlockSource mask = objects(input);
    BlockSource heights = relief == null ? null : beside(mask, RELIEF, Pixels.values(relief));
    BlockSource markers = seeds == null ? null : beside(mask, SEEDS, labels(seeds));
    PixelScale scale = scale(input, run, relief == null);
    WatershedOptions options = options(scale, relief != null, seeds != null, run.job());
    ImageOutput image = result(run, input, "labels", scale).labels();
    if (relief == null && seeds == null) {
      noteFull(mask, run, "there is no outline to split by. Threshold it, or give a 'relief'.");
    }
    try (SpilledImages kept = new SpilledImages();
        SpilledImages scratch = new SpilledImages()) {
      View labels = kept.create(mask.shape(), PixelType.INT32);
      List<HostWatershed> work = new ArrayList<>();
      for (ChannelFrame part : parts(mask)) {
        work.add(
            new HostWatershed(
                part.in(mask),
                heights == null ? null : part.in(heights),
                markers == null ? null : part.in(markers),
                options.flooding(relief != null),
                options.spacing(),
                part.in(labels)));
      }
      List<Basins> found = HostWatershed.run(work, scratch, run.execution());
      if (run.wants(output)) {
        save(labels, found.stream().mapToInt(Basins::highest).max().orElse(0), image, run.job());
      }
      if (seeds != null) {
        noteSeeds(found, run.job());
      }
      run.print("components", found.stream().mapToLong(Basins::count).sum());
    }
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        form("watershed", "Splits touching objects where they narrow", "input"),
        form("watershedRelief", "Splits a mask along a relief's ridges", "input", RELIEF),
        form("watershedSeeds", "Splits a mask between seeds, where it narrows", "input", SEEDS),
        form(
            "watershedReliefSeeds",
            "Splits a mask between seeds, along a relief's ridges",
            "input",
            RELIEF,
            SEEDS));
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.previewVisibleStack(ObjectCommand::countSentence);
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("").image("input", () -> blobs(37, 19, 1)),
        new Example("tolerance=1 connectivity=6")
            .image("input", () -> blobs(11, 7, 5))
            .image(RELIEF, () -> ExampleImages.noise(11, 7, 5, 4, 4)),
        new Example("")
            .image("input", () -> ExampleImages.of("all", 23, 9, 1, (x, y, z) -> 1))
            .image(SEEDS, () -> dots(23, 9, 11)),
        new Example("")
            .image("input", () -> ExampleImages.of("all", 41, 15, 1, (x, y, z) -> 1))
            .image(RELIEF, () -> ExampleImages.of("step", 41, 15, 1, (x, y, z) -> x / 39))
            .image(SEEDS, () -> dots(41, 15, 3)));
  }

  /** A seed at every so many pixels along both axes. */
  private static ImagePlus dots(int width, int height, int step) {
    return ExampleImages.of(
        "dots", width, height, 1, (x, y, z) -> x % step == 1 && y % step == 1 ? x + 50 * y : 0);
  }

  private DeviceForm form(String name, String help, String... inputs) {
    return new DeviceForm(name, help + ", into a float image of labels.", this::onDevice)
        .taking(inputs)
        .giving(images -> new ImageSpec(images.get(0).shape(), PixelType.FLOAT32));
  }

  private void onDevice(DeviceCall call) {
    DeviceImage heights = inputOrNull(call, RELIEF);
    DeviceImage markers = inputOrNull(call, SEEDS);
    WatershedOptions options =
        options(scale(call), heights != null, markers != null, call.scope().job());
    call.print(
        "components",
        Watershed.split(
            call.scope(), call.input(0), heights, markers, call.destination(), options));
  }

  private static DeviceImage inputOrNull(DeviceCall call, String key) {
    int index = call.form().inputs().indexOf(key);
    return index < 0 ? null : call.input(index);
  }

  private WatershedOptions options(PixelScale scale, boolean hasRelief, boolean hasSeeds, Job job) {
    double[] sizes = scale.sizes();
    WatershedOptions options =
        WatershedOptions.defaults().withSpacing(sizes[0], sizes[1], sizes[2]);
    options = connectivity == null ? options : options.withConnectivity(connectivity);
    if (tolerance == null || tolerance.trim().isEmpty()) {
      return options;
    }
    if (hasSeeds) {
      job.notice("'tolerance' was ignored, as there are 'seeds'.");
      return options;
    }
    if (!hasRelief) {
      return options.withTolerance(scale.inPixels("tolerance", tolerance));
    }
    UsageException.require(
        Numbers.isDecimal(tolerance.trim()),
        "With a 'relief', 'tolerance' is a number in its values, not '" + tolerance + "'.");
    return options.withTolerance(Double.parseDouble(tolerance));
  }

  /** Writes the labels in the narrower of Label's two types that holds them. */
  private static void save(BlockSource labels, int highest, ImageOutput image, Job job) {
    BlockSource narrow =
        highest > PixelType.UINT16.max()
            ? labels
            : Blocks.map(
                labels,
                PixelType.UINT16,
                (from, to) -> {
                  int[] ints = from.ints();
                  short[] shorts = to.shorts();
                  for (int i = 0; i < from.length(); i++) {
                    shorts[to.offset() + i] = (short) ints[from.offset() + i];
                  }
                });
    Blocks.copy(narrow, image.create(narrow.shape(), narrow.type()), job);
    image.decorate(result -> LabelColours.applyTo(result, highest));
  }

  private static void noteSeeds(List<Basins> found, Job job) {
    long unseeded = found.stream().mapToLong(Basins::unseeded).sum();
    if (unseeded > 0) {
      job.notice(
          (unseeded == 1
                  ? "1 object has no seed, and is"
                  : unseeded + " objects have no seed, and are")
              + " numbered after the highest one.");
    }
    if (found.stream().anyMatch(Basins::hadSeedsOutside)) {
      job.notice("Pixels of 'seeds' that lie on the input's background were left out.");
    }
    if (found.stream().anyMatch(Basins::hasOneLabelOnManySeeds)) {
      job.notice(
          "All 'seeds' have one value, so their objects share a label. To tell them apart, run"
              + " Kiln Label on the seeds first.");
    }
  }
}
