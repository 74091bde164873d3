package kiln.io.tiff;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import kiln.core.Numbers;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.disk.SampleType;
import kiln.io.image.Colours;
import kiln.io.image.ImageInfo;
import kiln.io.image.ImageJParts;
import kiln.io.image.Spacing;
import kiln.io.tiff.page.FieldType;
import kiln.io.tiff.page.Fields;
import kiln.io.tiff.page.Tag;

/**
 * The fields of a new file from which ImageJ takes an image's axes, scale, colours and the rest.
 */
final class ImageJFields {
  /** The version of ImageJ whose description this follows. */
  private static final String VERSION = "1.54p";

  /** The settings that {@link ImageInfo} has no place for, which pass through unchanged. */
  private static final List<String> PASSED =
      Arrays.asList(
          "cf",
          "c0",
          "c1",
          "c2",
          "c3",
          "c4",
          "vunit",
          "zeroclip",
          "fps",
          "loop",
          "inverty",
          "info",
          "8bitcolor");

  private static final long MOST_TERM = Integer.MAX_VALUE;

  private final ImageInfo info;
  private final ImageJParts parts;
  private final SampleType type;
  private final int samples;
  private final long channels;
  private final List<Colours.Channel> shown;

  /**
   * The fields of an image that is stored in a type, with 3 samples per pixel for RGB and else 1.
   */
  ImageJFields(ImageInfo info, SampleType type, int samples) {
    this.info = info;
    this.type = type;
    this.samples = samples;
    parts = info.imageJ();
    channels = info.shape().size(Shape.CHANNEL) / samples;
    shown =
        samples > 1
            ? Collections.emptyList()
            : info.colours().isRgb()
                ? PageInfo.composite(channels).channels()
                : info.colours().channels();
  }

  /** Each page's slice label, or "". */
  List<String> labels() {
    String[] labels = new String[(int) (info.planes() / samples)];
    boolean whole = parts.labels().size() == labels.length;
    Arrays.setAll(
        labels,
        page ->
            Objects.toString(
                whole
                    ? parts.labels().get(page)
                    : samples == 1 && page < info.bands().count() ? info.bands().label(page) : null,
                ""));
    return Arrays.asList(labels);
  }

  /**
   * Adds the fields that every page has.
   *
   * @param palette whether a lookup table goes in the field for a palette, as ImageJ expects it
   */
  void writeShared(Fields fields, boolean palette) {
    boolean mapped = palette && shown.size() == 1;
    int photometric =
        samples > 1
            ? Tag.RGB
            : mapped && type == SampleType.UINT8 ? Tag.PALETTE : Tag.BLACK_IS_ZERO;
    fields.put(Tag.PHOTOMETRIC, FieldType.SHORT, photometric);
    if (mapped) {
      byte[] table = bytesOf(shown.get(0));
      fields.put(
          Tag.COLOUR_MAP,
          FieldType.SHORT,
          IntStream.range(0, table.length).mapToLong(i -> (table[i] & 0xff) * 0x101).toArray());
    }
    Spacing x = info.spacing(Shape.X);
    if (isScaled()) {
      int unit =
          x.unit().equals("inch") ? Tag.INCH : x.unit().equals("cm") ? Tag.CENTIMETRE : Tag.NO_UNIT;
      fields
          .put(Tag.X_RESOLUTION, FieldType.RATIONAL, resolution(x.step()))
          .put(Tag.Y_RESOLUTION, FieldType.RATIONAL, resolution(info.spacing(Shape.Y).step()))
          .put(Tag.RESOLUTION_UNIT, FieldType.SHORT, unit);
    }
  }

  /**
   * Adds the fields of the first page alone.
   *
   * @param other the file's description if that is not ImageJ's, or ""
   */
  void writeFirst(Fields fields, String other) {
    ImageJMetadata metadata = new ImageJMetadata(fields.order());
    if (!info.text().isEmpty()) {
      metadata.add(ImageJMetadata.INFO, info.text());
    }
    List<String> labels = labels();
    if (labels.stream().anyMatch(label -> !label.isEmpty())) {
      labels.forEach(label -> metadata.add(ImageJMetadata.LABELS, label));
    }
    if (isComposite()) {
      metadata.add(
          ImageJMetadata.RANGES,
          shown.stream().flatMapToDouble(channel -> Arrays.stream(rangeOf(channel))).toArray());
    }
    if (isComposite() || shown.size() == 1 && !other.isEmpty()) {
      shown.forEach(channel -> metadata.add(ImageJMetadata.TABLES, bytesOf(channel)));
    }
    parts.overlay().forEach(shape -> metadata.add(ImageJMetadata.OVERLAY, shape));
    info.properties()
        .forEach(
            (key, value) -> {
              metadata.add(ImageJMetadata.PROPERTIES, key);
              metadata.add(ImageJMetadata.PROPERTIES, value);
            });
    if (!other.isEmpty()) {
      metadata.add(ImageJMetadata.DESCRIPTION, description());
    }
    metadata.writeTo(fields.put(Tag.DESCRIPTION, other.isEmpty() ? description() : other));
  }

  /** The pixels per unit as the nearest fraction that fits, found as a continued fraction. */
  static long[] resolution(double step) {
    long[] before = {1, 0};
    long[] best = {0, 1};
    // The convergents of the step are turned over, as its reciprocal is already rounded.
    for (double rest = Math.abs(step);
        rest < MOST_TERM && (double) best[1] / best[0] != Math.abs(step);
        rest = 1 / (rest % 1)) {
      long[] next = {(long) rest * best[0] + before[0], (long) rest * best[1] + before[1]};
      if (Math.max(next[0], next[1]) > MOST_TERM) {
        break;
      }
      before = best;
      best = next;
    }
    return best[1] == 0
        ? new long[] {MOST_TERM, 1}
        : best[0] == 0 ? new long[] {1, MOST_TERM} : best;
  }

  private String description() {
    Map<String, Object> lines = new LinkedHashMap<>();
    lines.put(ImageJMetadata.START, VERSION);
    long slices = info.shape().size(Shape.SLICE);
    long frames = info.shape().size(Shape.FRAME);
    putUnless(lines, "images", channels * slices * frames, 1);
    putUnless(lines, "channels", channels, 1);
    putUnless(lines, "slices", slices, 1);
    putUnless(lines, "frames", frames, 1);
    if (LongStream.of(channels, slices, frames).filter(size -> size > 1).count() > 1
        || parts.settings().containsKey("hyperstack")) {
      lines.put("hyperstack", true);
    }
    if (isComposite()) {
      lines.put("mode", parts.settings().getOrDefault("mode", "composite"));
    }
    putScale(lines);
    PASSED.stream()
        .filter(parts.settings()::containsKey)
        .forEach(key -> lines.put(key, parts.settings().get(key)));
    double[] range =
        shown.isEmpty()
            ? new double[] {parts.number("min", 0), parts.number("max", 0)}
            : rangeOf(shown.get(0));
    if (range[0] < range[1]) {
      lines.put("min", range[0]);
      lines.put("max", range[1]);
    }
    if (info.isLabels()) {
      lines.put(ImageJMetadata.LABEL_IMAGE, true);
    }
    StringBuilder text = new StringBuilder();
    lines.forEach(
        (key, value) ->
            text.append(key).append('=').append(escaped(value.toString())).append('\n'));
    return text.toString();
  }

  private void putScale(Map<String, Object> lines) {
    String unit = info.spacing(Shape.X).unit();
    if (isScaled()) {
      lines.put("unit", unit);
    }
    for (int axis : new int[] {Shape.X, Shape.Y, Shape.SLICE}) {
      Spacing spacing = info.spacing(axis);
      char name = "xycz".charAt(axis);
      if (!spacing.unit().equals(unit) && !spacing.unit().equals(Length.PIXEL)) {
        lines.put(name + "unit", spacing.unit());
      }
      putUnless(lines, name + "origin", spacing.origin(), 0);
    }
    putUnless(lines, "spacing", info.spacing(Shape.SLICE).step(), 1);
    Spacing time = info.spacing(Shape.FRAME);
    putUnless(lines, "finterval", time.step(), 0);
    if (!time.unit().equals(Spacing.UNTIMED.unit())) {
      lines.put("tunit", time.unit());
    }
  }

  private boolean isScaled() {
    return IntStream.of(Shape.X, Shape.Y, Shape.SLICE)
        .anyMatch(
            axis ->
                info.spacing(axis).step() != 1 || !info.spacing(axis).unit().equals(Length.PIXEL));
  }

  private boolean isComposite() {
    return channels > 1 && shown.size() == channels;
  }

  /** A display range in the values that ImageJ holds, which for signed 16 bits are 32768 higher. */
  private double[] rangeOf(Colours.Channel channel) {
    double shift = type.pixels() == PixelType.INT16 ? Short.MIN_VALUE : 0;
    if (channel.min() < channel.max()) {
      return new double[] {channel.min() - shift, channel.max() - shift};
    }
    return new double[] {0, type == SampleType.UINT8 ? 255 : 0};
  }

  private static void putUnless(Map<String, Object> lines, String key, double value, double usual) {
    if (value != usual) {
      lines.put(key, Numbers.format(value));
    }
  }

  /** A table's reds, then its greens and its blues. */
  private static byte[] bytesOf(Colours.Channel channel) {
    int[] table = channel.table();
    byte[] bytes = new byte[3 * table.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (table[i % table.length] >> 16 - 8 * (i / table.length));
    }
    return bytes;
  }

  /** A value as Java's properties files hold it, in ASCII and on one line. */
  private static String escaped(String value) {
    StringBuilder text = new StringBuilder();
    // ImageJ finds some keys anywhere in the text, so a value must not look like one.
    value
        .chars()
        .forEach(
            c ->
                text.append(
                    c >= ' ' && c <= '~' && c != '\\' && c != '='
                        ? Character.toString((char) c)
                        : String.format(Locale.ROOT, "\\u%04X", c)));
    return text.toString();
  }
}
