package kiln.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import kiln.command.cluster.BlockWork;
import kiln.core.Job;
import kiln.core.Tiler;
import kiln.io.chunk.ChunkSource;
import kiln.label.Measurements;
import kiln.label.hyperstack.ChannelFrame;
import kiln.label.measure.BlockSums;
import kiln.label.measure.BlockSums.Part;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/**
 * Measures one channel and frame. Each block's sums go to the {@link Pages} of their labels, where
 * they are added up. Floats take two passes, of which the first finds each object's extremes.
 */
final class SiteMeasuring implements Serializable {
  private static final long serialVersionUID = 1;

  private final Request request;
  private final int site;

  /** The labels, or null if they are the input. */
  private final SharedStore store;

  private final Reports reports;

  SiteMeasuring(Request request, int site, SharedStore store, Reports reports) {
    this.request = request;
    this.site = site;
    this.store = store;
    this.reports = reports;
  }

  BlockSums sums() {
    BlockWork work = request.work();
    return new BlockSums(request.siteShape(), work.intensities(place()), work.measureOptions());
  }

  Measurements measure(Tasks tasks, Pages.Cache cache) {
    long blocks = request.siteBlocks().count();
    int width = Tasks.count(blocks);
    JavaPairRDD<Integer, Iterable<Tuple2<Long, List<Part>>>> parts =
        tasks.each(blocks).flatMapToPair(block -> sum(block, null)).groupByKey(width);
    if (sums().needsExtremes()) {
      parts =
          parts
              .flatMapToPair(page -> backToBlocks(page._2()))
              .groupByKey(width)
              .flatMapToPair(block -> sum(block._1(), byLabel(block._2())))
              .groupByKey(width);
    }
    JavaPairRDD<Integer, List<Part>> pages =
        parts
            .<List<Part>>mapValues(page -> new ArrayList<>(addUp(page).values()))
            .persist(StorageLevel.DISK_ONLY());
    List<Tuple2<Integer, long[]>> totals =
        pages.mapValues(page -> Pages.totals(finish(page))).collect();
    return new Measurements(
        sums().finish(new ArrayList<>(), Job.unwatched()),
        new Pages(totals, page -> finish(pages.lookup(page).get(0)), cache));
  }

  private Measurements finish(List<Part> page) {
    return new Measurements(sums().finish(page, Job.unwatched()));
  }

  /** A block's sums, sorted into their pages. */
  private Iterator<Tuple2<Integer, Tuple2<Long, List<Part>>>> sum(
      long block, Map<Integer, Part> firstPass) {
    Tiler blocks = request.siteBlocks();
    List<Tuple2<Integer, Tuple2<Long, List<Part>>>> pages = new ArrayList<>();
    try (ChunkSource written = store == null ? null : store.read(0)) {
      sums()
          .sum(
              place().in(written == null ? request.work().input() : written),
              blocks.core(block),
              blocks.window(block),
              firstPass,
              request.execution(reports))
          .stream()
          .collect(Collectors.groupingBy(part -> part.label() / Pages.LABELS))
          .forEach((page, parts) -> pages.add(new Tuple2<>(page, new Tuple2<>(block, parts))));
    }
    return pages.iterator();
  }

  private TreeMap<Integer, Part> addUp(Iterable<Tuple2<Long, List<Part>>> page) {
    BlockSums sums = sums();
    TreeMap<Integer, Part> objects = new TreeMap<>();
    page.forEach(block -> block._2().forEach(part -> objects.merge(part.label(), part, sums::add)));
    return objects;
  }

  /** For each block, the whole objects of a page of which it has a part. */
  private Iterator<Tuple2<Long, List<Part>>> backToBlocks(Iterable<Tuple2<Long, List<Part>>> page) {
    Map<Integer, Part> objects = addUp(page);
    List<Tuple2<Long, List<Part>>> blocks = new ArrayList<>();
    for (Tuple2<Long, List<Part>> block : page) {
      List<Part> whole =
          block._2().stream().map(part -> objects.get(part.label())).collect(Collectors.toList());
      blocks.add(new Tuple2<>(block._1(), whole));
    }
    return blocks.iterator();
  }

  private static Map<Integer, Part> byLabel(Iterable<List<Part>> pages) {
    Map<Integer, Part> objects = new HashMap<>();
    pages.forEach(page -> page.forEach(part -> objects.put(part.label(), part)));
    return objects;
  }

  private ChannelFrame place() {
    return request.sites().get(site);
  }
}
