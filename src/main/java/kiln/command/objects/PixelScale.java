package kiln.command.objects;

import ij.ImagePlus;
import ij.measure.Calibration;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.command.forms.DeviceCall;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Numbers;
import kiln.core.UsageException;
import kiln.core.units.Length;
import kiln.core.units.ObjectSize;
import kiln.label.MeasureOptions;

/** The size of a pixel with which objects are measured, in one unit for all axes. */
@Internal
public final class PixelScale {
  private static final String INTENSITY = "intensity";

  /** What ImageJ calls the unit of a scale that names none. */
  private static final String UNNAMED = "unit";

  private static final String ADVICE = " Set the scale with pixel_size, as in pixel_size=0.5um.";
  private static final String[] SIDES = {"width", "height", "depth"};
  private static final int[] PRINTERS_DPI = {72, 96, 150, 300, 600, 1200};

  private final double[] sizes;
  private final String unit;

  /** Gives the origin, in pixels. */
  private final Calibration origin;

  private PixelScale(double[] sizes, String unit, Calibration origin) {
    this.sizes = sizes;
    this.unit = unit;
    this.origin = origin;
  }

  /**
   * The scale that the key {@code pixel_size} asks for, or without it the image's own.
   *
   * @param intensity null if there is none
   * @param rank 3 if the depth counts, else 2
   */
  public static PixelScale choose(
      String key, ImagePlus image, ImagePlus intensity, int rank, Consumer<String> notes) {
    if (key == null || key.trim().isEmpty()) {
      PixelScale own = of(image, rank, notes);
      PixelScale other = intensity == null ? own : of(intensity, rank, note -> {});
      if (other.isSet(rank) && !other.agrees(own, rank)) {
        notes.accept(
            ("Lengths use the pixel size of '" + image.getTitle() + "', " + own.text(rank))
                + (", but the intensity image has " + other.text(rank) + ".")
                + " For that, add pixel_size=intensity.");
      }
      return own;
    }
    if (!key.trim().equalsIgnoreCase(INTENSITY)) {
      return parse(key, image.getCalibration(), rank, notes);
    }
    UsageException.require(intensity != null, "pixel_size=intensity needs an 'intensity' image.");
    PixelScale scale = of(intensity, rank, notes);
    if (!scale.isSet(rank)) {
      throw new KilnException(
          "The intensity image '" + intensity.getTitle() + "' has no scale." + ADVICE);
    }
    return scale;
  }

  /** The scale of a call on device images, which have none but that of the key. */
  public static PixelScale choose(String key, DeviceCall call) {
    int rank = call.input(0).shape().size(2) == 1 ? 2 : 3;
    return choose(key, new ImagePlus(), null, rank, call.scope().job()::notice);
  }

  public String unit() {
    return unit;
  }

  /** A pixel's width, height and depth. */
  public double[] sizes() {
    return sizes.clone();
  }

  /** A key's length as a number of pixels along x. The text is that number, or has a unit. */
  public double inPixels(String key, String text) {
    String wrong = "'" + key + "' must be a number of pixels, or a length such as 8um, not '";
    Length length =
        Length.parse(text, Length.PIXEL).orElseThrow(() -> new UsageException(wrong + text + "'."));
    if (length.isInPixels()) {
      return length.value();
    }
    double pixels = length.in(unit) / sizes[0];
    if (Double.isNaN(pixels)) {
      throw notConvertible("'" + key + "' is " + length + ", but ");
    }
    return pixels;
  }

  /**
   * A key's size as a number of pixels, which need not be whole.
   *
   * @param rank 3 if the objects are volumes, else 2
   */
  public double pixelsIn(String key, String text, int rank) {
    ObjectSize size = ObjectSize.parse(text).orElseThrow(IllegalArgumentException::new);
    String given = "'" + key + "' is " + text.trim() + ", but ";
    if (!size.suits(rank)) {
      throw new KilnException(given + "the objects have " + (rank == 2 ? "areas." : "volumes."));
    }
    double pixels =
        size.inPixels(
            Arrays.stream(sizes, 0, rank)
                .mapToObj(side -> new Length(side, unit))
                .toArray(Length[]::new));
    if (Double.isNaN(pixels)) {
      throw notConvertible(given);
    }
    return pixels;
  }

  private KilnException notConvertible(String given) {
    String scale = unit.equals(Length.PIXEL) ? "no scale" : "a scale in the unit '" + unit + "'";
    return new KilnException(given + "the image has " + scale + "." + ADVICE);
  }

  /** Options with this pixel size, and the origin as ImageJ means it. */
  public MeasureOptions options() {
    return MeasureOptions.defaults()
        .withSpacing(sizes[0], sizes[1], sizes[2])
        .withOrigin(
            -origin.xOrigin * sizes[0], -origin.yOrigin * sizes[1], -origin.zOrigin * sizes[2]);
  }

  /** Gives a result this scale, so that measuring it again gives the same table. */
  public void applyTo(ImagePlus result) {
    Calibration calibration = result.getLocalCalibration();
    calibration.pixelWidth = sizes[0];
    calibration.pixelHeight = sizes[1];
    calibration.pixelDepth = sizes[2];
    calibration.xOrigin = origin.xOrigin;
    calibration.yOrigin = origin.yOrigin;
    calibration.zOrigin = origin.zOrigin;
    calibration.setUnit(unit);
    calibration.setYUnit(null);
    calibration.setZUnit(null);
  }

  private static PixelScale of(ImagePlus image, int rank, Consumer<String> notes) {
    Calibration c = image.getCalibration();
    Length[] sides = {
      new Length(Math.abs(c.pixelWidth), c.getXUnit()),
      new Length(Math.abs(c.pixelHeight), c.getYUnit()),
      new Length(Math.abs(c.pixelDepth), c.getZUnit())
    };
    Consumer<String> doubt = text -> notes.accept("'" + image.getTitle() + "' " + text + ADVICE);
    String unit = sides[0].unit();
    double[] sizes = new double[sides.length];
    for (int axis = 0; axis < sizes.length; axis++) {
      sizes[axis] = sides[axis].in(unit);
      if (!(sizes[axis] > 0)) {
        // Files of one plane often give no depth.
        sizes[axis] = axis < 2 || sides[axis].value() > 0 ? sides[axis].value() : 1;
        if (axis < rank) {
          doubt.accept(
              ("has a pixel " + SIDES[axis] + " of " + sides[axis])
                  + (", which is taken as " + new Length(sizes[axis], unit) + "."));
        }
      }
    }
    double dpi = 1 / sides[0].in("inch");
    if (sides[0].isInPixels() && sizes[0] != 1) {
      unit = UNNAMED;
      doubt.accept("has a pixel width of " + Numbers.format(sizes[0]) + ", but names no unit.");
    } else if (isPrinters(dpi, unit)) {
      doubt.accept(
          ("has a scale of " + Math.round(dpi) + " dpi, which may be a printer's and not the")
              + (" specimen's. Lengths are in the unit " + unit + "."));
    }
    return new PixelScale(sizes, unit, c);
  }

  /** TIFF gives a resolution per inch or per centimetre, and microscopes use the second too. */
  private static boolean isPrinters(double dpi, String unit) {
    return unit.equals("inch")
        ? dpi < 10_000
        : unit.equals("cm")
            && IntStream.of(PRINTERS_DPI).anyMatch(usual -> Math.abs(dpi / usual - 1) < 0.002);
  }

  private static PixelScale parse(String key, Calibration own, int rank, Consumer<String> notes) {
    String wrong =
        "'pixel_size' must be 'intensity', or a width, height and depth above 0 with a unit such"
            + (" as nm, um or mm, as in 0.5,0.5,2um, not '" + key + "'.");
    String[] items = key.split(",", -1);
    Length[] sides = new Length[items.length];
    String unit = Length.PIXEL;
    for (int i = items.length - 1; i >= 0; i--) {
      sides[i] = Length.parse(items[i], unit).orElseThrow(() -> new UsageException(wrong));
      unit = sides[i].unit();
    }
    double[] sizes = new double[SIDES.length];
    Arrays.setAll(sizes, axis -> sides[axis < sides.length ? axis : 0].in(sides[0].unit()));
    UsageException.require(
        sides.length <= sizes.length
            && Arrays.stream(sizes).allMatch(size -> size > 0)
            && (!sides[0].isInPixels() || sizes[0] == 1),
        wrong);
    UsageException.require(
        sides.length != 2 || rank == 2,
        "'pixel_size' needs a third number for a stack: the distance between its slices.");
    if (sides.length < rank && rank == 3 && !sides[0].isInPixels()) {
      notes.accept("'pixel_size' gives no depth, so slices are taken as " + sides[0] + " apart.");
    }
    return new PixelScale(sizes, unit, own);
  }

  private boolean isSet(int rank) {
    return !unit.equals(Length.PIXEL) || Arrays.stream(sizes, 0, rank).anyMatch(size -> size != 1);
  }

  /** Whether two scales agree as closely as files keep them. */
  private boolean agrees(PixelScale other, int rank) {
    return IntStream.range(0, rank)
        .allMatch(
            a -> Math.abs(new Length(sizes[a], unit).in(other.unit) / other.sizes[a] - 1) < 1e-4);
  }

  private String text(int rank) {
    return Arrays.stream(sizes, 0, rank)
        .mapToObj(Numbers::format)
        .collect(Collectors.joining(" x ", "", " " + unit));
  }
}
