package kiln.command.cubes;

import ij.ImagePlus;
import ij.measure.Calibration;
import java.io.File;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.core.BlockSink;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.View;
import kiln.imagej.ClassMaps;
import kiln.imagej.ImageInfos;
import kiln.imagej.KeptInfo;
import kiln.imagej.Pixels;
import kiln.imagej.cube.Cubes;
import kiln.io.Formats;
import kiln.io.disk.SampleType;
import kiln.io.envi.EnviFormat;
import kiln.io.envi.EnviStorage;
import kiln.io.envi.EnviWriter;
import kiln.io.image.Bands;
import kiln.io.image.ImageInfo;
import kiln.io.image.OutputFormat;
import kiln.io.image.OutputFormat.Detail;
import kiln.spectral.Cube;
import kiln.spectral.cube.Interleave;
import kiln.spectral.cube.Interleaving;

/** What opening and saving a cube share: a copy of an image with all that describes it. */
@Internal
public final class CubeCopy {
  public static final String BSQ = "bsq";
  public static final String BIL = "bil";
  public static final String BIP = "bip";
  public static final String INTERLEAVE_HELP =
      "The order of the samples in an ENVI output: by band, by line or by pixel";

  private CubeCopy() {}

  /** Whether the keys for an ENVI output apply to a file, which may be null. */
  public static boolean isEnvi(File file) {
    return file != null && Formats.outputFor(file.toPath()) instanceof EnviFormat;
  }

  /** Copies an image to a file, or with no file to a result. The storage serves only for ENVI. */
  public static void copy(Run run, ImagePlus input, File file, EnviStorage storage) {
    Cube cube = Cubes.stored(input);
    Shape shape = Pixels.of(input).shape();
    PixelType type = cube.samples().type();
    ImageOutput output = run.image(input.getTitle(), file).copyOf(input);
    if (file != null) {
      noteLosses(run, input, Formats.outputFor(file.toPath()));
    }
    if (isEnvi(file)) {
      if (storage.type() == SampleType.FLOAT32 && type.bytes() > 2 && type != PixelType.FLOAT32) {
        run.job().notice("The values are rounded to 32-bit floats, as 'type' asks.");
      }
      BlockSink sink = ((EnviWriter) output.writer()).create(shape, type, storage);
      if (storage.interleave() == Interleave.BSQ) {
        copyPlanes(run, input, cube, View.reshape(sink, shape));
      } else {
        try (CubeReader reader = new CubeReader(run)) {
          Interleaving.copy(reader.read(input, cube), sink, storage.interleave(), run.progress());
        }
      }
    } else if (run.wants(file)) {
      copyPlanes(run, input, cube, output.create(shape, type));
      // ImageJ opens no TIFF of doubles, so those are saved as floats. Unsigned 32-bit integers
      // also arrive as doubles, but TIFF holds them exactly.
      boolean whole = file != null && ImageInfos.storedType(input) == SampleType.UINT32;
      if (type == PixelType.FLOAT64 && !output.holds(type) && !whole) {
        run.job()
            .notice(
                "The values are rounded to 32-bit floats. Only "
                    + Formats.holding(type)
                    + " keeps them.");
      }
    }
  }

  /** Fills a sink that has the image's own axes, reading each sample once. */
  private static void copyPlanes(Run run, ImagePlus input, Cube cube, BlockSink sink) {
    if (cube.interleave() == Interleave.BSQ) {
      Blocks.copy(Pixels.of(input), sink, run.progress());
    } else {
      Interleaving.copy(
          cube, View.reshape(sink, cube.planar().shape()), Interleave.BSQ, run.progress());
    }
  }

  /** Tells what describes an image, but has no place in the format of its copy. */
  private static void noteLosses(Run run, ImagePlus input, OutputFormat format) {
    String lost =
        Arrays.stream(Detail.values())
            .filter(detail -> !format.keeps(detail) && has(input, detail))
            .map(Detail::toString)
            .collect(Collectors.joining(", "));
    if (!lost.isEmpty()) {
      run.job().notice("The copy lacks the image's " + lost + ". A .tif file would keep that.");
    }
  }

  private static boolean has(ImagePlus image, Detail detail) {
    Calibration calibration = image.getCalibration();
    switch (detail) {
      case PIXEL_SIZE:
        return calibration.scaled();
      case NO_DATA:
        return !Double.isNaN(Pixels.ignoreValue(image));
      case CLASS_NAMES:
        return !ClassMaps.classesOf(image).isEmpty();
      case BANDS:
        Bands bands = ImageInfos.bandsOf(image);
        return bands.hasWavelengths() || image.getNChannels() > 1 && bands.hasNames();
      case GEOREFERENCE:
        return KeptInfo.of(image).flatMap(ImageInfo::georeference).isPresent();
      case ORIGIN:
        return calibration.xOrigin != 0 || calibration.yOrigin != 0 || calibration.zOrigin != 0;
      case VALUE_CALIBRATION:
        return calibration.calibrated() && !calibration.isSigned16Bit();
      default:
        return image.getOverlay() != null && image.getOverlay().size() > 0;
    }
  }

  /** Prints what a cube is. */
  public static void describe(Run run, ImagePlus input) {
    Cube cube = Cubes.stored(input);
    Cubes.unitNote(input).ifPresent(run.job()::notice);
    run.print("samples", cube.width());
    run.print("lines", cube.height());
    run.print("bands", cube.bands());
    run.print("type", ImageInfos.storedType(input).toString());
    run.print("interleave", cube.interleave().name().toLowerCase(Locale.ROOT));
    Arrays.stream(cube.wavelengths()).min().ifPresent(nm -> run.print("min_wavelength", nm));
    Arrays.stream(cube.wavelengths()).max().ifPresent(nm -> run.print("max_wavelength", nm));
    run.print("bad_bands", cube.badBands().cardinality());
  }
}
