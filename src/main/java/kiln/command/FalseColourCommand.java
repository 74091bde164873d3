package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import kiln.command.forms.DialogRules;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.imagej.cube.Cubes;
import kiln.spectral.Cube;
import kiln.spectral.cube.FalseColour;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln False Colour: three bands as an RGB picture. */
@Plugin(
    type = Command.class,
    name = "false-colour",
    label = "Kiln False Colour",
    description = "Makes a colour picture of three bands, to draw ROIs on",
    menuPath = "Plugins>Kiln>Spectral Cubes>Kiln False Colour",
    visible = false,
    headless = true)
public final class FalseColourCommand extends KilnCommand {
  private static final String BAND = ": a number from 1, or a wavelength as in ";
  private static final String[] KEYS = {"red", "green", "blue"};

  @Parameter(
      label = "Cube",
      description = "The cube to picture",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Red band",
      description = "The band to show in red" + BAND + "640nm",
      style = Role.HINT + "automatic",
      persist = false,
      required = false)
  private String red;

  @Parameter(
      label = "Green band",
      description = "The band to show in green" + BAND + "550nm",
      style = Role.HINT + "automatic",
      persist = false,
      required = false)
  private String green;

  @Parameter(
      label = "Blue band",
      description = "The band to show in blue" + BAND + "460nm",
      style = Role.HINT + "automatic",
      persist = false,
      required = false)
  private String blue;

  @Parameter(
      label = "Saturated (%)",
      description = "The percentage of each band's pixels to clip at either end",
      min = "0",
      max = "49",
      style = Role.ADVANCED,
      persist = false)
  private double saturated = 1;

  @Parameter(
      label = "Save as",
      description = "Save the picture as .png, .tif or .hdr",
      style = Role.SAVES_IMAGE + Role.MAIN + Role.USUALLY + ".png",
      persist = false,
      required = false)
  private File output;

  @Override
  void execute(Run run) {
    Cube cube = Cubes.of(input);
    Cubes.unitNote(input).ifPresent(run.job()::notice);
    int[] bands = FalseColour.defaultBands(cube, Cubes.displayBands(input));
    String[] chosen = {red, green, blue};
    for (int i = 0; i < bands.length; i++) {
      bands[i] = chosen[i] == null ? bands[i] : FalseColour.band(cube, KEYS[i], chosen[i]);
      run.print(KEYS[i], bands[i] + 1);
    }
    ImageOutput picture =
        run.image(ImageOutput.title(input, "colour"), output)
            .like(input)
            .rgb()
            .decorate(image -> Cubes.markAsPictureOf(input, image));
    Shape shape = Shape.of(cube.width(), cube.height(), bands.length);
    FalseColour.render(
        cube, bands, saturated / 100, picture.create(shape, PixelType.UINT8), run.progress());
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    rules.preferInput(image -> image.getStackSize() > 1);
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(new Example("red=450.5nm").image("input", ExampleImages::cube));
  }
}
