package kiln.io.disk;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Box;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.core.Shape;

/**
 * Samples that lie one after another in a file, read or written in place. The file is opened on
 * first use, and again after {@link #close}, so a virtual stack can outlive the command that made
 * it.
 */
@Internal
public final class RawFile implements BlockSource, BlockSink, AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 18;
  private static final ThreadLocal<ByteBuffer> BUFFER =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BUFFER_BYTES));

  /** Reading past this many bytes that are not wanted costs about as much as a system call. */
  private static final int MAX_GAP = 8 << 10;

  private final Path file;
  private final Handle handle;
  private final long offset;
  private final ByteOrder order;
  private final Shape shape;
  private final SampleType type;

  /** Samples in whatever the opener gives. The path serves in messages. */
  RawFile(Path file, Opener opener, long offset, ByteOrder order, Shape shape, SampleType type) {
    this(file, new Handle(opener), offset, order, shape, type);
  }

  private RawFile(
      Path file, Handle handle, long offset, ByteOrder order, Shape shape, SampleType type) {
    this.file = file;
    this.handle = handle;
    this.offset = offset;
    this.order = order;
    this.shape = shape;
    this.type = type;
  }

  /** Samples to read, from byte {@code offset} on. */
  public static RawFile open(
      Path file, long offset, ByteOrder order, Shape shape, SampleType type) {
    return new RawFile(file, () -> channel(file, false), offset, order, shape, type);
  }

  /** Little-endian samples to write, which replace the file's content, and to read back. */
  public static RawFile create(Path file, Shape shape, PixelType type) {
    return create(file, 0, ByteOrder.LITTLE_ENDIAN, shape, SampleType.of(type));
  }

  /** Samples to write from byte {@code offset} to the file's end, and to read back. */
  public static RawFile create(
      Path file, long offset, ByteOrder order, Shape shape, SampleType type) {
    try (RandomAccessFile sized = new RandomAccessFile(file.toFile(), "rw")) {
      sized.setLength(offset + shape.count() * type.bytes());
    } catch (IOException e) {
      throw FileErrors.writing(file, e);
    }
    return new RawFile(file, () -> channel(file, true), offset, order, shape, type);
  }

  /**
   * Other samples of the same open file, from byte {@code start} on. Closing either closes both.
   */
  public RawFile at(long start, ByteOrder byteOrder, Shape sizes, SampleType stored) {
    return new RawFile(file, handle, start, byteOrder, sizes, stored);
  }

  /** The same samples in the content of a gzip file, which is expanded whenever it is opened. */
  public RawFile gunzipped() {
    long bytes = offset + shape.count() * type.bytes();
    return new RawFile(file, () -> Gzip.expand(file, bytes), offset, order, shape, type);
  }

  /** As {@link #gunzipped}, for the content of a zlib stream that begins at a byte of the file. */
  public RawFile inflated(long start) {
    long bytes = offset + shape.count() * type.bytes();
    return new RawFile(file, () -> Gzip.inflate(file, start, bytes), offset, order, shape, type);
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public PixelType type() {
    return type.pixels();
  }

  @Override
  public void read(long start, Block into) {
    int most = BUFFER_BYTES / type.bytes();
    for (int done = 0; done < into.length(); ) {
      int count = Math.min(most, into.length() - done);
      type.decode(fetch(start + done, count), into.slice(done, count));
      done += count;
    }
  }

  /** Reads rows of the box that lie close together in one system call. */
  @Override
  public void read(Box box, Block into) {
    Span span = new Span();
    box.forEachRun(shape, into, span::add);
    span.read();
  }

  @Override
  public void write(long start, Block from) {
    int most = WriteQueue.BUFFER_BYTES / type.bytes();
    try {
      for (int done = 0; done < from.length(); ) {
        int count = Math.min(most, from.length() - done);
        ByteBuffer bytes = handle.writes.buffer().order(order);
        type.encode(from.slice(done, count), bytes);
        handle.writes.write(bytes, offset + (start + done) * type.bytes());
        done += count;
      }
    } catch (IOException e) {
      throw FileErrors.writing(file, e);
    }
  }

  @Override
  public boolean isSerial() {
    return true;
  }

  @Override
  public void close() {
    try {
      handle.close();
    } catch (IOException e) {
      throw FileErrors.writing(file, e);
    }
  }

  /** What closes the file, without keeping this object from being collected. */
  Handle handle() {
    return handle;
  }

  /** This thread's buffer, with the bytes of some samples. */
  private ByteBuffer fetch(long start, int count) {
    ByteBuffer bytes = BUFFER.get().order(order);
    bytes.clear();
    bytes.limit(count * type.bytes());
    try {
      handle.writes.flush();
      handle.transfer(bytes, offset + start * type.bytes(), false);
    } catch (IOException e) {
      throw FileErrors.reading(file, e);
    }
    bytes.flip();
    return bytes;
  }

  /** Unlike a {@link RandomAccessFile}, this lets Windows rename or delete the file meanwhile. */
  private static FileChannel channel(Path file, boolean writes) throws IOException {
    return writes
        ? FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)
        : FileChannel.open(file, StandardOpenOption.READ);
  }

  /** The file's channel, opened whenever it is needed. */
  static final class Handle implements WriteQueue.Target {
    private final WriteQueue writes = new WriteQueue(this);
    private final Opener opener;
    private FileChannel channel;

    private Handle(Opener opener) {
      this.opener = opener;
    }

    @Override
    public void write(ByteBuffer bytes, long position) throws IOException {
      transfer(bytes, position, true);
    }

    /** Reads or writes a whole buffer. If another thread closes the channel, it is opened again. */
    private void transfer(ByteBuffer bytes, long position, boolean out) throws IOException {
      while (bytes.hasRemaining()) {
        try {
          long at = position + bytes.position();
          if ((out ? channel().write(bytes, at) : channel().read(bytes, at)) < 0) {
            throw new EOFException("it ends before its last pixel");
          }
        } catch (ClosedByInterruptException e) {
          throw new CancellationException("Cancelled.");
        } catch (ClosedChannelException closedByAnother) {
          bytes.position(0);
        }
      }
    }

    synchronized FileChannel channel() throws IOException {
      if (channel == null || !channel.isOpen()) {
        channel = opener.open();
      }
      return channel;
    }

    synchronized void close() throws IOException {
      if (channel != null) {
        channel.close();
      }
    }
  }

  /** Runs of samples that lie close together in the file, and fit the buffer with their gaps. */
  private final class Span {
    private final List<Long> starts = new ArrayList<>();
    private final List<Block> runs = new ArrayList<>();
    private long end;

    void add(long start, Block run) {
      if (!runs.isEmpty()) {
        boolean near = (start - end) * type.bytes() <= MAX_GAP;
        boolean fits = (start + run.length() - starts.get(0)) * type.bytes() <= BUFFER_BYTES;
        if (!near || !fits) {
          read();
        }
      }
      starts.add(start);
      runs.add(run);
      end = start + run.length();
    }

    /** Fills the runs, and forgets them. */
    void read() {
      if (runs.size() == 1) {
        RawFile.this.read(starts.get(0), runs.get(0));
      } else if (runs.size() > 1) {
        long first = starts.get(0);
        ByteBuffer bytes = fetch(first, (int) (end - first));
        for (int i = 0; i < runs.size(); i++) {
          bytes.position((int) (starts.get(i) - first) * type.bytes());
          type.decode(bytes, runs.get(i));
        }
      }
      starts.clear();
      runs.clear();
    }
  }

  interface Opener {
    FileChannel open() throws IOException;
  }
}
