package kiln.command;

import ij.ImagePlus;
import ij.gui.Roi;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import kiln.command.cluster.BlockWork;
import kiln.command.keys.Role;
import kiln.command.objects.FurtherColumns;
import kiln.command.objects.ObjectTable;
import kiln.command.objects.PixelScale;
import kiln.command.objects.RoiOutput;
import kiln.command.run.Run;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.device.Execution;
import kiln.imagej.Pixels;
import kiln.label.ColdLabelling;
import kiln.label.MeasureOptions;
import kiln.label.Measurements;
import org.scijava.plugin.Parameter;

/** The keys that Kiln Label and Kiln Measure share. */
abstract class ObjectCommand extends KilnCommand {
  private static final String KEEP = "keep";
  private static final String SKIP = "skip";
  private static final String ALL = "all";
  private static final String MAIN = "main";

  @Parameter(
      label = "Connectivity",
      description = "A pixel's neighbours: 4 or 8 in 2D, 6, 18 or 26 in 3D. By default 8 or 26",
      style = Role.CONNECTIVITY + Role.ON_DEVICE + Role.HINT + "8 in 2D and 26 in 3D",
      persist = false,
      required = false)
  Integer connectivity;

  @Parameter(
      label = "Each slice alone",
      description = "Takes each plane of a stack as a 2D image, and adds the column Slice",
      style = Role.EACH_SLICE,
      persist = false)
  boolean slices;

  @Parameter(
      label = "Intensity image",
      description = "An image whose values are measured in each object, in every channel",
      style = Role.NOT_PREVIEWED,
      persist = false,
      required = false)
  ImagePlus intensity;

  @Parameter(
      label = "Table columns",
      description =
          "With main, the table has size, position, outline and intensities, and fits a screen."
              + " With all, it also has boxes, ellipses, Feret diameters and more",
      choices = {ALL, MAIN},
      style = Role.NOT_PREVIEWED + Role.SUGGEST + MAIN,
      persist = false)
  private String columns = ALL;

  @Parameter(
      label = "Missing intensities",
      description = "With keep, a NaN or no-data pixel makes its object's intensities NaN",
      choices = {KEEP, SKIP},
      style = Role.NOT_PREVIEWED + Role.ADVANCED + Role.SUGGEST + SKIP,
      persist = false)
  String nan = KEEP;

  @Parameter(
      label = "Median",
      description = "Adds the column Median, of the intensity image",
      style = Role.NOT_PREVIEWED + Role.ADVANCED,
      persist = false)
  private boolean median;

  @Parameter(
      label = "Parents",
      description =
          "A label image or class map. Adds Parent, its commonest value under each object",
      style = Role.NOT_PREVIEWED + Role.ADVANCED,
      persist = false,
      required = false)
  private ImagePlus parents;

  @Parameter(
      label = "Children",
      description =
          "A label image, as of spots. Adds ChildCount, those whose parent each object is",
      style = Role.NOT_PREVIEWED + Role.ADVANCED,
      persist = false,
      required = false)
  private ImagePlus children;

  @Parameter(
      label = "Pixel size",
      description =
          "Such as 0.5um or 0.5,0.5,2um, or 'intensity' for that image's. By default the input's",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false,
      required = false)
  String pixel_size;

  @Parameter(
      label = "Save table",
      description = "File for the table of objects: .csv or .json",
      style = Role.SAVES_TABLE + Role.MAIN + Role.ADVANCED,
      persist = false,
      required = false)
  File table;

  @Parameter(
      label = "Save ROIs",
      description = "File for each object's outline (.zip), or manager for the ROI Manager",
      style = Role.SAVES_AS + ".zip" + Role.OR_MANAGER + Role.ADVANCED,
      persist = false,
      required = false)
  private File rois;

  /** The image whose values are measured, or null. */
  ImagePlus intensityImage() {
    return intensity;
  }

  final ObjectTable objects(ImagePlus image, Shape labels, int firstChannel) {
    UsageException.require(
        !median || intensityImage() != null, "'median' needs an 'intensity' image.");
    if (parents != null) {
      FurtherColumns.checkFit("parents", parents, labels);
    }
    if (children != null) {
      FurtherColumns.checkFit("children", children, labels);
    }
    Shape values = intensityImage() == null ? null : intensities().shape();
    return new ObjectTable(image.getTitle(), labels, firstChannel, slices, values);
  }

  /** The table of objects, with the further columns that the keys ask for. */
  final Table tabulate(
      ObjectTable objects,
      BlockSource labels,
      List<Measurements> measured,
      PixelScale scale,
      Job job) {
    noteMissing(measured, job);
    FurtherColumns further = new FurtherColumns(labels, objects, measured, job);
    return objects.table(
        measured,
        scale.unit(),
        columns.equals(ALL),
        rows -> {
          if (median) {
            further.addMedians(rows, intensities(), nan.equals(SKIP));
          }
          if (parents != null) {
            further.addParents(rows, parents);
          }
          if (children != null) {
            further.addChildren(rows, children);
          }
        });
  }

  /** Notes keys that only add columns, for a run that makes no table of objects. */
  final void noteUnusedColumns(Job job) {
    if (median || parents != null || children != null) {
      job.notice("'median', 'parents' and 'children' are ignored, as no table of objects is made.");
    }
  }

  /** The execution for labelling or measuring an image, which need not wait for a cold GPU. */
  final Execution quickest(Run run, Shape image) {
    long values = intensityImage() == null ? 0 : intensities().shape().count();
    return ColdLabelling.choose(run.execution(), image, 1 + values / image.count());
  }

  /** Where the outlines go, or null if they are not asked for. */
  final RoiOutput declareRois(Run run) {
    return rois == null ? null : new RoiOutput(rois, run);
  }

  /** 3 if the objects of an image with so many slices are volumes, else 2. */
  final int rank(long sliceCount) {
    return slices || sliceCount == 1 ? 2 : 3;
  }

  /** The values of the intensity image, or null. */
  final BlockSource intensities() {
    return intensityImage() == null ? null : Pixels.values(intensityImage());
  }

  final PixelScale scale(ImagePlus image, Consumer<String> notes) {
    return PixelScale.choose(pixel_size, image, intensity, rank(image.getNSlices()), notes);
  }

  final MeasureOptions measureOptions(PixelScale scale) {
    return connected(scale.options().withSkipNaN(nan.equals(SKIP)));
  }

  /** What a cluster needs to measure the objects of these labels, once they exist. */
  final BlockWork measuring(ImagePlus image, BlockSource labels, boolean shapes) {
    ObjectTable objects = objects(image, labels.shape(), 0);
    MeasureOptions options = measureOptions(scale(image, note -> {})).withShape(shapes);
    BlockSource values = intensities();
    return BlockWork.measuring(labels, site -> objects.valuesAt(site, values), options);
  }

  final MeasureOptions connected(MeasureOptions options) {
    return connectivity == null ? options : options.withConnectivity(connectivity);
  }

  /** How a preview's summary begins, given the printed values. */
  static String countSentence(Map<String, String> values, boolean sliceAlone) {
    String lead = sliceAlone ? "Objects in this slice alone: " : "Objects: ";
    return lead + values.get("components") + ".";
  }

  /** Notes an image's selection, which ImageJ's own commands would keep to. */
  static void noteSelection(ImagePlus image, Job job) {
    Roi roi = image.getRoi();
    if (roi != null && roi.isArea()) {
      job.notice(
          "The selection on '" + image.getTitle() + "' is ignored: all of the image counts.");
    }
  }

  /** Notes objects whose intensities are NaN because a pixel is missing. */
  private void noteMissing(List<Measurements> measured, Job job) {
    long rows = nan.equals(KEEP) ? measured.stream().mapToLong(Measurements::withNaN).sum() : 0;
    if (rows > 0) {
      job.notice(
          ("NaN or no-data pixels of '"
                  + intensityImage().getTitle()
                  + "' make the intensities NaN in ")
              + (rows + (rows == 1 ? " row" : " rows") + ". Add nan=skip to leave them out."));
    }
  }
}
