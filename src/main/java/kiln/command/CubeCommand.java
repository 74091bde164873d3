package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.util.List;
import java.util.function.Consumer;
import kiln.command.cubes.CubeReader;
import kiln.command.forms.ImageSpec;
import kiln.command.keys.Role;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.core.BlockSink;
import kiln.core.PixelType;
import kiln.core.Samples;
import kiln.core.Shape;
import kiln.imagej.Metadata;
import kiln.spectral.Cube;
import kiln.spectral.PreprocessOptions;
import kiln.spectral.References;
import org.scijava.plugin.Parameter;

/** The keys of a command that works on one cube: its references and its preprocessing. */
abstract class CubeCommand extends PreprocessingCommand {
  /** The printed number of pixels whose white is not above their dark. */
  static final String UNBALANCED = "unbalanced";

  @Parameter(
      label = "Cube",
      description = "The cube: its bands are channels or slices",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "White reference",
      description = WHITE_HELP,
      style = Role.ON_DEVICE + Role.ANY_HEIGHT,
      persist = false,
      required = false)
  private ImagePlus white;

  @Parameter(
      label = "Dark reference",
      description = DARK_HELP,
      style = Role.ON_DEVICE + Role.ANY_HEIGHT,
      persist = false,
      required = false)
  private ImagePlus dark;

  @Parameter(
      label = "Smoothing window",
      description = WINDOW_HELP,
      min = "0",
      style = Role.ON_DEVICE,
      persist = false)
  private int window = PreprocessOptions.defaults().window();

  ImagePlus input() {
    return input;
  }

  PreprocessOptions preprocessing() {
    return preprocessing(window);
  }

  /** Declares a result with the cube's calibration, whose planes lie along its band axis. */
  ImageOutput result(Run run, String suffix, File file) {
    return run.image(title(suffix), file).like(input).decorate(this::keepBandAxis);
  }

  /** Bands that were slices or frames stay so. */
  private void keepBandAxis(ImagePlus result) {
    int planes = result.getStackSize();
    if (input.getNSlices() > 1) {
      result.setDimensions(1, planes, 1);
    } else if (input.getNFrames() > 1) {
      result.setDimensions(1, 1, planes);
    }
  }

  /** Makes a result's sink, with a named plane of floats for each of some spectra. */
  static BlockSink planes(ImageOutput result, Cube cube, List<String> names) {
    result.decorate(
        image -> {
          for (int k = 0; k < names.size(); k++) {
            Metadata.setLabel(image, k + 1, names.get(k));
          }
        });
    return result.create(Shape.of(cube.width(), cube.height(), names.size()), PixelType.FLOAT32);
  }

  String title(String suffix) {
    return ImageOutput.title(input, suffix);
  }

  /** Hands the cube, with its references, to some work. */
  void withCube(Run run, Consumer<Cube> work) {
    try (CubeReader reader = new CubeReader(run)) {
      work.accept(reader.read(input, white, dark, capture(), this::keptBands));
    }
  }

  /** The references of a cube on a device. */
  References references() {
    return CubeReader.references(white, dark);
  }

  /** What a {@link kiln.spectral.DeviceTransform} with some planes makes of a cube. */
  static Samples resultOf(Samples cube, long planes) {
    return planes == 1 ? ImageSpec.planeOf(cube, PixelType.FLOAT32) : planesOf(cube, planes);
  }

  /** A result of float planes, as wide and as high as a cube. */
  static Samples planesOf(Samples cube, long planes) {
    return new ImageSpec(cube.shape().with(2, planes), PixelType.FLOAT32);
  }
}
