package kiln.stitch.match;

import kiln.core.Internal;

/** The measured position of one tile minus that of another. */
@Internal
public final class Offset {
  /** In pixels along x, y and z. */
  public final double[] pixels;

  /** Roughly how far off they may be along x or y. It may be infinite. */
  public final double error;

  /** Of the tiles' detail on their overlap, from 0 to 1. */
  public final double correlation;

  /** Whether the match is far ahead of any other, and rests on more than an object or two. */
  public final boolean firm;

  /** Whether it is firm, and so close or so widely supported that it needs no confirming. */
  public final boolean certain;

  Offset(double[] pixels, double error, double correlation, boolean firm, boolean certain) {
    this.pixels = pixels;
    this.error = error;
    this.correlation = correlation;
    this.firm = firm;
    this.certain = certain;
  }
}
