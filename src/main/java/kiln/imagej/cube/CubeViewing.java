package kiln.imagej.cube;

import ij.ImagePlus;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.stream.DoubleStream;
import kiln.core.Block;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.core.View;
import kiln.imagej.Canvas;
import kiln.imagej.ClassMaps;
import kiln.imagej.FileStack;
import kiln.imagej.ImageInfos;
import kiln.imagej.Pixels;
import kiln.imagej.SourceStack;
import kiln.io.disk.Spill;
import kiln.io.image.ImageInfo;
import kiln.spectral.Cube;
import kiln.spectral.cube.Interleave;
import kiln.spectral.cube.Interleaving;

/** Makes a cube that was opened for a command fit for a person to browse. */
@Internal
public final class CubeViewing {
  /** The lines whose values set the display range. */
  private static final int LINES = 8;

  private static final int MAX_SAMPLES = 1 << 16;
  private static final double SATURATED = 0.002;

  /** A band whose mean is below this share of the display range looks black. */
  private static final double DARK = 0.15;

  private CubeViewing() {}

  /**
   * A {@link FileStack}'s image in memory, with its file's display range or else one for all bands.
   * It stays on disk if that is asked for, if it would crowd the heap, or if ImageJ lacks its type.
   * Other images are returned.
   */
  public static ImagePlus toShow(ImagePlus image, boolean virtual, Job job) {
    if (!(image.getStack() instanceof FileStack)) {
      SourceStack.loadCurrentPlane(image);
      return image;
    }
    Cube cube = Cubes.ofAllPlanes(image);
    Shape shape = Pixels.of(image).shape();
    PixelType type = cube.samples().type();
    ImageInfo stored = ((FileStack) image.getStack()).file().info();
    boolean ownRange =
        image.isComposite()
            || stored.imageJ().number("min", 0) < stored.imageJ().number("max", 0)
            || stored.colours().channels().stream().anyMatch(lut -> lut.min() < lut.max());
    if (virtual || Canvas.storage(type) != type || Spill.isNeeded(shape.count() * type.bytes())) {
      SourceStack.loadCurrentPlane(image);
      return ownRange ? image : withRange(image, cube);
    }
    Canvas canvas = new Canvas(shape, type);
    Interleaving.copy(
        cube, View.reshape(canvas.sink(), cube.planar().shape()), Interleave.BSQ, job);
    String title = image.getTitle();
    ImagePlus plain = image.getBitDepth() == 24 ? canvas.toRgbImage(title) : canvas.toImage(title);
    ImagePlus loaded = ImageInfos.apply(ImageInfos.of(image), plain);
    loaded.setFileInfo(image.getOriginalFileInfo());
    loaded.setRoi(image.getRoi());
    return ownRange ? loaded : withRange(loaded, Cubes.ofAllPlanes(loaded));
  }

  /**
   * Whether the heap has room for a window, which holds a plane of each shown channel and a
   * picture.
   */
  public static boolean canShow(ImagePlus image) {
    long pixels = (long) image.getWidth() * image.getHeight();
    long planes = image.isComposite() ? image.getNChannels() : 1;
    long bytes = pixels * (planes * image.getBytesPerPixel() + Integer.BYTES);
    return !(image.getStack() instanceof FileStack)
        || pixels < Integer.MAX_VALUE && bytes < Runtime.getRuntime().maxMemory() / 2;
  }

  /**
   * Turns a cube to its brightest band if the one that it shows looks black, as the first of a raw
   * capture often does. This is for people only: a macro expects the first band.
   */
  public static void leaveDarkBand(ImagePlus image) {
    if (image.isComposite() || image.getBitDepth() == 24 || image.getStackSize() == 1) {
      return;
    }
    Cube cube = Cubes.ofAllPlanes(image);
    if (image.getNChannels() == 1 && cube.wavelengths().length == 0) {
      return;
    }
    double[] means = bandMeans(cube);
    int brightest = 0;
    for (int band = 0; band < means.length; band++) {
      brightest = means[band] > means[brightest] ? band : brightest;
    }
    double shift = cube.samples().type() == PixelType.INT16 ? -Short.MIN_VALUE : 0;
    double black = image.getDisplayRangeMin() - shift;
    double shown = means[image.getCurrentSlice() - 1] - black;
    if (shown < DARK * (image.getDisplayRangeMax() - image.getDisplayRangeMin())
        && means[brightest] - black > 2 * shown) {
      double min = image.getDisplayRangeMin();
      double max = image.getDisplayRangeMax();
      image.setSlice(brightest + 1);
      image.setDisplayRange(min, max);
    }
  }

  /** Each band's mean over some lines, or minus infinity if it has no value there. */
  private static double[] bandMeans(Cube cube) {
    int bands = cube.bands();
    double[] sums = new double[bands];
    int[] counts = new int[bands];
    boolean bandsFirst = cube.interleave() == Interleave.BIP;
    forSamples(
        cube,
        (at, value) -> {
          int band = bandsFirst ? at % bands : at / cube.width();
          sums[band] += value;
          counts[band]++;
        });
    Arrays.setAll(sums, b -> counts[b] == 0 ? Double.NEGATIVE_INFINITY : sums[b] / counts[b]);
    return sums;
  }

  /** ImageJ would take the range of the first band, which is often nearly dark. */
  private static ImagePlus withRange(ImagePlus image, Cube cube) {
    if (image.getBitDepth() == 8
        || image.getBitDepth() == 24
        || !ClassMaps.classesOf(image).isEmpty()) {
      return image;
    }
    stretch(image, cube, SATURATED);
    return image;
  }

  /**
   * Sets an image's display range from some lines of its cube.
   *
   * @param extreme the share of the values that is left out at each end
   */
  public static void stretch(ImagePlus image, Cube cube, double extreme) {
    double[] sorted = sample(cube);
    int cut = (int) (extreme * sorted.length);
    if (sorted.length > 0 && sorted[cut] < sorted[sorted.length - 1 - cut]) {
      double shift = cube.samples().type() == PixelType.INT16 ? -Short.MIN_VALUE : 0;
      image.setDisplayRange(sorted[cut] + shift, sorted[sorted.length - 1 - cut] + shift);
    }
  }

  /** Some values from lines all over the cube, in ascending order. */
  private static double[] sample(Cube cube) {
    DoubleStream.Builder values = DoubleStream.builder();
    forSamples(cube, (at, value) -> values.add(value));
    return values.build().sorted().toArray();
  }

  /** Hands on some valid samples of some lines, each with its place in its line. */
  private static void forSamples(Cube cube, BiConsumer<Integer, Double> action) {
    Scratch scratch = new Scratch();
    for (long i = 0; i < LINES; i++) {
      long y = (2 * i + 1) * cube.height() / (2 * LINES);
      View line = View.of(cube.samples()).at(cube.interleave() == Interleave.BSQ ? 1 : 2, y);
      Block block = scratch.read(line, 0, (int) Math.min(line.shape().count(), 1 << 22));
      for (int at = 0; at < block.length(); at += block.length() / MAX_SAMPLES | 1) {
        double value = block.get(at);
        if (Double.isFinite(value) && value != cube.ignoreValue()) {
          action.accept(at, value);
        }
      }
    }
  }
}
