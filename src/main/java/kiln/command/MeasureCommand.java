package kiln.command;

import ij.ImagePlus;
import ij.WindowManager;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import kiln.command.cluster.BlockWork;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.objects.ObjectTable;
import kiln.command.objects.PixelScale;
import kiln.command.objects.RoiOutput;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.device.DeviceImage;
import kiln.imagej.Pixels;
import kiln.imagej.file.ImageFiles;
import kiln.imagej.roi.Outlines;
import kiln.io.Formats;
import kiln.label.MeasureOptions;
import kiln.label.Measurements;
import kiln.label.Measuring;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Measure: the table of a label image's objects. */
@Plugin(
    type = Command.class,
    name = "measure",
    label = "Kiln Measure",
    description = "Measures the size, shape and intensity of each object in a label image",
    menuPath = "Plugins>Kiln>Objects>Kiln Measure",
    visible = false,
    headless = true)
public final class MeasureCommand extends ObjectCommand {
  @Parameter(
      label = "Labels",
      description = "The label image: 0 is background, and each other whole number an object",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Override
  @Internal
  public BlockWork blockWork(Job job) {
    return measuring(input, labels(), true);
  }

  @Override
  void execute(Run run) {
    Consumer<Table> rows = run.table(ImageOutput.title(input, "objects"), table);
    RoiOutput rois = declareRois(run);
    BlockSource labels = labels();
    if (input.getBitDepth() == 24) {
      throw new KilnException("'" + input.getTitle() + "' is an RGB picture, not a label image.");
    }
    ObjectTable objects = objects(input, labels.shape(), 0);
    PixelScale scale = scale(input, run.job()::notice);
    noteSelection(input, run.job());
    List<Measurements> measured =
        cluster != null
            ? cluster.measure()
            : objects
                .measuring(intensities(), measureOptions(scale))
                .finish(labels, null, quickest(run, labels.shape()));
    if (labels.type() == PixelType.FLOAT32 && ImageFiles.wasRounded(input)) {
      requireExact(measured);
    }
    rows.accept(tabulate(objects, labels, measured, scale, run.job()));
    if (rois != null) {
      rois.accept(new Outlines(labels, 0, run.job()), input);
    }
    run.print("components", measured.stream().mapToLong(Measurements::size).sum());
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm("measure", "Measures a label image into the Results table.", this::onDevice)
            .taking("labels"),
        new DeviceForm(
                "measureIntensity",
                "Measures a label image, and another image inside its objects, into the Results table.",
                this::onDevice)
            .taking("labels", "intensity"));
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.fitToInput(
        "intensity",
        (labels, text) ->
            Arrays.stream(WindowManager.getImageTitles())
                .filter(
                    title ->
                        ImageOutput.title(WindowManager.getImage(title), "labels")
                            .equals(labels.getTitle()))
                .findFirst()
                .orElse(text));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("").image("input", () -> patches(67, 20, 1)).within(1e-9),
        new Example("")
            .image("input", () -> patches(150, 70, 1))
            .image("intensity", () -> ExampleImages.noise(150, 70, 1, 1000, 4))
            .within(1e-9),
        new Example("connectivity=6")
            .image("input", () -> patches(40, 19, 11))
            .image("intensity", () -> ExampleImages.noise(40, 19, 11, 1000, 4))
            .within(1e-9));
  }

  private BlockSource labels() {
    // 0 is background in any case.
    return Pixels.ignoreValue(input) == 0 ? Pixels.of(input) : Pixels.values(input);
  }

  private void onDevice(DeviceCall call) {
    DeviceImage labels = call.input(0);
    List<DeviceImage> values = call.inputs().subList(1, call.inputs().size());
    PixelScale scale = PixelScale.choose(pixel_size, call);
    MeasureOptions options = connected(scale.options());
    Measurements found = Measuring.measure(call.scope(), labels, values, options).download();
    Shape size = labels.shape();
    Shape stack = Shape.of(size.size(Shape.X), size.size(Shape.Y), 1, size.size(2));
    ObjectTable objects =
        new ObjectTable("labels", stack, 0, false, values.isEmpty() ? null : stack);
    call.show(objects.table(Collections.singletonList(found), scale.unit(), true, rows -> {}));
    call.print("components", found.size());
  }

  /** Labels in slanted blocks with many holes, and with gaps between their numbers. */
  private static ImagePlus patches(int width, int height, int slices) {
    SplittableRandom random = new SplittableRandom(6);
    return ExampleImages.of(
        "patches",
        width,
        height,
        slices,
        (x, y, z) ->
            random.nextInt(3) == 0 ? 0 : 1 + 2 * ((x + y / 3 + z) / 9 + 30 * ((y + x / 5) / 7)));
  }

  /** Rounding to float joins neighbouring labels from 2^24 on. */
  private void requireExact(List<Measurements> measured) {
    if (measured.stream().flatMap(Measurements::stream).anyMatch(r -> r.label() >= 1 << 24)) {
      throw new KilnException(
          ("'" + input.getTitle() + "' has labels of 2^24 or more, which ImageJ has rounded.")
              + " Number them from 1, or save them as "
              + Formats.holding(PixelType.INT32)
              + ".");
    }
  }
}
