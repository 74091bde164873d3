package kiln.spectral.unmix;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.math.Matrices;
import kiln.spectral.Pca;
import kiln.spectral.engine.Passes;
import kiln.spectral.engine.PixelSample;
import kiln.spectral.engine.Plan;
import kiln.spectral.engine.Planner;
import kiln.spectral.math.Basis;
import kiln.spectral.math.Moments;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Finds the purest spectra of a cube by Winter's N-FINDR: the pixels that span the largest simplex
 * among the principal components. A corner of that simplex is also the noisiest pixel of its kind,
 * so each endmember is the mean of the nearly pure pixels that noise cannot tell from the corner.
 * That last step is Kiln's own.
 */
@Internal
public final class Endmembers {
  /** A pixel is nearly pure from this abundance on. */
  private static final double PURE = 0.9;

  /** A component with less than this share of the spectra's mean square is rounding error. */
  private static final double ROUNDING = 1e-12;

  /** Passes over the whole cube, which look for purer pixels than the sample had. */
  private static final int PASSES = 2;

  private static final int MAX_SWEEPS = 20;

  private final Pca pca;
  private final int count;
  private float[][] spectra;

  /** Each spectrum's scores, followed by 1. */
  private double[][] points;

  /** The corners' places among the spectra. */
  private final int[] corners;

  private Endmembers(Pca pca) {
    this.pca = pca;
    count = pca.components() + 1;
    corners = new int[count];
  }

  /** So many rows over the kept bands, from the darkest to the brightest. */
  public static double[][] find(Passes cube, Planner planner, int count) {
    Pca pca = components(cube.moments(planner.preprocess()), count);
    Endmembers search = new Endmembers(pca);
    // The first sample favours the pixels that lie farthest along a component, either way.
    double[][] loadings = pca.loadings();
    double[] variances = pca.explainedVariance();
    double[][] axes = new double[2 * loadings.length][];
    Arrays.setAll(
        axes, i -> Matrices.scaled(loadings[i / 2], (1 - i % 2 * 2) / Math.sqrt(variances[i / 2])));
    PixelSample sample =
        sample(cube, planner.projectSpectra(axes, pca.mean(), new double[axes.length]));
    search.take(sample.spectra());
    search.start();
    search.grow();
    for (int pass = 0; pass < PASSES && !sample.isComplete(); pass++) {
      search.widen(sample(cube, search.abundances(planner)).spectra());
      if (!search.grow()) {
        break;
      }
    }
    return search.means();
  }

  private static PixelSample sample(Passes cube, Plan plan) {
    return cube.reduce(plan, new PixelSample(cube.info(), plan));
  }

  private static Pca components(Moments moments, int count) {
    if (moments.count() < count) {
      throw new KilnException(
          ("Finding " + count + " endmembers needs as many pixels with a value in every kept ")
              + ("band, but the cube has " + moments.count() + "."));
    }
    Pca pca = moments.pca(count - 1);
    double least = ROUNDING * (pca.totalVariance() + Matrices.dot(pca.mean(), pca.mean()));
    long most = 1 + Arrays.stream(pca.explainedVariance()).filter(v -> v > least).count();
    if (most < count) {
      throw new KilnException(
          ("The kept bands of this cube hold only " + most + " independent spectra, ")
              + ("so 'endmembers' cannot be " + count + "."));
    }
    return pca;
  }

  private void take(float[][] centred) {
    double[][] loadings = pca.loadings();
    spectra = centred;
    points = new double[centred.length][];
    for (int i = 0; i < points.length; i++) {
      points[i] = Arrays.copyOf(Matrices.times(loadings, Matrices.toDoubles(centred[i])), count);
      points[i][count - 1] = 1;
    }
  }

  /** Goes on with other spectra, and with the corners so far. */
  private void widen(float[][] others) {
    float[][] all = Arrays.copyOf(others, others.length + count);
    for (int k = 0; k < count; k++) {
      all[others.length + k] = spectra[corners[k]];
      corners[k] = others.length + k;
    }
    take(all);
  }

  /** Starts with the farthest point, and adds each time the one farthest from the span so far. */
  private void start() {
    corners[0] = farthest(points);
    double[] origin = points[corners[0]];
    double[][] rests =
        Arrays.stream(points).map(p -> Matrices.minus(p, origin)).toArray(double[][]::new);
    Basis basis = new Basis();
    for (int k = 1; k < count; k++) {
      corners[k] = farthest(rests);
      if (!(basis.add(rests[corners[k]], 0) > 0)) {
        throw new KilnException("Too few pixels differ to find " + count + " endmembers.");
      }
      double[] unit = basis.rows()[k - 1];
      for (double[] rest : rests) {
        Matrices.add(rest, -Matrices.dot(rest, unit), unit);
      }
    }
  }

  private static int farthest(double[][] vectors) {
    return IntStream.range(0, vectors.length)
        .boxed()
        .max(Comparator.comparingDouble(i -> Matrices.dot(vectors[i], vectors[i])))
        .get();
  }

  /**
   * Replaces corners while that enlarges the simplex, and says whether it did. A point's abundance
   * of a corner is the factor by which the volume changes if the point takes that corner's place.
   */
  private boolean grow() {
    int sweep = 0;
    for (boolean changed = true; changed && sweep < MAX_SWEEPS; sweep++) {
      changed = false;
      for (int k = 0; k < count; k++) {
        double[] row = inverse()[k];
        double most = 1 + 1e-6;
        for (int i = 0; i < points.length; i++) {
          double factor = Math.abs(Matrices.dot(row, points[i]));
          if (factor > most) {
            most = factor;
            corners[k] = i;
            changed = true;
          }
        }
      }
    }
    return sweep > 1;
  }

  /** The rows that give a point's abundance of each corner. */
  private double[][] inverse() {
    DMatrixRMaj matrix =
        new DMatrixRMaj(Arrays.stream(corners).mapToObj(i -> points[i]).toArray(double[][]::new));
    CommonOps_DDRM.transpose(matrix);
    CommonOps_DDRM.invert(matrix);
    return Matrices.rowsOf(matrix);
  }

  private Plan abundances(Planner planner) {
    double[][] rows = inverse();
    double[] bias = Arrays.stream(rows).mapToDouble(row -> row[count - 1]).toArray();
    return planner.projectSpectra(Matrices.multiply(rows, pca.loadings()), pca.mean(), bias);
  }

  /** What the components leave of a typical spectrum is taken as the length of its noise. */
  private double[][] means() {
    double explained = Arrays.stream(pca.explainedVariance()).sum();
    double noise = Math.sqrt(Math.max(0, pca.totalVariance() - explained));
    double[][] rows = inverse();
    double[][] means = new double[count][];
    for (int k = 0; k < count; k++) {
      double[] row = rows[k];
      double[] corner = points[corners[k]];
      means[k] =
          Matrices.mean(
              IntStream.range(0, points.length)
                  .filter(i -> Matrices.dot(row, points[i]) >= PURE)
                  .filter(i -> Matrices.length(Matrices.minus(points[i], corner)) <= noise)
                  .mapToObj(i -> Matrices.toDoubles(spectra[i]))
                  .toArray(double[][]::new));
      Matrices.add(means[k], 1, Matrices.toDoubles(Matrices.toFloats(pca.mean())));
    }
    Arrays.sort(means, Comparator.comparingDouble(mean -> Arrays.stream(mean).sum()));
    return means;
  }
}
