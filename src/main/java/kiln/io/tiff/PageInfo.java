package kiln.io.tiff;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.disk.SampleType;
import kiln.io.image.Bands;
import kiln.io.image.Colours;
import kiln.io.image.ImageInfo;
import kiln.io.image.Spacing;
import kiln.io.tiff.page.Compression;
import kiln.io.tiff.page.Directory;
import kiln.io.tiff.page.FieldType;
import kiln.io.tiff.page.Page;
import kiln.io.tiff.page.Tag;

/** What a page's baseline fields say of an image: its resolution, its colours and its texts. */
final class PageInfo {
  /** How the description of a slide from Aperio's scanners begins. */
  static final String APERIO = "Aperio";

  /** The number of colours in a lookup table. */
  static final int COLOURS = 256;

  static final int WHITE = 0xffffff;

  /** The colours that ImageJ gives to channels. */
  private static final int[] CHANNELS = {
    0xff0000, 0x00ff00, 0x0000ff, WHITE, 0x00ffff, 0xff00ff, 0xffff00
  };

  /** Programs write this many dots per inch when they know no scale. */
  static final double SCREEN_DOTS = 72;

  /** ImageJ gives a pixel of at most this many centimetres in micrometres. */
  private static final double SMALL_CENTIMETRES = 0.001;

  private static final Pattern MICRONS_PER_PIXEL = Pattern.compile("\\|MPP = ([^|]*+)");

  private PageInfo() {}

  static ImageInfo describe(ImageInfo plain, Page page, boolean samplesAsChannels) {
    Directory directory = page.directory();
    String description = directory.text(Tag.DESCRIPTION);
    ImageInfo info = withResolution(plain, directory).withText(textOf(directory, description));
    Matcher scale = MICRONS_PER_PIXEL.matcher(description);
    if (description.startsWith(APERIO) && scale.find()) {
      double size = Element.numberIn(scale.group(1), 0);
      info = withPixelSize(info, size, size, 1, "\u00b5m");
    }
    return info.withColours(samplesAsChannels ? coloursOf(page, info) : Colours.GREY);
  }

  /** An info with the sizes of a voxel, unless its width or height is unknown. */
  static ImageInfo withPixelSize(
      ImageInfo info, double width, double height, double depth, String unit) {
    if (!isSize(width) || !isSize(height)) {
      return info;
    }
    return info.withSpacing(Shape.X, new Spacing(width, unit))
        .withSpacing(Shape.Y, new Spacing(height, unit))
        .withSpacing(Shape.SLICE, new Spacing(isSize(depth) ? depth : 1, unit));
  }

  /** The distance between pixels that a resolution gives, or 1. */
  static double stepOf(Directory page, int tag) {
    ByteBuffer fraction = page.bytes(tag);
    double resolution = page.number(tag, 0);
    if (!isSize(resolution)) {
      return 1;
    }
    // Dividing the other way keeps a size such as 13 / 200 exact.
    double dots = fraction.remaining() == Long.BYTES ? FieldType.LONG.whole(fraction) : 0;
    double length = dots > 0 ? FieldType.LONG.whole(fraction) : 0;
    return dots / length == resolution ? length / dots : 1 / resolution;
  }

  /** An info with a name and a colour for each channel, as far as it has none and these say any. */
  static ImageInfo withChannels(ImageInfo plain, String[] names, int[] colours) {
    ImageInfo info = plain;
    if (info.bands().count() == 0 && Arrays.stream(names).anyMatch(name -> !name.isEmpty())) {
      String[] labels = new String[(int) info.planes()];
      Arrays.setAll(labels, plane -> names[plane % names.length]);
      info = info.withBands(Bands.ofLabels(labels));
    }
    if (info.colours() == Colours.GREY
        && colours.length > 1
        && colours.length <= COLOURS
        && Arrays.stream(colours).anyMatch(colour -> colour != WHITE)) {
      List<Colours.Channel> channels = new ArrayList<>();
      for (int colour : colours) {
        channels.add(new Colours.Channel(ramp(colour == 0 ? WHITE : colour), 0, 0));
      }
      info = info.withColours(Colours.of(channels));
    }
    return info;
  }

  /** The table that ImageJ gives to a channel, counted from 0. */
  static int[] defaultTable(int channel) {
    return ramp(channel < CHANNELS.length ? CHANNELS[channel] : WHITE);
  }

  /** The colours of a picture whose first three channels are red, green and blue. */
  static Colours composite(long channels) {
    List<Colours.Channel> tables = new ArrayList<>();
    for (int c = 0; c < channels; c++) {
      tables.add(new Colours.Channel(defaultTable(c), 0, 0));
    }
    return Colours.of(tables);
  }

  /** A table from its 256 reds, greens and blues, which are the highest bytes of some values. */
  static int[] tableOf(long[] values, int shift) {
    int size = values.length / 3;
    int[] table = new int[COLOURS];
    for (int i = 0; i < Math.min(size, COLOURS); i++) {
      for (int part = 0; part < 3; part++) {
        table[i] = table[i] << 8 | (int) (values[part * size + i] >> shift & 0xff);
      }
    }
    return table;
  }

  private static int[] ramp(int colour) {
    int[] table = new int[COLOURS];
    for (int i = 0; i < COLOURS; i++) {
      for (int shift = 0; shift < 24; shift += 8) {
        table[i] |= (colour >> shift & 0xff) * i / 255 << shift;
      }
    }
    return table;
  }

  private static boolean isSize(double size) {
    return size > 0 && Double.isFinite(size);
  }

  /** Follows ImageJ, so that a file has one scale whether it is given by its path or opened. */
  private static ImageInfo withResolution(ImageInfo info, Directory page) {
    double width = stepOf(page, Tag.X_RESOLUTION);
    double height = stepOf(page, Tag.Y_RESOLUTION);
    long unit = page.whole(Tag.RESOLUTION_UNIT, 0);
    if (unit == Tag.CENTIMETRE && width <= SMALL_CENTIMETRES) {
      return withPixelSize(
          info, new Length(width, "cm").in("um"), new Length(height, "cm").in("um"), 1, "\u00b5m");
    }
    if (unit < Tag.NO_UNIT
        || unit > Tag.CENTIMETRE
        || unit == Tag.INCH && width == 1 / SCREEN_DOTS) {
      return info;
    }
    return withPixelSize(
        info,
        width,
        height,
        1,
        unit == Tag.NO_UNIT ? Length.PIXEL : unit == Tag.INCH ? "inch" : "cm");
  }

  private static Colours coloursOf(Page page, ImageInfo info) {
    long photometric = page.photometric();
    long channels = info.shape().size(Shape.CHANNEL);
    if (page.samples() >= 3
        && (photometric == Tag.RGB
            || photometric == Tag.YCBCR
                && page.compression() == Compression.JPEG
                && page.interleaved() == 3)) {
      boolean packs = page.samples() == 3 && info.type() == SampleType.UINT8;
      return packs ? Colours.RGB : channels <= CHANNELS.length ? composite(channels) : Colours.GREY;
    }
    Directory directory = page.directory();
    int bits = page.encoding().bits();
    // A map for 16 bits may be for the lowest values alone. ImageJ's own are over the display
    // range.
    boolean mapped =
        directory.count(Tag.COLOUR_MAP) <= 3 * COLOURS
            && (bits <= 8 || directory.file().description().startsWith(ImageJMetadata.START));
    long[] map = mapped && page.samples() == 1 ? directory.wholes(Tag.COLOUR_MAP) : new long[0];
    int[] table;
    if (map.length >= 3 && Arrays.stream(map).anyMatch(value -> value != 0)) {
      table = tableOf(map, Arrays.stream(map).allMatch(value -> value < COLOURS) ? 0 : 8);
      table[COLOURS - 1] = table[bits == 1 ? 1 : COLOURS - 1];
    } else if (photometric == Tag.WHITE_IS_ZERO) {
      table = Arrays.stream(ramp(WHITE)).map(grey -> grey ^ WHITE).toArray();
    } else {
      return Colours.GREY;
    }
    return Arrays.equals(table, ramp(WHITE))
        ? Colours.GREY
        : Colours.of(Collections.singletonList(new Colours.Channel(table, 0, 0)));
  }

  /** The lines that ImageJ shows for a file of another program, without OME's XML. */
  private static String textOf(Directory page, String description) {
    boolean own = description.startsWith(ImageJMetadata.START) || OmeXml.isOme(description);
    return line("ImageDescription", own ? "" : description)
        + line("Software", OmeXml.isOme(description) ? "" : page.text(Tag.SOFTWARE))
        + line("DateTime", page.text(Tag.DATE_TIME))
        + line("Artist", page.text(Tag.ARTIST))
        + line("HostComputer", page.text(Tag.HOST_COMPUTER));
  }

  private static String line(String name, String text) {
    return text.isEmpty() ? "" : name + ": " + text + "\n";
  }
}
