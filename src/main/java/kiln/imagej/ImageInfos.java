package kiln.imagej;

import ij.ImagePlus;
import ij.ImageStack;
import ij.gui.HistogramWindow;
import ij.gui.Plot;
import ij.measure.Calibration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import kiln.core.Internal;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.disk.SampleType;
import kiln.io.image.Bands;
import kiln.io.image.ImageInfo;
import kiln.io.image.Spacing;

/**
 * The one place where an {@link ImageInfo} is put on an ImagePlus and read back. What ImageJ has a
 * place for goes there, so that users can see and change it: the calibration, slice labels, colours
 * and info. The rest is {@link KeptInfo}.
 */
@Internal
public final class ImageInfos {
  /** The property that marks a label image. It is not saved. */
  private static final String LABELS = "kiln.labels";

  /** The same for a plot or legend. */
  private static final String PLOT = "kiln.plot";

  private ImageInfos() {}

  /** What describes an image as it now is. */
  public static ImageInfo of(ImagePlus image) {
    ImageInfo info = ImageInfo.of(Pixels.of(image).shape(), storedType(image));
    Optional<ImageInfo> kept = KeptInfo.of(image);
    if (kept.isPresent()) {
      info =
          info.withNoData(kept.get().noData())
              .withGains(kept.get().gains().orElse(null))
              .withReflectanceScale(kept.get().reflectanceScale())
              .withDisplayBands(kept.get().displayBands())
              .withGeoreference(kept.get().georeference().orElse(null))
              .withFields(kept.get().fields());
    }
    Calibration scale = image.getCalibration();
    return info.withSpacing(Shape.X, new Spacing(scale.pixelWidth, scale.getXUnit(), scale.xOrigin))
        .withSpacing(Shape.Y, new Spacing(scale.pixelHeight, scale.getYUnit(), scale.yOrigin))
        .withSpacing(Shape.SLICE, new Spacing(scale.pixelDepth, scale.getZUnit(), scale.zOrigin))
        .withSpacing(Shape.FRAME, new Spacing(scale.frameInterval, scale.getTimeUnit()))
        .withBands(bandsOf(image))
        .withLabels(isMarkedAsLabels(image))
        .withClasses(ClassMaps.classesOf(image))
        .withColours(Luts.of(image))
        .withText(Objects.toString(image.getInfoProperty(), ""))
        .withProperties(ImageProperties.all(image))
        .withImageJ(ImageJExtras.of(image));
  }

  /**
   * Describes an image that already has the info's shape.
   *
   * @return the image, or a composite that takes its place
   */
  public static ImagePlus apply(ImageInfo info, ImagePlus plain) {
    ImagePlus image = Luts.with(info.colours(), plain);
    info.properties().forEach(image::setProp);
    if (image.getBitDepth() != 24) {
      for (int plane = 0; plane < info.bands().count(); plane++) {
        Metadata.setLabel(image, plane + 1, info.bands().label(plane));
      }
    }
    calibrate(image.getLocalCalibration(), info);
    image.setProperty("Info", info.text().isEmpty() ? null : info.text());
    if (info.isLabels()) {
      markAsLabels(image);
    }
    ClassMaps.setClasses(image, info.classes());
    ImageJExtras.apply(info.imageJ(), image);
    // What Kiln has kept in a file's properties says more than the file's own fields.
    Optional<ImageInfo> kept = KeptInfo.of(image);
    if (!kept.isPresent()) {
      KeptInfo.set(image, info);
    } else if (info.gains().isPresent() && !kept.get().gains().isPresent()) {
      // A selector has chosen other planes than those for which it was kept.
      ImageInfo rest = kept.get().withPlanes(info.shape(), plane -> 0);
      KeptInfo.set(image, rest.withBands(info.bands()).withGains(info.gains().get()));
    }
    return image;
  }

  /** Records that an image's values number objects or classes, for as long as it is open. */
  public static void markAsLabels(ImagePlus image) {
    image.setProperty(LABELS, true);
  }

  public static boolean isMarkedAsLabels(ImagePlus image) {
    return image.getProperty(LABELS) != null;
  }

  /** Records that an image is only for people to look at, for as long as it is open. */
  public static void markAsPlot(ImagePlus image) {
    image.setProperty(PLOT, true);
  }

  /** Whether an image is marked as a plot, or is one of ImageJ's plots or histograms. */
  public static boolean isPlot(ImagePlus image) {
    return image.getProperty(PLOT) != null
        || image.getProperty(Plot.PROPERTY_KEY) != null
        || image.getWindow() instanceof HistogramWindow;
  }

  /** The type that holds an image's values: its file's, if it is read from one. */
  public static SampleType storedType(ImagePlus image) {
    return image.getStack() instanceof FileStack
        ? ((FileStack) image.getStack()).type()
        : SampleType.of(Pixels.of(image).type());
  }

  /** What an image's slice labels say of its bands. Those of an RGB image say nothing. */
  public static Bands bandsOf(ImagePlus image) {
    ImageStack stack = image.getStack();
    if (image.getBitDepth() == 24) {
      return Bands.ofLabels(new String[Pixels.RGB_CHANNELS * stack.size()]);
    }
    String[] labels = new String[stack.size()];
    Arrays.setAll(labels, plane -> stack.getSliceLabel(plane + 1));
    return Bands.ofLabels(labels);
  }

  private static void calibrate(Calibration scale, ImageInfo info) {
    Spacing x = info.spacing(Shape.X);
    Spacing y = info.spacing(Shape.Y);
    Spacing z = info.spacing(Shape.SLICE);
    scale.pixelWidth = x.step();
    scale.pixelHeight = y.step();
    scale.pixelDepth = z.step();
    scale.xOrigin = x.origin();
    scale.yOrigin = y.origin();
    scale.zOrigin = z.origin();
    scale.setUnit(x.unit());
    // An axis with no unit of its own follows x, also when a user changes that.
    if (!y.unit().equals(x.unit())) {
      scale.setYUnit(y.unit());
    }
    if (!z.unit().equals(x.unit()) && !z.unit().equals(Length.PIXEL)) {
      scale.setZUnit(z.unit());
    }
    scale.frameInterval = info.spacing(Shape.FRAME).step();
    scale.setTimeUnit(info.spacing(Shape.FRAME).unit());
  }
}
