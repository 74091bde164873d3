package kiln.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import kiln.core.KilnException;
import kiln.label.LabelOptions;
import kiln.label.grid.Grid;
import kiln.label.hyperstack.ChannelFrame;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/**
 * Labels one channel and frame. Every block is labelled twice: once to find its pieces and faces,
 * and once to write its final labels.
 *
 * <p>An object's name is the index of its first pixel, and its label is the rank of that name. The
 * names are ranked on the executors, in ranges as long as a block has pixels. So the driver sees
 * only the pieces that touch another block, and each range's number of objects.
 */
final class SiteLabelling implements Serializable {
  private static final long serialVersionUID = 1;

  private final Request request;
  private final int site;
  private final double threshold;
  private final Reports reports;

  SiteLabelling(Request request, int site, double threshold, Reports reports) {
    this.request = request;
    this.site = site;
    this.threshold = threshold;
    this.reports = reports;
  }

  /** Finds, joins, filters and counts the objects. */
  Numbered number(Tasks tasks) {
    long blocks = request.siteBlocks().count();
    int width = Tasks.count(blocks);
    JavaRDD<Survey> surveys =
        tasks
            .each(blocks)
            .map(block -> new Survey(block, label(block), options()))
            .persist(StorageLevel.DISK_ONLY());
    Broadcast<JoinedPieces> joined = tasks.spark.broadcast(join(surveys, width));
    JavaPairRDD<Integer, Iterable<Tuple2<Long, long[]>>> ranges =
        surveys.flatMapToPair(survey -> byRange(survey, joined.value())).groupByKey(width);
    long[] before = new long[Math.toIntExact(blocks + 1)];
    ranges
        .mapValues(range -> namesIn(range).length)
        .collect()
        .forEach(range -> before[range._1() + 1] = range._2());
    Arrays.parallelPrefix(before, Long::sum);
    long count = before[before.length - 1];
    if (count > Integer.MAX_VALUE) {
      throw new KilnException("The image has more objects than 32-bit labels can number.");
    }
    Broadcast<long[]> offsets = tasks.spark.broadcast(before);
    JavaPairRDD<Long, Iterable<HashMap<Long, Integer>>> labels =
        ranges
            .flatMapToPair(range -> rank(range._2(), (int) offsets.value()[range._1()]))
            .groupByKey(width);
    return new Numbered(this, (int) count, labels, joined);
  }

  private JoinedPieces join(JavaRDD<Survey> surveys, int width) {
    int axes = Grid.of(request.siteShape(), options().connectivity()).axes;
    List<Tuple2<Long, Long>> links =
        surveys
            .flatMapToPair(survey -> survey.faces.iterator())
            .groupByKey(width)
            .flatMap(pair -> links(pair._2(), axes))
            .collect();
    List<long[]> crossing = surveys.flatMap(survey -> survey.crossing.iterator()).collect();
    return new JoinedPieces(crossing, links, options());
  }

  /** A block with nothing on its faces sends none, so a face may have no opposite. */
  private static Iterator<Tuple2<Long, Long>> links(Iterable<Face> pair, int axes) {
    Iterator<Face> faces = pair.iterator();
    Face first = faces.next();
    return faces.hasNext()
        ? first.links(faces.next(), axes).iterator()
        : Collections.emptyIterator();
  }

  /** The names of a block's objects, sorted into their ranges. */
  private Iterator<Tuple2<Integer, Tuple2<Long, long[]>>> byRange(
      Survey survey, JoinedPieces joined) {
    long length = request.siteBlocks().core(0).count();
    LongStream shared = survey.crossing.stream().mapToLong(piece -> joined.objectOf(piece[0]));
    List<Tuple2<Integer, Tuple2<Long, long[]>>> ranges = new ArrayList<>();
    LongStream.concat(Arrays.stream(survey.inner), shared)
        .filter(name -> name != JoinedPieces.DROPPED)
        .boxed()
        .collect(Collectors.groupingBy(name -> (int) (name / length), Collectors.toSet()))
        .forEach(
            (range, names) -> {
              long[] own = names.stream().mapToLong(name -> name).toArray();
              ranges.add(new Tuple2<>(range, new Tuple2<>(survey.block, own)));
            });
    return ranges.iterator();
  }

  private static long[] namesIn(Iterable<Tuple2<Long, long[]>> range) {
    return StreamSupport.stream(range.spliterator(), false)
        .flatMapToLong(block -> Arrays.stream(block._2()))
        .sorted()
        .distinct()
        .toArray();
  }

  /** For each block, the labels of the names that it has in a range. */
  private static Iterator<Tuple2<Long, HashMap<Long, Integer>>> rank(
      Iterable<Tuple2<Long, long[]>> range, int before) {
    long[] names = namesIn(range);
    List<Tuple2<Long, HashMap<Long, Integer>>> blocks = new ArrayList<>();
    for (Tuple2<Long, long[]> block : range) {
      HashMap<Long, Integer> labels = new HashMap<>();
      for (long name : block._2()) {
        labels.put(name, before + 1 + Arrays.binarySearch(names, name));
      }
      blocks.add(new Tuple2<>(block._1(), labels));
    }
    return blocks.iterator();
  }

  private void paint(
      long block, Iterable<HashMap<Long, Integer>> ranges, JoinedPieces joined, SharedStore store) {
    Map<Long, Integer> byName = new HashMap<>();
    ranges.forEach(byName::putAll);
    LabelledBlock found = label(block);
    int[] labels =
        Arrays.stream(found.names)
            .mapToInt(piece -> byName.getOrDefault(joined.objectOf(piece), 0))
            .toArray();
    store.write(0, sink -> found.paint(labels, place().in(sink)));
  }

  private LabelledBlock label(long block) {
    return new LabelledBlock(
        place().in(request.work().input()),
        request.siteBlocks(),
        block,
        options(),
        request.execution(reports));
  }

  private ChannelFrame place() {
    return request.sites().get(site);
  }

  private LabelOptions options() {
    return request.work().labelOptions(threshold);
  }

  /** A site whose objects have their labels, which are still to be written. */
  static final class Numbered {
    final int count;
    private final SiteLabelling site;
    private final JavaPairRDD<Long, Iterable<HashMap<Long, Integer>>> labels;
    private final Broadcast<JoinedPieces> joined;

    private Numbered(
        SiteLabelling site,
        int count,
        JavaPairRDD<Long, Iterable<HashMap<Long, Integer>>> labels,
        Broadcast<JoinedPieces> joined) {
      this.site = site;
      this.count = count;
      this.labels = labels;
      this.joined = joined;
    }

    /** Blocks with no object are left out, since a missing chunk reads as zeros. */
    void paint(SharedStore store) {
      // The tasks must carry these two, and not this object.
      SiteLabelling own = site;
      Broadcast<JoinedPieces> pieces = joined;
      labels.foreach(block -> own.paint(block._1(), block._2(), pieces.value(), store));
    }
  }
}
