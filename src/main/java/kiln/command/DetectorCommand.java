package kiln.command;

import ij.ImagePlus;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kiln.command.keys.Role;
import kiln.command.run.Run;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Job;
import kiln.core.Numbers;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.core.View;
import kiln.imagej.Pixels;
import kiln.sift.SiftOptions;
import org.scijava.plugin.Parameter;

/** The keys of the SIFT detector, for every command that detects keypoints. */
abstract class DetectorCommand extends KilnCommand {
  private static final SiftOptions DEFAULTS = SiftOptions.defaults();

  /** Two numbers around a separator. A dash after an exponent's letter belongs to the number. */
  private static final Pattern RANGE = Pattern.compile("(.*?[\\d.])\\s*[-,:\\s]\\s*(\\S+)");

  private static final int SCAN_PIXELS = 1 << 16;

  @Parameter(
      label = "Octaves",
      description = "The most octaves to search, the doubled one included; by default all",
      min = "1",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false,
      required = false)
  private Integer octaves;

  @Parameter(
      label = "Intervals",
      description = "Scales searched per octave",
      min = "1",
      max = "16",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false)
  private int intervals = DEFAULTS.intervals();

  @Parameter(
      label = "Sigma",
      description = "Blur of each octave's first level, in its own pixels",
      min = "0.5",
      max = "16",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false)
  private double sigma = DEFAULTS.sigma();

  @Parameter(
      label = "Least contrast",
      description = "Contrast threshold; lower it to find fainter keypoints",
      min = "0",
      style = Role.ON_DEVICE,
      persist = false)
  private double contrast = DEFAULTS.contrast();

  @Parameter(
      label = "Edge ratio",
      description = "Bound on the ratio of a keypoint's curvatures; raise it to keep longer shapes",
      min = "1",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false)
  private double edge = DEFAULTS.edge();

  @Parameter(
      label = "Double the image first",
      description = "Double the image first, to find the smallest features",
      style = Role.ON_DEVICE,
      persist = false)
  private boolean upscale = DEFAULTS.upscale();

  @Parameter(
      label = "Value range",
      description =
          "The values that count as black and white, such as 100-4095; by default 0-255 for 8-bit"
              + " images, else each plane's range without hot pixels",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false,
      required = false)
  private String range;

  @Parameter(
      label = "Most keypoints",
      description = "Keep only this many keypoints per plane, the strongest",
      min = "1",
      style = Role.ON_DEVICE + Role.ADVANCED,
      persist = false,
      required = false)
  private Integer max_keypoints;

  @Override
  boolean alwaysUsesDevice() {
    return true;
  }

  /** The options that the keys give, with descriptors. */
  final SiftOptions detectorOptions() {
    SiftOptions options =
        DEFAULTS
            .withIntervals(intervals)
            .withSigma(sigma)
            .withContrast(contrast)
            .withEdge(edge)
            .withUpscale(upscale);
    if (octaves != null) {
      options = options.withOctaves(octaves);
    }
    if (max_keypoints != null) {
      options = options.withMaxKeypoints(max_keypoints);
    }
    return range == null || range.trim().isEmpty() ? options : withRange(options);
  }

  /** One plane as the detector takes it, with three channels if it is RGB. All count from 0. */
  static BlockSource plane(ImagePlus image, int channel, int slice, int frame) {
    int colours = image.getBitDepth() == 24 ? Pixels.RGB_CHANNELS : 1;
    return View.of(Pixels.of(image))
        .crop(Shape.CHANNEL, (long) channel * colours, colours)
        .at(Shape.SLICE, slice)
        .at(Shape.FRAME, frame);
  }

  /** Notes that an image's selection is ignored, if it has one that encloses an area. */
  static void noteSelection(Run run, ImagePlus image) {
    if (image.getRoi() != null && image.getRoi().isArea()) {
      run.job()
          .notice(
              ("The selection on '"
                      + image.getTitle()
                      + "' is ignored, and whole planes are searched.")
                  + " To use only a part, crop a copy first.");
    }
  }

  /** Whether some of an image's pixels are NaN or infinite. */
  static boolean hasGaps(BlockSource pixels, Job job) {
    AtomicBoolean found = new AtomicBoolean();
    if (pixels.type() == PixelType.FLOAT32) {
      job.quiet()
          .forRanges(
              pixels.shape().count(),
              SCAN_PIXELS,
              () -> {
                Scratch scratch = new Scratch();
                return (start, count) -> {
                  Block block = scratch.read(pixels, start, count);
                  float[] values = block.floats();
                  for (int i = block.offset(); i < block.offset() + count; i++) {
                    if (!Float.isFinite(values[i])) {
                      found.set(true);
                      return;
                    }
                  }
                };
              });
    }
    return found.get();
  }

  static void noteGaps(Run run, ImagePlus image) {
    run.job()
        .notice(
            ("'"
                    + image.getTitle()
                    + "' has NaN or infinite pixels. The detector takes them as black,")
                + " so their edges can give keypoints.");
  }

  private SiftOptions withRange(SiftOptions options) {
    String text = range.trim();
    if (Numbers.isDecimal(text)) {
      return options.withRange(0, Double.parseDouble(text));
    }
    Matcher ends = RANGE.matcher(text);
    UsageException.require(
        ends.matches() && Numbers.isDecimal(ends.group(1)) && Numbers.isDecimal(ends.group(2)),
        "'range' must be two numbers, such as 100-4095, not '" + range + "'.");
    return options.withRange(Double.parseDouble(ends.group(1)), Double.parseDouble(ends.group(2)));
  }
}
