package kiln.sift;

import java.util.stream.IntStream;
import kiln.sift.engine.NearestTargets;

/**
 * The pairs of keypoints that pass the ratio test, in the order of the input's keypoints. Several
 * may share a target. It is immutable.
 */
public final class Matches {
  private final NearestTargets neighbours;
  private final int[] inputs;

  Matches(NearestTargets neighbours, double ratio) {
    this.neighbours = neighbours;
    inputs =
        IntStream.range(0, neighbours.size())
            .filter(i -> neighbours.passesRatioTest(i, ratio))
            .toArray();
  }

  /** The number of matches. They are numbered from 0. */
  public int size() {
    return inputs.length;
  }

  /** The index of a match's keypoint in the input. */
  public int input(int match) {
    return inputs[match];
  }

  /**
   * The index of a match's keypoint in the target: the nearest one, or the first if several tie.
   */
  public int target(int match) {
    return neighbours.nearest(inputs[match]);
  }

  /** The Euclidean distance between the two descriptors, whose own lengths are about 512. */
  public double distance(int match) {
    return Math.sqrt(neighbours.bestSquared(inputs[match]));
  }

  /**
   * That distance divided by the distance to the second nearest. A lower ratio is more reliable.
   */
  public double ratio(int match) {
    return distance(match) / Math.sqrt(neighbours.secondSquared(inputs[match]));
  }
}
