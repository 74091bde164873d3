package kiln.spectral.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.Job;
import kiln.core.KilnException;
import kiln.core.UsageException;
import kiln.core.math.Matrices;
import kiln.device.Execution;
import kiln.spectral.Cube;
import kiln.spectral.LabelledCube;
import kiln.spectral.Method;
import kiln.spectral.Model;
import kiln.spectral.Pca;
import kiln.spectral.SpectralClass;
import kiln.spectral.SpectralLibrary;
import kiln.spectral.TrainOptions;
import kiln.spectral.classify.Classifier;
import kiln.spectral.cube.CubeInfo;
import kiln.spectral.library.Targets;
import kiln.spectral.math.Moments;
import kiln.spectral.preprocess.Recipe;

/**
 * Trains a model, and cross-validates it by repeating the whole fit, PCA included, in each fold.
 */
@Internal
public final class Trainer {
  /**
   * A component whose variance is below this share of the spectra's mean square is rounding noise,
   * which standardising would blow up.
   */
  private static final double NOISE = 1e-11;

  /** The index of the fit that leaves no fold out. Fit number f leaves out fold f. */
  private static final int ALL = Folds.COUNT;

  private final List<LabelledPixel> pixels;
  private final TrainOptions options;
  private final int bands;
  private final Folds folds;
  private final Pca[] pcas = new Pca[Folds.COUNT + 1];
  private boolean converged = true;

  private Trainer(List<LabelledPixel> pixels, TrainOptions options) {
    this.pixels = pixels;
    this.options = options;
    bands = pixels.get(0).spectrum.length;
    folds = new Folds(pixels);
  }

  public static Model train(List<LabelledCube> cubes, TrainOptions options, Execution execution) {
    UsageException.require(!cubes.isEmpty(), "Training needs a cube.");
    Cube first = cubes.get(0).cube();
    BitSet bad = new BitSet();
    cubes.forEach(cube -> bad.or(cube.cube().badBands()));
    Recipe recipe = Recipe.of(first.withBadBands(bad), options.preprocessing());
    // Preprocessing a few rows takes less time than starting a device.
    Execution reader = execution.unlessJavaIsQuicker(true);
    return execution
        .onJava()
        .run(
            null,
            job -> {
              List<LabelledPixel> pixels =
                  TrainingSet.read(cubes, recipe, options, reader, job.part(0, 0.1));
              return new Trainer(pixels, options).fit(recipe, job.part(0.1, 1));
            });
  }

  /** The spectral-angle model with a class for each of a library's spectra, numbered from 1. */
  public static Model ofLibrary(Cube cube, SpectralLibrary library, TrainOptions options, Job job) {
    List<String> names = library.names();
    TrainingSet.checkClasses(names.size(), "The library holds ");
    noteUnused(options, job);
    Recipe recipe = Recipe.of(cube, options.preprocessing());
    recipe.notes().forEach(job::notice);
    double[][] spectra = Targets.of(library, new CubeInfo(cube), recipe, job::notice);
    List<SpectralClass> classes = new ArrayList<>();
    names.forEach(name -> classes.add(new SpectralClass(classes.size() + 1, name, -1)));
    return new Model(recipe, null, Classifier.angle(spectra), classes, Double.NaN);
  }

  private static void noteUnused(TrainOptions options, Job job) {
    String method = options.method().name().toLowerCase(Locale.ROOT);
    options
        .unused()
        .forEach(key -> job.notice("'" + key + "' has no effect on classifier=" + method + "."));
  }

  private Model fit(Recipe recipe, Job job) {
    noteUnused(options, job);
    if (options.method() != Method.ANGLE) {
      fitPcas(job.part(0, 0.2));
      if (pcas[ALL] == null) {
        throw new KilnException("All labelled pixels have the same spectrum.");
      }
      // Nobody needs telling that the default is more components than the cube has bands.
      int expected =
          options.setsComponents() ? options.components() : Math.min(options.components(), bands);
      if (pcas[ALL].components() < expected) {
        job.notice(
            "The model has "
                + pcas[ALL].components()
                + (pcas[ALL].components() == 1 ? " component" : " components")
                + ": the labelled pixels and their bands allow no more.");
      }
    }
    boolean searches =
        options.method() != Method.ANGLE
            && (options.choosesCost() || options.method() == Method.RBF && options.choosesGamma());
    Validation validation =
        searches
            ? SvmSearch.best(options, pcas[ALL].components(), this::validate, job.part(0.2, 0.9))
            : validate(options, job.part(0.2, 0.9));
    converged = validation.converged;
    Classifier classifier = classifier(pixels, pcas[ALL], validation.options(), job.part(0.9, 1));
    if (!converged) {
      job.notice("An SVM did not converge, so the model or its cv_accuracy may be off. Lower 'c'.");
    }
    List<SpectralClass> classes = new ArrayList<>();
    LabelledPixel.byClass(pixels)
        .keySet()
        .forEach(v -> classes.add(new SpectralClass(v, null, -1)));
    return new Model(recipe, pcas[ALL], classifier, classes, validation.accuracy(), validation);
  }

  /** Tests each fold on a classifier that is fitted to the others. */
  private Validation validate(TrainOptions settings, Job job) {
    converged = true;
    Validation validation = new Validation(pixels, folds, settings);
    for (int fold = 0; fold < Folds.COUNT; fold++) {
      List<LabelledPixel> test = folds.inside(fold);
      Pca pca = pcas[fold];
      if (!test.isEmpty() && (pca != null || options.method() == Method.ANGLE)) {
        Classifier partial =
            classifier(folds.outside(fold), pca, settings, job.step(fold, Folds.COUNT));
        test.parallelStream().forEach(p -> validation.add(p, partial.predict(features(p, pca))));
      }
    }
    validation.converged = converged;
    return validation;
  }

  /**
   * Fits every PCA from the folds' moments, which are summed once. One that has no variance is
   * null.
   */
  private void fitPcas(Job job) {
    Moments[] sums = new Moments[Folds.COUNT];
    job.part(0, 0.5)
        .forEach(
            sums.length,
            fold -> {
              Moments sum = new Moments(bands);
              folds.inside((int) fold).forEach(pixel -> sum.add(pixel.spectrum));
              if (!Moments.areFew(pixels.size(), bands)) {
                sum.flush();
              }
              sums[(int) fold] = sum;
            });
    job.part(0.5, 1)
        .forEach(
            pcas.length,
            leftOut -> {
              Moments sum = new Moments(bands);
              folds.untested().forEach(pixel -> sum.add(pixel.spectrum));
              IntStream.range(0, sums.length)
                  .filter(f -> f != leftOut)
                  .forEach(f -> sum.add(sums[f]));
              pcas[(int) leftOut] = withoutNoise(sum.pca(options.components()));
            });
  }

  private Pca withoutNoise(Pca pca) {
    double meanSquare = (Matrices.dot(pca.mean(), pca.mean()) + pca.totalVariance()) / bands;
    long count = Arrays.stream(pca.explainedVariance()).filter(v -> v > NOISE * meanSquare).count();
    return count == 0 ? null : pca.first((int) count);
  }

  private Classifier classifier(
      List<LabelledPixel> training, Pca pca, TrainOptions settings, Job job) {
    TreeMap<Integer, List<LabelledPixel>> classes = LabelledPixel.byClass(training);
    if (options.method() == Method.ANGLE) {
      return Classifier.angle(classes.values().stream().map(this::mean).toArray(double[][]::new));
    }
    // Scores have mean 0 on the pixels that their PCA was fitted to, and this deviation.
    double count = training.size();
    double[] scale =
        Arrays.stream(pca.explainedVariance())
            .map(v -> Math.sqrt(v * (count - 1) / count))
            .toArray();
    double[][] points =
        training.parallelStream().map(p -> features(p, pca)).toArray(double[][]::new);
    for (double[] point : points) {
      Arrays.setAll(point, c -> point[c] / scale[c]);
    }
    List<Integer> values = new ArrayList<>(classes.keySet());
    int[] numbers = training.stream().mapToInt(pixel -> values.indexOf(pixel.value)).toArray();
    double[] weights =
        classes.values().stream()
            .mapToDouble(own -> settings.isBalanced() ? count / classes.size() / own.size() : 1)
            .toArray();
    SvmSolver solver = new SvmSolver(points, scale, numbers, weights, settings.cost());
    Classifier fitted =
        options.method() == Method.LINEAR
            ? solver.linear(job)
            : solver.rbf(settings.gamma(pca.components()), job);
    converged &= solver.converged();
    return fitted;
  }

  private double[] mean(List<LabelledPixel> members) {
    double[] sum = new double[bands];
    members.forEach(pixel -> Arrays.setAll(sum, j -> sum[j] + pixel.spectrum[j]));
    return Matrices.scaled(sum, 1.0 / members.size());
  }

  /** What a classifier works on: the scores, or without a PCA the spectrum. */
  private double[] features(LabelledPixel pixel, Pca pca) {
    return pca != null ? pca.scores(pixel.spectrum) : mean(Collections.singletonList(pixel));
  }
}
