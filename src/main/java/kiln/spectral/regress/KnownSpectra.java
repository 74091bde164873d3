package kiln.spectral.regress;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import kiln.core.Block;
import kiln.core.BlockSource;
import kiln.core.Blocks;
import kiln.core.Budget;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.PixelType;
import kiln.core.Scratch;
import kiln.core.Shape;
import kiln.core.math.Matrices;
import kiln.device.Execution;
import kiln.spectral.Cube;
import kiln.spectral.LabelledCube;
import kiln.spectral.preprocess.Recipe;
import kiln.spectral.train.PixelFolds;

/**
 * Gathers the samples of a regression, and splits them into folds whose error is that of new
 * objects. A pixel that lacks a value in some kept band never counts, as it gets no prediction.
 */
@Internal
public final class KnownSpectra {
  /** The most floats that the pixels' spectra may take, which is 256 MiB. */
  private static final int MOST_FLOATS = 1 << 26;

  private static final int MOST_PIXELS = 1 << 19;
  private static final int OBJECT_FOLDS = 10;

  private KnownSpectra() {}

  /**
   * A sample for each pixel with a finite value. Folds are areas of the image, and touching pixels
   * of one value, as on an object that was filled with it, stay together.
   */
  public static List<Sample> ofPixels(
      Cube cube, Recipe recipe, BlockSource values, Execution execution, Job job) {
    requirePlane("values", values, cube);
    BlockSource known = mapped(values, PixelType.INT32, value -> Double.isFinite(value) ? 1 : 0);
    // No region may be 0, which stands for unlabelled.
    BlockSource regions =
        mapped(values, PixelType.FLOAT64, value -> value == 0 ? Double.MIN_VALUE : value);
    int bands = recipe.kept().length;
    int most = Math.min(MOST_PIXELS, MOST_FLOATS / bands);
    SortedMap<Long, Integer> folds =
        PixelFolds.of(new LabelledCube(cube, known, regions), most, job);
    long bytes = (long) folds.size() * bands * Float.BYTES;
    if (bytes > Budget.spareHeap()) {
      throw new KilnException(
          ("The " + folds.size() + " known pixels need about " + bytes / Budget.MIB + " MiB, ")
              + "which Java does not have. Give values for objects, or give Java more memory.");
    }
    List<Sample> samples =
        LabelledRows.collect(
            cube,
            recipe,
            known,
            execution,
            ArrayList::new,
            (all, piece) -> addPixels(all, piece, values, folds, bands));
    if (samples.size() < folds.size()) {
      job.notice(
          (folds.size() - samples.size())
              + " pixels with a known value lack a value in some kept band"
              + (recipe.losses() + ". They are left out."));
    }
    return samples;
  }

  /**
   * A sample for each object with a value: the mean of its pixels' preprocessed spectra. Objects
   * are dealt to the folds in the order of their values. Those of equal value, which are taken as
   * replicates, stay together if that leaves enough to deal.
   *
   * @param labels an INT32 plane
   */
  public static List<Sample> ofObjects(
      Cube cube,
      Recipe recipe,
      BlockSource labels,
      Map<Integer, Double> values,
      Execution execution,
      Job job) {
    requirePlane("labels", labels, cube);
    int bands = recipe.kept().length;
    BlockSource known =
        mapped(labels, PixelType.INT32, label -> values.containsKey((int) label) ? label : 0);
    SortedMap<Integer, Sum> sums =
        LabelledRows.collect(
            cube, recipe, known, execution, TreeMap::new, (all, p) -> addObjects(all, p, bands));
    List<Integer> objects =
        sums.keySet().stream()
            .filter(label -> sums.get(label).pixels > 0)
            .sorted(Comparator.comparing(values::get))
            .collect(Collectors.toList());
    long lacking = sums.values().stream().mapToLong(sum -> sum.lacking).sum();
    if (lacking > 0) {
      int lost = sums.size() - objects.size();
      job.notice(
          (lacking + " pixels of the objects lack a value in some kept band")
              + (recipe.losses() + ". They are left out")
              + (lost > 0 ? ", and with them " + lost + " whole objects." : "."));
    }
    boolean replicates = objects.stream().map(values::get).distinct().count() >= OBJECT_FOLDS;
    List<Sample> samples = new ArrayList<>();
    int dealt = -1;
    double last = Double.NaN;
    for (int label : objects) {
      double value = values.get(label);
      dealt += replicates && value == last ? 0 : 1;
      last = value;
      samples.add(new Sample(label, value, sums.get(label).mean(), dealt % OBJECT_FOLDS));
    }
    samples.sort(Comparator.comparingLong(sample -> sample.id));
    return samples;
  }

  private static void addPixels(
      List<Sample> samples,
      LabelledRows.Piece piece,
      BlockSource values,
      SortedMap<Long, Integer> folds,
      int bands) {
    Block known = new Scratch().read(values, piece.first, piece.pixels);
    folds
        .subMap(piece.first, piece.first + piece.pixels)
        .forEach(
            (place, fold) -> {
              int pixel = (int) (place - piece.first);
              float[] spectrum = new float[bands];
              piece.read(pixel, spectrum);
              if (Sample.isComplete(spectrum)) {
                samples.add(new Sample(place, known.get(pixel), spectrum, fold));
              }
            });
  }

  private static void addObjects(Map<Integer, Sum> sums, LabelledRows.Piece piece, int bands) {
    Block labels = piece.labels();
    float[] spectrum = new float[bands];
    for (int pixel = 0; pixel < piece.pixels; pixel++) {
      int label = (int) labels.get(pixel);
      if (label != 0) {
        piece.read(pixel, spectrum);
        sums.computeIfAbsent(label, absent -> new Sum(bands)).add(spectrum);
      }
    }
  }

  private static BlockSource mapped(BlockSource image, PixelType type, DoubleUnaryOperator change) {
    return Blocks.map(
        image,
        type,
        (from, to) -> {
          for (int i = 0; i < from.length(); i++) {
            to.set(i, change.applyAsDouble(from.get(i)));
          }
        });
  }

  private static void requirePlane(String name, BlockSource image, Cube cube) {
    Shape plane = Shape.of(cube.width(), cube.height());
    if (!image.shape().equals(plane)) {
      throw new KilnException(
          ("The " + name + " are " + image.shape())
              + (", but must be one plane of " + plane + ", as the cube is."));
    }
  }

  /** The sum of an object's complete spectra. */
  private static final class Sum {
    private final double[] bands;
    private long pixels;
    private long lacking;

    Sum(int count) {
      bands = new double[count];
    }

    void add(float[] spectrum) {
      if (Sample.isComplete(spectrum)) {
        Arrays.setAll(bands, band -> bands[band] + spectrum[band]);
        pixels++;
      } else {
        lacking++;
      }
    }

    float[] mean() {
      return Matrices.toFloats(Matrices.scaled(bands, 1.0 / pixels));
    }
  }
}
