package kiln.spectral.cluster;

import kiln.core.PixelType;
import kiln.device.Buffer;
import kiln.device.Launches;
import kiln.device.Program;
import kiln.device.Scope;
import kiln.spectral.engine.Decision;
import kiln.spectral.engine.DecisionOutputs;
import kiln.spectral.engine.DeviceSpectra;
import kiln.spectral.engine.PixelStep;
import kiln.spectral.engine.Reduction;

/** Counts each class's pixels and sums their spectra, for a plan that ends in {@link #NEAREST}. */
final class ClassSums implements Reduction {
  static final Decision NEAREST = Decision.byMargin(Double.NaN);

  /** The classes that one work-group sums, as in {@code class_sums.cl}. */
  private static final int TILE = 16;

  private static final int GROUP = 128;

  /** The most rows of a work-group. Floats count its pixels exactly, and sum them well. */
  private static final int PATCH_ROWS = 128;

  private final int classes;
  private final int bands;

  /** For each class, the sum of each band and then the count. */
  final double[][] sums;

  ClassSums(int classes, int bands) {
    this.classes = classes;
    this.bands = bands;
    sums = new double[classes][bands + 1];
  }

  @Override
  public long partBytes() {
    return (classes + 1L) * (bands + 1) * Double.BYTES;
  }

  @Override
  public Part onJava() {
    // Class number 0 takes the pixels that have no spectrum.
    double[][] byBand = new double[bands + 1][classes + 1];
    return new Part() {
      @Override
      public void add(float[][] spectra, float[][] scores, long first, int pixels) {
        byte[] numbers = new byte[pixels];
        NEAREST.apply(scores, numbers, new float[pixels], pixels);
        // Neighbouring pixels are often of one class, so each addition would wait for the one
        // before. Summing four bands at once lets the processor overlap them.
        int j = 0;
        for (; j + 4 <= bands; j += 4) {
          addFour(byBand, spectra, j, numbers);
        }
        for (; j <= bands; j++) {
          for (int i = 0; i < pixels; i++) {
            byBand[j][numbers[i] & 0xff] += j < bands ? spectra[j][i] : 1;
          }
        }
      }

      @Override
      public void finish() {
        for (int k = 0; k < classes; k++) {
          for (int j = 0; j <= bands; j++) {
            sums[k][j] += byBand[j][k + 1];
          }
        }
      }
    };
  }

  @Override
  public Launcher onDevice(Scope scope) {
    return new DeviceLauncher(scope);
  }

  private static void addFour(double[][] sums, float[][] spectra, int band, byte[] numbers) {
    double[] sumA = sums[band];
    double[] sumB = sums[band + 1];
    double[] sumC = sums[band + 2];
    double[] sumD = sums[band + 3];
    float[] a = spectra[band];
    float[] b = spectra[band + 1];
    float[] c = spectra[band + 2];
    float[] d = spectra[band + 3];
    for (int i = 0; i < numbers.length; i++) {
      int number = numbers[i] & 0xff;
      sumA[number] += a[i];
      sumB[number] += b[i];
      sumC[number] += c[i];
      sumD[number] += d[i];
    }
  }

  private final class DeviceLauncher implements Launcher {
    private final Scope scope;
    private final int group;
    private final int tiles = Launches.groups(classes, TILE);
    private final int entries = tiles * TILE * (bands + 1);
    private final Buffer totals;
    private Buffer numbers;
    private Buffer patches;

    DeviceLauncher(Scope scope) {
      this.scope = scope;
      group = scope.traits().group(GROUP);
      totals = scope.allocate((long) entries * Float.BYTES);
    }

    @Override
    public double pixelPicos() {
      return 8 * PixelStep.MULTIPLY_ADD_PICOS * tiles * bands;
    }

    /** A class number, and a share of the sums of a patch that is only one row high. */
    @Override
    public long pixelBytes() {
      return 1 + Launches.groups(2L * entries * Float.BYTES, group);
    }

    @Override
    public DecisionOutputs prepare(int width, int rows) {
      numbers = scope.allocate((long) width * rows);
      long most = (long) Launches.groups(width, group) * Launches.groups(rows, PATCH_ROWS);
      patches = scope.allocate(most * entries * Float.BYTES);
      return new DecisionOutputs(numbers, PixelType.UINT8, null, null);
    }

    @Override
    public void add(DeviceSpectra spectra, Buffer planes, long first) {
      int columns = spectra.hasQuads() ? 4 : 1;
      int across = Launches.groups(spectra.width() / columns, group);
      int count = across * Launches.groups(spectra.rows(), PATCH_ROWS);
      Program program =
          spectra.program("class_sums.cl").define("COLUMNS", columns).define("GROUP", group);
      spectra
          .kernel(scope, program, "classSums")
          .arg(numbers)
          .arg(across)
          .arg(PATCH_ROWS)
          .arg(patches)
          .run(new long[] {(bands + 1L) * group, count, tiles}, new long[] {group, 1, 1});
      scope
          .kernel(program, "classTotals")
          .arg(patches)
          .arg(entries)
          .arg(count)
          .arg(totals)
          .run(entries, group);
      float[] found = scope.transfers().download(totals, 0, PixelType.FLOAT32, entries).floats();
      for (int k = 0; k < classes; k++) {
        int start = k / TILE * (bands + 1) * TILE + k % TILE;
        for (int j = 0; j <= bands; j++) {
          sums[k][j] += found[start + j * TILE];
        }
      }
    }

    @Override
    public void finish() {}
  }
}
