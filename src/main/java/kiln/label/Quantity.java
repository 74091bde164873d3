package kiln.label;

import kiln.core.BlockSource;
import kiln.device.Program;

/**
 * Something that is summed over each object's pixels, in Java or by a kernel, into {@link Sums}.
 */
interface Quantity {
  Layout layout();

  /** The kernel's name. */
  String name();

  /** The program, still without the type of the labels. */
  Program program();

  /** The image whose values are summed, or null. */
  default BlockSource values() {
    return null;
  }

  /** The kernel's argument {@code lookup} for some objects, or null. */
  default int[] lookup(int firstObject, int objects) {
    return null;
  }

  /** Adds the pixels {@code from} to {@code to - 1} of a row, all of one object, to a record. */
  void add(Row row, int from, int to, Sums sums, int record);
}
