package kiln.command.objects;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import kiln.command.run.SpilledImages;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.Numbers;
import kiln.label.connect.LabelEngine;
import kiln.label.connect.SlabLabelling;
import kiln.label.hyperstack.ChannelFrame;
import kiln.segment.SegmentOptions;
import kiln.segment.method.HostSegmenting;

/** Segments each part of an image by itself, and keeps the diameter that it had. */
@Internal
public final class SegmentFinder implements ObjectFinder {
  private final BlockSource image;
  private final SegmentOptions options;
  private final Map<ChannelFrame, Double> diameters = new LinkedHashMap<>();
  private final SpilledImages scratch = new SpilledImages();

  public SegmentFinder(BlockSource image, SegmentOptions options) {
    this.image = image;
    this.options = options;
  }

  @Override
  public SlabLabelling start(ChannelFrame site, LabelEngine engine, Job job) {
    // The previous part no longer needs its scratch images.
    scratch.clear();
    HostSegmenting segmenting = new HostSegmenting(site.in(image), options);
    SlabLabelling labelling = segmenting.start(engine, scratch, job);
    if (Double.isNaN(segmenting.diameter()) && !diameters.containsValue(Double.NaN)) {
      job.notice(
          "Where the diameter is NaN, nothing stands out. If there are objects, give 'diameter'.");
    }
    // All parts have one size, so the first speaks for them.
    if (segmenting.exceededDevice() && diameters.isEmpty()) {
      job.notice(HostSegmenting.TOO_LARGE);
    }
    diameters.put(site, segmenting.diameter());
    return labelling;
  }

  @Override
  public String setting() {
    return "Diameter";
  }

  @Override
  public double at(ChannelFrame site) {
    return diameters.get(site);
  }

  @Override
  public String text() {
    return Double.isNaN(options.diameter())
        ? diameters.values().stream().map(Numbers::format).collect(Collectors.joining(","))
        : Numbers.format(options.diameter());
  }

  @Override
  public void close() {
    scratch.close();
  }
}
