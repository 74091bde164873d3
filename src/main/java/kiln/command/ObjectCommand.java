package kiln.command;

import ij.ImagePlus;
import ij.measure.Calibration;
import java.io.File;
import kiln.core.Shape;
import kiln.label.MeasureOptions;
import org.scijava.plugin.Parameter;

/** The keys that Kiln Label and Kiln Measure share. */
abstract class ObjectCommand extends KilnCommand {
  @Parameter(
      label = "Connectivity",
      description = "A pixel's neighbours: 4 or 8 in 2D, 6, 18 or 26 in 3D. By default 8 or 26",
      persist = false,
      required = false)
  Integer connectivity;

  @Parameter(
      label = "Each slice alone",
      description = "Takes each plane of a stack as a 2D image, and adds the column Slice",
      persist = false,
      required = false)
  boolean slices;

  @Parameter(
      label = "Intensity image",
      description = "An image whose values are measured in each object, in every channel",
      persist = false,
      required = false)
  ImagePlus intensity;

  @Parameter(
      label = "Save table",
      description = "File for the table of objects: .csv or .json",
      style = Key.SAVE + "," + Key.ADVANCED,
      persist = false,
      required = false)
  File table;

  final ObjectTable objects(ImagePlus image, Shape labels, int firstChannel) {
    return new ObjectTable(image, labels, firstChannel, slices, intensity);
  }

  /** Options with an image's pixel size, and its origin as ImageJ means it. */
  final MeasureOptions measureOptions(ImagePlus image) {
    Calibration c = image.getCalibration();
    double width = Math.abs(c.pixelWidth);
    double height = Math.abs(c.pixelHeight);
    // Files of one plane often give no depth.
    double depth = Math.abs(c.pixelDepth) > 0 ? Math.abs(c.pixelDepth) : 1;
    MeasureOptions options =
        MeasureOptions.defaults()
            .withSpacing(width, height, depth)
            .withOrigin(-c.xOrigin * width, -c.yOrigin * height, -c.zOrigin * depth);
    return connectivity == null ? options : options.withConnectivity(connectivity);
  }
}
