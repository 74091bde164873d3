package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import kiln.command.forms.DeviceCall;
import kiln.command.forms.DeviceForm;
import kiln.command.forms.Example;
import kiln.command.forms.ImageSpec;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Rehearsals;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.device.Execution;
import kiln.device.HeadStart;
import kiln.device.Scope;
import kiln.imagej.draw.KeypointPictures;
import kiln.imagej.draw.StackKeypoints;
import kiln.imagej.roi.KeypointMask;
import kiln.sift.Keypoints;
import kiln.sift.Sift;
import kiln.sift.SiftOptions;
import kiln.sift.SiftWorkspace;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln SIFT Detect: the keypoints of each plane, as a table, a mask and an overlay. */
@Plugin(
    type = Command.class,
    name = "sift",
    label = "Kiln SIFT Detect",
    description = "Finds the SIFT keypoints of each plane",
    menuPath = "Plugins>Kiln>Alignment and Stitching>Kiln SIFT Detect",
    visible = false,
    headless = true)
public final class SiftCommand extends DetectorCommand {
  private static final int SAMPLE_SIDE = 48;
  private static final int SAMPLE_RUNS = 300;

  @Parameter(
      label = "Image",
      description = "The image or stack to search",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Channel",
      description = "Search only this channel; by default each is searched",
      min = "1",
      style = Role.CHANNEL + Role.ADVANCED,
      persist = false,
      required = false)
  private Integer channel;

  @Parameter(
      label = "Descriptors",
      description = "Add each keypoint's descriptor to the table, as D0 to D127",
      style = Role.ON_DEVICE,
      persist = false)
  private boolean descriptors;

  @Parameter(
      label = "Overlay",
      description = "Show each keypoint's scale and direction in the input's overlay",
      persist = false)
  private boolean overlay = true;

  @Parameter(
      label = "Save table",
      description = "File for the table of keypoints",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Parameter(
      label = "Save mask",
      description = "File for the binary image that is 255 at each keypoint",
      style = Role.SAVES_IMAGE,
      persist = false,
      required = false)
  private File mask;

  @Parameter(
      label = "Save picture",
      description = "File for a picture of the first searched plane with its keypoints drawn in",
      style = Role.SAVES_IMAGE,
      persist = false,
      required = false)
  private File picture;

  private boolean gaps;

  @Override
  void execute(Run run) {
    int[] planes = searchedPlanes();
    gaps = false;
    Consumer<Table> rows = run.table(ImageOutput.title(input, "keypoints"), table);
    ImageOutput dots = run.image(ImageOutput.title(input, "keypoints"), mask).like(input);
    ImageOutput drawing = picture == null ? null : run.image(picture.getName(), picture);
    Shape shape =
        Shape.of(
            input.getWidth(),
            input.getHeight(),
            channel == null ? input.getNChannels() : 1,
            input.getNSlices(),
            input.getNFrames());
    StackKeypoints found =
        Sift.run(
            detectorOptions().withDescriptors(descriptors),
            run.execution(),
            (workspace, job) -> {
              BlockSink sink = run.wants(mask) ? dots.create(shape, PixelType.UINT8) : null;
              return search(planes, sink, workspace, job);
            });
    noteSelection(run, input);
    if (gaps) {
      noteGaps(run, input);
    }
    rows.accept(found.table());
    run.print("keypoints", found.size());
    dots.decorate(image -> image.setDisplayRange(0, 255));
    if (drawing != null) {
      drawing.setPlot(KeypointPictures.picture(input, found));
    }
    if (overlay) {
      run.onShow(() -> KeypointPictures.overlay(input, found));
    }
  }

  /** This fills the time that a GPU takes to start, unless that start would have to wait for it. */
  @Override
  void rehearse(Rehearsals rehearsals) {
    if (rehearsals.areShown() && HeadStart.isSafe()) {
      rehearsals.start(() -> rehearseShowing(rehearsals));
    }
  }

  /** Makes a sample's overlay and table often enough for the optimising compiler. */
  static Keypoints rehearseShowing(Rehearsals rehearsals) {
    byte[] noise = new byte[SAMPLE_SIDE * SAMPLE_SIDE];
    new Random(1).nextBytes(noise);
    // Squares of 3 x 3 equal pixels give more keypoints than single ones do.
    for (int i = 0; i < noise.length; i++) {
      noise[i] = noise[i - i % 3 - i / SAMPLE_SIDE % 3 * SAMPLE_SIDE];
    }
    BlockSource sample = Planes.wrap(Shape.of(SAMPLE_SIDE, SAMPLE_SIDE), PixelType.UINT8, noise);
    Keypoints found =
        Sift.run(
            SiftOptions.defaults().withDescriptors(false),
            Execution.cpu(),
            (workspace, job) -> workspace.detect(sample, job.alone()));
    for (int i = 0; i < SAMPLE_RUNS; i++) {
      KeypointPictures.symbols(found);
    }
    rehearsals.deliver(new StackKeypoints(found).table(), SAMPLE_RUNS);
    return found;
  }

  @Override
  List<DeviceForm> deviceForms() {
    return Arrays.asList(
        new DeviceForm(
                "sift", "Puts SIFT keypoints in the Results table and in a mask.", this::onDevice)
            .inDimensions(2)
            .giving(inputs -> ImageSpec.planeOf(inputs.get(0), PixelType.FLOAT32)));
  }

  /** The second takes a blur too wide for local memory. Match's examples double and describe. */
  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("upscale=false octaves=1")
            .image("input", () -> ExampleImages.spots(1))
            .within(1e-3),
        new Example("sigma=8 upscale=false octaves=1")
            .image("input", ExampleImages::ripples)
            .within(1e-3));
  }

  private void onDevice(DeviceCall call) {
    Scope scope = call.scope();
    Keypoints found =
        Sift.detect(scope, call.input(0), detectorOptions().withDescriptors(descriptors));
    Planes dots = Planes.allocate(call.input(0).shape().with(Shape.CHANNEL, 1), PixelType.UINT8);
    KeypointMask drawing = new KeypointMask(dots);
    drawing.clear(0);
    drawing.draw(found);
    call.store(scope.upload(dots));
    call.show(new StackKeypoints(found).table());
    call.print("keypoints", found.size());
  }

  /** The planes' numbers in the stack, from 1. */
  private int[] searchedPlanes() {
    int channels = input.getNChannels();
    if (channel != null && channel > channels) {
      throw new KilnException(
          "'channel' is " + channel + ", but '" + input.getTitle() + "' has " + channels + ".");
    }
    return IntStream.rangeClosed(1, input.getStackSize())
        .filter(n -> channel == null || (n - 1) % channels + 1 == channel)
        .toArray();
  }

  private StackKeypoints search(int[] planes, BlockSink sink, SiftWorkspace workspace, Job job) {
    Keypoints[] found = new Keypoints[planes.length];
    KeypointMask dots = sink == null ? null : new KeypointMask(sink);
    for (int i = 0; i < planes.length; i++) {
      int index = i;
      int[] at = input.convertIndexToPosition(planes[i]);
      BlockSource plane = plane(input, at[0] - 1, at[1] - 1, at[2] - 1);
      Runnable detect = () -> found[index] = workspace.detect(plane, job.step(index, found.length));
      gaps = gaps || hasGaps(plane, job);
      if (dots == null) {
        detect.run();
      } else {
        // Allocating a plane of the mask takes about as long as a search on a GPU.
        job.both(detect, () -> dots.clear(index));
        dots.draw(found[i]);
      }
    }
    return new StackKeypoints(input, planes, found);
  }
}
