package kiln.stitch.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Shape;
import kiln.stitch.match.Offset;
import kiln.stitch.match.OffsetSearch;

/**
 * Takes tiles from rough positions to exact ones. It measures each pair of neighbours near its
 * given offset, searches more widely if most of those fail, looks once more for each missing match
 * close to the stage's regular step, and fits all positions.
 */
@Internal
public final class TilePlacement {
  /** An offset is sought within this share of a tile's size, or at least these pixels. */
  private static final double RADIUS_SHARE = 0.1;

  private static final double[] MIN_RADIUS = {16, 16, 6};

  /** The number of pairs along each axis whose whole tiles are searched, if most have no match. */
  private static final int WIDE_PAIRS = 8;

  /** A search must reach this far beyond a peak to see that it is one. */
  private static final double PEAK_RADIUS = 2;

  private final Shape[] shapes;
  private final OffsetSearch search;
  private final double[] radius;
  private final Groups groups;
  private final int largestGroup;
  private final double[][] positions;
  private double[][] nominal;
  private List<Pair> pairs;
  private boolean stepsCorrected;
  private Scan scan;

  /**
   * Does the work.
   *
   * @param fromStage whether the rough positions are the stage's, and not found from the pixels
   */
  public TilePlacement(
      Shape[] shapes, double[][] rough, boolean fromStage, OffsetSearch search, Job job) {
    this.shapes = shapes;
    this.search = search;
    radius = radius(shapes[0]);
    nominal = rough;
    pairs = measure(rough, job.part(0, 0.9));
    if (fromStage) {
      correctSteps(job.quiet());
      lookAgain(new StageModel(pairs), job.part(0.9, 1));
    }
    StageModel stage = new StageModel(fromStage ? pairs : Collections.emptyList());
    positions = GlobalFit.positions(nominal, pairs, stage, job);
    groups = new Groups(shapes.length);
    pairs.stream().filter(Pair::isUsed).forEach(pair -> groups.join(pair.a, pair.b));
    int[] sizes = new int[shapes.length];
    IntStream.range(0, sizes.length).forEach(tile -> sizes[groups.of(tile)]++);
    int largest = IntStream.range(0, sizes.length).reduce(0, (a, b) -> sizes[b] > sizes[a] ? b : a);
    largestGroup = sizes[largest] > 1 || sizes.length == 1 ? largest : -1;
  }

  /** Places tiles from the steps of a scan, with the first at an origin. */
  TilePlacement(Shape[] shapes, Scan scan, double[] origin, OffsetSearch search, Job job) {
    this(shapes, scan.positions(origin), true, search, job);
    this.scan = scan;
  }

  /** How far from the given offset the true one is sought, along x, y and z. */
  static double[] radius(Shape tile) {
    double[] radius = new double[3];
    Arrays.setAll(radius, d -> Math.max(MIN_RADIUS[d], RADIUS_SHARE * tile.size(d)));
    return radius;
  }

  /** Each tile's x, y and z. */
  public double[][] positions() {
    return positions;
  }

  public List<Pair> pairs() {
    return pairs;
  }

  /** Whether matches join a tile to the largest group of tiles. */
  public synchronized boolean isMatched(int tile) {
    return groups.of(tile) == largestGroup;
  }

  /** Whether the stage's steps turned out far from the given ones. */
  public boolean stepsCorrected() {
    return stepsCorrected;
  }

  /** The order of the grid if it was worked out from the matches, or else null. */
  public Scan scan() {
    return scan;
  }

  /** The number of pairs to which the positions were fitted. */
  int used() {
    return (int) pairs.stream().filter(Pair::isUsed).count();
  }

  /** At most so many items, evenly spread. */
  static <T> List<T> spread(List<T> items, int most) {
    int count = Math.min(most, items.size());
    List<T> sample = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      sample.add(items.get((2 * i + 1) * items.size() / (2 * count)));
    }
    return sample;
  }

  private List<Pair> measure(double[][] rough, Job job) {
    List<Pair> found = Pair.neighbours(rough, shapes);
    forEach(found, job, pair -> pair.measured = search.near(pair.a, pair.b, pair.nominal, radius));
    return found;
  }

  /** Starts over from other steps if whole tiles agree on those, and more pairs then match. */
  private void correctSteps(Job job) {
    List<Pair> evidence = new ArrayList<>();
    boolean differs = false;
    List<Pair> fresh = Pair.neighbours(nominal, shapes);
    for (int axis = 0; axis < 3; axis++) {
      List<Pair> along = along(axis, pairs);
      List<Pair> wide = new ArrayList<>();
      if (2 * matches(along) <= along.size()) {
        wide = commonestStep(along(axis, fresh), job);
      }
      differs |= !wide.isEmpty();
      evidence.addAll(wide.isEmpty() ? along : wide);
    }
    if (differs) {
      double[][] corrected = new StageModel(evidence).predict(nominal);
      List<Pair> again = measure(corrected, job);
      if (matches(again) > matches(pairs)) {
        nominal = corrected;
        pairs = again;
        stepsCorrected = true;
      }
    }
  }

  /** Of some pairs that are searched everywhere, those that agree on a step that is unexpected. */
  private List<Pair> commonestStep(List<Pair> along, Job job) {
    List<Pair> sample = spread(along, WIDE_PAIRS);
    int count = sample.size();
    forEach(sample, job, pair -> pair.measured = search.anywhere(pair.a, pair.b));
    sample.removeIf(pair -> pair.measured == null);
    List<Pair> best = new ArrayList<>();
    for (Pair pair : sample) {
      StageModel step = new StageModel(Collections.singletonList(pair));
      List<Pair> agreeing = new ArrayList<>(sample);
      agreeing.removeIf(other -> !isNear(other.measured, step.predict(other.nominal)));
      best = agreeing.size() > best.size() ? agreeing : best;
    }
    boolean enough = best.size() > 1 || best.size() == 1 && count <= 2 && best.get(0).measured.firm;
    boolean expected = best.stream().allMatch(pair -> isNear(pair.measured, pair.nominal));
    return enough && !expected ? best : new ArrayList<>();
  }

  private boolean isNear(Offset offset, double[] expected) {
    return IntStream.range(0, 3)
        .allMatch(d -> Math.abs(offset.pixels[d] - expected[d]) <= radius[d] / 2);
  }

  /** A narrow search around the regular step meets fewer rivals, such as a grid's next line. */
  private void lookAgain(StageModel stage, Job job) {
    double[] narrow = new double[3];
    Arrays.setAll(narrow, d -> Math.min(radius[d], stage.tolerance(d) + PEAK_RADIUS));
    List<Pair> doubtful = new ArrayList<>(pairs);
    doubtful.removeIf(
        pair -> pair.measured != null && (pair.measured.firm || stage.surprise(pair) <= 1));
    forEach(
        doubtful,
        job,
        pair -> {
          Offset offset = search.near(pair.a, pair.b, stage.predict(pair.nominal), narrow);
          pair.measured = offset != null ? offset : pair.measured;
        });
  }

  private static List<Pair> along(int axis, List<Pair> pairs) {
    return pairs.stream().filter(pair -> pair.axis == axis).collect(Collectors.toList());
  }

  private static long matches(List<Pair> pairs) {
    return pairs.stream().filter(pair -> pair.measured != null).count();
  }

  /** Searches pairs on as many threads as the memory allows. */
  static <T> void forEach(List<T> pairs, Job job, Consumer<T> work) {
    long threads = Math.min(Job.threads(), job.budget().available() / OffsetSearch.BYTES);
    job.forEach(
        pairs.size(), (int) Math.max(1, threads), () -> i -> work.accept(pairs.get((int) i)));
  }
}
