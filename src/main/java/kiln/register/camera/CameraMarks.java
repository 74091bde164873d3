package kiln.register.camera;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Shape;
import kiln.register.refine.Level;
import kiln.register.refine.Pyramid;
import kiln.register.refine.Raster;

/**
 * The marks in a stack that are fixed to the camera, and would pull an alignment towards no motion:
 * hot pixels, line offsets, shadows and fixed-pattern noise. They are removed from the planes that
 * alignment compares, and never from its result. It is immutable.
 */
@Internal
public final class CameraMarks {
  /** Fixed-pattern noise is blurred away by this many passes, which give a sigma of 2 pixels. */
  private static final int FIXED_PATTERN_PASSES = 8;

  private final int width;
  private final int height;
  private final HotPixels hotPixels;
  private final List<LineOffsets> offsets;
  private final Shadows shadows;
  private final boolean fixedPattern;

  private CameraMarks(
      int width,
      int height,
      HotPixels hotPixels,
      List<LineOffsets> offsets,
      Shadows shadows,
      boolean fixedPattern) {
    this.width = width;
    this.height = height;
    this.hotPixels = hotPixels;
    this.offsets = offsets;
    this.shadows = shadows;
    this.fixedPattern = fixedPattern;
  }

  /** Finds hot pixels and line offsets, which the first, middle and last frames show unaligned. */
  public static CameraMarks of(BlockSource stack, Job job) {
    int width = Math.toIntExact(stack.shape().size(Shape.X));
    int height = Math.toIntExact(stack.shape().size(Shape.Y));
    int last = (int) stack.shape().size(Shape.FRAME) - 1;
    int[] frames =
        last > 1 ? new int[] {0, last / 2, last} : last > 0 ? new int[] {0, 1} : new int[1];
    Level[] read = new Level[frames.length];
    job.forEach(
        read.length,
        i ->
            read[(int) i] = new Level(Projection.grey(stack, frames[(int) i], job), width, height));
    List<Level> planes = Arrays.asList(read);
    LineOffsets[] kinds = LineOffsets.values();
    Set<LineOffsets> shown = new ConcurrentSkipListSet<>();
    job.forEach(
        kinds.length * (planes.size() - 1L),
        test -> {
          LineOffsets lines = kinds[(int) test % kinds.length];
          int pair = (int) test / kinds.length;
          if (lines.showIn(planes.get(pair), planes.get(pair + 1))) {
            shown.add(lines);
          }
        });
    List<LineOffsets> offsets = new ArrayList<>(shown);
    return new CameraMarks(width, height, new HotPixels(planes, job), offsets, null, false);
  }

  /** Adds the marks that show only once the specimen has moved. The shadows may be null. */
  CameraMarks with(Shadows found, boolean patternFound) {
    return new CameraMarks(width, height, hotPixels, offsets, found, patternFound);
  }

  /** Whether cleaning paints over shadows or blurs the plane. */
  private boolean retouches() {
    return shadows != null || fixedPattern;
  }

  /** A grey plane without the camera's marks. It is the same block if there are none. */
  public Block clean(Block plane) {
    Block mended = hotPixels.mend(plane);
    if (offsets.isEmpty() && !retouches()) {
      return mended;
    }
    Raster raster = Raster.of(new Level(mended, width, height));
    for (LineOffsets lines : offsets) {
      lines.remove(raster);
    }
    if (shadows != null) {
      shadows.paintOver(raster);
    }
    return Block.wrap(
        PixelType.FLOAT32, (fixedPattern ? raster.blurred(FIXED_PATTERN_PASSES) : raster).pixels);
  }

  /** A cleaned plane with NaN where it is too deep in a shadow to be guessed. */
  public Block withoutDeepShadows(Block cleaned) {
    if (shadows == null) {
      return cleaned;
    }
    float[] pixels = cleaned.floats().clone();
    shadows.blank(new Raster(width, height, pixels));
    return Block.wrap(PixelType.FLOAT32, pixels);
  }

  /** Reads a frame of a stack, cleans it and returns its pyramid. */
  public Pyramid cleanPyramid(BlockSource stack, int frame, Job job) {
    return pyramidOf(clean(Projection.grey(stack, frame, job)), job);
  }

  /** The pyramid of a plane that {@link #clean} returned. */
  public Pyramid pyramidOf(Block cleaned, Job job) {
    return new Pyramid(new Level(cleaned, width, height), retouches(), job);
  }

  /** A note for the user, unless the camera left no marks. */
  public Optional<String> note() {
    List<String> marks = new ArrayList<>();
    if (hotPixels.count() > 0) {
      marks.add(hotPixels.count() + " hot or dead pixel" + (hotPixels.count() > 1 ? "s" : ""));
    }
    offsets.forEach(
        lines -> marks.add(lines == LineOffsets.ROWS ? "row offsets" : "column offsets"));
    if (fixedPattern) {
      marks.add("fixed-pattern noise");
    }
    if (shadows != null) {
      marks.add(
          ("marks such as dust or a field stop on " + shadows.percent() + "% of the plane")
              + ", which stay while the rest moves");
    }
    return marks.isEmpty()
        ? Optional.empty()
        : Optional.of(
            ("Alignment ignored what is fixed to the camera: " + String.join("; ", marks))
                + ". The aligned planes still show it.");
  }
}
