package kiln.stitch.fit;

import kiln.stitch.match.Offset;

/** Two tiles that need not be known as neighbours, and the offset of b from a. */
final class Link {
  final int a;
  final int b;

  /** Null if they have no match, or were not compared yet. */
  Offset offset;

  Link(int a, int b, Offset offset) {
    this.a = a;
    this.b = b;
    this.offset = offset;
  }

  boolean isFirm() {
    return offset != null && offset.firm;
  }
}
