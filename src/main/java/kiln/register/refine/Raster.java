package kiln.register.refine;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import kiln.core.Block;
import kiln.core.Internal;
import kiln.core.PixelType;
import kiln.register.Transform;

/**
 * A grey image in one array, with the filters that are needed to find and remove a camera's marks.
 */
@Internal
public final class Raster {
  /** A median is taken from about this many pixels. */
  private static final int SAMPLES = 4001;

  /** The rounds of smoothing in {@link #fillGaps}, at each resolution. */
  private static final int SWEEPS = 6;

  /** The side of the squares whose means are the background in {@link #evenDetail}. */
  private static final int BACKGROUND_BIN = 8;

  public final int width;
  public final int height;
  public final float[] pixels;

  public Raster(int width, int height, float[] pixels) {
    this.width = width;
    this.height = height;
    this.pixels = pixels;
  }

  public static Raster of(Level level) {
    return new Raster(level.width, level.height, level.readAll());
  }

  /** This image as a level that is binned by the given factor. */
  public Level asLevel(int bin) {
    return new Level(Block.wrap(PixelType.FLOAT32, pixels), width, height, bin);
  }

  /** An image of this size, with a value for each index. */
  public Raster map(IntToDoubleFunction value) {
    float[] values = new float[pixels.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) value.applyAsDouble(i);
    }
    return new Raster(width, height, values);
  }

  /** A copy blurred by passes of the filter (1, 2, 1) / 4. Each adds 0.5 to the blur's variance. */
  public Raster blurred(int passes) {
    float[] result = pixels.clone();
    float[] across = new float[result.length];
    for (int pass = 0; pass < passes; pass++) {
      for (int y = 0; y < height; y++) {
        int row = y * width;
        int above = y > 0 ? row - width : row;
        int below = y < height - 1 ? row + width : row;
        for (int x = 0; x < width; x++) {
          across[row + x] = (result[above + x] + 2 * result[row + x] + result[below + x]) / 16;
        }
      }
      for (int row = 0; row < result.length; row += width) {
        int last = row + width - 1;
        for (int i = row + 1; i < last; i++) {
          result[i] = across[i - 1] + 2 * across[i] + across[i + 1];
        }
        result[row] = 3 * across[row] + across[Math.min(last, row + 1)];
        result[last] = 3 * across[last] + across[Math.max(row, last - 1)];
      }
    }
    return new Raster(width, height, result);
  }

  /**
   * The signed square root of how far each pixel lies above its background. In a correlation of
   * these, a wide and faint specimen is not drowned by a few bright objects.
   */
  Raster evenDetail() {
    Raster background = Raster.of(asLevel(1).coarser(BACKGROUND_BIN));
    Raster detail = new Raster(width, height, new float[pixels.length]);
    for (int y = 0; y < height; y++) {
      evenDetail(y, background, detail.pixels);
    }
    return detail;
  }

  private void evenDetail(int y, Raster background, float[] into) {
    double v = Math.max(0, (y + 0.5) / BACKGROUND_BIN - 0.5);
    int last = background.width - 1;
    for (int x = 0, i = y * width; x < width; x++, i++) {
      double u = x < BACKGROUND_BIN / 2 ? 0 : (x + 0.5) / BACKGROUND_BIN - 0.5;
      float above =
          pixels[i]
              - background.bilinear(
                  u < last ? u : last, v < background.height - 1 ? v : background.height - 1);
      into[i] = Math.copySign((float) Math.sqrt(Math.abs(above)), above);
    }
  }

  /** Samples this image where a transform takes each pixel. Positions outside it give NaN. */
  public Raster sampledAt(Transform map) {
    float[] values = new float[pixels.length];
    for (int y = 0, i = 0; y < height; y++) {
      for (int x = 0; x < width; x++, i++) {
        double u = map.x(x, y);
        double v = map.y(x, y);
        boolean inside = u >= 0 && v >= 0 && u < width - 1 && v < height - 1;
        values[i] = inside ? bilinear(u, v) : Float.NaN;
      }
    }
    return new Raster(width, height, values);
  }

  /** The dot product of this image's gradient with another's. It is NaN along the border. */
  public Raster dotGradients(Raster other) {
    float[] a = pixels;
    float[] b = other.pixels;
    float[] products = new float[a.length];
    Arrays.fill(products, Float.NaN);
    for (int y = 1; y < height - 1; y++) {
      for (int i = y * width + 1; i < (y + 1) * width - 1; i++) {
        products[i] =
            (a[i + 1] - a[i - 1]) * (b[i + 1] - b[i - 1])
                + (a[i + width] - a[i - width]) * (b[i + width] - b[i - width]);
      }
    }
    return new Raster(width, height, products);
  }

  /** The mean of the squared gradient, where that is finite. */
  public double meanSquaredGradient() {
    double sum = 0;
    int count = 0;
    for (float square : dotGradients(this).pixels) {
      if (Float.isFinite(square)) {
        sum += square;
        count++;
      }
    }
    return sum / count;
  }

  /** The median of evenly spread finite pixels, or NaN if there are none. */
  public double median() {
    int count = Math.min(SAMPLES, pixels.length);
    float[] sample = new float[count];
    for (int n = 0; n < count; n++) {
      sample[n] = pixels[(int) ((long) n * pixels.length / count)];
    }
    return median(sample, count);
  }

  /** The median of the first values without NaNs, or NaN if all are. */
  public static float median(float[] values, int count) {
    double[] numbers = new double[count];
    int found = 0;
    for (int i = 0; i < count; i++) {
      numbers[found] = values[i];
      found += Float.isNaN(values[i]) ? 0 : 1;
    }
    if (found == 0) {
      return Float.NaN;
    }
    float upper = (float) Selection.select(numbers, found, found / 2);
    return ((float) Selection.select(numbers, found / 2 + 1, (found - 1) / 2) + upper) / 2;
  }

  /**
   * Replaces each NaN by a smooth continuation of its surroundings, working from coarse to fine.
   */
  public void fillGaps() {
    int halfWidth = (width + 1) / 2;
    Raster half =
        new Raster(halfWidth, (height + 1) / 2, new float[halfWidth * ((height + 1) / 2)]);
    byte[] counts = new byte[half.pixels.length];
    boolean gaps = false;
    for (int y = 0, i = 0; y < height; y++) {
      for (int x = 0; x < width; x++, i++) {
        if (Float.isNaN(pixels[i])) {
          gaps = true;
        } else {
          half.pixels[y / 2 * halfWidth + x / 2] += pixels[i];
          counts[y / 2 * halfWidth + x / 2]++;
        }
      }
    }
    if (!gaps || pixels.length == 1) {
      return;
    }
    for (int i = 0; i < counts.length; i++) {
      half.pixels[i] /= counts[i];
    }
    half.fillGaps();
    int[] filled = IntStream.range(0, pixels.length).filter(i -> Float.isNaN(pixels[i])).toArray();
    for (int i : filled) {
      double u = Math.max(0, i % width / 2.0 - 0.25);
      pixels[i] = half.bilinear(u, Math.max(0, i / width / 2.0 - 0.25));
    }
    // Averaging with the neighbours closes the seam, which would be an edge that stays in place.
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      for (int i : filled) {
        int x = i % width;
        float beside = pixels[x > 0 ? i - 1 : i] + pixels[x < width - 1 ? i + 1 : i];
        float above = pixels[i >= width ? i - width : i];
        pixels[i] = (beside + above + pixels[i + width < pixels.length ? i + width : i]) / 4;
      }
    }
  }

  private float bilinear(double u, double v) {
    int x = (int) u;
    int y = (int) v;
    int at = y * width + x;
    int right = x < width - 1 ? 1 : 0;
    int below = y < height - 1 ? at + width : at;
    double upper = pixels[at] + (u - x) * (pixels[at + right] - pixels[at]);
    double lower = pixels[below] + (u - x) * (pixels[below + right] - pixels[below]);
    return (float) (upper + (v - y) * (lower - upper));
  }
}
