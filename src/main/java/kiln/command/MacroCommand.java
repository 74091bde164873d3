package kiln.command;

import ij.ImagePlus;
import ij.WindowManager;
import ij.plugin.filter.Analyzer;
import java.io.File;
import java.util.Objects;
import java.util.function.Consumer;
import kiln.command.cubes.CubeCopy;
import kiln.command.forms.DialogRules;
import kiln.command.keys.Keys;
import kiln.command.keys.Role;
import kiln.command.run.Run;
import kiln.core.Internal;
import kiln.core.Table;
import kiln.imagej.ImageInfos;
import kiln.imagej.SourceStack;
import kiln.imagej.Tables;
import kiln.imagej.cube.CubeViewing;
import kiln.imagej.macro.MacroRun;
import kiln.io.disk.Spill;
import kiln.io.envi.EnviStorage;
import kiln.spectral.cube.Interleave;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/**
 * A user's macro as a command, for Kiln Batch alone. The batch gives it an empty {@link
 * kiln.imagej.macro.Workspace}.
 */
@Internal
@Plugin(
    type = Command.class,
    name = Catalogue.MACRO,
    label = "Macro",
    description = "Runs a macro on the input, and saves its last image and its Results table",
    visible = false,
    headless = true)
public final class MacroCommand extends KilnCommand {
  /** The printed value that is 0 if the macro left no image, and otherwise 1. */
  public static final String IMAGES = "images";

  @Parameter(
      label = "Image",
      description = "The image that is active when the macro starts",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Macro file",
      description = "The macro to run on each input, which is then the active image",
      persist = false)
  private File macro;

  @Parameter(
      label = "Argument",
      description = "What the macro gets from getArgument(), such as {dir}/{name:_dapi=_gfp}.tif",
      style = Role.IMAGE_OR_TABLE,
      persist = false,
      required = false)
  private String argument;

  @Parameter(
      label = "Save last image as",
      description = "The file for the image that is active when the macro ends",
      style = Role.SAVES_IMAGE + Role.MAIN,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Save Results as",
      description = "The .csv or .json file for the macro's Results table",
      style = Role.SAVES_TABLE + Role.MAIN,
      persist = false,
      required = false)
  private File table;

  @Override
  void execute(Run run) {
    Consumer<Table> results = run.table("Results", table);
    editable(run).show();
    MacroRun.perform(run.load(macro), Objects.toString(argument, ""), run.job()::notice);
    Table rows = Tables.fromResults(Analyzer.getResultsTable(), "File");
    results.accept(rows);
    run.print("device", "as in the macro");
    run.print("rows", rows.rows());
    if (output != null) {
      ImagePlus last = WindowManager.getCurrentImage();
      run.print(IMAGES, last == null ? 0 : 1);
      if (last == null) {
        run.job().notice("The macro closed all its images, so none is saved.");
      } else {
        CubeCopy.copy(
            run, last, output, EnviStorage.plain(ImageInfos.storedType(last), Interleave.BSQ));
      }
    }
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    Keys.of(this).with(Role.EXECUTION).forEach(key -> rules.showIf(key.name(), state -> false));
  }

  /** The input as ImageJ would open it. Changes to a virtual stack's planes would be lost. */
  private ImagePlus editable(Run run) {
    SourceStack.loadCurrentPlane(input);
    double min = input.getDisplayRangeMin();
    double max = input.getDisplayRangeMax();
    ImagePlus image = CubeViewing.toShow(input, false, run.job());
    if (image.getStack().isVirtual() && Spill.isNeeded((long) image.getSizeInBytes())) {
      run.job()
          .notice(
              "The image is too large for memory, so the macro has it as a virtual stack, whose"
                  + " pixels ImageJ's own commands cannot change.");
    } else if (image.getStack().isVirtual()) {
      image.setStack(image.getStack().duplicate());
    }
    // Thresholds and conversions depend on the display range, which was just chosen for viewing.
    if (!image.isComposite() && image.getBitDepth() != 24) {
      image.setDisplayRange(min, max);
    }
    for (int channel = image.isComposite() ? image.getNChannels() : 1; channel >= 1; channel--) {
      image.setC(channel);
      if (image.getDisplayRangeMin() >= image.getDisplayRangeMax()) {
        image.resetDisplayRange();
      }
    }
    return image;
  }
}
