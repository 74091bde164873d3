package kiln.segment.filter;

import kiln.core.Block;
import kiln.core.Scratch;
import kiln.core.View;

/**
 * One thread's access to runs of an image's levels. It remembers where the latest plane is stored,
 * so that the loops over rows stay small and are quick to compile. An image that is not in the heap
 * goes through a copy.
 */
final class Storage {
  /** The array that holds the latest run. */
  short[] levels;

  private final View image;
  private final Scratch copies = new Scratch();
  private Block copy;
  private int offset;

  /** The range of the image that lies in {@link #levels} from the offset on. */
  private long first;

  private long end;

  Storage(View image) {
    this.image = image;
  }

  /** Returns the index of a run in {@link #levels}, which the caller must not change. */
  int read(long start, int count) {
    if (!holds(start, count)) {
      find(start, count);
      if (copy != null) {
        image.read(start, copy);
        return copy.offset();
      }
    }
    return offset + (int) (start - first);
  }

  /** Returns the index of a run in {@link #levels} to fill, and then to {@link #commit}. */
  int target(long start, int count) {
    if (!holds(start, count)) {
      find(start, count);
    }
    return copy != null ? copy.offset() : offset + (int) (start - first);
  }

  void commit(long start) {
    if (copy != null) {
      image.write(start, copy);
    }
  }

  private boolean holds(long start, int count) {
    return (start - first | end - start - count) >= 0;
  }

  private void find(long start, int count) {
    long area = image.shape().size(0) * image.shape().size(1);
    first = start - start % area;
    end = first + area;
    Block plane =
        holds(start, count) && area <= Integer.MAX_VALUE ? image.peek(first, (int) area) : null;
    if (plane == null) {
      end = first;
      copy = copies.spare(image.type(), count);
      levels = copy.shorts();
    } else {
      copy = null;
      levels = plane.shorts();
      offset = plane.offset();
    }
  }
}
