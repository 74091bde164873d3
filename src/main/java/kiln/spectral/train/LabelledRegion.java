package kiln.spectral.train;

/** Connected labelled pixels of one class and one ROI. Regions are merged by union-find. */
final class LabelledRegion {
  /** A region counts as a speck beside one that has this many times its pixels. */
  private static final int SPECK = 10;

  private LabelledRegion parent = this;
  private long pixels;
  private long sumX;
  private long sumY;
  private boolean speckled;

  void add(int x, int y) {
    LabelledRegion root = root();
    root.pixels++;
    root.sumX += x;
    root.sumY += y;
  }

  void join(LabelledRegion other) {
    LabelledRegion root = root();
    LabelledRegion joined = other.root();
    if (joined != root) {
      joined.parent = root;
      root.pixels += joined.pixels;
      root.sumX += joined.sumX;
      root.sumY += joined.sumY;
    }
  }

  /** The region that this one has become part of. The methods below are for such roots. */
  LabelledRegion root() {
    LabelledRegion root = this;
    while (root.parent != root) {
      root.parent = root.parent.parent;
      root = root.parent;
    }
    return root;
  }

  /** Records that two complete regions of different classes touch. */
  void touch(LabelledRegion other) {
    speckled |= pixels >= SPECK * other.pixels;
    other.speckled |= other.pixels >= SPECK * pixels;
  }

  /** Whether it touches much smaller regions of other classes, as a forest does its clearings. */
  boolean isSpeckled() {
    return speckled;
  }

  int centreX() {
    return (int) (sumX / pixels);
  }

  int centreY() {
    return (int) (sumY / pixels);
  }
}
