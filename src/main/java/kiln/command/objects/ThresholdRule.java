package kiln.command.objects;

import ij.process.AutoThresholder;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Collectors;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Numbers;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.UsageException;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.imagej.Thresholds;
import kiln.label.LabelOptions;
import kiln.label.connect.LabelEngine;
import kiln.label.connect.SlabLabelling;
import kiln.label.hyperstack.ChannelFrame;
import kiln.threshold.ImageValues;

/** Kiln Label's threshold keys, worked out for each channel and frame of an image. */
@Internal
public final class ThresholdRule {
  private final boolean dark;
  private final double max;
  private final AutoThresholder.Method method;
  private int channels;
  private double[] thresholds;

  /**
   * Checks the keys. A method has no thresholds until {@link #fit}.
   *
   * @param max the inclusive upper limit of bright objects, or null
   */
  public ThresholdRule(String threshold, Double max, boolean dark) {
    UsageException.require(
        !dark || max == null,
        "'threshold_max' is for bright objects: dark ones already end at 'threshold'.");
    this.dark = dark;
    this.max = max == null ? Double.POSITIVE_INFINITY : max;
    if (Numbers.isDecimal(threshold)) {
      double value = Double.parseDouble(threshold);
      UsageException.require(Double.isFinite(value), "'threshold' must be a finite number.");
      UsageException.require(value < this.max, "'threshold_max' must be above 'threshold'.");
      thresholds = new double[] {value};
      method = null;
    } else {
      method = Thresholds.method(threshold).orElseThrow(() -> unknown(threshold));
    }
  }

  /**
   * Reads the image if the threshold is a method.
   *
   * @param stored the type of the image's samples before missing ones became NaN
   * @param full whether the method gets every level, and not ImageJ's 256 bins
   */
  public void fit(
      Shape image,
      Function<ChannelFrame, ImageValues> values,
      PixelType stored,
      boolean full,
      Job job) {
    if (method == null) {
      return;
    }
    channels = (int) image.size(Shape.CHANNEL);
    LongAdder outliers = new LongAdder();
    thresholds =
        ChannelFrame.of(image, false).stream()
            .mapToDouble(
                site -> Thresholds.find(values.apply(site), stored, method, full, outliers::add))
            .toArray();
    noteOutliers(outliers.sum(), full, job);
  }

  /** The same for an image on a device, which has one channel and frame. */
  public void fit(Scope scope, DeviceImage image, boolean full) {
    if (method != null) {
      LongAdder outliers = new LongAdder();
      thresholds =
          new double[] {
            Thresholds.find(ImageValues.of(scope, image), image.type(), method, full, outliers::add)
          };
      noteOutliers(outliers.sum(), full, scope.job());
    }
  }

  private void noteOutliers(long count, boolean full, Job job) {
    String pixels = count + (count == 1 ? " outlying pixel" : " outlying pixels");
    if (count > 0) {
      job.notice(
          full
              ? "The threshold was found without " + pixels + ", far from all other values."
              : ("Because of " + pixels + ", the rest of the image fills only a few of the 256")
                  + (" bins that " + method + " sees. Add histogram=full to give it every level."));
    }
  }

  /** Whether the threshold is a number, so that {@link #fit} need not read the image. */
  public boolean isNumber() {
    return method == null;
  }

  /** Whether a value is foreground anywhere in the image. */
  public boolean takes(double value) {
    return Arrays.stream(thresholds).anyMatch(t -> dark ? value <= t : value > t && value <= max);
  }

  public double at(ChannelFrame site) {
    return thresholds[thresholds.length == 1 ? 0 : site.frame() * channels + site.channel()];
  }

  /** Finds the connected objects beyond each part's threshold. */
  public ObjectFinder finder(BlockSource image, LabelOptions options) {
    return new ObjectFinder() {
      @Override
      public SlabLabelling start(ChannelFrame site, LabelEngine engine, Job job) {
        return new SlabLabelling(engine, site.in(image), apply(options, at(site)), job);
      }

      @Override
      public String setting() {
        return "Threshold";
      }

      @Override
      public double at(ChannelFrame site) {
        return ThresholdRule.this.at(site);
      }

      @Override
      public String text() {
        return ThresholdRule.this.text();
      }
    };
  }

  /** The options for an image of one channel and frame. */
  public LabelOptions apply(LabelOptions options) {
    return apply(options, thresholds[0]);
  }

  /** The options for a threshold that {@link #at} gave, here or on another machine. */
  public LabelOptions apply(LabelOptions options, double threshold) {
    return dark
        ? options.withRange(Double.NEGATIVE_INFINITY, threshold)
        : options.withRange(Math.nextUp(threshold), max);
  }

  /** The threshold, or if a method was applied more than once, all of them with commas between. */
  public String text() {
    return Arrays.stream(thresholds).mapToObj(Numbers::format).collect(Collectors.joining(","));
  }

  private static UsageException unknown(String threshold) {
    return new UsageException(
        "'threshold' must be a number or one of "
            + String.join(", ", AutoThresholder.getMethods())
            + ", not '"
            + threshold
            + "'.");
  }
}
