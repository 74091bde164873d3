package kiln.io.tiff;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kiln.io.tiff.page.Directory;
import kiln.io.tiff.page.FieldType;
import kiln.io.tiff.page.Fields;
import kiln.io.tiff.page.Tag;

/**
 * ImageJ's two private fields. One holds entries of several kinds after a header that counts them,
 * and the other the length of the header and of each entry.
 */
final class ImageJMetadata {
  private static final Pattern BACKSLASHES =
      Pattern.compile("(\\\\\\\\)|\\\\(u(?!\\p{XDigit}{4}))");

  /** How ImageJ's description begins. */
  static final String START = "ImageJ";

  /** The key of the description that marks a label image. */
  static final String LABEL_IMAGE = "kilnlabels";

  // The kinds of entry, which are four letters each.
  static final String INFO = "info";
  static final String LABELS = "labl";
  static final String RANGES = "rang";
  static final String TABLES = "luts";
  static final String SELECTION = "roi ";
  static final String OVERLAY = "over";
  static final String PROPERTIES = "prop";

  /** Kiln's own kind, for ImageJ's description in a file whose description is OME's. */
  static final String DESCRIPTION = "desc";

  private static final String MAGIC = "IJIJ";

  private final ByteOrder order;
  private final Map<Integer, List<byte[]>> entries = new LinkedHashMap<>();

  ImageJMetadata(ByteOrder order) {
    this.order = order;
  }

  /** The entries of a directory, which may be none. */
  static ImageJMetadata of(Directory page) {
    ImageJMetadata metadata = new ImageJMetadata(page.file().order());
    long[] lengths = page.wholes(Tag.IMAGEJ_LENGTHS);
    ByteBuffer body = page.bytes(Tag.IMAGEJ_METADATA);
    if (lengths.length == 0 || body.remaining() < Integer.BYTES || body.getInt() != codeOf(MAGIC)) {
      return metadata;
    }
    long at = lengths[0];
    int entry = 1;
    while (body.position() + 2 * Integer.BYTES <= Math.min(lengths[0], body.limit())) {
      List<byte[]> ofKind =
          metadata.entries.computeIfAbsent(body.getInt(), kind -> new ArrayList<>());
      for (int left = body.getInt(); left > 0; left--, at += lengths[entry++]) {
        if (entry == lengths.length || lengths[entry] < 0 || lengths[entry] > body.limit() - at) {
          throw page.file().damaged("ImageJ's metadata is shorter than it says");
        }
        ofKind.add(Arrays.copyOfRange(body.array(), (int) at, (int) (at + lengths[entry])));
      }
    }
    return metadata;
  }

  /** The keys and values of a description. */
  static Map<String, String> settingsOf(String description) {
    Map<String, String> settings = new LinkedHashMap<>();
    Properties lines = new Properties();
    try {
      // A backslash that begins no escape is text.
      lines.load(new StringReader(BACKSLASHES.matcher(description).replaceAll("$1$2")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    lines.stringPropertyNames().forEach(key -> settings.put(key, lines.getProperty(key)));
    return settings;
  }

  List<byte[]> get(String kind) {
    return entries.getOrDefault(codeOf(kind), Collections.emptyList());
  }

  /** The entries of a kind as texts. */
  List<String> texts(String kind) {
    return get(kind).stream()
        .map(bytes -> ByteBuffer.wrap(bytes).order(order).asCharBuffer().toString())
        .collect(Collectors.toList());
  }

  /** The first entry of a kind as numbers, or none. */
  double[] numbers(String kind) {
    byte[] bytes = get(kind).isEmpty() ? new byte[0] : get(kind).get(0);
    double[] numbers = new double[bytes.length / Double.BYTES];
    ByteBuffer.wrap(bytes).order(order).asDoubleBuffer().get(numbers);
    return numbers;
  }

  void add(String kind, byte[] entry) {
    entries.computeIfAbsent(codeOf(kind), code -> new ArrayList<>()).add(entry);
  }

  void add(String kind, String text) {
    ByteBuffer bytes = ByteBuffer.allocate(Character.BYTES * text.length()).order(order);
    bytes.asCharBuffer().put(text);
    add(kind, bytes.array());
  }

  void add(String kind, double[] numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * numbers.length).order(order);
    bytes.asDoubleBuffer().put(numbers);
    add(kind, bytes.array());
  }

  /** Adds the two fields to a new directory, if there is any entry. */
  void writeTo(Fields fields) {
    if (entries.isEmpty()) {
      return;
    }
    ByteBuffer header = ByteBuffer.allocate(Integer.BYTES * (1 + 2 * entries.size())).order(order);
    List<byte[]> parts = new ArrayList<>();
    parts.add(header.putInt(codeOf(MAGIC)).array());
    entries.forEach(
        (code, ofKind) -> {
          header.putInt(code).putInt(ofKind.size());
          parts.addAll(ofKind);
        });
    long[] lengths = parts.stream().mapToLong(part -> part.length).toArray();
    ByteBuffer body = ByteBuffer.allocate(Math.toIntExact(Arrays.stream(lengths).sum()));
    parts.forEach(body::put);
    fields.put(Tag.IMAGEJ_LENGTHS, FieldType.LONG, lengths).put(Tag.IMAGEJ_METADATA, body.array());
  }

  private static int codeOf(String kind) {
    return ByteBuffer.wrap(kind.getBytes(StandardCharsets.US_ASCII)).getInt();
  }
}
