package kiln.io.envi;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kiln.core.Numbers;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.image.ImageInfo;
import kiln.io.image.Spacing;

/** The fields of an ENVI header that give the pixel size and the frame interval. */
final class EnviCalibration {
  private static final String PIXEL_SIZE = "pixel size";
  private static final String MAP_INFO = EnviMap.MAP_INFO;
  private static final String SLICE_SPACING = "kiln slice spacing";
  private static final String FRAME_INTERVAL = "kiln frame interval";
  private static final String UNITS = "units=";

  /** The items of {@code map info} up to its pixel size: a projection, a tie point and the size. */
  private static final int MAP_ITEMS = 7;

  /** A comma that cannot be a decimal comma. */
  private static final String LOOSE_COMMA = "(?<!\\d),|,(?!\\d)|;";

  private static final Pattern TRAILING_UNIT = Pattern.compile("[\\d.]\\s*+(\\p{L}++)$");

  /** The keys of {@link #toHeader}. */
  static final List<String> KEYS = Arrays.asList(PIXEL_SIZE, SLICE_SPACING, FRAME_INTERVAL);

  private EnviCalibration() {}

  /**
   * Takes the pixel size from {@code pixel size}, else from {@code map info}. A warning tells of
   * each field that cannot be read.
   */
  static ImageInfo read(EnviHeader header, ImageInfo info, Consumer<String> warnings) {
    Spacing[] size = null;
    for (String key : Arrays.asList(PIXEL_SIZE, MAP_INFO)) {
      if (size == null && header.has(key)) {
        size = readSize(header, key, warnings);
      }
    }
    ImageInfo scaled =
        size == null ? info : info.withSpacing(Shape.X, size[0]).withSpacing(Shape.Y, size[1]);
    double depth = positive(header, SLICE_SPACING, warnings);
    String unit = scaled.spacing(Shape.X).unit();
    scaled = scaled.withSpacing(Shape.SLICE, new Spacing(depth > 0 ? depth : 1, unit));
    double interval = positive(header, FRAME_INTERVAL, warnings);
    String timeUnit = unit(header.list(FRAME_INTERVAL)).orElse("sec");
    return interval > 0 ? scaled.withSpacing(Shape.FRAME, new Spacing(interval, timeUnit)) : scaled;
  }

  /** A header has one unit of length, so all lengths are written in that of x. */
  static EnviHeader toHeader(ImageInfo info) {
    EnviHeader header = EnviHeader.EMPTY;
    String unit = info.spacing(Shape.X).unit();
    double width = info.spacing(Shape.X).step();
    double height = info.spacing(Shape.Y).stepIn(unit);
    double depth = info.spacing(Shape.SLICE).stepIn(unit);
    if (width != 1 || height != 1 || depth != 1 || !unit.equals(Length.PIXEL)) {
      String name = unit.equals("m") ? "Meters" : unit.equals("degree") ? "Degrees" : unit;
      header =
          header.withList(
              PIXEL_SIZE,
              Arrays.asList(Numbers.format(width), Numbers.format(height), UNITS + name));
    }
    if (depth != 1) {
      header = header.with(SLICE_SPACING, depth);
    }
    Spacing interval = info.spacing(Shape.FRAME);
    if (interval.step() > 0) {
      header =
          header.withList(
              FRAME_INTERVAL,
              Arrays.asList(Numbers.format(interval.step()), UNITS + interval.unit()));
    }
    return header;
  }

  /** The items of {@code map info}, or none if its numbers are not clear. */
  static List<String> mapItems(EnviHeader header) {
    return header.has(MAP_INFO) && readSize(header, MAP_INFO, warning -> {}) != null
        ? sizeItems(header, MAP_INFO)
        : Collections.emptyList();
  }

  private static List<String> sizeItems(EnviHeader header, String key) {
    boolean zoned =
        header.list(key).toString().matches("(?is).(utm|state plane|arbitrary|pixel).*");
    return key.equals(MAP_INFO)
        ? items(header, key, 1, zoned ? MAP_ITEMS + 1 : MAP_ITEMS)
        : items(header, key, 0, 2);
  }

  /** A pixel's width and height in a field, or null. */
  private static Spacing[] readSize(EnviHeader header, String key, Consumer<String> warnings) {
    boolean map = key.equals(MAP_INFO);
    String projection =
        map ? header.list(key).toString().toLowerCase(Locale.ROOT).substring(1) : "";
    int end = map ? MAP_ITEMS : 2;
    List<String> items = sizeItems(header, key);
    int numbers = endOfNumbers(items, map ? 1 : 0);
    // A third number is a zone, or the depth of a voxel.
    boolean complete = numbers == end || numbers == end + 1;
    double width = complete ? EnviNumbers.item(items.get(end - 2)) : 0;
    double height = complete ? EnviNumbers.item(items.get(end - 1)) : 0;
    if (!(width > 0 && height > 0)) {
      warnings.accept("'" + key + "' has no clear width and height of a pixel, and is unused");
      return null;
    }
    Matcher trailing = TRAILING_UNIT.matcher(items.get(end - 1));
    Optional<String> unit = trailing.find() ? Optional.of(trailing.group(1)) : unit(items);
    if (!map && !unit.isPresent()) {
      warnings.accept("'" + key + "' has no 'units=', and is taken as metres");
    }
    boolean bare = projection.startsWith("arbitrary") || projection.startsWith("pixel");
    String name =
        unit.orElse(projection.startsWith("geographic") ? "degree" : bare ? "pixel" : "m");
    return new Spacing[] {new Spacing(width, name), new Spacing(height, name)};
  }

  /** A field's items, with decimal commas if only those make its numbers end where they should. */
  private static List<String> items(EnviHeader header, String key, int start, int end) {
    List<String> plain = header.list(key);
    List<String> loose =
        Arrays.stream(header.text(key).split(LOOSE_COMMA))
            .map(String::trim)
            .collect(Collectors.toList());
    return endOfNumbers(plain, start) != end && endOfNumbers(loose, start) == end ? loose : plain;
  }

  private static int endOfNumbers(List<String> items, int start) {
    int end = start;
    while (end < items.size() && Double.isFinite(EnviNumbers.item(items.get(end)))) {
      end++;
    }
    return end;
  }

  private static double positive(EnviHeader header, String key, Consumer<String> warnings) {
    List<String> items = items(header, key, 0, 1);
    double value = endOfNumbers(items, 0) == 1 ? EnviNumbers.item(items.get(0)) : 0;
    if (header.has(key) && value <= 0) {
      warnings.accept("'" + key + "' is not a number above 0, and is unused");
    }
    return value;
  }

  private static Optional<String> unit(List<String> items) {
    for (String item : items) {
      String[] parts = item.split("=", 2);
      if (parts.length == 2 && parts[0].trim().equalsIgnoreCase("units")) {
        String unit = parts[1].trim();
        return Optional.of(
            unit.equalsIgnoreCase("meters")
                ? "m"
                : unit.equalsIgnoreCase("degrees") ? "degree" : unit);
      }
    }
    return Optional.empty();
  }
}
