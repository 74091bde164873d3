package kiln.io.bioformats;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.disk.SampleType;
import kiln.io.image.Bands;
import kiln.io.image.Colours;
import kiln.io.image.ImageInfo;
import kiln.io.image.Spacing;

/** What Bio-Formats says of one series, as an {@link ImageInfo}. */
final class SeriesInfo {
  /** The types by Bio-Formats' codes. The last is for single bits, which it gives as bytes. */
  private static final SampleType[] TYPES = {
    SampleType.INT8,
    SampleType.UINT8,
    SampleType.INT16,
    SampleType.UINT16,
    SampleType.INT32,
    SampleType.UINT32,
    SampleType.FLOAT32,
    SampleType.FLOAT64,
    SampleType.UINT8
  };

  private static final int[] SPACE = {Shape.X, Shape.Y, Shape.SLICE};

  private final Object reader;
  private final Object metadata;
  private final int series;

  /** The reader is at the series, and has filled the store of OME metadata. */
  SeriesInfo(Object reader, Object metadata, int series) {
    this.reader = reader;
    this.metadata = metadata;
    this.series = series;
  }

  static Shape shapeOf(Object reader) throws IOException {
    long[] sizes = new long[Shape.FRAME + 1];
    for (int axis = 0; axis < sizes.length; axis++) {
      sizes[axis] = Library.number(reader, "getSize" + "XYCZT".charAt(axis));
      if (sizes[axis] < 1) {
        throw new IOException("its series has no pixels");
      }
    }
    return Shape.of(sizes);
  }

  /**
   * Describes the reader's current level.
   *
   * @param full the shape of the first level, to which the pixel size refers
   * @param doubts takes a clause on each axis that is folded into another
   */
  ImageInfo read(Shape full, Consumer<String> doubts) throws IOException {
    Shape shape = shapeOf(reader);
    ImageInfo info = ImageInfo.of(shape, TYPES[Library.number(reader, "getPixelType")]);
    for (int i = 0; i < SPACE.length; i++) {
      Spacing step = quantity("getPixelsPhysicalSize" + "XYZ".charAt(i));
      if (step != null) {
        double coarser = full.size(SPACE[i]) / (double) shape.size(SPACE[i]);
        info = info.withSpacing(SPACE[i], new Spacing(step.step() * coarser, step.unit()));
      }
    }
    Spacing interval = quantity("getPixelsTimeIncrement");
    if (interval != null) {
      String unit = interval.unit().equals("s") ? "sec" : interval.unit();
      info = info.withSpacing(Shape.FRAME, new Spacing(interval.step(), unit));
    }
    info = info.withProperties(stage());
    noteFolded("C", "channels", doubts);
    noteFolded("Z", "slices", doubts);
    noteFolded("T", "frames", doubts);
    int channels = (int) shape.size(Shape.CHANNEL);
    int described = (Integer) Library.call(metadata, "getChannelCount", series);
    if (described == channels) {
      return info.withBands(names(channels, Math.toIntExact(info.planes())));
    }
    boolean rgb = described == 1 && channels == 3 && info.type() == SampleType.UINT8;
    return rgb ? info.withColours(Colours.RGB) : info;
  }

  /** A positive number with its unit, or null. */
  private Spacing quantity(String getter) throws IOException {
    Object quantity = Library.call(metadata, getter, series);
    double value = quantity == null ? 0 : ((Number) Library.call(quantity, "value")).doubleValue();
    return value > 0 && Double.isFinite(value) ? new Spacing(value, symbolOf(quantity)) : null;
  }

  /** The stage's position for the first plane, under the names that an OME-TIFF's has. */
  private Map<String, String> stage() throws IOException {
    Map<String, String> properties = new LinkedHashMap<>();
    boolean listed = (Integer) Library.call(metadata, "getPlaneCount", series) > 0;
    for (String axis : listed ? new String[] {"X", "Y", "Z"} : new String[0]) {
      Object place = Library.call(metadata, "getPlanePosition" + axis, series, 0);
      if (place != null) {
        Length.parse(Library.call(place, "value") + symbolOf(place), Length.PIXEL)
            .ifPresent(
                at -> properties.put("Stage " + axis.toLowerCase(Locale.ROOT), at.toString()));
      }
    }
    return properties;
  }

  private static String symbolOf(Object quantity) throws IOException {
    return (String) Library.call(Library.call(quantity, "unit"), "getSymbol");
  }

  private Bands names(int channels, int planes) throws IOException {
    String[] names = new String[planes];
    for (int plane = 0; plane < planes; plane++) {
      names[plane] =
          plane < channels
              ? Objects.toString(Library.call(metadata, "getChannelName", series, plane), "")
              : names[plane - channels];
    }
    return Bands.named(names);
  }

  /** Bio-Formats has five axes, and folds any further one, such as an angle, into one of them. */
  private void noteFolded(String letter, String name, Consumer<String> doubts) throws IOException {
    Object folded = Library.call(reader, "getModulo" + letter);
    int length = Library.number(folded, "length");
    if (length > 1 && length < Library.number(reader, "getSize" + letter)) {
      doubts.accept(
          ("the " + name + " also run through the " + length + " steps of a further axis")
              + (" (" + Library.field(folded, "type") + ")"));
    }
  }
}
