package kiln.command;

import ij.ImagePlus;
import ij.measure.Calibration;
import java.io.File;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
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
import kiln.core.BlockSource;
import kiln.core.KilnException;
import kiln.core.Samples;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.device.Scope;
import kiln.imagej.KeptInfo;
import kiln.imagej.draw.MatchViews;
import kiln.register.Alignment;
import kiln.register.Correspondence;
import kiln.register.MatchOptions;
import kiln.register.Registration;
import kiln.register.Transform;
import kiln.sift.Keypoints;
import kiln.sift.SiftWorkspace;
import net.imglib2.FinalInterval;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln SIFT Match: finds the transform from one image to another, and warps the first. */
@Plugin(
    type = Command.class,
    name = "match",
    label = "Kiln SIFT Match",
    description = "Matches two images' keypoints and warps the first onto the second",
    menuPath = "Plugins>Kiln>Alignment and Stitching>Kiln SIFT Match",
    visible = false,
    headless = true)
public final class MatchCommand extends MatcherCommand {
  @Parameter(
      label = "Image",
      description = "The image that moves; of a stack, the current plane is matched",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Target",
      description = "The image that stays",
      style = Role.ANY_SIZE,
      persist = false)
  private ImagePlus target;

  @Parameter(
      label = "Model",
      description = MODEL_HELP,
      choices = {"translation", "rigid", "similarity", "affine", "homography"},
      style = Role.ON_DEVICE,
      persist = false)
  private String model = choiceFor(MatchOptions.defaults().model());

  @Parameter(
      label = "Select the inliers as points",
      description = "Put the inliers on both images as point selections, in the same order",
      persist = false)
  private boolean points = true;

  @Parameter(
      label = "Save as",
      description = "File for the input warped onto the target, which is shown if there is none",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Save matches",
      description = "File for the table of matches, which is shown if there is none",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Parameter(
      label = "Save transform",
      description = "A .json file for the transform, which Kiln Apply Transforms reads",
      style = Role.SAVES_AS + ".json",
      persist = false,
      required = false)
  private File transform;

  @Parameter(
      label = "Save picture",
      description = "File for the matches side by side, otherwise shown with the warped image",
      style = Role.SAVES_IMAGE + Role.ADVANCED,
      persist = false,
      required = false)
  private File picture;

  @Override
  void execute(Run run) {
    MatchOptions options = matchOptions(model);
    ImageOutput warped = run.image(ImageOutput.title(input, "warped"), output);
    String title = ImageOutput.title(input, "matches");
    boolean drawn = run.wantsPictureBeside(picture, output);
    ImageOutput sideBySide = drawn ? run.image(title, picture) : null;
    Consumer<Table> matches = run.table(title, table);
    Consumer<Alignment> saver = Warps.saver(run, transform);

    Correspondence found =
        Registration.match(currentPlane(input), currentPlane(target), options, run.execution());
    noteDoubts(run, found);
    Alignment alignment = alignment(found, Shape.of(target.getWidth(), target.getHeight()));
    run.print("matches", found.matches().size());
    run.print("inliers", found.inliers());
    if (!found.transform().isPresent()) {
      reportFailure(run, found);
    } else if (run.wants(output)) {
      Warps.warp(input, alignment, interpolation(), warped, run.execution());
      warped.decorate(this::calibrateAsTarget);
    }
    saver.accept(alignment);
    MatchViews views = new MatchViews(found);
    matches.accept(views.table());
    if (drawn) {
      sideBySide.setPlot(views.sideBySide(title, input, target));
    }
    if (points && found.inliers() > 0) {
      run.onShow(() -> views.select(input, target));
    }
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm(
                "match",
                "Puts SIFT matches in the Results table, and warps the input onto the target.",
                this::onDevice)
            .taking("input", "target")
            .inDimensions(2)
            .giving(MatchCommand::onTarget));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("model=translation upscale=false octaves=1")
            .image("input", () -> ExampleImages.spots(1))
            .image("target", () -> ExampleImages.spots(1))
            .within(1e-3),
        new Example("model=similarity ratio=0.9")
            .image("input", ExampleImages::ripples)
            .image("target", ExampleImages::ripples)
            .within(1e-3));
  }

  private void onDevice(DeviceCall call) {
    Scope scope = call.scope();
    MatchOptions options = matchOptions(model);
    Correspondence found;
    try (SiftWorkspace workspace = SiftWorkspace.on(scope, options.detector())) {
      Keypoints from = workspace.detect(SiftWorkspace.plane(scope, call.input(0)));
      Keypoints to = workspace.detect(SiftWorkspace.plane(scope, call.input(1)));
      found = Registration.fit(from, to, workspace.match(from, to, options.ratio()), options);
    }
    if (!found.transform().isPresent()) {
      throw new KilnException(
          "No " + model + " fit explains the " + found.matches().size() + " matches.");
    }
    Alignment alignment = alignment(found, call.input(1).shape());
    call.store(Registration.warp(scope, call.input(0), alignment, interpolation()));
    call.show(new MatchViews(found).table());
    call.print("matches", found.matches().size());
    call.print("inliers", found.inliers());
  }

  /** The warped input has the target's width and height. */
  private static Samples onTarget(List<? extends Samples> inputs) {
    Shape grid = inputs.get(1).shape();
    return ImageSpec.resized(inputs.get(0), grid.size(Shape.X), grid.size(Shape.Y));
  }

  private static BlockSource currentPlane(ImagePlus image) {
    int[] position = image.convertIndexToPosition(image.getCurrentSlice());
    return plane(image, position[0] - 1, position[1] - 1, position[2] - 1);
  }

  /** Says what of the images played no part, and whether another fit is nearly as good. */
  private void noteDoubts(Run run, Correspondence found) {
    for (ImagePlus image : new LinkedHashSet<>(Arrays.asList(input, target))) {
      if (image.getStackSize() > 1) {
        run.job()
            .notice(
                ("Of the " + image.getStackSize() + " planes of '" + image.getTitle() + "', only ")
                    + ("plane " + image.getCurrentSlice() + " was matched."));
      }
      noteSelection(run, image);
      if (hasGaps(currentPlane(image), run.job())) {
        noteGaps(run, image);
      }
    }
    noteOblongPixels(run, input, model);
    int rival = found.rivalInliers(run.job().quiet());
    if (rival > 0) {
      run.job()
          .notice(
              ("Another " + model + " fit has " + rival + " inliers against this one's ")
                  + (found.inliers() + ". The specimen may repeat or move in parts, one fit may")
                  + " follow marks on the camera, or the 'model' may be too simple.");
    }
  }

  private static Alignment alignment(Correspondence found, Shape grid) {
    Alignment alignment =
        Alignment.of(Collections.singletonList(found.transform().orElse(Transform.IDENTITY)))
            .withRegion(new FinalInterval(grid.size(Shape.X), grid.size(Shape.Y)));
    return found.transform().isPresent() ? alignment : alignment.withFailed(0);
  }

  private void reportFailure(Run run, Correspondence found) {
    String message =
        ("No " + model + " fit explains the " + found.matches().size() + " matches between ")
            + (found.input().size() + " and " + found.target().size() + " keypoints.")
            + " If the images do overlap, try a lower 'contrast' or another 'model'.";
    if (output != null) {
      throw new KilnException(message);
    }
    run.job().notice(message);
  }

  /** The warped image lies on the target's grid. */
  private void calibrateAsTarget(ImagePlus warped) {
    Calibration grid = target.getCalibration();
    Calibration own = warped.getLocalCalibration();
    own.pixelWidth = grid.pixelWidth;
    own.pixelHeight = grid.pixelHeight;
    own.xOrigin = grid.xOrigin;
    own.yOrigin = grid.yOrigin;
    own.setZUnit(own.getZUnit());
    own.setXUnit(grid.getXUnit());
    own.setYUnit(grid.getYUnit());
    KeptInfo.moveOnto(target, warped);
  }
}
