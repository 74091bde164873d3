package kiln.io.tiff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import kiln.core.KilnException;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.disk.SampleType;
import kiln.io.image.Bands;
import kiln.io.image.Colours;
import kiln.io.image.ImageInfo;
import kiln.io.image.ImageJParts;
import kiln.io.image.InfoJson;
import kiln.io.image.InfoText;
import kiln.io.image.Spacing;
import kiln.io.tiff.page.Directory;
import kiln.io.tiff.page.FieldType;
import kiln.io.tiff.page.Page;
import kiln.io.tiff.page.Tag;
import kiln.io.tiff.page.TiffFile;

/** A stack with ImageJ's description, which Micro-Manager and tifffile write too. */
final class ImageJSeries {
  /** The highest number of a function with which ImageJ may mark signed samples. */
  private static final int LAST_SIGNED_FUNCTION = 10;

  private ImageJSeries() {}

  /** The one series of a file with ImageJ's description, unless its pages differ in size. */
  static Optional<Series> of(TiffFile file) {
    Directory first = file.first();
    String description = first.description(text -> text.startsWith(ImageJMetadata.START));
    if (description.isEmpty()) {
      return Optional.empty();
    }
    ImageJParts parts =
        partsOf(ImageJMetadata.settingsOf(description), new ImageJMetadata(file.order()));
    long images = (long) parts.number("images", 1);
    Page page = new Page(first, 0);
    List<Directory> pages = pagesOf(file, page, images);
    List<Series> groups = Contents.groupsOf(pages);
    if (groups.size() > 1 && groups.get(0).directories.size() != images) {
      return Optional.empty();
    }
    Series series = groups.get(0);
    groups.stream()
        .skip(1)
        .filter(
            group ->
                group.first().is(Tag.REDUCED)
                    && group.directories.size() == images
                    && group.first().isSmallerCopyOf(first))
        .forEach(group -> series.levels.add(group.directories));
    long count = series.directories.size();
    // A tool that saves one page of a stack in its own way may keep the stack's description.
    if (count == 1 && images > 1 && images != page.samples() && page.canLeadAStack()) {
      count = images;
    }
    layOut(series, parts, count);
    if (count * page.samples() < images) {
      series.notes.add(
          "has " + count + " of the " + images + " planes that ImageJ's description in it counts");
    }
    series.shifted =
        page.encoding().type() == SampleType.UINT16
            && parts.number("cf", -1) >= 0
            && parts.number("cf", 0) <= LAST_SIGNED_FUNCTION
            && parts.number("c0", 0) == Short.MIN_VALUE
            && parts.number("c1", 0) == 1;
    series.description =
        info -> describe(withScale(info, first, parts), parts.settings(), ImageJMetadata.of(first));
    return Optional.of(series);
  }

  /** Adds what Kiln keeps of ImageJ's in a file whose description is not ImageJ's. */
  static ImageInfo withKept(ImageInfo plain, Directory page) {
    ImageJMetadata metadata = ImageJMetadata.of(page);
    List<String> description = metadata.texts(ImageJMetadata.DESCRIPTION);
    if (description.isEmpty()) {
      return withText(plain, metadata);
    }
    ImageJParts parts = partsOf(ImageJMetadata.settingsOf(description.get(0)), metadata);
    return describe(withScale(plain, page, parts), parts.settings(), metadata);
  }

  /**
   * The file's directories. ImageJ itself needs only the first, and its early versions let the
   * offsets of the others wrap at 4 GiB.
   */
  private static List<Directory> pagesOf(TiffFile file, Page first, long images) {
    try {
      return file.directories();
    } catch (KilnException e) {
      if (file.length() > TiffFile.CLASSIC_LIMIT
          && images > 1
          && first.isInPlace()
          && file.offsetType() == FieldType.LONG) {
        return Collections.singletonList(first.directory());
      }
      throw e;
    }
  }

  private static void layOut(Series series, ImageJParts parts, long pages) {
    Directory first = series.first();
    long channels = Math.max(1, (long) parts.number("channels", 1));
    long slices = Math.max(1, (long) parts.number("slices", 1));
    long frames = Math.max(1, (long) parts.number("frames", 1));
    // ImageJ counts the three samples of 16-bit RGB as channels.
    if (channels == first.samples() && PageAxes.product(slices, frames) == pages) {
      channels = 1;
    }
    if (PageAxes.product(channels, slices, frames) != pages) {
      series.axes = PageAxes.of(first, "z", pages);
      return;
    }
    String order = parts.settings().getOrDefault("order", "").toLowerCase(Locale.ROOT);
    String names =
        order.matches("ctz|zct|ztc|tcz|tzc")
            ? new StringBuilder(order).reverse().toString()
            : "tzc";
    long[] sizes = {channels, slices, frames};
    series.axes =
        PageAxes.of(
            first, names, names.chars().mapToLong(name -> sizes["czt".indexOf(name)]).toArray());
  }

  private static ImageInfo withScale(ImageInfo plain, Directory page, ImageJParts parts) {
    Map<String, String> settings = parts.settings();
    String unit = settings.getOrDefault("unit", "");
    double width = PageInfo.stepOf(page, Tag.X_RESOLUTION);
    double height = PageInfo.stepOf(page, Tag.Y_RESOLUTION);
    if (page.whole(Tag.RESOLUTION_UNIT, 0) == Tag.CENTIMETRE && unit.equals("um")) {
      width = new Length(width, "cm").in(unit);
      height = new Length(height, "cm").in(unit);
    } else if (page.whole(Tag.RESOLUTION_UNIT, 0) == Tag.INCH
        && width == 1 / PageInfo.SCREEN_DOTS
        && !unit.equals("inch")) {
      width = 1;
      height = 1;
    }
    unit = unit.trim().isEmpty() ? Length.PIXEL : unit;
    double depth = Math.abs(parts.number("spacing", 1));
    return plain
        .withSpacing(Shape.X, new Spacing(width, unit, parts.number("xorigin", 0)))
        .withSpacing(
            Shape.Y,
            new Spacing(height, settings.getOrDefault("yunit", unit), parts.number("yorigin", 0)))
        .withSpacing(
            Shape.SLICE,
            new Spacing(
                depth > 0 ? depth : 1,
                settings.getOrDefault("zunit", unit),
                parts.number("zorigin", 0)))
        .withSpacing(
            Shape.FRAME,
            new Spacing(parts.number("finterval", 0), settings.getOrDefault("tunit", "sec")));
  }

  private static ImageInfo describe(
      ImageInfo plain, Map<String, String> settings, ImageJMetadata metadata) {
    ImageJParts parts = partsOf(settings, metadata);
    Map<String, String> properties = new LinkedHashMap<>();
    List<String> pairs = metadata.texts(ImageJMetadata.PROPERTIES);
    for (int i = 0; i + 1 < pairs.size(); i += 2) {
      properties.put(pairs.get(i), pairs.get(i + 1));
    }
    ImageInfo info =
        withText(plain, metadata)
            .withImageJ(parts)
            .withProperties(properties)
            .withLabels(settings.containsKey(ImageJMetadata.LABEL_IMAGE));
    if (info.colours().isRgb()) {
      return withStored(info);
    }
    if (!parts.labels().isEmpty() && parts.labels().size() <= info.planes()) {
      info =
          info.withBands(
              Bands.ofLabels(
                  Arrays.copyOf(parts.labels().toArray(new String[0]), (int) info.planes())));
    }
    return withStored(withColours(info, parts, metadata));
  }

  /**
   * Takes in what Kiln has stored in a property, if the image is still the one that it describes.
   * Otherwise the property stays, and the open image works out which parts hold.
   */
  private static ImageInfo withStored(ImageInfo info) {
    InfoText form = new InfoJson();
    Map<String, String> properties = new LinkedHashMap<>(info.properties());
    String text = properties.remove(form.property());
    if (text == null) {
      return info;
    }
    ImageInfo stored;
    try {
      // Properties hold XML's character references where JSON has its own escapes.
      stored = form.read(text.replaceAll("&#x(\\p{XDigit}{4});", "\\\\u$1"));
    } catch (KilnException | IllegalArgumentException damaged) {
      return info;
    }
    boolean same =
        stored.width() == info.width()
            && stored.height() == info.height()
            && stored.planes() == info.planes()
            && stored.type() == info.type()
            && IntStream.range(0, (int) info.planes())
                .allMatch(
                    band -> Objects.equals(stored.bands().label(band), info.bands().label(band)));
    return !same
        ? info
        : info.withProperties(properties)
            .withNoData(stored.noData())
            .withGains(stored.gains().orElse(null))
            .withReflectanceScale(stored.reflectanceScale())
            .withDisplayBands(stored.displayBands())
            .withGeoreference(stored.georeference().orElse(null))
            .withFields(stored.fields());
  }

  private static ImageInfo withText(ImageInfo info, ImageJMetadata metadata) {
    List<String> text = metadata.texts(ImageJMetadata.INFO);
    return text.isEmpty() ? info : info.withText(text.get(0));
  }

  private static ImageInfo withColours(ImageInfo info, ImageJParts parts, ImageJMetadata metadata) {
    double shift = info.type() == SampleType.INT16 ? Short.MIN_VALUE : 0;
    long channels = info.shape().size(Shape.CHANNEL);
    List<byte[]> tables = metadata.get(ImageJMetadata.TABLES);
    double[] ranges = metadata.numbers(ImageJMetadata.RANGES);
    List<Colours.Channel> shown = new ArrayList<>();
    if (channels > 1
        && (parts.settings().containsKey("mode") || parts.settings().containsKey("hyperstack"))
        && channels <= PageInfo.COLOURS) {
      for (int c = 0; c < channels; c++) {
        int[] table = tableOf(tables, c);
        boolean ranged = ranges.length == 2 * channels;
        shown.add(
            new Colours.Channel(
                table, ranged ? ranges[2 * c] + shift : 0, ranged ? ranges[2 * c + 1] + shift : 0));
      }
    } else if (tables.size() == 1 || info.colours().channels().size() == 1) {
      int[] table =
          tables.size() == 1 ? tableOf(tables, 0) : info.colours().channels().get(0).table();
      shown.add(
          new Colours.Channel(
              table, parts.number("min", 0) + shift, parts.number("max", 0) + shift));
    }
    return shown.isEmpty() ? info : info.withColours(Colours.of(shown));
  }

  private static int[] tableOf(List<byte[]> tables, int channel) {
    byte[] bytes = channel < tables.size() ? tables.get(channel) : new byte[0];
    return bytes.length == 3 * PageInfo.COLOURS
        ? PageInfo.tableOf(IntStream.range(0, bytes.length).mapToLong(i -> bytes[i]).toArray(), 0)
        : PageInfo.defaultTable(channel);
  }

  private static ImageJParts partsOf(Map<String, String> settings, ImageJMetadata metadata) {
    List<String> labels = new ArrayList<>(metadata.texts(ImageJMetadata.LABELS));
    labels.replaceAll(label -> label.isEmpty() ? null : label);
    List<byte[]> selection = metadata.get(ImageJMetadata.SELECTION);
    return new ImageJParts(
        settings,
        labels,
        selection.isEmpty() ? null : selection.get(0),
        metadata.get(ImageJMetadata.OVERLAY));
  }
}
