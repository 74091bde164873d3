package kiln.shading;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Imgs;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Planes;
import kiln.core.Shape;
import kiln.core.View;
import kiln.device.Execution;
import kiln.device.Scope;
import kiln.shading.estimate.BinnedFields;
import kiln.shading.estimate.Binning;
import kiln.shading.estimate.CoarseGrid;
import kiln.shading.estimate.ShadingFit;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.Img;
import net.imglib2.type.numeric.RealType;
import net.imglib2.type.numeric.real.FloatType;

/**
 * A smooth flat field, and on request a dark field, estimated from the fields of a specimen. {@code
 * FlatField.of} takes both as they are. Warnings go to the execution's monitor.
 */
public final class FlatEstimate {
  /** So many binned fields take 64 MiB, and more would hardly change the result. */
  private static final int MOST_FIELDS = 1024;

  /** The share of each channel's progress that reading and binning take. */
  private static final double BINNING = 0.9;

  private final BlockSource flat;
  private final BlockSource dark;

  private FlatEstimate(BlockSource flat, BlockSource dark) {
    this.flat = flat;
    this.dark = dark;
  }

  /** Estimates from an image of one channel, each of whose x-y planes is a field. */
  public static FlatEstimate of(
      RandomAccessibleInterval<? extends RealType<?>> fields,
      FlatOptions options,
      Execution execution) {
    return of(Imgs.source(fields), 1, options, execution);
  }

  /** Estimates from a source whose planes cycle through some channels. */
  @Internal
  public static FlatEstimate of(
      BlockSource fields, int channels, FlatOptions options, Execution execution) {
    // Binning reads each pixel once, which takes less time than copying it to a GPU.
    return execution
        .unlessJavaIsQuicker(true)
        .run(
            scope -> of(scope, fields, channels, options),
            job -> fit(fields, channels, options, job, Binning::onHost));
  }

  private static FlatEstimate of(
      Scope scope, BlockSource fields, int channels, FlatOptions options) {
    return fit(
        fields,
        channels,
        options,
        scope.job(),
        (planes, grid, part) -> {
          try (Scope nested = scope.nested(part)) {
            return Binning.onDevice(planes, grid, nested);
          }
        });
  }

  /**
   * The flat, of a field's size. Without a dark field its mean is 1. With one it is in the fields'
   * units and includes the dark signal, as a flat from the camera does.
   */
  public Img<FloatType> flat() {
    return image(flat);
  }

  /** The dark field, in the fields' units, if it was asked for. */
  public Optional<Img<FloatType>> dark() {
    return Optional.ofNullable(dark).map(FlatEstimate::image);
  }

  /** The flat, with a plane for each channel. */
  @Internal
  public BlockSource flatSource() {
    return flat;
  }

  /** The dark field, with a plane for each channel, or null. */
  @Internal
  public BlockSource darkSource() {
    return dark;
  }

  private static FlatEstimate fit(
      BlockSource image, int channels, FlatOptions options, Job job, Binner binner) {
    CoarseGrid grid = new CoarseGrid(image.shape());
    long count = image.shape().count() / grid.width / grid.height / channels;
    View fields = View.reshape(image, Shape.of(grid.width, grid.height, channels, count));
    int used = (int) Math.min(count, MOST_FIELDS);
    if (used < count) {
      job.notice(used + " of the " + count + " fields were used, evenly spread among them.");
    }
    double[][] flats = new double[channels][];
    double[][] darks = new double[channels][];
    for (int channel = 0; channel < channels; channel++) {
      List<BlockSource> planes = new ArrayList<>();
      for (int i = 0; i < used; i++) {
        planes.add(fields.at(Shape.SLICE, i * count / used).at(Shape.CHANNEL, channel));
      }
      Job step = job.step(channel, channels);
      float[][] binned = binner.bin(planes, grid, step.part(0, BINNING));
      String prefix = channels > 1 ? "Channel " + (channel + 1) + ": " : "";
      Consumer<String> notes = note -> job.notice(prefix + note);
      BinnedFields usable = new BinnedFields(grid, binned, notes);
      if (usable.values.length == 0) {
        throw new KilnException(
            (prefix + "Every field is mostly zero, negative or missing, so none shows the")
                + " illumination. Give raw fields, from which no background was subtracted.");
      }
      ShadingFit fit = new ShadingFit(usable, options, notes, step.quiet());
      flats[channel] = fit.flat();
      darks[channel] = fit.dark();
      step.progress(1);
    }
    return new FlatEstimate(grid.enlarge(flats), options.darkField() ? grid.enlarge(darks) : null);
  }

  private static Img<FloatType> image(BlockSource plane) {
    Shape shape = Shape.of(plane.shape().size(Shape.X), plane.shape().size(Shape.Y));
    Object values = Blocks.readAll(plane, PixelType.FLOAT32).array();
    return Imgs.wrap(Planes.wrap(shape, PixelType.FLOAT32, values), new FloatType());
  }

  private interface Binner {
    float[][] bin(List<BlockSource> planes, CoarseGrid grid, Job job);
  }
}
