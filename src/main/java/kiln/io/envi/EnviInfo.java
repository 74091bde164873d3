package kiln.io.envi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import kiln.core.Numbers;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.disk.SampleType;
import kiln.io.image.Aspect;
import kiln.io.image.Bands;
import kiln.io.image.Gains;
import kiln.io.image.ImageInfo;
import kiln.io.image.InfoText;
import kiln.io.image.OwnFields;

/**
 * An ENVI header as an {@link ImageInfo}, and back. Every field is also kept as it was written, so
 * that a copy has those that Kiln does not use. An open image keeps all this as the header's text.
 */
final class EnviInfo implements InfoText {
  static final String NO_DATA = "data ignore value";
  static final String SCALE_FACTOR = "reflectance scale factor";

  private static final String DATA_TYPE = "data type";
  private static final String DISPLAY_BANDS = "default bands";
  private static final String DESCRIPTION = "description";

  /** The numbers of channels, slices and frames, where the bands are not just channels. */
  private static final String AXES = "kiln axes";

  /** Fields that place the pixels on a map. */
  private static final List<String> MAP =
      Arrays.asList(
          EnviMap.MAP_INFO,
          EnviMap.WKT,
          EnviMap.CODE,
          "projection info",
          "geo points",
          "rpc info",
          "x start",
          "y start");

  /** Fields that have a value per band or that name bands, and that slice labels do not hold. */
  private static final List<String> PER_BAND =
      Arrays.asList("band names", "fwhm", DISPLAY_BANDS, "solar irradiance");

  @Override
  public String property() {
    return "ENVI header";
  }

  @Override
  public ImageInfo read(String text) {
    EnviHeader header = EnviHeader.parse(text);
    ImageInfo info = readKept(header);
    // The bands serve only to tell whether what describes them still holds.
    return info.describes(Aspect.BANDS)
        ? info.withBands(EnviBands.read(header, (int) info.planes(), warning -> {}))
        : info;
  }

  @Override
  public String write(ImageInfo info) {
    EnviHeader header = ownHeader(info);
    if (header.has(DATA_TYPE)) {
      header = header.with(DATA_TYPE, EnviStorage.codeOf(info.type()));
    }
    if (header.has("bands") && header.number("bands") != info.planes()) {
      // A selector has chosen some planes, or several files have become one stack.
      header =
          header
              .only(key -> !EnviBands.KEYS.contains(key))
              .with("bands", info.planes())
              .plus(EnviBands.toHeader(info.bands()));
    }
    EnviHeader size = EnviHeader.EMPTY.with("samples", info.width()).with("lines", info.height());
    return (header.has("samples") ? header.plus(size) : size.plus(header)).toString();
  }

  /** Reads a header. A warning is a clause on a field that cannot be used. */
  static ImageInfo read(EnviHeader header, Consumer<String> warnings) {
    ImageInfo kept = readKept(header);
    int count = (int) kept.planes();
    Bands bands = EnviBands.read(header, count, warnings);
    EnviNotes.examine(header, kept.type(), count, warnings);
    if (header.has(AXES) && !axesFit(header, count)) {
      warnings.accept("'" + AXES + "' does not fit the bands, so they are all channels");
    }
    String description = header.text(DESCRIPTION).replaceAll("(?m)^ +", "");
    EnviHeader rest = header.only(key -> !key.equals(DESCRIPTION));
    ImageInfo info =
        kept.withBands(bands)
            .withClasses(EnviClasses.read(header))
            .withText((description.isEmpty() ? "" : description + "\n") + rest);
    return EnviCalibration.read(header, info, warnings);
  }

  /** The fields that describe an image in a new file, without those of the binary's layout. */
  static EnviHeader toHeader(ImageInfo info) {
    EnviHeader own = ownHeader(info);
    EnviHeader kept = own.only(key -> PER_BAND.contains(key) || !isDerived(key));
    EnviHeader header =
        kept.plus(EnviBands.toHeader(info.bands()).only(key -> !kept.has(key)))
            .plus(EnviCalibration.toHeader(info))
            .plus(EnviClasses.toHeader(info.classes()));
    Shape shape = info.shape();
    if (shape.size(Shape.SLICE) * shape.size(Shape.FRAME) > 1) {
      header =
          header.withNumbers(
              AXES, shape.size(Shape.CHANNEL), shape.size(Shape.SLICE), shape.size(Shape.FRAME));
    }
    List<String> description = new ArrayList<>(info.commands());
    for (String line : own.text(DESCRIPTION).split("\n")) {
      if (!line.trim().isEmpty() && !line.trim().startsWith(ImageInfo.COMMAND_PREFIX)) {
        description.add(line.trim());
      }
    }
    return description.isEmpty() ? header : header.withLines(DESCRIPTION, description);
  }

  /** The parts of a header that {@link InfoText} keeps. */
  private static ImageInfo readKept(EnviHeader header) {
    int bands = (int) size(header, "bands", EnviLayout.MAX_BANDS);
    SampleType type =
        header.has(DATA_TYPE)
            ? EnviStorage.typeOf((long) header.number(DATA_TYPE))
            : SampleType.UINT8;
    double factor = header.number(SCALE_FACTOR);
    return ImageInfo.of(shape(header, bands), type)
        .withDisplayBands(header.numbers(DISPLAY_BANDS))
        .withNoData(header.number(NO_DATA))
        .withGains(EnviGains.read(header, bands))
        .withReflectanceScale(factor > 0 && Double.isFinite(factor) ? factor : 1)
        .withGeoreference(EnviMap.read(header))
        .withFields(ownFields(header));
  }

  /** The bands are channels, unless Kiln saved another kind of stack. */
  private static Shape shape(EnviHeader header, int bands) {
    long width = size(header, "samples", Integer.MAX_VALUE);
    long height = size(header, "lines", Long.MAX_VALUE / width / bands);
    double[] sizes = header.numbers(AXES);
    return axesFit(header, bands)
        ? Shape.of(width, height, (long) sizes[0], (long) sizes[1], (long) sizes[2])
        : Shape.of(width, height, bands);
  }

  private static boolean axesFit(EnviHeader header, int bands) {
    double[] sizes = header.numbers(AXES);
    return sizes.length == 3
        && Arrays.stream(sizes).allMatch(size -> size >= 1 && size == Math.rint(size))
        && sizes[0] * sizes[1] * sizes[2] == bands;
  }

  /** A size, which is 1 where the header that a result keeps leaves it out. */
  private static long size(EnviHeader header, String key, long most) {
    return Math.max(1, Math.min(most, (long) header.number(key)));
  }

  private static OwnFields ownFields(EnviHeader header) {
    List<OwnFields.Field> fields = new ArrayList<>();
    header
        .fields()
        .forEach((key, value) -> fields.add(new OwnFields.Field(key, value, aspectsOf(key))));
    return new OwnFields(EnviFormat.NAME, fields);
  }

  private static Aspect[] aspectsOf(String key) {
    if (EnviGains.KEYS.contains(key)) {
      return new Aspect[] {Aspect.BANDS, Aspect.VALUES};
    } else if (key.equals(NO_DATA) || key.equals(SCALE_FACTOR)) {
      return new Aspect[] {Aspect.VALUES};
    } else if (PER_BAND.contains(key)) {
      return new Aspect[] {Aspect.BANDS};
    }
    return MAP.contains(key) ? new Aspect[] {Aspect.GRID} : new Aspect[0];
  }

  /** The fields that an image came with, and what it says of its values in any format. */
  private static EnviHeader ownHeader(ImageInfo info) {
    Map<String, String> fields = new LinkedHashMap<>();
    if (info.fields().format().equals(EnviFormat.NAME)) {
      info.fields().all().forEach(field -> fields.put(field.key(), field.value()));
    }
    EnviHeader header = new EnviHeader(fields);
    if (!Double.isNaN(info.noData())) {
      header = withPlainNumber(header, NO_DATA, info.noData());
    }
    if (info.reflectanceScale() != 1) {
      header = withPlainNumber(header, SCALE_FACTOR, info.reflectanceScale());
    }
    if (info.displayBands().length > 0 && !header.has(DISPLAY_BANDS)) {
      header = header.withNumbers(DISPLAY_BANDS, info.displayBands());
    }
    if (info.georeference().isPresent() && !header.has(EnviMap.MAP_INFO)) {
      String unit = new Length(1, info.spacing(Shape.X).unit()).unit();
      header = header.plus(EnviMap.toHeader(info.georeference().get(), unit));
    }
    boolean listsGains = EnviGains.KEYS.stream().anyMatch(header::has);
    Optional<Gains> gains = info.gains().filter(given -> !listsGains && !given.fault().isPresent());
    return gains.isPresent() ? header.plus(EnviGains.toHeader(gains.get())) : header;
  }

  /** A header with a number in a form that any program reads. Its own is kept if it is such. */
  private static EnviHeader withPlainNumber(EnviHeader header, String key, double number) {
    boolean plain = Double.isInfinite(number) || Numbers.isDecimal(header.text(key));
    return plain && header.number(key) == number ? header : header.with(key, number);
  }

  /** Whether a new file gets a field from the image as it now is, and not from its old header. */
  private static boolean isDerived(String key) {
    return EnviLayout.KEYS.contains(key)
        || EnviBands.KEYS.contains(key)
        || EnviCalibration.KEYS.contains(key)
        || EnviClasses.KEYS.contains(key)
        || key.equals(AXES)
        || key.equals(DESCRIPTION);
  }
}
