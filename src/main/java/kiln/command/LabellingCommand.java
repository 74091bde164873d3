package kiln.command;

import ij.ImagePlus;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import kiln.command.forms.DialogRules;
import kiln.command.keys.Role;
import kiln.command.objects.ObjectFinder;
import kiln.command.objects.ObjectTable;
import kiln.command.objects.PixelScale;
import kiln.command.objects.RoiOutput;
import kiln.command.run.ImageOutput;
import kiln.command.run.Rehearsals;
import kiln.command.run.Run;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.Table;
import kiln.core.UsageException;
import kiln.core.View;
import kiln.device.DeviceImage;
import kiln.device.Execution;
import kiln.imagej.Canvas;
import kiln.imagej.ClassMaps;
import kiln.imagej.ImageInfos;
import kiln.imagej.Pixels;
import kiln.imagej.draw.LabelColours;
import kiln.imagej.roi.Outlines;
import kiln.io.Formats;
import kiln.io.disk.SampleStore;
import kiln.label.ColdLabelling;
import kiln.label.LabelOptions;
import kiln.label.Measurements;
import kiln.label.hyperstack.HyperstackLabelling;
import kiln.label.hyperstack.HyperstackMeasuring;
import org.scijava.plugin.Parameter;

/** The filters, tables and outputs of the commands that find objects in an image. */
abstract class LabellingCommand extends ObjectCommand {
  /** ImageJ's widest pixels are floats, which hold every whole number up to this one. */
  private static final int MAX_IMAGEJ_LABEL = 1 << 24;

  /** Finding the objects in so many voxels takes longer than a rehearsal does. */
  private static final long LARGE_VOLUME = 1 << 27;

  @Parameter(
      label = "Smallest size",
      description = "Drops objects of fewer pixels, or of a smaller area or volume, as in 50um",
      min = "0",
      style = Role.OBJECT_SIZE + Role.ON_DEVICE,
      persist = false)
  private String min_size = "0";

  @Parameter(
      label = "Largest size",
      description = "Drops objects of more pixels, or of a larger area or volume",
      min = "1",
      style = Role.OBJECT_SIZE + Role.ON_DEVICE + Role.ADVANCED,
      persist = false,
      required = false)
  private String max_size;

  @Parameter(
      label = "Exclude objects on edges",
      description = "Drops objects that touch the image's edge, or in 3D its first or last slice",
      style = Role.ON_DEVICE,
      persist = false)
  private boolean exclude_edges;

  @Parameter(
      label = "Measure the image's intensities",
      description = "Takes the input as the intensity image, unless another is given",
      style = Role.NOT_PREVIEWED + Role.SUGGEST + "true",
      persist = false)
  private boolean measure_input;

  @Parameter(
      label = "Measure",
      description = "Shows the table and the summary. Without it, only those with a file are made",
      style = Role.NOT_PREVIEWED + Role.ADVANCED,
      persist = false)
  private boolean measure = true;

  @Parameter(
      label = "Draw outlines",
      description = "Puts each object's outline on the result, as an overlay",
      style = Role.NOT_PREVIEWED + Role.ADVANCED,
      persist = false)
  private boolean outlines;

  @Parameter(
      label = "Save labels",
      description = "File for the label image: .tif, .hdr or .png",
      style = Role.SAVES_IMAGE + Role.MAIN + Role.ADVANCED,
      persist = false,
      required = false)
  private File output;

  @Parameter(
      label = "Save summary",
      description = "File for the table with a row per channel and frame: .csv or .json",
      style = Role.SAVES_TABLE + Role.ADVANCED,
      persist = false,
      required = false)
  private File summary;

  abstract ImagePlus input();

  /** The one channel to work on, from 1, or null for each. */
  abstract Integer channel();

  /** Prepares to find the objects of the {@link #chosenChannels} that pass some filters. */
  abstract ObjectFinder finder(LabelOptions filters, PixelScale scale, Run run);

  /** Where to find and measure the objects of an image. */
  Execution executionFor(Run run, Shape image) {
    return run.execution();
  }

  @Override
  final ImagePlus intensityImage() {
    return intensity == null && measure_input ? input() : intensity;
  }

  @Override
  void addDialogRules(DialogRules rules) {
    super.addDialogRules(rules);
    // After a run its labels are the active image, but the next run is usually another try.
    rules.preferInput(
        image -> !ImageInfos.isMarkedAsLabels(image) || !ClassMaps.classesOf(image).isEmpty());
    rules.showIf("measure_input", form -> form.text("intensity").isEmpty());
  }

  @Override
  final void execute(Run run) {
    ImagePlus input = input();
    BlockSource stored = chosenChannels(Pixels.of(input));

    ObjectTable found = objects(input, stored.shape(), firstChannel());
    ImageOutput image = run.image(ImageOutput.title(input, "labels"), output).like(input).labels();
    Consumer<Table> objectRows = declare(run, "objects", table);
    Consumer<Table> summaryRows = declare(run, "summary", summary);
    RoiOutput rois = declareRois(run);
    boolean measures = objectRows != null || summaryRows != null;
    PixelScale scale = scale(input, measures ? run.job()::notice : note -> {});
    LabelOptions options = labelOptions(scale, input.getNSlices());
    if (objectRows == null) {
      noteUnusedColumns(run.job());
    }
    if (pixel_size != null) {
      image.decorate(scale::applyTo);
    }
    noteSelection(input, run.job());
    if (objectRows != null && rank(input.getNSlices()) == 3) {
      rehearseVolume(stored.shape());
    }
    boolean kept = run.wants(output);
    Execution execution = executionFor(run, stored.shape());
    try (ObjectFinder finder = finder(options, scale, run);
        SampleStore store = new SampleStore()) {
      HyperstackLabelling labelling =
          new HyperstackLabelling(stored.shape(), found.sites(), finder);
      if (!kept && !measures && rois == null) {
        print(run, labelling.count(execution), finder);
        return;
      }
      boolean limited = kept && !image.holds(PixelType.INT32);
      HyperstackMeasuring measuring =
          measures
              ? found.measuring(intensities(), measureOptions(scale).withShape(objectRows != null))
              : null;
      int[] counts =
          cluster != null
              ? cluster.label(image, finder::at)
              : labelling.label(
                  limited ? inImageJTypes(image) : kept ? image : store,
                  count -> check(limited ? count : 0),
                  measuring,
                  execution);
      BlockSource labels = labelling.pending().ahead(kept ? image.written() : store.written());
      image.decorate(result -> LabelColours.applyTo(result, Arrays.stream(counts).max().orElse(0)));
      Runnable tables =
          () -> {
            List<Measurements> measured =
                cluster != null ? cluster.measure() : measuring.finish(labels, counts, execution);
            if (objectRows != null) {
              objectRows.accept(tabulate(found, labels, measured, scale, run.job()));
            }
            if (summaryRows != null) {
              summaryRows.accept(found.summary(measured, finder, scale.unit()));
            }
          };
      labelling.pending().finishDuring(measures ? tables : () -> {}, run.job());
      if (rois != null || outlines && kept) {
        trace(new Outlines(labels, firstChannel(), run.job()), image, rois);
      }
      print(run, counts, finder);
    }
  }

  /** Lets an idle core rehearse the measuring in 3D, while a large volume's objects are found. */
  private static void rehearseVolume(Shape image) {
    if (image.count() >= LARGE_VOLUME && Rehearsals.areDue(ColdLabelling.class)) {
      Rehearsals.inBackground(ColdLabelling::rehearseVolume);
    }
  }

  /** Makes wide labels floats from the start, which spares converting every pixel. */
  private static BlockSink.Factory inImageJTypes(ImageOutput image) {
    return (shape, type) -> image.create(shape, Canvas.storage(type));
  }

  private int firstChannel() {
    return channel() == null ? 0 : channel() - 1;
  }

  final BlockSource chosenChannels(BlockSource all) {
    long channels = all.shape().size(Shape.CHANNEL);
    if (firstChannel() >= channels) {
      throw new KilnException(
          "'channel' is "
              + channel()
              + ", but '"
              + input().getTitle()
              + "' has only "
              + channels
              + ".");
    }
    return channel() == null ? all : View.of(all).at(Shape.CHANNEL, firstChannel());
  }

  /** The filters and the connectivity, for an image on a device. */
  final LabelOptions labelOptions(DeviceImage image, PixelScale scale) {
    return labelOptions(scale, image.shape().size(2));
  }

  final LabelOptions labelOptions(PixelScale scale, long sliceCount) {
    int rank = rank(sliceCount);
    long least = (long) Math.ceil(scale.pixelsIn("min_size", min_size, rank));
    long most =
        max_size == null ? Long.MAX_VALUE : (long) scale.pixelsIn("max_size", max_size, rank);
    UsageException.require(most > 0, "'max_size' is less than one pixel.");
    LabelOptions options =
        LabelOptions.defaults().withSizes(least, most).withExcludeEdges(exclude_edges);
    return connectivity == null ? options : options.withConnectivity(connectivity);
  }

  /** Where a table goes, or null if it is not to be made. */
  private Consumer<Table> declare(Run run, String name, File file) {
    boolean wanted = file != null || measure && run.wants(null);
    return wanted ? run.table(ImageOutput.title(input(), name), file) : null;
  }

  private void trace(Outlines traced, ImageOutput image, RoiOutput rois) {
    if (outlines) {
      image.decorate(traced::drawOn);
    }
    if (rois != null) {
      rois.accept(traced, input());
    }
  }

  private static void check(int count) {
    if (count > MAX_IMAGEJ_LABEL) {
      throw new KilnException(
          "There are "
              + count
              + " objects, but ImageJ's images hold labels only up to 2^24. Save them as "
              + Formats.holding(PixelType.INT32)
              + ", ask the shell for the table alone, or use the Java API.");
    }
  }

  private static void print(Run run, int[] counts, ObjectFinder finder) {
    run.print("components", Arrays.stream(counts).asLongStream().sum());
    run.print(finder.setting().toLowerCase(Locale.ROOT), finder.text());
  }
}
