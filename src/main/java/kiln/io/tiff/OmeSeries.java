package kiln.io.tiff;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import kiln.core.KilnException;
import kiln.core.Numbers;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.image.ImageInfo;
import kiln.io.image.Spacing;
import kiln.io.tiff.page.Directory;
import kiln.io.tiff.page.TiffFile;

/** One image of an OME-TIFF set: which directory holds each plane, and what the XML says of it. */
final class OmeSeries {
  /** At least one plane in this many must have been recorded. */
  private static final int SPARSEST = 1024;

  private static final String MICROMETRES = "\u00b5m";

  private final OmeXml ome;
  private final Element image;
  private final Element pixels;
  private final List<Element> data;

  private OmeSeries(OmeXml ome, Element image) {
    this.ome = ome;
    this.image = image;
    pixels = image.first("Pixels");
    data = pixels.all("TiffData");
  }

  static Series of(OmeXml ome, int index) {
    return new OmeSeries(ome, ome.images().get(index)).layOut(index);
  }

  private Series layOut(int index) {

    String order = pixels.get("DimensionOrder");
    if (!order.matches("XY(CZT|CTZ|ZCT|ZTC|TCZ|TZC)")) {
      throw damaged("has no valid DimensionOrder");
    }
    Directory first = data.isEmpty() ? pagesOf(pixels).get(0) : firstPage();
    String names = order.substring(2);
    long[] sizes = sizesOf(pixels, names, first);
    long count = PageAxes.product(sizes);
    if (count > PageAxes.MOST_PLANES) {
      throw damaged("claims an impossible number of planes");
    }
    Directory[] planes = new Directory[(int) count];
    if (data.isEmpty()) {
      long before = 0;
      for (Element earlier : ome.images().subList(0, index)) {
        before += PageAxes.product(sizesOf(earlier.first("Pixels"), names, first));
      }
      assign(pagesOf(pixels), before, planes, 0, count);
    }
    for (Element part : data) {
      long plane = 0;
      for (int axis = sizes.length - 1; axis >= 0; axis--) {
        long position = (long) part.number("First" + names.charAt(axis), 0);
        if (position < 0 || position >= sizes[axis]) {
          throw damaged("places a plane outside its image");
        }
        plane = plane * sizes[axis] + position;
      }
      long length = lengthOf(part, count - plane);
      if (length > 0) {
        assign(
            pagesOf(part),
            (long) part.number("IFD", 0),
            planes,
            (int) plane,
            Math.min(length, count - plane));
      }
    }
    return seriesOf(Arrays.asList(planes), names, sizes);
  }

  private Series seriesOf(List<Directory> planes, String names, long[] sizes) {
    long recorded = planes.stream().filter(Objects::nonNull).count();
    if (recorded * SPARSEST < planes.size()) {
      throw damaged("claims " + planes.size() + " planes, of which it has " + recorded);
    }
    Series series = new Series(planes, null);
    Directory first = series.first();
    if (first.width() != pixels.number("SizeX", 0) || first.height() != pixels.number("SizeY", 0)) {
      throw damaged("gives another size than its pages have");
    }
    String slowestFirst = new StringBuilder(names).reverse().toString().toLowerCase(Locale.ROOT);
    series.axes = PageAxes.of(first, slowestFirst, sizes[2], sizes[1], sizes[0]);
    if (recorded < planes.size()) {
      series.notes.add(
          "lacks "
              + (planes.size() - recorded)
              + " of its "
              + planes.size()
              + " planes, which are read as zeros");
    }
    series.description =
        info -> describe(ImageJSeries.withKept(info, first), (int) first.samples());
    return series;
  }

  /** The numbers of pages along some axes. A page holds as many channels as it has samples. */
  private static long[] sizesOf(Element pixels, String names, Directory page) {
    long[] sizes =
        names.chars().mapToLong(name -> (long) pixels.number("Size" + (char) name, 0)).toArray();
    int channel = names.indexOf('C');
    if (page.samples() > 0 && sizes[channel] % page.samples() == 0) {
      sizes[channel] /= page.samples();
    }
    return sizes;
  }

  /** The number of planes of a TiffData element. */
  private long lengthOf(Element part, long remaining) {
    double stated = part.number("PlaneCount", part.number("NumPlanes", -1));
    if (stated >= 0 || !part.get("IFD").isEmpty()) {
      return stated >= 0 ? (long) stated : 1;
    }
    return data.size() == 1 ? remaining : pagesOf(part).size();
  }

  private Directory firstPage() {
    Element part =
        data.stream()
            .filter(each -> lengthOf(each, 1) > 0)
            .findFirst()
            .orElseThrow(() -> damaged("lists no planes"));
    Directory[] first = new Directory[1];
    assign(pagesOf(part), (long) part.number("IFD", 0), first, 0, 1);
    return first[0];
  }

  private List<Directory> pagesOf(Element part) {
    return ome.files().tiff(ome.fileOf(part.first("UUID"))).directories();
  }

  private static void assign(
      List<Directory> pages, long from, Directory[] planes, int to, long count) {
    TiffFile file = pages.get(0).file();
    if (from < 0 || from > pages.size() - count) {
      throw file.fault("it ends before the last plane that its OME-XML lists");
    }
    file.claim(count);
    for (int i = 0; i < count; i++) {
      planes[to + i] = pages.get((int) from + i);
    }
  }

  private ImageInfo describe(ImageInfo plain, int samples) {
    ImageInfo info = plain;
    String unit = Length.PIXEL;
    // Kiln's own files also keep a scale in a unit that OME does not have.
    boolean kept = !plain.imageJ().settings().isEmpty();
    for (int axis : new int[] {Shape.X, Shape.Y, Shape.SLICE}) {
      String key = "PhysicalSize" + "XYCZ".charAt(axis);
      double step = pixels.number(key, 0);
      // An axis with no size of its own has the unit of the one before, as in ImageJ.
      unit = step > 0 ? unitOf(pixels.get(key + "Unit"), MICROMETRES) : unit;
      if (step > 0 || !kept) {
        info =
            info.withSpacing(
                axis, new Spacing(step > 0 ? step : 1, unit, plain.spacing(axis).origin()));
      }
    }
    double interval = pixels.number("TimeIncrement", 0);
    if (interval > 0) {
      String time = pixels.get("TimeIncrementUnit");
      info =
          info.withSpacing(
              Shape.FRAME,
              new Spacing(interval, time.isEmpty() || time.equals("s") ? "sec" : time));
    }
    String description = image.first("Description").text();
    if (info.text().isEmpty() && !description.isEmpty()) {
      info = info.withText(description + "\n");
    }
    return withChannels(withStage(info), samples);
  }

  private ImageInfo withStage(ImageInfo info) {
    Map<String, String> properties = new LinkedHashMap<>(info.properties());
    for (String axis : Arrays.asList("X", "Y", "Z")) {
      boolean ofPlane = !pixels.first("Plane").get("Position" + axis).isEmpty();
      Element place = ofPlane ? pixels.first("Plane") : image.first("StageLabel");
      String key = ofPlane ? "Position" + axis : axis;
      if (!Double.isNaN(place.number(key, Double.NaN))) {
        String unit = unitOf(place.get(key + "Unit"), Length.PIXEL);
        properties.put(
            "Stage " + axis.toLowerCase(Locale.ROOT),
            place.get(key).trim() + (unit.equals(Length.PIXEL) ? "" : " " + unit));
      }
    }
    return info.withProperties(properties);
  }

  /** Takes the channels' names, or else their wavelengths, and their colours. */
  private ImageInfo withChannels(ImageInfo plain, int samples) {
    List<Element> channels = pixels.all("Channel");
    if (channels.size() != plain.shape().size(Shape.CHANNEL)
        || samples > 1 && plain.colours().isRgb()) {
      return plain;
    }
    String[] names = new String[channels.size()];
    int[] colours = new int[names.length];
    for (int c = 0; c < names.length; c++) {
      Element channel = channels.get(c);
      double wavelength = channel.number("EmissionWavelength", 0);
      String unit = unitOf(channel.get("EmissionWavelengthUnit"), "nm");
      names[c] =
          channel.get("Name").isEmpty() && wavelength > 0
              ? Numbers.format(wavelength) + " " + unit
              : channel.get("Name");
      // The lowest byte is the opacity.
      colours[c] = (int) (long) channel.number("Color", -1) >>> 8;
    }
    return PageInfo.withChannels(plain, names, colours);
  }

  private static String unitOf(String stated, String otherwise) {
    return stated.isEmpty()
        ? otherwise
        : stated.equals("reference frame") ? Length.PIXEL : stated.equals("in") ? "inch" : stated;
  }

  private KilnException damaged(String clause) {
    return ome.files().fault("it is damaged, as its OME-XML " + clause);
  }
}
