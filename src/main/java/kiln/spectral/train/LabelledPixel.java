package kiln.spectral.train;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A labelled pixel during training. */
final class LabelledPixel {
  /** The index of its cube. */
  final int cube;

  final int x;
  final int y;
  final int value;

  /** The preprocessed spectrum, once it has been read. */
  float[] spectrum;

  /** How many labelled pixels it stands for, which is more than 1 in a thinned class. */
  double weight = 1;

  private final LabelledRegion region;

  LabelledPixel(int cube, int x, int y, int value, LabelledRegion region) {
    this.cube = cube;
    this.x = x;
    this.y = y;
    this.value = value;
    this.region = region;
  }

  LabelledRegion region() {
    return region.root();
  }

  boolean isFinite() {
    for (float band : spectrum) {
      if (!Float.isFinite(band)) {
        return false;
      }
    }
    return true;
  }

  /** Pixels by class value, in their order. */
  static TreeMap<Integer, List<LabelledPixel>> byClass(List<LabelledPixel> pixels) {
    return pixels.stream()
        .collect(Collectors.groupingBy(pixel -> pixel.value, TreeMap::new, Collectors.toList()));
  }
}
