package kiln.io.bioformats;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import kiln.io.image.FileProbe;
import kiln.io.image.ForeignFormat;

/**
 * Refuses a CZI, ND2 or LIF file that is cut short, as by a copy that was broken off. Bio-Formats
 * would open it, and give zeros, fewer series or other sizes without a word.
 */
final class CutFiles {
  /** Where a CZI file's header gives the position of its directory of tiles. */
  private static final int CZI_DIRECTORY = 84;

  private static final int CZI_SEGMENT_HEADER = 32;
  private static final int CZI_DIRECTORY_HEADER = 128;
  private static final int CZI_ENTRY = 32;
  private static final int CZI_DIMENSION = 20;
  private static final String ND2_END = "ND2 CHUNK MAP SIGNATURE 0000001!";
  private static final int LIF_BLOCK = 0x70;
  private static final int LIF_MARK = 0x2a;

  private final RandomAccessFile file;

  private CutFiles(RandomAccessFile file) {
    this.file = file;
  }

  /** A failure's message is a clause. */
  static void check(Path path) throws IOException {
    ForeignFormat format = ForeignFormat.of(new FileProbe(path)).orElse(null);
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      if (format == ForeignFormat.CZI) {
        new CutFiles(file).checkCzi();
      } else if (format == ForeignFormat.ND2) {
        new CutFiles(file).checkNd2();
      } else if (format == ForeignFormat.LIF) {
        new CutFiles(file).checkLif();
      }
    } catch (EOFException e) {
      throw new IOException("it is cut short, or was never finished", e);
    }
  }

  /** The directory, the metadata, and the last tile that lies in this file must all be whole. */
  private void checkCzi() throws IOException {
    ByteBuffer header = read(CZI_DIRECTORY, 2 * Long.BYTES);
    long directory = header.getLong();
    checkCziSegment(directory);
    checkCziSegment(header.getLong());
    int ownPart = read(CZI_DIRECTORY - Integer.BYTES, Integer.BYTES).getInt();
    long last = 0;
    int count =
        directory == 0 ? 0 : read(directory + CZI_SEGMENT_HEADER, CZI_DIRECTORY_HEADER).getInt();
    DataInputStream entries =
        new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.getChannel())));
    ByteBuffer entry = ByteBuffer.allocate(CZI_ENTRY).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < count; i++) {
      entries.readFully(entry.array());
      if (entry.get(1) != 'V') {
        // Only entries of the kind "DV" have this layout.
        return;
      }
      last = entry.getInt(14) == ownPart ? Math.max(last, entry.getLong(6)) : last;
      entries.skipBytes(CZI_DIMENSION * entry.getInt(28));
    }
    checkCziSegment(last);
  }

  /** A segment has a name of 16 bytes, its reserved size and its used size. */
  private void checkCziSegment(long position) throws IOException {
    read(position + CZI_SEGMENT_HEADER + read(position, CZI_SEGMENT_HEADER).getLong(24), 0);
  }

  /** The last thing written is this text and the position of the map of chunks. */
  private void checkNd2() throws IOException {
    ByteBuffer end = read(file.length() - ND2_END.length() - Long.BYTES, ND2_END.length());
    if (!new String(end.array(), StandardCharsets.ISO_8859_1).equals(ND2_END)) {
      throw new EOFException();
    }
  }

  /** After the XML come blocks, each with a header that gives its size in 4 bytes or in 8. */
  private void checkLif() throws IOException {
    long position = 8 + Integer.toUnsignedLong(read(4, Integer.BYTES).getInt());
    while (position != file.length() && read(position, 1).get() == LIF_BLOCK) {
      ByteBuffer header = read(position, 18);
      long size =
          header.get(13) == LIF_MARK ? Integer.toUnsignedLong(header.getInt(9)) : header.getLong(9);
      position += 8 + Integer.toUnsignedLong(header.getInt(4)) + Math.max(0, size);
    }
  }

  private ByteBuffer read(long position, int length) throws IOException {
    if (position < 0 || position > file.length() - length) {
      throw new EOFException();
    }
    byte[] bytes = new byte[length];
    file.seek(position);
    file.readFully(bytes);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
