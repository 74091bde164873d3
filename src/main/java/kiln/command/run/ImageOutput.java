package kiln.command.run;

import ij.ImagePlus;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.imagej.Canvas;
import kiln.imagej.ClassMaps;
import kiln.imagej.ClosedImages;
import kiln.imagej.HeldImage;
import kiln.imagej.ImageInfos;
import kiln.imagej.KeptInfo;
import kiln.imagej.Metadata;
import kiln.imagej.Pixels;
import kiln.imagej.SourceStack;
import kiln.imagej.file.ImageJWriter;
import kiln.io.Formats;
import kiln.io.disk.SampleType;
import kiln.io.disk.Staging;
import kiln.io.image.Colours;
import kiln.io.image.ImageInfo;
import kiln.io.image.ImageWriter;
import kiln.io.image.OutputFormat;

/**
 * One image that a command makes. The operation writes to the sink that {@link #create} returns,
 * along {@link Shape}'s five axes. That is the output's file if its format is written as the result
 * is made, and otherwise a {@link HeldImage}.
 */
@Internal
public final class ImageOutput implements BlockSink.Factory {
  private static final Pattern EXTENSION = Pattern.compile("\\.[A-Za-z][A-Za-z0-9]{1,4}$");

  private final String title;
  private final boolean wanted;

  /** The format and the writer are null if the image is not saved. */
  private final OutputFormat format;

  private final ImageWriter writer;

  /** Null if the samples go straight to the writer's file. */
  private final HeldImage held;

  private final List<Consumer<ImagePlus>> decorations = new ArrayList<>();
  private ImagePlus like;
  private boolean keepColours;
  private boolean rgb;
  private boolean labels;
  private SampleType storedType;
  private double noData = Double.NaN;
  private ImagePlus given;

  ImageOutput(String title, File file, Staging staging, boolean wanted) {
    this.title = title;
    this.wanted = wanted;
    format = file == null ? null : Formats.outputFor(file.toPath());
    writer = file == null ? null : Formats.create(file.toPath(), staging);
    if (writer == null) {
      held = new HeldImage();
    } else {
      held = writer instanceof ImageJWriter ? (ImageJWriter) writer : null;
    }
  }

  /** A picture that is only to be shown. */
  static ImageOutput finished(ImagePlus picture) {
    ImageOutput output = new ImageOutput(picture.getTitle(), null, null, true);
    output.set(picture);
    return output;
  }

  /** A result's title: its input's, without the extension, and a word such as "labels". */
  public static String title(ImagePlus input, String suffix) {
    return EXTENSION.matcher(input.getTitle()).replaceFirst("") + "-" + suffix;
  }

  /** Takes calibration, info, slice labels and map information from an input. */
  public ImageOutput like(ImagePlus input) {
    like = input;
    return this;
  }

  /**
   * As {@link #like}, and takes its colours: for results that are still pictures of the specimen.
   */
  public ImageOutput looksLike(ImagePlus input) {
    keepColours = true;
    rgb = input.getBitDepth() == 24;
    return like(input);
  }

  /** Packs each three channels as RGB, if the sink is 8-bit. */
  public ImageOutput rgb() {
    rgb = true;
    return this;
  }

  /** Says that the values number objects or classes. Call it before {@link #create}. */
  public ImageOutput labels() {
    labels = true;
    return decorate(ImageInfos::markAsLabels);
  }

  /** Makes the image a copy, with its input's stored type and all that describes the values. */
  public ImageOutput copyOf(ImagePlus input) {
    storedType = ImageInfos.storedType(input);
    noData = Pixels.ignoreValue(input);
    labels = hasLabels(input);
    return looksLike(input).decorate(copy -> Metadata.inheritValues(input, copy));
  }

  /** For a result that has its input's values in other places: keeps what those values mean. */
  public ImageOutput movedFrom(ImagePlus input) {
    labels = hasLabels(input);
    return looksLike(input).decorate(result -> Metadata.inheritMeaning(input, result));
  }

  /** Adds a last touch, such as a LUT or an overlay, before the image is saved or shown. */
  public ImageOutput decorate(Consumer<ImagePlus> touch) {
    decorations.add(touch);
    return this;
  }

  /** Takes an image that was drawn with ImageJ, in place of {@link #create}. */
  public void set(ImagePlus picture) {
    given = picture;
  }

  /** As {@link #set} for a plot, legend or the like, which no dialog should offer as data. */
  public void setPlot(ImagePlus plot) {
    ImageInfos.markAsPlot(plot);
    set(plot);
  }

  /** Makes the sink. A second call starts over. */
  @Override
  public BlockSink create(Shape shape, PixelType type) {
    if (!wanted) {
      return Blocks.sink(shape, type, (start, block) -> {});
    }
    ImageInfo plan =
        ImageInfo.of(shape, storedType != null ? storedType : SampleType.of(type))
            .withColours(rgb && type == PixelType.UINT8 ? Colours.RGB : Colours.GREY)
            .withNoData(noData)
            .withLabels(labels);
    return held != null ? held.create(plan) : writer.create(plan);
  }

  /** The writer, for a command that has keys for one format. It is null if there is no file. */
  public ImageWriter writer() {
    return writer;
  }

  /** Whether every sample of a type is saved or shown unchanged. */
  public boolean holds(PixelType type) {
    return format == null ? Canvas.storage(type) == type : format.holds(type);
  }

  /**
   * What has been written so far, in its own type or ImageJ's nearest. Only for an output that is
   * wanted.
   */
  public BlockSource written() {
    return held != null ? held.written() : writer.written();
  }

  /** Saves the image, or returns it to be shown. */
  Optional<ImagePlus> finish(String macroLine, Job job) {
    if (!wanted || given == null && written() == null) {
      if (writer != null) {
        throw new IllegalStateException("Nothing was written to " + title);
      }
      return Optional.empty();
    }
    job.checkCancelled();
    ImagePlus image = describe(assemble(), macroLine);
    if (writer != null) {
      save(image, job);
      return Optional.empty();
    }
    // Asking for the stack of a result in memory would scan a plane for its range.
    boolean inFile = held.handOver() || given != null && image.getStack() instanceof SourceStack;
    if (inFile) {
      ClosedImages.watch(image);
    }
    return Optional.of(image);
  }

  void close() {
    if (held != null) {
      held.close();
    } else {
      writer.close();
    }
  }

  private static boolean hasLabels(ImagePlus image) {
    return ImageInfos.isMarkedAsLabels(image) || !ClassMaps.classesOf(image).isEmpty();
  }

  private ImagePlus assemble() {
    if (given != null) {
      return given;
    }
    if (held != null) {
      return held.toImage(title);
    }
    // The samples are in their file, and this image only gathers what describes them.
    BlockSource samples = writer.written();
    return new SourceStack(samples, rgb, () -> {}).toUnloadedImage(title, samples.shape());
  }

  private ImagePlus describe(ImagePlus image, String macroLine) {
    if (like != null) {
      Metadata.inherit(like, image);
      KeptInfo.inheritMap(like, image);
    }
    Metadata.record(image, macroLine);
    ImagePlus result = keepColours ? Metadata.withColoursOf(like, image) : image;
    decorations.forEach(touch -> touch.accept(result));
    return result;
  }

  private void save(ImagePlus image, Job job) {
    if (writer instanceof ImageJWriter) {
      ((ImageJWriter) writer).finish(image, job);
      return;
    }
    ImageInfo info = ImageInfos.of(image);
    if (given != null) {
      Blocks.copy(Pixels.of(image), writer.create(info), job);
    }
    writer.finish(storedType != null ? info.withType(storedType) : info, job);
  }
}
