package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import kiln.command.alignment.Warps;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Rehearsals;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.BlockSource;
import kiln.core.KilnException;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.core.View;
import kiln.imagej.Pixels;
import kiln.imagej.draw.Drift;
import kiln.imagej.draw.Fonts;
import kiln.register.AlignOptions;
import kiln.register.Alignment;
import kiln.register.ColdAlignment;
import kiln.register.Registration;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/**
 * Kiln SIFT Align: aligns a hyperstack's frames, its slices if it has one frame, or its channels.
 */
@Plugin(
    type = Command.class,
    name = "align",
    label = "Kiln SIFT Align",
    description = "Aligns the frames of a time-lapse, the slices of a stack, or channels",
    menuPath = "Plugins>Kiln>Alignment and Stitching>Kiln SIFT Align",
    visible = false,
    headless = true)
public final class AlignCommand extends MatcherCommand {
  private static final AlignOptions DEFAULTS = AlignOptions.defaults();

  private static final String PREVIOUS = "previous";
  private static final String CHANNELS = "channels";

  @Parameter(
      label = "Stack",
      description = "The stack or hyperstack to align",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Model",
      description = MODEL_HELP,
      choices = {"translation", "rigid", "similarity", "affine", "homography"},
      persist = false)
  private String model = choiceFor(DEFAULTS.matching().model());

  @Parameter(
      label = "Align along",
      description = "auto for the frames, or the slices if there is one frame; or the channels",
      choices = {"auto", CHANNELS},
      persist = false)
  private String along = "auto";

  @Parameter(
      label = "Correct drift along z too",
      description = "Also shift the stack of each frame or channel along z",
      persist = false)
  private boolean z = DEFAULTS.z();

  @Parameter(
      label = "Align each plane to",
      description = "previous to align each plane to the one before, or the number of a fixed one",
      persist = false)
  private String reference = PREVIOUS;

  @Parameter(
      label = "Channel",
      description =
          "The channel to align by; all move with it. With along=channels, the one that stays",
      min = "1",
      style = Role.CHANNEL,
      persist = false)
  private int channel = 1;

  @Parameter(
      label = "Refine on the intensities",
      description = "Refine on the intensities, and try phase correlation where matching fails",
      persist = false)
  private boolean refine = DEFAULTS.refine();

  @Parameter(
      label = "Crop to the common area",
      description = "Keep only the largest rectangle that every plane covers",
      persist = false)
  private boolean crop = DEFAULTS.crop();

  @Parameter(
      label = "Save as",
      description = "File for the aligned stack, which is shown if there is none",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Save transforms",
      description = "A .json file for the transforms, which Kiln Apply Transforms reads",
      style = Role.SAVES_AS + ".json" + Role.HANDED_ON,
      persist = false,
      required = false)
  private File transforms;

  @Parameter(
      label = "Save drift table",
      description = "File for each plane's drift, rotation and scale",
      style = Role.SAVES_TABLE + Role.MAIN + Role.ADVANCED,
      persist = false,
      required = false)
  private File table;

  @Parameter(
      label = "Save drift plot",
      description = "File for the drift plot, which is otherwise shown with the aligned stack",
      style = Role.SAVES_IMAGE + Role.ADVANCED,
      persist = false,
      required = false)
  private File plot;

  @Override
  void execute(Run run) {
    AlignOptions options = options();
    BlockSource stack = guide();
    ImageOutput aligned = run.image(ImageOutput.title(input, "aligned"), output);
    boolean plotted = run.wantsPictureBeside(plot, output);
    ImageOutput picture = plotted ? run.image(ImageOutput.title(input, "drift"), plot) : null;
    Consumer<Table> drifts = run.tableIfSaved("Drift", table);
    Consumer<Alignment> saver = Warps.saver(run, transforms);

    Alignment alignment = Registration.align(stack, options, run.execution());
    noteSelection(run, input);
    noteOblongPixels(run, input, model);
    if (hasGaps(View.of(stack).at(Shape.FRAME, 0), run.job())) {
      noteGaps(run, input);
    }
    saver.accept(alignment);
    if (run.wants(output)) {
      Warps.warp(input, alignment, interpolation(), aligned, run.execution());
    }
    if (alongChannels() && input.getNFrames() > 1) {
      run.job().notice("The channels were aligned in the first frame, which moves all frames.");
    }
    String axis = alongChannels() ? "Channel" : input.getNFrames() > 1 ? "Frame" : "Slice";
    Drift drift = new Drift(alignment, input, axis, z);
    drifts.accept(drift.table());
    if (plotted) {
      picture.setPlot(drift.plot(ImageOutput.title(input, "drift")));
      if (!Fonts.available()) {
        run.job()
            .notice(
                "Java finds no fonts, so the drift plot has no axes: x is blue, y orange"
                    + (z ? ", z green." : "."));
      }
    }
    Warps.report(run, alignment, planeName());
  }

  @Override
  boolean alwaysUsesDevice() {
    return false;
  }

  @Override
  void rehearse(Rehearsals rehearsals) {
    rehearsals.start(ColdAlignment::rehearseSearch);
    rehearsals.start(ColdAlignment::rehearseRefinement);
    rehearsals.start(ColdAlignment::rehearseWarp);
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.preferInput(image -> image.getStackSize() > 1);
    rules.suggest("reference", PREVIOUS, "1");
    rules.showIf("along", form -> form.inputMay(image -> image.getNChannels() > 1));
    rules.showIf(
        "z",
        form ->
            form.inputMay(
                image -> image.getNSlices() > 1 && image.getStackSize() > image.getNSlices()));
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("model=translation upscale=false octaves=1")
            .image("input", () -> ExampleImages.spots(2))
            .within(1e-2));
  }

  private AlignOptions options() {
    AlignOptions options =
        DEFAULTS
            .withMatching(matchOptions(model))
            .withRefine(refine)
            .withCrop(crop)
            .withZ(z)
            .withChannels(alongChannels());
    String text = reference.trim();
    if (text.equalsIgnoreCase(PREVIOUS)) {
      if (alongChannels()) {
        requireAtMost("channel", channel, length(), "channel");
      }
      return alongChannels() ? options.withReference(channel - 1) : options;
    }
    UsageException.require(
        text.matches("0*[1-9]\\d{0,8}"),
        "'reference' must be previous or a plane's number from 1, not '" + reference + "'.");
    int plane = Integer.parseInt(text);
    requireAtMost("reference", plane, length(), planeName());
    UsageException.require(
        !alongChannels() || channel == 1 || channel == plane,
        "With along=channels, 'reference' and 'channel' both name the channel that stays. Give one.");
    return options.withReference(plane - 1);
  }

  private boolean alongChannels() {
    return along.equals(CHANNELS);
  }

  private int length() {
    return Warps.length(input, alongChannels());
  }

  private String planeName() {
    return Warps.planeName(input, alongChannels());
  }

  /** The chosen channel, with the planes to align as its frames, or all channels to align them. */
  private BlockSource guide() {
    if (alongChannels()) {
      if (length() == 1) {
        throw new KilnException(
            "'" + input.getTitle() + "' has one channel, so along=channels has nothing to align.");
      }
      return Pixels.of(input);
    }
    if (z && input.getNFrames() == 1) {
      throw new KilnException(
          "'z' needs a time-lapse of stacks, or along=channels, but '"
              + input.getTitle()
              + "' has one frame.");
    }
    if (length() == 1) {
      throw new KilnException(
          ("'" + input.getTitle() + "' has one slice and one frame, so there is nothing to align.")
              + (input.getNChannels() > 1 ? " To align its channels, give along=channels." : "")
              + " For two separate images, use Kiln SIFT Match.");
    }
    requireAtMost("channel", channel, input.getNChannels(), "channel");
    int colours = input.getBitDepth() == 24 ? Pixels.RGB_CHANNELS : 1;
    View chosen = View.of(Pixels.of(input)).crop(Shape.CHANNEL, (channel - 1L) * colours, colours);
    return input.getNFrames() > 1
        ? chosen
        : chosen.axes(Shape.X, Shape.Y, Shape.CHANNEL, Shape.FRAME, Shape.SLICE);
  }

  private void requireAtMost(String key, int value, int count, String name) {
    if (value > count) {
      throw new KilnException(
          ("'" + key + "' is " + value + ", but '" + input.getTitle() + "' has ")
              + (count + " " + name + (count == 1 ? "." : "s.")));
    }
  }
}
