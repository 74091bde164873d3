package kiln.label.values;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.Scratch;

/**
 * Each object's parent: the commonest non-zero value that another image has under it. Of values
 * that are equally common, the lowest counts. Memory grows with the objects, not with the images.
 */
@Internal
public final class Parents {
  private static final int BATCH = 1 << 16;
  private static final Tally EMPTY = new Tally();

  private final Map<Integer, Tally> tallies = new ConcurrentHashMap<>();

  private Parents() {}

  /** Reads two INT32 images of one size once. */
  public static Parents find(BlockSource objects, BlockSource parents, Job job) {
    if (!objects.shape().equals(parents.shape())) {
      throw new KilnException(
          "The parents are " + parents.shape() + ", but the objects are " + objects.shape() + ".");
    }
    Parents found = new Parents();
    job.forRanges(
        objects.shape().count(),
        BATCH,
        () -> {
          Scratch labels = new Scratch();
          Scratch values = new Scratch();
          return (start, count) ->
              found.add(labels.read(objects, start, count), values.read(parents, start, count));
        });
    return found;
  }

  /** An object's parent, or 0 if only 0 lies under it. */
  public int of(int label) {
    return tallies.getOrDefault(label, EMPTY).leader;
  }

  /** The share of all an object's pixels that lie on its parent, or 0 if it has none. */
  public double fraction(int label) {
    Tally tally = tallies.getOrDefault(label, EMPTY);
    return tally.leader == 0 ? 0 : tally.lead / (double) tally.pixels;
  }

  /** For each parent that has any, the number of objects whose parent it is. */
  public Map<Integer, Long> childCounts() {
    return tallies.values().stream()
        .collect(Collectors.groupingBy(tally -> tally.leader, Collectors.counting()));
  }

  private void add(Block objects, Block parents) {
    int[] labels = objects.ints();
    int[] values = parents.ints();
    int shift = parents.offset() - objects.offset();
    int end = objects.offset() + objects.length();
    for (int from = objects.offset(), to; from < end; from = to) {
      int label = labels[from];
      int value = values[from + shift];
      to = from + 1;
      while (to < end && labels[to] == label && values[to + shift] == value) {
        to++;
      }
      if (label != 0) {
        tallies.computeIfAbsent(label, absent -> new Tally()).add(value, to - from);
      }
    }
  }

  /** The pixels of one object, by the value under them. */
  private static final class Tally {
    private long pixels;
    private int leader;
    private long lead;

    /** The count of each value, or null while the leader is the only one, as it mostly is. */
    private Map<Integer, Long> counts;

    synchronized void add(int value, long run) {
      pixels += run;
      if (value == 0) {
        return;
      }
      if (counts == null && leader != 0 && value != leader) {
        counts = new HashMap<>();
        counts.put(leader, lead);
      }
      long count = counts == null ? lead + run : counts.merge(value, run, Long::sum);
      if (count > lead || count == lead && value < leader) {
        leader = value;
        lead = count;
      }
    }
  }
}
