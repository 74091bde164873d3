package kiln.spectral.cluster;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.math.Matrices;
import kiln.spectral.Model;
import kiln.spectral.Pca;
import kiln.spectral.SpectralClass;
import kiln.spectral.classify.Classifier;
import kiln.spectral.engine.Passes;
import kiln.spectral.engine.PixelSample;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.Planner;
import kiln.spectral.math.Basis;
import kiln.spectral.math.Moments;
import kiln.spectral.preprocess.Recipe;

/**
 * K-means on all the preprocessed spectra of a cube. Most of the search is done on the host, on the
 * principal components of a sample. Lloyd's steps over the whole cube then finish the best run.
 */
@Internal
public final class KMeans {
  private static final int RUNS = 10;

  /** With more classes than this, runs differ less and cost more, so there are fewer. */
  private static final int MANY_CLASSES = 32;

  private static final int FEW_RUNS = 2;

  /** K centres span k - 1 dimensions. The sample keeps some more, up to a limit. */
  private static final int SPARE_COMPONENTS = 4;

  private static final int MAX_COMPONENTS = 32;

  /** The PCA only has to find the strong directions, which this many spectra show. */
  private static final int PCA_SPECTRA = 4096;

  private static final int MAX_STEPS = 20;

  /** The steps end when the centres' move lowers the inertia by less than this share. */
  private static final double SETTLED = 2e-4;

  private final Passes cube;
  private final Planner planner;
  private double[][] centres;
  private long pixels;

  /** Starts from some centres, which are preprocessed spectra. */
  public KMeans(Passes cube, Planner planner, double[][] centres) {
    this.cube = cube;
    this.planner = planner;
    this.centres = centres;
  }

  /** Finds up to so many classes, in their order along the first principal component. */
  public static KMeans fit(Passes cube, Planner planner, int bands, int classes) {
    float[][] sample = PixelSample.even(cube, planner, bands);
    if (sample.length < 2) {
      throw new KilnException(
          "Clustering needs at least 2 pixels with a value in every kept band.");
    }
    Job job = cube.job();
    float[][] axes = scores(sample, Math.min(MAX_COMPONENTS, classes + SPARE_COMPONENTS), job);
    Seeds seeds = Seeds.best(axes, classes, classes > MANY_CLASSES ? FEW_RUNS : RUNS, job);
    double[][] sums = new double[seeds.centres.length][bands + 1];
    for (int i = 0; i < sample.length; i++) {
      Matrices.add(sums[seeds.classes[i]], 1, Matrices.toDoubles(sample[i]));
      sums[seeds.classes[i]][bands]++;
    }
    double squares = 0;
    for (int i = 0; i < sample.length; i++) {
      double[] sum = sums[seeds.classes[i]];
      for (int j = 0; j < bands; j++) {
        double difference = sample[i][j] - sum[j] / sum[bands];
        squares += difference * difference;
      }
    }
    double[][] ordered =
        IntStream.range(0, sums.length)
            .boxed()
            .sorted(Comparator.comparingDouble(k -> seeds.centres[k][0]))
            .map(k -> sums[k])
            .toArray(double[][]::new);
    KMeans search = new KMeans(cube, planner, means(ordered, new double[bands]));
    for (int step = 0; step < MAX_STEPS; step++) {
      if (search.step() <= SETTLED * squares / sample.length) {
        break;
      }
    }
    return search;
  }

  /**
   * Moves each centre to the mean of the pixels that are nearest to it, and drops one that has
   * none.
   *
   * @return the mean over the pixels of their centre's squared move
   */
  public double step() {
    int bands = centres[0].length;
    double[] mean = Matrices.toDoubles(Matrices.toFloats(Matrices.mean(centres)));
    double[][] offsets = offsets(mean);
    Plan plan = planner.projectSpectra(offsets, mean, bias(offsets)).then(ClassSums.NEAREST);
    double[][] sums = cube.reduce(plan, new ClassSums(centres.length, bands)).sums;
    double squares = 0;
    pixels = 0;
    for (int k = 0; k < sums.length; k++) {
      double count = sums[k][bands];
      pixels += (long) count;
      for (int j = 0; count > 0 && j < bands; j++) {
        double move = sums[k][j] / count - offsets[k][j];
        squares += count * move * move;
      }
    }
    centres = means(sums, mean);
    return squares / pixels;
  }

  public double[][] centres() {
    return Matrices.copy(centres);
  }

  /** The number of pixels that had a spectrum in the last step. */
  public long pixels() {
    return pixels;
  }

  /**
   * The model that gives each pixel its nearest centre. That is a linear classifier: the nearest
   * centre c has the highest {@code c . x - c . c / 2}. Its components are a basis of the centres.
   */
  public Model model(Recipe recipe) {
    if (centres.length < 2) {
      throw new KilnException("All pixels have the same spectrum, so there are no clusters.");
    }
    double[] mean = Matrices.mean(centres);
    double[][] offsets = offsets(mean);
    Basis basis = new Basis();
    Arrays.stream(offsets).forEach(offset -> basis.add(offset, 1e-9 * Matrices.length(offset)));
    double[][] rows = basis.rows();
    double[] unknown = new double[rows.length];
    Arrays.fill(unknown, Double.NaN);
    double[][] weights =
        Arrays.stream(offsets).map(o -> Matrices.times(rows, o)).toArray(double[][]::new);
    List<SpectralClass> classes = new ArrayList<>();
    for (int value = 1; value <= centres.length; value++) {
      classes.add(new SpectralClass(value, "Cluster " + value, -1));
    }
    Pca pca = new Pca(mean, rows, unknown, Double.NaN);
    return new Model(recipe, pca, Classifier.linear(weights, bias(offsets)), classes, Double.NaN);
  }

  private double[][] offsets(double[] mean) {
    return Arrays.stream(centres).map(c -> Matrices.minus(c, mean)).toArray(double[][]::new);
  }

  private static double[] bias(double[][] offsets) {
    return Arrays.stream(offsets).mapToDouble(o -> -Matrices.longDot(o, o) / 2).toArray();
  }

  /** The means of the classes that have pixels, from sums of their spectra less an origin. */
  private static double[][] means(double[][] sums, double[] origin) {
    int bands = origin.length;
    return Arrays.stream(sums)
        .filter(sum -> sum[bands] > 0)
        .map(
            sum -> {
              double[] mean = new double[bands];
              double share = 1 / sum[bands];
              for (int j = 0; j < bands; j++) {
                mean[j] = origin[j] + share * sum[j];
              }
              return mean;
            })
        .toArray(double[][]::new);
  }

  /** The sample's scores on its first components, as an array for each component. */
  private static float[][] scores(float[][] sample, int components, Job job) {
    Moments moments = new Moments(sample[0].length);
    for (int i = 0; i < sample.length; i += 1 + sample.length / PCA_SPECTRA) {
      moments.add(sample[i]);
    }
    Pca pca = moments.pca(components);
    float[][] axes = new float[pca.components()][sample.length];
    job.forRanges(
        sample.length,
        1024,
        () ->
            (start, count) -> {
              for (int i = (int) start; i < start + count; i++) {
                double[] scores = pca.scores(sample[i]);
                for (int d = 0; d < scores.length; d++) {
                  axes[d][i] = (float) scores[d];
                }
              }
            });
    return axes;
  }
}
