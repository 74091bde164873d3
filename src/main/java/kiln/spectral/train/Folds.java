package kiln.spectral.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Splits pixels for cross-validation, so that each fold covers other parts of the image than the
 * rest.
 *
 * <p>Neighbouring pixels are nearly copies, whatever their labels. A pixel that is tested while its
 * neighbours of the same class train flatters the model. One that is tested while only its
 * neighbours of other classes train is given their class, which understates the model. So all
 * classes leave the same areas out together: whole cubes if there are enough, and else square
 * tiles. A class that this leaves in one fold is split more finely.
 */
final class Folds {
  static final int COUNT = 5;

  /** The fold of a class's only pixel, which is never left out. */
  private static final int NONE = -1;

  /** With fewer cubes, a fit would lose half of its data or more. */
  private static final int MIN_CUBES = 3;

  /** Tiles are as large as they can be while this many hold labels. */
  private static final int MIN_TILES = 6 * COUNT;

  /** A class with a larger share in one fold has too little elsewhere to be learnt from. */
  private static final double MAX_SHARE = 0.95;

  /** What a class's pixels are left out by, from the coarsest to the finest. */
  private enum Unit {
    CUBE,
    TILE,
    REGION,
    STRIPE
  }

  private final List<LabelledPixel> pixels;
  private final TreeMap<Integer, List<LabelledPixel>> classes;
  private final Map<Integer, Unit> units = new HashMap<>();
  private final Map<LabelledPixel, Integer> folds = new HashMap<>();
  private final int side;

  /** Splits pixels, always in the same way. Those with no classes should all have one value. */
  Folds(List<LabelledPixel> pixels) {
    this.pixels = pixels;
    classes = LabelledPixel.byClass(pixels);
    side = tileSide();
    Unit coarsest = cubesSuffice() ? Unit.CUBE : Unit.TILE;
    classes.keySet().forEach(value -> units.put(value, coarsest));
    do {
      assign(groups());
    } while (refine());
  }

  /** The pixels that a fold tests, which may be none. */
  List<LabelledPixel> inside(int fold) {
    return pixels.stream().filter(p -> foldOf(p) == fold).collect(Collectors.toList());
  }

  /** The pixels that a fold trains on. Every class is among them. */
  List<LabelledPixel> outside(int fold) {
    return pixels.stream().filter(p -> foldOf(p) != fold).collect(Collectors.toList());
  }

  /** The pixels that every fold trains on, as they are all that their class has. */
  List<LabelledPixel> untested() {
    return inside(NONE);
  }

  /** Whether a class has one region, cut into stripes, so that it is tested where it is learnt. */
  boolean isStriped(int value) {
    return units.get(value) == Unit.STRIPE;
  }

  private int foldOf(LabelledPixel pixel) {
    return folds.getOrDefault(pixel, NONE);
  }

  private boolean cubesSuffice() {
    return pixels.stream().mapToInt(pixel -> pixel.cube).distinct().count() >= MIN_CUBES
        && classes.values().stream().noneMatch(members -> isConcentrated(members, p -> p.cube));
  }

  private int tileSide() {
    int length = 1 + pixels.stream().mapToInt(p -> Math.max(p.x, p.y)).max().orElse(0);
    while (length > 1 && labelledTiles(length) < MIN_TILES) {
      length -= Math.max(1, length / 8);
    }
    return length;
  }

  private long labelledTiles(int length) {
    return pixels.stream()
        .map(p -> Arrays.asList(p.cube, p.x / length, p.y / length))
        .distinct()
        .limit(MIN_TILES)
        .count();
  }

  /** The sets of pixels that must share a fold. */
  private List<List<LabelledPixel>> groups() {
    Map<Object, List<LabelledPixel>> groups = new LinkedHashMap<>();
    classes.forEach(
        (value, members) -> {
          List<LabelledPixel> ordered = isStriped(value) ? lengthwise(members) : members;
          for (int i = 0; i < ordered.size() && ordered.size() > 1; i++) {
            Object key = groupOf(ordered.get(i), (int) ((long) i * COUNT / ordered.size()));
            groups.computeIfAbsent(key, absent -> new ArrayList<>()).add(ordered.get(i));
          }
        });
    return new ArrayList<>(groups.values());
  }

  /** A region goes whole to the tile of its centre, unless other classes lie scattered in it. */
  private Object groupOf(LabelledPixel pixel, int stripe) {
    LabelledRegion region = pixel.region();
    switch (units.get(pixel.value)) {
      case CUBE:
        return pixel.cube;
      case TILE:
        return region.isSpeckled()
            ? Arrays.asList(pixel.cube, pixel.x / side, pixel.y / side)
            : Arrays.asList(pixel.cube, region.centreX() / side, region.centreY() / side);
      case REGION:
        return region;
      default:
        return Arrays.asList(pixel.value, stripe);
    }
  }

  /** Pixels in order along the longer side of their bounds, which makes the shortest cuts. */
  private static List<LabelledPixel> lengthwise(List<LabelledPixel> members) {
    IntSummaryStatistics xs = members.stream().mapToInt(p -> p.x).summaryStatistics();
    IntSummaryStatistics ys = members.stream().mapToInt(p -> p.y).summaryStatistics();
    boolean wide = xs.getMax() - xs.getMin() > ys.getMax() - ys.getMin();
    return members.stream()
        .sorted(Comparator.comparingInt(p -> wide ? p.x : p.y))
        .collect(Collectors.toList());
  }

  /** Gives each group, the heaviest first, to the fold that has least of its classes so far. */
  private void assign(List<List<LabelledPixel>> groups) {
    Map<Integer, double[]> filled = new HashMap<>();
    classes.keySet().forEach(value -> filled.put(value, new double[COUNT]));
    int[] sizes = new int[COUNT];
    List<Group> sorted = groups.stream().map(Group::new).collect(Collectors.toList());
    sorted.sort(Comparator.comparingDouble(group -> -group.weight));
    for (Group group : sorted) {
      double[] overlap = new double[COUNT];
      group.shares.forEach(
          (value, share) -> Arrays.setAll(overlap, f -> overlap[f] + share * filled.get(value)[f]));
      int fold =
          IntStream.range(0, COUNT)
              .boxed()
              .min(
                  Comparator.<Integer>comparingDouble(f -> overlap[f])
                      .thenComparingInt(f -> sizes[f]))
              .get();
      group.members.forEach(pixel -> folds.put(pixel, fold));
      group.shares.forEach((value, share) -> filled.get(value)[fold] += share);
      sizes[fold] += group.members.size();
    }
  }

  /** Gives a finer unit to each class that one fold has nearly all of, and says if any got one. */
  private boolean refine() {
    boolean changed = false;
    for (int value : classes.keySet()) {
      if (!isStriped(value) && isConcentrated(classes.get(value), this::foldOf)) {
        units.put(value, Unit.values()[units.get(value).ordinal() + 1]);
        changed = true;
      }
    }
    return changed;
  }

  /** Whether nearly all of a class's pixels are in one place, such as one cube or one fold. */
  private static boolean isConcentrated(
      List<LabelledPixel> members, ToIntFunction<LabelledPixel> place) {
    return members.stream()
        .collect(Collectors.groupingBy(place::applyAsInt, Collectors.counting()))
        .values()
        .stream()
        .anyMatch(count -> count > MAX_SHARE * members.size());
  }

  /**
   * Pixels that must be in one fold, with the fraction of each class's pixels that they make up.
   */
  private final class Group {
    private final List<LabelledPixel> members;
    private final Map<Integer, Double> shares = new TreeMap<>();
    private final double weight;

    Group(List<LabelledPixel> members) {
      this.members = members;
      LabelledPixel.byClass(members)
          .forEach(
              (value, own) -> shares.put(value, own.size() / (double) classes.get(value).size()));
      weight = shares.values().stream().mapToDouble(share -> share * share).sum();
    }
  }
}
