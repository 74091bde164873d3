package kiln.segment.watershed;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.Numbers;
import kiln.core.PixelType;

/** What a watershed found. Objects with no seed are numbered after the highest seed. */
@Internal
public final class Basins {
  static final int HIGHEST_SEED = Integer.MAX_VALUE - 1;

  /** Labels below this are counted with a bit each, which is far quicker than sorting them. */
  private static final int LOW_LABELS = 1 << 24;

  private final int seeded;
  private final int seeds;
  private final int unseeded;
  private final int highestSeed;
  private final boolean seedsOutside;

  /**
   * Counts the seeds.
   *
   * @param floors minus the label of each connected seed, among other values of 0 or more
   * @param highestOutside the highest label of a seed's pixel on the background, or 0
   */
  Basins(int[] floors, int highestOutside, int unseeded) {
    BitSet low = new BitSet();
    Set<Integer> high = new HashSet<>();
    int count = 0;
    int highest = highestOutside;
    for (int floor : floors) {
      if (floor < 0) {
        count++;
        highest = Math.max(highest, -floor);
        if (-floor < LOW_LABELS) {
          low.set(-floor);
        } else {
          high.add(floor);
        }
      }
    }
    seeded = low.cardinality() + high.size();
    seeds = count;
    this.unseeded = unseeded;
    highestSeed = highest;
    seedsOutside = highestOutside > 0;
    if (unseeded > Integer.MAX_VALUE - highestSeed) {
      throw new KilnException(
          "The seeds' labels go up to "
              + highestSeed
              + ", which leaves none for objects without a seed.");
    }
  }

  /** A seed pixel's label, which is 0 for NaN. */
  static int seedLabel(double value) {
    int label = (int) value;
    if (label < 0 || label > HIGHEST_SEED || label != value && !Double.isNaN(value)) {
      throw badSeed(value);
    }
    return label;
  }

  static KilnException badSeed(double value) {
    return new KilnException(
        ("The seeds must be a label image, of whole numbers from 0 to " + HIGHEST_SEED)
            + (", but one is " + Numbers.format(value) + "."));
  }

  /** The number of different labels. */
  public int count() {
    return seeded + unseeded;
  }

  /** Whether there were several separate seeds, all of one value, as in a binary image. */
  public boolean hasOneLabelOnManySeeds() {
    return seeded == 1 && seeds > 1;
  }

  /** The number of objects that had no seed. Without seeds, that is all of them. */
  public int unseeded() {
    return unseeded;
  }

  /** No label is higher. */
  public int highest() {
    return highestSeed + unseeded;
  }

  /** Whether a seed had pixels on the background, which were left out. */
  public boolean hadSeedsOutside() {
    return seedsOutside;
  }

  /** Throws unless an image of a type can hold the labels exactly. */
  public void requireFits(PixelType type) {
    double most = type == PixelType.FLOAT32 ? 1 << 24 : type.max();
    if (highest() > most) {
      throw new KilnException(
          ("The labels go up to " + highest() + ", but the label image's type holds only ")
              + (Numbers.format(most) + ". Use 32-bit integers."));
    }
  }

  int highestSeed() {
    return highestSeed;
  }
}
