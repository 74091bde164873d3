package kiln.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import kiln.command.cluster.BlockWork;
import kiln.command.cluster.Cluster;
import kiln.command.run.ImageOutput;
import kiln.core.Box;
import kiln.core.PixelType;
import kiln.core.Samples;
import kiln.core.Shape;
import kiln.core.View;
import kiln.label.Measurements;
import kiln.label.grid.Grid;
import kiln.label.hyperstack.ChannelFrame;
import kiln.threshold.Parts;
import org.apache.spark.api.java.JavaSparkContext;

/** Does a command's work as Spark jobs. Spark starts only when the first of them is due. */
final class SparkCluster implements Cluster, AutoCloseable {
  private final Request request;
  private final Supplier<JavaSparkContext> connector;
  private final Reports reports = new Reports();
  private Tasks tasks;

  /** The labels that this has written, or null. */
  private SharedStore labels;

  SparkCluster(Request request, Supplier<JavaSparkContext> connector) {
    this.request = request;
    this.connector = connector;
    // These refuse a connectivity or an intensity image that does not suit, before Spark starts.
    BlockWork work = request.work();
    if (work.input() != null) {
      Grid.of(request.siteShape(), work.measureOptions().connectivity());
      request.siteBlocks();
      new SiteMeasuring(request, 0, null, reports).sums();
    }
  }

  Reports reports() {
    return reports;
  }

  @Override
  public void divide(ImageOutput output) {
    Samples result = request.work().result();
    long blocks = request.blocks(result.shape()).count();
    SharedStore store = new SharedStore(request, output, result.shape(), result.type(), false);
    divide(tasks(), blocks, request, store, reports);
    store.complete(tasks());
  }

  @Override
  public Parts parts(ChannelFrame site) {
    return new SiteParts(request, site, this::tasks);
  }

  @Override
  public int[] label(ImageOutput output, ToDoubleFunction<ChannelFrame> thresholds) {
    List<SiteLabelling.Numbered> sites = new ArrayList<>();
    for (int site = 0; site < request.sites().size(); site++) {
      double threshold = thresholds.applyAsDouble(request.sites().get(site));
      sites.add(new SiteLabelling(request, site, threshold, reports).number(tasks()));
    }
    int[] counts = sites.stream().mapToInt(site -> site.count).toArray();
    boolean narrow = Arrays.stream(counts).allMatch(count -> count <= PixelType.UINT16.max());
    Shape shape = request.work().input().shape();
    labels =
        new SharedStore(request, output, shape, narrow ? PixelType.UINT16 : PixelType.INT32, true);
    sites.forEach(site -> site.paint(labels));
    labels.complete(tasks());
    return counts;
  }

  @Override
  public List<Measurements> measure() {
    List<Measurements> sites = new ArrayList<>();
    Pages.Cache cache = new Pages.Cache();
    for (int site = 0; site < request.sites().size(); site++) {
      sites.add(new SiteMeasuring(request, site, labels, reports).measure(tasks(), cache));
    }
    return sites;
  }

  @Override
  public void close() {
    if (tasks != null) {
      tasks.spark.close();
    }
  }

  /** It is static so that its tasks do not carry this object. */
  private static void divide(
      Tasks tasks, long blocks, Request request, SharedStore store, Reports reports) {
    tasks
        .each(blocks)
        .foreach(
            block ->
                store.write(
                    0,
                    sink -> {
                      Box box = request.blocks(sink.shape()).core(block);
                      View result = View.of(sink).crop(box);
                      request.work().divider().divide(box, result, request.execution(reports));
                    }));
  }

  private Tasks tasks() {
    if (tasks == null) {
      tasks = new Tasks(connector.get());
      tasks.spark.sc().register(reports);
    }
    return tasks;
  }
}
