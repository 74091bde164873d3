package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import kiln.command.cubes.CubeCopy;
import kiln.command.forms.Example;
import kiln.command.keys.Role;
import kiln.command.run.Run;
import kiln.command.samples.ExampleImages;
import kiln.core.UsageException;
import kiln.imagej.ImageInfos;
import kiln.io.disk.SampleType;
import kiln.io.envi.EnviStorage;
import kiln.spectral.cube.Interleave;
import org.scijava.command.Command;
import org.scijava.plugin.Parameter;
import org.scijava.plugin.Plugin;

/** Kiln Save Cube: any image in any format that Kiln writes, with its values unchanged. */
@Plugin(
    type = Command.class,
    name = "convert",
    label = "Kiln Save Cube",
    description = "Saves any image as ENVI, TIFF, OME-TIFF, OME-Zarr or .npy",
    menuPath = "Plugins>Kiln>Spectral Cubes>Kiln Save Cube",
    visible = false,
    headless = true)
public final class ConvertCommand extends KilnCommand {
  private static final String SAME = "same";
  private static final String LITTLE = "little";

  @Parameter(
      label = "Image",
      description = "The cube or other image to save",
      style = Role.INPUT,
      persist = false)
  private ImagePlus input;

  @Parameter(
      label = "Save as",
      description =
          "A .hdr (with its binary beside it as .img), .tif, .ome.tif, .zarr or .npy file",
      style = Role.SAVES_IMAGE + Role.MAIN + Role.USUALLY + ".hdr" + Role.NEEDED_IN_DIALOG,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Interleave",
      description = CubeCopy.INTERLEAVE_HELP,
      choices = {CubeCopy.BSQ, CubeCopy.BIL, CubeCopy.BIP},
      persist = false)
  private String interleave = CubeCopy.BSQ;

  @Parameter(
      label = "Data type",
      description = "The type of an ENVI output. A value that it cannot hold is an error",
      choices = {
        SAME, "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"
      },
      style = Role.ADVANCED,
      persist = false)
  private String type = SAME;

  @Parameter(
      label = "Byte order",
      description = "The byte order of an ENVI output",
      choices = {LITTLE, "big"},
      style = Role.ADVANCED,
      persist = false)
  private String byte_order = LITTLE;

  @Parameter(
      label = "Compress",
      description = "Compress an ENVI output's binary with gzip",
      style = Role.ADVANCED,
      persist = false)
  private boolean gzip;

  @Override
  void execute(Run run) {
    boolean little = byte_order.equals(LITTLE);
    UsageException.require(
        CubeCopy.isEnvi(output) || type.equals(SAME) && little && !gzip,
        "'type', 'byte_order' and 'gzip' need an ENVI output, whose name ends in .hdr.");
    EnviStorage storage =
        new EnviStorage(
            type.equals(SAME) ? ImageInfos.storedType(input) : choice(SampleType.class, type),
            choice(Interleave.class, interleave),
            little ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN,
            gzip);
    CubeCopy.describe(run, input);
    CubeCopy.copy(run, input, output, storage);
  }

  @Override
  List<Example> examples() {
    return Arrays.asList(
        new Example("interleave=bip type=float64 gzip")
            .image("input", ExampleImages::cube)
            .onlyToFiles());
  }
}
