package kiln.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import kiln.core.Budget;
import kiln.core.KilnException;
import org.jocl.CL;
import org.jocl.cl_mem;

/**
 * Reuses device buffers, since making one costs more than most kernels. Idle buffers take at most a
 * quarter of the device's memory, give way to any scope that needs the room, and go back to the
 * driver after a pause, since other programs share the card.
 */
final class BufferPool {
  private static final int MAX_IDLE_BUFFERS = 512;

  private static final long PAUSE_MILLIS = 10_000;
  static final Timer SWEEPER = new Timer("kiln-sweeper", true);

  private final Device device;

  /** Oldest first. */
  private final List<Buffer> idle = new ArrayList<>();

  private long idleBytes;
  private long bytesInUse;
  private long returns;
  private boolean sweepDue;

  BufferPool(Device device) {
    this.device = device;
  }

  synchronized long bytesInUse() {
    return bytesInUse;
  }

  /** A buffer of at least {@code bytes}. If it is a new one, idle ones are cut to {@code room}. */
  synchronized Buffer take(long bytes, long room) {
    device.limits().before(Limits.Step.ALLOCATE);
    long largest = device.traits().maxBufferBytes();
    if (bytes > largest) {
      throw new KilnException(
          "This work needs a buffer of "
              + (bytes + Budget.MIB - 1) / Budget.MIB
              + " MiB, but the largest on "
              + device.name()
              + " is "
              + largest / Budget.MIB
              + " MiB.");
    }
    Buffer buffer = reuse(bytes);
    if (buffer == null) {
      trim(room);
      buffer = new Buffer(device, create(bytes), bytes, bytes);
    }
    bytesInUse += buffer.capacity();
    return buffer;
  }

  /** Takes back a buffer that no queued command uses. */
  synchronized void give(Buffer buffer) {
    buffer.free();
    bytesInUse -= buffer.capacity();
    idle.add(buffer);
    idleBytes += buffer.capacity();
    trim(device.limits().strictBuffers() ? 0 : device.traits().memoryBytes() / 4);
    returns++;
    scheduleSweep();
  }

  /** Gives every idle buffer back to the driver. */
  synchronized void release() {
    trim(0);
  }

  private void scheduleSweep() {
    if (sweepDue) {
      return;
    }
    sweepDue = true;
    long seen = returns;
    SWEEPER.schedule(
        new TimerTask() {
          @Override
          public void run() {
            sweep(seen);
          }
        },
        PAUSE_MILLIS);
  }

  private synchronized void sweep(long returnsBefore) {
    sweepDue = false;
    if (returns == returnsBefore) {
      trim(0);
    } else {
      scheduleSweep();
    }
  }

  private Buffer reuse(long bytes) {
    int best = -1;
    long bestCapacity = bytes + bytes / 4 + 4096;
    for (int i = idle.size() - 1; i >= 0 && bestCapacity != bytes; i--) {
      long capacity = idle.get(i).capacity();
      if (capacity >= bytes && capacity < bestCapacity) {
        best = i;
        bestCapacity = capacity;
      }
    }
    if (best < 0) {
      return null;
    }
    idleBytes -= bestCapacity;
    return new Buffer(device, idle.remove(best).free(), bytes, bestCapacity);
  }

  private cl_mem create(long bytes) {
    try {
      return Cl.create(
          "allocate " + bytes + " bytes",
          code -> CL.clCreateBuffer(device.context(), CL.CL_MEM_READ_WRITE, bytes, null, code));
    } catch (KilnException e) {
      if (idle.isEmpty()) {
        throw e;
      }
      trim(0);
      return create(bytes);
    }
  }

  private void trim(long most) {
    while (idleBytes > most || idle.size() > MAX_IDLE_BUFFERS) {
      Buffer oldest = idle.remove(0);
      idleBytes -= oldest.capacity();
      Cl.status(() -> CL.clReleaseMemObject(oldest.free()));
    }
  }
}
