package kiln.spark;

import java.util.function.Supplier;
import kiln.core.Job;
import kiln.core.Shape;
import kiln.core.View;
import kiln.label.hyperstack.ChannelFrame;
import kiln.threshold.ImageValues;
import kiln.threshold.Parts;

/** The blocks of one channel and frame, of which only ranges and histograms come back. */
final class SiteParts implements Parts {
  private final Request request;
  private final int site;
  private final Supplier<Tasks> tasks;

  SiteParts(Request request, ChannelFrame place, Supplier<Tasks> tasks) {
    this.request = request;
    this.tasks = tasks;
    int channels = (int) request.work().input().shape().size(Shape.CHANNEL);
    site = place.frame() * channels + place.channel();
  }

  @Override
  public <R> R ask(Question<R> question, Join<R> join) {
    // The tasks must carry these two, and not this object.
    Request own = request;
    int index = site;
    return tasks
        .get()
        .each(request.siteBlocks().count())
        .map(block -> question.apply(valuesOf(own, index, block)))
        .treeReduce(join::apply);
  }

  private static ImageValues valuesOf(Request request, int site, long block) {
    View image = request.sites().get(site).in(request.work().input());
    return ImageValues.of(image.crop(request.siteBlocks().core(block)), Job.unwatched());
  }
}
