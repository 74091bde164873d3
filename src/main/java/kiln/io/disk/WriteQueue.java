package kiln.io.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The writes to one file. File systems let one thread at a time write to a file, and others that
 * try sleep or spin. So a thread that finds the file busy leaves its bytes here and goes on
 * computing, and the busy thread writes those too before it returns. Once all writers have
 * returned, everything is in the file, or one of them has thrown.
 */
final class WriteQueue {
  static final int BUFFER_BYTES = 1 << 18;

  /** Writers wait once so many buffers do, until half of them are written. */
  private static final int MOST_WAITING = 16;

  private static final Queue<ByteBuffer> IDLE = new ConcurrentLinkedQueue<>();

  private final Target target;

  /** A write stays here until it has succeeded, so one thread's failure loses no other's bytes. */
  private final Queue<Write> waiting = new ArrayDeque<>();

  private boolean busy;
  private boolean awaited;
  private volatile long added;
  private volatile long written;

  WriteQueue(Target target) {
    this.target = target;
  }

  /** An empty buffer to fill and hand to {@link #write}. */
  ByteBuffer buffer() {
    synchronized (this) {
      while (busy && waiting.size() >= MOST_WAITING) {
        await();
      }
    }
    ByteBuffer bytes = IDLE.poll();
    return bytes != null ? bytes : ByteBuffer.allocateDirect(BUFFER_BYTES);
  }

  /** Takes over a filled buffer, and writes it now or leaves that to the busy thread. */
  void write(ByteBuffer bytes, long position) throws IOException {
    bytes.flip();
    synchronized (this) {
      waiting.add(new Write(bytes, position));
      added++;
      if (busy) {
        return;
      }
      busy = true;
    }
    drain();
  }

  /** Returns once every earlier write is in the file. */
  void flush() throws IOException {
    long wanted = added;
    if (written >= wanted) {
      return;
    }
    synchronized (this) {
      while (busy && written < wanted) {
        await();
      }
      if (written >= wanted) {
        return;
      }
      busy = true;
    }
    drain();
  }

  private void drain() throws IOException {
    try {
      for (Write next = next(false); next != null; next = next(true)) {
        next.bytes.position(0);
        target.write(next.bytes, next.position);
      }
    } catch (IOException | RuntimeException | Error e) {
      synchronized (this) {
        busy = false;
        notifyAll();
      }
      throw e;
    }
  }

  /** The busy thread's next write. If there is none, the thread is no longer busy. */
  private synchronized Write next(boolean afterOne) {
    if (afterOne) {
      ByteBuffer bytes = waiting.remove().bytes;
      bytes.clear();
      IDLE.add(bytes);
      written++;
    }
    busy = !waiting.isEmpty();
    if (awaited && waiting.size() <= MOST_WAITING / 2) {
      awaited = false;
      notifyAll();
    }
    return waiting.peek();
  }

  private void await() {
    awaited = true;
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Cancelled.");
    }
  }

  /** Writes all of a buffer at a position of the file. */
  interface Target {
    void write(ByteBuffer bytes, long position) throws IOException;
  }

  private static final class Write {
    final ByteBuffer bytes;
    final long position;

    Write(ByteBuffer bytes, long position) {
      this.bytes = bytes;
      this.position = position;
    }
  }
}
