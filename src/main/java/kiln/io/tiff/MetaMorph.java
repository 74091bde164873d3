package kiln.io.tiff;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.image.ImageInfo;
import kiln.io.image.Spacing;
import kiln.io.tiff.page.Directory;
import kiln.io.tiff.page.FieldType;
import kiln.io.tiff.page.Tag;
import kiln.io.tiff.page.TiffFile;

/** MetaMorph's stacks (STK), which have one directory, and the XML of its newer files. */
final class MetaMorph {
  // The numbers of the settings that Kiln reads.
  private static final int IS_CALIBRATED = 3;
  private static final int X_CALIBRATION = 4;
  private static final int Y_CALIBRATION = 5;
  private static final int UNIT = 6;

  /** Each plane has its distance from the next as a fraction, and two dates with their times. */
  private static final int PLANE_BYTES = 24;

  private static final int DAY = 8;
  private static final int MILLISECOND = 12;
  private static final double DAY_SECONDS = 86_400;

  private MetaMorph() {}

  /**
   * The series of an STK file. Its planes are frames if they lie at one depth and differ in time.
   */
  static Optional<Series> stackOf(TiffFile file) {
    Directory first = file.first();
    long count = first.count(Tag.METAMORPH_PLANES);
    if (count < 2 || first.next() != 0) {
      return Optional.empty();
    }
    ByteBuffer planes =
        file.bytes(first.offsetOf(Tag.METAMORPH_PLANES), PageAxes.product(count) * PLANE_BYTES);
    int last = planes.limit() - PLANE_BYTES;
    double seconds =
        ((double) planes.getInt(last + DAY) - planes.getInt(DAY)) * DAY_SECONDS
            + ((double) planes.getInt(last + MILLISECOND) - planes.getInt(MILLISECOND)) / 1000;
    double depth = Math.abs((double) planes.getInt(0) / planes.getInt(Integer.BYTES));
    boolean timed = !(depth > 0) && seconds > 0;
    Series series = new Series(file.directories(), PageAxes.of(first, timed ? "t" : "z", count));
    series.description =
        info -> {
          String unit = info.spacing(Shape.X).unit();
          if (timed) {
            return info.withSpacing(Shape.FRAME, new Spacing(seconds / (count - 1), "sec"));
          }
          boolean known = depth > 0 && Double.isFinite(depth) && !unit.equals(Length.PIXEL);
          return known ? info.withSpacing(Shape.SLICE, new Spacing(depth, unit)) : info;
        };
    return Optional.of(series);
  }

  /** Adds the pixel size, if the page has MetaMorph's settings in either form. */
  static ImageInfo describe(ImageInfo info, Directory page) {
    if (page.file().description().startsWith("<MetaData>")) {
      return withProperties(info, page.file().description());
    }
    return page.count(Tag.METAMORPH_SETTINGS) > IS_CALIBRATED ? withSettings(info, page) : info;
  }

  /** The settings are pairs of a number and a value, which for most is an offset. */
  private static ImageInfo withSettings(ImageInfo info, Directory page) {
    TiffFile file = page.file();
    ByteBuffer pairs =
        file.bytes(
            page.offsetOf(Tag.METAMORPH_SETTINGS),
            Long.BYTES * PageAxes.product(page.count(Tag.METAMORPH_SETTINGS)));
    long[] values = new long[UNIT + 1];
    while (pairs.hasRemaining()) {
      long setting = FieldType.LONG.whole(pairs);
      long value = FieldType.LONG.whole(pairs);
      if (setting < values.length) {
        values[(int) setting] = value;
      }
    }
    if (Arrays.stream(values, IS_CALIBRATED, values.length).anyMatch(value -> value == 0)) {
      return info;
    }
    int length = file.bytes(values[UNIT], Integer.BYTES).getInt();
    return PageInfo.withPixelSize(
        info,
        FieldType.RATIONAL.number(file.bytes(values[X_CALIBRATION], Long.BYTES)),
        FieldType.RATIONAL.number(file.bytes(values[Y_CALIBRATION], Long.BYTES)),
        1,
        new Length(1, Directory.textOf(file.bytes(values[UNIT] + Integer.BYTES, length))).unit());
  }

  private static ImageInfo withProperties(ImageInfo info, String xml) {
    Map<String, String> values = new HashMap<>();
    Element.parse(xml, "MetaData", "PlaneInfo", "prop")
        .ifPresent(
            root ->
                root.first("PlaneInfo")
                    .all("prop")
                    .forEach(each -> values.put(each.get("id"), each.get("value"))));
    if (!"on".equals(values.get("spatial-calibration-state"))) {
      return info;
    }
    return PageInfo.withPixelSize(
        info,
        Element.numberIn(values.getOrDefault("spatial-calibration-x", ""), 0),
        Element.numberIn(values.getOrDefault("spatial-calibration-y", ""), 0),
        1,
        new Length(1, values.getOrDefault("spatial-calibration-units", "")).unit());
  }
}
