package kiln.io.envi;

import java.io.DataInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import kiln.core.BlockSource;
import kiln.core.KilnException;
import kiln.core.Shape;
import kiln.core.View;
import kiln.io.disk.FileErrors;
import kiln.io.disk.Gzip;
import kiln.io.disk.RawFile;
import kiln.io.disk.SampleType;
import kiln.io.image.FileProbe;
import kiln.io.image.ImageFile;
import kiln.io.image.ImageInfo;
import kiln.spectral.Cube;

/**
 * An ENVI header and its binary, checked against each other. The binary is opened on the first
 * read, and again after {@link #close}.
 */
final class EnviFile implements ImageFile {
  /** The key under which a header of Kiln's gives the version of Kiln's own fields. */
  static final String VERSION_KEY = "kiln format";

  static final int VERSION = 1;

  /** GDAL opens no shorter binary, so that of a single byte is padded. */
  static final int MIN_BYTES = 2;

  /** No deflate stream expands by more than this. */
  private static final int BEST_COMPRESSION = 1032;

  /** The first three bytes of a gzip file. */
  private static final int GZIP_MAGIC = 0x1f8b08;

  private static final String CONTAINERS =
      "(?s).*\\b(meta|virtual|(geo)?tiff?|hdf\\d?|pci|nitf|jpeg\\d*|png|bmp)\\b.*";

  /** How the files of those types begin. */
  private static final List<String> SIGNATURES =
      Arrays.asList(
          "ENVI ",
          "II*\0",
          "MM\0*",
          "II+\0",
          "MM\0+",
          "\16\3\23\1",
          "\211HDF",
          "PCIDSK",
          "NITF",
          "\377\330\377",
          "\0\0\0\fjP",
          "\211PNG",
          "BM");

  private final Path headerFile;
  private final EnviHeader header;
  private final EnviLayout layout;
  private final Path binary;
  private final boolean compressed;
  private final RawFile raw;
  private final BlockSource samples;
  private final List<String> warnings = new ArrayList<>();
  private ImageInfo info;

  private EnviFile(Path headerFile, Path given) throws IOException {
    this.headerFile = headerFile;
    header = EnviHeader.read(headerFile, warnings::add);
    if (header.number(VERSION_KEY) > VERSION) {
      throw new KilnException("a newer Kiln wrote it (format " + header.word(VERSION_KEY) + ")");
    }
    layout = EnviLayout.of(header);
    binary = plainBinary(given);
    Path own = EnviNames.binaryToWrite(headerFile);
    if (header.has(VERSION_KEY) && Files.isRegularFile(own) && !Files.isSameFile(own, binary)) {
      throw new KilnException(
          "it describes " + own.getFileName() + ", not " + binary.getFileName());
    }
    compressed = isGzip();
    checkSize();
    if (!header.has("interleave") && header.number("bands") > 1) {
      warnings.add("'interleave' is missing, and is taken as bsq");
    }
    if (header.has("read procedures")) {
      warnings.add("'read procedures' names a special reader, but the binary is read as it is");
    }
    EnviStorage storage = layout.storage();
    boolean plain = layout.frames() == Frames.NONE;
    Shape stored = plain ? layout.shape() : Shape.of(leastBytes().longValue() - layout.offset());
    RawFile file =
        RawFile.open(
            binary,
            layout.offset(),
            storage.order(),
            stored,
            plain ? storage.type() : SampleType.UINT8);
    raw = compressed ? file.gunzipped() : file;
    samples =
        plain ? raw : layout.frames().samples(raw, layout.shape(), storage.type(), storage.order());
  }

  /** Opens a file for which {@link EnviNames#headerOf} finds a header. */
  static EnviFile open(Path file) {
    Path header = EnviNames.headerOf(file).orElseThrow(IllegalArgumentException::new);
    try {
      return new EnviFile(header.toAbsolutePath(), file.toAbsolutePath());
    } catch (IOException e) {
      throw FileErrors.reading(header, e);
    } catch (KilnException e) {
      throw new KilnException("Cannot read " + header + ": " + e.getMessage() + ".", e);
    }
  }

  EnviHeader header() {
    return header;
  }

  @Override
  public synchronized ImageInfo info() {
    // Batch opens every cube just to list its files, so the fields are read only on request.
    if (info == null) {
      info = EnviInfo.read(header, warnings::add);
    }
    return info;
  }

  @Override
  public BlockSource samples() {
    BlockSource planar = cube().planar();
    return planar.shape().equals(info().shape()) ? planar : View.reshape(planar, info().shape());
  }

  @Override
  public Cube cube() {
    return Cube.of(samples, layout.storage().interleave());
  }

  /** The header, then the binary. */
  @Override
  public List<Path> files() {
    return Arrays.asList(headerFile, binary);
  }

  @Override
  public synchronized List<String> notes() {
    info();
    String lead = "In " + headerFile.getFileName() + ", ";
    return warnings.stream().map(clause -> lead + clause + ".").collect(Collectors.toList());
  }

  @Override
  public void close() {
    raw.close();
  }

  /**
   * The binary. A header that names another file type may describe such a file, but more often it
   * has only kept that type from the image out of which ENVI cut it.
   */
  private Path plainBinary(Path given) throws IOException {
    boolean container = header.word("file type").matches(CONTAINERS) && layout.offset() == 0;
    String refusal = "its file type is " + header.quoted("file type") + ", and ";
    Path found;
    try {
      found =
          EnviNames.isHeader(given)
              ? EnviNames.binaryOf(headerFile, header.has(VERSION_KEY), layout.bytes())
              : given;
    } catch (KilnException missing) {
      throw container
          ? new KilnException(
              refusal + "no raw binary lies beside it. Give Kiln the image's own file", missing)
          : missing;
    }
    FileProbe start = new FileProbe(found);
    if (container && SIGNATURES.stream().anyMatch(signature -> start.has(0, signature))) {
      throw new KilnException(refusal + found.getFileName() + " is not a raw binary");
    }
    return found;
  }

  /** The size of the binary up to its last sample. */
  private BigInteger leastBytes() {
    return layout.bytes().subtract(BigInteger.valueOf(layout.frames().trailingBytes()));
  }

  /** People unzip a binary and leave its header alone, or zip it, so the content decides. */
  private boolean isGzip() throws IOException {
    boolean named = binary.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    if (!named && !layout.storage().isCompressed() || Files.size(binary) < Integer.BYTES) {
      return false;
    }
    try (DataInputStream in = new DataInputStream(Files.newInputStream(binary))) {
      return in.readInt() >>> 8 == GZIP_MAGIC;
    }
  }

  private void checkSize() throws IOException {
    long size = Files.size(binary);
    if (BigInteger.valueOf(compressed ? size * BEST_COMPRESSION : size).compareTo(leastBytes())
        < 0) {
      throw new KilnException(
          String.format(
              Locale.ROOT,
              "its binary file is too short. %s has %d bytes, but %s need %d",
              binary.getFileName(),
              size,
              layout,
              layout.bytes()));
    }
    if (!compressed && size > Math.max(layout.bytes().longValue(), MIN_BYTES)) {
      warnings.add(layout + " need only " + layout.bytes() + " of the binary's " + size + " bytes");
    }
    long expanded = compressed ? Gzip.leastSize(binary) : 0;
    if (expanded > Math.max(layout.bytes().longValue(), MIN_BYTES)) {
      warnings.add(
          layout
              + " need only "
              + layout.bytes()
              + " of the "
              + expanded
              + " bytes in the gzip file");
    }
  }
}
