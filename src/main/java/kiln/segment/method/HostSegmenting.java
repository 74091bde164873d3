package kiln.segment.method;

import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.ScratchImages;
import kiln.core.View;
import kiln.device.DeviceImage;
import kiln.device.Scope;
import kiln.label.LabelOptions;
import kiln.label.connect.LabelEngine;
import kiln.label.connect.SlabLabelling;
import kiln.segment.SegmentOptions;

/**
 * Segments one plane or volume that is on the host. If it fits the device, it is uploaded once and
 * stays there until it is measured. Otherwise the Java engine finds the basins, in pieces.
 */
@Internal
public final class HostSegmenting {
  /** The note for {@link #exceededDevice}. */
  public static final String TOO_LARGE =
      "The image does not fit the device or 'memory', so the Java engine segments it in pieces. The labels are the same.";

  /** The share of the progress that finding the basins takes. */
  private static final double SEARCH = 0.9;

  private final BlockSource image;
  private final SegmentOptions options;
  private double diameter;
  private boolean exceededDevice;

  public HostSegmenting(BlockSource image, SegmentOptions options) {
    this.image = image.type() == PixelType.FLOAT64 ? Blocks.as(PixelType.FLOAT32, image) : image;
    this.options = options;
  }

  /** Finds the basins, and returns what counts, measures and paints them. */
  public SlabLabelling start(LabelEngine engine, ScratchImages scratch, Job job) {
    Scope scope = engine.scope().orElse(null);
    if (scope != null && DeviceSegmenter.fits(scope, image.shape())) {
      return onDevice(scope, job);
    }
    exceededDevice = scope != null;
    Job search = job.part(0, SEARCH);
    JavaSegmenter segmenter =
        new JavaSegmenter(image, options, scratch, scope == null ? search : search.inHeap());
    View basins = scratch.create(image.shape(), PixelType.INT32);
    segmenter.findBasins(basins);
    diameter = segmenter.diameter();
    return new SlabLabelling(engine, basins, segmenter.labelOptions(), job.part(SEARCH, 1));
  }

  /** The diameter that was used, after {@link #start}. */
  public double diameter() {
    return diameter;
  }

  /** Whether {@link #start} had a device, which the image did not fit. */
  public boolean exceededDevice() {
    return exceededDevice;
  }

  private SlabLabelling onDevice(Scope scope, Job job) {
    try (DeviceImage basins = scope.create(image.shape(), PixelType.INT32)) {
      LabelOptions byValue;
      try (Scope work = scope.nested(job.part(0, SEARCH))) {
        DeviceSegmenter segmenter = new DeviceSegmenter(work, work.upload(image), options);
        segmenter.findBasins(basins);
        diameter = segmenter.diameter();
        byValue = segmenter.labelOptions();
      }
      return new SlabLabelling(scope, basins, byValue, job.part(SEARCH, 1));
    }
  }
}
