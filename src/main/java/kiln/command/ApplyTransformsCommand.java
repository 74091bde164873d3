package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import kiln.command.alignment.Warps;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.Example;
import kiln.command.forms.ImageSpec;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.KilnException;
import kiln.core.Samples;
import kiln.core.Shape;
import kiln.io.TransformFile;
import kiln.register.Alignment;
import kiln.register.Interpolation;
import kiln.register.Registration;
import kiln.register.Transform;
import kiln.register.warp.SliceShift;
import kiln.register.warp.WarpPlan;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Apply Transforms: warps an image by the transforms that Align or Match saved. */
@Plugin(
    type = Command.class,
    name = "apply-transforms",
    label = "Kiln Apply Transforms",
    description = "Moves an image's planes by saved transforms",
    menuPath = "Plugins>Kiln>Alignment and Stitching>Kiln Apply Transforms",
    visible = false,
    headless = true)
public final class ApplyTransformsCommand extends KilnCommand {
  @Parameter(
      label = "Image",
      description = "The image or stack to move",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Transforms",
      description = "A .json file with one transform, or one per frame, slice or channel",
      style = Role.HANDED_ON + Role.ON_DEVICE,
      persist = false)
  private File transforms;

  @Parameter(
      label = "Interpolation",
      description = Warps.INTERPOLATION_HELP,
      choices = {Warps.LINEAR, Warps.NEAREST, Warps.CUBIC},
      style = Role.ON_DEVICE,
      persist = false)
  private String interpolation = Warps.LINEAR;

  @Parameter(
      label = "Save as",
      description = "File for the result, which is shown if there is none",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Override
  void execute(Run run) {
    Alignment alignment = TransformFile.read(run.load(transforms));
    int count = alignment.transforms().size();
    int planes = Warps.length(input, alignment.isOfChannels());
    String planeName = Warps.planeName(input, alignment.isOfChannels());
    if (count != 1 && count != planes) {
      throw new KilnException(
          (transforms + " holds " + count + " transforms, but '" + input.getTitle() + "' has ")
              + (planes + " " + planeName + (planes == 1 ? "." : "s.")));
    }
    if (count == 1 && !alignment.isAligned(0)) {
      throw new KilnException("The only transform in " + transforms + " is marked as failed.");
    }
    ImageOutput result = run.image(ImageOutput.title(input, "transformed"), output);
    Warps.warp(input, alignment, interpolation(), result, run.execution());
    Warps.report(run, alignment, planeName);
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm("applyTransforms", "Moves planes by saved transforms.", this::onDevice)
            .giving(inputs -> resultOf(inputs.get(0))));
  }

  @Override
  List<Example> examples() {
    Alignment shift = Alignment.of(Collections.singletonList(Transform.translation(1.25, -2.5)));
    Consumer<Path> writer = file -> TransformFile.write(shift, file);
    return Arrays.asList(
        new Example("")
            .image("input", ExampleImages::ripples)
            .file("transforms", ".json", writer)
            .within(1e-3),
        new Example("interpolation=cubic")
            .image("input", () -> ExampleImages.spots(2))
            .file("transforms", ".json", writer)
            .within(1e-3));
  }

  private void onDevice(DeviceCall call) {
    Alignment alignment = TransformFile.read(transforms.toPath());
    call.store(Registration.warp(call.scope(), call.input(0), alignment, interpolation()));
  }

  /** The result is as large as the transforms' region, if they have one. */
  private Samples resultOf(Samples image) {
    Alignment alignment = TransformFile.read(transforms.toPath());
    Shape shifted = SliceShift.shapeOf(image.shape(), alignment);
    return new ImageSpec(new WarpPlan(shifted, alignment, interpolation()).output, image.type());
  }

  private Interpolation interpolation() {
    return choice(Interpolation.class, interpolation);
  }
}
