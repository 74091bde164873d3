package kiln.spectral.math;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import kiln.core.Internal;
import kiln.core.KilnException;
import kiln.core.math.Matrices;
import kiln.spectral.Pca;

/**
 * The count, sums and sums of products of spectra, in double precision: what a PCA is fitted to.
 * While there are many bands and only few spectra, the spectra are kept instead of their sums,
 * which takes less memory and time.
 */
@Internal
public final class Moments {
  /** Up to this many bands, the covariance matrix is small enough to decompose whole. */
  private static final int FEW_BANDS = 400;

  /** One pass over a row of the matrix adds this many spectra. */
  private static final int PER_PASS = 4;

  /**
   * Spectra wait until there are this many, so that a row of the matrix stays in the cache for all.
   */
  private static final int BATCH = 8 * PER_PASS;

  private final int bands;

  /** The spectra that are not in the sums yet. They never change, so instances may share them. */
  private final List<float[]> waiting = new ArrayList<>();

  /** The lower triangle of the sum of v v', where v is a spectrum followed by 1; null at first. */
  private double[][] products;

  /** The vectors v of one batch, grouped by pass. */
  private double[][][] batch;

  public Moments(int bands) {
    this.bands = bands;
  }

  /** The memory that one of these takes. */
  public static long bytes(int bands) {
    return (bands + 1L) * (bands + 2) / 2 * Double.BYTES;
  }

  /** Adds a spectrum, unless some value in it is not finite. */
  public void add(float[] spectrum) {
    for (float value : spectrum) {
      if (!Float.isFinite(value)) {
        return;
      }
    }
    waiting.add(spectrum.clone());
    sumIfDue();
  }

  /** Adds the lower triangle of a matrix of sums of v v', given row after row. */
  public void addProducts(double[] triangle) {
    allocate();
    int start = 0;
    for (double[] row : products) {
      for (int j = 0; j < row.length; j++) {
        row[j] += triangle[start + j];
      }
      start += row.length;
    }
  }

  /** Adds other sums, which it only reads. */
  public void add(Moments other) {
    if (other.products != null) {
      allocate();
      for (int i = 0; i <= bands; i++) {
        Matrices.add(products[i], 1, other.products[i]);
      }
    }
    waiting.addAll(other.waiting);
    sumIfDue();
  }

  /** Adds the waiting spectra to the sums. */
  public void flush() {
    allocate();
    for (int from = 0; from < waiting.size(); from += BATCH) {
      sum(waiting.subList(from, Math.min(waiting.size(), from + BATCH)));
    }
    waiting.clear();
  }

  /** The number of spectra that were added. */
  public long count() {
    return waiting.size() + (products == null ? 0 : (long) products[bands][bands]);
  }

  /** The mean spectrum. */
  public double[] mean() {
    flush();
    return Matrices.scaled(Arrays.copyOf(products[bands], bands), 1.0 / count());
  }

  /** The lower triangle of the sample covariance, which needs at least 2 spectra. */
  public double[][] covariance() {
    double[] mean = mean();
    double share = 1.0 / (count() - 1);
    double[][] covariance = new double[bands][];
    for (int i = 0; i < bands; i++) {
      double[] sums = products[i];
      double own = products[bands][i];
      double[] row = new double[i + 1];
      for (int j = 0; j < row.length; j++) {
        row[j] = (sums[j] - own * mean[j]) * share;
      }
      covariance[i] = row;
    }
    return covariance;
  }

  /** Whether this many spectra are kept as they are, and not summed. */
  public static boolean areFew(long spectra, int bands) {
    return bands > FEW_BANDS && spectra <= bands / 2;
  }

  /** The strongest components: as many as asked, but no more than the bands and pixels allow. */
  public Pca pca(int wanted) {
    double count = count();
    if (count < 2) {
      throw new KilnException("A PCA needs at least 2 pixels with a value in every kept band.");
    }
    int components = (int) Math.min(Math.min(wanted, bands), count - 1);
    boolean decomposesWhole = bands <= FEW_BANDS || components > bands / 4;
    if (products == null && !decomposesWhole) {
      return pcaOfSpectra(components);
    }
    double[][] covariance = covariance();
    double total = 0;
    for (int i = 0; i < bands; i++) {
      total += Math.max(0, covariance[i][i]);
    }
    Eigenpairs pairs =
        decomposesWhole
            ? Eigenpairs.of(covariance, components)
            : Eigenpairs.of(v -> Matrices.symmetricProduct(covariance, v), bands, components);
    return toPca(mean(), pairs, total);
  }

  /** The covariance is X'X / (n - 1) for the centred spectra X, and need not be formed. */
  private Pca pcaOfSpectra(int components) {
    int count = waiting.size();
    double[][] centred = new double[count][bands];
    double[] sums = new double[bands];
    for (int i = 0; i < count; i++) {
      widen(waiting.get(i), centred[i]);
      Matrices.add(sums, 1, centred[i]);
    }
    double[] mean = Arrays.stream(sums).map(sum -> sum / count).toArray();
    double squares = 0;
    for (double[] row : centred) {
      Matrices.add(row, -1, mean);
      squares += Matrices.longDot(row, row);
    }
    Eigenpairs pairs =
        Eigenpairs.of(
            vector -> {
              double[] product = new double[bands];
              for (double[] row : centred) {
                Matrices.add(product, Matrices.longDot(row, vector) / (count - 1), row);
              }
              return product;
            },
            bands,
            components);
    return toPca(mean, pairs, squares / (count - 1));
  }

  private void sumIfDue() {
    if (waiting.size() >= BATCH && (products != null || !areFew(waiting.size(), bands))) {
      flush();
    }
  }

  private void allocate() {
    if (products == null) {
      products = new double[bands + 1][];
      Arrays.setAll(products, i -> new double[i + 1]);
      batch = new double[BATCH / PER_PASS][PER_PASS][bands + 1];
    }
  }

  private void sum(List<float[]> spectra) {
    int passes = (spectra.size() + PER_PASS - 1) / PER_PASS;
    for (int i = 0; i < passes * PER_PASS; i++) {
      double[] vector = batch[i / PER_PASS][i % PER_PASS];
      if (i < spectra.size()) {
        widen(spectra.get(i), vector);
        vector[bands] = 1;
      } else {
        Arrays.fill(vector, 0);
      }
    }
    IntStream rows = IntStream.rangeClosed(0, bands);
    (bands > FEW_BANDS ? rows.parallel() : rows)
        .forEach(
            row -> {
              for (int pass = 0; pass < passes; pass++) {
                addOuterProducts(products[row], batch[pass], row);
              }
            });
  }

  /** Adds one row of the outer products of four vectors. */
  private static void addOuterProducts(double[] sum, double[][] vectors, int row) {
    double[] a = vectors[0];
    double[] b = vectors[1];
    double[] c = vectors[2];
    double[] d = vectors[3];
    double wa = a[row];
    double wb = b[row];
    double wc = c[row];
    double wd = d[row];
    for (int i = 0; i < sum.length; i++) {
      sum[i] += (wa * a[i] + wb * b[i]) + (wc * c[i] + wd * d[i]);
    }
  }

  private static void widen(float[] spectrum, double[] into) {
    for (int j = 0; j < spectrum.length; j++) {
      into[j] = spectrum[j];
    }
  }

  private static Pca toPca(double[] mean, Eigenpairs pairs, double totalVariance) {
    return new Pca(
        mean,
        Arrays.stream(pairs.vectors).map(Moments::withLargestPositive).toArray(double[][]::new),
        Arrays.stream(pairs.values).map(value -> Math.max(0, value)).toArray(),
        totalVariance);
  }

  private static double[] withLargestPositive(double[] vector) {
    double largest = 0;
    for (double value : vector) {
      largest = Math.abs(value) > Math.abs(largest) ? value : largest;
    }
    return Matrices.scaled(vector, Math.signum(largest));
  }
}
