package kiln.io.tiff.page;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import kiln.core.Internal;

/** Completes a file whose samples are written, with its header and the directories of its pages. */
@Internal
public final class Directories {
  private static final int HEADER = 16;

  /** Directories are written together once they have this many bytes. */
  private static final int BATCH_BYTES = 1 << 18;

  private final ByteArrayOutputStream unwritten = new ByteArrayOutputStream();
  private final Output output;
  private final long front;
  private final List<LevelWriter> levels;
  private final Fields shared;
  private final Fields first;

  /**
   * The directories of some levels, the full size first.
   *
   * @param front the number of bytes that are free before the samples
   * @param shared the fields of every page
   * @param first the further fields of the first page
   */
  public Directories(
      Output output, long front, List<LevelWriter> levels, Fields shared, Fields first) {
    this.output = output;
    this.front = front;
    this.levels = levels;
    this.shared = shared;
    this.first = first;
  }

  /** Whether a classic file with every directory of one level would end before an offset. */
  public boolean fit(long limit) {
    long each = levels.get(0).fieldsOf(0, FieldType.LONG).putAll(shared).bytes(FieldType.LONG);
    return output.end() + 1 + first.bytes(FieldType.LONG) + each * levels.get(0).pages() < limit;
  }

  /** Writes all directories after the samples, but the first one before them if there is room. */
  public void writeAll(FieldType word) {
    output.reserve(output.end() % 2);
    int pages = levels.get(0).pages();
    long[][] smaller = new long[pages][levels.size() - 1];
    for (int page = 0; page < pages; page++) {
      for (int level = 1; level < levels.size(); level++) {
        Fields fields =
            levels
                .get(level)
                .fieldsOf(page, word)
                .put(Tag.SUBFILE_TYPE, FieldType.LONG, Tag.REDUCED)
                .putFrom(shared, Tag.PHOTOMETRIC, Tag.GDAL_NO_DATA);
        smaller[page][level - 1] = append(fields, word, false);
      }
    }
    for (int page = 0; page < pages; page++) {
      Fields fields =
          fieldsOf(page, word).put(Tag.SUB_DIRECTORIES, FieldType.OFFSET8, smaller[page]);
      if (page == 0 && HEADER + fields.bytes(word) <= front) {
        output.write(HEADER, fields.encode(word, HEADER, pages > 1 ? output.end() : 0));
        writeHeader(word, HEADER);
      } else if (page == 0) {
        writeHeader(word, append(fields, word, pages > 1));
      } else {
        append(fields, word, page + 1 < pages);
      }
    }
    flush();
  }

  /**
   * Writes a classic file with the first directory alone, as ImageJ does beyond 4 GiB. If that does
   * not fit before the samples, they are moved.
   */
  public void writeFirst() {
    long lacking = HEADER + fieldsOf(0, FieldType.LONG).bytes(FieldType.LONG) - front;
    if (lacking > 0) {
      output.copy(front, output.end() - front, output, front + lacking);
      levels.get(0).shift(lacking);
    }
    output.write(HEADER, fieldsOf(0, FieldType.LONG).encode(FieldType.LONG, HEADER, 0));
    writeHeader(FieldType.LONG, HEADER);
  }

  private Fields fieldsOf(int page, FieldType word) {
    Fields fields = levels.get(0).fieldsOf(page, word).putAll(shared);
    return page == 0 ? fields.putAll(first) : fields;
  }

  /** Puts a directory at the file's end, and returns its offset. */
  private long append(Fields fields, FieldType word, boolean followed) {
    long offset = output.reserve(fields.bytes(word));
    byte[] bytes = fields.encode(word, offset, followed ? output.end() : 0);
    unwritten.write(bytes, 0, bytes.length);
    if (unwritten.size() >= BATCH_BYTES) {
      flush();
    }
    return offset;
  }

  private void flush() {
    if (unwritten.size() > 0) {
      output.write(output.end() - unwritten.size(), unwritten.toByteArray());
      unwritten.reset();
    }
  }

  private void writeHeader(FieldType word, long firstDirectory) {
    ByteBuffer header = ByteBuffer.allocate(HEADER).order(output.order());
    byte mark = (byte) (output.order() == ByteOrder.BIG_ENDIAN ? 'M' : 'I');
    header.put(mark).put(mark);
    if (word == FieldType.LONG) {
      header.putShort((short) TiffFile.CLASSIC);
    } else {
      header.putShort((short) TiffFile.BIG).putShort((short) word.bytes).putShort((short) 0);
    }
    word.put(header, firstDirectory);
    output.write(0, header.array());
  }
}
