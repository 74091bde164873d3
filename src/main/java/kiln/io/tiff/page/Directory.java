package kiln.io.tiff.page;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import kiln.core.Internal;
import kiln.io.disk.TextBytes;

/**
 * An image file directory: the fields of one page. A field's values are read when it is asked for.
 */
@Internal
public final class Directory {
  private static final int MOST_FIELDS = 4096;

  /** More than any pyramid has. */
  private static final int MOST_LEVELS = 64;

  /** The tag and the type that begin each entry. */
  private static final int ENTRY_START = 4;

  private final TiffFile file;
  private final FieldType word;
  private final ByteBuffer entries;
  private final int count;

  Directory(TiffFile file, long offset) {
    this.file = file;
    word = file.offsetType();
    FieldType countType = word.ofFieldCount();
    long fields = countType.whole(file.bytes(offset, countType.bytes));
    if (fields < 0 || fields > MOST_FIELDS) {
      throw file.damaged("a directory claims " + Long.toUnsignedString(fields) + " fields");
    }
    count = (int) fields;
    entries = file.bytes(offset + countType.bytes, count * word.entryBytes() + word.bytes);
    file.claim(entries.capacity());
  }

  public TiffFile file() {
    return file;
  }

  /** The offset of the next directory, or 0. */
  public long next() {
    return wordAt(count * word.entryBytes());
  }

  public boolean has(int tag) {
    return find(tag) >= 0;
  }

  /** The number of a field's values, which is 0 if it is absent. */
  public long count(int tag) {
    int entry = find(tag);
    return entry < 0 ? 0 : wordAt(entry + ENTRY_START);
  }

  /** Where a field's values lie, for vendors' fields that are longer than they say. */
  public long offsetOf(int tag) {
    return wordAt(find(tag) + ENTRY_START + word.bytes);
  }

  /** A field's first value. */
  public long whole(int tag, long otherwise) {
    int entry = find(tag);
    return entry < 0 ? otherwise : typeOf(entry).whole(values(entry, 1));
  }

  /** A field's first value. */
  public double number(int tag, double otherwise) {
    int entry = find(tag);
    return entry < 0 ? otherwise : typeOf(entry).number(values(entry, 1));
  }

  public long[] wholes(int tag) {
    return wholes(tag, Long.MAX_VALUE);
  }

  /** A field's values, or the first ones of them. */
  public long[] wholes(int tag, long most) {
    int entry = find(tag);
    if (entry < 0) {
      return new long[0];
    }
    FieldType type = typeOf(entry);
    ByteBuffer bytes = values(entry, most);
    long[] values = new long[file.affordable(bytes.remaining() / type.bytes, Long.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = type.whole(bytes);
    }
    return values;
  }

  public double[] numbers(int tag) {
    int entry = find(tag);
    if (entry < 0) {
      return new double[0];
    }
    FieldType type = typeOf(entry);
    ByteBuffer bytes = values(entry, Long.MAX_VALUE);
    double[] values = new double[file.affordable(bytes.remaining() / type.bytes, Double.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = type.number(bytes);
    }
    return values;
  }

  /** A field's bytes, which are none if it is absent. */
  public ByteBuffer bytes(int tag) {
    int entry = find(tag);
    return entry < 0 ? ByteBuffer.allocate(0) : values(entry, Long.MAX_VALUE);
  }

  /** A field's text up to its first NUL, or "". */
  public String text(int tag) {
    return textOf(bytes(tag));
  }

  /** The first description that a test accepts, or "". Micro-Manager and tifffile write two. */
  public String description(Predicate<String> wanted) {
    for (int entry = 0; entry < count * word.entryBytes(); entry += word.entryBytes()) {
      if (isField(entry, Tag.DESCRIPTION)) {
        String text = textOf(values(entry, Long.MAX_VALUE));
        file.claim(text.length() / 16);
        if (wanted.test(text)) {
          return text;
        }
      }
    }
    return "";
  }

  public long width() {
    return whole(Tag.WIDTH, 0);
  }

  public long height() {
    return whole(Tag.HEIGHT, 0);
  }

  public long samples() {
    return whole(Tag.SAMPLES, 1);
  }

  /** Whether a bit of the subfile type is set. */
  public boolean is(int bit) {
    return (whole(Tag.SUBFILE_TYPE, 0) & bit) != 0;
  }

  /** The smaller copies of this page that hang below it, in a list or in a chain. */
  public List<Directory> levels() {
    List<Directory> levels = new ArrayList<>();
    for (long offset : wholes(Tag.SUB_DIRECTORIES, MOST_LEVELS)) {
      if (offset != 0) {
        levels.add(new Directory(file, offset));
      }
    }
    // A chain may run on into the levels of the next page, which are no smaller.
    Directory last = levels.size() == 1 ? levels.get(0) : null;
    while (last != null && last.next() != 0 && levels.size() < MOST_LEVELS) {
      Directory next = new Directory(file, last.next());
      if (!next.isSmallerCopyOf(last)) {
        break;
      }
      levels.add(next);
      last = next;
    }
    levels.removeIf(level -> level.is(Tag.MASK) || !level.isSmallerCopyOf(this));
    return levels;
  }

  /** Whether this page has another's samples per pixel and proportions, and fewer pixels. */
  public boolean isSmallerCopyOf(Directory full) {
    double factor = (double) full.width() / width();
    // Each size may have been rounded either way.
    double rounding = 1 + (double) height() / width();
    return factor >= 1
        && width() + height() < full.width() + full.height()
        && Math.abs(full.height() / factor - height()) <= 2 * rounding
        && samples() == full.samples();
  }

  /** The text in a buffer, up to its first NUL. */
  public static String textOf(ByteBuffer field) {
    byte[] bytes = field.array();
    int end = 0;
    while (end < bytes.length && bytes[end] != 0) {
      end++;
    }
    return end == 0 ? "" : TextBytes.decode(Arrays.copyOf(bytes, end));
  }

  /** The first values of an entry, in an array of their own. */
  private ByteBuffer values(int entry, long most) {
    long all = wordAt(entry + ENTRY_START);
    int size = typeOf(entry).bytes;
    int at = entry + ENTRY_START + word.bytes;
    if (all < 0 || all > file.length()) {
      throw file.fault("it is cut short or damaged, as a field is longer than the file");
    }
    long bytes = Math.min(all, most) * size;
    return all * size > word.bytes
        ? file.bytes(wordAt(at), bytes)
        : ByteBuffer.wrap(Arrays.copyOfRange(entries.array(), at, at + (int) bytes))
            .order(file.order());
  }

  /** The position of a tag's entry, or -1. */
  private int find(int tag) {
    for (int entry = 0; entry < count * word.entryBytes(); entry += word.entryBytes()) {
      if (isField(entry, tag)) {
        return entry;
      }
    }
    return -1;
  }

  private boolean isField(int entry, int tag) {
    return entries.getChar(entry) == tag
        && typeOf(entry).bytes > 0
        && wordAt(entry + ENTRY_START) != 0;
  }

  private FieldType typeOf(int entry) {
    return FieldType.of(entries.getChar(entry + 2));
  }

  private long wordAt(int at) {
    return word == FieldType.LONG
        ? Integer.toUnsignedLong(entries.getInt(at))
        : entries.getLong(at);
  }
}
