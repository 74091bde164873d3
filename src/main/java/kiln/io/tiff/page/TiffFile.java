package kiln.io.tiff.page;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kiln.core.Block;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.io.disk.FileErrors;
import kiln.io.disk.RawFile;
import kiln.io.disk.SampleType;
import kiln.io.image.FileProbe;

/** One classic or BigTIFF file: its bytes, and the chain of its directories. */
@Internal
public final class TiffFile implements AutoCloseable {
  static final int CLASSIC = 42;
  static final int BIG = 43;

  /** Offsets in a classic file lie below this. */
  public static final long CLASSIC_LIMIT = 1L << 32;

  /** The most that one field may take in the heap. */
  public static final long MOST_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 8, 1 << 30);

  /** Small reads take this much, since directories and their values often lie together. */
  private static final int WINDOW = 2048;

  private final Path path;
  private final RawFile raw;
  private final long length;
  private final List<Directory> chain = new ArrayList<>();
  private final Set<Long> seen = new HashSet<>();
  private ByteOrder order = ByteOrder.LITTLE_ENDIAN;
  private FieldType offsetType;
  private byte[] window = new byte[0];
  private long windowStart;
  private String description;
  private long next;
  private long claimed;

  private TiffFile(Path path) {
    this.path = path;
    length = path.toFile().length();
    raw = RawFile.open(path, 0, order, Shape.of(Math.max(1, length)), SampleType.UINT8);
  }

  /** Reads the header and the first directory, and leaves the file closed if that fails. */
  public static TiffFile open(Path path) {
    TiffFile file = new TiffFile(path);
    try {
      file.readHeader();
      return file;
    } catch (KilnException e) {
      file.close();
      throw e;
    }
  }

  public static boolean hasSignature(FileProbe file) {
    return file.has(0, "II*\0")
        || file.has(0, "MM\0*")
        || file.has(0, "II+\0")
        || file.has(0, "MM\0+");
  }

  public Path path() {
    return path;
  }

  public long length() {
    return length;
  }

  public ByteOrder order() {
    return order;
  }

  /** The type of this file's offsets, and of the number of a field's values. */
  public FieldType offsetType() {
    return offsetType;
  }

  public Directory first() {
    return chain.get(0);
  }

  /** The first directory's first description, or "". */
  public String description() {
    if (description == null) {
      description = first().text(Tag.DESCRIPTION);
    }
    return description;
  }

  /** Whether this is a file from one of Zeiss's confocal microscopes, which bend some rules. */
  public boolean isLsm() {
    return first().count(Tag.LSM_INFO) > 1;
  }

  /** Every directory of the chain, in order. */
  public List<Directory> directories() {
    while (next != 0) {
      readNext();
    }
    return chain;
  }

  /** Samples that lie one after another, read in place. */
  public RawFile samples(long offset, Shape shape, SampleType type) {
    return raw.at(offset, order, shape, type);
  }

  /** Fills part of an array, on any thread. */
  void read(long offset, byte[] into, int at, int count) {
    raw.read(offset, Block.wrap(PixelType.UINT8, into).slice(at, count));
  }

  /** Some bytes of metadata, in the file's byte order. */
  public synchronized ByteBuffer bytes(long offset, long count) {
    if (!holds(offset, count)) {
      throw fault("it is cut short or damaged, and ends before its last directory");
    }
    if (count > WINDOW) {
      byte[] bytes = new byte[affordable(count, 1)];
      read(offset, bytes, 0, bytes.length);
      return ByteBuffer.wrap(bytes).order(order);
    }
    if (offset < windowStart || offset + count > windowStart + window.length) {
      byte[] fresh = new byte[(int) Math.min(WINDOW, length - offset)];
      read(offset, fresh, 0, fresh.length);
      window = fresh;
      windowStart = offset;
    }
    int from = (int) (offset - windowStart);
    return ByteBuffer.wrap(Arrays.copyOfRange(window, from, from + (int) count)).order(order);
  }

  /** The length of an array of metadata, unless that would crowd the heap. */
  int affordable(long count, int size) {
    if (count > MOST_BYTES / size) {
      throw fault("its metadata is too large for the heap");
    }
    return (int) count;
  }

  /** The length of an array of rows that are decoded together, unless that would crowd the heap. */
  int affordableRows(long count) {
    if (count > MOST_BYTES) {
      throw fault("one of its strips or tiles is too large for the heap");
    }
    return (int) count;
  }

  /** Whether a range of bytes lies in the file. */
  boolean holds(long offset, long count) {
    return offset >= 0 && count >= 0 && offset <= length - count;
  }

  /** Refuses a range of samples that does not lie in the file. */
  public void requirePixels(long offset, long count) {
    if (!holds(offset, count)) {
      throw fault("it ends before its last pixel");
    }
  }

  /**
   * Counts the bytes of a directory or a list of offsets. These never share bytes in a sound file,
   * so their sum bounds the work of opening one. Each may be read a few times.
   */
  public synchronized void claim(long bytes) {
    claimed += bytes;
    if (claimed > 4 * length) {
      throw damaged("its directories overlap");
    }
  }

  /** The failure to read this file, for a cause that is given as a clause. */
  public KilnException fault(String clause) {
    return FileErrors.reading(path, new IOException(clause));
  }

  public KilnException damaged(String clause) {
    return fault("it is damaged, as " + clause);
  }

  /** A later read opens the file again. */
  @Override
  public void close() {
    raw.close();
  }

  private void readHeader() {
    if (!hasSignature(new FileProbe(path))) {
      throw fault("it is not a TIFF file");
    }
    order = bytes(0, 1).get() == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    offsetType = bytes(2, 2).getShort() == BIG ? FieldType.LONG8 : FieldType.LONG;
    next = offsetType.whole(bytes(offsetType.bytes, offsetType.bytes));
    if (next == 0) {
      throw fault("it has no image, as when its writer was stopped early");
    }
    readNext();
  }

  private void readNext() {
    Directory directory = new Directory(this, next);
    if (!seen.add(next)) {
      throw damaged("its directories form a loop");
    }
    chain.add(directory);
    next = directory.next();
  }
}
