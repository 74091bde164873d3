package kiln.command.alignment;

import ij.CompositeImage;
import ij.ImagePlus;
import ij.measure.Calibration;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import kiln.command.run.ImageOutput;
import kiln.command.run.Run;
import kiln.core.Block;
import kiln.core.BlockSink;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Internal;
import kiln.core.Shape;
import kiln.device.Execution;
import kiln.imagej.Pixels;
import kiln.imagej.SourceStack;
import kiln.io.TransformFile;
import kiln.register.Alignment;
import kiln.register.Interpolation;
import kiln.register.Registration;

/** What Match, Align and Apply Transforms do with an alignment: warp, save and report it. */
@Internal
public final class Warps {
  public static final String LINEAR = "linear";
  public static final String NEAREST = "nearest";
  public static final String CUBIC = "cubic";
  public static final String INTERPOLATION_HELP =
      "How to read between pixels; nearest keeps labels and masks intact, cubic is sharpest";

  /** The most failed planes that a notice names. */
  private static final int NAMED_FAILURES = 20;

  private Warps() {}

  /**
   * The number of planes that have a transform each: the channels, or the frames, or else the
   * slices.
   */
  public static int length(ImagePlus image, boolean channels) {
    if (channels) {
      return (int) Pixels.of(image).shape().size(Shape.CHANNEL);
    }
    return image.getNFrames() > 1 ? image.getNFrames() : image.getNSlices();
  }

  /** What those planes are called. */
  public static String planeName(ImagePlus image, boolean channels) {
    return channels ? "channel" : image.getNFrames() > 1 ? "frame" : "slice";
  }

  /** Fills an output with a warped image, which keeps its values' meaning and its looks. */
  public static void warp(
      ImagePlus input,
      Alignment alignment,
      Interpolation method,
      ImageOutput output,
      Execution execution) {
    output.movedFrom(input).decorate(result -> keepMeaning(input, alignment, result));
    BlockSource stored = Pixels.of(input);
    double missing = Pixels.ignoreValue(input);
    if (method == Interpolation.NEAREST || Double.isNaN(missing)) {
      Registration.warp(stored, alignment, method, output, execution);
      return;
    }
    // As NaN, missing samples are not blended with their neighbours.
    BlockSink.Factory asIntegers =
        (shape, type) ->
            Blocks.mapInto(
                output.create(shape, stored.type()), type, (from, to) -> round(from, to, missing));
    BlockSink.Factory result = stored.type().isInteger() ? asIntegers : output;
    Registration.warp(Pixels.values(input), alignment, method, result, execution);
  }

  /** Stores blended values as integers, with the no-data value for NaN and for nothing else. */
  private static void round(Block blended, Block integers, double missing) {
    double min = integers.type().min();
    double max = integers.type().max();
    double beside = missing < max ? missing + 1 : missing - 1;
    for (int i = 0; i < blended.length(); i++) {
      double value = Math.max(min, Math.min(max, Math.rint(blended.get(i))));
      integers.set(i, Double.isNaN(value) ? missing : value == missing ? beside : value);
    }
  }

  /** Declares a transform file, if there is one. Hand the alignment to what this returns. */
  public static Consumer<Alignment> saver(Run run, File file) {
    if (file == null) {
      return alignment -> {};
    }
    Path partial = run.save(file);
    return alignment -> TransformFile.write(alignment, partial);
  }

  /** Prints how many planes failed and which, and says so. */
  public static void report(Run run, Alignment alignment, String planeName) {
    int[] failed = alignment.failed();
    run.print("failed", failed.length);
    run.print("failed_planes", list(failed, failed.length, ","));
    if (failed.length > 0) {
      String more =
          failed.length > NAMED_FAILURES
              ? " and " + (failed.length - NAMED_FAILURES) + " more"
              : "";
      run.job()
          .notice(
              ("Not aligned: " + planeName + (failed.length > 1 ? "s " : " "))
                  + (list(failed, NAMED_FAILURES, ", ") + more)
                  + (alignment.isOfChannels()
                      ? ". Such a channel is not moved where no fit was found."
                      : ". Such a plane only moves with its neighbours."));
    }
  }

  private static String list(int[] planes, int most, String separator) {
    return Arrays.stream(planes)
        .limit(most)
        .mapToObj(plane -> Integer.toString(plane + 1))
        .collect(Collectors.joining(separator));
  }

  private static void keepMeaning(ImagePlus input, Alignment alignment, ImagePlus result) {
    Calibration calibration = input.getCalibration().copy();
    alignment
        .region()
        .ifPresent(
            region -> {
              calibration.xOrigin -= region.min(0);
              calibration.yOrigin -= region.min(1);
            });
    alignment.slices().ifPresent(slices -> calibration.zOrigin -= slices.min(0));
    result.setCalibration(calibration);
    if (input.isComposite() && result.isComposite()) {
      ((CompositeImage) result).setLuts(input.getLuts());
    } else if (input.getBitDepth() != 24) {
      SourceStack.loadCurrentPlane(input);
      result.setDisplayRange(input.getDisplayRangeMin(), input.getDisplayRangeMax());
    }
  }
}
