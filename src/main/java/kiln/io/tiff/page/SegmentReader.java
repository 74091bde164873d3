package kiln.io.tiff.page;

import io.airlift.compress.MalformedInputException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kiln.core.Block;
import kiln.core.Box;
import kiln.core.Conversions;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.io.disk.RawFile;
import kiln.io.disk.SampleType;
import kiln.io.disk.Spill;

/**
 * Reads rectangles of pages from their strips or tiles. A compressed segment that would crowd the
 * heap is expanded once into a temporary file, and its rows are then read from there.
 */
@Internal
public final class SegmentReader implements AutoCloseable {
  private static final int BUFFER = 1 << 18;

  /** Larger segments go through the temporary file. Every thread may hold one a few times over. */
  private static final long LARGE =
      Math.min(1 << 28, Math.max(1 << 22, Runtime.getRuntime().maxMemory() / 8 / Job.threads()));

  private final double fill;
  private final Map<List<Object>, Expansion> expansions = new HashMap<>();
  private Spill spill;
  private long spilled;

  /** Segments that the file leaves out hold this value. */
  public SegmentReader(double fill) {
    this.fill = fill;
  }

  /** Whether any row of a page can be read without expanding the rest of its segment again. */
  public static boolean hasCheapRows(Page page) {
    return page.compression() == Compression.NONE
        || page.compression() != Compression.JPEG && page.segmentBytes() > LARGE;
  }

  /**
   * Fills a block of zeros with a box of a page, as far as that lies in the page.
   *
   * @param shift what to add to the page's offsets
   * @param box along x, y and the samples of a pixel, which must lie in one segment
   * @param byPixel whether the block keeps all of a pixel's samples together, and not in planes
   */
  public void read(Page page, long shift, Box box, boolean byPixel, Block into) throws IOException {
    long right = Math.min(box.end(Shape.X), page.width());
    long bottom = Math.min(box.end(Shape.Y), page.height());
    int length = page.segmentWidth() * page.interleaved();
    for (long y = box.min(Shape.Y), rows; y < bottom; y += rows) {
      int row = (int) (y % page.segmentHeight());
      rows = Math.min(page.segmentHeight() - row, bottom - y);
      for (long x = box.min(Shape.X), columns; x < right; x += columns) {
        columns = Math.min(page.segmentWidth() - x % page.segmentWidth(), right - x);
        int segment = page.segmentAt(x, y, (int) box.min(Shape.CHANNEL));
        int count = page.file().affordableRows(rows * length);
        boolean sameRows =
            x == box.min(Shape.X)
                && x % page.segmentWidth() == 0
                && box.size(Shape.X) == page.segmentWidth();
        if (sameRows && (byPixel || page.interleaved() == 1)) {
          decode(
              page, shift, segment, row, into.slice((int) (y - box.min(Shape.Y)) * length, count));
        } else {
          Block decoded = Block.allocate(into.type(), count);
          decode(page, shift, segment, row, decoded);
          place(
              page,
              decoded,
              box.with(Shape.X, x, columns).with(Shape.Y, y, rows),
              box,
              byPixel,
              into);
        }
      }
    }
  }

  /** Deletes the temporary file. A later read makes it again. */
  @Override
  public synchronized void close() {
    if (spill != null) {
      spill.close();
    }
    spill = null;
    spilled = 0;
    expansions.clear();
  }

  /** Copies a part of a box from a segment's decoded rows to the box's block. */
  private static void place(Page page, Block rows, Box part, Box box, boolean byPixel, Block into) {
    int step = page.interleaved();
    int columns = (int) part.size(Shape.X);
    int width = (int) box.size(Shape.X);
    int plane = width * (int) box.size(Shape.Y);
    int from =
        (int) (part.min(Shape.X) % page.segmentWidth() * step + box.min(Shape.CHANNEL) % step);
    int to = (int) part.relativeTo(box).start(box.shape());
    for (int y = 0; y < part.size(Shape.Y); y++, from += page.segmentWidth() * step, to += width) {
      if (byPixel || step == 1) {
        rows.slice(from, columns * step).copyTo(into.slice(to * step, columns * step));
      } else {
        for (int c = 0; c < box.size(Shape.CHANNEL); c++) {
          Conversions.gather(
              rows.slice(from + c, (columns - 1) * step + 1),
              step,
              into.slice(to + c * plane, columns));
        }
      }
    }
  }

  /** Fills a block of zeros with a segment's rows, from one of them on. */
  private void decode(Page page, long shift, int segment, int row, Block into) throws IOException {
    int length = page.segmentWidth() * page.interleaved();
    long offset = page.offset(segment);
    long skipped = (long) row * page.rowBytes();
    if (offset == 0) {
      for (int i = 0; fill != 0 && i < into.length(); i++) {
        into.set(i, fill);
      }
    } else if (hasCheapRows(page)) {
      byte[] rows =
          new byte[page.file().affordableRows((long) into.length() / length * page.rowBytes())];
      if (page.compression() == Compression.NONE) {
        readPacked(page, offset + shift + skipped, rows, 0, rows.length);
      } else {
        expansionOf(page, segment).samples().read(skipped, Block.wrap(PixelType.UINT8, rows));
      }
      page.encoding().decode(rows, 0, length, page.interleaved(), into);
    } else {
      page.encoding()
          .decode(expand(page, segment), (int) skipped, length, page.interleaved(), into);
    }
  }

  private static byte[] expand(Page page, int segment) throws IOException {
    byte[] rows = new byte[page.file().affordableRows(page.segmentBytes())];
    // No codec grows its data more than this, with room for a JPEG's headers.
    byte[] packed =
        new byte[(int) Math.min(page.packedBytes(segment), 2L * rows.length + (1 << 20))];
    readPacked(page, page.offset(segment), packed, 0, packed.length);
    Compression compression = page.compression();
    int made =
        compression == Compression.JPEG
            ? Jpeg.expand(page, packed, rows)
            : compression.expand(packed, rows);
    if (made < page.neededBytes(segment)) {
      throw tooShort();
    }
    return rows;
  }

  private static void readPacked(Page page, long offset, byte[] into, int at, int count) {
    page.file().read(offset, into, at, count);
    if (page.isReversed()) {
      for (int i = at; i < at + count; i++) {
        into[i] = (byte) (Integer.reverse(into[i]) >>> 24);
      }
    }
  }

  private static IOException tooShort() {
    return new IOException("its compressed data is damaged, and ends before its last pixel");
  }

  private synchronized Expansion expansionOf(Page page, int segment) {
    if (spill == null) {
      spill = Spill.temporary(Shape.SAMPLE, PixelType.UINT8);
    }
    return expansions.computeIfAbsent(
        Arrays.asList(page, segment),
        key -> {
          Shape size = Shape.of(page.segmentBytes());
          RawFile room =
              spill.samples().at(spilled, ByteOrder.nativeOrder(), size, SampleType.UINT8);
          spilled += size.count();
          return new Expansion(page, segment, room);
        });
  }

  /** A large segment's place in the temporary file, which the first thread that wants it fills. */
  private static final class Expansion {
    private final Page page;
    private final int segment;
    private final RawFile room;
    private boolean filled;
    private IOException failure;

    Expansion(Page page, int segment, RawFile room) {
      this.page = page;
      this.segment = segment;
      this.room = room;
    }

    synchronized RawFile samples() throws IOException {
      if (!filled && failure == null) {
        try (InputStream in =
            page.compression().stream(new BufferedInputStream(new Packed(page, segment), BUFFER))) {
          fill(in);
          filled = true;
        } catch (IOException e) {
          failure = e;
        }
      }
      if (failure != null) {
        throw failure;
      }
      return room;
    }

    private void fill(InputStream in) throws IOException {
      byte[] buffer = new byte[BUFFER];
      long done = 0;
      for (int count = 1; count > 0 && done < page.segmentBytes(); done += count) {
        try {
          count = Compression.fill(in, buffer, (int) Math.min(BUFFER, page.segmentBytes() - done));
        } catch (IOException
            | MalformedInputException
            | IllegalStateException
            | IllegalArgumentException
            | IndexOutOfBoundsException e) {
          // Zstd's decoder reports damage in all of these ways.
          throw new IOException("its compressed data is damaged or cut short", e);
        }
        room.write(done, Block.wrap(PixelType.UINT8, buffer).slice(0, count));
      }
      if (done < page.neededBytes(segment)) {
        throw tooShort();
      }
      Compression.requireEnd(in);
    }
  }

  /** A segment's bytes as they lie in the file. */
  private static final class Packed extends InputStream {
    private final Page page;
    private final long end;
    private long at;

    Packed(Page page, int segment) {
      this.page = page;
      at = page.offset(segment);
      end = at + page.packedBytes(segment);
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      int count = (int) Math.min(length, end - at);
      readPacked(page, at, into, offset, count);
      at += count;
      return count == 0 && length > 0 ? -1 : count;
    }
  }
}
