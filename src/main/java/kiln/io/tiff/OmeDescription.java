package kiln.io.tiff;

import java.io.StringWriter;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import kiln.core.Shape;
import kiln.core.units.Length;
import kiln.io.disk.SampleType;
import kiln.io.image.Colours;
import kiln.io.image.ImageInfo;
import kiln.io.image.Spacing;

/** Writes the OME-XML of a file that holds one image, in the schema of June 2016. */
final class OmeDescription {
  private static final String SCHEMA = "http://www.openmicroscopy.org/Schemas/OME/2016-06";
  private static final String INSTANCE = "http://www.w3.org/2001/XMLSchema-instance";
  private static final List<String> LENGTHS =
      Arrays.asList("pm", "\u00c5", "nm", "\u00b5m", "mm", "cm", "m", "km", "in", "ft");

  /** The symbols of time in OME, and their other spellings. */
  private static final String[][] TIMES = {
    {"s", "s|secs?|seconds?"},
    {"ms", "ms|msecs?|milliseconds?"},
    {"\u00b5s", "[u\u00b5\u03bc]s(ec)?|microseconds?"},
    {"ns", "ns(ec)?|nanoseconds?"},
    {"min", "mins?|minutes?"},
    {"h", "h|hrs?|hours?"},
    {"d", "d|days?"}
  };

  private final ImageInfo info;
  private final XMLStreamWriter xml;
  private final double[] nanometres;

  private OmeDescription(ImageInfo info, XMLStreamWriter xml) {
    this.info = info;
    this.xml = xml;
    nanometres = info.bands().nanometres();
  }

  /**
   * The XML of an image whose pages have some samples per pixel.
   *
   * @param labels each page's label, of which the first ones name the channels
   */
  static String of(ImageInfo info, SampleType type, int samples, List<String> labels, Path file) {
    StringWriter text = new StringWriter();
    try {
      OmeDescription description =
          new OmeDescription(info, XMLOutputFactory.newInstance().createXMLStreamWriter(text));
      description.write(
          type,
          samples,
          labels,
          file.getFileName().toString().replaceFirst("(?i)\\.ome\\.tiff?$", ""));
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text.toString();
  }

  private void write(SampleType type, int samples, List<String> labels, String name)
      throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    xml.writeStartElement("OME");
    xml.writeDefaultNamespace(SCHEMA);
    xml.writeNamespace("xsi", INSTANCE);
    xml.writeAttribute("xsi", INSTANCE, "schemaLocation", SCHEMA + " " + SCHEMA + "/ome.xsd");
    put("Creator", "Kiln");
    xml.writeStartElement("Image");
    put("ID", "Image:0");
    put("Name", name);
    if (!info.commands().isEmpty()) {
      xml.writeStartElement("Description");
      xml.writeCharacters(allowed(String.join("\n", info.commands())));
      xml.writeEndElement();
    }
    xml.writeStartElement("Pixels");
    put("ID", "Pixels:0");
    put("DimensionOrder", "XYCZT");
    put(
        "Type",
        type == SampleType.FLOAT32 ? "float" : type == SampleType.FLOAT64 ? "double" : type);
    put("BigEndian", TiffOutput.OME.order == ByteOrder.BIG_ENDIAN);
    put("Interleaved", samples > 1);
    for (int axis = Shape.X; axis <= Shape.FRAME; axis++) {
      put("Size" + "XYCZT".charAt(axis), info.shape().size(axis));
    }
    writeScale();
    int channels = (int) info.shape().size(Shape.CHANNEL) / samples;
    // The label of one slice among others does not name a lone channel.
    boolean named = channels > 1 || labels.stream().distinct().count() == 1;
    for (int c = 0; c < channels; c++) {
      writeChannel(c, samples, named ? labels.get(c).split("\n", 2)[0] : "");
    }
    xml.writeEmptyElement("TiffData");
    put("IFD", 0);
    put("PlaneCount", labels.size());
    xml.writeEndDocument();
    xml.close();
  }

  private void writeScale() throws XMLStreamException {
    for (int axis : new int[] {Shape.X, Shape.Y, Shape.SLICE}) {
      Spacing spacing = info.spacing(axis);
      String key = "PhysicalSize" + "XYCZ".charAt(axis);
      Optional<String> unit =
          LENGTHS.stream().filter(each -> new Length(1, spacing.unit()).in(each) == 1).findFirst();
      boolean unset = axis == Shape.SLICE && spacing.step() == 1 && info.shape().size(axis) == 1;
      if (unit.isPresent() && spacing.step() > 0 && !unset) {
        put(key, spacing.step());
        put(key + "Unit", unit.get());
      }
    }
    Spacing time = info.spacing(Shape.FRAME);
    for (String[] unit : TIMES) {
      if (time.step() > 0 && time.unit().trim().toLowerCase(Locale.ROOT).matches(unit[1])) {
        put("TimeIncrement", time.step());
        put("TimeIncrementUnit", unit[0]);
      }
    }
  }

  private void writeChannel(int channel, int samples, String name) throws XMLStreamException {
    xml.writeEmptyElement("Channel");
    put("ID", "Channel:0:" + channel);
    put("SamplesPerPixel", samples);
    if (!name.isEmpty()) {
      put("Name", name);
    }
    if (samples == 1
        && channel < nanometres.length
        && nanometres[channel] > 0
        && Double.isFinite(nanometres[channel])) {
      put("EmissionWavelength", nanometres[channel]);
      put("EmissionWavelengthUnit", "nm");
    }
    List<Colours.Channel> colours = info.colours().channels();
    if (colours.size() > 1 && channel < colours.size()) {
      put("Color", colours.get(channel).table()[PageInfo.COLOURS - 1] << 8 | 0xff);
    }
  }

  private void put(String attribute, Object value) throws XMLStreamException {
    xml.writeAttribute(attribute, allowed(value.toString()));
  }

  /** A text with a space for each character that XML cannot hold. */
  static String allowed(String text) {
    return text.replaceAll("[^\\t\\n\\r\\x20-\\ud7ff\\ue000-\\ufffd\\x{10000}-\\x{10ffff}]", " ");
  }
}
