package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import kiln.command.cubes.CubeCopy;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.imagej.FileStack;
import kiln.imagej.ImageInfos;
import kiln.imagej.cube.CubeViewing;
import kiln.imagej.file.ImageFiles;
import kiln.io.envi.EnviStorage;
import kiln.io.image.ImageFile;
import kiln.io.image.Selectors;
import kiln.spectral.cube.Interleave;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Open Cube: a file of any format as an image. */
@Plugin(
    type = Command.class,
    name = "open-cube",
    label = "Kiln Open Cube",
    description =
        "Opens a cube or any other image that Kiln reads, and tells its size and wavelengths",
    menuPath = "Plugins>Kiln>Spectral Cubes>Kiln Open Cube",
    visible = false,
    headless = true)
public final class OpenCubeCommand extends KilnCommand {
  @Parameter(
      label = "File",
      description = "An image file, a Zarr folder, or a folder or glob of planes",
      style = Role.INPUT,
      persist = false)
  private File input;

  @Parameter(
      label = "Virtual stack",
      description = "Leave the cube on disk even if it fits in memory",
      persist = false)
  private boolean virtual;

  @Parameter(
      label = "Save as",
      description = "Save a copy, in the format of its extension, and show nothing",
      style = Role.SAVES_IMAGE + Role.MAIN + Role.USUALLY + ".hdr" + Role.ADVANCED,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Interleave",
      description = CubeCopy.INTERLEAVE_HELP,
      choices = {CubeCopy.BSQ, CubeCopy.BIL, CubeCopy.BIP},
      style = Role.ADVANCED,
      persist = false)
  private String interleave = CubeCopy.BSQ;

  @Override
  void execute(Run run) {
    Selectors named = Selectors.of(input.getPath());
    boolean shown = output == null && run.wants(null);
    ImagePlus image = shown ? openToShow(named, run.job()) : ImageFiles.open(named);
    try {
      ImageFiles.filesOf(image).forEach(file -> run.load(file.toFile()));
      ImageFiles.warningsOf(image).forEach(run.job()::notice);
      CubeCopy.describe(run, image);
      if (output != null) {
        Interleave order = choice(Interleave.class, interleave);
        CubeCopy.copy(run, image, output, EnviStorage.plain(ImageInfos.storedType(image), order));
      } else if (shown) {
        run.show(CubeViewing.toShow(image, virtual, run.progress()));
      }
    } finally {
      ImageFiles.release(image);
    }
  }

  @Override
  List<Example> examples() {
    Example saving = new Example("interleave=bil").image("input", ExampleImages::cube);
    return Arrays.asList(
        new Example("")
            .file("input", ".hdr", file -> new ConvertCommand().save(saving, "output", file)));
  }

  /**
   * Opens a file to be shown. Of a pyramid it takes the first level whose planes ImageJ can hold.
   */
  private static ImagePlus openToShow(Selectors named, Job job) {
    ImagePlus image = ImageFiles.open(named);
    boolean free = !named.value(Selectors.LEVEL).isPresent();
    int levels = FileStack.fileOf(image).map(ImageFile::levelCount).orElse(1);
    String tooLarge =
        ("'" + image.getTitle() + "' has planes of " + image.getWidth() + " x " + image.getHeight())
            + " pixels, which are too large for ImageJ to show";
    int level = 1;
    while (free && level < levels && !CubeViewing.canShow(image)) {
      image = ImageFiles.open(named.with(Selectors.LEVEL, Integer.toString(++level)));
    }
    if (!CubeViewing.canShow(image)) {
      throw new KilnException(
          tooLarge
              + ". Give commands its path, or save it as .ome.tif or .zarr, which have smaller levels.");
    }
    if (level > 1) {
      job.notice(
          tooLarge
              + ", so this is its level "
              + level
              + ". For the full size, give commands its path.");
    }
    return image;
  }
}
